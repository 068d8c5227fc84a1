"""Grades of operation: their limits and names, and the window over their probabilities."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from softsensor_cli.data.grade_order import starts_with_best
from softsensor_cli.data.process import Floats, ProcessData, Rows
from softsensor_cli.errors import UserError, listed
from softsensor_cli.models.contract import State, Stored
from softsensor_cli.settings import Grades

DEFAULT_NAMES = {2: ("on-spec", "off-spec"), 4: ("optimal", "good", "medium", "poor")}


@dataclass(frozen=True)
class Grading(Stored):
    limits: Floats
    """Ascending, in the target's units. A value on a limit belongs to the grade below it."""
    names: tuple[str, ...]
    optimal: int
    """-1 where the names do not tell which grade is best."""
    smoothing: Floats
    """Weights of the last rows' probabilities, newest first."""
    numeric: bool

    @classmethod
    def decide(cls, options: Grades, data: ProcessData, training_values: Floats) -> "Grading":
        if data.grade_names:
            if options.limits is not None:
                raise UserError("grades.limits cuts a number, but this target is already a grade. Leave it out.")
            limits, default = np.arange(len(data.grade_names) - 1) + 0.5, data.grade_names
        else:
            limits = _limits(options, training_values)
            count = len(limits) + 1
            # Quartiles are no verdict: for a purity, the lowest is the worst.
            plain = tuple(f"{'grade ' if options.limits else 'Q'}{number + 1}" for number in range(count))
            default = DEFAULT_NAMES.get(count, plain) if options.limits else plain
        names = tuple(options.names or default)
        if len(set(names)) != len(names) or len(names) != len(limits) + 1:
            raise UserError(
                f"grades.names has {len(set(names))} different names ({listed(names)}), but there are "
                f"{len(limits) + 1} grades. Give one name for each, from the lowest values to the highest."
            )
        if options.optimal is not None and options.optimal not in names:
            raise UserError(f"grades.optimal={options.optimal} is no grade. Set it to one of: {listed(names)}.")
        best = names[0] if options.optimal is None else options.optimal
        if set(names) == set(data.grade_names):  # the data's own names keep their meaning, in whatever order
            names = data.grade_names
        unclear = names == data.grade_names and not (options.optimal or options.names or starts_with_best(names))
        optimal = -1 if unclear else names.index(best)
        return cls(limits, names, optimal, np.array(options.smoothing), not data.grade_names)

    def of(self, values: Floats) -> Rows:
        return self.limits.searchsorted(values)

    @cached_property
    def labels(self) -> NDArray[np.object_]:
        return np.array(self.names, dtype=object)

    def smooth(self, state: State, probabilities: Floats, depth: Rows) -> Floats:
        """Chu et al.'s online window; it restarts in each segment."""
        back = len(self.smoothing) - 1
        recent = np.concatenate([state.get("recent", np.zeros((back, len(self.names)))), probabilities])
        state["recent"] = recent[len(recent) - back :].copy()
        rows = back + np.arange(len(probabilities))[:, None] - np.minimum(np.arange(back + 1), depth[:, None])
        return self.smoothing @ recent[rows] / self.smoothing.sum()


def _limits(options: Grades, values: Floats) -> Floats:
    if options.limits is None:
        count = len(options.names) if options.names else 4
        limits = np.unique(np.quantile(values, np.arange(1, max(count, 2)) / max(count, 2)))
        below_top = limits[limits < values.max()]
        return below_top if len(below_top) else np.unique(values)[-2:-1]
    limits = np.array(options.limits)
    if not (np.isfinite(limits).all() and (np.diff(limits) > 0).all()):
        raise UserError(f"grades.limits={options.limits} must rise. Try {sorted(set(options.limits))}.")
    return limits
