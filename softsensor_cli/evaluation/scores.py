"""Replay the timeline through the finished sensor, and score what it said."""

import time
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from softsensor_cli.data.process import Floats
from softsensor_cli.data.split import PART_NAMES
from softsensor_cli.evaluation.baselines import baselines
from softsensor_cli.evaluation.metrics import (
    Metrics,
    estimate_scores,
    grade_scores,
    graded_scores,
    sensor_scores,
    under,
)
from softsensor_cli.models.contract import Grader
from softsensor_cli.recipes.assemble import Trained
from softsensor_cli.recipes.study import Study
from softsensor_cli.sensor.feedback import OpenLoop
from softsensor_cli.sensor.grading import Grading
from softsensor_cli.settings import Settings
from softsensor_cli.training.context import Journal

MOST_SCORED_SEGMENTS = 12


@dataclass(frozen=True)
class Evaluation:
    title: str
    study: Study
    trained: Trained
    journal: Journal
    table: pd.DataFrame
    """The lines of `predictions.csv`."""
    metrics: Metrics
    baselines: dict[str, Floats]
    """The baselines' estimates of the test results."""

    @property
    def grades_first(self) -> bool:
        """Whether the model is a classifier, to be judged by F1."""
        return isinstance(self.trained.sensor.predictor, Grader)


def evaluate(study: Study, trained: Trained, settings: Settings, journal: Journal, title: str) -> Evaluation:
    data, sensor = study.data, trained.sensor
    began = time.perf_counter()
    table = sensor.replay(data, study.visible)
    predict_s = time.perf_counter() - began

    metrics = _test_scores(study, trained, table) if len(study.scored) else {}
    val = data.results[np.isin(data.results.row, study.task.val.row)]
    if sensor.grading.numeric:
        estimates = study.scaling.in_units(trained.val_estimates)
        metrics |= under("val", estimate_scores(val.value, estimates, sensor.grading))
    if isinstance(trained.held_out, Grader):
        held_out = replace(sensor, predictor=trained.held_out, feedback=OpenLoop(trained.held_out))
        metrics |= under("val", graded_scores(held_out.replay(data, val[:0]), val, sensor.grading))
    if settings.split.by_segment and sensor.grading.numeric and 1 < len(data.starts) <= MOST_SCORED_SEGMENTS:
        metrics |= _by_segment(study, table)
    baseline_metrics, baseline_estimates = baselines(study, settings, sensor.feedback_kind != "none")
    metrics |= baseline_metrics | journal.figures
    metrics |= {"results/rejected": float(table.attrs["results"]["rejected"]), "time/predict_s": predict_s}

    measured = np.full(len(data), np.nan)
    measured[data.results.row] = data.results.value
    table.insert(1, "split", PART_NAMES[study.parts])
    table.insert(2, "measured", measured if sensor.grading.numeric else _named(measured, sensor.grading))
    return Evaluation(title, study, trained, journal, table, metrics, baseline_estimates)


def _named(grades: Floats, grading: Grading) -> pd.Categorical:
    return pd.Categorical.from_codes(np.nan_to_num(grades, nan=-1).astype(int), list(grading.names))


def _test_scores(study: Study, trained: Trained, table: pd.DataFrame) -> Metrics:
    scored, grading, predictor, frame = study.scored, study.grading, trained.sensor.predictor, trained.task.frame
    metrics = under("test", sensor_scores(table, scored, grading))
    if "open_loop" in table:
        metrics |= under("open_loop", estimate_scores(scored.value, table["open_loop"].to_numpy()[scored.row], grading))
    first = scored.row[:1]
    if grading.numeric and len(predictor.member_estimates(frame.windows(first), frame.lags[first])) > 1:
        metrics |= _member_scores(study, trained)
    if isinstance(predictor, Grader):
        if "open_loop/f1" in metrics:
            metrics["open_loop/f1"] = metrics["test/f1"]  # feedback corrects the index, never the classifier
        single = frame.mapped(scored.row, predictor.probabilities)
        metrics |= under("no_window", grade_scores(grading.of(scored.value), single.argmax(axis=1), grading.names))
    if "cause" in table and (causes := study.data.causes) is not None:
        rows = scored.row[(grading.of(scored.value) != grading.optimal) & (causes[scored.row] >= 0)]
        if len(rows):
            named = table["cause"].to_numpy()[rows] == np.array(study.data.tags)[causes[rows]]
            metrics["test/cause_accuracy"] = float(named.mean())
    return metrics


def _member_scores(study: Study, trained: Trained) -> Metrics:
    """The spread of single members with no bias feedback: a difference between models within it is luck."""
    frame, scored = trained.task.frame, study.scored
    if frame.lags.shape[1]:
        return {}
    parts = [
        trained.sensor.predictor.member_estimates(frame.windows(rows), frame.lags[rows])
        for rows in frame.batches(scored.row)
    ]
    errors = study.scaling.in_units(np.concatenate(parts, axis=1).astype(float)) - scored.value
    each = np.sqrt(np.mean(errors**2, axis=1))
    return {"members/rmse_mean": float(each.mean()), "members/rmse_std": float(each.std(ddof=1))}


def _by_segment(study: Study, table: pd.DataFrame) -> Metrics:
    segment = np.searchsorted(study.data.starts, study.scored.row, side="right")
    metrics: Metrics = {}
    for number in np.unique(segment):
        results = study.scored[segment == number]
        scores = estimate_scores(results.value, table["estimate"].to_numpy()[results.row], study.grading)
        metrics |= under(f"test/segment_{number}", {key: scores[key] for key in ("rmse", "mae", "mape", "r2")})
    return metrics
