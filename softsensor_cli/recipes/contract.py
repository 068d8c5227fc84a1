"""What a recipe is: a way to fit a model."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from softsensor_cli.data.task import Task
from softsensor_cli.models.contract import Blueprint, Predictor
from softsensor_cli.training.context import Context


@dataclass(frozen=True)
class Fit:
    predictor: Predictor
    """Fitted on the training period, with every choice made on validation."""
    refit: Callable[[Task], Predictor]
    """Fits again with those choices, on a task that has no validation period."""


class Recipe(ABC):
    @abstractmethod
    def fit(self, model: Blueprint, task: Task, context: Context) -> Fit: ...


def shaped(model: Blueprint, task: Task) -> Blueprint:
    """Offer a model's constructor what the data decides."""
    return model.given(
        tags=len(task.tags),
        window=task.frame.window,
        lags=task.frame.lags.shape[1],
        spacing=task.spacing,
        grades=len(task.grade_names),
        numeric=task.numeric,
        seed=task.seed,
        random_state=task.seed,
    )
