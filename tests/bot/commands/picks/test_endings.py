from core.store import outings
from tests.support import sample_places
from tests.support.chat import open_chat
from tests.support.picks import announcements, latest, options, own_card, pinged, report_closed, votes


async def test_the_winners_message_gets_people_to_the_table(settings):
    details = {
        "address": "1 Quay Street",
        "website": "https://lotus.example/menu",
        "phone": "+45 12 34 56 78",
    }
    await sample_places.install(settings, [sample_places.entry("Lotus", "thai", **details)])
    async with open_chat(settings) as chat:
        await chat("ana: !pick @ana tonight")
        told = (await chat("ana: [Close the vote]")).partition("It's Lotus")[2]
        pick = await latest(chat)
        assert all(detail in told for detail in details.values()) and pinged(chat, "It's") == ["ana"]
        assert "[Map: https://www.google.com/maps/" in told and f"/{pick.channel}/{pick.message}]" in told
        sent = await chat("ben: [Add to calendar]")
        assert "meal.ics" not in told and not sent.public
        assert "meal.ics" in sent.private and f"DTSTART:{pick.meal_at:%Y%m%dT%H%M}00Z" in sent.private
        await chat("ana: [Call off]", "ana: [Yes]")
        assert "no meal coming up" in await chat("ben: [Add to calendar]")


async def test_a_meal_that_was_fixed_long_ahead_gets_one_reminder(prefix_chat):
    chat = prefix_chat
    await chat("ana: !pick Pho 88 tonight", "ana: !pick Golden Lotus friday", "ben: [Join]", "wait 4d")
    assert not announcements(chat, "Reminder")
    assert "Reminder: Golden Lotus, Fri 5 Mar, 19:00" in await chat("restart", "wait 150m")
    await chat("restart", "wait 1d")
    assert len(announcements(chat, "Reminder")) == 1 and pinged(chat, "Reminder") == ["ana", "ben"]


async def test_calling_off_asks_first_and_then_tells_everyone(prefix_chat):
    chat = prefix_chat
    await chat("ana: !pick @cho tonight", "ben: [Join]")
    assert "Only the one who started" in await chat("ben: [Call off]")
    assert not (await chat("ana: [Call off]")).public
    assert not (await chat("ana: [No]")).public
    assert "This pick was called off" in await chat("ana: [Call off]", "ana: [Yes, call it off]")
    assert pinged(chat, "The meal on Mon 1 Mar") == ["ana", "ben", "cho"]


async def test_a_winner_that_closes_says_so_and_the_group_can_choose_again(prefix_chat):
    chat = prefix_chat
    await chat(
        "ana: !pick @ana Pho 88 or Golden Lotus tomorrow", "ana: [1.]", "ana: [2.]", "ana: [Close the vote]"
    )
    told = await chat(*report_closed("ben", "Pho 88"))
    assert "Closed for good: Pho 88" in told and "Open until" not in await own_card(chat)
    assert pinged(chat, "⚠️") == ["ana"]
    await chat("restart", "ana: [Choose again]")
    assert (await options(chat), await votes(chat)) == (["Golden Lotus"], [1])
    assert "It's Golden Lotus" in await chat("ana: [Close the vote]") and len(announcements(chat, "⚠️")) == 1


async def test_history_lists_the_channels_outings_and_who_went(chat):
    assert "No pick has ended" in await chat("ana: %pick history")
    await chat(
        "ana: !pick Pho 88 tonight", "ben: [Join]", "wait 1d", "ana: !pick Five Guys friday", "ana: !pick"
    )
    shown = await chat("cho: %pick history")
    assert (
        shown.index("Five Guys")
        < shown.index("Going: @ana")
        < shown.index("Pho 88")
        < shown.index("Went: @ana, @ben")
    )
    assert "Pho 88" in await chat("cho: /pick show:history")
    elsewhere = chat.sim.channel.guild.create_text_channel("other")
    assert "Pho 88" not in await chat("ana: !pick history", channel=elsewhere)


async def test_after_the_meal_one_message_asks_those_who_went(prefix_chat):
    chat = prefix_chat
    await chat.befriend("ana", "ben")
    winner = (await chat("ana: !pick @ben tonight")).numbered[0]
    assert f"How was {winner}, @ana, @ben?" in await chat("wait 6h")
    assert not (await chat("ana: [4 ★]")).public
    assert "for those who went" in await chat("cho: [1 ★]")
    await chat("ben: [I didn't go]", "wait 1d")
    assert await chat.stars("ana") == {winner: 4}
    assert len(announcements(chat, "How was")) == 1
    assert not any(request.path == "/users/@me/channels" for request in chat.sim.backend.http_requests)
    pick = await latest(chat)
    fared = await outings.fared(chat.sim.app.db, list(pick.attendees), pick.server)
    assert [[given for *_, given in own] for own in fared.values()] == [[4], []]
    assert "Saved" in await chat("ben: [Undo]", "ben: [2 ★]")


async def test_a_rating_offers_to_confirm_what_the_map_lacks(prefix_chat):
    rated = await prefix_chat("ana: !pick Siam Garden tonight", "wait 6h", "ana: [4 ★]")
    assert "[$] [$$] [$$$] [Vegetarian food]" in rated.private
