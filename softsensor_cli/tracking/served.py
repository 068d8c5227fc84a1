"""The code of the MLflow model: each request is a table of consecutive rows, estimated from a fresh start."""

from typing import Any

import mlflow
import pandas as pd
from mlflow.exceptions import MlflowException

import softsensor_cli


class ServedSensor(mlflow.pyfunc.PythonModel):  # type: ignore[name-defined]
    def load_context(self, context: Any) -> None:
        self.sensor = softsensor_cli.load(context.artifacts["sensor"], context.model_config["allow"])

    def predict(self, context: Any, model_input: pd.DataFrame, params: Any = None) -> pd.DataFrame:
        try:
            return self.sensor.predict(pd.DataFrame(model_input))
        except softsensor_cli.UserError as error:
            raise MlflowException.invalid_parameter_value(str(error)) from None


mlflow.models.set_model(ServedSensor())
