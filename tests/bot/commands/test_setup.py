import pytest

from tests.support.chat import open_chat
from tests.support.fake_osm import CENTRE, hit, node, overpass, serve_maps

PLACES = [node(number, f"Kitchen {number}", number / 10) for number in range(1, 21)]
NAMESAKE = hit("Springfield, Far Away", 40, -89, importance=0.62)


@pytest.fixture
async def maps():
    async with serve_maps(elements=PLACES) as maps:
        yield maps


@pytest.fixture
async def chat(settings, maps):
    async with open_chat(maps.pointed_at(settings)) as chat:
        yield chat


async def test_it_says_hello_once_with_a_button_that_sets_it_up(chat, maps):
    sim = chat.sim
    await sim.join()
    assert "Hello" in chat.news()
    await sim.restart()
    await sim.join()
    assert not chat.news()
    assert "for admins" in await chat("ana: hello", "ben: [Choose the city] Copenhagen")
    assert "19 places" in await chat("ana: [Choose the city] Copenhagen 1.95km")
    assert "[Name places you love]" in (await chat("ana: [Get everyone started]")).public


@pytest.mark.parametrize("form", "!/")
async def test_a_radius_may_follow_the_city_in_either_form(chat, form):
    assert "19 places" in await chat(f"ana: {form}setup Copenhagen 1.95km")


async def test_a_city_is_asked_for_in_the_admins_language_or_else_the_servers(chat, maps):
    backend = chat.sim.backend
    backend.edit_guild(chat.sim.channel.guild.id, {"preferred_locale": "da"})
    backend.subscribers.insert(
        0, lambda event, sent: event == "INTERACTION_CREATE" and sent.update(locale="ja")
    )
    await chat("ana: /setup Atlantis", "wait 5s", "ana: !setup Atlantis")
    assert maps.languages == ["ja", "da"]


async def test_the_admin_chooses_among_namesakes(chat, maps):
    maps.cities["springfield"] = [NAMESAKE, hit("Springfield, Near By", *CENTRE, importance=0.6)]
    asked = await chat("ana: /setup Springfield radius:3km")
    assert asked.numbered == ["Springfield, Far Away", "Springfield, Near By"] and len(maps.requests) == 1
    assert "20 places within 3 km" in await chat("ana: [2.]")

    maps.cities["copenhagen"] += [NAMESAKE | {"importance": 0.3}]
    assert "20 places within 5 km" in await chat("wait 5s", "ana: !setup Copenhagen")
    assert (await chat("ana: [Not this one]")).numbered == ["Copenhagen, Denmark", "Springfield, Far Away"]


async def test_when_no_server_answers_it_says_what_to_do_next(chat, maps):
    maps.queries.append(500)
    failed = await chat("ana: !setup Copenhagen")
    assert "HTTP 500" in failed and "dinecast import osm FILE" in failed and "Asking" not in failed
    assert "20 places" in await chat("ana: [Try again]")


async def test_the_map_is_refreshed_rarely_and_only_from_a_whole_answer(chat, maps):
    async def after(days):
        """The open places, and the queries so far."""
        await chat.sim.restart(down_for=days * 86400)
        await chat("wait 20m")
        places = (await chat.sim.app.context(chat.sim.channel.guild.id)).catalog.places
        return sum(not place.closed for place in places), len(maps.requests) - 1

    await chat("ana: !setup Copenhagen")
    maps.queries.append(overpass(PLACES[:15]))
    maps.elements = PLACES[2:]
    chat.expected_errors += ["lacks 5 of 20"]
    assert [await after(days) for days in (89, 1, 7, 80)] == [(20, 1), (20, 2), (18, 3), (18, 3)]
