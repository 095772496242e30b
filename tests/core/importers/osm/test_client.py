import asyncio
import json

import pytest
from aiohttp import web

from core.errors import DinecastError
from core.importers.osm import client as osm_client
from core.importers.osm import overpass as osm_overpass
from core.importers.osm import service
from core.importers.osm.client import OpenStreetMap
from core.importers.osm.nominatim import Location
from core.places.area import Area
from core.settings import Settings
from core.store.database import open_database
from core.store.listings import load_catalog
from tests.support.fake_osm import CENTRE, HANG, boxes_of, node, overpass, serve_maps

HERE, REGION = Area("Copenhagen", *CENTRE, 3), Area("Around Copenhagen", *CENTRE, 20)
TIMED_OUT = overpass([node(1, "Alba")], remark="runtime error: Query timed out")


@pytest.fixture
async def maps():
    async with serve_maps(elements=[node(1, "Alba")]) as maps:
        yield maps


@pytest.fixture
async def mirror():
    async with serve_maps(elements=[node(2, "Bruno")]) as mirror:
        yield mirror


@pytest.fixture
def client(settings, maps):
    return OpenStreetMap(
        maps.pointed_at(settings).model_copy(update={"contact": "op@example.org"}), sleep=maps.sleep
    )


@pytest.fixture
def fetch(maps, monkeypatch):
    """The names in the replies for an area. The clock stands still."""
    monkeypatch.setattr(service, "monotonic", lambda: 100.0)
    services = {}

    async def fetch(area, *fakes, timeout_s=60):
        urls = [f"{fake.url}/api/interpreter" for fake in fakes or [maps]]
        for url in urls:
            services.setdefault(url, service.Service("Overpass", url, "test", maps.sleep, 0, timeout_s))
        replies = osm_overpass.fetch([services[url] for url in urls], area)
        return [found["tags"]["name"] async for reply in replies for found in json.loads(reply)["elements"]]

    return fetch


async def stored_names(settings):
    async with open_database(settings.folder) as db:
        return sorted(place.name for place in await load_catalog(db))


async def test_locating_says_who_asks_and_in_what_language_and_remembers(client, maps):
    assert await client.locate("Copenhagen", "da") == [Location("Copenhagen, Denmark", *CENTRE, 0.7)]
    await client.locate(" COPENHAGEN ", "da")
    with pytest.raises(DinecastError, match="no such city"):
        await client.locate("Nowhere&limit=50")
    assert [query for _, _, query in maps.requests] == ["Copenhagen", "Nowhere&limit=50"]
    assert maps.languages == ["da", "en"]
    assert all(agent.startswith("Dinecast/") and "op@example.org" in agent for _, agent, _ in maps.requests)


async def test_nominatim_gets_a_second_between_requests(client, maps, monkeypatch):
    monkeypatch.setattr(service, "monotonic", lambda: 100.0)
    await asyncio.gather(*map(client.locate, "abc"), return_exceptions=True)
    assert (maps.waits, maps.most_at_once) == ([1, 1], 1)


async def test_overpass_gets_one_query_at_a_time_for_a_box_of_restaurants_and_landmarks(fetch, maps):
    await asyncio.gather(*(fetch(HERE) for _ in range(3)))
    query = maps.requests[0][2]
    assert maps.most_at_once == 1 and "around" not in query
    assert all(part in query for part in ('nwr["amenity"', "out center", '"place"', '"railway"', '"highway"'))
    assert boxes_of(query) == [pytest.approx((55.6491, 12.5205, 55.7031, 12.6161), abs=1e-4)] * 4


async def test_a_busy_server_is_left_alone_for_as_long_as_it_asks(fetch, maps):
    maps.queries += [429, web.Response(status=429, headers={"Retry-After": "45"})]
    assert await fetch(HERE) == ["Alba"]
    assert maps.waits == [30, 45]
    maps.queries.append(web.Response(status=429, headers={"Retry-After": "3600"}))
    for _ in range(2):
        with pytest.raises(DinecastError, match="busy"):
            await fetch(HERE)
    assert (len(maps.requests), maps.waits) == (4, [30, 45])


@pytest.mark.parametrize("failure", [504, 429, 403, TIMED_OUT, overpass([]), {"elements": None, "remark": 1}])
async def test_the_next_server_is_asked_at_once(fetch, maps, mirror, failure):
    maps.queries.append(failure)
    assert await fetch(HERE, maps, mirror) == ["Bruno"]
    assert (len(maps.requests), maps.waits) == (1, [])


async def test_a_server_that_failed_is_not_asked_first_for_the_other_parts(fetch, maps, mirror):
    maps.queries.append(500)
    mirror.queries += [overpass([node(2, "Bruno")])] * 4
    assert await fetch(Area("Zealand", *CENTRE, 50), maps, mirror) == ["Bruno"] * 4
    assert len(maps.requests) == 1


async def test_a_server_that_hung_is_not_asked_first_next_time(fetch, maps, mirror):
    await fetch(HERE, mirror)  # so that only the first server has the short time-out
    maps.queries.append(HANG)
    for _ in range(2):
        assert await fetch(HERE, maps, mirror, timeout_s=0.5) == ["Bruno"]
    assert len(maps.requests) == 1


async def test_when_all_fail_each_cause_is_named(fetch, maps, mirror):
    maps.queries += [504] * 3
    mirror.queries.append(403)
    with pytest.raises(DinecastError, match=r"is busy\. .* HTTP 403"):
        await fetch(HERE, maps, mirror)
    assert (len(maps.requests), len(mirror.requests)) == (3, 1)


def test_naming_a_server_leaves_out_the_public_ones(monkeypatch):
    assert Settings(_env_file=None).overpass_urls == []
    monkeypatch.setenv("DINECAST_OVERPASS_URL", "http://127.0.0.1/mine")
    assert Settings(_env_file=None).overpass_urls == ["http://127.0.0.1/mine"]
    monkeypatch.delenv("DINECAST_OVERPASS_URL")
    assert len(Settings(_env_file=None).overpass_urls) == 2


async def test_an_area_too_large_for_one_reply_is_split_and_imported_whole(settings, client, maps):
    spots = {"Middle": (0, 0), "North": (19, 1), "South": (-12, -12), "Past the circle": (19, 19)}
    maps.elements = [node(number, name, *spots[name]) for number, name in enumerate(spots, 1)]
    maps.queries.append(TIMED_OUT)
    assert "3 places (3 new)" in await client.import_area(REGION)
    assert await stored_names(settings) == ["Middle", "North", "South"] and len(maps.requests) == 5
    streets = [boxes_of(query)[3] for _, _, query in maps.requests[1:]]
    assert [north - south for south, _, north, _ in streets] == [pytest.approx(8 / 111.2, abs=1e-3)] * 4


@pytest.mark.parametrize(
    ("area", "replies", "cause"),
    [
        (HERE, [429, 504, 429], "busy"),
        (HERE, [web.Response(text="<html>runtime error</html>")], "no map data"),
        (HERE, [web.Response(text='{"elements": [{"tags": {"amenity"')], "no map data"),
        (HERE, [TIMED_OUT], "did not finish"),
        (REGION, [TIMED_OUT, overpass([node(1, "Alba")]), 500], "HTTP 500"),
        (Area("Zealand", *CENTRE, 50), [TIMED_OUT] * 40, "too large"),
        (
            HERE,
            [overpass([node(1, "A") | {"tags": {"name": "Centrum", "place": "suburb"}}])],
            "no named rest",
        ),
    ],
)
async def test_a_failure_is_told_plainly_and_imports_nothing(settings, client, maps, area, replies, cause):
    maps.queries += replies
    with pytest.raises(DinecastError, match=cause):
        await client.import_area(area)
    assert not await stored_names(settings)


async def test_a_silent_absent_or_unnamed_service_is_told_plainly(settings, client, maps, fetch, monkeypatch):
    maps.queries += [HANG, HANG]
    with pytest.raises(DinecastError, match="in time"):
        await fetch(HERE, timeout_s=0.05)
    monkeypatch.setattr(osm_client, "LONGEST_FETCH_S", 0.05)
    with pytest.raises(DinecastError, match="took over"):
        await client.import_area(HERE)
    async with serve_maps() as gone:
        pass
    with pytest.raises(DinecastError, match="could not be reached"):
        await OpenStreetMap(gone.pointed_at(settings)).locate("Copenhagen")
    with pytest.raises(DinecastError, match="are off here"):
        await OpenStreetMap(settings).locate("Copenhagen")


async def test_limits_of_size_are_kept(client, maps, monkeypatch):
    with pytest.raises(DinecastError, match="at most 50 km"):
        await client.import_area(Area("Denmark", *CENTRE, 400))
    with pytest.raises(DinecastError, match="200 characters"):
        await client.locate("x" * 201)
    assert not maps.requests
    monkeypatch.setattr(service, "LARGEST_REPLY_BYTES", 10)
    with pytest.raises(DinecastError, match="reply is over"):
        await client.import_area(HERE)
