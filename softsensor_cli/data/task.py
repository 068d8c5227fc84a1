"""What a recipe learns from: scaled rows and results, none of them from the test period."""

from dataclasses import dataclass, replace

import numpy as np

from softsensor_cli.data.process import Floats, Results, Rows
from softsensor_cli.data.windows import Frame

STRETCHES = 8


def joined(*parts: Results) -> Results:
    """Several sets of results as one, in row order."""
    rows = np.concatenate([part.row for part in parts])
    known = [part.known for part in parts if part.known is not None]
    values = np.concatenate([part.value for part in parts])
    everything = Results(rows, values, np.concatenate(known) if len(known) == len(parts) else None)
    return everything[rows.argsort(kind="stable")]


def spread_over(count: int, most: int) -> Rows:
    """At most `most` evenly spaced positions out of `count`."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.int64)


def stretches(results: Results, most: int) -> Results:
    """At most `most` results, in a few unbroken stretches: neighbours show the drift, the spread shows the tags."""
    if len(results) <= most:
        return results
    length = max(most // STRETCHES, 1)
    return results[np.unique(spread_over(len(results) - length + 1, STRETCHES)[:, None] + np.arange(length))]


@dataclass(frozen=True, eq=False)
class Task:
    tags: tuple[str, ...]
    frame: Frame
    train: Results
    val: Results
    train_rows: Rows
    """Every row of the training period, with or without a result."""
    val_rows: Rows
    seed: int
    spread: float
    """One scaled unit of the target in its own units, for what recipes log."""
    limits: Floats
    """The scaled limits between grades."""
    grade_names: tuple[str, ...]
    optimal: int
    numeric: bool
    """False where the target is only a grade."""

    @property
    def unlabelled(self) -> Rows:
        return np.setdiff1d(self.train_rows, self.train.row, assume_unique=True)

    @property
    def spacing(self) -> int:
        """The median number of rows between training results."""
        return max(1, int(np.median(np.diff(self.train.row))))

    def grades(self, results: Results) -> Rows:
        return np.searchsorted(self.limits, results.value)

    def merged(self) -> "Task":
        """The task of the final fit, in which the validation period trains too."""
        return replace(
            self,
            train=joined(self.train, self.val),
            val=self.val[:0],
            train_rows=np.union1d(self.train_rows, self.val_rows),
            val_rows=self.val_rows[:0],
        )

    def with_frame(self, **changes: int | Floats) -> "Task":
        return replace(self, frame=replace(self.frame, **changes))  # type: ignore[arg-type]
