"""Our reader, with all its checks, against pandas."""

import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.exports import write_export
from benchmarks.harness import Row, in_turns
from softsensor_cli.data.export import read_export


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        file = write_export(Path(folder) / "export.csv", 1_000_000, 50)
        times = in_turns(lambda: pd.read_csv(file, parse_dates=["time"]), lambda: read_export(str(file), "y"), turns=3)
    return [Row("reading a clean 1M x 50 CSV", "pandas.read_csv", *times, 1.0)]
