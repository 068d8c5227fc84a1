"""Which rows train, validate and test."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from softsensor_cli.data.process import ProcessData
from softsensor_cli.errors import UserError
from softsensor_cli.settings import Split

TRAIN, VAL, TEST = 0, 1, 2
PART_NAMES = np.array(["train", "val", "test"], dtype=object)


def assign_parts(data: ProcessData, split: Split, seed: int) -> NDArray[np.int8]:
    """TRAIN, VAL or TEST for each row, in that order in time unless `split.shuffle` is set."""
    if split.by_segment and split.test_start not in (None, "end"):
        raise UserError(
            f"split.test_start={split.test_start} names one row, but split.by_segment cuts each segment. "
            "Set split.test_fraction instead, or split.by_segment=false."
        )
    parts = np.full(len(data), TRAIN, dtype=np.int8)
    for stretch in np.split(parts, data.starts[1:]) if split.by_segment else [parts]:
        test = _first_test_row(data, split, len(stretch))
        stretch[test - round(test * split.val_fraction) : test] = VAL
        stretch[test:] = TEST
    return np.random.default_rng(seed).permutation(parts) if split.shuffle else parts


def _first_test_row(data: ProcessData, split: Split, rows: int) -> int:
    start = split.test_start
    if start is None:
        return rows - round(rows * split.test_fraction)
    if start == "end":
        return rows
    row = start if isinstance(start, int) else _row_at(data, start)
    if not 0 < row < rows:
        span = "" if data.times is None else f", from {data.times[0]} to {data.times[-1]}"
        raise UserError(
            f"split.test_start={start} is outside the data, which has {rows} rows{span}. Name a row or time "
            'inside it, "null" for the last 30%, or "end" for no test period.'
        )
    return row


def _row_at(data: ProcessData, text: str) -> int:
    if data.times is None:
        raise UserError(f'split.test_start={text}: this data has no times. Give a row number, or "end".')
    try:
        time = pd.to_datetime(text, format="ISO8601")
        later = data.times >= (time if time.tz else time.tz_localize(data.times.tz))
    except (ValueError, TypeError):
        raise UserError(
            f"split.test_start={text} is not a row number or a time written like {data.times[0]}."
        ) from None
    return int(later.argmax()) if later.any() else len(data)
