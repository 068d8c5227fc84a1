"""Autoencoder, classifier, both together; then a second autoencoder on the optimal rows, to name causes."""

from dataclasses import dataclass, replace

import numpy as np

from softsensor_cli.bounds import Count, Whole
from softsensor_cli.data.task import Task
from softsensor_cli.errors import UserError, listed
from softsensor_cli.models.contract import Blueprint, Predictor
from softsensor_cli.models.ensemble import Ensemble
from softsensor_cli.models.graders import grade_counts
from softsensor_cli.models.isdae import Assessor, SparseAutoencoder
from softsensor_cli.models.network import Objective, build_members
from softsensor_cli.recipes.contract import Fit, Recipe, shaped
from softsensor_cli.recipes.gradient import fit_networks
from softsensor_cli.training.context import Context
from softsensor_cli.training.loop import Stage

LEAST_SPREAD = 0.05
"""In units of a tag's overall deviation, so that a tag which is still when optimal does not take all blame."""


def _autoencoder(network: SparseAutoencoder) -> Objective:
    parts = (network.encoder, network.decoder, network.index)
    return Objective("autoencoder", [p for part in parts for p in part.parameters()], network.autoencoder_loss, "both")


def _together(network: SparseAutoencoder) -> Objective:
    parts = (network.encoder, network.classifier, network.index)
    return Objective("fit", [p for part in parts for p in part.parameters()], network.classifier_loss)


@dataclass(frozen=True)
class Cascade(Recipe):
    autoencoder_epochs: Whole
    classifier_epochs: Whole
    optimal_epochs: Count
    fewest_optimal: Count

    def fit(self, model: Blueprint, task: Task, context: Context) -> Fit:
        counts = grade_counts(task)
        if task.optimal < 0:
            raise UserError(
                f"causes are departures from the best grade. Set grades.optimal to one of: {listed(task.grade_names)}."
            )
        context.journal.findings["optimal grade"] = f"{task.grade_names[task.optimal]} (grades.optimal)"
        if counts[task.optimal] < self.fewest_optimal:
            raise UserError(
                f"only {counts[task.optimal]} of {counts.sum()} training results are "
                f'"{task.grade_names[task.optimal]}", '
                f"and the autoencoder that names causes needs {self.fewest_optimal} (recipe.fewest_optimal). "
                "Widen that grade with grades.limits, check grades.optimal, or train on more data."
            )
        weights = counts.mean() / counts
        model = shaped(model, task).given(limits=task.limits.tolist(), grade_weights=weights.tolist())

        def pretraining(network: SparseAutoencoder) -> list[tuple[Objective, int]]:
            classifier = Objective("classifier", [*network.classifier.parameters()], network.classifier_loss)
            return [(_autoencoder(network), self.autoencoder_epochs), (classifier, self.classifier_epochs)]

        fit = fit_networks(model, task, context, pretraining, _together)
        return Fit(
            self._assessor(fit.predictor, model, task, context.within("optimal")),
            lambda merged: self._assessor(fit.refit(merged), model, merged, context.within("refit/optimal")),
        )

    def _assessor(self, classifier: Predictor, model: Blueprint, task: Task, context: Context) -> Assessor:
        assert isinstance(classifier, Ensemble)
        optimal = task.train[task.grades(task.train) == task.optimal]
        seen = task.frame.values[optimal.row]
        centre, spread = seen.mean(axis=0), np.maximum(seen.std(axis=0), LEAST_SPREAD)
        task = replace(task, train=optimal, train_rows=optimal.row).with_frame(
            values=(task.frame.values - centre) / spread
        )
        members = range(context.members)
        network = build_members(model, task.seed, members)
        assert isinstance(network, SparseAutoencoder)
        Stage(network, members, _autoencoder(network), task, context).run([self.optimal_epochs] * len(members))
        return Assessor(classifier, Ensemble.of(model, context.members, [network]), centre, spread)
