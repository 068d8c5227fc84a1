"""The `softsensor` command. Each command's module imports its heavy libraries only when it runs."""

import sys

import click

from softsensor_cli import __version__
from softsensor_cli.cli import compare, export, fetch, inspect, listing, predict, train, ui
from softsensor_cli.errors import UserError, reason_of
from softsensor_cli.program import spare_the_collector, stop_on_signals


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def softsensor() -> None:
    """Build, score, compare and run soft sensors.

    \b
      softsensor train model=ssddfnn data=debutanizer
      softsensor train data=file data.path=tags.csv data.lab.path=lab.csv data.target="C4 (wt%)"
    """


for module in (train, listing, fetch, inspect, predict, export, compare, ui):
    softsensor.add_command(module.command)


def main() -> None:
    stop_on_signals()
    spare_the_collector()
    try:
        softsensor(prog_name="softsensor")
    except (UserError, OSError) as error:
        sys.exit(f"error: {reason_of(error)}")
