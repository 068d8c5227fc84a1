from pathlib import Path

import pytest
from hypothesis import settings

SHARED = Path(__file__).parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of public data sets, example exports and MIC reference values beside the clone."""
    if not SHARED.is_dir():
        pytest.skip("../shared is absent")
    return SHARED
