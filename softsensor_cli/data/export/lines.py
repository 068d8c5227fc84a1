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
from softsensor_cli.data.export.files import Table
from softsensor_cli.data.export.inputs import sensor_columns
from softsensor_cli.data.export.layout import find_separator
from softsensor_cli.data.export.line_times import read_times
from softsensor_cli.data.export.numbers import evident_mark, markers, to_numbers
from softsensor_cli.data.export.options import Options, as_list, find, plain
from softsensor_cli.data.export.results import target_values
from softsensor_cli.data.export.times import DateOrder
from softsensor_cli.errors import UserError

SAMPLED = re.compile(r"(?i)sampled|sampl.*(time|date)|taken|collected|drawn|取样|采样")
REPORTED = re.compile(r"(?i)reported|report.*(time|date)|released|approved|报告")
MOST_TITLE_LINES = 20
SOURCE = "the stream"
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


@dataclass
class Layout:
    """The position of each thing among a line's cells."""

    names: list[str]
    tags: list[int | None]
    target: int | None
    sampled: int | None
    reported: int | None
    flags: dict[int, list[int]]
    """For each quality flag, the tags that it covers."""
    time: list[int] | None = None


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
        self._layout = lru_cache(maxsize=64)(self._find_layout)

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
                return self._cells(
                    self._layout(tuple(cells)), ["" if cell is None else str(cell) for cell in cells.values()]
                )
            if self.header is None:
                return self._read_header(text)
            cells = self._split(text)
        except (ValueError, RecursionError, csv.Error):
            return Line(fault=f"the line is not valid {'JSON' if self.is_json else 'CSV'}")
        if len(cells) != len(self.header.names):
            return Line(fault=f"the line has {len(cells)} cells, and the header {len(self.header.names)}")
        return self._cells(self.header, cells)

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

    def _find_layout(self, given: tuple[str, ...]) -> Layout:
        names = list(given)
        *tags, target = (
            names.index(found) if (found := find(name, names)) else None for name in [*self.tags, self.target]
        )
        used = {*tags, target}
        others = {place: name for place, name in enumerate(names) if place not in used}
        sampled, reported = (
            next((at for at, name in others.items() if role.search(name)), None) for role in (SAMPLED, REPORTED)
        )
        flags = [name for name in others.values() if shape.QUALITY.match(name)]
        covers = shape.flagged(names, flags, [name for place, name in enumerate(names) if place in used])
        places = {names.index(flag): [names.index(name) for name in covered] for flag, covered in covers.items()}
        return Layout(names, tags, target, sampled, reported, places)

    def _find_time(self, layout: Layout, cells: list[str]) -> list[int]:
        """The named columns, or those that hold a time in this line; failing that, one that is named like a time."""
        taken = {*layout.tags, layout.target, layout.sampled, layout.reported}
        others = {name: cells[place] for place, name in enumerate(layout.names) if place not in taken}
        named = as_list(self.options.time)
        found = [[column for name in named if (column := find(name, others))]]
        if not named or len(found[0]) < len(named):
            found = shape.time_columns(Table(SOURCE, pd.DataFrame({name: [cell] for name, cell in others.items()})))
        if found:
            layout.time = [layout.names.index(name) for name in found[0]]
        like = [layout.names.index(name) for name in others if shape.TIME_NAME.search(name)][:1]
        if not found and (not like or cells[like[0]].strip().replace(".", "").isdecimal()):
            layout.time = like if like and float(cells[like[0]]) > 2e4 else []
        return like if layout.time is None else layout.time

    def _cells(self, layout: Layout, cells: list[str]) -> Line:
        for flag, covered in layout.flags.items():
            if re.match(shape.FLAG_WORD, word := cells[flag].strip()):
                self.known_flags.add(plain(layout.names[flag]))
            if plain(layout.names[flag]) in self.known_flags and not re.match(shape.GOOD, word):
                cells = ["?" if place in covered else cell for place, cell in enumerate(cells)]
        written = ["" if place is None else cells[place] for place in layout.tags]
        result = "" if layout.target is None else cells[layout.target]
        if not self.mark and any(written):
            usual = "," if self.separator == ";" else "." if self.separator == "," else self.options.usual_decimal
            self.mark = evident_mark(pd.Series(written)) or usual or "."
        numbers = [self._value(cell) for cell in (*written, "" if self.options.grade_names else result)]
        for place, low, high in self.ranges:
            if (low is not None and numbers[place] < low) or (high is not None and numbers[place] > high):
                numbers[place] = math.nan
        if self.options.grade_names and result:
            numbers[-1] = float(target_values(pd.Series([result]), self.options, [])[0])
        line = Line(numbers[:-1], numbers[-1])
        if not any(written) and (result or all(place is None for place in layout.tags)):
            line.values = None
            line.fault = (
                "" if math.isfinite(line.result) else f'the line holds no tag, and no number for "{self.target}"'
            )
        elif not self.checked:
            sensor_columns(layout.names, self.tags, SOURCE)
            self.checked = True
        places = self._find_time(layout, cells) if layout.time is None else layout.time
        if places and (time := " ".join(cells[place].strip() for place in places).strip()):
            line.time = time
        elif places and line.values is not None:
            line.fault = "the line has no time"
        if math.isfinite(line.result):
            line.sampled, line.reported = (
                None if at is None else cells[at].strip() or None for at in (layout.sampled, layout.reported)
            )
        return line

    def _value(self, cell: str) -> float:
        try:
            if (comma := self.mark == "," and not self.is_json) and "." in cell:
                raise ValueError
            value = float(cell.replace(",", ".") if comma else cell)
        except ValueError:
            value = _number(cell[:100], self.mark or ".") if cell else math.nan
        return math.nan if value in self.markers or math.isinf(value) else value
