import pytest

from bot.demo import scratch, town_cache
from core.progress import silent
from core.settings import Settings
from tests.support import sample_places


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


async def test_it_keeps_the_map_services_and_never_asks_them_by_itself(tmp_path, invented, monkeypatch):
    monkeypatch.setenv("DINECAST_NOMINATIM_URL", "http://127.0.0.1/mine")
    real = Settings(_env_file=None, data_dir=tmp_path / "data")
    demo = await scratch.prepare(real, tmp_path / "demo", silent)
    assert (demo.nominatim_url, demo.map_refresh_days) == (real.nominatim_url, 0)


async def test_it_asks_overture_only_at_an_address_that_the_operator_set(tmp_path, invented, monkeypatch):
    monkeypatch.delenv("DINECAST_OVERTURE_URL")
    for name, given in (("off", {}), ("own", {"overture_url": "http://127.0.0.1/mine"})):
        real = Settings(_env_file=None, data_dir=tmp_path / "data", **given)
        demo = await scratch.prepare(real, tmp_path / name, silent)
        assert demo.overture_url == given.get("overture_url", "off")
