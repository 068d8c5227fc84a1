"""From a table of tags and a table of results to one timeline."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from softsensor_cli.data.export import inputs
from softsensor_cli.data.export.files import Source, Table, read_table
from softsensor_cli.data.export.options import Names, Options, as_list, find, require
from softsensor_cli.data.export.points import chosen_rows
from softsensor_cli.data.export.results import Samples, grade_names, target_values
from softsensor_cli.data.export.stamped import REPORTED, SAMPLED, TIME, Stamped, stamp_lab, stamp_tags
from softsensor_cli.data.export.timeline import Timeline, place_in_time
from softsensor_cli.data.export.times import DateOrder
from softsensor_cli.data.export.zones import Clock
from softsensor_cli.data.process import Floats, ProcessData
from softsensor_cli.errors import UserError, many


def _if_present(names: Names, table: Table) -> Names:
    return names if all(find(name, table.frame) for name in as_list(names)) else None


def _at_midnight(times: pd.Series) -> bool:
    return bool((times == times.dt.normalize()).all())


class Reader:
    """Opens the files; `read` then makes the timeline of the chosen columns. `options` gains what is found out."""

    def __init__(
        self,
        source: Source,
        lab: Source | None,
        target: str,
        tags: Sequence[str],
        options: Options,
        graded: bool,
        lenient: bool = False,
    ) -> None:
        """With `lenient`, a time column that was named for the training files need not be in these."""
        self.notes: list[str] = []
        self.target, self.graded = target, graded
        wanted, text = [*tags, *([target] if lab is None else [])], target if graded else None
        order = DateOrder(options.dayfirst, options.usual_dayfirst)
        table = read_table(source, options.sheet, wanted, options, text, self.notes)
        if len(table.frame) == 0:
            raise UserError(f"{table.source} has column names but no rows.")
        time = _if_present(options.time, table) if lenient else options.time
        self.table = stamp_tags(table, wanted, replace(options, time=time), order, self.notes)
        self.options = replace(
            options, usual_dayfirst=order.usual, usual_decimal=table.decimal or options.usual_decimal
        )
        self.lab = None
        if lab is not None:
            self.lab = self._open_lab(read_table(lab, options.lab.sheet, [target], options, text, self.notes), lenient)

    def _open_lab(self, table: Table, lenient: bool) -> Stamped:
        table = chosen_rows(table, self.target, self.options.lab, lenient, self.notes)
        if TIME not in self.table.stamps:
            raise UserError(
                f"the results in {table.source} are matched by time, but {self.table.source} has none. "
                "Name them with data.time."
            )
        if len(table.frame) == 0:
            return Stamped(table.source, table.frame, self.table.stamps[[TIME]][:0])
        options, times = self.options, self.table.stamps[TIME].dt.tz_localize(None)
        if lenient:
            named = {key: _if_present(getattr(options.lab, key), table) for key in ("sampled", "reported")}
            options = replace(options, lab=replace(options.lab, sampled=named["sampled"], reported=named["reported"]))
        order = DateOrder(options.dayfirst, options.usual_dayfirst, (times.min(), times.max()))
        lab = stamp_lab(table, self.target, options, order, self.notes)
        if _at_midnight(lab.stamps[TIME]) and not _at_midnight(times):
            self.notes.append(f"{table.source} gives no time of day, so each sample is taken as drawn at midnight")
        return lab

    def required_results(self) -> pd.Series:
        table = self.lab or self.table
        hint = "" if self.lab else " If the results have their own file, set data.lab.path."
        return table.frame[require(self.target, table.frame, table.source, "data.target", hint)]

    def read(self, columns: Sequence[str], screen: bool) -> ProcessData:
        """`screen` leaves out the columns that give the target away."""
        notes, table, options = self.notes, self.table, self.options
        values = inputs.tag_values(table.frame, columns, options, notes)
        if TIME in table.stamps:
            line = Timeline(*place_in_time(table.stamps[TIME], values, options, notes), values)
        else:
            line = Timeline(None, np.arange(len(values), dtype=float), values)
        samples = self._samples(line)
        dropped = line.periods(options)
        for first, last in dropped:
            outside = (line.seconds < first) | (line.seconds > last)
            notes.append(f"{many((~outside).sum(), 'row')} from {line.shown(first)} taken out by data.drop_periods")
            line.keep(outside)
            samples.keep((samples.sampled < first) | (samples.sampled > last), "taken out with them", notes)
        if not len(line.seconds) or not columns:
            raise UserError(
                f"{table.source} has no {'rows' if columns else 'numeric columns'} left to use: {'; '.join(notes)}."
            )
        line.put_in_order(options.duplicates, notes)
        line.refuse_strays()
        if options.resample:
            line.resample(options.resample, notes)
        longest = line.longest_step(options)
        self._settle(samples, line, longest)
        results, superseded = samples.placed(line.seconds, longest, notes)
        values = inputs.without_leaks(line.values, results, notes) if screen else line.values
        self._count_missing(values, screen)
        starts = line.starts(longest, dropped, notes)
        return ProcessData(
            tags=tuple(values),
            values=values.to_numpy(float),
            target=self.target,
            results=results,
            times=line.clock.times(line.seconds) if line.clock else None,
            seconds=line.seconds if line.clock else None,
            starts=starts,
            grade_names=tuple(self.options.grade_names),
            superseded=superseded,
            notes=tuple(notes),
        )

    def _samples(self, line: Timeline) -> Samples:
        """The results with their times."""
        table = self.lab or self.table
        if (name := find(self.target, table.frame)) is None:
            return Samples(np.empty(0), np.empty(0))
        if self.graded and not self.options.grade_names:
            self.options = replace(self.options, grade_names=grade_names(table.frame[name]))
        values = inputs.in_range(
            name, target_values(table.frame[name], self.options, self.notes), self.options, self.notes
        )
        # In the hour that comes twice, a report is taken as the later one: no result is used too early.
        stamps = {
            role: self._seconds(times, line.clock, role != REPORTED)
            for role, times in table.stamps.items()
            if self.lab or role != TIME
        }
        own = stamps[TIME] if self.lab else line.seconds
        samples = Samples(values, own, stamps.get(REPORTED))
        if SAMPLED in stamps:
            samples = Samples(
                values, np.where(np.isnan(stamps[SAMPLED]), own, stamps[SAMPLED]), stamps.get(REPORTED, own)
            )
        if not self.lab and line.clock:
            line.drop_result_lines(np.flatnonzero(np.isfinite(values)))
        samples.put_in_order(self.notes)
        return samples

    def _seconds(self, times: pd.Series, clock: Clock | None, first_pass: bool) -> Floats:
        if clock is None:
            return pd.to_numeric(times, errors="coerce").to_numpy(float)
        if self.options.timezone is None and bool(times.dt.tz) != bool(self.table.stamps[TIME].dt.tz):
            raise UserError(
                "of the tags' and the results' times, only one kind names its zone. Set data.timezone to the plant's "
                "zone, such as Europe/Berlin."
            )
        return clock.seconds(times, first_pass)

    def _settle(self, samples: Samples, line: Timeline, longest: float) -> None:
        """Decide what the options leave open, once, so that new data and streams are treated alike."""
        period = float(np.median(np.diff(line.seconds))) if len(line.seconds) > 1 else longest
        held = not self.graded and samples.are_held(period)
        repeats = self.options.repeats or ("drop" if held else "keep")
        self.options = replace(self.options, repeats=repeats, max_gap=f"{longest:f}s" if line.clock else None)
        if repeats == "drop":
            samples.drop_repeats(self.notes)

    def _count_missing(self, values: pd.DataFrame, screen: bool) -> None:
        if values.shape[1] == 0:
            raise UserError(f"{self.table.source} has no tag left to use: {'; '.join(self.notes)}.")
        missing = values.isna().sum()
        if screen and missing.sum() > 0.6 * values.size and not self.options.resample and TIME in self.table.stamps:
            raise UserError(
                f"{missing.sum() / values.size:.0%} of the cells in {self.table.source} are empty, as when each tag "
                "has its own times. Set data.resample to a period in which most tags have a value, such as 5min."
            )
        if len(missing := missing[missing > 0]):
            counts = ", ".join(f"{name}: {count}" for name, count in missing.nlargest(8).items())
            self.notes.append(f"{many(missing.sum(), 'missing value')} held from the row before ({counts})")
