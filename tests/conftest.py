import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from softsensor_cli.program import spare_the_collector
from tests.support import EXAMPLE_DATA

SHARED = Path(__file__).parents[2] / "shared"

spare_the_collector()
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")
os.environ.pop("MLFLOW_TRACKING_URI", None)
os.environ |= {"ORT_DISABLE_TELEMETRY": "1", "MLFLOW_DISABLE_TELEMETRY": "true", "no_proxy": "127.0.0.1,localhost"}


@pytest.fixture(scope="session")
def new_store(tmp_path_factory):
    """A real, empty store to copy, which is quicker than creating one for each test."""
    from softsensor_cli.tracking.store import create_store

    create_store(file := tmp_path_factory.mktemp("store") / "mlflow.db")
    return file


@pytest.fixture
def here(tmp_path, monkeypatch, new_store):
    """An empty working folder, with an empty store in `outputs`."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "outputs").mkdir()
    shutil.copy(new_store, tmp_path / "outputs")
    return tmp_path


@pytest.fixture(scope="session")
def example_run(tmp_path_factory):
    """The folder of a run of ridge on the example export."""
    import softsensor_cli

    folder = tmp_path_factory.mktemp("example")
    softsensor_cli.train([*EXAMPLE_DATA, "model=ridge", f"output_dir={folder}"])
    return (folder / "latest").resolve()


@pytest.fixture(scope="session")
def shared():
    """The folder of public data sets, example exports and MIC reference values beside the clone."""
    if not SHARED.is_dir():
        pytest.skip("../shared is absent")
    return SHARED
