"""`softsensor train`: Hydra's own command line, with users' text kept as typed."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from softsensor_cli.errors import UserError
from softsensor_cli.paths import shipped
from softsensor_cli.runner.overrides import GROUPS, prepared
from softsensor_cli.tracking.address import hide_in_environment

if TYPE_CHECKING:
    from omegaconf import DictConfig

    from softsensor_cli.runner.compose import Config

SETTINGS = (*GROUPS, "window", "seed", "members", "device", "split", "labels", "grades", "train", "output_dir")
FOLDER_FLAGS = ("--config-dir", "-cd", "--config-path", "-cp")
VALUE_FLAGS = (*FOLDER_FLAGS, "--config-name", "-cn", "--cfg", "-c", "--package", "-p", "--info", "-i")
# Runs and sweeps keep their own folders, so Hydra writes and logs nothing. These are overrides, not part of
# train.yaml, so that they also hold when a run's config.yaml is run again.
QUIET_HYDRA = (
    "hydra.run.dir=.",
    "hydra.output_subdir=null",
    "hydra.job.chdir=false",
    "hydra/job_logging=none",
    "hydra/hydra_logging=none",
    "hydra/sweeper=tracked",
)


def split_arguments(arguments: list[str]) -> tuple[list[str], list[str]]:
    """Flags and overrides apart, since Hydra cannot parse a flag between two overrides."""
    flags: list[str] = []
    overrides = []
    for argument in arguments:
        if flags and flags[-1] in VALUE_FLAGS and ("=" not in argument or flags[-1] in FOLDER_FLAGS):
            flags.append(str(Path(argument).absolute()) if flags[-1] in FOLDER_FLAGS else argument)
        elif argument.startswith("--") and argument[2:].partition("=")[0].split(".")[0] in SETTINGS:
            raise UserError(f"settings take no dashes. Write {argument[2:].partition('=')[0]}=VALUE.")
        elif argument.startswith("-"):
            flag, _, value = argument.partition("=")
            flags += [flag, str(Path(value).absolute())] if value and flag in FOLDER_FLAGS else [argument]
        elif argument.startswith("tracking.uri=") and hide_in_environment(argument.partition("=")[2].strip("'\"")):
            overrides.append("tracking.uri=null")  # Hydra's launchers write the overrides to files
        else:
            overrides.append(argument)
    return flags, overrides


def _train_one(config: "Config") -> None:
    from softsensor_cli.runner.job import Job

    job = Job.build(config)

    from softsensor_cli.cli.terminal import progress_bar, show_outcome
    from softsensor_cli.runner.run import run

    try:
        with progress_bar() as progress:
            outcome = run(job, progress=progress)
    except SystemExit:
        click.echo("The same command starts the run again; a network goes on from its last checkpoint.", err=True)
        raise
    show_outcome(outcome)


@click.command("train", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[OVERRIDES] [-m] [HYDRA FLAGS]")
def command(arguments: tuple[str, ...]) -> None:
    """Train and score a sensor, or a sweep of them with -m.

    \b
      softsensor train model=ssddfnn data=debutanizer
      softsensor train data=file data.path=tags.csv data.target="C4 (wt%)" labels.delay=2h
      softsensor train -m model=ridge,hnn seed=0,1,2

    `softsensor list` names the options, `--cfg job` shows every key, and `--hydra-help` Hydra's flags.
    """
    flags, overrides = split_arguments(list(arguments))
    user_folder = next((Path(flags[at + 1]) for at, flag in enumerate(flags[:-1]) if flag in FOLDER_FLAGS[:2]), None)
    overrides = prepared(overrides, "-m" in flags or "--multirun" in flags, user_folder)

    import hydra
    from hydra.core.hydra_config import HydraConfig

    from softsensor_cli.runner.compose import explained, resolved

    configs = []

    def task(config: "DictConfig") -> None:
        """Only collects, so that a mistake is reported without Hydra's own preamble."""
        configs.append((config, HydraConfig.get()))

    os.environ["HYDRA_FULL_ERROR"] = "1"  # exceptions reach us, not Hydra's own printer
    sys.argv = ["softsensor train", *flags, *QUIET_HYDRA, *overrides]
    with explained():
        hydra.main(str(shipped("conf")), "train", version_base="1.3")(task)()
        plain = [resolved(config, state.runtime.choices, state.overrides.task) for config, state in configs]
    for config in plain:
        _train_one(config)
