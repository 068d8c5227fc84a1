"""Arguments that several commands share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from softsensor_cli.errors import UserError

if TYPE_CHECKING:
    from softsensor_cli.tracking.store import Store

FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)


def sensor_argument(command: Callable[..., Any]) -> Callable[..., Any]:
    """SENSOR, with what is needed to find and open it."""
    command = click.option(
        "--output-dir", type=FOLDER, default="outputs", show_default=True, help="Where to look for a run id."
    )(command)
    command = click.option(
        "--allow", metavar="MODULE", multiple=True, help="A module of yours from which the sensor's model may come."
    )(command)
    return click.argument("sensor")(command)


def named_store(overrides: Sequence[str]) -> "Store":
    """The existing store that `output_dir=`, `tracking.uri=` and `tracking.experiment=` name."""
    keys = {"output_dir": "outputs", "tracking.uri": "", "tracking.experiment": "softsensor"}
    for override in overrides:
        key, _, value = override.partition("=")
        if key not in keys or not value:
            raise UserError(f"{key} is not understood here. Give {', '.join(f'{key}=...' for key in keys)}.")
        keys[key] = value
    from softsensor_cli.tracking.store import Store

    store = Store.existing(Path(keys["output_dir"]).expanduser(), keys["tracking.uri"], keys["tracking.experiment"])
    store.mark_abandoned()
    return store


def refuse_to_overwrite(out: Path | None, *inputs: str | Path | None) -> None:
    """An output may replace none of the input files, nor land in a sensor folder."""
    if out is None:
        return
    import glob

    if not out.absolute().parent.is_dir():
        raise UserError(f"the folder for {out} does not exist. Create it first.")
    for source in filter(None, inputs):
        for path in map(Path, [source, *glob.glob(str(source), recursive=True)]):  # noqa: PTH207
            if path.resolve() == out.resolve() or (path.exists() and out.exists() and path.samefile(out)):
                raise UserError(f"{out} is also an input, and would be overwritten. Choose another name.")
    if (out.absolute().parent / "sensor.json").exists() and out.exists():
        raise UserError(f"{out} is part of a sensor, and would be overwritten. Choose another name.")
