"""The timeline of a stream, a line at a time: what the reader works out for a whole file at once."""

import math
from bisect import bisect_right
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from softsensor_cli.data.durations import DAY, HOUR, duration
from softsensor_cli.data.export.line_times import When
from softsensor_cli.data.export.options import Options
from softsensor_cli.data.export.zones import Clock
from softsensor_cli.models.contract import State

if TYPE_CHECKING:
    from softsensor_cli.sensor.soft_sensor import SoftSensor

STRAY = 25 * DAY
EPOCH = datetime(1970, 1, 1)


class Pace:
    """Turns times into seconds that only rise, finds gaps, and remembers when the last rows were."""

    def __init__(self, sensor: "SoftSensor", options: Options, state: State | None) -> None:
        self.timing, self.memory = sensor.timing, sensor.memory
        self.zone = ZoneInfo(zone) if (zone := Clock.named(options.timezone).zone) else None
        usual = 6 * sensor.timing.period if sensor.timing.period else DAY
        self.longest = duration(options.max_gap, "data.max_gap") if options.max_gap else usual
        self.state = state or {"seconds": [], "rows": 0, "timed": None, "zoned": None, "shift": 0.0, "line": -math.inf}
        self._check_at = self.state["rows"] + (6 if sensor.timing.even else 30)

    def seconds(self, time: When, later: bool = False) -> float:
        """Refuses a time of another kind than the stream's. `later` picks a repeated hour's second pass."""
        if isinstance(time, datetime) != self.state["timed"]:
            raise ValueError("the line has no time" if self.state["timed"] else "the stream began with no times")
        if not isinstance(time, datetime):
            return float(self.state["rows"] if time is None else time)
        if self.zone is None and self.state["zoned"] != (time.tzinfo is not None):
            raise ValueError("only some of the times name their zone")
        if time.tzinfo or self.zone:
            return (time if time.tzinfo else time.replace(tzinfo=self.zone, fold=later)).timestamp()
        return (time - EPOCH).total_seconds() + self.state["shift"]

    def of_row(self, time: When) -> float:
        """The seconds of a line of tags, which must be after the line before."""
        state = self.state
        if state["timed"] is None:
            state.update(timed=isinstance(time, datetime), zoned=getattr(time, "tzinfo", None) is not None)
        now = self.seconds(time if isinstance(time, datetime) else None)
        if now <= state["line"] and isinstance(time, datetime):
            if (later := self._second_pass(time, now)) is not None:
                now = later
            elif not self._redate_strays(now):
                raise ValueError("the time is not after the last row's")
        state["line"] = now
        return now

    def _second_pass(self, time: datetime, now: float) -> float | None:
        """The seconds of a time that comes again because the clock was set back; None if it was not."""
        step = now + HOUR - self.state["line"]
        if time.tzinfo or step <= 0:
            return None
        if self.zone:
            later = self.seconds(time, later=True)
            return later if later > self.state["line"] and step <= self.longest else None
        if step <= min(self.longest, HOUR / 2) and Clock.explaining(pd.Series([time]), pd.Timestamp(time)):
            self.state["shift"] += HOUR
            return now + HOUR
        return None

    def _redate_strays(self, now: float) -> bool:
        """Rows with a mistyped date must not block all later ones: one row after any gap, several after a huge one."""
        recent = self.state["seconds"]
        first = bisect_right(recent, now)
        gap = self.longest if first == len(recent) - 1 else STRAY
        if not (0 < first < len(recent) and recent[first - 1] < now < recent[first] - gap):
            return False
        recent[first:] = np.linspace(recent[first - 1], now, len(recent) - first + 2)[1:-1].tolist()
        return True

    def add(self, seconds: float) -> bool:
        """Note a row, and say whether it starts a segment."""
        state, recent = self.state, self.state["seconds"]
        starts = not recent or (state["timed"] and seconds - recent[-1] > self.longest)
        recent.append(seconds)
        state["rows"] += 1
        if len(recent) > 2 * self.memory:
            del recent[: self.memory]
        if state["rows"] == self._check_at and state["timed"]:
            self.timing.check(float(np.median(np.diff(recent[-30:]))))
        return starts

    def row_at(self, seconds: float) -> tuple[int, float] | None:
        """The last row at or before a time, with its seconds; None in a gap, or before the rows that are kept."""
        recent = self.state["seconds"]
        if (place := bisect_right(recent, seconds) - 1) < 0:
            return None
        in_gap = place + 1 < len(recent) and recent[place + 1] - recent[place] > self.longest
        if in_gap and seconds - recent[place] >= (self.timing.period or 1):
            return None
        return self.state["rows"] - len(recent) + place, recent[place]

    def shown(self, seconds: float) -> Any:
        if not self.state["timed"]:
            return int(seconds)
        if self.zone or self.state["zoned"]:
            return str(datetime.fromtimestamp(seconds, self.zone or UTC))
        return str(EPOCH + timedelta(seconds=seconds - self.state["shift"]))
