"""A simulated 5000 t/d cement line: calciner, rotary kiln and grate cooler, a row every minute.

Each unit is one heat balance, and the solids pass through the kiln in plug flow. Flows are in kg/s, heat in
MW and temperatures in °C.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit

from softsensor_cli.bounds import Count, Whole
from softsensor_cli.data.process import Floats, ProcessData, Results, even_times
from softsensor_cli.data.simulators.signals import Excitation, delay, lag

TAGS = (
    "WIC-301 raw meal feed",
    "WIC-302 calciner coal",
    "TI-303 calciner outlet temperature",
    "SI-304 ID fan speed",
    "TI-305 kiln inlet temperature",
    "WIC-306 kiln coal",
    "SI-307 kiln speed",
    "II-308 kiln drive current",
    "TI-309 secondary air temperature",
    "PI-310 under-grate pressure",
)
CLINKER_YIELD = 0.65  # the rest of the meal leaves as CO2
COAL_HEAT, CALCINATION_HEAT = 25.0, 2.0  # MJ for each kg of coal, and of clinker
GAS_CP, SOLID_CP = 1.15e-3, 1.05e-3  # MJ/(kg K)
SHELL_LOSS = 0.0135  # MW/K
KILN_AIR_SHARE = 0.4
EXHAUST_SHARE, INLET_SHARE = 0.37, 0.76  # gas leaves the preheater and the kiln at this share of their heat
CALCINER_CAPACITY, KILN_CAPACITY, COOLER_LAG_S = 70.0, 40.0, 180.0  # the first two in MJ/K
CALCINER_GAIN = 0.02  # kg/s of coal for each K below the set point
TURNS_TO_ZONE, TURNS_IN_ZONE = 65.0, 35.0  # solids advance a fixed distance with each turn of the kiln
COOLER_ROWS = 12
SETTLING_ROWS = 300


class Operation(NamedTuple):
    """What is done to the line, with a value for each row."""

    meal: Floats
    calciner_coal: Floats
    """Before the trim that holds the calciner near `calciner_set_c`."""
    calciner_set_c: Floats
    kiln_coal: Floats
    air: Floats
    rpm: Floats
    bed: Floats
    """Depth of clinker on the grate, relative to design."""
    burnability: Floats
    """Lime left to combine when the meal enters the burning zone, relative to design."""


@dataclass(frozen=True)
class Response:
    calciner_c: Floats
    zone_c: Floats
    air_c: Floats
    calcined: Floats
    calciner_coal: Floats
    clinker: Floats
    free_lime: Floats
    """wt% at the sample point after the cooler."""


def burn(run: Operation) -> Response:
    """Run the line from near its design point."""
    rows, turns = np.arange(len(run.rpm), dtype=float), np.cumsum(run.rpm)

    def turns_ago(count: float) -> Floats:
        """The row at which the kiln had made `count` turns fewer."""
        return np.interp(turns - count, turns, rows)

    def since(rate: Floats, row: Floats) -> Floats:
        total = np.cumsum(rate)
        return total - np.interp(row, rows, total)

    def flow_after(count: float) -> Floats:
        """What was fed, less what has piled up on the way."""
        fed = CLINKER_YIELD * run.meal
        flow = fed - np.diff(since(fed, turns_ago(count)), prepend=0)
        return np.where(turns - turns[0] > count + run.rpm, flow, fed[0])

    entered = turns_ago(TURNS_TO_ZONE).astype(np.int64)
    calciner_c, zone_c, air_c, calcined, coal = _heat_balances(run, flow_after(TURNS_TO_ZONE), entered)

    # Lime dissolves in the melt at a first-order Arrhenius rate, for as long as it is in the burning zone.
    rate = 0.33 * np.exp(-18_000 * (1 / (zone_c + 273.15) - 1 / 1723.15))
    lime = 22 * np.interp(turns_ago(TURNS_TO_ZONE + TURNS_IN_ZONE), rows, run.burnability)
    free_lime = delay(0.3 + lime * np.exp(-since(rate, turns_ago(TURNS_IN_ZONE))), COOLER_ROWS)
    clinker = flow_after(TURNS_TO_ZONE + TURNS_IN_ZONE)
    return Response(calciner_c, zone_c, air_c, calcined, coal, clinker, free_lime)


@njit(cache=True, error_model="numpy")
def _heat_balances(run: Operation, solids: Floats, entered: Floats) -> Floats:
    states = np.empty((5, len(solids)))
    calciner_c, zone_c, air_c = 880.0, 1450.0, 930.0
    for row in range(len(solids)):
        calcined = 1 / (1 + np.exp((820 - calciner_c) / 25))
        states[0, row], states[1, row], states[2, row], states[3, row] = calciner_c, zone_c, air_c, calcined
        states[4, row] = coal = run.calciner_coal[row] + CALCINER_GAIN * (run.calciner_set_c[row] - calciner_c)
        fed, air = CLINKER_YIELD * run.meal[row], GAS_CP * run.air[row]
        kiln_gas = KILN_AIR_SHARE * air * INLET_SHARE * zone_c
        exhaust = (air + GAS_CP * (run.meal[row] - fed)) * EXHAUST_SHARE * calciner_c
        calciner = COAL_HEAT * coal + kiln_gas + (1 - KILN_AIR_SHARE) * air * air_c
        calciner -= exhaust + fed * (SOLID_CP * calciner_c + CALCINATION_HEAT * calcined)

        meal_c, left = states[0, entered[row]], 1 - states[3, entered[row]]
        kiln = COAL_HEAT * run.kiln_coal[row] + KILN_AIR_SHARE * air * air_c - kiln_gas - SHELL_LOSS * zone_c
        kiln -= solids[row] * (SOLID_CP * (zone_c - meal_c) + CALCINATION_HEAT * left)

        recovered = (1 - np.exp(-1.4 * run.bed[row])) * solids[row] * SOLID_CP * zone_c
        air_c += 60 * (recovered / air - air_c) / COOLER_LAG_S
        calciner_c += 60 * calciner / CALCINER_CAPACITY
        zone_c += 60 * kiln / KILN_CAPACITY
    return states


def kiln_sim(rows: Count = 57_600, seed: Whole = 0) -> ProcessData:
    """Hourly free lime. Coal, air and speed follow the feed, and operators trim each of them."""
    random = Excitation(np.random.default_rng(seed), rows + SETTLING_ROWS)
    load = 1 + random.moves(0.05, hold=360, ramp=15)
    kiln_coal = 2.78 * load**0.7 * (1 + random.moves(0.04, hold=40) + random.wander(0.01, 8))
    run = Operation(
        meal=88.9 * load * (1 + random.wander(0.004, 10)),
        calciner_coal=4.85 * load * (1 + random.wander(0.01, 8)),
        calciner_set_c=880 + random.moves(10, hold=45),
        kiln_coal=kiln_coal * (1 + random.wander(0.003, 600)),  # its heating value varies unseen
        air=62 * load * (1 + random.moves(0.025, hold=120)),
        rpm=3.8 * load * (1 + random.moves(0.06, hold=90, ramp=5)),
        bed=1 + random.wander(0.03, 15),
        burnability=1 + random.wander(0.03, 1000),
    )
    response = burn(run)
    # A fuller kiln draws more current, and so does a hotter one, whose melt carries the charge up the wall.
    amperes = 620 * lag(run.meal / run.rpm, 15) / 23.4 + 1.1 * (lag(response.zone_c, 4) - 1450)
    values = [
        3.6 * run.meal + random.noise(1.0),
        3.6 * response.calciner_coal + random.noise(0.05),
        response.calciner_c + random.noise(1.0),
        run.air * 820 / 62 + random.noise(1.5),
        INLET_SHARE * lag(response.zone_c, 6) + random.wander(6, 60) + random.noise(4),
        3.6 * kiln_coal + random.noise(0.03),
        run.rpm + random.noise(0.005),
        amperes + random.wander(8, 60) + random.noise(10),
        response.air_c + random.noise(6),
        5.5 * run.bed * (run.air / 62) ** 1.8 + random.noise(0.05),
    ]
    free_lime = (response.free_lime * np.exp(random.noise(0.04)))[SETTLING_ROWS:]
    sampled = np.arange(59, rows, 60)
    return ProcessData(
        TAGS,
        np.column_stack(values)[SETTLING_ROWS:],
        "free lime (wt%)",
        Results(sampled, free_lime[sampled]),
        simulated=True,
        **even_times("2025-01-06 00:01", 60, rows),
    )
