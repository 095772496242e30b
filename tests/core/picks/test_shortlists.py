"""Shortlists as a person would judge them. `pytest -s` prints the three months' lists."""

import asyncio
import random
from datetime import timedelta

import numpy as np
import pytest

from core.diner import Preferences
from core.importers.osm.importer import import_osm
from core.picks import reasons, suitability, voting
from core.places.landmarks import Landmark
from core.places.place import Correction, Diet
from core.progress import silent
from core.services import own_ratings, preferences, wants
from core.store import members, servers
from tests.support import sample_places
from tests.support.sample_places import entry

FRIENDS = [11, 12, 13, 14, 15, 16]
LIMITS = {11: "diet:vegetarian", 12: "diet:gluten-free", 13: "budget:2"}
CUISINES = ["thai", "indian", "pizza", "sushi", "mexican", "steak", "french", "burgers", "greek", "chinese"]
WEEKS = 13


def small_city():
    """130 invented places with few facts, as a map has them, and a late-night chain at the very centre."""
    chance = random.Random(0)
    hours = [None, "Mo-Su 11:00-23:00", "Mo-Su 17:00-23:00", "Mo-Su 17:00-23:00", "Mo-Fr 08:00-16:00"]
    places = []
    for number in range(120):
        cuisine = chance.choice(CUISINES)
        diets = {
            diet: chance.random() < 0.5
            for diet in (Diet.VEGETARIAN, Diet.GLUTEN_FREE)
            if chance.random() < 0.25
        }
        serves = frozenset(diet for diet, served in diets.items() if served)
        facts = (chance.choice([None, None, 1, 2, 3]), chance.uniform(-3, 3), chance.choice(hours))
        places.append(
            entry(
                f"{cuisine.title()} {number}0",
                cuisine,
                *facts,
                serves=serves,
                lacks=frozenset(diets) - serves,
            )
        )
    chain = entry(
        "Night Burger",
        "burgers",
        1,
        0,
        "24/7",
        kind="fast food",
        brand="Night Burger",
        serves=frozenset(Diet),
    )
    return [*places, *[chain] * 5, *(entry(f"Kiosk {n}0", "hot dogs", 1, 0, kind="kiosk") for n in range(5))]


def true_stars(member, place):
    """The place's own quality, the member's taste for its cuisine, and a little that is theirs alone."""
    quality, taste, own = (
        random.Random(str(key)).gauss(0, 0.5)
        for key in (place.name, (member, place.cuisines[:1]), (member, place.name))
    )
    return float(
        np.clip(round(2 * (3.6 + quality + taste + own / 2 - 2 * (place.kind == "fast food"))) / 2, 1, 5)
    )


async def play_three_months(server):
    """Each week's places, each with its votes."""
    context, chance, weeks = await server.context(), random.Random(1), []
    known = chance.sample(list(context.catalog.places), 30)
    for member in FRIENDS:
        if member in LIMITS:
            await preferences.save(
                context,
                member,
                (await preferences.read_change(context, member, LIMITS[member], None)).preferences,
            )
        for place in chance.sample(known, 6):
            await own_ratings.rate(context, member, place.id, true_stars(member, place), public=True)
        await wants.add_all(context, member, [chance.choice(list(context.catalog.places)).id], public=True)
    for _ in range(WEEKS):
        began, pick = server.now, await server.start("saturday 19:00", FRIENDS)
        context, places = await server.context(), await server.places(pick)
        why = await reasons.of(context, pick)
        for place in places:
            assert (
                False not in (place.suits(Diet.VEGETARIAN), place.suits(Diet.GLUTEN_FREE))
                and (place.price or 0) <= 2
            )
            assert (
                place.suggestible
                and place.kind != "kiosk"
                and not suitability.is_shut(context, pick, place.id)
            )
        for member in FRIENDS:
            for place in sorted(places, key=lambda place: -true_stars(member, place))[
                : chance.choice([1, 2])
            ]:
                pick = await voting.approve(context, pick.id, member, place.id, True)
        weeks.append({place: pick.approvals(place.id) for place in places})
        while pick.due_at:
            pick = await server.run_to_deadline(pick)
        for member in FRIENDS:
            await own_ratings.rate(
                context, member, pick.place, true_stars(member, context.any_place(pick.place)), public=True
            )
        server.now = began + timedelta(days=7)
        print(f"\n{pick.meal_at:%d %b}")
        for place, votes in weeks[-1].items():
            print(" *"[place.id == pick.place], votes, place.name, place.cuisines, why[place.id])
    return weeks


def check_variety(weeks):
    assert all(len(week) == 5 for week in weeks)
    unbacked = [{place.name for place, votes in week.items() if not votes} for week in weeks]
    assert any(unbacked) and not any(set.intersection(*unbacked[at : at + 3]) for at in range(WEEKS - 2))
    assert len({place.name for week in weeks for place in week}) >= 5 * WEEKS / 2


async def test_three_months_of_weekly_picks_in_a_small_city(settings, open_server):
    await sample_places.install(settings, small_city())
    async with open_server() as server:
        weeks = await play_three_months(server)
    check_variety(weeks)
    assert sum(place.name == "Night Burger" for week in weeks for place in week) <= 3


async def test_three_months_of_weekly_picks_in_copenhagen(settings, open_server, shared_data):
    await asyncio.to_thread(import_osm, settings, silent, shared_data / "osm" / "copenhagen.geojson")
    async with open_server() as server:
        context = await server.context()
        # The map has no prices and no word on gluten, so members have noted a few.
        for at, place in enumerate(context.catalog.nearest_first[:24:2]):
            said = Correction(price=3) if at % 2 else Correction(diets={Diet.GLUTEN_FREE: False})
            await servers.correct(context.db, context.server, int(context.catalog.places.ids[place]), said)
        await context.reloaded()
        check_variety(await play_three_months(server))


@pytest.fixture
async def city(settings, open_server):
    await sample_places.install(settings, [*small_city(), entry("No Hours", "danish", None, 2.5, None)])
    async with open_server() as server:
        yield server


async def test_a_place_that_everyone_loved_needs_no_hours_nor_diets_on_the_map(city):
    context = await city.context()
    loved = context.catalog.find("No Hours").places[0]
    for member in FRIENDS:
        await preferences.save(
            context,
            member,
            (
                await preferences.read_change(context, member, LIMITS.get(member, "budget:4"), None)
            ).preferences,
        )
        await own_ratings.rate(context, member, loved.id, 5)
    assert (await city.places(await city.start("saturday 19:00", FRIENDS)))[0] == loved


async def test_a_kiosk_is_offered_for_dinner_only_when_it_is_asked_for(city):
    for member in FRIENDS:
        await own_ratings.rate(await city.context(), member, 126, 5)
    assert {place.kind for place in await city.places(await city.start("saturday 19:00", FRIENDS))} == {None}
    assert (await city.places(await city.start("saturday 19:00 hot dogs", FRIENDS)))[0].kind == "kiosk"


@pytest.mark.parametrize(("homes", "middle"), [((-3, -1), -2), ((1, 3), 2), ((-3, 3), 0)])
async def test_with_homes_the_list_lies_between_them(city, homes, middle):
    context = await city.context()
    for member, km in zip(FRIENDS, homes, strict=False):
        home = Landmark("home", **sample_places.at(km))
        await members.save_preferences(context.db, member, Preferences(home=home), city.now)
    places = await city.places(await city.start("saturday 19:00", FRIENDS[:2]))
    assert (
        np.mean([abs(place.latitude - sample_places.at(middle)["latitude"]) * 111.2 for place in places])
        < 0.8
    )


async def test_where_nobody_ever_votes_no_place_is_on_three_lists_running(city):
    lists = []
    for _ in range(6):
        pick = await city.start("tomorrow 19:00", FRIENDS[:2])
        lists.append({place.name for place in await city.places(pick)})
        while pick.due_at:
            pick = await city.run_to_deadline(pick)
    assert not any(set.intersection(*lists[at : at + 3]) for at in range(4))
