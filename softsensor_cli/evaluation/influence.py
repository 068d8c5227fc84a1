"""Each tag's influence and delay, for any model, from how its estimate answers a nudge."""

from dataclasses import dataclass

import numpy as np

from softsensor_cli.data.process import Floats
from softsensor_cli.data.task import Task, spread_over
from softsensor_cli.data.windows import batch_rows
from softsensor_cli.models.contract import Predictor

MOST_BANDS = 30
BUDGET = 3000
"""About this many nudged windows are estimated."""


@dataclass(frozen=True)
class Influence:
    """Responses to a rise of one standard deviation in a tag, in standard deviations of the target."""

    lags: Floats
    """The middle of each band of lags, in rows."""
    response: Floats
    """(tag, band): the mean response to a rise during one band alone."""
    strength: Floats
    """The size of the response to a lasting rise, with the sign of its mean."""
    delay: Floats
    """The lag, in rows, around which the response is centred."""


def influence(predictor: Predictor, task: Task) -> Influence:
    frame, tags = task.frame, len(task.tags)
    bands = np.array_split(np.arange(frame.window), min(frame.window, MOST_BANDS, max(3, BUDGET // (2 * tags))))
    rows = task.train.row[spread_over(len(task.train), int(np.clip(BUDGET // (tags * len(bands)), 2, 50)))]
    windows, lags = frame.windows(rows), frame.lags[rows]
    deviation = frame.values[task.train_rows[spread_over(len(task.train_rows), 5000)]].std(axis=0)
    before = predictor.estimate(windows, lags)
    nudges = [(tag, band) for tag in range(tags) for band in bands]
    at_once = max(1, batch_rows(frame.window, tags) // len(rows))
    parts = []
    for first in range(0, len(nudges), at_once):
        some = nudges[first : first + at_once]
        nudged = np.repeat(windows[None], len(some), axis=0)
        for copy, (tag, band) in zip(nudged, some, strict=True):
            copy[:, frame.window - 1 - band, tag] += deviation[tag] / 2
        parts.append(predictor.estimate(nudged.reshape(-1, *windows.shape[1:]), np.tile(lags, (len(some), 1))))
    response = 2 * (np.concatenate(parts).reshape(tags, len(bands), len(rows)) - before)
    lasting, power = response.sum(axis=1), np.square(response).mean(axis=2)
    middles = np.array([band.mean() for band in bands])
    middle_band = (power.cumsum(axis=1) >= power.sum(axis=1, keepdims=True) / 2).argmax(axis=1)
    strength = np.copysign(np.sqrt(np.square(lasting).mean(axis=1)), lasting.mean(axis=1))
    return Influence(middles, response.mean(axis=2), strength, middles[middle_band])
