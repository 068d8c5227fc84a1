"""A sensor's model with its scaling, for a runtime without Python."""

import json
import logging
import warnings
from importlib.util import find_spec
from pathlib import Path

import torch
from torch import Tensor, nn

from softsensor_cli.errors import UserError
from softsensor_cli.models.ensemble import Ensemble
from softsensor_cli.models.graders import Softmax
from softsensor_cli.models.isdae import Assessor, SparseAutoencoder
from softsensor_cli.models.linear import Linear
from softsensor_cli.models.network import Network
from softsensor_cli.paths import replacing
from softsensor_cli.sensor.scaling import LARGEST
from softsensor_cli.sensor.soft_sensor import SoftSensor


def _tensor(array: object) -> Tensor:
    return torch.tensor(array, dtype=torch.float32)


class Graph(nn.Module):
    """Maps (row, lag, tag) windows, and any lagged results, to open-loop estimates; all in engineering units."""

    def __init__(self, sensor: SoftSensor) -> None:
        super().__init__()
        predictor, self.scaling, self.numeric = sensor.predictor, sensor.scaling, sensor.grading.numeric
        self.model = predictor.classifier if isinstance(predictor, Assessor) else predictor
        if not isinstance(self.model, Ensemble | Linear | Softmax):
            raise UserError(
                "ONNX export covers the networks, ridge, pls, gscopls, copls and logistic, but not this sensor's "
                "model. Run it with softsensor predict or mlflow models serve, or train one of those."
            )
        self.networks = nn.ModuleList(self.model.networks if isinstance(self.model, Ensemble) else [])
        self.grades = isinstance(predictor, Assessor | Softmax)

    def forward(self, windows: Tensor, results: Tensor | None = None) -> tuple[Tensor, ...]:
        scaling, model, probabilities = self.scaling, self.model, []
        x = ((windows - _tensor(scaling.centre)) * _tensor(1 / scaling.spread)).clamp(-LARGEST, LARGEST)
        lags = x[:, 0, :0] if results is None else (results - scaling.target_centre) / scaling.target_spread
        if isinstance(model, Ensemble):
            estimate = model.run(Network.__call__, x, lags).mean(0)
            probabilities = [model.run(SparseAutoencoder.probabilities, x).mean(0)] if self.grades else []
        elif isinstance(model, Softmax):
            probabilities = [(x.flatten(1) @ _tensor(model.weights) + _tensor(model.intercepts)).softmax(1)]
            estimate = probabilities[0] @ _tensor(model.levels)
        else:
            assert isinstance(model, Linear)
            estimate = torch.cat([x.flatten(1), lags], dim=1) @ _tensor(model.coefficients) + model.intercept
        return (*[estimate * scaling.target_spread + scaling.target_centre] * self.numeric, *probabilities)


def write_onnx(sensor: SoftSensor, path: Path) -> dict[str, list[str]]:
    """Returns the names of the graph's inputs and outputs."""
    graph = Graph(sensor).eval()
    if not find_spec("onnxscript"):
        raise UserError("ONNX export needs the extra onnx. In the clone, run: pip install '.[onnx]'")
    example = {"windows": torch.zeros(3, sensor.window, len(sensor.tags))}
    if sensor.lagged_results:
        example["results"] = torch.zeros(3, sensor.lagged_results)
    names = {"inputs": list(example), "outputs": ["estimate"] * graph.numeric + ["probabilities"] * graph.grades}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        program = torch.onnx.export(
            graph, tuple(example.values()), input_names=names["inputs"], output_names=names["outputs"],
            dynamic_shapes=[{0: "row"} for _ in example], verbose=False,
        )  # fmt: skip
    assert program is not None
    about = {
        "tags": sensor.tags,
        "target": sensor.target,
        "grades": sensor.grading.names,
        "period_s": sensor.timing.period,
    }
    program.model.metadata_props.update({key: json.dumps(value) for key, value in about.items()})
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()  # stack traces, with the paths of this machine
    with replacing(path) as temporary:
        temporary.write_bytes(program.model_proto.SerializeToString())
    return names
