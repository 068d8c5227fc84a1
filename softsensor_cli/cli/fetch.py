"""`softsensor fetch`."""

from pathlib import Path

import click

from softsensor_cli.cli.options import FOLDER


@click.command("fetch")
@click.argument("names", nargs=-1)
@click.option("--from", "source", type=FOLDER, help="Copy from this folder, laid out like data/raw; no download.")
def command(names: tuple[str, ...], source: Path | None) -> None:
    """Put public data sets in place, checksums verified.

    With no NAMES, all of them.
    """
    from softsensor_cli.data.registry import fetch

    for path in fetch(names, source):
        click.echo(path)
