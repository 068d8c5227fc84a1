"""What models, recipes and sensors expect of each other. All values here are scaled."""

import inspect
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from softsensor_cli.data.process import Floats, Rows
from softsensor_cli.data.task import Task
from softsensor_cli.data.windows import Frame

State = dict[str, Any]
"""What changes while a sensor runs. It holds only what a sensor folder can."""


class Stored:
    """Marks a dataclass that may be written to, and built from, a sensor folder."""


@dataclass(frozen=True)
class Blueprint(Stored):
    """A way to build a model: its class and arguments."""

    kind: type
    arguments: dict[str, Any] = field(default_factory=dict)

    def given(self, **offered: Any) -> "Blueprint":
        """Add the offered arguments that the constructor names and the config leaves unset."""
        named = inspect.signature(self.kind).parameters
        added = {key: offered[key] for key in offered if key in named and self.arguments.get(key) is None}
        return Blueprint(self.kind, self.arguments | added)

    def build(self) -> Any:
        return self.kind(**self.arguments)


class Predictor(Stored, ABC):
    """A fitted model."""

    @abstractmethod
    def estimate(self, windows: Floats, lags: Floats) -> Floats:
        """Map (row, lag, tag) windows and (row, lag) results to one estimate a row."""

    def member_estimates(self, windows: Floats, lags: Floats) -> Floats:
        """The (member, row) estimates whose mean is `estimate`."""
        return self.estimate(windows, lags)[None]

    def learner(self) -> "Feedback | None":
        """How this predictor learns from results as they arrive, if it can."""
        return None

    def over(self, frame: Frame, rows: Rows) -> Floats:
        """Estimates for some rows of a frame."""
        parts = [self.estimate(frame.windows(batch), frame.lags[batch]) for batch in frame.batches(rows)]
        return np.concatenate(parts) if parts else np.empty(0)


class Grader(Predictor):
    """A predictor that also gives each grade's probability."""

    @abstractmethod
    def probabilities(self, windows: Floats) -> Floats:
        """(row, grade)."""

    def contributions(self, windows: Floats) -> Floats | None:
        """Each tag's share, (row, tag), in the departure from optimal operation."""
        return None


class Feedback(Stored, ABC):
    """Turns windows and arriving results into estimates.

    The work is cut in two, because a result arrives long after its row: `digest` does all that needs no
    result, for many rows at once, and the sensor keeps each row's digest until its result can have come.
    """

    def start(self) -> State:
        return {}

    @abstractmethod
    def digest(self, state: State, windows: Floats, clock: Floats) -> Floats:
        """(row, anything), with the open-loop estimate, or NaN, in column 0."""

    def estimate(self, state: State, digest: Floats, windows: Floats) -> Floats:
        """Estimates for consecutive rows during which no result arrives. It may write to `digest`, for `observe`."""
        return digest[:, 0]

    def observe(self, state: State, digest: Floats, value: float, fitted: bool) -> None:
        """Take in a result and its row's digest. `fitted` says that the model was fitted on this result."""


class Method(ABC):
    """A model that is fitted without gradient steps."""

    @abstractmethod
    def fit(self, task: Task) -> Predictor:
        """Fit on `task.train`."""
