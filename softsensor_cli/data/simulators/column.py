"""A tray-by-tray distillation column for two components, with constant molar overflow.

Stage 0 is the reboiler and the last stage the reflux drum; both hold their levels. Flows are in kmol/min,
times in minutes, and compositions are mole fractions of the light component.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit

from softsensor_cli.data.process import Floats


class Column(NamedTuple):
    stages: int
    feed_stage: int
    tray_holdup: float
    sump_holdup: float
    drum_holdup: float
    weir_lag: float
    """How long a change of liquid flow takes to pass one tray."""
    control_stage: int
    control_gain: float
    """More draw, and the boil-up for it, for each mole fraction on the control stage above its set point."""
    row_minutes: float
    steps_per_row: int


class Operation(NamedTuple):
    """What is done to the column, with a value for each row."""

    feed: Floats
    feed_light: Floats
    reflux: Floats
    draw: Floats
    set_point: Floats
    volatility: Floats


@dataclass(frozen=True)
class Response:
    light: Floats
    """(row, stage) at the end of each row, as is `holdup`."""
    holdup: Floats
    distillate: Floats
    """The mean flow over each row, as are the next two."""
    bottoms: Floats
    light_out: Floats


def distil(column: Column, operation: Operation) -> Response:
    """Run the column from a straight composition profile; it needs some rows to settle."""
    light, holdup, flows = _integrate(column, operation)
    return Response(light, holdup, *flows.T)


def bubble_point(light: Floats, bar: Floats, volatility: Floats, heavy_boils_c: Floats | float) -> Floats:
    """°C by Raoult's law, with Clausius-Clapeyron and Trouton's rule for the heavy component."""
    heavy_bar = bar / (1 + (volatility - 1) * light)
    return (heavy_boils_c + 273.15) / (1 - np.log(heavy_bar / 1.013) / 10.2) - 273.15


@njit(cache=True, error_model="numpy")
def _integrate(column: Column, run: Operation) -> tuple[Floats, Floats, Floats]:
    rows, top = len(run.feed), column.stages - 1
    dt = column.row_minutes / column.steps_per_row
    x = np.linspace(0.02, 0.98, column.stages)
    held = np.full(column.stages, column.tray_holdup)
    held[0], held[top] = column.sump_holdup, column.drum_holdup
    design_flow = run.reflux[0] + run.feed[0] * (np.arange(column.stages) <= column.feed_stage)
    down, light_up = np.zeros(column.stages), np.zeros(column.stages)
    light, holdup, flows = np.empty((rows, top + 1)), np.empty((rows, top + 1)), np.zeros((rows, 3))
    for row in range(rows):
        alpha = run.volatility[row]
        for _ in range(column.steps_per_row):
            trim = column.control_gain * (x[column.control_stage] - run.set_point[row])
            distillate = max(run.draw[row] + trim, 0.0)
            vapour = run.reflux[row] + distillate
            for i in range(top):
                down[i] = design_flow[i] + (held[i] - column.tray_holdup) / column.weir_lag
                light_up[i] = vapour * alpha * x[i] / (1 + (alpha - 1) * x[i])
            down[0], down[top] = down[1] - vapour, run.reflux[row]
            flows[row, 0] += distillate
            flows[row, 1] += down[0]
            flows[row, 2] += distillate * x[top] + down[0] * x[0]

            # Explicit Euler on the amounts, not the fractions, so that both balances close exactly.
            x[0] += dt * (down[1] * x[1] - down[0] * x[0] - light_up[0]) / held[0]
            for i in range(1, top):
                fed = run.feed[row] if i == column.feed_stage else 0.0
                gain = down[i + 1] * x[i + 1] - down[i] * x[i] + light_up[i - 1] - light_up[i]
                amount = held[i] * x[i] + dt * (gain + fed * run.feed_light[row])
                held[i] += dt * (down[i + 1] - down[i] + fed)
                x[i] = amount / held[i]
            x[top] += dt * (light_up[top - 1] - vapour * x[top]) / held[top]
        for i in range(top + 1):  # a loop compiles much faster than a slice assignment
            light[row, i], holdup[row, i] = x[i], held[i]
    return light, holdup, flows / column.steps_per_row
