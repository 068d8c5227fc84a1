"""Rounds of ever denser pseudo-labels from the nearest labelled rows (Yang, Wang and Wang)."""

from dataclasses import dataclass, replace

import numpy as np
from sklearn.neighbors import NearestNeighbors

from softsensor_cli.bounds import Count, Positive, Weight, Whole
from softsensor_cli.data.process import Results
from softsensor_cli.data.task import Task, joined, spread_over
from softsensor_cli.models.contract import Blueprint
from softsensor_cli.recipes.contract import Fit, Recipe
from softsensor_cli.recipes.supervised import Supervised
from softsensor_cli.training.context import Context

MOST_PSEUDO_LABELS = 20_000


def spacings(label_spacing: int, rounds: int) -> list[int]:
    """T' = max(1, floor(T / (k + 1))) for round k = 0, 1, ..., skipping repeats."""
    return sorted({max(1, label_spacing // (k + 1)) for k in range(label_spacing)}, reverse=True)[: rounds + 1]


def pseudo_labels(task: Task, spacing: int, neighbours: int, sigma: float) -> Results:
    """For every `spacing`-th unlabelled training row, the Gaussian-weighted mean of its nearest results."""
    rows = task.unlabelled[::spacing]
    rows = rows[spread_over(len(rows), MOST_PSEUDO_LABELS)]
    if not len(rows):
        return task.train[:0]
    values = task.frame.values
    span = np.ptp(values[task.train_rows], axis=0)
    span[span == 0] = 1
    search = NearestNeighbors(n_neighbors=min(neighbours, len(task.train))).fit(values[task.train.row] / span)
    distances, nearest = search.kneighbors(values[rows] / span)
    # Relative to the nearest, whose weight is then 1: the weights cannot all underflow.
    weights = np.exp((distances[:, :1] ** 2 - distances**2) / (2 * sigma**2))
    labels = (weights * task.train.value[nearest]).sum(axis=1) / weights.sum(axis=1)
    return Results(rows, labels, None if task.train.known is None else rows + 1)


@dataclass(frozen=True)
class PseudoLabel(Recipe):
    rounds: Whole
    delta: Weight
    neighbours: Count
    sigma: Positive

    def fit(self, model: Blueprint, task: Task, context: Context) -> Fit:
        journal, fits, errors = context.journal, [], []
        plan = spacings(task.spacing, self.rounds)

        def labelled(task: Task, number: int) -> Task:
            """Round 0 has no pseudo-labels, so that the recipe can find that they do not help."""
            if number == 0:
                return task
            return replace(
                task, train=joined(task.train, pseudo_labels(task, plan[number], self.neighbours, self.sigma))
            )

        for number, spacing in enumerate(plan):
            fit = Supervised().fit(
                model.given(spacing=spacing), labelled(task, number), context.within(f"round_{number}")
            )
            fits.append(fit)
            errors.append(float(np.sqrt(np.mean((fit.predictor.over(task.frame, task.val.row) - task.val.value) ** 2))))
            if number and abs(errors[-1] - errors[-2]) < self.delta:
                break
        kept = int(np.argmin(errors))
        journal.curves[f"{context.scope}rounds/val_rmse"] = [error * task.spread for error in errors]
        journal.figures |= {f"rounds/spacing_{number}": plan[number] for number in range(len(errors))}
        journal.figures |= {f"rounds/val_rmse_{number}": error * task.spread for number, error in enumerate(errors)}
        journal.figures["rounds/kept"] = kept
        labels = f"a pseudo-label every {plan[kept]} unlabelled rows" if kept else "no pseudo-labels"
        journal.findings["pseudo-labelling"] = f"kept round {kept} of 0-{len(errors) - 1}, with {labels}"
        return Fit(fits[kept].predictor, lambda merged: fits[kept].refit(labelled(merged, kept)))
