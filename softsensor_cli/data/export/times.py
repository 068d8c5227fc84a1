"""Cells to times. A cell is cut into date and clock, so that each different date is parsed once."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from softsensor_cli.data.export.numbers import as_text, filled_sample
from softsensor_cli.data.process import Floats
from softsensor_cli.errors import UserError

CLOCK = (
    r"(?i)^(?P<date>.*?)(?:^|[T\s,_]+)(?P<early>上午|下午)?\s*(?P<hour>[012]?[0-9]):(?P<minute>[0-5][0-9])"
    r"(?::(?P<second>[0-5][0-9](?:[.,][0-9]+)?))?\s*(?P<half>[ap]\.?m\.?)?\s*"
    r"(?P<zone>Z|UTC|GMT)?(?:(?P<sign>[+-])(?P<ahead>[01][0-9]):?(?P<ahead_minutes>[0-5][0-9])?)?$"
)
YEAR_FIRST = r"^([12]\d{3})\D{1,3}(\d{1,2})\D{1,3}(\d{1,2})\D?$"
COMPACT = r"^([12]\d{3})(\d\d)(\d\d)$"
ANY_ORDER = r"^(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?(\d{4}|\d{2})$"
NAMED_MONTH = r"(?i)^[a-z ,.]*(?:\d{1,4}\D{0,4}(?:{0})[a-z]*\W{0,2}\d{2,4}|(?:{0})[a-z]*\W{1,2}\d{1,2}\D{1,4}\d{2,4})$"
NAMED_MONTH = NAMED_MONTH.replace("{0}", "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec")
COUNTS = (("D", "1899-12-30", 2e4, 8e4), ("s", "unix", 3e8, 4e9), ("ms", "unix", 3e11, 4e12))
"""Unit, origin and plausible range of times that are saved as numbers: a spreadsheet's days, and Unix time."""
YEARS = (1901, 2250)
"""Databases write a year outside these, such as 1900 or 9999, for no time."""


@dataclass
class DateOrder:
    """Decides whether 03/04 is in March or in April, and remembers it."""

    dayfirst: bool | None = None
    usual: bool | None = None
    """The order in earlier data, for a file that does not show its own."""
    span: tuple[pd.Timestamp, pd.Timestamp] | None = None
    """Where the dates are expected."""

    def dates(self, text: pd.Series, rows: int) -> pd.Series:
        """Parse different date texts, which come from `rows` cells."""
        parts = text.str.extract(ANY_ORDER).dropna()
        day_first, month_first = _date(parts[2], parts[1], parts[0]), _date(parts[2], parts[0], parts[1])
        if day_first.equals(month_first):
            return day_first
        orders = {True: day_first, False: month_first}
        valid = {first: int(dates.notna().sum()) for first, dates in orders.items()}
        if self.dayfirst is None and rows > len(text) > 1:
            running = [first for first, dates in orders.items() if _day_after_day(dates)]
            if not running and _day_after_day(year_first := _date(parts[0], parts[1], parts[2])):
                return year_first
            valid |= {first: valid[first] + 1 for first in running}
        if valid[True] == valid[False]:
            valid = self._preference(orders, text[parts.index])
        self.usual = valid[True] > valid[False]
        return orders[self.usual]

    def _preference(self, orders: dict[bool, pd.Series], text: pd.Series) -> dict[bool, int]:
        if self.dayfirst is not None or text.str.contains(".", regex=False).all():
            return {first: first == (self.dayfirst is not False) for first in orders}
        if self.span:
            inside = {
                first: dates.between(self.span[0].floor("D"), self.span[1]).sum() for first, dates in orders.items()
            }
            if inside[True] != inside[False]:
                return inside
        if self.usual is None:
            example = text[orders[True] != orders[False]].iloc[0]
            raise UserError(
                f'the date "{example}" can be read with the day or the month first, and so can the others. '
                "Set data.dayfirst=true or data.dayfirst=false."
            )
        return {first: first == self.usual for first in orders}


def _day_after_day(dates: pd.Series) -> bool:
    return bool(dates.notna().all() and dates.nunique() > 1 and (dates.max() - dates.min()).days < dates.nunique())


def _date(year: pd.Series, month: pd.Series, day: pd.Series) -> pd.Series:
    century = np.where(year.str.len() > 2, "", np.where(year < "70", "20", "19"))
    return pd.to_datetime(century + year + "-" + month + "-" + day, format="%Y-%m-%d", errors="coerce").dt.as_unit("us")


def _cut(text: pd.Series) -> pd.DataFrame:
    """The parts of CLOCK; a cell with no clock is all date."""
    text = text.str.replace(r"^([0-9]{8})T?([0-9]{2})([0-9]{2})([0-9]{2})(Z?)$", r"\1 \2:\3:\4\5", regex=True)
    found = pc.extract_regex(pa.chunked_array([pa.array(text, pa.large_string())]), CLOCK)
    parts = pa.table(found.flatten(), names=[field.name for field in found.type]).to_pandas().set_axis(text.index)
    return parts.assign(date=parts["date"].fillna(text)).fillna("")


def shapes(text: pd.Series) -> tuple[Floats, Floats]:
    """Which cells hold a date, and which a clock."""
    parts = _cut(text)
    dated = [parts["date"].str.match(form).to_numpy(bool) for form in (YEAR_FIRST, ANY_ORDER, NAMED_MONTH)]
    clocked = (parts["hour"] != "").to_numpy()
    has_date = np.any(dated, axis=0) | (clocked & parts["date"].str.fullmatch("[0-9]{8}").to_numpy(bool))
    return has_date, clocked & (has_date | (parts["date"] == "").to_numpy())


def time_kind(column: pd.Series, named_so: bool) -> str | None:
    """`time`, or `date` or `clock` for one half of a time. Numbers are times only in a column that is named so."""
    if column.dtype.kind in "iuf":
        return "time" if named_so and _counted(column.dropna().iloc[:1000]).notna().any() else None
    if not len(text := filled_sample(column)):
        return None
    dated, clocked = shapes(text)
    if dated.mean() < 0.5:
        return "clock" if clocked.mean() >= 0.5 else None
    return "time" if (clocked & ~text.str.contains(r"[ T]00:00(?::00)?$")).any() else "date"


def _counted(column: pd.Series) -> pd.Series:
    middle = column.median()
    for unit, origin, low, high in COUNTS:
        if low < middle < high:
            return pd.to_datetime(column.where(column.between(low, high)), unit=unit, origin=origin).dt.round(
                "s" if unit == "D" else "ms"
            )
    digits = column.where(column.abs() < 1e15).round().astype("Int64").astype("str")
    forms = {8: "%Y%m%d", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
    form = forms.get(len(f"{middle:.0f}"))
    return pd.to_datetime(digits if form else pd.Series(pd.NaT, column.index), format=form, errors="coerce")


def _number(text: pd.Series) -> Floats:
    codes, different = pd.factorize(text)
    return np.array([float(cell.replace(",", ".") or 0) for cell in different])[codes]


def to_times(columns: list[pd.Series], order: DateOrder) -> pd.Series:
    """The times in one column, or in a date and a clock column; NaT where there is none. Offsets give UTC."""
    times = _written_times(columns, order)
    first, last = (pd.Timestamp(f"{year}-01-01", tz=times.dt.tz) for year in YEARS)
    return times.where(times.between(first, last))


def _written_times(columns: list[pd.Series], order: DateOrder) -> pd.Series:
    first = columns[0]
    if first.dtype.kind in "iuf":
        first = _counted(first)
    if len(columns) == 1 and first.dtype.kind == "M":
        return first.dt.as_unit("us")
    text = as_text(first)
    if len(columns) > 1:
        clock = as_text(columns[1])
        text = (_cut(text)["date"] + " " + clock).where(clock != "", "")
    parts = _cut(text)
    codes, different = pd.factorize(parts["date"])
    dates = _dates(pd.Series(different), order, len(parts)).to_numpy()[codes]

    hour = _number(parts["hour"])
    half = (parts["half"].str[:1].str.lower() + parts["early"]).replace({"上午": "a", "下午": "p"})
    hour = np.where(half == "", hour, hour % 12 + 12 * (half == "p"))
    ahead = (60 * _number(parts["ahead"]) + _number(parts["ahead_minutes"])) * np.where(parts["sign"] == "-", -1, 1)
    seconds = 3600 * hour + 60 * (_number(parts["minute"]) - ahead) + _number(parts["second"])
    times = pd.Series(dates + (seconds * 1e6).round().astype("timedelta64[us]"), text.index).where(hour <= 24)
    zoned = ((parts["zone"] != "") | (parts["sign"] != ""))[times.notna()]
    if zoned.any() and not zoned.all():
        raise UserError(
            f'column "{first.name}" mixes times with a zone, like {text[zoned[zoned].index[0]]}, and times '
            f"without, like {text[zoned[~zoned].index[0]]}. Write them all in one way."
        )
    return times.dt.tz_localize("UTC") if zoned.any() else times


def _dates(text: pd.Series, order: DateOrder, rows: int) -> pd.Series:
    dates = pd.Series(pd.NaT, text.index, dtype="datetime64[us]")
    for form in (YEAR_FIRST, COMPACT):
        if len(parts := text.str.extract(form).dropna()):
            dates = dates.fillna(_date(parts[0], parts[1], parts[2]))
    if len(named := text[text.str.match(NAMED_MONTH)]):
        dates = dates.fillna(pd.to_datetime(named, format="mixed", dayfirst=True, errors="coerce"))
    numeric = text[text.str.match(ANY_ORDER)]
    return dates.fillna(order.dates(numeric, rows)) if len(numeric) else dates


def to_seconds(times: pd.Series) -> Floats:
    """Seconds since 1970, NaN for no time. Times without a zone count as UTC."""
    return (times.dt.tz_convert(None) if times.dt.tz else times).sub(pd.Timestamp(0)).dt.total_seconds().to_numpy()
