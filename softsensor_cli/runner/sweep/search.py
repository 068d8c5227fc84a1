"""Optuna's search over a model's settings, decided on validation."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from hydra.core.override_parser.types import IntervalSweep, Override, RangeSweep

from softsensor_cli.errors import UserError
from softsensor_cli.runner.compose import Config
from softsensor_cli.runner.sweep.grid import parsed

NEVER_SEARCHED = re.compile(r"(model|data|experiment|seed|data\.(?!window).*|labels\..*|split\..*|grades\.limits)")
"""Keys that change the question and not the answer: each of their values gets a search of its own."""


def is_searched(override: Override) -> bool:
    return override.is_sweep_override() and not NEVER_SEARCHED.fullmatch(override.key_or_group)


def default_space(config: Config, given: Sequence[Override]) -> list[Override]:
    """The model's own `search`, less the keys that the command line sets."""
    fixed = {override.key_or_group for override in given}
    if space := [override for override in parsed(config["search"]) if override.key_or_group not in fixed]:
        return space
    raise UserError(
        f"model={config['names']['model']} has no settings left to search. Name some, such as "
        "'train.learning_rate=tag(log,interval(1e-4,1e-2))' or 'window=range(5,40)'."
    )


def _suggested(trial: Any, override: Override) -> str:
    key, sweep = override.get_key_element(), override.value()
    log = "log" in getattr(sweep, "tags", ())
    if isinstance(sweep, IntervalSweep) and isinstance(sweep.start, int) and isinstance(sweep.end, int):
        return f"{key}={trial.suggest_int(key, sweep.start, sweep.end, log=log)}"
    if isinstance(sweep, IntervalSweep):
        return f"{key}={trial.suggest_float(key, sweep.start, sweep.end, log=log):.3g}"
    values = list(override.sweep_string_iterator())
    if isinstance(sweep, RangeSweep):
        return f"{key}={values[trial.suggest_int(key, 0, len(values) - 1)]}"
    return f"{key}={trial.suggest_categorical(key, values)}"


def search(
    space: Sequence[Override], trials: int, seed: int, score: Callable[[list[str]], float | None]
) -> list[str] | None:
    """The overrides with the lowest score. The same seed asks the same trials, so a stopped search goes on."""
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    scored: list[tuple[float | None, list[str]]] = [(score([]), [])]
    for _ in range(trials - 1):
        trial = study.ask()
        overrides = [_suggested(trial, override) for override in space]
        scored.append((value := score(overrides), overrides))
        study.tell(trial, float("inf") if value is None else value)
    return min(((value, overrides) for value, overrides in scored if value is not None), default=(0, None))[1]
