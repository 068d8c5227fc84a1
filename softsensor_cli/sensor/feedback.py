"""The ways in which lab results correct any predictor."""

from dataclasses import dataclass

import numpy as np

from softsensor_cli.data.process import Floats
from softsensor_cli.models.contract import Feedback, Predictor, State


@dataclass(frozen=True)
class OpenLoop(Feedback):
    """No result is used."""

    predictor: Predictor

    def digest(self, state: State, windows: Floats, clock: Floats) -> Floats:
        return self.predictor.estimate(windows, np.empty((len(windows), 0), dtype=np.float32))[:, None]


def _pushed(lags: Floats, value: float) -> Floats:
    return np.concatenate([[value], lags[:-1]])


@dataclass(frozen=True)
class Lags(Feedback):
    """The last results to arrive are inputs of the model."""

    predictor: Predictor
    count: int

    def start(self) -> State:
        return {"lags": np.zeros(self.count)}

    def digest(self, state: State, windows: Floats, clock: Floats) -> Floats:
        return np.full((len(windows), 1), np.nan)

    def estimate(self, state: State, digest: Floats, windows: Floats) -> Floats:
        return self.predictor.estimate(windows, np.tile(state["lags"], (len(windows), 1)))

    def observe(self, state: State, digest: Floats, value: float, fitted: bool) -> None:
        state["lags"] = _pushed(state["lags"], value)


@dataclass(frozen=True)
class OwnLags(Feedback):
    """A model that needs lagged results runs on its own past estimates, sampled and delayed as results are."""

    predictor: Predictor
    count: int
    spacing: float
    delay: float

    def start(self) -> State:
        return {"lags": np.zeros(self.count), "sampled": -np.inf, "waiting": []}

    def digest(self, state: State, windows: Floats, clock: Floats) -> Floats:
        estimates = np.empty((len(windows), 1))
        waiting = state["waiting"]
        for row, now in enumerate(clock.tolist()):
            while waiting and waiting[0][0] <= now:
                state["lags"] = _pushed(state["lags"], waiting.pop(0)[1])
            estimates[row] = self.predictor.estimate(windows[row : row + 1], state["lags"][None])
            if now >= state["sampled"] + self.spacing:
                state["sampled"] = now
                waiting.append([now + self.delay, float(estimates[row, 0])])
        return estimates


@dataclass(frozen=True)
class Bias(Feedback):
    """Adds an exponentially filtered residual to an open-loop estimate."""

    open_loop: Feedback
    gain: float

    def start(self) -> State:
        return self.open_loop.start() | {"bias": 0.0}

    def digest(self, state: State, windows: Floats, clock: Floats) -> Floats:
        return self.open_loop.digest(state, windows, clock)[:, :1]

    def estimate(self, state: State, digest: Floats, windows: Floats) -> Floats:
        return digest[:, 0] + state["bias"]

    def observe(self, state: State, digest: Floats, value: float, fitted: bool) -> None:
        state["bias"] += self.gain * (value - float(digest[0]) - state["bias"])
