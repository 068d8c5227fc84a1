"""A simulated debutanizer with the seven tags of the public set, a row every 6 minutes."""

import numpy as np

from softsensor_cli.bounds import Count, Whole
from softsensor_cli.data.process import Floats, ProcessData, Results, even_times
from softsensor_cli.data.simulators.column import Column, Operation, Response, bubble_point, distil
from softsensor_cli.data.simulators.signals import Excitation, delay, lag

COLUMN = Column(
    stages=20,
    feed_stage=10,
    tray_holdup=4.0,
    sump_holdup=150.0,
    drum_holdup=80.0,
    weir_lag=0.15,
    control_stage=6,
    control_gain=2.0,
    row_minutes=6.0,
    steps_per_row=120,
)
TAGS = (
    "TI-101 top temperature",
    "PI-102 top pressure",
    "FIC-103 reflux flow",
    "FI-104 LPG flow",
    "TI-105 tray 6 temperature",
    "TI-106 bottom temperature A",
    "TI-107 bottom temperature B",
)
BUTANE, PENTANE = 58.12, 72.15  # kg/kmol
RUNDOWN_ROWS = 4
SETTLING_ROWS = 100


def butane(response: Response) -> Floats:
    """wt% at the sample point, which is past the rundown cooler."""
    light = delay(response.light[:, 0], RUNDOWN_ROWS)
    return 100 * light * BUTANE / (light * BUTANE + (1 - light) * PENTANE)


def debutanizer_sim(rows: Count = 3000, seed: Whole = 0) -> ProcessData:
    """Butane in the bottoms under feed upsets, operators' moves, and trays that foul and recover slowly."""
    random = Excitation(np.random.default_rng(seed), rows + SETTLING_ROWS)
    feed = 10 * (1 + random.moves(0.08, hold=40) + random.wander(0.015, 10))
    bar = 8 + random.moves(0.25, hold=60) + random.wander(0.06, 15)
    volatility = 2.3 * (8 / bar) ** 0.2 * (1 + random.wander(0.004, 1000))
    operation = Operation(
        feed=feed,
        feed_light=0.35 + random.moves(0.025, hold=25) + random.wander(0.008, 10),
        reflux=8.5 * (1 + random.moves(0.1, hold=30) + random.wander(0.01, 5)),
        draw=0.35 * lag(feed, 3),
        set_point=0.25 + random.moves(0.05, hold=35),
        volatility=volatility,
    )
    response = distil(COLUMN, operation)

    # The naphtha's boiling range moves with the crude, so no temperature gives the composition away.
    heavy_boils_c = 36.1 + random.wander(0.3, 20)

    def temperature(stage: int) -> Floats:
        stage_bar = bar + 0.015 * (COLUMN.stages - 1 - stage)
        return bubble_point(response.light[:, stage], stage_bar, volatility, heavy_boils_c)

    tonnes_per_hour = BUTANE * 60 / 1000
    values = [
        temperature(COLUMN.stages - 2) + random.noise(0.15),
        bar + random.noise(0.01),
        operation.reflux * tonnes_per_hour + random.noise(0.15),
        response.distillate * tonnes_per_hour + random.noise(0.12),
        temperature(6) + random.noise(0.15),
        temperature(0) + random.noise(0.2),
        lag(temperature(0), 2) - 0.6 + random.noise(0.2),
    ]
    analysed = butane(response) * np.exp(random.noise(0.025))
    return ProcessData(
        TAGS,
        np.column_stack(values)[SETTLING_ROWS:],
        "C4 (wt%)",
        Results.from_column(analysed[SETTLING_ROWS:]),
        simulated=True,
        **even_times("2025-01-06", 60 * COLUMN.row_minutes, rows),
    )
