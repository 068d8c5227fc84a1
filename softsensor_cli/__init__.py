"""Build, score, compare and run soft sensors."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any

from softsensor_cli.errors import UserError

if TYPE_CHECKING:
    import pandas as pd

    from softsensor_cli.sensor.soft_sensor import SoftSensor

__version__ = "0.1.0"
__all__ = ["UserError", "load", "train"]


def train(
    overrides: Sequence[str] | Mapping[str, Any] = (),
    data: "pd.DataFrame | None" = None,
    lab: "pd.DataFrame | None" = None,
    config_dir: str | PathLike[str] | None = None,
) -> "tuple[SoftSensor, dict[str, float]]":
    """One tracked run, as `softsensor train OVERRIDES`; returns the sensor and its metrics.

    `data` and `lab` stand in for the files `data.path` and `data.lab.path`.
    """
    from softsensor_cli.runner.compose import composed
    from softsensor_cli.runner.job import Job
    from softsensor_cli.runner.run import run

    if hasattr(overrides, "columns"):
        raise UserError('the overrides come first, as in train(["data.target=C4"], data=tags, lab=lab).')
    if isinstance(overrides, Mapping):
        overrides = [f"{key}={'null' if value is None else value}" for key, value in overrides.items()]
    overrides = [overrides] if isinstance(overrides, str) else overrides
    config = composed([*([] if data is None else ["data=file"]), *overrides], config_dir)
    outcome = run(Job.build(config, data, lab))
    return outcome.sensor, outcome.metrics


def load(
    sensor: str | PathLike[str], allow: Sequence[str] = (), output_dir: str | PathLike[str] = "outputs"
) -> "SoftSensor":
    """Open a sensor folder, a run folder, or the run with this id in the store under `output_dir`.

    `allow` names modules, besides ours, from which the sensor's model may come.
    """
    from softsensor_cli.runner.folders import open_sensor

    return open_sensor(sensor, allow, output_dir)
