"""Made-up exports of any size, which nothing was tuned on."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from scipy.signal import lfilter

SIZES = {  # rows, tags, rows between results, window
    "tiny": (200, 5, 2, 10),
    "usual": (5_000, 10, 10, 30),
    "tenfold": (50_000, 10, 10, 30),
    "wide": (5_000, 500, 10, 30),
    "year": (525_600, 50, 60, 60),
    "dense": (72_000, 10, 1, 10),
}


def write_export(path: Path, rows: int, tags: int, every: int = 60) -> Path:
    """Minute data in which `y` follows three of the tags, late and not linearly."""
    rng = np.random.default_rng(rows + tags)
    columns = {"time": pd.date_range("2025-01-01", periods=rows, freq="min").as_unit("s")}
    x = [lfilter([0.2], [1, -0.98], rng.normal(size=rows)) for _ in range(tags)]
    columns |= {f"T{number}": (50 + 5 * column).round(3) for number, column in enumerate(x)}
    y = np.roll(x[0], 5) + np.tanh(np.roll(x[1], 15)) - 0.3 * np.roll(x[2], 2) ** 2 + 0.1 * rng.normal(size=rows)
    columns["y"] = pa.array(y.round(3), mask=np.arange(rows) % every != 0)
    pyarrow.csv.write_csv(pa.table(columns), path)
    return path


def sized_export(folder: str, size: str) -> tuple[Path, list[str]]:
    """The file, and the overrides to train on it. Another process writes it, which keeps this one's memory low."""
    file, (rows, tags, every, window) = Path(folder) / "export.csv", SIZES[size]
    code = f"from {__name__} import write_export; write_export({str(file)!r}, {rows}, {tags}, {every})"
    subprocess.run([sys.executable, "-c", code], check=True)
    return file, ["data=file", f"data.path={file}", "data.target=y", f"data.window={window}", "labels.delay=10"]


def chosen(names: list[str], models: list[str]) -> tuple[list[str], list[str]]:
    """The sizes and the models among a command line's words, or else the usual ones."""
    sizes = [name for name in names if name in SIZES] or [name for name in SIZES if name != "dense"]
    return sizes, [name for name in names if name not in SIZES] or models
