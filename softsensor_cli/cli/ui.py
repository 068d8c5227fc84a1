"""`softsensor ui`."""

import click

from softsensor_cli.cli.options import named_store


@click.command("ui")
@click.argument("overrides", nargs=-1, metavar="[output_dir=DIR]")
@click.option("--port", type=click.IntRange(1, 65535), default=5000, show_default=True)
def command(overrides: tuple[str, ...], port: int) -> None:
    """Serve the MLflow UI on the runs, for this machine only."""
    store = named_store(overrides)

    from softsensor_cli.tracking.ui import serve

    serve(store, port)
