"""What a run produces, and what goes into service."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from softsensor_cli.data.labels import with_arrivals
from softsensor_cli.data.process import Floats, ProcessData, Results
from softsensor_cli.data.task import joined
from softsensor_cli.data.windows import batch_rows
from softsensor_cli.errors import UserError
from softsensor_cli.models.contract import Feedback, Predictor, State, Stored
from softsensor_cli.sensor.folder import read_folder, write_folder
from softsensor_cli.sensor.grading import Grading
from softsensor_cli.sensor.loop import Arrivals, fingerprints
from softsensor_cli.sensor.monitor import Monitor, rows_since
from softsensor_cli.sensor.scaling import Scaling
from softsensor_cli.sensor.stream import Stream
from softsensor_cli.sensor.trust import Trust

Source: TypeAlias = pd.DataFrame | str | PathLike[str]


@dataclass(frozen=True)
class Timing(Stored):
    """The training data's sampling."""

    origin: float
    period: float | None
    """Seconds between rows; None for data with no times."""
    even: bool
    delay: int | str | None
    """`labels.delay`, for results that come with no report time."""

    def clock(self, seconds: Floats | None, first_row: int, count: int) -> Floats:
        """Time in sampling periods."""
        if seconds is None or self.period is None:
            return np.arange(first_row, first_row + count, dtype=float)
        return (seconds - self.origin) / self.period

    @property
    def slack(self) -> float:
        """The factor by which a step between rows may differ from the period."""
        return 1.2 if self.even else 3.0

    def off_pace(self, state: State, clock: Floats) -> NDArray[np.bool_] | None:
        """The rows that end a run of steps which all miss the period, if there are any. One such step is a gap."""
        steps = clock - np.concatenate([[state.get("clock", clock[0] - 1)], clock[:-1]])
        run = rows_since((steps > 1 / self.slack) & (steps < self.slack), state.get("missed", 0))
        state["clock"], state["missed"] = float(clock[-1]), int(run[-1])
        return found if np.count_nonzero(found := run >= (3 if self.even else 30)) else None

    def check(self, period: float | None) -> None:
        """Refuse rows that come at another pace, which would stretch or squeeze every delay in the window."""
        if period is None or self.period is None:
            return
        if not 1 / self.slack < period / self.period < self.slack:
            raise UserError(
                f"the rows are {period:g} s apart, but the sensor was trained on a sampling period of "
                f"{self.period:g} s. Export the data at that period, or train again with data.resample."
            )


@dataclass(frozen=True)
class SoftSensor(Stored):
    """Scaling, window, fitted model and lab feedback in one object, in engineering units."""

    target: str
    window: int
    monitor: Monitor
    scaling: Scaling
    timing: Timing
    grading: Grading
    predictor: Predictor
    feedback_kind: str
    feedback: Feedback
    trust: Trust
    memory: int
    fitted: tuple[Floats, Floats]
    """Clock and scaled value of the results that the predictor was fitted on."""
    reading: dict[str, Any]

    def __repr__(self) -> str:
        return (
            f"SoftSensor(target={self.target!r}, tags={len(self.tags)}, window={self.window}, "
            f"feedback={self.feedback_kind!r})"
        )

    @property
    def tags(self) -> tuple[str, ...]:
        return self.monitor.tags

    @property
    def lagged_results(self) -> int:
        """How many past results the model takes as inputs."""
        return getattr(getattr(self.feedback, "open_loop", self.feedback), "count", 0)

    def reading_with(self, **options: Any) -> "SoftSensor":
        """This sensor with other `data.*` keys for reading new files, such as `dayfirst=True`."""
        from softsensor_cli.data.export.options import overruled

        return replace(self, reading=overruled(self.reading, options))

    def was_fitted_on(self, data: ProcessData) -> list[bool]:
        """For each result in `data`."""
        clock = self.timing.clock(data.seconds, 0, len(data))[data.results.row]
        fitted = fingerprints(*self.fitted)
        return [pair in fitted for pair in zip(clock, self.scaling.target(data.results.value), strict=True)]

    def predict(self, data: Source, lab: Source | None = None) -> pd.DataFrame:
        """Estimates for a table of tags, with any results in it or in `lab` fed back as they become known."""
        new = self.read(data, lab)
        return self.replay(new, new.results)

    def read(self, data: Source, lab: Source | None = None) -> ProcessData:
        """Read new data as the training data was read."""
        from softsensor_cli.data.export import read_new

        new = read_new(data, lab, tags=self.tags, target=self.target, reading=self.reading)
        self.timing.check(new.period)
        return replace(new, results=with_arrivals(new, self.timing.delay))

    def replay(self, data: ProcessData, results: Results) -> pd.DataFrame:
        """Run from a fresh start over `data`. `attrs["results"]` counts those used, rejected and too late."""
        if data.superseded and data.superseded.known is not None:
            results = joined(data.superseded[np.isin(data.superseded.row, results.row)], results)
        stream, arrivals = Stream(self), Arrivals(results)
        starts = np.zeros(len(data), dtype=bool)
        starts[data.starts] = True
        size, columns = batch_rows(self.window, len(self.tags)), {}
        for first in range(0, len(data), size):
            rows = slice(first, min(first + size, len(data)))
            seconds = None if data.seconds is None else data.seconds[rows]
            part = stream.advance(data.values[rows], seconds, starts[rows], arrivals.before(rows.stop))
            for name, cells in part.items():
                if name not in columns:
                    columns[name] = np.empty(len(data), cells.dtype)
                columns[name][rows] = cells
        times = np.arange(len(data)) if data.times is None else data.times
        table = pd.DataFrame({"time": times} | columns, copy=False)
        table.attrs["results"] = stream.counts
        return table

    def save(self, folder: str | PathLike[str]) -> None:
        write_folder(Path(folder), self)

    @classmethod
    def load(cls, folder: str | PathLike[str], allow: Sequence[str] = ()) -> "SoftSensor":
        """Open a sensor folder. `allow` names modules, besides ours, from which its model may come."""
        return read_folder(Path(folder), cls, allow)
