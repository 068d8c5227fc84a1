"""Feedback as it would have run over the validation period, and the bias gain that serves best there."""

from dataclasses import dataclass, replace

import numpy as np

from softsensor_cli.data.process import Floats
from softsensor_cli.data.task import Task, joined
from softsensor_cli.models.contract import Feedback, State
from softsensor_cli.sensor.feedback import Bias
from softsensor_cli.sensor.loop import CLOCK, DIGEST, ESTIMATE, replay

GAINS = (0.0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0)
WARM_UP = 200
"""The number of results before the validation period that bring the feedback to its working state."""


def _replayed(feedback: Feedback, task: Task) -> tuple[Floats, Floats]:
    """The records of all replayed rows, and those of the validation results."""
    results = joined(task.train, task.val)
    results = results[max(0, int(np.searchsorted(results.row, task.val.row[0])) - WARM_UP) :]
    records = replay(feedback, task.frame, results.row, results, task.train)
    return records, records[np.isin(results.row, task.val.row)]


def validate(feedback: Feedback, task: Task) -> Floats:
    """The record of each validation result's row."""
    return _replayed(feedback, task)[1]


@dataclass(frozen=True)
class _Recorded(Feedback):
    """Open-loop estimates that were already worked out, looked up by their time."""

    records: Floats

    def digest(self, state: State, windows: Floats, clock: Floats) -> Floats:
        return self.records[np.searchsorted(self.records[:, CLOCK], clock), DIGEST:]


def choose_gain(open_loop: Feedback, task: Task) -> float:
    """The smallest gain whose validation error is not clearly above the lowest."""
    recorded = _Recorded(_replayed(open_loop, task)[0])
    bare = replace(task.with_frame(window=1), val=task.val[:5000])
    errors = np.array(
        [np.mean((validate(Bias(recorded, gain), bare)[:, ESTIMATE] - bare.val.value) ** 2) for gain in GAINS]
    )
    return GAINS[int(np.argmax(errors <= errors.min() * (1 + 2 / len(bare.val))))]
