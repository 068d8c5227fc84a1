"""A running sensor. Batch estimates are this with many rows at a time, so the two cannot differ."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from softsensor_cli.data.process import Floats, Rows
from softsensor_cli.data.windows import window_rows
from softsensor_cli.models.contract import Grader, State
from softsensor_cli.sensor.loop import DIGEST, ESTIMATE, HALF_WIDTH, Arrival, Loop, fingerprints

if TYPE_CHECKING:
    from softsensor_cli.sensor.soft_sensor import SoftSensor

Columns = dict[str, NDArray[Any]]


class Stream:
    def __init__(self, sensor: "SoftSensor", state: State | None = None) -> None:
        self.sensor = sensor
        self.loop = Loop(sensor.feedback, sensor.memory, fingerprints(*sensor.fitted), sensor.trust)
        self.state = state or {
            "monitor": sensor.monitor.start(),
            "loop": self.loop.start(),
            "grading": {},
            "tail": np.zeros((sensor.window - 1, len(sensor.tags)), dtype=np.float32),
        }

    @property
    def row(self) -> int:
        """The number of rows so far."""
        return self.state["loop"]["row"]

    @property
    def counts(self) -> dict[str, int]:
        """How many results were used, rejected, or too late."""
        return self.state["loop"]["counts"]

    def advance(
        self, values: Floats, seconds: Floats | None, starts: NDArray[np.bool_], arrivals: Sequence[Arrival] = ()
    ) -> Columns:
        """Estimate the next (row, tag) values. `arrivals` are the results that become known during them."""
        sensor, state, count = self.sensor, self.state, len(values)
        scaling, back = sensor.scaling, sensor.window - 1
        clock = sensor.timing.clock(seconds, self.row, count)
        off_pace = sensor.timing.off_pace(state["monitor"], clock) if back and seconds is not None else None
        values, depth, status, reason = sensor.monitor.check(state["monitor"], values, starts, sensor.window, off_pace)
        history = np.concatenate([state["tail"], scaling.tags(values)])
        state["tail"] = history[count:]
        if count == 1 and depth[0] >= back:
            windows = history[None]
        else:
            rows = np.arange(back, back + count)
            windows = history.take(window_rows(rows, rows - depth, sensor.window), axis=0)
        scaled = [(known, row, float(scaling.target(np.array(value)))) for known, row, value in arrivals]
        records = self.loop.advance(state["loop"], windows, clock, scaled)

        columns: Columns = {}
        if sensor.grading.numeric:
            estimate = scaling.in_units(records[:, ESTIMATE])
            half_width = records[:, HALF_WIDTH] * scaling.target_spread
            columns = {"estimate": estimate}
            if sensor.feedback_kind != "lags":
                columns["open_loop"] = scaling.in_units(records[:, DIGEST])
            columns |= {"lower": estimate - half_width, "upper": estimate + half_width}
        columns |= {"status": status, "reason": reason}
        if isinstance(sensor.predictor, Grader):
            return columns | self._assess(sensor.predictor, windows, depth)
        return columns | {"grade": sensor.grading.labels[sensor.grading.of(columns["estimate"])]}

    def _assess(self, grader: Grader, windows: Floats, depth: Rows) -> Columns:
        grading, tags = self.sensor.grading, self.sensor.tags
        probabilities = grading.smooth(self.state["grading"], grader.probabilities(windows), depth)
        grade = probabilities.argmax(axis=1)
        columns: Columns = {"grade": grading.labels[grade]}
        shares = grader.contributions(windows)
        if shares is not None:
            top = np.array(tags, dtype=object)[shares.argmax(axis=1)]
            columns["cause"] = np.where(grade == grading.optimal, "", top)
        columns |= {f"probability:{name}": p for name, p in zip(grading.names, probabilities.T, strict=True)}
        if shares is not None:
            columns |= {f"contribution:{tag}": share for tag, share in zip(tags, shares.T, strict=True)}
        return columns
