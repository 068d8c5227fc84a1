"""Rows into time order: overlaps, clock changes, dropped periods, resampling and gaps."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from softsensor_cli.data.durations import DAY, duration
from softsensor_cli.data.export.options import Options
from softsensor_cli.data.export.zones import Clock
from softsensor_cli.data.process import Floats, Rows
from softsensor_cli.errors import UserError, listed, many


def bin_end(seconds: Floats, period: float) -> Floats:
    """An average belongs to the end of its period, so that it holds nothing from after its own time."""
    return np.ceil(seconds / period) * period


def _conflicts(values: pd.DataFrame, key: pd.Series | Floats) -> pd.DataFrame:
    """For each time that comes more than once, the tags that have different values there."""
    key = pd.Series(key, values.index)
    repeated = key.duplicated(keep=False)
    groups = values[repeated].groupby(key[repeated])
    differing = groups.max() > groups.min()
    return differing[differing.any(axis=1)]


def place_in_time(times: pd.Series, values: pd.DataFrame, options: Options, notes: list[str]) -> tuple[Clock, Floats]:
    """The plant's clock, and the seconds of rows that are in the order of their recording."""
    clock = Clock.named(options.timezone or (times.dt.tz and "UTC"))
    if (times.array[1:] > times.array[:-1]).all():
        return clock, clock.seconds(times)
    if clock.zone is None and len(conflicts := _conflicts(values, times)):
        clock = Clock.explaining(conflicts.index.to_series(), times.min()) or clock
        if clock.guessed:
            notes.append(
                f"the clock is set back on {conflicts.index[0]:%Y-%m-%d}: {len(conflicts)} times come twice, "
                "and both are kept"
            )
    # A pasted copy of a row takes that row's side of the clock change.
    copies = pd.concat([times, values], axis=1, ignore_index=True)[times.duplicated(keep=False)]
    original = pd.Series(times.index, times.index)
    original[copies.index] = (
        copies.index.to_series().groupby(pd.util.hash_pandas_object(copies, index=False)).transform("first")
    )
    distinct = times[original == times.index]
    return clock, pd.Series(clock.seconds(distinct, clock.first_pass(distinct)), distinct.index)[original].to_numpy()


@dataclass
class Timeline:
    clock: Clock | None
    """None where the table has no times; `seconds` then counts its rows."""
    seconds: Floats
    values: pd.DataFrame

    def shown(self, seconds: float) -> str:
        return f"row {seconds:.0f}" if self.clock is None else str(self.clock.times(np.array([seconds]))[0])

    def keep(self, rows: Floats) -> None:
        self.seconds, self.values = self.seconds[rows], self.values.iloc[rows]

    def drop_result_lines(self, with_result: Rows) -> None:
        """A line that brings only a result is no row, unless it stands where a row is due and all tags are down."""
        bare = with_result[self.values.iloc[with_result].isna().all(axis=1).to_numpy()]
        if not len(bare) or len(times := np.unique(np.delete(self.seconds, bare))) < 2:
            return
        before = times[np.searchsorted(times, self.seconds[bare], side="right") - 1]
        steps = (self.seconds[bare] - before) / np.median(np.diff(np.unique(self.seconds)))
        due = (np.abs(steps - steps.round()) < 1e-6) & (steps > 0.5) & (steps < 6)
        self.keep(np.delete(np.arange(len(self.seconds)), bare[~due]))

    def put_in_order(self, duplicates: str | None, notes: list[str]) -> None:
        if (np.diff(self.seconds) > 0).all():
            return
        if duplicates is None and len(conflicts := _conflicts(self.values, self.seconds)):
            when, tag = conflicts.index[0], conflicts.iloc[0].idxmax()
            both = listed(self.values[tag][self.seconds == when].dropna().unique())
            raise UserError(
                f"{len(conflicts)} times come more than once with different values: at {self.shown(when)}, "
                f'"{tag}" is {both}. '
                "Set data.duplicates=first or last to choose, or data.timezone if the clock was set back."
            )
        groups = self.values.groupby(self.seconds)
        merged = groups.last() if duplicates == "last" else groups.first()
        fewer = len(self.values) - len(merged)
        notes.append(f"{many(fewer, 'row')} with a repeated time merged" if fewer else "the rows are sorted by time")
        self.seconds, self.values = merged.index.to_numpy(), merged

    def periods(self, options: Options) -> list[tuple[float, float]]:
        """`data.drop_periods` in seconds. A date alone as the end means the end of that day."""
        spans = []
        for start, end in options.drop_periods:
            try:
                if self.clock is None:
                    first, last = float(start), float(end)
                else:
                    first, last = self.clock.seconds(pd.to_datetime(pd.Series([start, end]), format="ISO8601"))
                    last += (DAY - 1e-3) * (len(end) <= 10)
            except ValueError:
                first, last = 1, 0
            if not first <= last:
                raise UserError(
                    f"data.drop_periods has [{start}, {end}], which is no start and end like "
                    "[2026-03-12 04:00, 2026-03-13]; without times, give row numbers."
                )
            spans.append((first, last))
        return spans

    def refuse_strays(self) -> None:
        """A few rows that are ages from all others have a mistyped date, and would be sorted to a wrong place."""
        few = min(5, len(self.seconds) // 10)
        if not few or self.clock is None:
            return
        first, last = self.seconds[[few, -1 - few]]
        reach = max(10 * (last - first), 300 * DAY)
        if len(stray := self.seconds[(self.seconds < first - reach) | (self.seconds > last + reach)]):
            raise UserError(
                f"the time {self.shown(stray[0])} is far from the others, which run from {self.shown(first)} to "
                f"{self.shown(last)}. Correct it, or take it out with data.drop_periods."
            )

    def resample(self, text: str, notes: list[str]) -> None:
        if self.clock is None:
            raise UserError(f"data.resample={text} needs times, and the table has none. Name them with data.time.")
        means = self.values.groupby(bin_end(self.seconds, duration(text, "data.resample"))).mean()
        notes.append(f"{len(self.values):,} rows are averaged into {len(means):,}, each over the {text} up to its time")
        self.seconds, self.values = means.index.to_numpy(), means

    def longest_step(self, options: Options) -> float:
        """The seconds between rows past which a new segment starts."""
        if options.max_gap:
            return duration(options.max_gap, "data.max_gap")
        steps = np.diff(self.seconds)
        return float(max(6 * np.median(steps), 3 * np.quantile(steps, 0.95, method="lower"))) if len(steps) else DAY

    def starts(self, longest: float, dropped: list[tuple[float, float]], notes: list[str]) -> Rows:
        steps = np.diff(self.seconds)
        gaps = np.flatnonzero(steps > longest)
        if len(gaps):
            spans = (f"{pd.Timedelta(seconds=steps[gap])} after {self.shown(self.seconds[gap])}" for gap in gaps[:3])
            notes.append(
                f"{many(len(gaps), 'long gap')} in time, after which windows restart: "
                f"{listed(spans).replace('0 days ', '')}"
            )
        if len(steps) and (short := int((steps > 1.5 * np.median(steps)).sum()) - len(gaps)) > 0:
            notes.append(f"{many(short, 'short gap')} in time, which windows reach across")
        after = np.searchsorted(self.seconds, [last for _, last in dropped])
        return np.unique(np.concatenate([[0], gaps + 1, after[after < len(self.seconds)]]).astype(np.int64))
