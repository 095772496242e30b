from core.reviews.generation.request import LABEL, NOTE_LABEL
from tests.support import sample_places
from tests.support.chat import open_chat


def review(replies):
    return " ".join(line[4:] for line in replies.splitlines() if line.startswith("  > "))


async def test_a_review_shows_the_forecast_says_that_it_is_not_real_and_has_other_takes(chat):
    first = await chat("ana: %review golden lotus")
    assert "is the forecast for ana" in first and review(first).startswith(LABEL)
    assert first.index("AI-written") < first.index("Golden Lotus")
    assert bool(first.private) == (chat.form == "/")
    assert "It rests on the forecast and the listing." in first
    assert {review(await chat("ana: [Another take]")) for _ in range(2)} - {"", review(first)}


async def test_stars_and_opening_words_can_be_forced(chat):
    line = "Pho 88 1 | The broth was" if chat.form == "!" else "place:Pho 88 stars:1 prefix:The broth was"
    replies = await chat(f"ana: %review {line}")
    assert "written as 1 ★" in replies and "The broth was" in review(replies)


async def test_a_private_review_is_shared_as_it_was_read(prefix_chat):
    read = await prefix_chat("ana: /review Pho 88")
    assert review((await prefix_chat("ana: [Share]")).public) == review(read)


async def test_a_rated_place_is_reviewed_by_its_rating_and_note_and_in_private_until_shared(prefix_chat):
    await prefix_chat("ana: /rate Pho 88 5", "ana: !rate Pho 88 5 | the bun cha is amazing")
    asked = await prefix_chat("ana: !review Pho 88")
    assert "bun cha" not in asked.public
    read = (await prefix_chat("ana: [Show]")).private
    assert "5.0** is what ana gave it" in read or "5.0 is what ana gave it" in read
    assert "bun cha is amazing" in review(read) and "draws on your notes" in read
    shared = (await prefix_chat("ana: [Share]")).public
    assert review(shared) == review(read) and review(shared).startswith(NOTE_LABEL)


async def test_with_no_note_a_tap_each_on_food_service_and_price_is_written_up(prefix_chat):
    await prefix_chat(
        "ana: /rate Pho 88 4", "ana: /review Pho 88", "ana: [Poor food]", "ana: [Too expensive]"
    )
    text = review(await prefix_chat("ana: [Good food]")).lower()
    assert "the food was good" in text and "too expensive" in text and "poor" not in text
    assert "service" not in text and review((await prefix_chat("ana: [Share]")).public).lower() == text


async def test_what_is_left_out_of_a_note_is_told_to_its_writer_alone(prefix_chat):
    read = await prefix_chat("ana: /rate Pho 88 1 | good pho, threw up after", "ana: /review Pho 88")
    assert "cannot speak of illness" in read and "threw" not in review(read)
    assert "illness" not in (await prefix_chat("ana: [Share]")).public


async def test_a_friends_tip_is_quoted_and_a_private_one_is_not_shared(prefix_chat):
    await prefix_chat.befriend("ana", "ben")
    await prefix_chat("ben: /tip Pho 88 | get the bun cha", "cho: /tip Pho 88 | get the quinces")
    read = await prefix_chat("ana: /review Pho 88")
    assert "“get the bun cha.”" in review(read) and "What to order: bun cha" in read and "quinces" not in read
    again = await prefix_chat("ana: [Share]")
    assert "You can share this one" in again and not again.public
    shared = (await prefix_chat("ana: [Share]")).public
    assert review(shared) and "tip" not in shared and "What to order" not in shared


async def test_a_forecast_recalls_the_members_notes_in_private_only(prefix_chat):
    await prefix_chat("ana: /rate Pho 88 4 | far too loud", "ana: !rate Pho 88 4")
    read = await prefix_chat("ana: /review golden lotus")
    assert "“far too loud”" in review(read) and "Pho 88" in review(read) and "draws on your notes" in read
    assert "ana's notes on other places" in read
    assert "loud" not in (await prefix_chat("ana: !review golden lotus")).public


async def test_an_opening_that_takes_the_other_side_sets_the_stars(prefix_chat):
    await prefix_chat("ana: /review place:Pho 88 prefix:Worst soup ever.")
    assert "written as 2 ★ to suit its opening" in (await prefix_chat("ana: [Share]")).public


async def test_the_button_on_a_forecast_writes_in_private(prefix_chat):
    replies = await prefix_chat("ana: !rate Pho 88", "ana: [Write my review]")
    assert review(replies.private) and not replies.public


async def test_opening_words_that_break_the_rules_are_refused(chat):
    assert not review(await chat("ana: %review Pho 88 | I got food poisoning at"))


async def test_with_no_language_model_review_says_so_and_all_else_works(settings, tmp_path, monkeypatch):
    monkeypatch.setattr("core.reviews.service.RETRY_AFTER", float("inf"))
    await sample_places.install(settings)
    async with open_chat(settings.model_copy(update={"base_model": str(tmp_path)}), writer=False) as chat:
        chat.expected_errors.append("could not start")
        assert "Saved" in await chat("ana: !rate Pho 88 4")
        await chat.sim.app.reviewer.ready()
        assert "review writer could not start" in await chat("ana: !review Pho 88")
        assert "Not available" in await chat("ana: !status")
