"""What the data says before any model: how long tags may stand still, and how far they lead the target."""

from dataclasses import dataclass

import numpy as np

from softsensor_cli.data.process import Floats, ProcessData, Results, Rows
from softsensor_cli.data.task import spread_over
from softsensor_cli.data.windows import first_rows

LONGEST_DELAY = 160
MOST_JOINT = 6
TIME_CONSTANTS = (0.01, 1, 2, 4, 8, 16)
MOST_CHANGES = 1500
SHORTEST_STRIDE = 10
"""Rows over which a change is taken, so that it is more than the analyser's noise."""
SHORTEST_WINDOW, PLAIN_WINDOW = 4, 10


def run_lengths(column: Floats) -> Rows:
    """The length of each run of identical values, with missing ones skipped."""
    present = column[np.isfinite(column)]
    return np.diff(np.flatnonzero(np.diff(present, prepend=np.nan) != 0), append=len(present))


def longest_pause(column: Floats) -> tuple[int, int]:
    """The length of the longest run of identical values, and its first row."""
    if not len(runs := run_lengths(column)):
        return 0, 0
    return int(runs.max()), int(np.flatnonzero(np.isfinite(column))[runs[: runs.argmax()].sum()])


def frozen_limit(column: Floats) -> int:
    """The number of identical values from which a tag is stale.

    A pause that the tag has made three times is its habit, as for a setpoint or a closed valve; one or two
    long ones among many short ones are faults.
    """
    runs = np.sort(run_lengths(column))
    usual = runs[-3] if len(runs) > 20 else runs.max(initial=1)
    return max(5, 3 * int(usual))


@dataclass(frozen=True)
class Changes:
    """Changes of the target between results, beside those of each tag some rows earlier, all of unit length.

    Levels would not do: any two tags that drift are correlated at every delay.
    """

    delays: Rows
    tags: Floats
    """(tag, delay, change)"""
    target: Floats

    @classmethod
    def of(cls, data: ProcessData, results: Results) -> "Changes":
        longest = min(LONGEST_DELAY, max(1, int(results.row.max(initial=0)) // 8))
        delays = np.unique(np.r_[: min(longest, 16), np.geomspace(1, longest, 36).round()]).astype(np.int64)
        earlier = np.searchsorted(results.row, results.row - SHORTEST_STRIDE, side="right") - 1
        later = np.flatnonzero(earlier >= 0)
        later = later[spread_over(len(later), MOST_CHANGES)]
        ends = results.row[np.stack([earlier[later], later])]
        rows = np.maximum(ends[:, None] - delays[:, None], first_rows(data.starts, len(data))[ends][:, None])
        tags = [_unit(np.diff(column[rows], axis=0)[0]) for column in data.values.T]
        return cls(delays, np.stack(tags), _unit(results.value[later] - results.value[earlier[later]]))

    def leads(self) -> tuple[Rows, Floats]:
        """For each tag, its dead time in rows, and its strongest correlation with the target.

        The correlation peaks later than the dead time where the target follows slowly, and other tags push
        the peak about. So the few strongest tags take turns to fit a dead time and a first-order lag, with
        the others' effect taken out.
        """
        correlations, tags = self.tags @ self.target, np.arange(len(self.tags))
        best = np.abs(correlations).argmax(axis=1)
        strengths = correlations[tags, best]
        strong = [tag for tag in np.argsort(-np.abs(strengths))[:MOST_JOINT] if abs(strengths[tag]) > self.chance]
        after, widths = self.delays - self.delays[:, None], np.diff(self.delays, append=self.delays[-1] + 1)
        lags = np.concatenate([(after >= 0) * widths * np.exp(-np.abs(after) / time) for time in TIME_CONSTANTS])
        effects = {tag: self.tags[tag, best[tag]] for tag in strong}
        for tag in strong * 3:
            responses = _unit(lags @ self.tags[tag])
            others = np.linalg.qr(np.stack([effects[each] for each in strong], axis=1)[:, np.array(strong) != tag])[0]
            partial = np.abs(_unit(responses - responses @ others @ others.T) @ self.target)
            chosen = (partial * (np.abs(responses @ self.target) > 0.8 * abs(strengths[tag]))).argmax()
            effects[tag], best[tag] = responses[chosen], chosen % len(self.delays)
        return self.delays[best], strengths

    @property
    def chance(self) -> float:
        """A correlation that an unrelated tag seldom reaches at any delay."""
        return min(1.0, 3.5 / np.sqrt(max(len(self.target), 1)))

    def needed_delays(self, most: int = 12) -> list[int]:
        """The delays of the inputs that forward selection adds while each explains more than chance would."""
        count = len(self.target)
        inputs, rest, delays = self.tags.reshape(-1, count), self.target, []
        chance = 4 * np.log(len(inputs)) / max(count, 1)  # twice the best of as many random inputs
        for _ in range(most):
            gains = (inputs @ rest) ** 2 / np.maximum(np.einsum("ij,ij->i", inputs, inputs), 1e-3)
            best = int(gains.argmax())
            if gains[best] <= max(chance * (rest @ rest), 0.005):
                break
            delays.append(int(self.delays[best % len(self.delays)]))
            direction = inputs[best] / np.linalg.norm(inputs[best])
            inputs = inputs - np.outer(inputs @ direction, direction)
            rest = rest - (rest @ direction) * direction
        return delays


def _unit(changes: Floats) -> Floats:
    changes = np.where(np.isfinite(changes), changes, 0)
    length = np.linalg.norm(changes, axis=-1, keepdims=True)
    return (changes / np.where(length > 0, length, 1)).astype(np.float32)


def suggest_window(data: ProcessData, results: Results) -> int:
    """Half as long again as the longest delay that matters. It reads no row after the last of `results`."""
    changes = Changes.of(data, results)
    delays = changes.needed_delays() if len(changes.target) else []
    return max(SHORTEST_WINDOW, round(1.5 * max(delays))) if delays else PLAIN_WINDOW


def likeness(column: Floats, results: Results) -> float:
    """How near a tag is to a copy of the target: its correlation with the results, or 1 if it mostly equals them."""
    seen = column[results.row]
    seen, values = seen[np.isfinite(seen)], results.value[np.isfinite(seen)]
    if len(values) < 10 or np.ptp(seen) == 0 or np.ptp(values) == 0:
        return 0.0
    if np.mean(np.abs(seen - values) <= 0.01 * values.std()) > 0.9 and np.mean(values == np.median(values)) < 0.5:
        return 1.0
    return float(abs(np.corrcoef(seen, values)[0, 1]))
