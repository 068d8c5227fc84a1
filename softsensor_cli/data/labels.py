"""Which results a run may see, when each becomes known, and which are typing errors."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from softsensor_cli.data.durations import duration
from softsensor_cli.data.process import ProcessData, Results
from softsensor_cli.errors import UserError
from softsensor_cli.settings import Labels

IMPLAUSIBLE = 5.0
"""A result is implausible at this many times the 90th percentile of errors: 8 sigma for Gaussian noise."""


def visible(results: Results, labels: Labels) -> Results:
    """The results that the label mask keeps. The others only score the test period."""
    if labels.every is not None:
        return results[results.row % labels.every == 0]
    if labels.fraction is not None:
        return results[np.random.default_rng(labels.seed).random(len(results)) < labels.fraction]
    return results


def delay_seconds(delay: str) -> float:
    return duration(delay, "labels.delay", may_be_zero=True)


def with_arrivals(data: ProcessData, delay: int | str | None) -> Results:
    """The data's results with `known` from `delay`. Report times in the data come first."""
    results = data.results
    if results.known is not None or delay is None:
        return results
    if isinstance(delay, int):
        known = results.row + delay
    elif data.seconds is None:
        raise UserError(f"labels.delay={delay}: this data has no times. Give the delay as a number of rows.")
    else:
        known = np.searchsorted(data.seconds, data.seconds[results.row] + delay_seconds(delay))
    return replace(results, known=np.maximum(known, results.row + 1))


def typing_errors(results: Results) -> NDArray[np.bool_]:
    """Lone results that are far from the two before and the two after them, such as 25.1 for 2.51.

    No model takes part, so that all models are fitted and scored on the same results. A lasting shift
    agrees with its neighbours on one side and stays.
    """
    values = results.value
    if len(values) < 10:
        return np.zeros(len(values), dtype=bool)
    around = np.lib.stride_tricks.sliding_window_view(np.pad(values, 2, mode="reflect"), 5)[:, [0, 1, 3, 4]]
    distance = np.abs(around - values[:, None])
    usual = np.quantile(np.median(distance, axis=1), 0.9, method="lower")
    low, high = np.quantile(values, [0.1, 0.9], method="nearest")
    limit = max(IMPLAUSIBLE * usual, high - low)
    return (distance[:, 1:3].min(axis=1) > limit) & (np.median(distance, axis=1) > limit) & (limit > 0)
