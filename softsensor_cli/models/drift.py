"""An offset that wanders in time: a Matérn 3/2 process plus a slow Ornstein-Uhlenbeck one, as a Kalman filter.

The state is (Matérn level, its slope times its time scale, slow level) (Hartikainen and Särkkä 2010).
"""

import math
from dataclasses import dataclass

import numpy as np

from softsensor_cli.data.process import Floats
from softsensor_cli.models.contract import State, Stored

SEEN = np.array([1.0, 0.0, 1.0])


@dataclass(frozen=True)
class Drift(Stored):
    fast_variance: float
    fast_time: float
    slow_variance: float
    slow_time: float
    noise_variance: float

    def start(self, columns: int) -> State:
        return {"clock": -math.inf, "mean": np.zeros((3, columns)), "shrunk": np.zeros((3, 3))}

    def absorb(self, state: State, clock: float, line: Floats) -> Floats:
        """Filter every column of `line` as if it were the result, and return the standardised innovations.

        The filter is linear, so innovations of the features and of the target make an ordinary regression.
        """
        step = self._elapsed(state, np.float64(clock))
        fast, slow = step / self.fast_time, math.exp(-step / self.slow_time)
        decay = math.exp(-fast)
        move = np.array([[decay * (1 + fast), decay * fast, 0], [-decay * fast, decay * (1 - fast), 0], [0, 0, slow]])
        # "shrunk" is the stationary covariance less the present one.
        mean, shrunk = move @ state["mean"], move @ state["shrunk"] @ move.T
        covariance = np.array([self.fast_variance, 0, self.slow_variance]) - shrunk @ SEEN
        variance = covariance @ SEEN + self.noise_variance
        innovation, gain = line - SEEN @ mean, covariance[:, None] / variance
        state.update(clock=max(clock, state["clock"]), mean=mean + gain * innovation, shrunk=shrunk + gain * covariance)
        return innovation / math.sqrt(variance)

    def ahead(self, state: State, mean: Floats, clock: Floats) -> Floats:
        """The offset at later times, from the state's `mean` at the last result."""
        step = self._elapsed(state, clock)
        fast = step / self.fast_time
        return np.exp(-fast) * (mean[0] + fast * (mean[0] + mean[1])) + np.exp(-step / self.slow_time) * mean[2]

    def _elapsed(self, state: State, clock: Floats | np.float64) -> Floats:
        """A result that arrives out of order counts as sampled with the newest."""
        return np.minimum(np.maximum(clock - state["clock"], 0), 1e15)
