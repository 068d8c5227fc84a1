"""Pre-train one layer at a time, then fine-tune the whole network on the labelled rows."""

from dataclasses import dataclass

from softsensor_cli.bounds import Whole
from softsensor_cli.data.task import Task
from softsensor_cli.models.contract import Blueprint
from softsensor_cli.models.network import Objective, Pretrained
from softsensor_cli.recipes.contract import Fit, Recipe, shaped
from softsensor_cli.recipes.gradient import fit_networks
from softsensor_cli.training.context import Context


@dataclass(frozen=True)
class Layerwise(Recipe):
    pretrain_epochs: Whole

    def fit(self, model: Blueprint, task: Task, context: Context) -> Fit:
        def pretraining(network: Pretrained) -> list[tuple[Objective, int]]:
            return [(objective, self.pretrain_epochs) for objective in network.pretraining()]

        return fit_networks(shaped(model, task), task, context, pretraining)
