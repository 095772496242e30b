import pytest

from core.services import privacy
from tests.support import sample_places
from tests.support.chat import open_chat
from tests.support.picks import context_of, latest, own_card


async def test_everyones_limits_hold_and_none_is_named(chat):
    await chat.befriend("ana", "ben", "cho")
    await chat("ben: /prefs diet:vegetarian", "cho: /prefs budget:1", "ana: /never Pho 88")
    card = await chat("ana: %pick @ben @cho 19:00")
    # Lunch Hatch is shut by then. Siam Garden's price, diets and hours are all unknown.
    assert set(card.numbered[:3]) == {"Joe’s Café", "Pronto Pie", "Bangkok Corner"}
    assert card.numbered[3:] == ["Siam Garden"]
    assert "up to" not in card


async def test_too_few_nearby_widens_the_distance_and_says_so(prefix_chat):
    card = await prefix_chat("ana: !pick @ana tonight cuisine:salad within:1km")
    assert card.numbered == ["Far Orchard"] and "further out" in card
    assert "further out" not in await prefix_chat("ana: !pick @ana tonight thai 1km")


async def test_a_recent_place_returns_only_when_too_little_else_fits(prefix_chat):
    chat = prefix_chat
    winner = (await chat("ana: !pick @ana tonight thai")).numbered[0]
    await chat("ana: [Close the vote]", "wait 1d")
    assert winner not in (await chat("ana: !pick @ana tonight thai")).numbered
    await chat("ana: [Call off]", "ana: [Yes, call it off]")
    winner = (await chat("ana: !pick @ana tonight steak")).numbered[0]
    await chat("ana: [Close the vote]", "wait 1d")
    card = await chat("ana: !pick @ana tonight steak")
    assert card.numbered[1] == winner and "You last went on 2 Mar" in card


@pytest.mark.parametrize(("winner", "loser", "cuisine"), [("ana", "ben", "Thai"), ("ben", "ana", "Steak")])
async def test_whoever_lost_out_last_time_gets_their_way(settings, winner, loser, cuisine):
    names = ["Steak 10", "Steak 20", "Thai 10", "Thai 20", "Cafe 10"]
    await sample_places.install(settings, [sample_places.entry(name, name[:-3].lower()) for name in names])
    async with open_chat(settings) as chat:
        await chat(
            "ana: /rate Steak 10 5", "ana: /rate Thai 10 3", "ben: /rate Steak 10 3", "ben: /rate Thai 10 5"
        )
        await chat("ana: !pick @ben tonight cafe", "ben: [Join]", "wait 6h")
        await chat(f"{winner}: [5 ★]", f"{loser}: [3 ★]")
        assert (await chat("ana: !pick @ben tomorrow", "ben: [Join]")).numbered[0].startswith(cuisine)


async def test_with_many_cities_and_no_setup_a_pick_keeps_to_the_groups_own(settings):
    cities = {"Near": 0, "Far": 500}
    entries = [
        sample_places.entry(f"{city} {n}0", "thai", km=km) for city, km in cities.items() for n in range(4)
    ]
    await sample_places.install(settings, entries)
    async with open_chat(settings) as chat:
        card = await chat("ana: !rate Far 10 3", "ana: !pick @ana tonight")
        assert sorted(card.numbered) == ["Far 00", "Far 10", "Far 20", "Far 30"]


async def test_calling_off_does_not_give_the_same_list_again(prefix_chat):
    first = (await prefix_chat("ana: !pick @ana tonight")).numbered
    second = await prefix_chat("ana: [Call off]", "ana: [Yes, call it off]", "ana: !pick @ana tonight")
    assert len(second.numbered) == 5 and set(first).isdisjoint(second.numbered)


async def test_a_members_own_distance_is_widened_without_a_word(prefix_chat):
    card = await prefix_chat("ana: /prefs within:1km", "ana: !pick @ana tonight cuisine:salad")
    assert card.numbered[0] == "Far Orchard" and "further" not in card


@pytest.mark.parametrize("shared", [False, True])
async def test_a_reason_tells_only_what_the_server_may_see(prefix_chat, shared):
    chat = prefix_chat
    await chat.befriend("ana", "ben")
    await privacy.set_sharing(await context_of(chat), chat.sim.person("ben").id, shared)
    await chat("ben: /rate Lemongrass House 5", "ben: /want Trattoria Vesuvio", "ana: !pick @ben tonight")
    card = await own_card(chat)
    assert "Lemongrass House" in card and "Trattoria Vesuvio" in card
    assert ("A favourite of 1 of you" in card, "1 of you wants to try it" in card) == (shared, shared)


@pytest.mark.parametrize("request_", ["within 1km", "near home", ""])
async def test_one_private_home_leaves_no_mark_on_the_list(prefix_chat, request_):
    await prefix_chat("cho: /prefs home:Far Orchard", "cho: [Yes]", f"cho: !pick @ben {request_}")
    if request_ == "near home":  # a pick cannot keep to that, so it asks
        await prefix_chat("cho: [Yes]")
    card = await prefix_chat("ben: [Join]")
    assert len(card.numbered) == 5 and card.numbered[0] != "Far Orchard" and "further" not in card


async def test_a_new_list_does_not_keep_to_a_latecomers_private_limits(prefix_chat):
    await prefix_chat("ben: /prefs budget:1", "ana: !pick @ana tonight", "ben: [Join]", "ana: [New list]")
    assert "· $$" in await own_card(prefix_chat)
    assert "break your limits" in (await prefix_chat("ben: [My votes]")).private


async def test_undoing_a_leave_returns_a_member_as_a_latecomer_so_that_no_limit_shows(prefix_chat):
    await prefix_chat("ana: /prefs budget:1", "ana: !pick @ana tonight", "ana: [Leave]", "ana: [Undo]")
    await prefix_chat("ana: [New list]")
    assert "· $$" in await own_card(prefix_chat) and not (await latest(prefix_chat)).on_time
    assert "break your limits" in (await prefix_chat("ana: [My votes]")).private
