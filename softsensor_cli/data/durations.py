"""Lengths of time, from and to the text that users write."""

from contextlib import suppress

import pandas as pd

from softsensor_cli.errors import UserError

DAY, HOUR, MINUTE = 86400.0, 3600.0, 60.0


def duration(text: str, key: str, may_be_zero: bool = False) -> float:
    """The seconds in `2h`, `45min` or `01:30:00`. pandas would take a bare number as nanoseconds."""
    with suppress(ValueError):
        seconds = pd.Timedelta(text).total_seconds()
        if (text[-1:].isalpha() or ":" in text) and (seconds > 0 or (may_be_zero and seconds == 0)):
            return seconds
    raise UserError(f"{key}={text} is not a duration like 30s, 5min or 2h.")


def readable(seconds: float) -> str:
    for size, unit in ((DAY, "d"), (HOUR, "h"), (MINUTE, "min")):
        if seconds >= 2 * size or seconds == size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds:.3g} s"


def span(rows: float, period: float | None) -> str:
    """A number of rows, with the time that they take."""
    return f"{rows:g} {'row' if rows == 1 else 'rows'}" + (f" ({readable(rows * period)})" if period and rows else "")
