"""A weighted sum of predictors that each see some of the inputs."""

from dataclasses import dataclass

from softsensor_cli.data.process import Floats, Rows
from softsensor_cli.models.tabular import TablePredictor


@dataclass(frozen=True)
class Views(TablePredictor):
    columns: list[Rows]
    predictors: list[TablePredictor]
    weights: Floats
    intercept: float

    def apply(self, x: Floats) -> Floats:
        parts = zip(self.weights, self.predictors, self.columns, strict=True)
        return sum(weight * predictor.apply(x[:, columns]) for weight, predictor, columns in parts) + self.intercept
