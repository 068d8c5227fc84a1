"""Methods that see each window as one line of inputs, and any scikit-learn regressor as such a method."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from softsensor_cli.data.process import Floats, Rows
from softsensor_cli.data.task import Task, spread_over
from softsensor_cli.data.windows import flatten
from softsensor_cli.models.contract import Method, Predictor

MAX_TABLE_VALUES = 40_000_000


def blocks(count: int, folds: int) -> Iterator[tuple[Rows, Rows]]:
    """(kept, held out) positions. Blocks are contiguous, since neighbours in time are nearly copies."""
    everything = np.arange(count)
    for held in np.array_split(everything, min(folds, count)):
        yield np.delete(everything, held), held


class TablePredictor(Predictor):
    @abstractmethod
    def apply(self, x: Floats) -> Floats:
        """Map (row, input) to one estimate a row."""

    def estimate(self, windows: Floats, lags: Floats) -> Floats:
        return self.apply(flatten(windows, lags))


class Tabular(Method):
    scans_all: ClassVar[bool] = False
    """Whether `drops` is cheap enough for every unlabelled row."""

    def most_results(self) -> int:
        """Past this many results, an evenly spaced subset is used."""
        return 200_000

    def tuned(self, x: Floats, y: Floats) -> "Tabular":
        """This method with its open settings chosen by cross-validation."""
        return self

    @abstractmethod
    def solve(self, x: Floats, y: Floats) -> TablePredictor:
        """Fit (row, input) to the target, once the settings are chosen."""

    def drops(self, x: Floats, y: Floats, candidates: Floats, x_true: Floats, y_true: Floats) -> Floats:
        """How far the mean squared error on the true labels falls if each candidate joins, with its estimate."""

        def error(predictor: TablePredictor) -> float:
            return float(np.mean((predictor.apply(x_true) - y_true) ** 2))

        current = self.solve(x, y)
        pairs = zip(candidates, current.apply(candidates), strict=True)
        return error(current) - np.array(
            [error(self.solve(np.vstack([x, row]), np.append(y, label))) for row, label in pairs]
        )

    def table(self, task: Task) -> tuple[Floats, Floats]:
        most = min(self.most_results(), max(MAX_TABLE_VALUES // task.frame.width, 500))
        results = task.train[spread_over(len(task.train), most)]
        return task.frame.flat(results.row), results.value

    def fit(self, task: Task) -> Predictor:
        x, y = self.table(task)
        return self.tuned(x, y).solve(x, y)


@dataclass(frozen=True)
class FittedEstimator(TablePredictor):
    estimator: Any

    def apply(self, x: Floats) -> Floats:
        return np.ravel(self.estimator.predict(x.astype(float)))


@dataclass(frozen=True)
class Estimator(Tabular):
    """A scikit-learn regressor."""

    estimator: Any

    def solve(self, x: Floats, y: Floats) -> TablePredictor:
        from sklearn.base import clone  # a second to import, which sensors without it should not pay

        return FittedEstimator(clone(self.estimator).fit(x.astype(float), y))
