"""Locally weighted PLS (Kim et al. 2011): a new model for each row, on the results that are most like it."""

from dataclasses import dataclass

import numpy as np

from softsensor_cli.bounds import Count, Folds
from softsensor_cli.data.process import Floats
from softsensor_cli.data.task import Task, spread_over
from softsensor_cli.models.contract import Feedback, Method, Predictor, State
from softsensor_cli.models.kernel import squared_distances
from softsensor_cli.models.lags import averaged, averaged_rows, lag_basis
from softsensor_cli.models.tabular import blocks

MOST_INPUTS = 200
LOCALITIES = (0.25, 0.5, 1.0, 2.0, 8.0)
ROWS_AT_ONCE = 128


def local_path(queries: Floats, x: Floats, y: Floats, locality: float, components: int) -> Floats:
    """(component, query) estimates. A result weighs exp(-distance / (locality * the distances' deviation)).

    A PLS components equal A steps of conjugate gradients, which all queries take together.
    """
    weights = np.sqrt(squared_distances(queries, x))
    weights -= weights.min(axis=1, keepdims=True)
    weights /= -locality * weights.std(axis=1, keepdims=True) - 1e-12
    np.exp(weights, out=weights)
    weights /= weights.sum(axis=1, keepdims=True)
    centres, estimates, path = weights @ x, weights @ y, []
    direction = gradient = (weights * (y - estimates[:, None])) @ x
    size = np.einsum("qi,qi->q", gradient, gradient)
    least = 1e-14 * size + 1e-24
    for _ in range(components):
        scores = direction @ x.T
        scores -= np.einsum("qi,qi->q", direction, centres)[:, None]
        weighted = weights * scores
        step = (size > least) * size / (np.einsum("qr,qr->q", weighted, scores) + 1e-300)
        path.append(estimates := estimates + step * np.einsum("qi,qi->q", direction, queries - centres))
        gradient = gradient - step[:, None] * (weighted @ x)
        size, before = np.einsum("qi,qi->q", gradient, gradient), size
        direction = gradient + (size / (before + 1e-300))[:, None] * direction
    return np.stack(path)


@dataclass(frozen=True)
class Memory(Predictor):
    basis: Floats
    x: Floats
    y: Floats
    locality: float
    components: int
    most: int

    def local(self, queries: Floats, x: Floats, y: Floats) -> Floats:
        parts = (queries[first : first + ROWS_AT_ONCE] for first in range(0, len(queries), ROWS_AT_ONCE))
        return np.concatenate([local_path(part, x, y, self.locality, self.components)[-1] for part in parts])

    def estimate(self, windows: Floats, lags: Floats) -> Floats:
        return self.local(np.concatenate([averaged(windows, self.basis), lags], axis=1), self.x, self.y)

    def learner(self) -> "Remembering":
        return Remembering(self)


@dataclass(frozen=True)
class Remembering(Feedback):
    """New results join the memory, and the oldest leave it. A digest is (open loop, inputs)."""

    fitted: Memory

    def digest(self, state: State, windows: Floats, clock: Floats) -> Floats:
        x = averaged(windows, self.fitted.basis)
        return np.column_stack([self.fitted.local(x, self.fitted.x, self.fitted.y), x])

    def estimate(self, state: State, digest: Floats, windows: Floats) -> Floats:
        return self.fitted.local(digest[:, 1:], state["x"], state["y"]) if "x" in state else digest[:, 0]

    def observe(self, state: State, digest: Floats, value: float, fitted: bool) -> None:
        if not fitted:
            x, y, most = state.get("x", self.fitted.x), state.get("y", self.fitted.y), self.fitted.most
            state.update(x=np.vstack([x, digest[1:]])[-most:], y=np.append(y, value)[-most:])


@dataclass(frozen=True)
class LocalPLS(Method):
    max_components: Count = 8
    max_results: Count = 600
    averages: Count = 6
    folds: Folds = 5

    def fit(self, task: Task) -> Memory:
        frame, some = task.frame, task.train[spread_over(len(task.train), self.max_results)]
        basis = lag_basis(frame.window, len(task.tags), self.averages, MOST_INPUTS)
        x = np.concatenate([averaged_rows(frame, some.row, basis), frame.lags[some.row]], axis=1)
        y, most = some.value, min(self.max_components, x.shape[1])
        errors = np.zeros((len(LOCALITIES), most))
        for kept, held in blocks(len(y), self.folds):
            for number, locality in enumerate(LOCALITIES):
                errors[number] += np.square(local_path(x[held], x[kept], y[kept], locality, most) - y[held]).sum(axis=1)
        number, components = divmod(int(errors.argmin()), most)
        return Memory(basis, x, y, LOCALITIES[number], components + 1, self.max_results)
