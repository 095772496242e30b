import pytest

from bot.demo import scratch, town_cache
from core.progress import silent
from core.settings import Settings
from tests.support import sample_places

SERVICES = ["nominatim_url", "overpass_url", "overture_url"]


@pytest.fixture
def invented(monkeypatch, tmp_path):
    """Each time that a town was invented. The village stands in for it."""
    jobs = []

    async def run_job(task, settings, progress):
        jobs.append(task)
        await sample_places.install(settings)

    monkeypatch.setattr(scratch, "run_job", run_job)
    monkeypatch.setattr(town_cache, "CACHE", tmp_path / "cache")
    return jobs


async def test_the_town_is_made_once_and_again_if_its_cache_is_damaged(settings, invented, tmp_path_factory):
    async def start():
        prepared = await scratch.prepare(settings, tmp_path_factory.mktemp("demo"), silent)
        assert prepared.folder.store.exists()
        return len(invented)

    assert (await start(), await start()) == (1, 1)
    [archive] = town_cache.CACHE.iterdir()
    archive.write_bytes(archive.read_bytes()[:1000])
    assert (await start(), await start()) == (2, 2)


@pytest.mark.parametrize("chosen", SERVICES)
async def test_it_knows_only_the_map_services_that_the_operator_set(tmp_path, invented, monkeypatch, chosen):
    for name in SERVICES:
        monkeypatch.delenv(f"DINECAST_{name.upper()}")
    monkeypatch.setenv(f"DINECAST_{chosen.upper()}", "http://127.0.0.1/mine")
    real = Settings(_env_file=None, data_dir=tmp_path / "data")
    demo = await scratch.prepare(real, tmp_path / "demo", silent)
    addresses = {name: getattr(demo, name) for name in SERVICES}
    assert addresses == dict.fromkeys(SERVICES, "off") | {chosen: "http://127.0.0.1/mine"}
    assert demo.map_refresh_days == 0
