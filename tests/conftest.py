import asyncio
import os
import pkgutil
from datetime import timedelta
from pathlib import Path

import hypothesis
import pytest

from core.settings import OFF, Settings

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"

# So that no test, nor any process that one starts, can reach the public map services.
os.environ.update(DINECAST_NOMINATIM_URL=OFF, DINECAST_OVERPASS_URL=OFF, DINECAST_OVERTURE_URL=OFF)
os.environ.update(DINECAST_ENCODER=OFF)  # only the encoder's own tests download it

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """Real data sets, which lie beside the project and never in it."""
    if not SHARED_DATA.is_dir():
        pytest.skip("../shared/data is absent")
    return SHARED_DATA


@pytest.fixture
def settings(tmp_path):
    """Defaults, with an empty data folder and no map services."""
    return Settings(_env_file=None, data_dir=tmp_path / "data")


@pytest.fixture
def long_waits(monkeypatch):
    """Weeks pass cheaply, since the bot cleans up and looks for training to do only twice a day."""
    monkeypatch.setattr("bot.framework.scheduler.MAINTAIN_EVERY", timedelta(hours=12))


@pytest.fixture
def training_in_process(monkeypatch):
    """The bot and the demo train on a thread, which saves a child process its seconds of imports."""

    async def run_job(task, settings, progress, **options):
        return str(await asyncio.to_thread(pkgutil.resolve_name(task), settings, **options))

    for module in ("core.services.retraining", "bot.demo.scratch"):
        monkeypatch.setattr(f"{module}.run_job", run_job)


def pytest_terminal_summary(terminalreporter):
    if not (SHARED_DATA / "discord-openapi.json").exists():
        terminalreporter.write_line("Requests were not checked against Discord's OpenAPI specification:")
        terminalreporter.write_line("../shared/data/discord-openapi.json is absent.")
