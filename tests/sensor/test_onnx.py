import numpy as np
import onnxruntime
import pytest

from softsensor_cli import UserError
from softsensor_cli.sensor.onnx import write_onnx
from tests.support import ROOT, fitted, quick


@pytest.mark.parametrize("model", ["ridge", "gscopls", "logistic", "ssddfnn", "hnn", "tscnn", "cdbn", "isdae", "narx"])
def test_onnx_runtime_reproduces_the_open_loop_estimates(model, tmp_path):
    study, trained = fitted(quick(model))
    sensor, rows, file = trained.sensor, np.arange(100, 117), tmp_path / "sensor.onnx"
    write_onnx(sensor, file)
    inputs = {"windows": study.data.values[rows[:, None] + np.arange(1 - sensor.window, 1)].astype(np.float32)}
    if model == "narx":
        inputs["results"] = study.scaling.in_units(trained.task.frame.lags[rows])
    expected = sensor.replay(study.data, study.visible)["estimate" if model == "narx" else "open_loop"][rows]
    session = onnxruntime.InferenceSession(file)
    np.testing.assert_allclose(session.run(["estimate"], inputs)[0], expected, atol=1e-3)
    one_row = {name: values[:1] for name, values in inputs.items()}
    np.testing.assert_allclose(session.run(["estimate"], one_row)[0], expected[:1], atol=1e-3)
    assert str(ROOT).encode() not in file.read_bytes()


def test_other_models_are_refused_with_what_to_use(tmp_path):
    with pytest.raises(UserError, match="networks, ridge, pls"):
        write_onnx(fitted(quick("trees"))[1].sensor, tmp_path / "sensor.onnx")
