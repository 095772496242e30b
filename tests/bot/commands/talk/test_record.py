"""Questions on a small record, asked as members would. The clock starts on Monday 1 March 2027."""

import pytest

from core.services.language_models import LanguageLoader


@pytest.fixture
async def group(prefix_chat):
    """Three friends who share, and Otto, who is nobody's friend."""
    await prefix_chat.befriend("ana", "ben", "cho")
    await prefix_chat(
        *(f"{name}: [Yes, it may]" for name in ("ana", "ben", "cho")),
        "ana: /rate Golden Lotus 4 on 10 february | the green curry, long wait",
        "ana: /rate Trattoria Vesuvio 3 on 20 january",
        "ben: /rate Trattoria Vesuvio 5 on 12 february",
        "ben: /rate Ember Grill 2 on 14 february | burnt",
        "ben: /tip Trattoria Vesuvio | ask for the corner table",
        "otto: !rate Pho 88 5",
    )
    return prefix_chat


async def test_questions_are_answered_from_the_record_in_the_channel(group):
    for line, places in {
        "our best pizza": ["Trattoria Vesuvio"],
        "where has ben been that I haven't?": ["Ember Grill"],
        "where did I go last month?": ["Golden Lotus"],
        "where have I been that nobody else has?": ["Golden Lotus"],
        "any places only ben has been to?": ["Ember Grill"],
        "where has only one of us been?": ["Golden Lotus", "Ember Grill"],
    }.items():
        answer = await group(f"ana: @Dinecast {line}")
        assert sorted(answer.numbered) == sorted(places) and not answer.private, line
    assert "@ben: 2 visits" in await group("cho: /history who eats out the most")
    untried = await group("ana: /history which cuisines has ben had that I haven't")
    assert "Steak" in untried and "Pizza" not in untried
    said = await group("ana: @Dinecast what did ben say about Trattoria Vesuvio?")
    assert "@ben: ask for the corner table" in said and "Fri 12 Feb" in said
    assert "The record has nothing" in await group("ana: @Dinecast where did we go in november?")
    assert "No visit on record" in await group("ana: @Dinecast has anyone been to Pho 88?")
    assert "accepted friend" in await group("ana: @Dinecast where has @otto been?")
    assert "@ben" in await group("ana (dm): has ben been anywhere this year?")


async def test_part_of_a_name_finds_its_place_and_notes_wait_behind_a_button(group):
    answer = await group("ben: @Dinecast why did i hate ember again")
    assert "Ember Grill" in answer and "Vesuvio" not in answer and "burnt" not in answer
    assert "burnt" in (await group("ben: [My notes]")).private
    assert "burnt" not in await group("ana: /history what did ben write about Ember Grill")

    answer = await group("ana: @Dinecast where did I have the green curry?")
    assert "Press My notes" in answer and "long wait" not in answer
    assert (await group("ana: [My notes]")).numbered == ["Golden Lotus"]
    nearest = await group("ana: /history where did I order the green curry twice")
    assert "These come nearest" in nearest and nearest.numbered == ["Golden Lotus"]


async def test_a_short_line_carries_on_from_the_last_answer(group):
    await group("ana: @Dinecast where did I go in february?")
    assert (await group("ana: @Dinecast and ben?")).numbered == ["Ember Grill", "Trattoria Vesuvio"]
    assert (await group("ana: @Dinecast and the one before that?")).numbered == ["Trattoria Vesuvio"]
    answer = await group("ana: @Dinecast did I go?")
    assert "Wed 20 Jan" in answer and "Golden Lotus" not in answer


async def test_unknown_words_are_named_with_the_closest_of_the_askers_own_notes(group, monkeypatch):
    compared = []
    monkeypatch.setattr(LanguageLoader, "closest_of_own", lambda _, __, texts, ___: compared.extend(texts))
    assert "left out: “dawdled”" in await group("ana: /history where they dawdled")
    assert compared == ["the green curry, long wait"]


async def test_top_has_a_map_and_an_empty_list_says_how_to_add(group):
    assert "[Map] [Share]" in await group("ana: /top")
    assert "Trattoria Vesuvio" in await group("ana: [Map]")
    empty = await group("cho: /want")
    assert "Your list is empty" in empty and "press Save" in empty


async def test_a_large_record_is_read_in_another_order_with_the_same_answers(group, monkeypatch):
    lines = ("ana: /top", "ana: !top", "ana: /history where do we go most often")
    usual = [(await group(line)).numbered for line in lines]
    monkeypatch.setattr("core.store.record._MANY", 0)
    assert all(usual) and [(await group(line)).numbered for line in lines] == usual
