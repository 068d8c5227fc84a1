"""Run folders: where they go, what is written there, and how a sensor is found again."""

import json
import math
import re
import tempfile
from collections.abc import Sequence
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from softsensor_cli.errors import UserError
from softsensor_cli.paths import replacing, write_text
from softsensor_cli.runner.overrides import literal
from softsensor_cli.sensor.soft_sensor import SoftSensor

if TYPE_CHECKING:
    from softsensor_cli.tracking.store import Store


def open_store(config: dict[str, Any]) -> "Store":
    from softsensor_cli.tracking.store import Store

    return Store.open(Path(config["output_dir"]), config["tracking"]["uri"], config["tracking"]["experiment"])


def new_run_folder(output_dir: Path, name: str, run_id: str) -> Path:
    safe = re.sub(r"[^\w.-]+", "_", name)[:80]
    folder = output_dir / "runs" / f"{datetime.now():%Y-%m-%d_%H%M%S}_{safe}_{run_id[:8]}"
    folder.mkdir(parents=True)
    return folder


def point_latest_at(folder: Path) -> None:
    """`output_dir/latest` is a link to the run that finished last."""
    latest = folder.parents[1] / "latest"
    try:
        with replacing(latest) as temporary:
            temporary.symlink_to(folder.relative_to(latest.parent))
    except OSError:
        pass  # a convenience that some file systems lack; the summary names the folder itself


class _ConfigDumper(yaml.SafeDumper):
    """Quotes all text that OmegaConf could read as a number or an interpolation."""

    def represent_str(self, data: str) -> yaml.ScalarNode:
        plain = re.fullmatch(r"[A-Za-z_][\w.]*", data)
        return self.represent_scalar("tag:yaml.org,2002:str", literal(data), style=None if plain else "'")


_ConfigDumper.add_representer(str, _ConfigDumper.represent_str)


def write_config(folder: Path, config: dict[str, Any]) -> None:
    write_text(folder / "config.yaml", yaml.dump(config, Dumper=_ConfigDumper, sort_keys=False, allow_unicode=True))


def write_metrics(folder: Path, metrics: dict[str, float]) -> None:
    defined = {key: value if math.isfinite(value) else None for key, value in metrics.items()}
    write_text(folder / "metrics.json", json.dumps(defined, indent=2, ensure_ascii=False))


def open_sensor(name: str | PathLike[str], allow: Sequence[str], output_dir: str | PathLike[str]) -> SoftSensor:
    """The sensor in a sensor folder, in a run folder, or of an MLflow run id."""
    path = Path(name)
    if path.is_dir():
        return SoftSensor.load(path / "sensor" if (path / "sensor").is_dir() else path, allow)
    if not re.fullmatch(r"[0-9a-f]{32}", run_id := str(name)):
        raise UserError(f"{name} is not a sensor folder, a run folder or an MLflow run id.")
    for folder in (Path(output_dir) / "runs").glob(f"*_{run_id[:8]}/sensor"):
        return SoftSensor.load(folder, allow)
    from softsensor_cli.tracking.store import Store

    with tempfile.TemporaryDirectory() as scratch:
        return SoftSensor.load(Store.existing(Path(output_dir)).download(run_id, "sensor", Path(scratch)), allow)
