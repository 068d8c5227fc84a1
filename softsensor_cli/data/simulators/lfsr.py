"""A nonlinear difference equation driven by two linear-feedback shift registers (Yang et al., section 2.1).

Our copy of the paper lacks its eq. 9, so the equation is ours.
"""

import numpy as np

from softsensor_cli.bounds import Count, Whole
from softsensor_cli.data.process import Floats, ProcessData, Results, even_times
from softsensor_cli.data.simulators.signals import Excitation

SETTLING_ROWS = 50


def shift_register(bits: int, tap: int, state: int, count: int) -> Floats:
    """Output bits of the register with polynomial x^bits + x^tap + 1."""
    output = np.empty(count)
    for i in range(count):
        output[i] = bit = ((state >> (bits - 1)) ^ (state >> (tap - 1))) & 1
        state = (state << 1 | bit) % 2**bits
    return output


def respond(u1: Floats, u2: Floats) -> Floats:
    """The output from rest. The first input acts after two rows, the second after three."""
    y = np.zeros(len(u1))
    for t in range(3, len(y)):
        memory = 0.5 * y[t - 1] + 0.3 * y[t - 2] / (1 + y[t - 1] ** 2)
        y[t] = memory + 0.6 * u1[t - 2] + 0.5 * np.tanh(u2[t - 3]) + 0.25 * u1[t - 2] * u2[t - 3]
    return y


def lfsr_sim(rows: Count = 3000, seed: Whole = 0) -> ProcessData:
    """Two inputs of different amplitudes and clocks, each with eight levels read from its register."""
    random = Excitation(np.random.default_rng(seed), rows + SETTLING_ROWS)

    def levels(bits: int, tap: int, hold: int) -> Floats:
        state = int(random.rng.integers(1, 2**bits))
        words = shift_register(bits, tap, state, 3 * (random.rows // hold + 1)).reshape(-1, 3)
        return np.repeat(words @ [4, 2, 1] / 3.5 - 1, hold)[: random.rows]

    u1, u2 = levels(17, 14, hold=4), 2 * levels(23, 18, hold=7)
    values = np.column_stack([u1 + random.noise(0.02), u2 + random.noise(0.04)])
    measured = 5 + respond(u1, u2) + random.noise(0.1)  # away from zero, where MAPE means nothing
    return ProcessData(
        ("u1", "u2"),
        values[SETTLING_ROWS:],
        "y",
        Results.from_column(measured[SETTLING_ROWS:]),
        simulated=True,
        **even_times("2025-01-06", 60, rows),
    )
