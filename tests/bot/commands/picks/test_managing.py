"""Typed lines that are about a pick under way, and never start another."""

import pytest

from core.store import picks
from tests.support.picks import latest, options, own_card, pinged, votes


async def meals(chat):
    found = await picks.under_way(chat.sim.app.db, chat.sim.channel.guild.id)
    return sorted(f"{pick.meal_at:%a %H:%M}" for pick in found)  # in UTC, an hour behind


async def test_with_two_meals_a_move_or_a_call_off_asks_which(chat):
    await chat("ana: !pick Pho 88 tonight", "ana: !pick Golden Lotus friday")
    asked = await chat("ana: %pick move 8pm")
    assert "[Mon 1 Mar, 19:00 · Pho 88]" in asked and await meals(chat) == ["Fri 18:00", "Mon 18:00"]
    await chat("ana: [Mon 1 Mar]")
    assert await meals(chat) == ["Fri 18:00", "Mon 19:00"]
    await chat("ana: %pick cancel", "ana: [Fri 5 Mar]", "ana: [Yes, call it off]")
    assert await meals(chat) == ["Mon 19:00"]


async def test_a_day_tells_which_meal(chat):
    await chat("ana: !pick Pho 88 tonight", "ben: !pick Golden Lotus friday")
    assert "No pick here is for Sat 6 Mar" in await chat("ana: %pick cancel saturday")
    assert "call off Golden Lotus on Fri 5 Mar" in await chat("ana: %pick cancel the one on friday")
    await chat("ana: %pick move friday to saturday", "ana: %pick postpone by 30 min")
    assert await meals(chat) == ["Mon 18:30", "Sat 18:00"]


async def test_every_meal_is_offered_and_no_two_buttons_read_alike(prefix_chat):
    await prefix_chat(*(f"ana: !pick tonight {food}" for food in ("thai", "pizza", "steak", "", "")))
    asked = await prefix_chat("ana: !pick cancel")
    assert "[1. Mon 1 Mar, 19:00 · thai]" in asked and "[5. Mon 1 Mar, 19:00]" in asked


@pytest.mark.parametrize(
    "line",
    ["anywhere but Five Guys or Golden Lotus tomorrow", "we went to Golden Lotus last time, so not there"],
)
async def test_a_place_that_is_ruled_out_is_not_where_the_group_goes(prefix_chat, line):
    said = await prefix_chat(f"ana: !pick {line}")
    assert "not Golden Lotus" in said
    if "[Yes, start it]" in said:
        await prefix_chat("ana: [Yes, start it]")
    assert not (await latest(prefix_chat)).options


async def test_a_name_beside_a_negation_is_asked_about(prefix_chat):
    assert "[It is a request]" in await prefix_chat("ana: !pick Golden Lotus, not there")


async def test_with_two_votes_a_suggestion_asks_which(chat):
    await chat("ana: !pick friday", "ana: !pick tonight", "ana: %suggest Pho 88", "ana: [Fri 5 Mar]")
    tonight, friday = await picks.under_way(chat.sim.app.db, chat.sim.channel.guild.id)
    assert (len(tonight.options), len(friday.options)) == (0, 1)


async def test_the_question_does_not_name_another_channels_place(prefix_chat):
    chat = prefix_chat
    await chat("ana: !pick Pho 88 tonight", "ana: !pick Golden Lotus friday")
    asked = await chat("ana: !pick move 8pm", channel=chat.sim.channel.guild.create_text_channel("other"))
    assert "[Fri 5 Mar, 19:00]" in asked and "Lotus" not in asked


@pytest.mark.parametrize("line", ["leave", "status", "close the vote"])
async def test_a_buttons_name_leads_to_the_card(chat, line):
    await chat("ana: !pick tonight")
    assert f"/{(await latest(chat)).message}]" in await chat(f"ben: %pick {line}")
    assert await meals(chat) == ["Mon 18:00"]


async def test_stop_asks_whether_the_meal_or_the_repeat_is_meant(chat):
    assert "every Friday at 19:00" in await chat("ana: %pick fridays at 7")
    await chat("ana: !pick tonight", "ana: %pick stop", "ana: [Call off one meal]", "ana: [Yes, call it off]")
    assert await meals(chat) == []
    assert "stopped the pick every Friday" in await chat("ana: %pick stop")


async def test_a_winner_that_is_booked_out_can_be_given_up(prefix_chat):
    chat = prefix_chat
    await chat(
        "ana: !pick Pho 88 or Golden Lotus tomorrow", "ben: [Join]", "ana: [1.]", "ben: [1.]", "ben: [2.]"
    )
    await chat("ana: [Start the vote]", "ana: [Close the vote]")
    assert "Only the one who started" in await chat("ben: [Choose again]")
    assert "give up Pho 88" in (await chat("ana: [Choose again]")).private
    await chat("ana: [Yes, choose again]")
    assert (await options(chat), await votes(chat)) == (["Golden Lotus"], [1])
    await chat("ben: [Leave]")
    assert "Counts are hidden" in await own_card(chat)


async def test_leaving_after_the_result_does_not_show_how_they_voted(prefix_chat):
    chat = prefix_chat
    await chat("ana: !pick Pho 88 or Golden Lotus tomorrow", "ben: [Join]", "cho: [Join]")
    await chat("ana: [1.]", "ben: [1.]", "cho: [2.]", "ana: [Start the vote]", "ana: [Close the vote]")
    before = (await own_card(chat)).splitlines()
    await chat("cho: [Leave]")
    after = (await own_card(chat)).splitlines()
    assert "Golden Lotus: 1" in after and after[1:] == before[1:] and "@cho" not in after[0]


async def test_a_tie_between_named_places_passes_over_one_that_someone_disliked(prefix_chat):
    chat = prefix_chat
    await chat("ben: /rate Pho 88 1", "ana: !pick Pho 88 or Golden Lotus tomorrow", "ben: [Join]")
    await chat("ana: [1.]", "ben: [2.]", "ana: [Start the vote]")
    assert "It's Golden Lotus" in await chat("ana: [Close the vote]")


@pytest.mark.parametrize(
    "line",
    ["@ben dinner fredag", "@ben next year", "not friday", "friday after next", "7pm spanish time", "zzyzx"],
)
async def test_words_that_were_not_read_start_nothing_until_confirmed(prefix_chat, line):
    assert "Shall I start a pick for" in await prefix_chat(f"ana: !pick {line}")
    assert await latest(prefix_chat) is None
    assert "Who's eating?" in await prefix_chat("ana: [Yes, start it]")


async def test_a_meals_name_alone_is_its_time(prefix_chat):
    assert "Tue 2 Mar, 12:30" in await prefix_chat("ana: !pick lunch")


async def test_a_move_goes_by_the_place_that_it_names(prefix_chat):
    chat = prefix_chat
    asked = await chat("ana: !pick Pho 88 friday", "ana: !pick move Golden Lotus to 9pm")
    assert "Shall I move Pho 88" in asked and await meals(chat) == ["Fri 18:00"]
    await chat("ana: !pick Golden Lotus saturday", "ana: !pick move Golden Lotus to 9pm")
    assert await meals(chat) == ["Fri 18:00", "Sat 20:00"]
    assert "No pick here goes by" in await chat("ana: !pick cancel friday's lunch")


async def test_postponing_never_brings_a_meal_forward(prefix_chat):
    assert "before the meal" in await prefix_chat("ana: !pick Pho 88 tuesday", "ana: !pick postpone to 6pm")
    assert "Today is Monday" in await prefix_chat("ana: !pick move to monday")
    assert "moved to Mon 8 Mar, 19:00" in await prefix_chat("ana: !pick postpone to monday")


@pytest.mark.parametrize("line", ["add @dev", "invite @dev to friday's dinner"])
async def test_more_people_can_be_invited(chat, line):
    await chat("ana: !pick friday", f"ana: %pick {line}")
    assert "Invited: @dev" in await own_card(chat) and await meals(chat) == ["Fri 18:00"]
    assert pinged(chat, chat.sim.person("ana").mention) == ["dev"]
    assert "Press Join first" in await chat("cho: %pick add @ben")


async def test_a_mention_alone_may_mean_the_pick_under_way(prefix_chat):
    assert "under way already" in await prefix_chat("ana: !pick friday", "ana: !pick @dev")
    assert "Invited: @dev" in await prefix_chat("ana: [Invite them to that one]")
    assert "Pho 88 on the ballot" in await prefix_chat("ana: !pick add Pho 88")
    assert await meals(prefix_chat) == ["Fri 18:00"]


async def test_who_is_coming_is_answered_and_a_reminder_reaches_all_the_others(chat):
    await chat("ana: !pick @dev Pho 88 or Five Guys friday", "ben: [Join]", "ben: [1.]")
    assert "Going: @ana, @ben\n  Invited: @dev" in await chat("cho: %pick who is coming?")
    assert "only remind people now" in await chat("ben: %pick remind me tomorrow")
    await chat("ana: %pick remind everyone")
    assert pinged(chat, f"{chat.sim.person('ana').mention} reminds") == ["ben", "dev"]
    assert await meals(chat) == ["Fri 18:00"]
