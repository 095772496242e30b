import re

import pytest


def forecast(replies):
    return float(re.search(r"[★½☆]{5} (?:about )?(\d(?:\.\d)?)", replies)[1])


async def test_a_forecast_gives_stars_facts_and_credit_and_records_nothing(chat):
    replies = await chat("ana: %rate joes cafe")
    assert 1 <= forecast(replies) <= 5 and bool(replies.public) == (chat.form == "!")
    for fact in ("Joe’s Café", "Open until 23:00", "vegetarian", "google.com/maps", "data from Mar 2026"):
        assert fact in replies
    assert "guess" in replies
    assert await chat.stars("ana") == {}


async def test_names_with_numbers_and_slips_do_what_was_meant(chat):
    for line, expected in {
        "Pho 88": {},
        "Serendipity 3": {},
        "Five Guys 4": {"Five Guys": 4},
        "3 Five Guys": {"Five Guys": 3},
        "JOES CAFE 4.5": {"Joe’s Café": 4.5},
        "golden lotsu 2": {"Golden Lotus": 2},
        "Serendipity 3 5": {"Serendipity 3": 5},
    }.items():
        before = await chat.stars("ana")
        await chat(f"ana: %rate {line}")
        assert await chat.stars("ana") == before | expected, line


async def test_slash_takes_stars_and_note_as_options_and_answers_privately(prefix_chat):
    replies = await prefix_chat("ana: /rate place:Pho 88 stars:4.5 note:rich broth")
    assert "Saved" in replies.private and not replies.public
    assert "rich broth" in await prefix_chat("ana: /history")


async def test_undo_brings_back_the_earlier_stars_and_note(chat):
    await chat("ana: %rate Pho 88 5 | lovely", "ana: %rate Pho 88 2 | gone downhill")
    assert "Undone" in await chat("ana: [Undo]")
    history = await chat("ana: /history")
    assert "★ 5\n  > lovely" in history and "downhill" not in history


async def test_undo_leaves_a_later_rating_alone(prefix_chat):
    await prefix_chat("ana: !rate Pho 88 5")
    [(message, undo), _] = prefix_chat.sim.controls(ana := prefix_chat.sim.person("ana"))
    await prefix_chat("ana: !rate Pho 88 3")
    await prefix_chat.sim.do(lambda: ana.click(prefix_chat.sim.handle(message), custom_id=undo["custom_id"]))
    assert "changed since" in prefix_chat.news().private
    assert await prefix_chat.stars("ana") == {"Pho 88": 3}


async def test_a_public_reply_does_not_give_away_the_rating_that_it_replaces(prefix_chat):
    await prefix_chat("ana: /rate Pho 88 1.5 | a secret")
    replies = await prefix_chat("ana: !rate Pho 88 4")
    buttons = str(prefix_chat.sim.messages()[-1].components)
    assert "1.5" not in replies + buttons and "secret" not in replies + buttons


async def test_a_chain_gets_a_chooser_that_survives_a_restart(chat):
    replies = await chat("ana: %rate pronto pie 4 | crisp")
    assert "[Pronto Pie · 2 Mill Road] [Pronto Pie · 90 Harbour Way]" in replies
    assert await chat.stars("ana") == {}
    assert "90 Harbour Way" in await chat("restart", "ana: [Pronto Pie · 90]")
    assert "2 Mill Road" in await chat("ana: %rate Pronto Pie, mill road 3")


@pytest.mark.parametrize("typed", ["golden 5", "Bankok Cornr 5", "Pho 89 5"])
async def test_a_doubtful_match_is_asked_about_and_not_recorded(prefix_chat, typed):
    assert "Shall I" in await prefix_chat(f"ana: !rate {typed}")
    await prefix_chat("ana: [No]")
    assert await prefix_chat.stars("ana") == {}


async def test_bad_input_is_explained_and_records_nothing(chat):
    assert "1 to 5, in halves" in await chat("ana: %rate Five Guys 7")
    assert "1 to 5, in halves" in await chat("ana: %rate Five Guys 3.7")
    assert "no place here" in await chat("ana: %rate Zzyzx 4")
    assert "A note goes with stars" in await chat("ana: %rate Five Guys | tasty")
    assert "the most is 500" in await chat.shown(f"ana: %rate Five Guys 4 | {'x' * 501}")
    assert await chat.stars("ana") == {}


async def test_friends_stars_are_on_the_card_where_its_readers_may_see_them(chat):
    await chat.befriend("ana", "ben", "cho")
    card = await chat("ben: !rate Pho 88 4.5", "dev: /rate Pho 88 1", "ana: %rate Pho 88")
    assert "4.5 ★ from @ben" in card and "@dev" not in card and "[Friends]" not in card
    card = await chat("cho: /rate Pho 88 2", "ana: %rate Pho 88")
    assert "4.5 ★ from @ben" in card and ("2 ★ from @cho" in card) == bool(card.private)
    if card.public:
        assert "@cho" not in await chat("dev: [Friends]")
        assert "2 ★ from @cho" in (await chat("ana: [Friends]")).private


async def test_a_rating_and_a_new_friend_each_move_a_forecast_at_once(prefix_chat):
    start = forecast(await prefix_chat("ana: !rate Bangkok Corner"))
    await prefix_chat("ana: !rate Golden Lotus 5", "ben: /rate Bangkok Corner 1")
    rated = forecast(await prefix_chat("ana: !rate Bangkok Corner"))
    await prefix_chat("ana: !friend add @ben")
    asked = forecast(await prefix_chat("ana: !rate Bangkok Corner"))
    await prefix_chat("ben: [Accept]")
    assert start < rated == asked > forecast(await prefix_chat.shown("ana: !rate Bangkok Corner"))


async def test_anyone_can_rate_from_a_forecast_card_with_one_private_tap(prefix_chat):
    replies = await prefix_chat("ana: !rate Pho 88", "ben: [4 ★]")
    assert "Saved" in replies.private and not replies.public
    assert (await prefix_chat.stars("ana"), await prefix_chat.stars("ben")) == ({}, {"Pho 88": 4})


async def test_unrate_removes_a_rating(chat):
    await chat("ana: !rate Pho 88 4", "ana: !rate Five Guys 2", "ana: %unrate pho 88")
    assert await chat.stars("ana") == {"Five Guys": 2}


async def test_unrate_can_be_undone_with_the_note(prefix_chat):
    await prefix_chat("ana: /rate Pho 88 4 | fragrant", "ana: !unrate pho 88")
    assert await prefix_chat.stars("ana") == {}
    assert "is back" in (await prefix_chat("ana: [Show]", "ana: [Undo]")).private
    assert "fragrant" in await prefix_chat("ana: /history")


async def test_unrate_never_takes_an_open_branch_for_a_closed_one_nor_a_like_name_for_the_one_given(
    prefix_chat,
):
    await prefix_chat("ana: !rate Pronto Pie, Mill Road 3", "ana: !rate Pronto Pie, Harbour Way 5")
    await prefix_chat("ana: !rate Pronto Pie, Mill Road", "ana: [Details]", "ana: [Report closed]")
    assert "Which Pronto Pie" in await prefix_chat("ana: !unrate Pronto Pie")
    assert "2 Mill Road" in await prefix_chat("ana: [Pronto Pie · 2]")
    await prefix_chat("ana: !rate Lemongrass House 4", "ana: !place add Lemongras House address:1 Lane")
    await prefix_chat("ana: !unrate Lemongras House")
    assert await prefix_chat.stars("ana") == {"Pronto Pie": 5, "Lemongrass House": 4}


async def test_a_rated_places_card_gives_the_rating_and_no_forecast(chat):
    card = await chat("ana: !rate Pho 88 2", "ana: %rate Pho 88")
    assert "★★☆☆☆ 2\n" in card and "own rating" in card and "chance" not in card


async def test_autocomplete_offers_branches_and_its_value_picks_one(prefix_chat):
    sim = prefix_chat.sim
    choices = await sim.person("ana").autocomplete(sim.channel, "rate", "place", "pront")
    assert [choice["name"] for choice in choices] == [
        "Pronto Pie · 2 Mill Road",
        "Pronto Pie · 90 Harbour Way",
    ]
    assert "90 Harbour Way" in await prefix_chat(f"ana: /rate place:{choices[1]['value']} stars:3")
    assert await sim.person("ana").autocomplete(sim.channel, "rate", "place", "")


async def test_a_second_place_and_its_stars_are_not_taken_for_a_note(chat):
    assert "Rate one at a time" in await chat.shown("ana: %rate Golden Lotus 5, five guys 4")
    assert await chat.stars("ana") == {}
    await chat(
        "ana: %rate Golden Lotus 5 | five guys 4",
        "ana: %rate Ember Grill 3 1/2",
        "ana: %rate Far Orchard ٤٫٥",
    )
    assert await chat.stars("ana") == {"Golden Lotus": 5, "Ember Grill": 3.5, "Far Orchard": 4.5}


async def test_a_name_among_other_words_is_asked_about(chat):
    assert "[Yes, Golden Lotus" in await chat("ana: %rate last night at golden lotus was so great 5")
    assert await chat.stars("ana") == {}
    await chat("ana: [Golden Lotus]")
    assert await chat.stars("ana") == {"Golden Lotus": 5}
