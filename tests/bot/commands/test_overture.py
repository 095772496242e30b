import pytest

from tests.support.chat import open_chat
from tests.support.fake_osm import node, serve_maps
from tests.support.fake_overture import THAI, record, serve_overture

MAPPED = [node(1, "Alba"), node(2, "Bruno", 0.5)]
DOUBTFUL = ["Corvo", "Dunya", "Elefant", "Fjord", "Gaucho"]
LISTED = [
    record(0, "Alba", category=THAI),
    record(9, "Zinnia", -1, -1),
    *(record(at, name, at / 2, 1, confidence=0.5) for at, name in enumerate(DOUBTFUL, 1)),
]


@pytest.fixture
async def maps():
    async with serve_maps(elements=MAPPED) as maps:
        yield maps


@pytest.fixture
async def overture():
    async with serve_overture(LISTED) as overture:
        yield overture


@pytest.fixture
async def chat(settings, maps, overture):
    async with open_chat(overture.pointed_at(maps.pointed_at(settings))) as chat:
        yield chat


async def test_either_source_is_enough_and_the_refresh_asks_the_one_that_failed(chat, maps, overture):
    maps.queries.append(500)
    said = await chat("ana: !setup Copenhagen")
    assert "7 places" in said and "Overture answered" in said and "OpenStreetMap: Overpass refused" in said

    overture.sent.clear()
    await chat.sim.restart(down_for=8 * 86400)
    alba = await chat("wait 20m", "ana: !place Alba")
    assert "OpenStreetMap contributors" in alba and "Overture Maps" in alba and not overture.sent


async def test_a_place_that_may_have_closed_is_offered_to_those_who_can_see_a_member_vouch(chat, overture):
    async def offered(name):
        return {place for place in DOUBTFUL if place in "".join((await chat(f"{name}: /recommend")).numbered)}

    overture.files.clear()
    said = await chat("ana: !setup Copenhagen")
    assert "2 places" in said and "OpenStreetMap answered" in said and "Overture refused" in said
    await chat("ana: !place add Gaucho", "ana: !rate Gaucho 5")
    overture.publish(LISTED)
    said = await chat("ana: !setup Copenhagen")
    assert (
        "8 places" in said and "4 may have closed" in said and "OpenStreetMap and Overture answered" in said
    )
    assert "May have closed" in await chat("cho: !place Corvo")
    assert "May have closed" in await chat("cho: !recommend Corvo")
    assert "Corvo may have closed" in await chat("cho: @Dinecast when is Corvo open?")
    assert "4 that may have closed" in await chat("cho: !status")
    assert await offered("cho") == {"Gaucho"} and await chat.stars("ana") == {"Gaucho": 5}

    assert "come up sooner" in await chat("ben: /rate Corvo 5", "ben: /want Dunya")
    assert await offered("cho") == {"Gaucho"} and await offered("ben") == {"Gaucho", "Dunya"}
    assert "May have closed" in await chat("cho: !place Corvo")
    ballot = await chat("ben: !pick friday 19:00", "cho: [Join]", "ben: [Start the vote]")
    assert "Zinnia" in ballot and not any(name in ballot for name in DOUBTFUL[:4])

    await chat("ana: !rate Corvo 4", "ana: !want Elefant", "ben: !suggest Fjord")
    assert "May have closed" not in await chat("cho: !place Corvo")
    await chat("ana: !unrate Corvo", "cho: !never Alba", "cho: !never Bruno")
    assert await offered("cho") == {"Gaucho", "Elefant", "Fjord"}
