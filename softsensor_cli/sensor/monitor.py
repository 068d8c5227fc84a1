"""Watches the tags: holds missing values from the past, and gives each row a status with its reason."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from softsensor_cli.data.process import Floats, Rows
from softsensor_cli.models.contract import State, Stored

CONDITIONS = (
    ("good", ""),
    ("uncertain", "window still holds stale or missing values"),
    ("uncertain", "warming up"),
    ("uncertain", "held over a short gap: {}"),
    ("uncertain", "outside the training range: {}"),
    ("uncertain", "stale tag: {}"),
    ("uncertain", "rows come at another period than in training"),
    ("bad", "missing tag: {}"),
)
"""In rising order of gravity; a row gets the gravest that applies."""
RECOVERING, WARMING, HELD, OUTSIDE, STALE, OFF_PACE, MISSING = range(1, 8)
STATUSES = np.array([status for status, _ in CONDITIONS], dtype=object)
LONG_AGO = 2**40


def rows_since(happened: NDArray[np.bool_], before: Rows | int) -> Rows:
    """For each row, how many rows ago something last happened, given that count for the row before the first."""
    if len(happened) == 1:
        return (before + 1) * ~happened
    index = np.arange(len(happened)).reshape(-1, *[1] * (happened.ndim - 1))
    return index - np.maximum.accumulate(np.where(happened, index, -1 - before), axis=0)


@dataclass(frozen=True)
class Monitor(Stored):
    tags: tuple[str, ...]
    usual: Floats
    """What stands in for a tag that has not had a value yet."""
    low: Floats
    high: Floats
    frozen: Rows
    """The number of identical values in a row from which each tag is stale."""
    hold: int
    """The longest gap, in rows, over which a held value still serves."""

    def start(self) -> State:
        never = np.full(len(self.tags), LONG_AGO)
        return {"last": self.usual, "age": never, "still": np.full_like(never, -1), "depth": -1, "clean": LONG_AGO}

    def fill(self, state: State, values: Floats) -> tuple[Floats, Rows]:
        """The values with gaps held from the past, and each value's age in rows."""
        present = np.isfinite(values)
        if np.count_nonzero(present) == present.size:
            age = np.zeros(values.shape, dtype=np.int64)
        else:
            age = rows_since(present, state["age"])
            source = np.arange(len(values))[:, None] - age
            values = np.where(source < 0, state["last"], np.take_along_axis(values, source.clip(0), axis=0))
        state["last"], state["age"] = values[-1].copy(), age[-1].copy()
        return values, age

    def check(
        self,
        state: State,
        values: Floats,
        starts: NDArray[np.bool_],
        window: int,
        off_pace: NDArray[np.bool_] | None = None,
    ) -> tuple[Floats, Rows, NDArray[np.object_], NDArray[np.object_]]:
        """The filled values, and each row's depth into its segment, status and reason."""
        before = state["last"]
        values, age = self.fill(state, values)
        still = rows_since(values != np.concatenate([before[None], values[:-1]]), state["still"])
        outside, stale = (values < self.low) | (values > self.high), still >= self._stale_from
        depth = rows_since(starts, state["depth"])
        settled = min(state["depth"], state["clean"]) >= window and not np.count_nonzero(starts)
        if not settled or off_pace is not None or np.count_nonzero(age) or np.count_nonzero(outside | stale):
            by_tag = outside * OUTSIDE
            by_tag[stale], by_tag[age > 0], by_tag[age > self.hold] = STALE, HELD, MISSING
            tag, condition = by_tag.argmax(axis=1), by_tag.max(axis=1)
            if off_pace is not None:
                condition = np.maximum(condition, off_pace * OFF_PACE)
            clean = rows_since(condition >= STALE, state["clean"])
            condition = np.maximum(condition, np.where(depth < window - 1, WARMING, (clean < window) * RECOVERING))
            state["clean"] = int(clean[-1])
        else:
            tag = condition = np.zeros(len(values), dtype=np.int64)
        state["still"], state["depth"] = still[-1].copy(), int(depth[-1])
        return values, depth, STATUSES[condition], self._reasons[condition, tag]

    @cached_property
    def _stale_from(self) -> Rows:
        return self.frozen - 1

    @cached_property
    def _reasons(self) -> NDArray[np.object_]:
        return np.array([[reason.format(tag) for tag in self.tags] for _, reason in CONDITIONS], dtype=object)
