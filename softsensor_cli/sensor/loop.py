"""The order of events: a result is taken in just before the first row at which it is known."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np

from softsensor_cli.data.process import Floats, Results, Rows
from softsensor_cli.data.windows import Frame
from softsensor_cli.models.contract import Feedback, State
from softsensor_cli.sensor.trust import Trust

Arrival = tuple[int, int, float]
"""The row at which a result is known, its own row, and its value."""

ESTIMATE, HALF_WIDTH, CLOCK, DIGEST = range(4)


class Arrivals:
    """Hands out results in the order in which they become known."""

    def __init__(self, results: Results) -> None:
        self.results = results[:0] if results.known is None else results[np.argsort(results.known, kind="stable")]
        self.taken = 0

    def before(self, row: int) -> list[Arrival]:
        if self.results.known is None:
            return []
        part = slice(self.taken, int(np.searchsorted(self.results.known, row)))
        self.taken = part.stop
        columns = (self.results.known, self.results.row, self.results.value)
        return list(zip(*(column[part].tolist() for column in columns), strict=True))


@dataclass(frozen=True)
class Loop:
    """Runs a feedback over consecutive rows. The result does not depend on how the rows are cut into calls."""

    feedback: Feedback
    memory: int
    """A result that comes more than this many rows late is not used."""
    fitted: Container[tuple[float, float]]
    """(clock, value) of the results that the model was fitted on, whose residuals are too small to trust."""
    trust: Trust | None = None

    def start(self) -> State:
        return {
            "row": 0,
            "last_arrival": None,
            "past": None,
            "feedback": self.feedback.start(),
            "trust": self.trust.start() if self.trust else {"half_width": 0.0},
            "counts": {"used": 0, "rejected": 0, "too late": 0},
        }

    def advance(self, state: State, windows: Floats, clock: Floats, arrivals: Sequence[Arrival]) -> Floats:
        """A record for each row, with the columns ESTIMATE, HALF_WIDTH, CLOCK and from DIGEST on."""
        digest = self.feedback.digest(state["feedback"], windows, clock)
        first, count = state["row"], len(digest)
        records = np.empty((count, DIGEST + digest.shape[1]))
        records[:, CLOCK], records[:, DIGEST:] = clock, digest
        if state["past"] is None:
            state["past"] = np.zeros((self.memory, records.shape[1]))
        done = 0
        for known, row, value in arrivals:
            done = self._estimate(state, records, windows, done, known - first)
            if known - row > self.memory or row < 0:
                state["counts"]["too late"] += 1
                continue
            self._observe(state, records[row - first] if row >= first else state["past"][row % self.memory], value)
            state["last_arrival"] = known
        self._estimate(state, records, windows, done, count)
        self._remember(state["past"], first, records)
        state["row"] += count
        return records

    def _remember(self, past: Floats, first: int, records: Floats) -> None:
        """Row r's record is kept in line r % memory."""
        kept = records[-self.memory :]
        start = (first + len(records) - len(kept)) % self.memory
        past[start : start + len(kept)] = kept[: self.memory - start]
        if (wrapped := start + len(kept) - self.memory) > 0:
            past[:wrapped] = kept[-wrapped:]

    def _estimate(self, state: State, records: Floats, windows: Floats, start: int, stop: int) -> int:
        if stop > start:
            part = records[start:stop]
            part[:, ESTIMATE] = self.feedback.estimate(state["feedback"], part[:, DIGEST:], windows[start:stop])
            part[:, HALF_WIDTH] = half_width = state["trust"]["half_width"]
            if self.trust and self.trust.open_half_width > half_width:
                last = state["last_arrival"]
                overdue = 0 if last is None else last + self.trust.patience - state["row"] - start
                part[max(overdue, 0) :, HALF_WIDTH] = self.trust.open_half_width
        return stop

    def _observe(self, state: State, record: Floats, value: float) -> None:
        estimate, half_width, clock = record[:DIGEST].tolist()
        fitted = (clock, value) in self.fitted
        if self.trust and not fitted:
            if not self.trust.plausible(state["trust"], value - estimate, half_width):
                state["counts"]["rejected"] += 1
                return
            self.trust.learn(state["trust"], value - estimate, half_width)
        state["counts"]["used"] += 1
        self.feedback.observe(state["feedback"], record[DIGEST:], value, fitted)


def fingerprints(clock: Floats, values: Floats) -> frozenset[tuple[float, float]]:
    return frozenset(zip(clock.tolist(), values.tolist(), strict=True))


def replay(
    feedback: Feedback, frame: Frame, rows: Rows, results: Results, fitted: Results, columns: Rows | None = None
) -> Floats:
    """The records of some rows alone, as if `results` arrived while they passed; by default up to the open loop.

    Estimates depend on other rows only through results, so scoring needs no more than the rows that have one.
    """
    results = results[np.isin(results.row, rows)]
    known = None if results.known is None else np.searchsorted(rows, results.known)
    place = np.searchsorted(rows, results.row)
    memory = 1 if known is None else int((known - place).max(initial=1))
    arrivals = Arrivals(Results(place, results.value, known))
    loop = Loop(feedback, memory, fingerprints(frame.clock[fitted.row], fitted.value))
    state, parts, kept = loop.start(), [], np.arange(DIGEST + 1) if columns is None else columns
    for batch in frame.batches(rows):
        due = arrivals.before(state["row"] + len(batch))
        parts.append(loop.advance(state, frame.windows(batch), frame.clock[batch], due)[:, kept])
    return np.concatenate(parts)
