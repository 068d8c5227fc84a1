"""What a table's columns are for: times, quality flags, and the tag and value of a long table."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from softsensor_cli.data.export.files import MAX_CELLS, Table, check_size
from softsensor_cli.data.export.numbers import as_text
from softsensor_cli.data.export.options import Names, as_list, find, plain, require
from softsensor_cli.data.export.times import DateOrder, time_kind, to_times
from softsensor_cli.data.process import Floats
from softsensor_cli.errors import UserError, listed, many

TIME_NAME = re.compile(r"(?i)^\W*(date|time|zeit|datum|fecha|时间|日期|ts$|epoch|unix|sampled|reported)|stamp")
SAMPLED = re.compile(r"(?i)sampl|taken|collect|drawn|probe|取样|采样")
REPORTED = re.compile(r"(?i)report|releas|approv|authori|enter|avail|complet|result|bericht|报告")
QUALITY = re.compile(r"(?i)^(?P<tag>.*?)[\W_]*(quality|qualität|status|flag|质量)(?: \(\d+\))?$")
VALUE = re.compile(r"(?i)^(value|val|result|reading|wert|值|数值)")
TAG = re.compile(r"(?i)tag|name|point|param|test|analy|variable|signal|item|位号")
GOOD = r"(?i)good|ok\b|true|valid|approved|final|gut|$"
FLAG_WORD = r"(?i)good|bad|uncertain"


def time_columns(table: Table) -> list[list[str]]:
    """Each time in the table: one column, or a date column and a clock column."""
    kinds = {name: time_kind(column, bool(TIME_NAME.search(name))) for name, column in table.frame.items()}
    dates = [name for name, kind in kinds.items() if kind == "date"]
    found: list[list[str]] = []
    date = dates[0] if dates else None
    for name, kind in kinds.items():
        if kind == "clock" and date:
            found.append([date, name])
        elif kind in ("date", "time"):
            date = name if kind == "date" else date
            found.append([name])
    return [names for names in found if len(names) > 1 or not any(names[0] == pair[0] for pair in found if pair[1:])]


def named_time(table: Table, names: Names, key: str) -> list[str] | None:
    if names is None:
        return None
    return [require(name, table.frame, table.source, key) for name in as_list(names)]


def matching(pattern: re.Pattern[str], found: list[list[str]]) -> list[str] | None:
    return next((names for names in found if pattern.search(names[-1])), None)


def times_of(table: Table, names: list[str], order: DateOrder) -> pd.Series:
    times = to_times([table.frame[name] for name in names], order)
    written = table.frame[names[0]].notna()
    unread = table.frame[names[0]][times.isna() & written]
    if len(unread) > max(0.2 * written.sum(), 6) or times.isna().all():
        example = f', such as "{str(unread.iloc[0])[:40]}"' if len(unread) else ""
        raise UserError(
            f'{len(unread)} of {len(times)} cells in column "{names[0]}" of {table.source} are no times{example}. '
            "Write them like 2026-03-12 14:05, or name the right column with data.time."
        )
    return times


def rows_of_values(table: Table, notes: list[str]) -> Floats:
    """For a table with no times: the rows that are not empty."""
    kept = table.frame.notna().any(axis=1).to_numpy()
    if not kept.all():
        notes.append(f"{table.source}: {many((~kept).sum(), 'empty line')} dropped")
    return kept


def good_flags(flags: pd.Series) -> Floats:
    """Words such as Good; or codes, of which OPC's 192 to 219 are good, and otherwise the commonest."""
    if flags.dtype.kind != "f":
        return as_text(flags).str.match(GOOD).to_numpy(bool)
    opc = flags.between(192, 219)
    return (flags.isna() | (opc if opc.any() else flags.isin(flags.mode()))).to_numpy()


def flagged(columns: Sequence[str], flags: Sequence[str], numeric: Sequence[str]) -> dict[str, list[str]]:
    """The columns that each flag covers: the tag that it names, or the one before it. A lone flag covers the row."""
    covers = {}
    for name in flags:
        tag = plain(QUALITY.sub(r"\g<tag>", name))
        before = [column for column in columns[: columns.index(name)] if column in numeric][-1:]
        alike = [column for column in numeric if plain(column).startswith(tag)]
        if len(flags) == 1 and not tag:
            covers[name] = list(numeric)
        else:
            covers[name] = before if not tag or set(before) & set(alike) else alike[:1]
    return covers


def apply_flags(frame: pd.DataFrame, keep: Sequence[str], notes: list[str]) -> pd.DataFrame:
    """Blank the values that a text column like "TI-101 Quality" does not call good."""
    numeric = list(frame.select_dtypes("number"))
    texts = [name for name in frame if name not in numeric and name not in keep and QUALITY.match(name)]
    flags = [name for name in texts if as_text(frame[name].head(1000)).str.match(FLAG_WORD).any()]
    for name, covered in flagged(list(frame), flags, numeric).items():
        if (bad := ~good_flags(frame[name])).any() and covered:
            frame = frame.assign(**{column: frame[column].mask(bad) for column in covered})
            notes.append(f"{name}: {many(bad.sum(), 'row')} not flagged good, taken as missing")
    return frame.drop(columns=flags)


def long_columns(table: Table, times: Sequence[str], wanted: Sequence[str]) -> tuple[str, str, str | None] | None:
    """The tag, value and quality columns, if the table has a line for each tag and time."""
    frame = table.frame.drop(columns=list(times))
    quality = next((name for name in frame if (found := QUALITY.match(name)) and not found["tag"]), None)
    numeric = [name for name in frame.select_dtypes("number") if name != quality]
    value = next((name for name in numeric if VALUE.match(name)), numeric[0] if len(numeric) == 1 else None)
    if value is None or frame.shape[1] > 12 or any(find(name, frame) for name in wanted):
        return None
    texts = [name for name in frame if name not in numeric and name != quality]
    sought = {plain(name) for name in wanted}
    holding = (name for name in texts if not sought.isdisjoint(map(plain, as_text(frame[name].drop_duplicates()))))
    tag = next(holding, None) or next((name for name in texts if TAG.search(name)), None)
    return None if tag is None else (tag, value, quality)


def widen(table: Table, columns: tuple[str, str, str | None], stamps: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """A column for each tag, after those of `stamps`. A time that a tag has twice gets two rows, in their order."""
    tag, value, quality = columns
    values = table.frame[value]
    codes, names = pd.factorize(as_text(table.frame[tag]))
    if quality and (bad := ~good_flags(table.frame[quality])).any():
        values = values.mask(bad)
        notes.append(
            f"{many(bad.sum(), 'value')} not flagged good, taken as missing ({listed(names[np.unique(codes[bad])], 4)})"
        )
    keys = stamps.assign(turn=stamps.groupby([*stamps, codes], dropna=False).cumcount())
    rows = keys.groupby(list(keys), dropna=False).ngroup().to_numpy()
    shape = (rows.max(initial=-1) + 1, len(names))
    check_size(int(np.prod(shape)), MAX_CELLS, "cells", table.source)
    wide = np.full(shape, np.nan)
    wide[rows, codes] = values
    first = stamps.iloc[np.unique(rows, return_index=True)[1]].reset_index(drop=True)
    return pd.concat([first, pd.DataFrame(wide, columns=names).drop(columns="", errors="ignore")], axis=1)
