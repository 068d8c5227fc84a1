"""A weighted sum of predictors that each see some of the inputs."""

from dataclasses import dataclass

import numpy as np

from softsensor_cli.data.process import Floats, Rows
from softsensor_cli.models.tabular import TablePredictor


@dataclass(frozen=True)
class Views(TablePredictor):
    columns: list[Rows]
    predictors: list[TablePredictor]
    weights: Floats

    def apply(self, x: Floats) -> Floats:
        parts = zip(self.weights, self.predictors, self.columns, strict=True)
        return np.sum([weight * each.apply(x[:, columns]) for weight, each, columns in parts], axis=0)
