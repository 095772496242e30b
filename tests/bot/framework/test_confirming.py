"""Questions, single-use buttons and Show, as members meet them."""

import pytest

from core.store import friends
from tests.support import sample_places
from tests.support.chat import open_chat


async def test_a_yes_does_nothing_once_its_target_has_changed(prefix_chat):
    assert "Shall I save 2 ★ for Golden Lotus?" in await prefix_chat("ana: !rate golden 2")
    assert "has changed since" in await prefix_chat("ana: !rate Golden Lotus 5", "ana: [Yes]")
    assert await prefix_chat.stars("ana") == {"Golden Lotus": 5}


async def test_a_yes_outlives_a_restart(prefix_chat):
    await prefix_chat("ana: !rate golden 2", "restart", "ana: [Yes]")
    assert await prefix_chat.stars("ana") == {"Golden Lotus": 2}


async def test_only_the_first_answer_to_a_question_counts(prefix_chat):
    await prefix_chat("ana: !rate golden 2")
    assert "has been used" in await prefix_chat.at_once([("ana", "No"), ("ana", "Yes")])
    assert await prefix_chat.stars("ana") == {}


async def test_show_only_shows(prefix_chat):
    assert "Blocked" in await prefix_chat("ana: !never Pho 88", "ana: [Show]")
    assert "no longer blocked" in await prefix_chat("ana: [Undo]", "ana: [Show]")
    assert "0 blocks" in await prefix_chat("ana: /prefs", "ana: [Blocked places]")


async def test_an_old_decline_ends_no_friendship(prefix_chat):
    assert "friends since" in await prefix_chat(
        "ana: !friend add @dev", "dev: !friend add @ana", "dev: [Decline]"
    )
    assert (await friends.of(prefix_chat.sim.app.db, prefix_chat.sim.person("ana").id)).accepted


async def test_stars_in_words_are_read_or_asked_about(prefix_chat):
    for typed in ("3 and a half", "3 and a half stars", "3 stars and a half", "3 & ½", "3 point five"):
        assert "3.5 for Pho 88." in await prefix_chat(f"ana: /rate Pho 88 {typed}"), typed
    for typed in ("3 or 4", "3 and a quarter", "4 minus", "3, no wait, 4 stars really"):
        assert "not sure" in await prefix_chat(f"ana: /rate Pho 88 {typed}"), typed
    assert await prefix_chat.stars("ana") == {"Pho 88": 3.5}
    assert "5 for Pho 88, with your note" in await prefix_chat("ana: /rate Pho 88 5 one of the best")


async def test_no_allergy_or_diet_is_dropped_in_silence(prefix_chat):
    chat = prefix_chat
    assert "No longer noted: nuts" in await chat.shown(
        "ana: !prefs allergies:nuts", "ana: !prefs allergies:peanuts"
    )
    assert "Allergies: peanuts, nuts" in await chat("ana: [Keep these too]")
    assert "Allergies: nuts, fish" in await chat.shown("ben: !prefs allergies:nuts allergy:fish")
    assert "Diet: halal, vegan" in await chat.shown("ben: !prefs vegan diet:halal")
    assert "No longer noted: vegan" in await chat("ben: /prefs diet:halal")


async def test_a_restaurant_becomes_a_home_only_after_a_yes(prefix_chat):
    assert "the restaurant Far Orchard" in await prefix_chat("ana: /prefs home:Far Orchard")
    assert "Home: not set" in await prefix_chat("ana: [No]", "ana: /prefs")


async def test_a_misspelt_cuisine_is_asked_about_and_a_correction_can_be_undone(prefix_chat):
    assert "(cuisine: italian)?" in await prefix_chat("ana: !place fix Pho 88 cuisine:itallian")
    assert "Cuisine: italian (was vietnamese)" in await prefix_chat("ana: [Yes]")
    assert "vietnamese" in (await prefix_chat("ana: [Undo]", "ana: !place Pho 88")).lower()


async def test_wanting_a_blocked_or_rated_place_promises_nothing(prefix_chat):
    await prefix_chat("ana: /never cuisine:steak", "ana: /rate Pho 88 4")
    assert "you have blocked it" in await prefix_chat("ana: /want Ember Grill")
    assert "your lists leave it out" in await prefix_chat("ana: /want Pho 88")
    assert "is on your want-to-try list.\n" in await prefix_chat("ana: !want Iron Skillet")


async def test_a_famous_place_is_no_hidden_gem(settings):
    famous = sample_places.entry("Grand Table", "french", notable=True)
    await sample_places.install(settings, [famous, sample_places.entry("Back Room", "french")])
    async with open_chat(settings) as chat:
        assert (await chat("ana: !recommend by:gems")).numbered == ["Back Room"]


@pytest.mark.parametrize(("message_content", "expected"), [(True, "Golden Lotus"), (False, "marked APP")])
async def test_a_mention_of_the_bots_role_is_answered(settings, message_content, expected):
    await sample_places.install(settings)
    async with open_chat(settings, message_content=message_content) as chat:
        chat.sim.person("ana")
        assert expected in await chat(f"ana: {chat.own_role()} thai")
