"""From a choice of days to a booked table."""

from collections import Counter

import discord

from tests.support import sample_places
from tests.support.chat import open_chat
from tests.support.picks import announcements, latest, own_card, pinged, press_on

FRIENDS = ["ana", "ben", "cho", "dev", "eve", "fay"]


async def test_six_friends_get_a_day_a_place_and_a_table_with_one_line_and_four_taps_each(settings):
    details = {"website": "https://lotus.example", "phone": "+45 12 34 56 78"}
    await sample_places.install(
        settings, [sample_places.entry(name, "thai", **details) for name in ("Lotus", "Basil", "Siam")]
    )
    days = ["ana: [Yes]", "ana: [Thu]", "ben: [Tue]", "ben: [Thu]", "cho: [Join any day]", "restart"]
    days += ["dev: [Thu]", "dev: [Fri]", "dev: [Sat]", "eve: [Thu]", "fay: [Wed]", "fay: [Thu]"]
    places, booking = [f"{name}: [2.]" for name in FRIENDS], "ana: [I've booked]"
    assert max(Counter(line[:3] for line in [*days, *places, booking]).values()) == 4
    async with open_chat(settings) as chat:
        await chat("ana: @Dinecast dinner next week?", *days)
        await chat.sim.restart(86400)
        ballot = await chat("wait 1s")
        assert "The day is Thu 11 Mar, 19:00" in ballot and pinged(chat, "The day") == FRIENDS
        await chat(*places)
        await chat.sim.restart(86400 + 60)
        result = await chat("wait 1s")
        assert f"It's {ballot.numbered[1]}" in result and "book a table for 6" in result
        assert all(detail in result for detail in details.values())
        assert "Booked by @ana" in await chat("restart", booking)
        assert pinged(chat, f"{chat.sim.person('ana').mention} has booked") == FRIENDS[1:]


async def test_the_best_day_wins_and_only_those_who_can_make_it_are_counted_in(prefix_chat):
    chat = prefix_chat
    await chat("ana: !pick @ben @cho @dev thursday or friday or saturday at 8?")
    assert "Nobody has marked a day" in await chat("ana: [Start the vote]")
    await chat("ben: [Thu]", "cho: [Sat]", "cho: [Fri]", "cho: [Sat]", "eve: [Fri]", "fay: [Can't make it]")
    assert "Yet to answer: @ana, @dev" in (card := await own_card(chat)) and "Sat 6 Mar  " not in card
    told = await chat("ana: [Start the vote]")
    assert "Going: @ana, @cho, @eve\n  Invited: @dev" in told and "Not counted in: @ben, @fay" in told
    assert "Fri 5 Mar, 20:00" in told and len(told.numbered) == 5
    assert "You can still join, @dev" in await chat("ana: [Close the vote]")
    assert pinged(chat, "It's") == ["ana", "cho", "eve", "dev"]


async def test_days_are_told_in_words_and_the_vote_ends_soon_after_the_last_answer(prefix_chat):
    chat = prefix_chat
    await chat("ana: @Dinecast when can everyone do dinner? @ben @cho", "ana: [Yes]", "ana: [Join any day]")
    asked = await chat("ben: @Dinecast can't do friday but saturday is good")
    assert "you can make Sat 6 Mar?" in asked and not (await latest(chat)).free_on(4)[1:]
    await chat("ben: [Yes]", "ana: !pick move 8pm", "cho: @Dinecast any day but monday", "cho: [Yes]")
    assert "The day is Sat 6 Mar, 20:00" in await chat("wait 16m")


async def test_a_bare_choice_of_days_offers_a_vote_on_them(prefix_chat):
    assert "ask who can make Thu 4 to Sat 6 Mar" in await prefix_chat(
        "ana: @Dinecast thursday or friday or saturday?"
    )


async def test_a_near_day_shortens_the_vote_once_it_is_marked_and_no_marks_end_the_pick(prefix_chat):
    chat = prefix_chat
    assert "Closes in 24 hours" in await chat("ana: !pick Pho 88 this week")
    assert "Closes in 60 min" in await chat("ben: [Mon]")
    assert "Nobody marked a day" in await chat("ben: [Mon]", "wait 61m")
    await chat("ana: !pick Pho 88 next week", "ben: [Tue]", "cho: [Wed]", "ana: !pick move to wednesday")
    assert "It's Pho 88, Wed 10 Mar, 19:00. Enjoy, @ana, @cho!" in await chat("ana: [Yes]")


async def test_a_booking_follows_the_meal_through_a_move_a_full_house_and_a_call_off(prefix_chat):
    chat = prefix_chat
    await chat("ana: !pick Pho 88 or Golden Lotus saturday", "ben: [Join]", "ana: [1.]")
    assert "book a table for 2" in await chat("ana: [Start the vote]", "ana: [Close the vote]")
    assert "Press Join first" in await chat("cho: [I've booked]")
    await chat.sim.restart(4 * 86400 + 3 * 3600)
    assert "Pho 88, Sat 6 Mar, 19:00, is not booked yet" in await chat("wait 1s")
    assert "@ben has booked Pho 88" in await chat("ben: @Dinecast booked it", "ben: [Yes]")
    assert "@ben booked for another time" in await chat("ana: !pick move 8pm")
    again = await chat("ana: [Choose again]", "ana: [Yes, it is fully booked]")
    assert "Pho 88 is fully booked, so the vote is open again" in again and "Pho 88~~ (fully booked)" in again
    asked = announcements(chat, "It's")[0]
    assert "Booked by" not in await chat("ana: [Close the vote]")
    assert "somewhere else now" in await press_on(chat, asked, "ben", "I've booked")
    await chat("ben: [I've booked]")
    assert "@ben, please cancel the table" in await chat("ana: [Call off]", "ana: [Yes]")


async def test_what_comes_due_while_the_bot_is_down_waits_for_the_morning(prefix_chat):
    chat = prefix_chat
    await chat("ana: !pick @ben wednesday")
    await chat.sim.restart(34 * 3600)  # until 02:00
    assert "The vote is open" not in await chat("wait 5h")
    await chat("ana: !pick Pho 88 friday", "ana: !pick move friday to 8pm")
    assert (
        announcements(chat, "**Pho 88** has moved")[0].flags
        & discord.MessageFlags.suppress_notifications.flag
    )
    assert "The vote is open" in await chat("wait 1h") and pinged(chat, "The vote") == ["ana", "ben"]
