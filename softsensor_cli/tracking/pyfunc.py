"""A sensor as an MLflow model. It is saved as code beside the sensor folder, so nothing is pickled."""

from importlib.metadata import version
from pathlib import Path

import mlflow.pyfunc

from softsensor_cli import __version__


def save_model(sensor: Path, folder: Path, model_module: str) -> None:
    # Named versions spare MLflow three seconds of inference, which would record a local "+cpu" build.
    pinned = [f"{name}=={version(name).partition('+')[0]}" for name in ("mlflow", "torch", "scikit-learn")]
    mlflow.pyfunc.save_model(
        folder,
        python_model=str(Path(__file__).with_name("served.py")),
        artifacts={"sensor": str(sensor)},
        model_config={"allow": [model_module]},
        pip_requirements=[f"softsensor-cli=={__version__}", *pinned],
        signature=False,
    )
