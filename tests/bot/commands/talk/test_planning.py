"""A meal that is planned in a sentence keeps all that the `pick` command would."""

from tests.support import sample_places
from tests.support.chat import open_chat
from tests.support.picks import latest, options, votes

PROPOSALS = {
    "dinner friday or saturday, about €25 each?": "Fri 5 or Sat 6 Mar, 19:00 (about €25 each",
    "treat night on saturday, who's in?": "Sat 6 Mar, 19:00 ($$$ and up)",
    "let's do dinner saturday for ten people": "Sat 6 Mar, 19:00 (good for groups)",
    "dinner friday within 2km of Pho 88, who's in?": "19:00 (near Pho 88 · within 2 km)",
    "we're 4 for dinner friday or saturday, who else?": "Fri 5 or Sat 6 Mar, 19:00?",
    "we should get lunch next week": "Mon 8 to Sun 14 Mar, 12:30",
    "dinner next week, but not monday or thursday, who's in?": "Tue 9, Wed 10, Fri 12, Sat 13 or Sun 14 Mar",
    "lunch every friday until march 26": "every Friday at 12:30, until Fri 26 Mar",
    "let's do dinner the first friday of every month": "1st Friday of every month at 19:00",
}


async def test_a_proposal_has_the_lines_days_money_party_and_distance(prefix_chat):
    for number, (line, expected) in enumerate(PROPOSALS.items()):
        assert expected in await prefix_chat(f"m{number}: @Dinecast {line}"), line


async def test_a_word_of_a_price_is_not_taken_for_a_place_of_that_name(settings):
    await sample_places.install(settings, [sample_places.entry(name, "thai") for name in ("Max", "Lotus")])
    async with open_chat(settings, writer=False) as chat:
        assert "(max 200 kr" in await chat("ana: @Dinecast who's free for dinner thu or fri? max 200 kr")
        assert "· max 200 kr" in await chat("ana: !pick friday max 200 kr")
        assert not (await latest(chat)).options


async def test_a_series_is_skipped_moved_and_stopped_in_words(prefix_chat):
    await prefix_chat("ana: !pick every friday lunch")
    for line, expected in {
        "skip next week": "Shall I skip Fri 12 Mar",
        "move the friday lunches to 1": "to every Friday at 13:00?",
        "stop the friday lunch series": "Shall I stop the pick every Friday",
    }.items():
        assert expected in (await prefix_chat(f"ana: @Dinecast {line}")).public, line


async def test_a_budget_for_a_pick_under_way_redraws_what_misses_it_and_keeps_votes(prefix_chat):
    chat = prefix_chat
    before = (await chat("ana: !pick budget $$ saturday", "ana: [Start the vote]")).numbered
    await chat("ana: [1.]", "ana: @Dinecast let's make it a treat night", "ana: [Yes]")
    treat, pick = await options(chat), await latest(chat)
    assert (pick.id, pick.filters.min_price, treat[0]) == (1, 3, before[0]) and {*treat} - {*before}
    assert "Only the one who started" in await chat("ben: !pick make it cheap")
    await chat("ana: !undo")
    assert ((await latest(chat)).filters.min_price, (await latest(chat)).filters.max_price) == (None, 2)


async def test_lifting_a_budget_in_words_shows_the_channel_nothing_of_it(prefix_chat):
    chat = prefix_chat
    await chat("ben: /prefs budget:1", "ana: !pick saturday", "ben: [Join]")
    for name in ("ana", "ben"):
        said = await chat(f"{name}: @Dinecast ignore my budget for this one")
        assert "[Show]" in said and "budget" not in said.public
    assert "is lifted" in (await chat("ben: [Show]", "ben: [Lift my budget]")).private


async def test_booking_and_choosing_again_can_be_typed(prefix_chat):
    chat = prefix_chat
    assert "book a table, and" in await chat("ana: !pick Pho 88 saturday for ten", "ben: [Join]")
    assert "another time" in await chat("ben: !pick booked for 9pm") and not (await latest(chat)).booker
    assert "@ben has booked" in await chat("ben: !pick booked")
    assert "Shall I give up Pho 88" in await chat("ana: @Dinecast choose again")


async def test_a_poll_just_after_a_list_is_on_its_places_and_for_its_time(prefix_chat):
    first, *_ = (await prefix_chat("ana: !recommend asian friday at 7pm")).numbered
    assert f"Fri 5 Mar, 19:00 ({first}" in await prefix_chat("ana: @Dinecast make it a poll")
    await prefix_chat("ben: !recommend asian friday at 7pm", "cho: !recommend asian")
    assert f"Sat 6 Mar, 19:00 ({first}" in await prefix_chat(
        "ben: @Dinecast turn that into a vote for saturday"
    )
    assert "19:00 (pizza)" in await prefix_chat("cho: @Dinecast start a poll for pizza on saturday")


async def test_a_whole_ballot_is_backed_in_words_less_its_exceptions(prefix_chat):
    chat = prefix_chat
    await chat("ana: !pick Pho 88 or Golden Lotus or Five Guys saturday", "ana: [Start the vote]")
    await chat("ben: @Dinecast all of them", "ben: [Yes]", "cho: @Dinecast any but 2", "cho: [Yes]")
    assert await votes(chat) == [2, 1, 2]
    await chat("ben: @Dinecast anything except Five Guys", "ben: [Yes]")
    assert await votes(chat) == [2, 1, 1]
    assert "could not tell" in await chat("ana: @Dinecast all but 7")


async def test_questions_about_the_meal_are_not_taken_for_ones_about_a_place(prefix_chat):
    chat = prefix_chat
    await chat("ana: !pick Pho 88 or Golden Lotus saturday", "ana: [Start the vote]")
    for line in ("@Dinecast is it just me now", "@Dinecast where is it?", "!pick am I the only one going?"):
        assert "Going: @ana" in await chat(f"ana: {line}"), line
    await chat("ana: [Close the vote]")
    assert "Going: @ana" in await chat("ana: @Dinecast is it only me?")


async def test_a_month_or_some_weeks_of_a_series_are_skipped(prefix_chat):
    chat = prefix_chat
    await chat("ana: !pick every friday lunch")
    assert "skipped Fri 2 Apr, Fri 9 Apr, Fri 16 Apr" in await chat("ana: !pick skip april")
    assert "Shall I skip Fri 5 Mar" in (asked := await chat("ana: @Dinecast skip the next two weeks"))
    assert "Fri 12 Mar" in asked and "Fri 19 Mar" not in asked
