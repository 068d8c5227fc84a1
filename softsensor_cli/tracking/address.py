"""Where the MLflow store is."""

import os
import re
from pathlib import Path
from urllib.parse import quote

STORE_FILE = "mlflow.db"


def sqlite_uri(file: Path) -> str:
    return f"sqlite:///{quote(file.absolute().as_posix(), safe='/:')}"


def other_store(uri: str | None) -> str | None:
    """The store that the user named, if any, in place of the one under `output_dir`."""
    return uri or os.environ.get("MLFLOW_TRACKING_URI") or None


def without_password(text: str) -> str:
    """Text with the password taken out of any address in it, before the host or among the options."""
    text = re.sub(r"(?i)([?&;](?:\w*password|passwd|pwd)=|pwd%3D)[^&]*", r"\1", text)
    return re.sub(r"(://[^/:\s]*):.*@", r"\1@", text)


def hide_in_environment(uri: str | None) -> bool:
    """Whether the address has a password. It is then handed to our child processes in the environment, not in files."""
    if not uri or without_password(uri) == uri:
        return False
    os.environ["MLFLOW_TRACKING_URI"] = uri
    return True
