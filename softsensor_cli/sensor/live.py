"""A sensor on a stream of lines, in which results may come long after their rows."""

import math
from collections import deque
from collections.abc import Sequence
from typing import Any

import numpy as np

from softsensor_cli.data.durations import duration
from softsensor_cli.data.export.lines import Line
from softsensor_cli.data.export.options import Options
from softsensor_cli.data.export.timeline import bin_end
from softsensor_cli.data.labels import delay_seconds
from softsensor_cli.models.contract import State
from softsensor_cli.sensor.loop import Arrival
from softsensor_cli.sensor.pace import Pace
from softsensor_cli.sensor.soft_sensor import SoftSensor
from softsensor_cli.sensor.stream import Stream

Output = dict[str, Any]
MOST_WAITING, MOST_SCORED = 10_000, 100_000


class Live:
    """Gives an output for each line. A line that completes no row repeats the last row's output."""

    def __init__(self, sensor: SoftSensor, state: State | None = None) -> None:
        self.options, state = Options.saved(sensor.reading), state or {}
        self.stream, self.pace = Stream(sensor, state.get("stream")), Pace(sensor, self.options, state.get("pace"))
        self.state = state or {
            "stream": self.stream.state,
            "pace": self.pace.state,
            "waiting": [],
            "result": None,
            "bin": None,
            "last": None,
        }
        self.period = duration(self.options.resample, "data.resample") if self.options.resample else None
        delay = sensor.timing.delay
        self.delay = (delay, 0.0) if isinstance(delay, int) else (0, delay_seconds(delay)) if delay else None
        """Rows and seconds until a result with no report time is known."""
        sample = Stream(sensor).advance(sensor.monitor.usual[None], None, np.ones(1, dtype=bool))
        self.blank: Output = dict.fromkeys(["time", *sample]) | {"status": "bad"}
        self.scored: deque[tuple[Output, float]] = deque(maxlen=MOST_SCORED)
        """Each result, with the output of its row."""
        self.fitted_on = 0
        """How many of those the sensor was fitted on."""
        self._counts_before = dict(self.stream.counts)
        self._outputs: deque[Output] = deque(maxlen=sensor.memory)
        self._rows: list[tuple[list[float], float, bool, Output]] = []
        self._arrivals: list[Arrival] = []

    @property
    def counts(self) -> dict[str, int]:
        """What became of the results since this start."""
        return {kind: count - self._counts_before[kind] for kind, count in self.stream.counts.items()}

    def feed(self, lines: Sequence[Line]) -> list[Output]:
        """Lines that come together are estimated together, which is faster and gives the same numbers."""
        outputs = []
        for line in lines:
            try:
                if line.fault:
                    raise ValueError(line.fault)
                self._take(line)
                outputs.append(self.state["last"] or self.blank | {"reason": "no row yet"})
            except ValueError as error:
                outputs.append(self.blank | {"reason": str(error)})
        if self._rows:
            values, seconds, starts, empty = zip(*self._rows, strict=True)
            times = np.array(seconds) if self.pace.state["timed"] else None
            columns = self.stream.advance(np.array(values), times, np.array(starts), self._arrivals)
            for name, column in columns.items():
                for output, cell in zip(empty, column.tolist(), strict=True):
                    output[name] = cell
            self._rows, self._arrivals = [], []
        return outputs

    def _take(self, line: Line) -> None:
        now = None if line.values is None else self.pace.of_row(line.time)
        try:
            if math.isfinite(line.result):
                self._expect(line, now)
        finally:
            if line.values is not None and now is not None:
                take = self._average if self.period and self.pace.state["timed"] else self._add
                take(line.values, now)

    def _expect(self, line: Line, now: float | None) -> None:
        """Note a result with its sampling time and, if the line tells, the time from which it is known."""
        pace, waiting = self.pace, self.state["waiting"]
        if line.sampled is None and line.time is None and now is None:
            raise ValueError("the result has no sampling time")
        if pace.state["timed"] is None:
            return
        own = now if now is not None else -math.inf if line.time is None else pace.seconds(line.time)
        sampled = own if line.sampled is None else pace.seconds(line.sampled)
        late = line.sampled is not None or own < pace.state["line"]
        known = (own if late else None) if line.reported is None else pace.seconds(line.reported, later=True)
        before, self.state["result"] = self.state["result"], [sampled, line.result]
        if not (before and before[1] == line.result and (before[0] == sampled or self.options.repeats == "drop")):
            waiting.append([sampled, line.result, known])
            del waiting[:-MOST_WAITING]

    def _average(self, values: list[float], now: float) -> None:
        """`data.resample`: a period's mean becomes a row when its end is reached."""
        assert self.period is not None
        state, end = self.state, float(bin_end(np.array(now), self.period))
        if state["bin"] and state["bin"][0] != end:
            self._close_bin()
        _, total, count = state["bin"] or (end, 0.0, 0)
        present = np.isfinite(values)
        state["bin"] = [end, total + np.where(present, values, 0), count + present]
        if now == end:
            self._close_bin()

    def _close_bin(self) -> None:
        (end, total, count), self.state["bin"] = self.state["bin"], None
        self._add((total / np.where(count, count, np.nan)).tolist(), end)

    def _add(self, values: list[float], seconds: float) -> None:
        starts = self.pace.add(seconds)
        self.state["last"] = output = {"time": self.pace.shown(seconds)}
        self._rows.append((values, seconds, starts, output))
        self._outputs.append(output)
        if self.state["waiting"]:
            self._deliver(self.pace.state["rows"] - 1, seconds)

    def _deliver(self, row: int, now: float) -> None:
        """Hand over the results that this row may use."""
        still, due = [], []
        for entry in self.state["waiting"]:
            sampled, value, known = entry
            if sampled >= now or (known is not None and known > now):
                still.append(entry)
            elif (place := self.pace.row_at(sampled)) is None:
                self.stream.counts["too late"] += 1
            elif known is None and self.delay and (row < place[0] + self.delay[0] or now < place[1] + self.delay[1]):
                still.append(entry)
            else:
                self._score(row - place[0], place[1], value)
                if known is not None or self.delay:
                    due.append((row, place[0], value))
        self.state["waiting"] = still
        self._arrivals += sorted(due, key=lambda arrival: arrival[1])

    def _score(self, back: int, seconds: float, value: float) -> None:
        if back < len(self._outputs):
            self.scored.append((self._outputs[-1 - back], value))
            sensor = self.stream.sensor
            clock = sensor.timing.clock(np.array([seconds]), int(seconds), 1)
            self.fitted_on += (clock[0], float(sensor.scaling.target(np.array(value)))) in self.stream.loop.fitted
