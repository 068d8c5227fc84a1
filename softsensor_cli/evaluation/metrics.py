"""Scores of estimates against results, in the target's own units."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from softsensor_cli.data.process import Floats, Results, Rows
from softsensor_cli.sensor.grading import Grading

Metrics = dict[str, float]
NAMES = {"rmse": "RMSE", "mae": "MAE", "mape": "MAPE %", "r2": "R²", "f1": "F1"}
BASELINES = {
    "linear": "ridge on the window",
    "last_lab": "last lab result",
    "mean": "training mean",
    "last_grade": "last known grade",
    "commonest_grade": "commonest grade",
}


def ranked_by(metrics: Mapping[str, float]) -> str:
    """F1 for a classifier's run, which alone has the weighted scores, and otherwise RMSE."""
    return "f1" if "val/f1_weighted" in metrics else "rmse"


def under(prefix: str, metrics: Metrics) -> Metrics:
    return {f"{prefix}/{key}": value for key, value in metrics.items()}


def confusion(true: Rows, given: Rows, grades: int) -> Rows:
    """Counts by (true grade, given grade)."""
    return np.bincount(true * grades + given, minlength=grades**2).reshape(grades, grades)


def grade_scores(true: Rows, given: Rows, names: Sequence[str]) -> Metrics:
    """Precision, recall and F1: macro, weighted, and for each grade that is measured or given."""
    counts = confusion(true, given, len(names))
    hits, measured, claimed = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    present = np.flatnonzero(measured + claimed)
    # MLflow refuses most punctuation in a metric's name.
    keys = [re.sub(r"[^\w-]+", "_", name)[:60] for name in names]
    keys = [key if key and keys.count(key) == 1 else f"{number + 1}_{key}" for number, key in enumerate(keys)]
    scores: Metrics = {}
    for score, over in (("precision", claimed), ("recall", measured), ("f1", (measured + claimed) / 2)):
        each = np.divide(hits, over, out=np.zeros(len(names)), where=over > 0)
        scores |= {score: float(each[present].mean()), f"{score}_weighted": float(each @ measured / len(true))}
        scores |= {f"grade/{keys[grade]}/{score}": float(each[grade]) for grade in present}
    return scores


def estimate_scores(measured: Floats, estimates: Floats, grading: Grading) -> Metrics:
    """RMSE, MAE, MAPE, R² and the macro F1 over grades. MAPE leaves out results that are zero."""
    errors, nonzero = estimates - measured, measured != 0
    square, variance = np.mean(errors**2), np.var(measured)
    return {
        "rmse": float(np.sqrt(square)),
        "mae": float(np.abs(errors).mean()),
        "mape": float(100 * np.abs(errors[nonzero] / measured[nonzero]).mean()) if nonzero.any() else np.nan,
        "mape_left_out": float(np.count_nonzero(~nonzero)),
        "r2": float(1 - square / variance) if variance else np.nan,
        "f1": grade_scores(grading.of(measured), grading.of(estimates), grading.names)["f1"],
    }


def interval_scores(measured: Floats, lower: Floats, upper: Floats) -> Metrics:
    return {
        "coverage": float(np.mean((lower <= measured) & (measured <= upper))),
        "interval_width": float(np.mean(upper - lower)),
    }


def given_grades(table: pd.DataFrame, rows: Rows, grading: Grading) -> Rows:
    return pd.Index(grading.names).get_indexer(table["grade"].iloc[rows])


def graded_scores(table: pd.DataFrame, results: Results, grading: Grading) -> Metrics:
    return grade_scores(grading.of(results.value), given_grades(table, results.row, grading), grading.names)


def sensor_scores(table: pd.DataFrame, results: Results, grading: Grading) -> Metrics:
    """How a sensor's output did on some results."""
    metrics: Metrics = {}
    if grading.numeric:
        estimate, lower, upper = table[["estimate", "lower", "upper"]].to_numpy()[results.row].T
        metrics = estimate_scores(results.value, estimate, grading) | interval_scores(results.value, lower, upper)
    graded = graded_scores(table, results, grading)
    classifier = f"probability:{grading.names[0]}" in table
    return metrics | (graded if classifier else {"f1": graded["f1"]}) | {"results": float(len(results))}
