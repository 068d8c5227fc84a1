"""From a plant's timeline to a fair task: label mask, split, scaling. No test row shapes any of it."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from softsensor_cli.data.labels import typing_errors, visible, with_arrivals
from softsensor_cli.data.process import Floats, ProcessData, Results, Rows
from softsensor_cli.data.split import TEST, TRAIN, VAL, assign_parts
from softsensor_cli.data.survey import frozen_limit, longest_pause, suggest_window
from softsensor_cli.data.task import Task
from softsensor_cli.data.windows import Frame, batch_rows, first_rows
from softsensor_cli.errors import UserError, listed, many
from softsensor_cli.sensor.grading import Grading
from softsensor_cli.sensor.monitor import Monitor
from softsensor_cli.sensor.scaling import Scaling
from softsensor_cli.sensor.soft_sensor import Timing
from softsensor_cli.settings import Settings

FEWEST_TRAIN, FEWEST_VAL = 5, 2
RANGE_MARGIN = 0.1


@dataclass(frozen=True)
class Study:
    data: ProcessData
    parts: NDArray[np.int8]
    visible: Results
    """The results that the label mask keeps, over the whole timeline, in the target's units."""
    scored: Results
    """All results of the test period, hidden or not."""
    implausible: Rows
    """The rows whose result was left out of the fit or the score as a typing error."""
    monitor: Monitor
    scaling: Scaling
    timing: Timing
    grading: Grading
    task: Task
    data_window: int
    """The data set's own window, on which the linear baseline is fitted."""
    notes: tuple[str, ...]

    @property
    def believed(self) -> Results:
        """The visible results without typing errors, for baselines that have no check of their own."""
        return self.visible[~np.isin(self.visible.row, self.implausible)]

    def scaled(self, results: Results) -> Results:
        return replace(results, value=self.scaling.target(results.value))


def prepare(data: ProcessData, settings: Settings, data_window: int | None) -> Study:
    parts = assign_parts(data, settings.split, settings.seed)
    everything = with_arrivals(data, settings.labels.delay)
    if settings.split.shuffle:
        everything = replace(everything, known=None)
    shown = visible(everything, settings.labels)
    fitting, scored = _known_before_test(shown, parts), everything[parts[everything.row] == TEST]
    notes = list(data.notes)
    unscreened = np.concatenate([fitting.row, scored.row])
    if settings.labels.screen and not data.grade_names:
        fitting = _without_typing_errors(data, fitting, "the fit", notes)
        scored = _without_typing_errors(data, scored, "the score", notes)
    implausible = np.setdiff1d(unscreened, np.concatenate([fitting.row, scored.row]))
    _check_results(data, parts, fitting, scored)

    monitor, scaling = _learn_ranges(data, np.flatnonzero(parts != TEST), fitting, settings)
    notes += _frozen_notes(data, monitor)
    values, complete = _scaled_values(data, monitor, scaling)
    gaps = ~complete[fitting.row] & (parts[fitting.row] == TRAIN)
    if 0 < gaps.sum() <= (parts[fitting.row] == TRAIN).sum() // 5:
        notes.append(f"{many(gaps.sum(), 'result')} left out of the fit: a tag was missing for long at the time")
        fitting = fitting[~gaps]

    stop = int(np.flatnonzero(parts != TEST)[-1]) + 1
    timing = _timing(data, stop, _usual_delay(fitting) if settings.labels.delay is None else settings.labels.delay)
    data_window = data_window or suggest_window(data, fitting)
    window = settings.window or max(data_window, settings.min_window)
    clock = timing.clock(data.seconds, 0, len(data))
    frame = Frame(values, first_rows(data.starts, len(data)), clock, window, np.empty((len(data), 0), np.float32))
    grading = Grading.decide(settings.grades, data, fitting.value)
    scaled = replace(fitting, value=scaling.target(fitting.value))
    task = Task(
        tags=data.tags,
        frame=frame,
        train=scaled[parts[scaled.row] == TRAIN],
        val=scaled[parts[scaled.row] == VAL],
        train_rows=np.flatnonzero(parts == TRAIN),
        val_rows=np.flatnonzero(parts == VAL),
        seed=settings.seed,
        spread=scaling.target_spread,
        limits=scaling.target(grading.limits),
        grade_names=grading.names,
        optimal=grading.optimal,
        numeric=grading.numeric,
    )
    return Study(
        data,
        parts,
        shown,
        scored,
        implausible,
        monitor,
        scaling,
        timing,
        grading,
        task,
        data_window,
        tuple(notes),
    )


def _known_before_test(results: Results, parts: NDArray[np.int8]) -> Results:
    """The results from outside the test period that have arrived when the next test row comes."""
    results = results[parts[results.row] != TEST]
    if results.known is None:
        return results
    tests = np.append(np.flatnonzero(parts == TEST), np.iinfo(np.int64).max)
    return results[results.known <= tests[np.searchsorted(tests, results.row)]]


def _without_typing_errors(data: ProcessData, results: Results, use: str, notes: list[str]) -> Results:
    wrong = typing_errors(results)
    if wrong.any():
        found = results[wrong]
        where = data.cited(found)
        notes.append(f"{many(len(found), 'implausible result')} left out of {use} (labels.screen): {where}")
    return results[~wrong]


def _check_results(data: ProcessData, parts: NDArray[np.int8], fitting: Results, scored: Results) -> None:
    train, val = (int((parts[fitting.row] == part).sum()) for part in (TRAIN, VAL))
    if not len(data.results):
        why = "".join(f" {note}." for note in data.notes if "result" in note)
        raise UserError(f'there are no results for "{data.target}".{why} Check data.target and data.lab.path.')
    if train < FEWEST_TRAIN or val < FEWEST_VAL:
        raise UserError(
            f'too few results for "{data.target}": {train} to train and {val} to validate, out of '
            f"{len(data.results)} in {many(len(data), 'row')}. At least {FEWEST_TRAIN} and {FEWEST_VAL} are needed. "
            "Use a longer export, keep more results (labels.fraction, labels.every), or move the split (split.*)."
        )
    if np.ptp(fitting.value) == 0:
        raise UserError(f'"{data.target}" has one value in all {len(fitting)} training results: nothing to learn.')
    if (parts == TEST).any() and len(scored) < 2:
        raise UserError(
            f"the test period has {len(scored)} results, and a score needs at least 2. "
            "Start it earlier with split.test_start, or keep none with split.test_start=end."
        )


def _learn_ranges(data: ProcessData, rows: Rows, fitting: Results, settings: Settings) -> tuple[Monitor, Scaling]:
    figures = np.zeros((5, len(data.tags)))
    frozen = np.zeros(len(data.tags), dtype=np.int64)
    for tag in range(len(data.tags)):
        column = data.values[rows, tag]
        frozen[tag] = frozen_limit(column)
        if len(present := column[np.isfinite(column)]):
            figures[:, tag] = np.median(present), present.min(), present.max(), present.mean(), present.std()
    usual, low, high, mean, deviation = figures
    span = high - low
    if not span.any():
        raise UserError(f"no tag changes before the test period ({listed(data.tags)}): nothing to learn from.")
    centre, spread = (low, span) if settings.scaling == "minmax" else (mean, deviation)
    target = (0.0, 1.0) if data.grade_names else (float(fitting.value.mean()), float(fitting.value.std()))
    margin = RANGE_MARGIN * span
    return (
        Monitor(data.tags, usual, low - margin, high + margin, frozen, settings.hold),
        Scaling(centre, np.where(span > 0, spread, np.inf), *target),
    )


def _frozen_notes(data: ProcessData, monitor: Monitor) -> list[str]:
    constant = [tag for tag, low, high in zip(data.tags, monitor.low, monitor.high, strict=True) if low == high]
    pauses = (
        (tag, *longest_pause(column), limit)
        for tag, column, limit in zip(data.tags, data.values.T, monitor.frozen, strict=True)
    )
    frozen = [
        f"{tag} for {length} rows from {data.place(row)}"
        for tag, length, row, limit in pauses
        if length >= limit and tag not in constant
    ]
    kinds = {
        "constant before the test period, and so without effect": constant,
        "frozen, which makes estimates uncertain": frozen,
    }
    return [f"{many(len(tags), 'tag')} {what}: {listed(tags, 5)}" for what, tags in kinds.items() if tags]


def _scaled_values(data: ProcessData, monitor: Monitor, scaling: Scaling) -> tuple[Floats, NDArray[np.bool_]]:
    """All rows as the sensor will see them, and which of them have no long gap in any tag."""
    values, complete = np.empty(data.values.shape, dtype=np.float32), np.empty(len(data), dtype=bool)
    state, size = monitor.start(), batch_rows(1, len(data.tags))
    for first in range(0, len(data), size):
        rows = slice(first, first + size)
        filled, age = monitor.fill(state, data.values[rows])
        values[rows], complete[rows] = scaling.tags(filled), (age <= monitor.hold).all(axis=1)
    return values, complete


def _usual_delay(results: Results) -> int | None:
    return None if results.known is None else int(np.quantile(results.known - results.row, 0.9, method="higher"))


def _timing(data: ProcessData, stop: int, delay: int | str | None) -> Timing:
    if data.seconds is None:
        return Timing(0.0, None, True, delay)
    steps = np.diff(data.seconds[:stop])
    period = float(np.median(steps))
    return Timing(float(data.seconds[0]), period, bool(np.mean(np.abs(steps / period - 1) < 0.1) > 0.8), delay)
