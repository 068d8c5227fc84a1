"""Between engineering units and the numbers that models see."""

from dataclasses import dataclass

import numpy as np

from softsensor_cli.data.process import Floats
from softsensor_cli.models.contract import Stored

LARGEST = 1e6
"""Scaled tags are cut off here, so that a wild value gives a flagged estimate and not an overflow."""


@dataclass(frozen=True)
class Scaling(Stored):
    centre: Floats
    spread: Floats
    """Infinite for a tag that never moved in training: nothing is known of its effect, so it gets none."""
    target_centre: float
    target_spread: float

    def tags(self, values: Floats) -> Floats:
        scaled = (values - self.centre) / self.spread
        return np.minimum(np.maximum(scaled, -LARGEST, out=scaled), LARGEST, out=scaled).astype(np.float32)

    def target(self, values: Floats) -> Floats:
        return (values - self.target_centre) / self.target_spread

    def in_units(self, scaled: Floats) -> Floats:
        return scaled * self.target_spread + self.target_centre
