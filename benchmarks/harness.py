"""What the benchmarks share."""

import shlex
import subprocess
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from softsensor_cli.data.process import ProcessData
from softsensor_cli.evaluation.scores import Evaluation, evaluate
from softsensor_cli.paths import shipped
from softsensor_cli.recipes.assemble import train_sensor
from softsensor_cli.recipes.study import Study, prepare
from softsensor_cli.runner.compose import composed
from softsensor_cli.runner.job import Job
from softsensor_cli.training.context import Context

MODELS = sorted(file.stem for file in (shipped("conf") / "model").glob("*.yaml"))


class Row(NamedTuple):
    work: str
    peer: str
    peer_s: float
    our_s: float
    target: float
    """The least peer_s / our_s that is wanted."""


@cache
def job_of(overrides: str) -> Job:
    return Job.build(composed(shlex.split(overrides)))


def studied(overrides: str, data: ProcessData | None = None) -> tuple[Job, Study]:
    job = job_of(overrides)
    return job, prepare(data or job.load_data(), job.settings, job.data_window)


def scored(overrides: str, data: ProcessData | None = None) -> Evaluation:
    """A run with no tracking and no report."""
    job, study = studied(overrides, data)
    settings, began = job.settings, time.perf_counter()
    context = Context(settings.train, settings.members)
    trained = train_sensor(study, job.model, job.recipe, settings, context, job.config["supports"]["needs_lags"])
    fit_s = time.perf_counter() - began
    evaluation = evaluate(study, trained, settings, context.journal, "")
    return replace(evaluation, metrics=evaluation.metrics | {"time/fit_s": fit_s})


def in_turns(*works: Callable[[], object], turns: int = 5) -> list[float]:
    """Each work's shortest time. They take turns, so that a busy spell hits all alike."""
    times = [[] for _ in works]
    for _ in range(turns):
        for work, own in zip(works, times, strict=True):
            began = time.perf_counter()
            work()
            own.append(time.perf_counter() - began)
    return [min(own) for own in times]


def program(*arguments: object, cwd: object = None, check: bool = True) -> Callable[[], object]:
    return lambda: subprocess.run(list(map(str, arguments)), cwd=cwd, check=check, capture_output=True)
