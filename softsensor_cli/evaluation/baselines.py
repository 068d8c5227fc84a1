"""What a plant could do without our models: the mean, the last lab result, and ridge on the window."""

from dataclasses import replace

import numpy as np

from softsensor_cli.data.process import Floats, Results, Rows
from softsensor_cli.data.task import joined
from softsensor_cli.data.windows import arrived
from softsensor_cli.evaluation.metrics import Metrics, estimate_scores, grade_scores, under
from softsensor_cli.models.contract import Blueprint
from softsensor_cli.models.linear import Ridge
from softsensor_cli.recipes.assemble import train_sensor
from softsensor_cli.recipes.study import Study
from softsensor_cli.recipes.supervised import Supervised
from softsensor_cli.sensor.loop import DIGEST, ESTIMATE, replay
from softsensor_cli.settings import Settings
from softsensor_cli.training.context import Context


def _simple(fitted: Results, arriving: Results, rows: Rows) -> dict[str, Floats]:
    """Scaled estimates that use no tag."""
    estimates = {"mean": np.full(len(rows), fitted.value.mean())}
    if arriving.known is not None:
        estimates["last_lab"] = arrived(arriving, rows, 1)[:, 0]
    return estimates


def _linear(study: Study, settings: Settings, feedback: bool) -> tuple[Floats, dict[str, Floats]]:
    """Ridge's scaled validation estimates, and its test estimates with and without feedback."""
    options = replace(settings.feedback, kind="bias" if feedback else "none", gain=None)
    settings = replace(settings, feedback=options, train=replace(settings.train, refit=True))
    study = replace(study, task=study.task.with_frame(window=study.data_window))
    trained = train_sensor(study, Blueprint(Ridge), Supervised(), settings, Context(settings.train))
    if not len(study.scored):
        return trained.val_estimates, {}
    arriving = study.scaled(study.believed)
    rows = np.union1d(study.scored.row, arriving.row)
    records = replay(trained.sensor.feedback, study.task.frame, rows, arriving, study.task.train)
    records = records[np.searchsorted(rows, study.scored.row)]
    return trained.val_estimates, {"linear": records[:, ESTIMATE], "linear_open_loop": records[:, DIGEST]}


def baselines(study: Study, settings: Settings, feedback: bool) -> tuple[Metrics, dict[str, Floats]]:
    """The baselines' scores on test and on validation, and their test estimates in the target's units."""
    task, scaling, grading = study.task, study.scaling, study.grading
    fitted = joined(task.train, task.val)
    test = _simple(fitted, study.scaled(study.believed), study.scored.row)
    val = _simple(task.train, fitted, task.val.row)
    if task.numeric:
        val["linear"], linear = _linear(study, settings, feedback)
        test |= linear
    test = {name: scaling.in_units(estimates) for name, estimates in test.items()}
    val = {name: scaling.in_units(estimates) for name, estimates in val.items()}

    metrics: Metrics = {}
    for prefix, measured, estimates, known in (
        ("baseline", study.scored.value, test, fitted),
        ("val/baseline", scaling.in_units(task.val.value), val, task.train),
    ):
        if not len(measured):
            continue
        if task.numeric:
            for name, values in estimates.items():
                scores = estimate_scores(measured, values, grading)
                metrics |= under(f"{prefix}/{name}", {key: scores[key] for key in scores if key != "mape_left_out"})
        given = {"commonest_grade": np.full(len(measured), np.bincount(task.grades(known)).argmax())}
        if "last_lab" in estimates:
            given["last_grade"] = grading.of(estimates["last_lab"])
        for name, grades in given.items():
            metrics[f"{prefix}/{name}/f1"] = grade_scores(grading.of(measured), grades, grading.names)["f1"]
    return metrics, test
