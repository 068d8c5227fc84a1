"""A long window as a few averages over its lags, so that a model's size does not grow with the window."""

import numpy as np

from softsensor_cli.data.process import Floats, Rows
from softsensor_cli.data.windows import Frame


def lag_basis(window: int, tags: int, most: int, inputs: int) -> Floats:
    """(average, lag) triangular weights, the current row first and wider towards the past.

    There are at most `most` averages, and fewer, down to two, where the tags would give more than `inputs`.
    """
    count = min(window, max(2, min(most, inputs // tags)))
    steps = np.arange(count)
    knots = steps + (window - count) * (steps / max(count - 1, 1)) ** 1.5
    hats = np.stack([np.interp(np.arange(window)[::-1], knots, row) for row in np.eye(count)])
    return hats / hats.sum(axis=1, keepdims=True)


def averaged(windows: Floats, basis: Floats) -> Floats:
    """(row, average * tag)."""
    return (basis @ windows).reshape(len(windows), -1)


def averaged_rows(frame: Frame, rows: Rows, basis: Floats) -> Floats:
    return frame.mapped(rows, lambda windows: averaged(windows, basis))
