"""Which columns are tags. What would give the target away is left out unless the user names it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from softsensor_cli.data.export.numbers import to_numbers, with_values
from softsensor_cli.data.export.options import Options, find, require
from softsensor_cli.data.process import Floats, Results
from softsensor_cli.data.survey import likeness
from softsensor_cli.errors import UserError, did_you_mean, listed, many

COPY = 0.99999


def _is_counter(values: Floats) -> bool:
    return len(values) > 10 and values[1] - values[0] in (1, -1) and bool((np.diff(values, 2) == 0).all())


def _why_no_tag(column: pd.Series) -> str:
    if column.dtype.kind != "f":
        return "text"
    if column.isna().all():
        return "empty"
    return "row number" if _is_counter(column.to_numpy()) else ""


def usable(
    frame: pd.DataFrame, source: str, inputs: Sequence[str] | None, exclude: Sequence[str], notes: list[str]
) -> list[str]:
    excluded = {require(name, frame, source, "data.exclude") for name in exclude}
    if inputs is not None:
        named = list(dict.fromkeys(require(name, frame, source, "data.inputs") for name in inputs))
        if texts := [name for name in named if frame[name].dtype.kind != "f"]:
            raise UserError(f"data.inputs names columns that hold no numbers: {listed(texts)}. Take them out.")
        return [name for name in named if name not in excluded]
    reasons = {name: _why_no_tag(column) for name, column in frame.items() if name not in excluded}
    for reason in ("text", "empty", "row number"):
        if names := [name for name in reasons if reasons[name] == reason]:
            notes.append(f"{many(len(names), f'{reason} column')} left out: {listed(names)}")
    return [name for name in reasons if not reasons[name]]


def without_leaks(values: pd.DataFrame, results: Results, notes: list[str]) -> pd.DataFrame:
    """Leave out copies of the target, and other values from the same lab sample, which no plant has in time."""
    leaks = []
    for name, column in values.items():
        filled = ~np.isnan(column.to_numpy())
        if filled.mean() < 0.6 and filled[results.row].sum() > 0.9 * filled.sum():
            notes.append(
                f"{name}: left out as another lab value, since it is filled only beside results (data.inputs keeps it)"
            )
        elif likeness(column.to_numpy(), results) > COPY:
            notes.append(f"{name}: left out as a copy of the target (data.inputs keeps it)")
        else:
            continue
        leaks.append(name)
    return values.drop(columns=leaks)


def sensor_columns(columns: Sequence[str], tags: Sequence[str], source: str) -> list[str]:
    """The column of each of a sensor's tags."""
    found = [find(tag, columns) for tag in tags]
    if absent := [tag for tag, column in zip(tags, found, strict=True) if column is None]:
        others = [column for column in columns if column not in found]
        raise UserError(
            f"{source} lacks tags that the sensor needs: {listed(absent)}.{did_you_mean(absent[0], others)} "
            f"It has: {listed(columns)}."
        )
    return [column for column in found if column is not None]


def in_range(name: str, values: Floats, options: Options, notes: list[str]) -> Floats:
    """Values with those outside `data.valid_range` missing."""
    if (key := find(name, options.valid_range)) is None:
        return values
    low, high = options.valid_range[key]
    outside = (values < (-np.inf if low is None else low)) | (values > (np.inf if high is None else high))
    if outside.any():
        notes.append(f"{name}: {many(outside.sum(), 'value')} outside data.valid_range, taken as missing")
    return np.where(outside, np.nan, values)


def tag_values(frame: pd.DataFrame, columns: Sequence[str], options: Options, notes: list[str]) -> pd.DataFrame:
    numbers = {
        name: in_range(name, to_numbers(frame[name], options.decimal, (), notes), options, notes) for name in columns
    }
    return with_values(frame[list(columns)], numbers)
