"""From a multirun's overrides to its jobs."""

import re
from collections.abc import Sequence

from hydra._internal.core_plugins.basic_sweeper import BasicSweeper
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override
from hydra.types import HydraContext, RunMode
from omegaconf import DictConfig

from softsensor_cli.errors import UserError
from softsensor_cli.runner.compose import Config, explained, resolved
from softsensor_cli.runner.job import Job
from softsensor_cli.tracking.address import hide_in_environment

MOST_JOBS = 10_000
PLACE_KEYS = ("output_dir", "tracking.uri", "tracking.experiment")


def parsed(overrides: Sequence[str]) -> list[Override]:
    """Of two overrides of one key, the later stands."""
    with explained():
        return list(
            {each.get_key_element(): each for each in OverridesParser.create().parse_overrides([*overrides])}.values()
        )


def points(overrides: list[Override]) -> list[list[str]]:
    """Every combination of the swept values."""
    count = 1
    for override in filter(Override.is_sweep_override, overrides):
        if override.key_or_group in PLACE_KEYS:
            raise UserError(f"a sweep logs to one store, so {override.key_or_group} cannot be swept.")
        if not override.is_discrete_sweep():
            raise UserError(f"{override.input_line} is a range to search in. Add sweep=optuna, or list the values.")
        count *= sum(1 for _ in zip(range(MOST_JOBS + 1), override.sweep_iterator(), strict=False))
    if count > MOST_JOBS:
        raise UserError(f"the sweep has more than {MOST_JOBS:,} jobs. Split it, or search with sweep=optuna.")
    return BasicSweeper.split_arguments(overrides, None)[0]


def checked_job(
    context: HydraContext, top: DictConfig, overrides: list[str], swept: Sequence[str]
) -> tuple[str, Config]:
    """A job's name and config. `swept` are the keys that tell it from the others."""
    with explained():
        everything = [*top.hydra.overrides.hydra, *overrides]
        config = context.config_loader.load_configuration(top.hydra.job.config_name, everything, RunMode.RUN)
        plain = Job.build(resolved(config, config.hydra.runtime.choices, overrides)).config
    if hide_in_environment(plain["tracking"]["uri"]):  # one from a config file
        plain["tracking"]["uri"] = top.tracking.uri = None
    own = [re.sub(r"=.*/(?=[^/]+$)", "=", each) for each in overrides if each.partition("=")[0] in swept]
    return " ".join(own).replace("'", "") or f"{plain['names']['model']} on {plain['names']['data']}", plain
