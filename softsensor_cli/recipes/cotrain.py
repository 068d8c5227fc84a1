"""Co-training of two learners on two views of the tags (Chen, Li and Shi 2023)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from softsensor_cli.bounds import Count, Folds, Whole
from softsensor_cli.data.process import Floats, Rows
from softsensor_cli.data.task import Task, spread_over
from softsensor_cli.errors import UserError, listed
from softsensor_cli.models.contract import Blueprint, Predictor
from softsensor_cli.models.cut import balanced_cut, cut_weight
from softsensor_cli.models.linear import Linear
from softsensor_cli.models.mic import mic_matrix
from softsensor_cli.models.tabular import TablePredictor, Tabular, blocks
from softsensor_cli.models.views import Views
from softsensor_cli.recipes.contract import Fit, Recipe
from softsensor_cli.recipes.supervised import as_method
from softsensor_cli.training.context import Context, Journal

MOST_CANDIDATE_VALUES = 2_000_000
MIC_WORK = 600_000
"""Pairs of tags times rows; past this MIC uses a seeded subset of the rows, but no fewer than 60."""
LEAST_DROP = 1e-12


@dataclass
class Learner:
    """One view's model, and its training set as it grows."""

    method: Tabular
    columns: Rows
    x: Floats
    y: Floats

    def __post_init__(self) -> None:
        self.true = self.x, self.y
        self.predictor = self.method.solve(self.x, self.y)

    def add(self, x: Floats, y: Floats) -> None:
        self.x, self.y = np.concatenate([self.x, x[:, self.columns]]), np.concatenate([self.y, y])
        self.predictor = self.method.solve(self.x, self.y)

    def best(self, candidates: Floats, free: Rows, pool: int, rng: np.random.Generator) -> int | None:
        """The free candidate whose pseudo-label most lowers this learner's error on the true labels."""
        if not self.method.scans_all:
            free = rng.choice(free, min(pool, len(free)), replace=False)
        drops = self.method.drops(self.x, self.y, candidates[np.ix_(free, self.columns)], *self.true)
        return int(free[drops.argmax()]) if drops.max() > LEAST_DROP else None


@dataclass(frozen=True)
class Cotrain(Recipe):
    views: Literal["mic", "halves"]
    combine: Literal["nnls", "mean"]
    rounds: Whole
    pool: Count
    folds: Folds

    def fit(self, model: Blueprint, task: Task, context: Context) -> Fit:
        if len(task.tags) < 2:
            raise UserError(f"recipe=cotrain needs at least 2 tags for its two views, and there is 1 ({task.tags[0]}).")
        if len(task.train) < self.folds:
            raise UserError(
                f"recipe=cotrain needs a training result for each of its {self.folds} folds, and there are "
                f"{len(task.train)}. Keep more results, or lower recipe.folds (and model.folds)."
            )
        method = as_method(model, task)
        if not isinstance(method, Tabular):
            raise UserError("recipe=cotrain needs a scikit-learn regressor or model=pls. Use recipe=supervised.")
        side = self._cut(task, context.journal)
        by_tag = np.tile(side, task.frame.window)
        lags = np.arange(len(by_tag), task.frame.width)
        views = [np.concatenate([np.flatnonzero(mask), lags]) for mask in (by_tag, ~by_tag)]
        return Fit(
            self._cotrain(method, views, task, context.journal),
            lambda merged: self._cotrain(method, views, merged, Journal(context.journal.progress)),
        )

    def _cut(self, task: Task, journal: Journal) -> Floats:
        tags = np.array(task.tags)
        side = np.arange(len(tags)) < (len(tags) + 1) // 2
        if self.views == "mic":
            most = int(np.clip(2 * MIC_WORK // len(tags) ** 2, 60, 2000))
            weights = mic_matrix(task.frame.values[task.train.row].astype(float), most, task.seed)
            journal.matrices["MIC"] = weights
            side = balanced_cut(weights)
            journal.figures["views/cut_weight"] = cut_weight(weights, side)
        journal.findings |= {"view 1": listed(tags[side], 100), "view 2": listed(tags[~side], 100)}
        return side

    def _cotrain(self, method: Tabular, views: list[Rows], task: Task, journal: Journal) -> Predictor:
        x, y = method.table(task)
        x = x.astype(float)
        learners = [Learner(method.tuned(x[:, view], y), view, x[:, view], y) for view in views]
        weights = self._weights(learners)
        rows = task.unlabelled
        rows = rows[spread_over(len(rows), max(MOST_CANDIDATE_VALUES // x.shape[1], 100))]
        candidates, val = task.frame.flat(rows).astype(float), task.frame.flat(task.val.row[:2000])
        free, rng = np.arange(len(candidates)), np.random.default_rng(task.seed)

        def combined() -> Views:
            return Views(views, [learner.predictor for learner in learners], weights)

        def record() -> None:
            for name, inputs, measured in (("train_rmse", x, y), ("val_rmse", val, task.val.value[:2000])):
                if len(measured):
                    error = np.sqrt(np.mean((combined().apply(inputs) - measured) ** 2)) * task.spread
                    journal.curves.setdefault(f"rounds/{name}", []).append(float(error))

        record()
        for number in range(self.rounds):
            journal.progress("co-training", number, self.rounds)
            offers = []
            for learner, other in (learners, learners[::-1]):
                if len(free) and (row := learner.best(candidates, free, self.pool, rng)) is not None:
                    free, line = free[free != row], candidates[row : row + 1]
                    offers.append((other, line, learner.predictor.apply(line[:, learner.columns])))
            if not offers:
                break
            for other, line, label in offers:
                other.add(line, label)
            record()
        journal.figures |= {"views/pseudo_labels": len(candidates) - len(free)}
        journal.figures |= {f"views/weight_{number}": float(weight) for number, weight in enumerate(weights, 1)}
        return _folded(combined(), x.shape[1])

    def _weights(self, learners: list[Learner]) -> Floats:
        """The paper's plain mean, or non-negative least squares on out-of-fold estimates of the true labels.

        The weights add up to one: a free scale costs more in variance than it gains, where results are few.
        """
        if self.combine == "mean":
            return np.full(2, 0.5)
        y = learners[0].y
        estimates = np.empty((len(y), 2))
        for kept, held in blocks(len(y), self.folds):
            for view, learner in enumerate(learners):
                estimates[held, view] = learner.method.solve(learner.x[kept], y[kept]).apply(learner.x[held])
        apart = estimates[:, 0] - estimates[:, 1]
        first = np.clip(apart @ (y - estimates[:, 1]) / (apart @ apart), 0, 1) if apart.any() else 0.5
        return np.array([first, 1 - first])


def _folded(views: Views, width: int) -> TablePredictor:
    """Linear views as one linear model, which is faster and can be exported."""
    coefficients, intercept = np.zeros(width), 0.0
    for weight, predictor, columns in zip(views.weights, views.predictors, views.columns, strict=True):
        if not isinstance(predictor, Linear):
            return views
        coefficients[columns] += weight * predictor.coefficients
        intercept += weight * predictor.intercept
    return Linear(coefficients, float(intercept))
