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
    """Text with the password taken out of every address in it."""
    return re.sub(r"(://[^/:@\s]*):\S*@", r"\1@", text)
