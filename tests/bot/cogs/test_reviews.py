from core.reviews.reviewer import LABEL
from tests import village
from tests.party import party_on


def review(replies):
    return " ".join(line[4:] for line in replies.splitlines() if line.startswith("  > "))


async def test_a_review_shows_the_forecast_says_that_it_is_not_real_and_has_other_takes(party):
    first = await party("ana: %review golden lotus")
    assert "is the forecast for ana" in first and LABEL.strip() in review(first)
    assert bool(first.private) == (party.form == "/")
    assert review(await party("ana: [Another take]")) not in ("", review(first))


async def test_stars_and_opening_words_can_be_forced(party):
    line = "Pho 88 1 | The broth was" if party.form == "!" else "place:Pho 88 stars:1 prefix:The broth was"
    replies = await party(f"ana: %review {line}")
    assert "written as 1 ★" in replies and "The broth was" in review(replies)


async def test_a_private_review_is_shared_as_it_was_read(one_party):
    read = await one_party("ana: /review Pho 88")
    assert review((await one_party("ana: [Share]")).public) == review(read)


async def test_the_button_on_a_forecast_writes_in_private(one_party):
    replies = await one_party("ana: !rate Pho 88", "ana: [Write my review]")
    assert review(replies.private) and not replies.public


async def test_opening_words_that_break_the_rules_are_refused(party):
    assert not review(await party("ana: %review Pho 88 | I got food poisoning at"))


async def test_with_no_language_model_review_says_so_and_all_else_works(settings, tmp_path):
    await village.install(settings)
    async with party_on(settings.model_copy(update={"base_model": str(tmp_path)}), writer=False) as party:
        party.expected_errors.append("could not start")
        assert "Saved" in await party("ana: !rate Pho 88 4")
        assert "review writer could not start" in await party("ana: !review Pho 88")
        assert "Not available" in await party("ana: !status")
