"""The `softsensor` command. Each command's module imports its heavy libraries only when it runs."""

import signal
import sys
from types import FrameType
from typing import NoReturn

import click

from softsensor_cli import __version__
from softsensor_cli.cli import export, fetch, inspect, listing, predict, train, ui
from softsensor_cli.errors import UserError


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def softsensor() -> None:
    """Build, score, compare and run soft sensors.

    \b
      softsensor train model=ssddfnn data=debutanizer
      softsensor train data=file data.path=tags.csv data.lab.path=lab.csv data.target="C4 (wt%)"
    """


for module in (train, listing, fetch, inspect, predict, export, ui):
    softsensor.add_command(module.command)


def _interrupt(number: int, frame: FrameType | None) -> NoReturn:
    """Unwind once, so that runs are marked as killed; a second Ctrl-C ends the program at once."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    print("\nstopped", file=sys.stderr)
    sys.exit(128 + number)


def main() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    try:
        softsensor(prog_name="softsensor")
    except UserError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        if error.strerror is None:
            sys.exit(f"error: {error}")
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"error: {place}{error.strerror}. Check the path, its permissions and the free space.")
