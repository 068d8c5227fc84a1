"""One config in, one tracked run out."""

import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from softsensor_cli.data.process import ProcessData
from softsensor_cli.evaluation.report import write_report
from softsensor_cli.evaluation.scores import Evaluation, evaluate
from softsensor_cli.recipes.assemble import feedback_in_force, train_sensor
from softsensor_cli.recipes.study import Study, prepare
from softsensor_cli.runner import folders
from softsensor_cli.runner.compose import Config, flattened
from softsensor_cli.runner.job import Job
from softsensor_cli.sensor.soft_sensor import SoftSensor
from softsensor_cli.sensor.tables import write_csv
from softsensor_cli.tracking.address import without_password
from softsensor_cli.tracking.run import TrackedRun
from softsensor_cli.tracking.store import Store
from softsensor_cli.training.context import Context, Journal

Progress = Callable[[str, int, int], None]


@dataclass(frozen=True)
class Placement:
    """How a run appears in the store, where it is part of a sweep."""

    name: str | None = None
    parent: str | None = None
    tags: dict[str, str] = field(default_factory=dict)
    started: Callable[[str], None] = lambda run_id: None


@dataclass(frozen=True)
class Outcome:
    sensor: SoftSensor
    evaluation: Evaluation
    metrics: dict[str, float]
    folder: Path
    run_id: str


def run(
    job: Job,
    data: ProcessData | None = None,
    progress: Progress = lambda stage, done, total: None,
    placement: Placement | None = None,
) -> Outcome:
    settings, names, placement = job.settings, job.config["names"], placement or Placement()
    data = job.load_data() if data is None else data
    study = prepare(data, settings, job.data_window)
    identity = job.identity(data.checksum())
    config, title = _as_run(job.config, study), f"{names['model']} on {names['data']}"
    parameters = _parameters(config, feedback_in_force(settings.feedback, study))
    tags = identity | placement.tags | {"target": data.target, "simulated": str(data.simulated).lower()}

    store = folders.open_store(job.config)
    store.mark_abandoned()
    with TrackedRun(store, placement.name or title, tags, placement.parent) as tracked:
        placement.started(tracked.id)
        folder = folders.new_run_folder(job.output_dir, f"{names['model']}_{names['data']}", tracked.id)
        folders.write_config(folder, config)

        def step(stage: str, done: int, total: int) -> None:
            progress(stage, done, total)
            tracked.keep_up(journal)

        journal = Journal(step)
        if not job.config["rerun"]:
            _take_over_checkpoints(store, identity["job"], folder, journal)
        tracked.describe(parameters, folder)

        context = Context(settings.train, settings.members, settings.device, journal, folder / "checkpoints")
        began = time.perf_counter()
        trained = train_sensor(study, job.model, job.recipe, settings, context, job.config["supports"]["needs_lags"])
        fit_s = time.perf_counter() - began
        trained.sensor.save(folder / "sensor")
        tracked.kept = folder / "sensor"

        progress("scoring", 0, 0)
        evaluation = evaluate(study, trained, settings, journal, title)
        metrics = evaluation.metrics | {"time/fit_s": fit_s}
        folders.write_metrics(folder, metrics)
        write_csv(evaluation.table, folder / "predictions.csv")
        write_report(folder, evaluation, parameters)
        tracked.finish(metrics, journal, folder, job.model.kind.__module__)
    folders.point_latest_at(folder)
    return Outcome(trained.sensor, evaluation, metrics, folder, tracked.id)


def _as_run(config: Config, study: Study) -> Config:
    """The config with what the data decided, and with no password."""
    uri = config["tracking"]["uri"]
    return config | {
        "window": study.task.frame.window,
        "data": config["data"] | {"window": study.data_window},
        "tracking": config["tracking"] | {"uri": uri and without_password(uri)},
        "sweep": None,
    }


def _parameters(config: Config, feedback: str) -> dict[str, Any]:
    """The chosen options under short names, for the columns of the MLflow UI, then every setting."""
    hidden = ("names", "supports", "search", "sweep", "tracking", "output_dir", "rerun")
    settings = flattened({key: value for key, value in config.items() if key not in hidden})
    chosen = {group: name for group, name in config["names"].items() if name}
    return chosen | {"feedback": feedback} | {key: value for key, value in settings.items() if key != "feedback.kind"}


def _take_over_checkpoints(store: Store, job: str, folder: Path, journal: Journal) -> None:
    """Go on from where the last run of the same job stopped, if it did not finish."""
    stopped = store.stopped_folder(job)
    if stopped and (stopped / "checkpoints").is_dir():
        shutil.copytree(stopped / "checkpoints", folder / "checkpoints", ignore=shutil.ignore_patterns(".*"))
        journal.findings["resumed from"] = stopped.name
