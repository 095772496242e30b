import asyncio
import random

import polars as pl
import pytest
from aiohttp import web

from core.errors import DinecastError
from core.importers.overture.download import BUCKET_URL, download, files_url
from core.progress import silent
from core.settings import OVERTURE_URL
from tests.support.fake_osm import CENTRE
from tests.support.fake_overture import FOLDER, RELEASE, record, serve_overture

HERE = {"name": "Copenhagen", "latitude": CENTRE[0], "longitude": CENTRE[1], "radius_km": 4.5}
NEAR, FAR = (f"{FOLDER}/part-{number}.zstd.parquet" for number in (0, 1))
INDEX = f"{RELEASE}/collections.parquet"
_chance = random.Random(0)
COUNTRY = pl.DataFrame([record(km, _chance.randbytes(500).hex(), km) for km in range(-2000, 2000)])


@pytest.fixture
async def overture():
    async with serve_overture(COUNTRY, [record(0, "Far", 0, 900)], row_group_size=200) as overture:
        yield overture


@pytest.fixture
def fetch(settings, overture, tmp_path):
    async def fetch():
        release = await asyncio.to_thread(
            download, overture.pointed_at(settings), silent, HERE, tmp_path / "out"
        )
        return release, pl.read_parquet(tmp_path / "out")["id"].to_list()

    return fetch


async def test_only_the_files_and_row_groups_that_the_area_needs_are_read(fetch, overture):
    assert await fetch() == (RELEASE, [f"gers-{km}" for km in range(-4, 5)])
    assert overture.sent.keys() == {"catalog.json", INDEX, NEAR}  # and not the link that the index gives
    assert overture.sent[NEAR] < len(overture.files[NEAR]) / 4


def test_the_host_of_the_files_comes_from_the_settings_alone(settings):
    hosts = [
        files_url(settings.model_copy(update={"overture_url": url}))
        for url in (OVERTURE_URL, "http://127.0.0.1/")
    ]
    assert hosts == [BUCKET_URL, "http://127.0.0.1"]


@pytest.mark.parametrize(
    ("path", "reply", "message"),
    [
        ("catalog.json", b"<html>", "form that is unknown"),
        ("catalog.json", b'{"latest": "next/one"}', "form that is unknown"),
        ("catalog.json", 503, "Overture is busy"),
        (INDEX, None, f"release {RELEASE} .* HTTP 404"),
        (INDEX, b"PAR1", "cut short"),
        (NEAR, None, f"release {RELEASE} .* HTTP 404"),
        (NEAR, 302, "HTTP 302"),
        (NEAR, b"PAR1" * 100, "is cut short"),
    ],
    ids=lambda value: str(value)[-20:],
)
async def test_a_broken_or_vanished_release_is_explained(fetch, overture, path, reply, message):
    is_status = isinstance(reply, int)
    overture.files[path] = web.Response(status=reply, headers={"Location": "/moved"}) if is_status else reply
    with pytest.raises(DinecastError, match=message):
        await fetch()
    assert "moved" not in overture.sent


async def test_a_range_that_is_cut_short_is_no_answer(fetch, overture):
    overture.cut_short = True
    with pytest.raises(DinecastError, match="is cut short"):
        await fetch()


async def test_a_release_without_confidence_is_refused(fetch, overture):
    overture.publish(COUNTRY.drop("confidence"))
    with pytest.raises(DinecastError, match="no field confidence"):
        await fetch()
