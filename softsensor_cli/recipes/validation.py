"""Feedback as it would have run before the test period, and the bias gain that serves best there."""

from dataclasses import dataclass

import numpy as np

from softsensor_cli.data.process import Floats, Results
from softsensor_cli.data.task import Task, joined
from softsensor_cli.models.contract import Feedback, State
from softsensor_cli.sensor.feedback import Bias
from softsensor_cli.sensor.loop import CLOCK, DIGEST, ESTIMATE, replay

GAINS = (0.0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0)
LEAD_IN = 1000
"""The most training results that are replayed before the validation period."""


def _replayed_results(task: Task) -> Results:
    results = joined(task.train, task.val)
    return results[max(0, int(np.searchsorted(results.row, task.val.row[0])) - LEAD_IN) :]


def validate(feedback: Feedback, task: Task) -> Floats:
    """The record of each validation result's row."""
    results = _replayed_results(task)
    return replay(feedback, task.frame, results.row, results, task.train)[np.isin(results.row, task.val.row)]


@dataclass(frozen=True)
class _Recorded(Feedback):
    """Open-loop estimates that were already worked out, looked up by their time."""

    records: Floats

    def digest(self, state: State, windows: Floats, clock: Floats) -> Floats:
        return self.records[np.searchsorted(self.records[:, CLOCK], clock), DIGEST:]


def choose_gain(open_loop: Feedback, task: Task) -> float:
    """The smallest gain whose error over the validation period and its lead-in is not clearly above the lowest.

    The lead-in counts because one calm validation period would turn the feedback off for a plant that
    drifts. Its residuals are in-sample, which understates drift and so errs towards a small gain.
    """
    results = _replayed_results(task)[: 4 * LEAD_IN]
    recorded = _Recorded(replay(open_loop, task.frame, results.row, results, task.train))
    bare = task.with_frame(window=1).frame
    runs = (replay(Bias(recorded, gain), bare, results.row, results, task.train) for gain in GAINS)
    errors = np.array([np.mean((records[:, ESTIMATE] - results.value) ** 2) for records in runs])
    return GAINS[int(np.argmax(errors <= errors.min() * (1 + 2 / len(results))))]
