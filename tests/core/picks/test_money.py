"""What a ballot offers for an outing's money, its party and its hour."""

from dataclasses import replace

import pytest

from core.diner import Preferences
from core.errors import DinecastError
from core.picks import ballots, budgets, reasons, stages, suitability, voting
from core.picks.reasons import ReasonKind
from core.picks.state import Stage
from core.services import own_ratings, preferences, wants
from tests.support import sample_places
from tests.support.sample_places import entry

FRIENDS = [11, 12, 13]
SIT_DOWN = ["thai", "vietnamese", "mexican", "chinese", "pizza", "indian", "french", "danish"]
PLACES = [
    *(
        entry(f"Table {n}0", cuisine, None, 0.1 * n, kind="restaurant")
        for n, cuisine in enumerate(SIT_DOWN * 2)
    ),
    *(
        entry(f"Spit {n}0", ["kebab", "fries", "hot dogs"][n % 3], None, 0, kind="fast food")
        for n in range(6)
    ),
    *(
        entry(f"Grand {n}0", food, None, 0, features=("michelin star",))
        for n, food in enumerate(SIT_DOWN[:4])
    ),
    entry("Dear Steak", "steak", 3),
    entry("Cedar", "lebanese", None),
    entry("Aleppo", "syrian", None),
    entry("Bosphorus", "turkish", None),
    entry("Gate Twelve", "korean", None, 9),
    entry("Early Night", "greek", None, 0, "Mo-Su 11:00-20:00"),
]


@pytest.fixture
async def town(settings, open_server):
    await sample_places.install(settings, PLACES)
    async with open_server() as server:
        yield server


async def love(town, *starts):
    """Two of the three give five stars to each place whose name starts so."""
    context = await town.context()
    for place in context.catalog.places:
        for member in FRIENDS[:2] if place.name.startswith(starts) else ():
            await own_ratings.rate(context, member, place.id, 5)


async def names(town, pick):
    """Return the first word of each name on the ballot, with the vote opened if need be."""
    if pick.stage is Stage.GATHERING:
        pick = await town.run_to_deadline(pick)
    return [place.name.split()[0] for place in await town.places(pick)]


async def test_an_ordinary_dinner_has_one_dear_place_however_many_are_loved(town):
    await love(town, "Grand", "Dear")
    offered = await names(town, await town.start("saturday 19:00", FRIENDS))
    assert len(offered) == 5 and offered.count("Grand") + offered.count("Dear") == 1


async def test_a_small_budget_gets_one_counter_and_four_places_to_sit_down(town):
    await preferences.save(await town.context(), 13, Preferences(budget=1))
    await love(town, "Spit")
    offered = await names(town, await town.start("saturday 19:00", FRIENDS))
    assert len(offered) == 5 and offered.count("Spit") == 1 and not {"Grand", "Dear"} & {*offered}


async def test_a_party_of_ten_gets_no_counter(town):
    await love(town, "Spit")
    for line, people in (("saturday 12:30", list(range(11, 21))), ("sunday 12:30 for ten", FRIENDS)):
        offered = await names(town, await town.start(line, people))
        assert len(offered) == 5 and "Spit" not in offered


async def test_a_place_must_stay_open_through_dinner_unless_too_few_do(town):
    await love(town, "Early")
    assert "Early" not in await names(town, await town.start("saturday 19:00", FRIENDS))
    assert "Early" in await names(town, await town.start("sunday 19:00 cuisine:greek", FRIENDS))


async def test_an_outlying_place_is_offered_once_someone_wants_it(town):
    context = await town.context()
    pick = await town.start("saturday 19:00", FRIENDS)
    offered = await names(town, pick)
    for _ in range(2):
        offered += await names(town, await voting.new_list(context, pick.id, 11))
    assert "Gate" not in offered
    await wants.add_all(context, 12, [context.catalog.find("Gate Twelve").places[0].id], public=False)
    assert "Gate" in await names(town, await town.start("sunday 19:00", FRIENDS))


async def test_a_rare_cuisine_is_filled_out_with_related_ones_which_say_so(town):
    pick = await town.start("lebanese saturday 19:00", FRIENDS)
    offered, why = await names(town, pick), await reasons.of(await town.context(), pick)
    assert offered[0] == "Cedar" and {*offered[1:]} == {"Aleppo", "Bosphorus"}
    assert [reason and reason.why for reason in why.values()] == [None, *[ReasonKind.LOOKALIKE] * 2]


async def test_a_reason_that_holds_for_every_row_is_left_out(town):
    context, pick = await town.context(), await town.start("saturday 19:00 at least $$$$", FRIENDS)
    pick = await town.run_to_deadline(pick) if pick.stage is Stage.GATHERING else pick
    assert ReasonKind.STARRED in [one.why for one in (await reasons.of(context, pick)).values() if one]
    starred = tuple(o for o in pick.live if context.any_place(o.place).name.startswith("Grand"))
    assert len(starred) > 1 and not any((await reasons.of(context, replace(pick, options=starred))).values())


async def test_a_lifted_budget_counts_as_none_for_that_outing_alone(town):
    context = await town.context()
    await preferences.save(context, 13, Preferences(budget=1))
    pick, other = [await town.start(f"{day} treat night", FRIENDS) for day in ("friday", "saturday")]
    assert pick.filters.min_price == 3 and pick.meal_at.hour > 16
    assert [(await ballots.of(context, pick, member)).can_lift for member in (12, 13)] == [False, True]

    lifted = await budgets.lift(context, pick.id, 13, True)
    assert lifted.options == pick.options and not (await ballots.of(context, lifted, 13)).can_lift
    assert (
        await suitability.limits_of(context, await stages.load(context, other.id), FRIENDS)
    ).max_price == 1
    offered = await names(town, lifted)
    assert "Dear" in offered and offered.count("Grand") == 1
    assert not await suitability.broken(context, await stages.load(context, pick.id), FRIENDS)
    with pytest.raises(DinecastError, match="Join"):
        await budgets.lift(context, pick.id, 99, True)
