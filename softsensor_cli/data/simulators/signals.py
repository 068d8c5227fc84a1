"""The excitation and the simple dynamics that the simulated plants share. Times are in rows."""

from dataclasses import dataclass

import numpy as np
from scipy.signal import lfilter

from softsensor_cli.data.process import Floats


def lag(signal: Floats, time_constant: float) -> Floats:
    """A first-order lag that starts at rest."""
    keep = np.exp(-1 / time_constant)
    return signal[0] + lfilter([1 - keep], [1, -keep], signal - signal[0])


def delay(signal: Floats, rows: int) -> Floats:
    """A dead time that starts at rest."""
    return signal[np.maximum(np.arange(len(signal)) - rows, 0)]


@dataclass(frozen=True)
class Excitation:
    """Random signals around zero. All are stationary, so a plant is operated alike from start to end."""

    rng: np.random.Generator
    rows: int

    def noise(self, spread: float) -> Floats:
        """White noise, as from an instrument."""
        return self.rng.normal(0, spread, self.rows)

    def wander(self, spread: float, memory: float) -> Floats:
        """An Ornstein-Uhlenbeck process, as from the weather or the quality of a feed."""
        keep = np.exp(-1 / memory)
        shocks = self.noise(spread)
        shocks[1:] *= np.sqrt(1 - keep**2)
        return lfilter([1], [1, -keep], shocks)

    def moves(self, most: float, hold: float, ramp: float = 2) -> Floats:
        """An operator's set points: levels within ±`most`, each held for about `hold` rows."""
        level = np.cumsum(self.rng.random(self.rows) < 1 / hold)
        return lag(self.rng.uniform(-most, most, self.rows + 1)[level], ramp)
