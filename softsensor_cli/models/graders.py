"""The baselines for grading: logistic regression, and kernel total PLS."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from softsensor_cli.bounds import Count, Positive
from softsensor_cli.data.process import Floats, Rows
from softsensor_cli.data.task import Task, spread_over
from softsensor_cli.errors import UserError
from softsensor_cli.models.contract import Grader, Method
from softsensor_cli.models.kernel import KernelExpansion, squared_distances, usual_gamma


def grade_counts(task: Task) -> Rows:
    """The number of training results in each grade, of which none may be empty."""
    counts = np.bincount(task.grades(task.train), minlength=len(task.grade_names))
    if not counts.all():
        found = ", ".join(f"{name}: {count}" for name, count in zip(task.grade_names, counts, strict=True))
        remedy = "Move or drop a limit in grades.limits, or train" if task.numeric else "Train"
        raise UserError(f"a grade has no training rows ({found}). {remedy} on a period that has every grade.")
    return counts


def _examples(task: Task, most: int) -> tuple[Floats, Floats, Rows]:
    """Inputs, index and grade of at most about `most` results, with a rare grade kept whole."""
    grades, share = task.grades(task.train), max(most // len(grade_counts(task)), 1)
    by_grade = [np.flatnonzero(grades == grade) for grade in range(len(task.grade_names))]
    some = np.sort(np.concatenate([each[spread_over(len(each), share)] for each in by_grade]))
    kept = some if len(grades) > most else np.arange(len(grades))
    return task.frame.flat(task.train.row[kept]).astype(float), task.train.value[kept], grades[kept]


def _means(values: Floats, grades: Rows) -> Floats:
    return np.stack([values[grades == grade].mean(axis=0) for grade in range(grades.max() + 1)])


@dataclass(frozen=True)
class Softmax(Grader):
    weights: Floats
    intercepts: Floats
    levels: Floats
    """Each grade's mean index; the estimate is their mean, weighted by probability."""

    def probabilities(self, windows: Floats) -> Floats:
        return softmax(windows.reshape(len(windows), -1) @ self.weights + self.intercepts, axis=1)

    def estimate(self, windows: Floats, lags: Floats) -> Floats:
        return self.probabilities(windows) @ self.levels


@dataclass(frozen=True)
class Logistic(Method):
    C: Positive = 10.0
    max_results: Count = 50_000

    def fit(self, task: Task) -> Softmax:
        from sklearn.linear_model import LogisticRegression

        x, y, grades = _examples(task, self.max_results)
        fitted = LogisticRegression(C=self.C, class_weight="balanced", max_iter=2000).fit(x, grades)
        # For two grades scikit-learn gives the second's score alone; the first's is zero.
        missing = len(task.grade_names) - len(fitted.coef_)
        weights, intercepts = np.pad(fitted.coef_.T, ((0, 0), (missing, 0))), np.pad(fitted.intercept_, (missing, 0))
        return Softmax(weights, intercepts, _means(y, grades))


def kernel_pls(kernel: Floats, y: Floats, components: int) -> list[tuple[Floats, Floats]]:
    """Weights on the uncentred kernel and intercepts, for each number of components (Rosipal and Trejo 2001)."""
    means, level = kernel.mean(axis=0), y.mean(axis=0)
    centred = kernel - means - means[:, None] + means.mean()
    residual, scores, duals = y - level, np.empty((len(y), 0)), np.empty((len(y), 0))
    path: list[tuple[Floats, Floats]] = []
    for _ in range(components):
        mapped = centred @ residual
        direction = np.linalg.eigh(residual.T @ mapped)[1][:, -1]
        score = mapped @ direction
        score -= scores @ (scores.T @ score)
        if path and np.linalg.norm(score) < 1e-8:
            path.append(path[-1])
            continue
        scores = np.column_stack([scores, score / np.linalg.norm(score)])
        duals = np.column_stack([duals, residual @ direction])
        residual = residual - np.outer(scores[:, -1], scores[:, -1] @ residual)
        weights = duals @ np.linalg.lstsq(scores.T @ centred @ duals, scores.T @ (y - level))[0]
        path.append((weights, level - means @ weights))
    return path


@dataclass(frozen=True)
class NearestCentre(Grader):
    """A grade's probability is the inverse distance to its centre, in the scores that predict the index."""

    scores: KernelExpansion
    centres: Floats

    def probabilities(self, windows: Floats) -> Floats:
        scores = self.scores.apply(windows.reshape(len(windows), -1))
        closeness = 1 / (np.linalg.norm(scores[:, None] - self.centres, axis=2) + 1e-9)
        return closeness / closeness.sum(axis=1, keepdims=True)

    def estimate(self, windows: Floats, lags: Floats) -> Floats:
        return self.scores.estimate(windows, lags)[:, 0]


@dataclass(frozen=True)
class KernelTotalPLS(Method):
    max_components: Count = 20
    max_results: Count = 2000

    def fit(self, task: Task) -> NearestCentre:
        x, index, grades = _examples(task, self.max_results)
        y = index[:, None] if task.numeric else np.eye(len(task.grade_names))[grades]
        distances = squared_distances(x, x)
        # Every fourth of forty stretches is held out: one block could hold a whole grade.
        held = np.arange(len(y)) * min(40, len(y)) // len(y) % 4 == 3
        trials = []
        for gamma in usual_gamma(x) * np.array([0.03, 0.1, 0.3, 1.0]):
            kernel = np.exp(-gamma * distances[:, ~held])
            for count, (weights, intercept) in enumerate(kernel_pls(kernel[~held], y[~held], self.max_components), 1):
                trials.append((np.sum((kernel[held] @ weights + intercept - y[held]) ** 2), count, gamma))
        _, count, gamma = min(trials)
        scores = KernelExpansion(x, *kernel_pls(np.exp(-gamma * distances), y, count)[-1], float(gamma))
        return NearestCentre(scores, _means(scores.apply(x), grades))
