"""How far an estimate can be trusted, and whether a result can: intervals and the plausibility check."""

import math
from dataclasses import dataclass

from softsensor_cli.data.labels import IMPLAUSIBLE
from softsensor_cli.models.contract import State, Stored

COVERAGE = 0.9
MEMORY = 200
"""The number of recent errors from which the interval comes."""
LEVEL_STEP = 0.01
HIGHEST_LEVEL = 0.97
"""Any higher, and one old outlier would set the width."""
SCALE_GAIN = 0.1


def conformal(errors: list[float], level: float) -> float:
    """The conformal quantile of absolute errors; beyond the largest error it grows in proportion."""
    ordered = sorted(errors)
    rank = level * (len(ordered) + 1)
    if rank > len(ordered):
        return ordered[-1] * (1 + (rank - len(ordered)) / 4)
    return ordered[max(math.ceil(rank), 1) - 1]


@dataclass(frozen=True)
class Trust(Stored):
    """Adaptive conformal intervals (Gibbs and Candès 2021) on errors relative to their recent size."""

    errors: list[float]
    """Absolute held-out errors, oldest first."""
    open_half_width: float
    """The interval's half width when no result corrects the estimate."""
    patience: int
    """After this many rows with no result, the interval is at least the open-loop one."""
    screen: bool

    def start(self) -> State:
        usual = max(sum(self.errors) / len(self.errors), 1e-9)
        state: State = {"usual": usual, "recent": usual, "level": COVERAGE, "scores": [], "suspect": 0.0}
        for error in self.errors:
            self._record(state, error)
        return state

    def _record(self, state: State, error: float) -> None:
        # Half of the scale is the long-run error, so that a quiet spell cannot shrink the interval to nothing.
        state["scores"] = [*state["scores"][1 - MEMORY :], error / (state["recent"] + state["usual"])]
        state["recent"] += SCALE_GAIN * (error - state["recent"])
        state["half_width"] = conformal(state["scores"], state["level"]) * (state["recent"] + state["usual"])

    def learn(self, state: State, residual: float, half_width: float) -> None:
        """Adapt the interval to a result's residual and the half width that its row was given."""
        state["level"] += LEVEL_STEP * ((abs(residual) > half_width) - (1 - COVERAGE))
        state["level"] = min(max(state["level"], 0.5), HIGHEST_LEVEL)
        self._record(state, abs(residual))

    def plausible(self, state: State, residual: float, half_width: float) -> bool:
        """A result far outside the interval is believed only if the one before it was off by about as much."""
        # The floor is one standard deviation of the target, for sensors whose errors are tiny.
        if not self.screen or abs(residual) <= max(IMPLAUSIBLE * half_width, 1.0):
            state["suspect"] = 0.0
            return True
        before, state["suspect"] = state["suspect"], residual
        return 0.5 < before / residual < 2
