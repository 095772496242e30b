import re
from datetime import datetime, timedelta

import pytest

from core.picks import deadlines, repeating
from tests.support.picks import announcements, context_of, latest, own_card


async def meals(chat):
    zone = (await context_of(chat)).catalog.zone
    rows = await chat.sim.app.db.all("SELECT meal_at FROM picks ORDER BY id")
    return [f"{datetime.fromisoformat(at).astimezone(zone):%a %d %b %H:%M}" for (at,) in rows]


async def skip(chat, days):
    """With the bot down, which is far quicker than its idle ticks."""
    await chat.sim.restart(days * 86400)
    return await chat("wait 1s")


async def test_a_weekly_pick_keeps_its_hour_through_restarts_and_a_change_of_the_clocks(prefix_chat):
    chat = prefix_chat
    assert "every Friday at 12:30" in await chat("ana: !pick every friday lunch thai")
    assert "Invited: @ana" in await skip(chat, 3) and "thai" in await own_card(chat)
    for _ in range(4):
        assert "It's" in await chat(
            "ben: [Join]", "restart", "ben: [Start the vote]", "ben: [Close the vote]"
        )
        assert "Invited: @ana, @ben" in await skip(chat, 7)
    assert await meals(chat) == [
        f"Fri {day} 12:30" for day in ("05 Mar", "12 Mar", "19 Mar", "26 Mar", "02 Apr")
    ]
    assert "Only the one who set that up" in await chat("ben: !pick stop", "ben: [Stop repeating]")
    assert "stopped the pick every Friday" in await chat("ana: !pick stop", "ana: [Stop repeating]")
    await skip(chat, 7)
    assert len(await meals(chat)) == 5


async def test_it_pauses_when_nobody_joins_twice_running_and_can_be_resumed(prefix_chat):
    chat = prefix_chat
    await chat("ana: !pick every day 19:00", "wait 1d")
    assert not announcements(chat, "Nobody joined")
    assert "I have paused" in await chat("wait 1d") and len(await meals(chat)) == 2
    assert "The next is for Wed 3 Mar, 19:00" in await chat("ben: [Resume]")
    assert "I have paused" not in await chat("wait 3h") and len(await meals(chat)) == 3


async def test_meals_that_pass_while_the_bot_is_down_get_no_pick(prefix_chat):
    await prefix_chat("ana: !pick every other thursday 20:00 Pho 88 or Five Guys")
    assert (await skip(prefix_chat, 31)).numbered == ["Pho 88", "Five Guys"]
    assert await meals(prefix_chat) == ["Thu 01 Apr 20:00"] and (await latest(prefix_chat)).own_list


async def test_a_schedule_that_cannot_be_kept_is_explained(chat):
    assert "Which day of the month" in await chat("ana: %pick every month")
    assert "already" in await chat("ana: %pick every friday", "ana: %pick every fri dinner")


async def upcoming(chat):
    return re.findall(r"The next is for (.+?)\.", await chat("ana: !pick every"))


@pytest.mark.parametrize(
    "line", ["stop every friday", "stop every tuesday dinner", "cancel every tuesday sushi"]
)
async def test_stopping_a_series_that_does_not_exist_stops_no_other(prefix_chat, line):
    asked = await prefix_chat("ana: !pick every tuesday lunch", f"ana: !pick {line}")
    assert "No pick here goes by" in asked and await upcoming(prefix_chat)


async def test_of_two_series_the_named_one_stops_and_can_be_brought_back(prefix_chat):
    chat = prefix_chat
    await chat("ana: !pick every wednesday lunch", "ana: !pick every friday", "ana: !pick stop fridays")
    assert await upcoming(chat) == ["Wed 3 Mar, 12:30"]
    await chat("restart", "ana: [Undo]")
    assert await upcoming(chat) == ["Wed 3 Mar, 12:30", "Fri 5 Mar, 19:00"]


@pytest.mark.parametrize("line", ["stop this week", "skip", "cancel saturday", "skip 6/3"])
async def test_one_meal_is_skipped_and_the_series_goes_on(prefix_chat, line):
    assert "skipped Sat 6 Mar" in await prefix_chat("ana: !pick every saturday 7pm", f"ana: !pick {line}")
    assert await upcoming(prefix_chat) == ["Sat 13 Mar, 19:00"]
    assert "The next is for Sat 6 Mar" in await prefix_chat("ana: [Undo]")


async def test_a_later_week_can_be_skipped_ahead_of_time(prefix_chat):
    await prefix_chat("ana: !pick every saturday 7pm", "ana: !pick skip next week")
    for days in (5, 7, 7):
        await skip(prefix_chat, days)
    assert await meals(prefix_chat) == ["Sat 06 Mar 19:00", "Sat 20 Mar 19:00"]


async def test_a_series_changes_its_time_or_day_and_no_day_gets_two_picks(prefix_chat):
    chat = prefix_chat
    await chat("ana: !pick every tuesday lunch", "wait 1s", "ana: !pick move every tuesday to 7pm")
    assert await meals(chat) == ["Tue 02 Mar 12:30"] and await upcoming(chat) == ["Tue 9 Mar, 19:00"]
    assert "every Thursday at 19:00" in await chat("ana: !pick move tuesdays to thursday")
    assert "Only the one who set that up" in await chat("ben: !pick move thursdays to 8")
    assert "would change every meal" in await chat("ana: !pick move thursday to 8")


async def test_a_monthly_series_with_an_end_posts_its_meals_and_no_more(prefix_chat):
    told = await prefix_chat("ana: !pick first friday of every month until may")
    assert "on the 1st Friday of every month at 19:00, until Fri 30 Apr" in told
    for days in (3, 28, 35):
        await skip(prefix_chat, days)
    assert await meals(prefix_chat) == ["Fri 05 Mar 19:00", "Fri 02 Apr 19:00"]
    assert "None yet" in await prefix_chat("ana: !pick every")


async def test_a_schedule_with_words_left_over_is_asked_about(prefix_chat):
    assert "[Yes, repeat it]" in await prefix_chat("ana: !pick every friday until christmas")
    assert not await upcoming(prefix_chat)


@pytest.mark.parametrize("line", ["every friday lunch", "every friday lunch until june"])
async def test_a_series_recovers_from_a_clock_that_was_a_year_ahead(prefix_chat, line):
    chat = prefix_chat
    await chat(f"ana: !pick {line}")
    app, right = chat.sim.app, chat.sim.app.now
    app.now = lambda: right() + timedelta(days=367)  # a Thursday, so Friday's pick is due
    [repeat] = await deadlines.due_repeats(app, app.now())
    await repeating.post(app, repeat)
    app.now = right
    assert await upcoming(chat) != ["Fri 5 Mar, 12:30"]
    await chat("restart", "wait 1m")
    assert await upcoming(chat) == ["Fri 5 Mar, 12:30"]
    assert "No pick is under way" in await chat("ana: !pick status")
    assert "Invited: @ana" in await skip(chat, 3)


async def test_a_week_with_a_pick_and_a_meal_of_a_series_asks_which_is_off(prefix_chat):
    await prefix_chat(
        "ana: !pick every saturday 7pm", "ana: !pick Pho 88 friday", "ana: !pick stop this week"
    )
    await prefix_chat("ana: [Skip Sat 6 Mar, 19:00]")
    assert await upcoming(prefix_chat) == ["Sat 13 Mar, 19:00"] and (await latest(prefix_chat)).due_at


async def test_todays_weekday_skips_todays_meal_and_not_next_weeks(prefix_chat):
    assert "skipped Mon 1 Mar." in await prefix_chat("ana: !pick every day 22:00", "ana: !pick skip monday")
