"""A simulated propylene splitter: many trays, a volatility near one, a row every minute."""

import numpy as np

from softsensor_cli.bounds import Count, Whole
from softsensor_cli.data.process import Floats, ProcessData, Results, even_times
from softsensor_cli.data.simulators.column import Column, Operation, Response, bubble_point, distil
from softsensor_cli.data.simulators.signals import Excitation, delay, lag

COLUMN = Column(
    stages=120,
    feed_stage=40,
    tray_holdup=5.0,
    sump_holdup=200.0,
    drum_holdup=200.0,
    weir_lag=0.04,
    control_stage=85,
    control_gain=30.0,
    row_minutes=1.0,
    steps_per_row=80,
)
TAGS = (
    "FI-601 feed flow",
    "AI-602 feed propylene",
    "AI-603 feed propane",
    "FIC-604 reflux flow",
    "FI-605 product flow",
    "PI-606 top pressure",
    "TI-607 tray 85 temperature",
)
PROPYLENE = 42.08  # kg/kmol
SAMPLE_LINE_ROWS = 5
SETTLING_ROWS = 1500


def propane(response: Response) -> Floats:
    """mol% in the product as it reaches the chromatograph."""
    return 100 * (1 - delay(response.light[:, -1], SAMPLE_LINE_ROWS))


def propylene_sim(rows: Count = 8000, seed: Whole = 0) -> ProcessData:
    """Propane in polymer-grade propylene under changes of feed, reflux and pressure."""
    random = Excitation(np.random.default_rng(seed), rows + SETTLING_ROWS)
    feed = 10 * (1 + random.moves(0.05, hold=150, ramp=8) + random.wander(0.008, 30))
    bar = 12 + random.wander(0.04, 90)
    volatility = 1.15 * (12 / bar) ** 0.05 * (1 + random.wander(0.0001, 5000))
    operation = Operation(
        feed=feed,
        feed_light=0.75 + random.moves(0.02, hold=150, ramp=10) + random.wander(0.003, 40),
        reflux=105 * (1 + random.moves(0.05, hold=80, ramp=4) + random.wander(0.004, 15)),
        draw=0.74 * lag(feed, 15),
        set_point=0.93 + random.moves(0.02, hold=90, ramp=10),
        volatility=volatility,
    )
    response = distil(COLUMN, operation)
    tonnes_per_hour = PROPYLENE * 60 / 1000
    tray_c = bubble_point(response.light[:, COLUMN.control_stage], bar + 0.2, volatility, -42.1)
    values = [
        feed * tonnes_per_hour + random.noise(0.1),
        100 * operation.feed_light + random.noise(0.1),
        100 * (1 - operation.feed_light) + random.noise(0.1),
        operation.reflux * tonnes_per_hour + random.noise(0.8),
        response.distillate * tonnes_per_hour + random.noise(0.08),
        bar + random.noise(0.003),
        tray_c + random.noise(0.02),
    ]
    analysed = propane(response) * np.exp(random.noise(0.015))
    return ProcessData(
        TAGS,
        np.column_stack(values)[SETTLING_ROWS:],
        "propane (mol%)",
        Results.from_column(analysed[SETTLING_ROWS:]),
        simulated=True,
        **even_times("2025-01-06", 60 * COLUMN.row_minutes, rows),
    )
