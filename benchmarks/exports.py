"""Made-up exports of any size, which nothing was tuned on."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from scipy.signal import lfilter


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
