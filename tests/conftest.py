from pathlib import Path

import hypothesis
import pytest

from core.settings import Settings

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """Real data sets, which lie beside the project and never in it."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder


@pytest.fixture
def settings(tmp_path):
    """Defaults, with an empty data folder and map services that lead nowhere."""
    nowhere = "http://127.0.0.1:9"
    return Settings(_env_file=None, data_dir=tmp_path / "data", nominatim_url=nowhere, overpass_url=nowhere)
