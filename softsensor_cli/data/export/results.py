"""Lab results onto the timeline: their rows, report times, retests and repeats."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from softsensor_cli.data.export.numbers import as_text, to_numbers
from softsensor_cli.data.export.options import Options, plain
from softsensor_cli.data.grade_order import grade_rank
from softsensor_cli.data.process import Floats, Results
from softsensor_cli.errors import UserError, listed, many

MAX_GRADES = 20


def _grade_cells(column: pd.Series) -> pd.Series:
    return as_text(column).str.removesuffix(".0")


def grade_names(column: pd.Series) -> list[str]:
    """A grade column's names, the best first where that can be told."""
    names = {plain(name): name for name in _grade_cells(column).unique()[::-1] if name}
    if not 2 <= len(names) <= MAX_GRADES:
        raise UserError(
            f'"{column.name}" has {len(names)} different values ({listed(names.values(), 5)}), and a grade needs 2 to '
            f"{MAX_GRADES}. For a number, leave out data.target_kind and set grades.limits."
        )

    return sorted(names.values(), key=lambda name: (grade_rank(name), plain(name)))


def target_values(column: pd.Series, options: Options, notes: list[str]) -> Floats:
    """Numbers, or positions among the grade names."""
    if not options.grade_names:
        return to_numbers(column, options.decimal or options.usual_decimal, (), notes)
    codes, cells = pd.factorize(_grade_cells(column))
    known = {plain(name): float(number) for number, name in enumerate(options.grade_names)}
    if unknown := [cell for cell in cells if cell and plain(cell) not in known]:
        notes.append(f"{column.name}: results with an unknown grade are left out ({listed(unknown, 4)})")
    return np.array([known.get(plain(cell), np.nan) for cell in cells], dtype=float)[codes]


@dataclass
class Samples:
    """Results with their times in seconds."""

    value: Floats
    sampled: Floats
    reported: Floats | None = None

    def keep(self, kept: Floats, why: str, notes: list[str]) -> None:
        if why and not kept.all():
            notes.append(f"{many((~kept).sum(), 'result')} {why}")
        self.value, self.sampled = self.value[kept], self.sampled[kept]
        self.reported = None if self.reported is None else self.reported[kept]

    def put_in_order(self, notes: list[str]) -> None:
        self.keep(np.isfinite(self.value), "", notes)
        self.keep(np.isfinite(self.sampled), "with no sampling time left out", notes)
        if self.reported is not None:
            delays = self.reported - self.sampled
            if not (sound := delays >= 0).any():
                self.reported = None
            elif not sound.all():
                self.reported = np.where(sound, self.reported, self.sampled + delays[sound].max())
                notes.append(
                    f"{many((~sound).sum(), 'result')} with no report time after sampling, given the longest delay"
                )
        self.keep(np.lexsort([self.sampled if self.reported is None else self.reported, self.sampled]), "", notes)
        same = pd.DataFrame({"value": self.value, "sampled": self.sampled}).duplicated().to_numpy()
        self.keep(~same, "listed twice, used once", notes)

    def are_held(self, period: float) -> bool:
        """Whether these are an analyser's output, which stands in every row until the next result."""
        repeats = (np.diff(self.value) == 0) & (np.diff(self.sampled) < 1.5 * period)
        return len(repeats) > 0 and 0.45 < repeats.mean() < 1

    def drop_repeats(self, notes: list[str]) -> None:
        self.keep(
            np.diff(self.value, prepend=np.nan) != 0,
            "left out as repeats of a holding analyser (data.repeats)",
            notes,
        )

    def placed(self, seconds: Floats, longest: float, notes: list[str]) -> tuple[Results, Results]:
        """Each result in the last row at or before its sampling: those that stand, and those that a retest replaced."""
        rows = np.searchsorted(seconds, self.sampled, side="right") - 1
        after = np.append(np.diff(seconds), np.inf)
        period = np.median(after[:-1]) if len(seconds) > 1 else longest
        inside = (rows >= 0) & ((after[rows] <= longest) | (self.sampled - seconds[rows] < period))
        self.keep(inside, "left out, sampled outside the tags' period or in a gap", notes)
        rows = rows[inside]
        known = None if self.reported is None else np.maximum(np.searchsorted(seconds, self.reported), rows + 1)
        results = Results(rows, self.value, known)[np.lexsort([rows if known is None else known, rows])]
        last = np.diff(results.row, append=-1) != 0
        if not last.all():
            notes.append(f"{many((~last).sum(), 'result')} replaced by a retest for the same row")
        return results[last], results[~last]
