"""The times in a stream's lines. ISO 8601 is quick; other spellings go through the file reader, many at once."""

import re
from contextlib import suppress
from datetime import datetime

import pandas as pd

from softsensor_cli.data.export.times import YEARS, DateOrder, to_times
from softsensor_cli.errors import UserError

NUMBER = re.compile(r"[0-9]{1,15}(\.[0-9]*)?")
When = datetime | float | None
"""A time, or a row number where the stream has no times."""


def read_times(texts: list[str], order: DateOrder) -> dict[str, When | ValueError]:
    """Each text's time, or what is wrong with it. A number that is no time stays a number."""
    found: dict[str, When | ValueError] = {}
    numbers, others = [], []
    for text in texts:
        if NUMBER.fullmatch(text):
            numbers.append(text)
            continue
        try:
            time = datetime.fromisoformat(text)
            found[text] = time if YEARS[0] <= time.year < YEARS[1] else ValueError("is not understood")
        except ValueError:
            others.append(text)
    for group, as_numbers in ((numbers, True), (others, False)):
        if len(group) > 1:
            with suppress(UserError):  # one odd line among many
                found |= _converted(group, as_numbers, order)
        for text in (text for text in group if text not in found):
            try:
                unread = float(text) if as_numbers else ValueError("is not understood")
                found[text] = _converted([text], as_numbers, order).get(text, unread)
            except UserError as error:
                found[text] = ValueError(f"is not clear: {error}")
    return found


def _converted(texts: list[str], as_numbers: bool, order: DateOrder) -> dict[str, datetime]:
    times = to_times([pd.Series(texts).astype(float if as_numbers else "str")], order)
    return {text: time.to_pydatetime() for text, time in zip(texts, times, strict=True) if pd.notna(time)}
