"""A simulated dense-medium cyclone for coal, operated as in Chu et al., section 3.2, a row every minute.

There is a block of rows for each grade and each of three causes. In a block, one set point is moved as far as
it takes to bring the clean coal's ash to the middle of that grade.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from annotated_types import Ge
from scipy.optimize import brentq
from scipy.special import expit

from softsensor_cli.bounds import Whole
from softsensor_cli.data.process import Floats, ProcessData, Results, even_times
from softsensor_cli.data.simulators.signals import Excitation, delay, lag

TAGS = (
    "WI-201 raw coal feed",
    "WI-202 screen fines",
    "LI-203 medium sump level",
    "FI-204 medium flow",
    "DI-205 mixing box density",
    "DIC-206 medium density",
    "PIC-207 cyclone pressure",
)
CAUSES = (0, 5, 6)  # the tags that measure feed, density and pressure
DESIGN = (300.0, 1.42, 150.0)  # t/h, t/m³, kPa
FARTHEST = (600.0, 1.6, 50.0)
FINES_SHARE, MEDIUM_FLOW = 0.15, 800.0  # the second in m³/h
GRADE_ASH = (9.75, 10.25, 10.75, 11.25)  # midway between the limits in conf/data/coal_sim.yaml
DRAIN_ROWS = 1
SETTLING_ROWS = 10

# The raw coal's washability: a peak of clean coal, a tail of middlings and a peak of shale.
DENSITY = np.linspace(1.26, 2.3, 105)
MASS = np.exp(-(DENSITY - 1.26) / 0.13) + 0.12 * np.exp(-(((DENSITY - 2.15) / 0.15) ** 2)) + 0.02
MASS /= MASS.sum()
ASH = 2 + 190 * (1 / 1.26 - 1 / DENSITY)  # wt%: linear in specific volume, as for any mix of coal and rock


@dataclass(frozen=True)
class Products:
    """Flows in t/h and their ash in wt%, for each row."""

    clean: Floats
    clean_ash: Floats
    reject: Floats
    reject_ash: Floats


def separate(coal: Floats, density: Floats, pressure: Floats) -> Products:
    """Split each density fraction by a logistic partition curve. The mixing box lags, the screens delay."""
    coal, density, pressure = (delay(lag(signal, 0.7), DRAIN_ROWS) for signal in (coal, density, pressure))
    # A crowded apex and a weak vortex both send heavy particles to the overflow, and blunt the cut.
    crowding, weakness = coal / (DESIGN[0] * (1 - FINES_SHARE)), np.sqrt(DESIGN[2] / pressure)
    cut = density + 0.03 + 0.1 * (crowding - 1) + 0.15 * (weakness - 1)
    probable_error = 0.03 * crowding * weakness
    floats = MASS * expit(np.log(3) * (cut[:, None] - DENSITY) / probable_error[:, None])
    sinks = MASS - floats
    share = floats.sum(axis=1)
    return Products(coal * share, floats @ ASH / share, coal * (1 - share), sinks @ ASH / (1 - share))


def set_points(cause: int, ash: float) -> list[float]:
    """Feed, density and pressure, with the one at index `cause` moved so that the steady ash is `ash`."""

    def moved(value: float) -> list[float]:
        return [*DESIGN[:cause], value, *DESIGN[cause + 1 :]]

    def excess(value: float) -> float:
        feed, density, pressure = np.array(moved(value))[:, None]
        return float(separate(feed * (1 - FINES_SHARE), density, pressure).clean_ash[0] - ash)

    return moved(brentq(excess, DESIGN[cause], FARTHEST[cause]))


def coal_sim(rows: Annotated[int, Ge(12)] = 2400, seed: Whole = 0) -> ProcessData:
    """Twelve blocks, each a segment: three optimal, then three each of good, medium and poor."""
    rng = np.random.default_rng(seed)
    edges = np.arange(13) * rows // 12
    blocks, causes = [], []
    for block, length in enumerate(np.diff(edges)):
        grade, cause = divmod(block, 3)
        points = set_points(cause, GRADE_ASH[grade]) if grade else DESIGN
        blocks.append(_operate(Excitation(rng, length + SETTLING_ROWS), *points)[SETTLING_ROWS:])
        causes.append(CAUSES[cause] if grade else -1)
    table = np.vstack(blocks)
    return ProcessData(
        TAGS,
        table[:, :-1],
        "clean coal ash (wt%)",
        Results.from_column(table[:, -1]),
        starts=edges[:-1],
        causes=np.repeat(causes, np.diff(edges)),
        simulated=True,
        **even_times("2025-01-06", 60, rows),
    )


def _operate(random: Excitation, feed_set: float, density_set: float, pressure_set: float) -> Floats:
    """The tags and, last, the ash."""
    feed = feed_set + random.wander(5, 4)
    density = density_set + random.wander(0.0025, 4)
    pressure = pressure_set * (1 + random.wander(0.015, 4))
    fines = feed * FINES_SHARE * (1 + random.wander(0.08, 6))
    coal = feed - fines
    medium = MEDIUM_FLOW * (1 + random.wander(0.02, 5))
    slurry = (medium * density + coal) / (medium + coal * (MASS @ (1 / DENSITY)))
    ash = separate(coal, density, pressure).clean_ash
    columns = [
        feed + random.noise(6),
        fines + random.noise(1.5),
        2.4 - 0.002 * (medium - MEDIUM_FLOW) + random.wander(0.05, 8) + random.noise(0.02),
        medium + random.noise(8),
        slurry + random.noise(0.01),  # lumps of coal make this gauge far noisier than the medium's
        density + random.noise(0.0035),
        pressure + random.noise(3),
        ash + random.wander(0.03, 8) + random.noise(0.06),  # the seam varies, and so does the analysis
    ]
    return np.column_stack(columns)
