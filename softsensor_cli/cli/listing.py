"""`softsensor list`."""

from pathlib import Path

import click

from softsensor_cli.cli.options import FOLDER
from softsensor_cli.paths import shipped
from softsensor_cli.runner.overrides import GROUPS, group_options


def _description(file: Path) -> str:
    """A config's first comment."""
    comments = (line[1:].strip() for line in file.read_text(encoding="utf-8").splitlines() if line.startswith("#"))
    return next((comment for comment in comments if not comment.startswith("@package")), "")


@click.command("list")
@click.argument("groups", nargs=-1, type=click.Choice(GROUPS))
@click.option("--config-dir", type=FOLDER, help="Also list your own configs in this folder.")
def command(groups: tuple[str, ...], config_dir: Path | None) -> None:
    """List the models, recipes, data sets and experiments."""
    for group in groups or GROUPS:
        click.secho(f"{group}=", bold=True)
        for name, file in group_options(group, [shipped("conf"), *([config_dir] if config_dir else [])]).items():
            click.echo(f"  {name:<21} {_description(file)}")
