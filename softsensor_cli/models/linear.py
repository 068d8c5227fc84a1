"""Ridge regression and partial least squares on the flattened window."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from softsensor_cli.bounds import Count, Folds, Positive
from softsensor_cli.data.process import Floats
from softsensor_cli.data.task import Task, spread_over
from softsensor_cli.models.contract import Blueprint, Method
from softsensor_cli.models.lags import averaged_rows, lag_basis
from softsensor_cli.models.pls_scan import pls_path, scan
from softsensor_cli.models.tabular import TablePredictor, Tabular, blocks

LARGE = 1000
PENALTIES = np.logspace(-3, 6, 28)


@dataclass(frozen=True)
class Linear(TablePredictor):
    coefficients: Floats
    intercept: float

    def apply(self, x: Floats) -> Floats:
        return np.einsum("ri,i->r", x, self.coefficients) + self.intercept  # `@` would first copy x as float64


def ridge_path(x: Floats, y: Floats, penalties: Floats) -> tuple[Floats, Floats]:
    """(penalty, input) coefficients and intercepts, from the smaller of the two Gram matrices."""
    centre = x.mean(axis=0, dtype=float)
    x, level = x - centre, y.mean()
    wide = x.shape[1] > len(x)
    gram, right = (x @ x.T, y - level) if wide else (x.T @ x, x.T @ (y - level))
    if len(penalties) == 1:
        gram[np.diag_indices_from(gram)] += penalties[0]
        solved = np.linalg.solve(gram, right)[None]
    else:
        values, vectors = np.linalg.eigh(gram)
        solved = (right @ vectors / (values.clip(0) + penalties[:, None])) @ vectors.T
    coefficients = solved @ x if wide else solved
    return coefficients, level - coefficients @ centre


def _best_on_path(x: Floats, y: Floats, folds: int, path: Callable[[Floats, Floats], tuple[Floats, Floats]]) -> int:
    # Past a thousand results and inputs, one held-out block decides as well as all, at a fraction of the time.
    splits = list(blocks(len(y), folds))[-1 if min(x.shape) > LARGE else 0 :]
    errors = 0.0
    for kept, held in splits:
        coefficients, intercepts = path(x[kept], y[kept])
        errors = errors + ((x[held] @ coefficients.T + intercepts - y[held, None]) ** 2).sum(axis=0)
    return int(np.argmin(errors))


class Mean(Method):
    """Uses no tag. With bias feedback it is a moving average of the results."""

    def fit(self, task: Task) -> Linear:
        return Linear(np.zeros(task.frame.width), float(task.train.value.mean()))


@dataclass(frozen=True)
class Ridge(Tabular):
    alpha: Positive | None = None
    folds: Folds = 5

    def tuned(self, x: Floats, y: Floats) -> "Ridge":
        if self.alpha is not None:
            return self
        if min(x.shape) > LARGE:  # the best penalty, noise over prior variance, hardly depends on the number of results
            x, y = x[some := spread_over(len(y), 3 * LARGE // 2)], y[some]
        best = _best_on_path(x, y, self.folds, lambda x, y: ridge_path(x, y, PENALTIES))
        return replace(self, alpha=float(PENALTIES[best]))

    def solve(self, x: Floats, y: Floats) -> Linear:
        coefficients, intercepts = ridge_path(x, y, np.array([self.alpha]))
        return Linear(coefficients[0], float(intercepts[0]))


@dataclass(frozen=True)
class PLS(Tabular):
    components: Count | None = None
    max_components: Count = 20
    folds: Folds = 10
    scans_all: ClassVar[bool] = True

    def tuned(self, x: Floats, y: Floats) -> "PLS":
        if self.components is not None:
            return self
        most = max(1, min(self.max_components, x.shape[1], len(y) * (self.folds - 1) // self.folds - 2))
        return replace(self, components=1 + _best_on_path(x, y, self.folds, lambda x, y: pls_path(x, y, most)))

    def solve(self, x: Floats, y: Floats) -> Linear:
        coefficients, intercepts = pls_path(x, y, self.components or 1)
        return Linear(coefficients[-1], float(intercepts[-1]))

    def drops(self, x: Floats, y: Floats, candidates: Floats, x_true: Floats, y_true: Floats) -> Floats:
        return scan(x, y, candidates, self.components or 1, x_true, y_true)


@dataclass(frozen=True)
class Averaged(Method):
    """A linear model that, past `inputs` tags times lags, sees averages over the lags."""

    model: Blueprint
    inputs: Count = 400

    def fit(self, task: Task) -> Linear:
        method, frame = self.model.build(), task.frame
        basis = lag_basis(frame.window, len(task.tags), frame.window, self.inputs)
        some = task.train[spread_over(len(task.train), 10_000)]
        x = averaged_rows(frame, some.row, basis)
        fitted = method.tuned(x, some.value).solve(x, some.value)
        return Linear((basis.T @ fitted.coefficients.reshape(len(basis), -1)).ravel(), fitted.intercept)
