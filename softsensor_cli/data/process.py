"""One plant's timeline: what every reader and simulator returns."""

import hashlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from softsensor_cli.errors import listed

Floats = NDArray[Any]
Rows = NDArray[np.int64]


@dataclass(frozen=True)
class Results:
    """Lab results, in the order of the rows that they belong to; a row has at most one.

    `known` is the first row whose estimate may use each result: always after the result's own row, and past
    the last row for one that was reported after the data ends. It is None where report times are not recorded.
    """

    row: Rows
    value: Floats
    known: Rows | None = None

    @classmethod
    def from_column(cls, column: Floats) -> "Results":
        """Results from a value for each row, NaN where there is none."""
        rows = np.flatnonzero(np.isfinite(column))
        return cls(rows, np.asarray(column, dtype=float)[rows])

    def __len__(self) -> int:
        return len(self.row)

    def __getitem__(self, keep: NDArray[Any] | slice) -> "Results":
        return Results(self.row[keep], self.value[keep], None if self.known is None else self.known[keep])


@dataclass(frozen=True)
class ProcessData:
    """Tag values for each row, and the results that belong to some of the rows."""

    tags: tuple[str, ...]
    values: Floats
    """(row, tag) in engineering units, NaN where missing. The sensor, not the reader, holds values over gaps."""
    target: str
    results: Results
    times: pd.DatetimeIndex | None = None
    """Times as users know them, for output; local times repeat at a clock change. None: evenly spaced rows."""
    seconds: Floats | None = None
    """The same times as strictly increasing seconds since 1970, for arithmetic. Present exactly if `times` is."""
    starts: Rows = field(default_factory=lambda: np.zeros(1, dtype=np.int64))
    """The first row of each segment: a product, a campaign, or a stretch between long gaps."""
    grade_names: tuple[str, ...] = ()
    """Set where the target is itself a grade: each result is then an index into these names."""
    causes: Rows | None = None
    """For each row, the index of the tag that truly causes poor operation, or -1. Only simulators know it."""
    superseded: Results | None = None
    """Results that a retest replaced. They are neither fitted nor scored, but a plant would have fed them back."""
    simulated: bool = False
    notes: tuple[str, ...] = ()
    """What was dropped, retyped or marked while reading, each with its count."""
    reading: dict[str, Any] = field(default_factory=dict)
    """How a user's file was read, as JSON values, so that a sensor reads new data the same way."""

    def __len__(self) -> int:
        return len(self.values)

    @property
    def period(self) -> float | None:
        """The usual number of seconds between rows."""
        if self.seconds is None or len(self) < 2:
            return None
        return float(np.median(np.diff(self.seconds)))

    def place(self, row: int) -> str:
        """Where a user finds a row."""
        return f"row {row}" if self.times is None else str(self.times[row])

    def cited(self, results: Results) -> str:
        """The first few results with their places, for a message."""
        pairs = zip(results.value, results.row, strict=True)
        return listed((f"{value:g} at {self.place(row)}" for value, row in pairs), 5)

    def checksum(self) -> str:
        """SHA-256 of everything that a run's numbers depend on."""
        digest = hashlib.sha256(repr((self.tags, self.target, self.grade_names)).encode())
        results = self.results
        for array in (self.values, self.seconds, self.starts, results.row, results.value, results.known):
            if array is not None:
                digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()


def even_times(start: str, period_s: float, rows: int) -> dict[str, Any]:
    """The `times` and `seconds` arguments of `ProcessData` for evenly spaced rows."""
    seconds = pd.Timestamp(start).timestamp() + period_s * np.arange(rows, dtype=float)
    return {"times": pd.to_datetime(seconds, unit="s"), "seconds": seconds}
