"""A stream of CSV or JSON lines, read as the sensor's training files were."""

import csv
import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import pandas as pd

from softsensor_cli.data.export import shape
from softsensor_cli.data.export.inputs import sensor_columns
from softsensor_cli.data.export.layout import find_separator
from softsensor_cli.data.export.line_layout import SOURCE, Layout
from softsensor_cli.data.export.line_times import read_times
from softsensor_cli.data.export.numbers import HUGE, evident_mark, markers, to_numbers
from softsensor_cli.data.export.options import Options, find, plain
from softsensor_cli.data.export.results import target_values
from softsensor_cli.data.export.times import DateOrder
from softsensor_cli.errors import UserError

MOST_TITLE_LINES = 20
TIMES = {"time": "time", "sampled": "sampling time", "reported": "report time"}


@dataclass(slots=True)
class Line:
    """A row of tags, a result, or both; or what is wrong with the line."""

    values: list[float] | None = None
    result: float = math.nan
    time: Any = None
    sampled: Any = None
    reported: Any = None
    fault: str = ""


@lru_cache(maxsize=4096)
def _number(cell: str, mark: str) -> float:
    return float(to_numbers(pd.Series([cell]), mark, (), [])[0])


class LineReader:
    """The first line says whether the stream is JSON; otherwise it is CSV with a header."""

    def __init__(self, tags: Sequence[str], target: str, options: Options, resumed: bool = False) -> None:
        self.tags, self.target, self.options = tags, target, options
        self.order = DateOrder(options.dayfirst, options.usual_dayfirst)
        self.mark: str = options.decimal or ""
        self.markers = set(markers(options.missing))
        self.ranges = [
            (place, *options.valid_range[key])
            for place, name in enumerate([*tags, target])
            if (key := find(name, options.valid_range))
        ]
        self.is_json: bool | None = None
        self.separator, self.titles, self.checked = ",", 0, resumed
        self.header: Layout | None = None
        self.known_flags: set[str] = set()
        self._layout = lru_cache(maxsize=64)(lambda names: Layout.of(names, tags, target))

    def read(self, texts: Sequence[str]) -> list[Line]:
        """A line for each text, but for blank ones and the header."""
        lines = [line for text in texts if text.strip() and (line := self._line(text))]
        written = [(line, role, text) for line in lines for role in TIMES if (text := getattr(line, role))]
        times = read_times([text for _, _, text in written], self.order)
        for line, role, text in written:
            setattr(line, role, times[text])
            if isinstance(times[text], ValueError):
                line.fault = line.fault or f"the {TIMES[role]} {times[text]}"
        return lines

    def finish(self) -> None:
        if self.titles and self.header is None:
            raise UserError(f"{SOURCE} has no header. Its first line must name the columns: {', '.join(self.tags)}.")

    def _line(self, text: str) -> Line | None:
        if self.is_json is None:
            self.is_json = text.lstrip().startswith("{")
        try:
            if self.is_json:
                if not isinstance(cells := json.loads(text), dict):
                    return Line(fault="the line is no JSON object")
                if "\\u" in text:
                    json.dumps(cells, ensure_ascii=False).encode()  # fails for half of a surrogate pair
                texts = ["" if cell is None else str(cell) for cell in cells.values()]
                return self._from_cells(self._layout(tuple(cells)), texts)
            if self.header is None:
                return self._read_header(text)
            cells = self._split(text)
        except (ValueError, RecursionError, csv.Error):
            return Line(fault=f"the line is not valid {'JSON' if self.is_json else 'CSV'}")
        if len(cells) != len(self.header.names):
            return Line(fault=f"the line has {len(cells)} cells, and the header {len(self.header.names)}")
        return self._from_cells(self.header, cells)

    def _split(self, text: str) -> list[str]:
        return next(csv.reader([text.strip("\r\n")], delimiter=self.separator, skipinitialspace=True))

    def _read_header(self, text: str) -> Line | None:
        self.separator = find_separator([text])
        names = [" ".join(name.split()) for name in self._split(text)]
        if any(find(tag, names) for tag in self.tags):
            sensor_columns(names, self.tags, SOURCE)
            self.header = self._layout(tuple(names))
        else:
            self.titles += 1
            if self.titles > MOST_TITLE_LINES:
                self.finish()
        return None

    def _from_cells(self, layout: Layout, cells: list[str]) -> Line:
        cells = self._without_flagged(layout, cells)
        written = ["" if place is None else cells[place] for place in layout.tags]
        result = "" if layout.target is None else cells[layout.target]
        if any(written) or not (result or all(place is None for place in layout.tags)):
            self._settle(layout, written)
            *values, value = self._numbers(written, result)
            line = Line(values, value)
        else:
            line = Line(None, self._numbers(written, result)[-1])
            if math.isnan(line.result):
                line.fault = f'the line holds no tag, and no number for "{self.target}"'
        self._add_times(line, layout, cells)
        return line

    def _without_flagged(self, layout: Layout, cells: list[str]) -> list[str]:
        """A column counts as a flag from the first line in which it holds a word such as Good or Bad."""
        for flag, covered in layout.flags.items():
            if re.match(shape.FLAG_WORD, word := cells[flag].strip()):
                self.known_flags.add(plain(layout.names[flag]))
            if plain(layout.names[flag]) in self.known_flags and not re.match(shape.GOOD, word):
                cells = ["?" if place in covered else cell for place, cell in enumerate(cells)]
        return cells

    def _settle(self, layout: Layout, written: list[str]) -> None:
        """The first line of tags must name them all, and shows the decimal mark."""
        if not self.checked:
            sensor_columns(layout.names, self.tags, SOURCE)
            self.checked = True
        if not self.mark and any(written):
            usual = {";": ",", ",": "."}.get(self.separator, self.options.usual_decimal)
            self.mark = evident_mark(pd.Series(written)) or usual or "."

    def _numbers(self, written: list[str], result: str) -> list[float]:
        """The tags' values, then the result."""
        numbers = [*self._values(written), math.nan if self.options.grade_names else self._value(result)]
        for place, low, high in self.ranges:
            if (low is not None and numbers[place] < low) or (high is not None and numbers[place] > high):
                numbers[place] = math.nan
        if self.options.grade_names and result:
            numbers[-1] = float(target_values(pd.Series([result]), self.options, [])[0])
        return numbers

    def _add_times(self, line: Line, layout: Layout, cells: list[str]) -> None:
        if (places := layout.time) is None:
            places = layout.find_time(cells, self.options.time, line.values is not None)
        if places and (time := " ".join([cells[place].strip() for place in places]).strip()):
            line.time = time
        elif places and line.values is not None:
            line.fault = "the line has no time"
        if math.isfinite(line.result):
            line.sampled, line.reported = (
                None if at is None else cells[at].strip() or None for at in (layout.sampled, layout.reported)
            )

    def _values(self, cells: list[str]) -> list[float]:
        """Most lines hold nothing but plain numbers, which need no look at each."""
        if self.mark != ",":
            try:
                values = list(map(float, cells))
            except ValueError:
                pass
            else:
                if math.hypot(*values) < HUGE and self.markers.isdisjoint(values):
                    return values
        return [self._value(cell) for cell in cells]

    def _value(self, cell: str) -> float:
        if not cell:
            return math.nan
        try:
            if (comma := self.mark == "," and not self.is_json) and "." in cell:
                raise ValueError
            value = float(cell.replace(",", ".") if comma else cell)
        except ValueError:
            value = _number(cell[:100], self.mark or ".")
        return math.nan if value in self.markers or abs(value) >= HUGE else value
