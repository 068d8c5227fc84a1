"""Fit a network's members: any pre-training, then the whole on the labelled rows with early stopping."""

import copy
from collections.abc import Callable
from typing import Any

from softsensor_cli.data.task import Task
from softsensor_cli.models.contract import Blueprint, Predictor
from softsensor_cli.models.ensemble import Ensemble
from softsensor_cli.models.network import Network, Objective, build_members, member_groups, squared_error
from softsensor_cli.recipes.contract import Fit
from softsensor_cli.training.context import Context
from softsensor_cli.training.loop import Stage

Pretraining = Callable[[Any], list[tuple[Objective, int]]]
"""Gives a network's objectives for pre-training, each with its number of epochs."""


def regression(network: Network) -> Objective:
    trainable = [parameter for parameter in network.parameters() if parameter.requires_grad]
    return Objective("fit", trainable, lambda batch: squared_error(network(batch.windows, batch.lags), batch.y))


def fit_networks(
    model: Blueprint,
    task: Task,
    context: Context,
    pretraining: Pretraining = lambda network: [],
    objective: Callable[[Any], Objective] = regression,
) -> Fit:
    groups = member_groups(model, context.members)
    networks, starts = [], []
    for members in groups:
        scope = context if len(groups) == 1 else context.within(f"member_{members[0]}")
        network = build_members(model, task.seed, members)
        for step, epochs in pretraining(network):
            if epochs:
                Stage(network, members, step, task, scope).run([epochs] * len(members))
        start = copy.deepcopy(network)
        best_epochs = Stage(network, members, objective(network), task, scope).run()
        networks.append(network)
        starts.append((start, members, best_epochs, scope))

    def refit(merged: Task) -> Predictor:
        """From the same start, each member trains for as many epochs as validation gave it."""
        refitted = []
        for start, members, best_epochs, scope in starts:
            refitted.append(network := copy.deepcopy(start))
            Stage(network, members, objective(network), merged, scope.within("refit")).run(best_epochs)
        return Ensemble.of(model, context.members, refitted)

    return Fit(Ensemble.of(model, context.members, networks), refit)
