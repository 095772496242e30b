from unittest.mock import AsyncMock

import pytest

from core.picks import ballots
from core.services import privacy
from core.store import picks
from tests.support import sample_places
from tests.support.chat import LAYOUT, open_chat
from tests.support.picks import (
    announcements,
    context_of,
    options,
    own_card,
    pinged,
    press_on,
    press_on_card,
    report_closed,
    votes,
)

STEAK = {"Iron Skillet", "Ember Grill"}


async def test_named_friends_vote_at_once_and_the_most_approved_place_wins(chat):
    await chat.befriend("ana", "ben", "cho")
    card = await chat("ana: %pick @ben, @cho tonight")
    assert 3 <= len(set(card.numbered)) == len(card.numbered) <= 5
    assert "Mon 1 Mar, 19:00" in card and "★" not in card.public
    await chat("ana: [1.]", "ana: [3.]", "ben: [3.]", "cho: [2.]", "cho: [1.]", "cho: [1.]")
    assert "Only the one who started" in await chat("ben: [Close the vote]")
    assert f"Locked in: {card.numbered[2]}" in await chat("wait 2h")
    assert len(announcements(chat, "It's")) == 1


async def test_with_no_names_people_join_until_the_deadline(chat):
    await chat("ana: %pick", "ben: [Join]", "cho: [Join]", "cho: [Leave]")
    card = await chat("wait 50m")
    assert "Going: @ana, @ben\n" in card and len(card.numbered) == 5


async def test_slash_options_reach_the_same_filters(prefix_chat):
    await prefix_chat("ana: /pick when:friday 7pm cuisine:thai price:2")
    card = await prefix_chat("ana: [Start the vote]")
    assert "Fri 5 Mar, 19:00 · thai · up to $$" in card and "Lemongrass House" not in card


async def test_a_veto_is_private_single_and_final_and_the_list_is_refilled(prefix_chat):
    chat = prefix_chat
    await chat.befriend("ana", "ben", "cho")
    first = (await chat("ana: !pick @ben @cho tonight")).numbered
    await chat("ana: [1.]", "cho: [1.]")
    after = await chat("ben: [Veto]", "ben: [Veto 1.]")
    assert first[0] not in await options(chat) and "veto" not in after.public.replace("[Veto]", "").lower()
    assert "your one veto" in await chat("ben: [Veto]")
    await chat("ana: [Veto]", "ana: [Veto 2.]", "cho: [Veto]", "cho: [Veto 3.]")
    assert len(after := await options(chat)) == 3 and not set(after) & set(first[:3])
    assert f"Locked in: {first[3]}" in await chat("ana: [Close the vote]")


async def test_simultaneous_presses_all_count_and_the_vote_closes_once(prefix_chat):
    chat, names = prefix_chat, [f"m{n}" for n in range(11)]
    await chat("ana: !pick tonight")
    await chat.at_once((name, "Join") for name in names)
    await chat("ana: [Start the vote]")
    card = await chat.at_once((name, f"{number}.") for name in names for number in (2, 4))
    assert card.public.count("👍 11") == 2
    await chat.at_once([("ana", "Close the vote"), ("m0", "1."), ("ana", "Close the vote")])
    await chat("wait 100m")
    assert len(announcements(chat, "It's")) == 1
    assert "Locked in" in str(chat.sim.messages()[1].components)


async def test_a_pick_outlives_an_organiser_who_leaves_the_server(prefix_chat):
    chat = prefix_chat
    await chat.befriend("ana", "ben")
    card = await chat("ben: !pick @ana tonight")
    await chat("ben: !rate Pho 88 4", "ana: [2.]")
    ben = chat.sim.person("ben")
    chat.sim.channel.guild.remove_member(ben)
    assert f"Locked in: {card.numbered[1]}" in await chat("wait 2h")
    assert "cannot find" in await chat(f"ana: !friend add {ben.mention}")
    assert "share nothing" in await chat(f"ana: !friend remove {ben.mention}")
    await ben.user.send_dm("!history")
    assert "Pho 88" in chat.news(ben.user.dm_channel)


async def test_bad_picks_are_explained(chat):
    assert "one by one" in await chat("ana: %pick @everyone")
    assert "already passed" in await chat("ana: %pick today 12:00")
    await chat(*["ana: !pick"] * 5)
    assert "5 picks under way" in await chat("ana: %pick")


async def test_a_named_stranger_counts_only_once_they_join(chat):
    await chat("ben: /prefs diet:vegetarian")
    assert "Invited: @ben" in await chat("ana: %pick @ben tonight steak")
    assert set((await chat("ana: [Start the vote]")).numbered) == STEAK
    assert "Press Join first" in await chat("ben: [1.]")
    assert "2 have voted" in await chat("ben: [Join and vote]") and await votes(chat) == [1, 0]


async def test_one_private_ballot_shows_and_changes_a_members_votes(prefix_chat):
    chat = prefix_chat
    first, second, third, *_ = (await chat("ana: !pick @ana tonight")).numbered
    await chat("ana: [1.]")
    assert f"You back {first}, {third}." in (await press_on_card(chat, "ana", "3.")).private
    assert f"You back {first}, {third}." in (await chat("ana: [My votes]")).private
    assert f"You back {second}, {third}." in (await chat("ana: [1.]", "ana: [2.]")).private
    assert await votes(chat) == [0, 1, 1, 0, 0]
    assert len([message for message in chat.sim.messages() if chat.sim.viewer(message)]) == 1
    assert "The vote is over" in (await chat("ana: [Close the vote]")).private


async def test_a_ballot_too_old_to_be_edited_does_what_it_shows(prefix_chat):
    chat = prefix_chat
    await chat("ana: !pick @ana tomorrow", "ana: [My votes]", "wait 20m")
    stale = chat.sim.messages()[-1]
    await press_on_card(chat, "ana", "2.")
    await press_on(chat, stale, "ana", "2.")
    assert await votes(chat) == [0, 1, 0, 0, 0]


async def test_an_allergy_is_on_its_owners_ballot_alone(prefix_chat):
    await prefix_chat("ana: /prefs allergies:peanuts", "ana: !pick @ana tonight")
    voted = await prefix_chat("ana: [1.]")
    assert "peanuts" in voted.private and "peanuts" not in voted.public


async def test_when_a_place_with_votes_is_vetoed_all_are_asked_to_vote_again(prefix_chat):
    chat = prefix_chat
    await chat.befriend("ana", "ben", "cho", "dev")
    first, second, *_ = (await chat("ana: !pick @ben @cho @dev tonight")).numbered
    await chat("ana: [2.]", "ben: [2.]", "cho: [2.]", "dev: [2.]", "dev: [3.]", "wait 88m")
    vetoed = await chat("ben: [Veto]", "ben: [Veto 2.]")
    assert "1 of 4 have voted" in vetoed
    assert f"{second}. If you had voted for it, please vote again:" in vetoed.public
    assert pinged(chat, "Off the list") == ["ana", "ben", "cho", "dev"]
    assert "Locked in" not in await chat("wait 4m")  # they get five minutes at least
    await press_on_card(chat, "dev", "3.")
    result = await chat("wait 2m")
    assert f"Locked in: {first}" in result and "Nobody voted" not in result


async def test_a_merged_place_keeps_its_votes(prefix_chat):
    chat = prefix_chat
    await chat.befriend("ana", "ben")
    await chat("ana: !pick @ben Ember Grill or Iron Skillet or Pho 88", "ana: [1.]", "ben: [1.]", "ben: [2.]")
    merged = await chat("ana: !place merge Ember Grill | Iron Skillet")
    assert "its votes moved" in merged and "vote again" not in merged
    assert (await options(chat), await votes(chat)) == (["Iron Skillet", "Pho 88"], [2, 0])
    await chat("ana: !place merge Iron Skillet | Five Guys")
    assert (await options(chat), await votes(chat)) == (["Five Guys", "Pho 88"], [2, 0])
    assert "Locked in: Five Guys" in await chat("ana: [Close the vote]")


async def test_a_place_reported_closed_leaves_the_ballot_at_once_and_can_return(prefix_chat):
    chat = prefix_chat
    first, second = (await chat("ana: !pick @ana tonight steak")).numbered
    closed = await chat("ana: [1.]", *report_closed("ben", first))
    assert f"{first}~~ (closed for good)" in closed and "vote again: @ana" in closed
    assert await options(chat) == [second]
    await chat("ben: [Undo]")
    assert (await options(chat), await votes(chat)) == ([first, second], [1, 0])
    assert f"Locked in: {second}" in await chat(*report_closed("ben", first), "ana: [Close the vote]")


@pytest.mark.parametrize("shares", [False, True])
async def test_a_latecomer_whom_nothing_fits_does_not_end_the_vote(prefix_chat, shares):
    chat = prefix_chat
    await chat("ben: /prefs diet:vegetarian")
    await privacy.set_sharing(await context_of(chat), chat.sim.person("ben").id, shares)
    first, _ = (await chat("ana: !pick @ana tonight steak")).numbered
    assert "break your limits" in (await chat("ana: [1.]", "ben: [Join]")).private
    refused = await chat("ben: [Take them off]")
    assert "left the list as it is" in refused.private and not refused.public
    assert f"Locked in: {first}" in await chat("wait 2h")


async def test_where_nothing_fits_the_group_can_still_name_a_place(prefix_chat):
    chat = prefix_chat
    assert "No place fits everyone" in await chat(
        "ana: /prefs diet:vegetarian", "ana: !pick @ana tonight steak"
    )
    assert "Locked in: Pho 88" in await chat("ana: !suggest Pho 88", "wait 2h")
    assert "has ended" in await chat("ana: !pick @ana tomorrow steak", "wait 1d")


async def test_leaving_can_be_undone_with_the_votes_even_by_the_last_one_going(prefix_chat):
    chat = prefix_chat
    await chat("ana: !pick @ana tonight", "ana: [2.]", "ana: [Leave]")
    assert await votes(chat) == [0] * 5
    assert "Going: @ana" in await chat("ana: [Undo]")
    assert f"You back {(await options(chat))[1]}." in await chat("ana: [My votes]")
    assert "Nobody was going" in await chat("ana: [Leave]", "wait 2h")


async def test_an_erased_member_leaves_the_live_card_at_once(prefix_chat):
    chat = prefix_chat
    await chat.befriend("ana", "ben")
    await chat("ben: !pick @ana tonight", "ben: [2.]", "ben: /mydata forget", "ben: [Forget me]")
    assert "ben" not in await own_card(chat) and await votes(chat) == [0] * 5
    assert "Locked in" in await chat("ana: [Close the vote]")


async def test_an_invitation_notifies_in_a_plain_message_and_the_card_notifies_nobody(chat):
    await chat.befriend("ana", "ben")
    await chat("ana: %pick @ben @cho friday")
    assert pinged(chat, chat.sim.person("ana").mention) == ["ben", "cho"]
    bodies = [request.json for request in chat.sim.backend.http_requests if isinstance(request.json, dict)]
    layouts = [body for body in bodies if (body.get("flags") or 0) & LAYOUT and "Going:" in str(body)]
    assert layouts and not any(body["allowed_mentions"].get("users") for body in layouts)


async def test_a_place_that_probably_does_not_suit_a_diet_is_flagged_in_private(settings):
    await sample_places.install(settings, [sample_places.entry(name, "steak") for name in ("Ox", "Embers")])
    async with open_chat(settings) as chat:
        joined = await chat("ben: /prefs diet:vegetarian", "ana: !pick @ana sunday steak", "ben: [Join]")
        assert "Probably little for your diet at " in joined.private and "Ox" in joined.private
        assert "diet" not in joined.public and "diet" not in await chat("cho: [Join]")


async def test_the_heading_sets_apart_a_limit_that_the_list_does_not_keep(prefix_chat):
    card = await prefix_chat("ana: /prefs budget:1", "ana: !pick saturday 8pm fancy", "ana: [Start the vote]")
    assert "Sat 6 Mar, 20:00\n" in card and "may not hold here: $$$ and up" in card
    card = await prefix_chat("ben: !pick @ben friday price:2")
    assert "Fri 5 Mar, 19:00 · up to $$" in card and "may not hold" not in card


async def test_a_pick_never_claims_to_be_near_a_home(prefix_chat):
    asked = await prefix_chat("ana: /prefs home:Mill Road", "ana: /pick near:home within:300m")
    assert "would show where it is" in asked and not asked.public
    card = (await prefix_chat("ana: [Yes, start it]")).public
    assert "Who's eating?" in card and "home" not in card and "300 m" not in card


async def test_a_vote_loads_the_pick_once_and_builds_the_ballot_once(prefix_chat, monkeypatch):
    await prefix_chat("ana: !pick @ana tonight", "wait 1m")
    monkeypatch.setattr(picks, "load", load := AsyncMock(wraps=picks.load))
    monkeypatch.setattr(ballots, "of", build := AsyncMock(wraps=ballots.of))
    assert "👍 1" in await prefix_chat("ana: [1.]")
    assert (load.await_count, build.await_count) == (1, 1)
