from datetime import datetime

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
    assert "every friday lunch" in await chat("ana: %pick every month")
    assert "already" in await chat("ana: %pick every friday", "ana: %pick every fri dinner")
