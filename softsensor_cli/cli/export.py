"""`softsensor export`."""

from pathlib import Path

import click

from softsensor_cli import load
from softsensor_cli.cli.options import FILE, refuse_to_overwrite, sensor_argument


@click.command("export")
@sensor_argument
@click.option("--onnx", "file", type=FILE, required=True, help="The file to write.")
def command(sensor: str, allow: tuple[str, ...], output_dir: Path, file: Path) -> None:
    """Write a network or linear model, with its scaling, as ONNX.

    SENSOR is a sensor folder, a run folder or an MLflow run id. The graph gives the open-loop estimate: lab
    feedback, intervals and status are not in it.
    """
    refuse_to_overwrite(file)
    opened = load(sensor, allow, output_dir)

    from softsensor_cli.sensor.onnx import write_onnx

    names = write_onnx(opened, file)
    click.echo(f"{file}: {', '.join(names['inputs'])} -> {', '.join(names['outputs'])}")
    click.echo(
        f"windows is float32 (row, {opened.window}, {len(opened.tags)}), oldest first, "
        f"with the tags: {', '.join(opened.tags)}"
    )
    if opened.lagged_results:
        click.echo(f"results is float32 (row, {opened.lagged_results}): the last lab results, newest first")
