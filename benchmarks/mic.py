"""Our MIC on two threads against minepy, which runs in an environment of its own (`.peers/minepy`)."""

import os
import subprocess
import tempfile
import timeit
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np

from softsensor_cli.models.mic import mic_matrix

MINEPY = Path(__file__).parents[1] / ".peers" / "minepy" / "bin" / "python"
TAGS = 33
# pstats is minepy's own loop over all pairs, in C. Start-up and file handling are left out of its time.
PEER = """
import sys, time, numpy, minepy
x = numpy.ascontiguousarray(numpy.load(sys.argv[1]).T)
start = time.perf_counter()
mic, _ = minepy.pstats(x, alpha=0.6, c=15, est="mic_approx")
print(time.perf_counter() - start)
numpy.save(sys.argv[1], mic)
"""


def plant_like(rows: int) -> np.ndarray:
    """Noisy tags that share a few causes, some of them through a curve and some rounded into ties."""
    rng = np.random.default_rng(rows)
    x = rng.normal(size=(rows, 4)) @ rng.normal(size=(4, TAGS)) + rng.normal(size=(rows, TAGS))
    x[:, ::5] **= 2
    x[:, 1::8] = x[:, 1::8].round(1)
    return x


def minepy(x: np.ndarray) -> tuple[np.ndarray, float]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "x.npy"
        np.save(file, x)
        seconds = float(subprocess.check_output([MINEPY, "-c", PEER, file], text=True))
        return np.load(file), seconds


def measure() -> list[tuple[str, str, float, float, float]]:
    lines = []
    for rows in (100, 500, 1000):
        x = plant_like(rows)
        expected, peer_s = minepy(x)
        with patch.dict(os.environ, OMP_NUM_THREADS="2"):
            np.testing.assert_allclose(mic_matrix(x)[np.triu_indices(TAGS, 1)], expected, rtol=0, atol=1e-9)
            our_s = timeit.timeit(partial(mic_matrix, x), number=3) / 3
        lines.append((f"MIC, {TAGS} tags, {rows} rows", "minepy", peer_s, our_s, 20.0))
    return lines
