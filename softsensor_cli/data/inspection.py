"""What `softsensor inspect` finds in a data set, before any model."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from softsensor_cli.data.durations import readable, span
from softsensor_cli.data.labels import typing_errors
from softsensor_cli.data.process import Floats, ProcessData, Results, Rows
from softsensor_cli.data.survey import Changes, frozen_limit, likeness, longest_pause
from softsensor_cli.errors import listed, many

SUSPECT = 0.99
"""A tag that is this like the target may be made from it."""
COLUMNS = ("tag", "low", "high", "missing", "leads by", "strength", "remarks")


@dataclass(frozen=True)
class Inspection:
    data: ProcessData
    results: Results
    """Without typing errors."""
    changes: Changes
    delays: Rows
    strengths: Floats
    facts: list[str]
    notes: list[str]

    @classmethod
    def of(cls, data: ProcessData, results: Results) -> "Inspection":
        notes = list(data.notes)
        if not data.grade_names and (wrong := typing_errors(results)).any():
            notes.append(f"{many(wrong.sum(), 'likely typing error')}: {data.cited(results[wrong])}")
            kept = results[~wrong]
        else:
            kept = results
        changes = Changes.of(data, kept)
        return cls(data, kept, changes, *changes.leads(), _facts(data, results), notes)

    @property
    def ranking(self) -> Rows:
        return np.argsort(-np.abs(self.strengths), kind="stable")

    @cached_property
    def lines(self) -> list[tuple[str, ...]]:
        """A line of COLUMNS for each tag, the strongest first."""
        lines: list[tuple[str, ...]] = []
        for tag in self.ranking:
            column = self.data.values[:, tag]
            present = column[np.isfinite(column)]
            low, high = (f"{end(present):.5g}" if len(present) else "" for end in (np.min, np.max))
            clear = abs(self.strengths[tag]) > self.changes.chance
            lead = span(self.delays[tag], self.data.period) if clear else "unclear"
            missing = f"{len(column) - len(present):,}"
            lines.append(
                (self.data.tags[tag], low, high, missing, lead, f"{self.strengths[tag]:+.2f}", self._remarks(column))
            )
        return lines

    def _remarks(self, column: Floats) -> str:
        if pd.Series(column).nunique() < 2:
            return "constant"
        length, row = longest_pause(column)
        remarks = [f"frozen for {length} rows from {self.data.place(row)}"] if length >= frozen_limit(column) else []
        if likeness(column, self.results) > SUSPECT:
            remarks.append("looks like a copy of the target; if it is, set data.exclude")
        return "; ".join(remarks)


def _facts(data: ProcessData, results: Results) -> list[str]:
    period = data.period
    facts = [
        f"{many(len(data), 'row')} of {many(len(data.tags), 'tag')}"
        + (f" in {len(data.starts)} segments" if len(data.starts) > 1 else "")
    ]
    if period:
        facts[0] += f", from {data.place(0)} to {data.place(-1)}; sampling period {readable(period)}"
    facts.append(many(len(results), "result"))
    if len(results) > 1:
        steps = np.diff(results.row)
        facts[1] += f", one every {span(np.median(steps), period)}, at most {steps.max()} rows apart"
        values = (
            listed(data.grade_names)
            if data.grade_names
            else f"from {results.value.min():.5g} to {results.value.max():.5g}"
        )
        facts[1] += f"; {values}"
    if results.known is None:
        facts.append("it is not known when results arrive, so there is no lab feedback: set labels.delay, such as 2h")
    elif len(results):
        facts.append(f"a result is usually known {span(np.median(results.known - results.row), period)} after its row")
    return facts
