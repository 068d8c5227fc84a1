"""The scaled timeline from which windows are gathered, a batch at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from softsensor_cli.data.process import Floats, Results, Rows

BATCH_VALUES = 2_000_000


def batch_rows(window: int, tags: int) -> int:
    """How many windows to gather at once, so that memory does not grow with the data."""
    return int(np.clip(BATCH_VALUES // (window * tags), 1, 4096))


def first_rows(starts: Rows, rows: int) -> Rows:
    """For each row, the first row of its segment."""
    return np.repeat(starts, np.diff(starts, append=rows))


def window_rows(rows: Rows, first: Rows, window: int) -> Rows:
    """The rows of each window, oldest first. Short history repeats `first`, the segment's earliest row."""
    return np.maximum(rows[..., None] + np.arange(1 - window, 1), first[..., None])


def flatten(windows: Floats, lags: Floats) -> Floats:
    """One line of inputs for each row: its window, then the lagged results."""
    flat = windows.reshape(len(windows), windows.shape[1] * windows.shape[2])
    return np.concatenate([flat, lags], axis=1, dtype=flat.dtype) if lags.shape[1] else flat


def arrival_order(results: Results, rows: Rows) -> tuple[Rows, Rows]:
    """The results' positions in the order in which they become known, and how many are known at each row."""
    known = results.row + 1 if results.known is None else results.known
    order = np.argsort(known, kind="stable")
    return order, np.searchsorted(known[order], rows, side="right")


def arrived(results: Results, rows: Rows, count: int) -> Floats:
    """The last `count` results known at each row, newest first; 0, the scaled mean, before there are any."""
    order, known = arrival_order(results, rows)
    padded = np.concatenate([np.zeros(count), results.value[order]])
    return padded[known[:, None] + np.arange(count)[::-1]]


@dataclass(frozen=True)
class Frame:
    """Every row's scaled inputs. Windows are (row, lag, tag) with the current row last."""

    values: Floats
    first: Rows
    clock: Floats
    """Time in sampling periods."""
    window: int
    lags: Floats
    """(row, lag) results that are model inputs; no columns unless the model takes them."""

    def windows(self, rows: Rows) -> Floats:
        return self.values.take(window_rows(rows, self.first[rows], self.window), axis=0)

    def batches(self, rows: Rows) -> Iterator[Rows]:
        size = batch_rows(self.window, self.values.shape[1])
        return (rows[start : start + size] for start in range(0, len(rows), size))

    def mapped(self, rows: Rows, function: Callable[[Floats], Floats]) -> Floats:
        """A function of the rows' windows, which are never all held at once."""
        return np.concatenate([function(self.windows(batch)) for batch in self.batches(rows)])

    @property
    def width(self) -> int:
        return self.window * self.values.shape[1] + self.lags.shape[1]

    def flat(self, rows: Rows) -> Floats:
        return flatten(self.windows(rows), self.lags[rows])
