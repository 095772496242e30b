import re

from tests.support import sample_places
from tests.support.chat import open_chat
from tests.support.picks import announcements, latest, options, own_card, pinged, press_on, votes


async def test_named_places_make_the_ballot_and_take_votes_at_once(chat):
    assert (await chat("ana: %pick pho 88 or golden lotus, five guys tomorrow 8pm")).numbered == [
        *("Pho 88", "Golden Lotus", "Five Guys")
    ]
    await chat("ben: [Join]", "ben: [2.]", "ana: [Start the vote]")
    assert await votes(chat) == [0, 1, 0] and "Tue 2 Mar, 20:00" in await own_card(chat)
    assert "Locked in: Golden Lotus" in await chat("ana: [Close the vote]")


async def test_one_named_place_is_where_the_group_is_going(chat):
    told = await chat("ana: %pick Serendipity 3 friday")
    assert "It's Serendipity 3, Fri 5 Mar, 19:00" in told and "voted" not in told
    assert "Going: @ana, @ben" in await chat("ben: [Join]")


async def test_the_slash_form_has_an_option_for_each_way(prefix_chat):
    chat = prefix_chat
    assert (await chat("ana: /pick places:Pho 88 or Five Guys when:friday")).numbered == [
        "Pho 88",
        "Five Guys",
    ]
    assert "Fri 5 Mar, 20:00" in await chat("ana: /pick move:8pm")
    assert "every Friday at 12:30" in (await chat("ana: /pick every:friday lunch")).public
    assert "[Stop 1]" in await chat("ana: /pick show:repeats")


async def test_a_place_beside_a_cuisine_is_joined_by_drawn_ones(prefix_chat):
    first, *drawn = (await prefix_chat("ana: !pick @ana Five Guys or thai")).numbered
    assert first == "Five Guys" and {"Golden Lotus", "Bangkok Corner"} <= set(drawn)


async def test_a_doubtful_name_is_asked_about_before_any_pick_starts(chat):
    assert "Which Pronto Pie" in await chat("ana: %pick pronto pie or vesuvio tonight")
    assert "Do you mean" in await chat("ana: [Pronto Pie · 90]") and await latest(chat) is None
    await chat("ana: [Trattoria Vesuvio]")
    assert await options(chat) == ["Pronto Pie", "Trattoria Vesuvio"]
    assert 'no place here like "zzyzx"' in await chat("ana: %pick Pho 88 or zzyzx")
    assert "closed for good" in await chat("ana: %pick Pho 88 or Old Anchor")


async def test_part_of_a_name_alone_may_be_a_request_after_all(prefix_chat):
    assert "[Trattoria Vesuvio" in await prefix_chat("ana: !pick vesuvio tonight")
    assert "Who's eating?" in await prefix_chat("ana: [It is a request]")


async def test_a_place_is_suggested_by_command_by_button_and_by_link(chat):
    await chat("ana: !pick @ana tonight thai")
    drawn = await options(chat)
    assert "Going: @ana, @ben" in await chat("ben: %suggest five guys")
    at = sample_places.at(0.2)
    link = f"https://www.google.com/maps/place/Ember+Grill/@{at['latitude']},{at['longitude']},17z"
    await chat("ana: [Suggest] pho 88", f"ana: %suggest {link}")
    assert await options(chat) == [*drawn, "Five Guys", "Pho 88", "Ember Grill"]
    assert "on the list already" in await chat("ana: %suggest pho 88")
    assert "for good" in await chat("ana: [Veto]", "ana: [Veto 1.]", f"ben: %suggest {drawn[0]}")
    await chat(f"ana: %pick {link} or Pho 88 friday")
    assert await options(chat) == ["Ember Grill", "Pho 88"]


async def test_a_suggestion_with_no_pick_offers_to_start_one(prefix_chat):
    assert "No vote is under way" in await prefix_chat("ana: !suggest Far Orchard")
    await prefix_chat("ana: [Start a pick with it]", "ana: [Start the vote]")
    assert (listed := await options(prefix_chat))[0] == "Far Orchard" and len(listed) == 5


async def test_a_full_ballot_gives_up_a_drawn_place_with_no_vote(prefix_chat):
    chat = prefix_chat
    drawn = (await chat("ana: !pick @ana tonight")).numbered
    others = [
        e["name"]
        for e in sample_places.SAMPLE_PLACES
        if e["name"] not in {*drawn, "Old Anchor", "Pronto Pie"}
    ]
    await chat("ana: [5.]", *(f"ana: !suggest {name}" for name in others[:4]))
    assert set(await options(chat)) == {*drawn, *others[:4]} - {drawn[3]}


async def test_a_new_list_keeps_votes_and_suggestions_and_draws_the_rest_again(prefix_chat):
    chat = prefix_chat
    first = (await chat("ana: !pick @ana tonight")).numbered
    await chat("ana: [New list]")
    assert len(second := await options(chat)) == 5 and set(first).isdisjoint(second)
    await chat("ana: [2.]", f"ana: !suggest {first[0]}", "ana: [New list]")
    assert set(await options(chat)) & {*second, first[0]} == {second[1], first[0]}
    assert (await votes(chat))[1] == 1 and "Press Join first" in await chat("ben: [New list]")
    assert "No other place fits" in await chat("ana: !pick @ana tonight steak", "ana: [New list]")


async def test_a_move_keeps_the_votes_and_says_what_will_be_shut(chat):
    await chat.befriend("ana", "ben")
    await chat("ana: !pick @ben friday lunch sandwiches", "ana: !suggest Pho 88", "ana: [1.]", "ben: [1.]")
    assert "Only the one who started" in await chat("ben: %pick move 8pm")
    moved = await chat("ana: %pick move 8pm")
    assert "Fri 5 Mar, 20:00" in moved and "Lunch Hatch will be shut then, so it cannot win" in moved
    assert pinged(chat, "The meal has moved") == ["ana", "ben"] and (await votes(chat))[0] == 2
    result = await chat("ana: [Close the vote]")
    assert (
        "Locked in: Lunch" not in result
        and "Lunch Hatch~~ (shut then)" in result
        and "Nobody voted" not in result
    )


async def test_a_decided_meal_moves_with_its_calendar_file_and_its_questions(prefix_chat):
    chat = prefix_chat
    assert "No pick is under way" in await chat("ana: !pick move 8pm")
    moved = await chat("ana: !pick Pho 88 tonight", "ana: !pick move tomorrow 23:30")
    assert "will be shut then" in moved and "[Choose again]" in moved
    assert "DTSTART:20270302T2" in await press_on(
        chat, announcements(chat, "It's")[0], "ana", "Add to calendar"
    )
    assert "How was" not in await chat("wait 39h") and "How was Pho 88" in await chat("wait 4h")


async def test_a_long_ballot_gives_up_its_details_to_fit_a_phone(prefix_chat):
    chat = prefix_chat
    await chat("ana: !pick @ana tonight")
    assert (await own_card(chat)).count("Open until") >= 4
    await chat(*(f"m{n}: !suggest dinecast#{n}" for n in range(1, 13)))
    assert len(await options(chat)) == 8 and "Open until" not in await own_card(chat)
    assert "Open until" in await chat("ana: [My votes]")


async def test_a_suggestion_that_breaks_a_limit_is_flagged_to_its_owner_and_the_channel_sees_no_sign(
    settings, tmp_path
):
    lines = [
        "ana: !pick @ben Pho 88 or Golden Lotus",
        "ben: [1.]",
        "ana: !suggest Five Guys",
        "ben: [My votes]",
    ]
    lines += ["cho: [Join]", "cho: [Suggest] Iron Skillet", "cho: [3.]", "ana: [3.]", "ana: [Close the vote]"]
    runs = []
    for limits in ("cuisine:thai", "diet:vegetarian budget:2"):
        own = settings.model_copy(update={"data_dir": tmp_path / limits[:4]})
        await sample_places.install(own)
        async with open_chat(own) as chat:
            await chat.befriend("ana", "ben")
            await chat(f"ben: /prefs {limits}", f"cho: /prefs {limits}")
            runs.append([await chat(line) for line in lines])
    plain, flagged = runs
    public = [[re.sub(r"\d{17,}|SEQUENCE.*", "", said.public) for said in run] for run in runs]
    assert public[0] == public[1] and "Locked in: Five Guys" in flagged[-1]
    assert "break your" not in "".join(plain)
    assert "(only cho sees this):\n  ⚠️ These break your limits: Five Guys (diet)." in flagged[4]
    assert "Five Guys (diet), Iron Skillet (diet, budget)" in flagged[5].private


async def test_a_warning_that_came_while_they_were_away_meets_their_next_press(prefix_chat):
    chat = prefix_chat
    await chat("ben: /never Five Guys", "ana: !pick tomorrow", "ben: [Join]", "ana: !suggest Five Guys")
    await chat("ana: [Start the vote]")
    assert "Five Guys (blocks)" in (await chat("ben: [New list]")).private
    assert "(only ben sees this):" not in await chat("ben: [New list]")
