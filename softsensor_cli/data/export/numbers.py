"""Cells to numbers: decimal commas, thousands, detection limits, status text and markers."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from softsensor_cli.data.process import Floats
from softsensor_cli.data.task import spread_over
from softsensor_cli.errors import UserError, listed, many

OTHER_MARK = {".": ",", ",": "."}
DECORATION = "^[<>≤≥]=?|%$"
SAMPLE = 400
HUGE = 1e30
"""Historians write such values, or the largest that a float holds, for a bad reading."""


def _pattern(mark: str) -> str:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{OTHER_MARK[mark]} '’][0-9]{{3}})+)"
    return rf"[+-]?(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][+-]?[0-9]+)?"


def as_text(column: pd.Series) -> pd.Series:
    """Each cell as trimmed text; empty where it has none."""
    return column.astype("str").fillna("").str.normalize("NFKC").str.strip()


def _bare(text: pd.Series) -> pd.Series:
    return text.str.replace(DECORATION, "", regex=True).str.strip().str.replace("−", "-")


def _fits(bare: pd.Series) -> dict[str, Floats]:
    """Which cells are numbers with each decimal mark."""
    return {mark: bare.str.fullmatch(_pattern(mark)).to_numpy(bool) for mark in OTHER_MARK}


def are_numbers(text: pd.Series) -> Floats:
    fits = _fits(_bare(text))
    return fits["."] | fits[","]


def evident_mark(text: pd.Series) -> str | None:
    """The decimal mark that more cells need. `1,250` and `1.250` fit both and say nothing."""
    fits = _fits(_bare(text))
    lead = int(fits["."].sum()) - int(fits[","].sum())
    return "." if lead > 0 else "," if lead < 0 else None


def filled_sample(column: pd.Series) -> pd.Series:
    filled = column.dropna()
    text = as_text(filled.iloc[spread_over(len(filled), SAMPLE)])
    return text[text != ""]


def is_numeric(column: pd.Series) -> bool:
    """A tag may be down for most of an export, so a tenth of numbers makes a column numeric."""
    if column.dtype.kind in "mM":
        return False
    return column.dtype.kind in "biuf" or not len(text := filled_sample(column)) or are_numbers(text).mean() >= 0.1


def markers(missing: Sequence[float | str]) -> list[float]:
    """The numbers among `data.missing`; text is missing anyway."""
    return pd.to_numeric(pd.Series(missing, dtype=object), errors="coerce").dropna().tolist() if missing else []


def to_numbers(column: pd.Series, mark: str | None, missing: Sequence[float | str], notes: list[str]) -> Floats:
    """A column's values, NaN where there is none. `mark` settles only what the column itself leaves open."""
    if column.dtype.kind in "biuf":
        values = column.to_numpy() if column.dtype == np.float64 else column.to_numpy(float, na_value=np.nan)
    else:
        values = _parsed(as_text(column), mark, notes)
    for wrong, why in (
        ((values >= HUGE) | (values <= -HUGE), f"infinite or past {HUGE:g}"),
        (np.isin(values, markers(missing)) if missing else np.False_, "marked by data.missing"),
    ):
        if wrong.any():
            notes.append(f"{column.name}: {many(wrong.sum(), 'value')} {why}, taken as missing")
            values = np.where(wrong, np.nan, values)
    return values


def with_values(frame: pd.DataFrame, columns: Mapping[str, Floats]) -> pd.DataFrame:
    """The frame with other values in some columns. Those that are as before stay in one block, and are never copied."""
    new = {
        name: values
        for name, values in columns.items()
        if frame[name].dtype != np.float64 or not np.may_share_memory(values, frame[name].to_numpy())
    }
    if not new:
        return frame
    return pd.concat([frame.drop(columns=list(new)), pd.DataFrame(new, frame.index, copy=False)], axis=1)[frame.columns]


def _parsed(text: pd.Series, mark: str | None, notes: list[str]) -> Floats:
    bare = _bare(text)
    fits = _fits(bare)
    mark = evident_mark(bare.iloc[spread_over(len(bare), 50 * SAMPLE)]) or mark
    if mark is None and len(unclear := bare[fits[","] & bare.str.contains(",", regex=False)]):
        raise UserError(
            f'"{unclear.iloc[0]}" in column "{text.name}" may have a decimal comma or a thousands separator. '
            'Set data.decimal="," or data.decimal="." to say which mark is the decimal one.'
        )
    mark = mark or "."
    values = np.full(len(text), np.nan)
    retyped = fits[OTHER_MARK[mark]] & ~fits[mark]
    for point, cells in ((mark, fits[mark]), (OTHER_MARK[mark], retyped)):
        digits = bare[cells].str.replace(f"[{OTHER_MARK[point]} '’]", "", regex=True).str.replace(",", ".")
        values[cells] = digits.astype("float64[pyarrow]").to_numpy(float)
    below, above = (
        text.str.startswith(signs).to_numpy(bool) & np.isfinite(values) for signs in (("<", "≤"), (">", "≥"))
    )
    values[below & (values > 0)] /= 2
    unread = np.isnan(values) & (text != "").to_numpy()
    for cells, what in (
        (retyped, "with the other decimal mark"),
        (below, "below a limit, taken as half of it"),
        (above, "above a limit, taken as the limit"),
        (unread, "of text taken as missing"),
    ):
        if cells.any():
            notes.append(
                f"{text.name}: {many(cells.sum(), 'cell')} {what} ({listed(text[cells].str[:30].unique(), 4)})"
            )
    return values
