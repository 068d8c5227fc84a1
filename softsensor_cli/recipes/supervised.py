"""Fit on the labelled rows."""

from dataclasses import dataclass

from softsensor_cli.data.task import Task
from softsensor_cli.models.contract import Blueprint, Method
from softsensor_cli.models.tabular import Estimator
from softsensor_cli.recipes.contract import Fit, Recipe, shaped
from softsensor_cli.training.context import Context


def as_method(model: Blueprint, task: Task) -> Method:
    built = shaped(model, task).build()
    return built if isinstance(built, Method) else Estimator(built)


@dataclass(frozen=True)
class Supervised(Recipe):
    def fit(self, model: Blueprint, task: Task, context: Context) -> Fit:
        if hasattr(model.kind, "fit"):
            method = as_method(model, task)
            return Fit(method.fit(task), method.fit)
        from softsensor_cli.recipes.gradient import fit_networks  # PyTorch loads only for networks

        return fit_networks(shaped(model, task), task, context)
