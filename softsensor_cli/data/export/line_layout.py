"""Which of a stream's cells are tags, flags, the result and the times."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from softsensor_cli.data.export import shape
from softsensor_cli.data.export.files import Table
from softsensor_cli.data.export.options import Names, as_list, find
from softsensor_cli.data.export.times import COUNTS

SOURCE = "the stream"
WHEN = re.compile(r"(?i)time|date|zeit|datum|(?<!e)ed(?![a-z])|taken|drawn|时间|日期|[样告]$")
"""A file's columns show that they hold times. In a stream they may be empty for long, so the name must tell."""


@dataclass
class Layout:
    """The position of each thing among a line's cells."""

    names: list[str]
    tags: list[int | None]
    target: int | None
    sampled: int | None
    reported: int | None
    flags: dict[int, list[int]]
    """For each quality flag, the cells that it covers."""
    time: list[int] | None = None
    """None until a line has shown it."""

    @classmethod
    def of(cls, names: Sequence[str], tags: Sequence[str], target: str) -> "Layout":
        names = list(names)
        used = [names.index(found) if (found := find(name, names)) else None for name in [*tags, target]]
        others = {place: name for place, name in enumerate(names) if place not in used}

        def first(role: re.Pattern[str]) -> int | None:
            return next((place for place, name in others.items() if role.search(name) and WHEN.search(name)), None)

        flags = [name for name in others.values() if shape.QUALITY.match(name)]
        covers = shape.flagged(names, flags, [name for place, name in enumerate(names) if place in used])
        places = {names.index(flag): [names.index(name) for name in covered] for flag, covered in covers.items()}
        return cls(names, used[:-1], used[-1], first(shape.SAMPLED), first(shape.REPORTED), places)

    def find_time(self, cells: list[str], named: Names, has_tags: bool) -> list[int]:
        """The places of the line's own time. They are kept for later lines, unless this one leaves a doubt."""
        taken = {*self.tags, self.target, self.sampled, self.reported}
        others = [place for place in range(len(self.names)) if place not in taken]
        found = self._named(named) or self._holding_time(cells, others)
        if not found and has_tags:  # as in a file, a lone "Sample time" is the row's time
            found = self._holding_time(cells, [at for at in (self.sampled, self.reported) if at is not None])
        if not found:
            found = [place for place in others if shape.TIME_NAME.search(self.names[place])][:1]
            if found and not cells[found[0]].strip().replace(".", "", 1).isdecimal():
                return found  # named like a time, but not understood in this line
            if found and float(cells[found[0]]) < min(low for _, _, low, _ in COUNTS):
                found = []  # a row number
        self.time = found
        self.sampled, self.reported = (None if place in found else place for place in (self.sampled, self.reported))
        return found

    def _named(self, named: Names) -> list[int]:
        columns = [find(name, self.names) for name in as_list(named)]
        return [self.names.index(column) for column in columns if column] if all(columns) else []

    def _holding_time(self, cells: list[str], places: list[int]) -> list[int]:
        found = shape.time_columns(Table(SOURCE, pd.DataFrame({self.names[at]: [cells[at]] for at in places})))
        return [self.names.index(name) for name in found[0]] if found else []
