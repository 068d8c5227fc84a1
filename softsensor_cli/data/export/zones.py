"""Local times to an even count of seconds, through clock changes."""

from dataclasses import dataclass
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pandas as pd

from softsensor_cli.data.export.times import to_seconds
from softsensor_cli.data.process import Floats
from softsensor_cli.errors import UserError

CHANGE_RULES = (
    *("Europe/Berlin", "Europe/London", "Europe/Athens", "America/New_York", "Australia/Sydney"),
    *("Pacific/Auckland", "America/Santiago", "Africa/Cairo", "Asia/Jerusalem"),
)
"""One zone for each common rule of when clocks change."""


def repeated_in(zone: str, times: pd.Series) -> Floats:
    """Which local times come twice in a zone."""
    return times.dt.tz_localize(zone, ambiguous="NaT", nonexistent="shift_forward").isna().to_numpy()


@dataclass(frozen=True)
class Clock:
    """The plant's clock."""

    zone: str | None = None
    guessed: bool = False
    """The zone only stands for its rule of clock changes, so times are shown without it."""
    shift: float = 0.0
    """Seconds that are added, so that a guessed zone leaves the first row's count as it was."""

    @classmethod
    def named(cls, zone: str | None) -> "Clock":
        try:
            return cls(zone and ZoneInfo(zone).key)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise UserError(f"data.timezone={zone} is no time zone. Give a name like Europe/Berlin.") from None

    @classmethod
    def explaining(cls, repeated: pd.Series, first: pd.Timestamp) -> "Clock | None":
        """A clock that is set back at just these local times, if any is."""
        for zone in CHANGE_RULES:
            if repeated_in(zone, repeated).all():
                offset = first.tz_localize(zone, ambiguous=True, nonexistent="shift_forward").utcoffset()
                return cls(zone, True, offset.total_seconds())
        return None

    def seconds(self, times: pd.Series, first_pass: Floats | bool = True) -> Floats:
        """`first_pass` says, for local times that come twice, whether the earlier one is meant."""
        if self.zone and not times.dt.tz:
            flags = np.broadcast_to(first_pass, len(times)).copy()
            times = times.dt.tz_localize(self.zone, ambiguous=flags, nonexistent=pd.Timedelta("1h"))
        return to_seconds(times) + self.shift

    def times(self, seconds: Floats) -> pd.DatetimeIndex:
        times = pd.DatetimeIndex(((seconds - self.shift) * 1e6).round().astype("datetime64[us]"))
        if self.zone is None:
            return times
        local = times.tz_localize("UTC").tz_convert(self.zone)
        return local.tz_localize(None) if self.guessed else local

    def first_pass(self, times: pd.Series) -> Floats:
        """For rows in the order of their recording: False where the clock has been set back and repeats."""
        flags = np.ones(len(times), dtype=bool)
        if self.zone and not times.dt.tz:
            twice = repeated_in(self.zone, times)
            within = times[twice]
            flags[twice] = ~(within <= within.groupby(within.dt.year).cummax().groupby(within.dt.year).shift())
        return flags
