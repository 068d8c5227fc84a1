"""Our reader, with all its checks, against pandas. Both spend much time on new memory, which a new process lacks."""

import multiprocessing
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.exports import write_export
from benchmarks.harness import Row, in_turns
from softsensor_cli.data.export import read_export


def first_time(work: partial) -> float:
    """In a new process, as in a command, with the imports left out."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(in_turns, work, turns=1).result()[0]


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        file = write_export(Path(folder) / "export.csv", 1_000_000, 50)
        works = partial(pd.read_csv, file, parse_dates=["time"]), partial(read_export, str(file), "y")
        first = map(min, zip(*([first_time(work) for work in works] for _ in range(3)), strict=True))
        return [
            Row("reading a clean 1M x 50 CSV, in a new process", "pandas.read_csv", *first, 1.0),
            Row("the same, again and again in one process", "pandas.read_csv", *in_turns(*works, turns=3), 1.0),
        ]
