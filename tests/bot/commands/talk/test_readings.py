"""The same words mean different things in different threads."""

from core.language.tagger_model import TaggerModel

A_VOTE = ("ana: !pick friday 7pm", "ana: [Start the vote]")


async def test_another_day_changes_whatever_was_last_spoken_of(prefix_chat):
    chat, line = prefix_chat, "ana: @Dinecast actually sunday works better"
    await chat("ana: !recommend thai", "wait 1m", "ana: !pick friday 7pm")
    assert "to Sun 7 Mar, 19:00?" in await chat(line)
    await chat("wait 1m", "ana: !recommend thai")
    assert "thai · open Sun 7 Mar" in await chat(line)
    changed = await chat("ana: @Dinecast tomorrow not today sorry")
    assert "thai · open Tue 2 Mar, 19:00" in changed and "not today" not in changed


async def test_a_move_takes_the_new_time_and_not_the_one_ruled_out(prefix_chat):
    await prefix_chat("ana: !pick friday 7pm")
    for line in (
        "saturday is bad for everyone, can we move it, thursday same time?",
        "can we do thursday instead of saturday",
        "can we do thursday instead? friday is bad",
    ):
        assert "to Thu 4 Mar, 19:00?" in await prefix_chat(f"ana: @Dinecast {line}"), line
    assert "to Fri 5 Mar, 20:00?" in await prefix_chat("ana: @Dinecast can we move it an hour later?")


async def test_a_bare_name_repeats_the_last_question_with_its_day(prefix_chat):
    chat = prefix_chat
    await chat("ana: @Dinecast is Golden Lotus open on sunday?")
    assert "Lunch Hatch is closed on Sunday" in await chat("ana: @Dinecast and Lunch Hatch?")
    await chat("ana: @Dinecast is Golden Lotus expensive?")
    assert "Lunch Hatch is cheap ($)" in await chat("ana: @Dinecast Lunch Hatch")
    assert "is cheap" not in await chat("wait 1h", "ana: @Dinecast Lunch Hatch")


async def test_a_number_after_a_rating_corrects_it(prefix_chat):
    chat = prefix_chat
    await chat("ana: @Dinecast went to Golden Lotus, 2 stars", "ana: [Yes]")
    assert "Shall I save 3 ★ for Golden Lotus?" in await chat("ana: @Dinecast make it three")
    assert "Shall I save 4 ★ for Golden Lotus?" in await chat("ana: @Dinecast 4")
    assert "★ for" not in await chat("ana: @Dinecast what about 5 of us on friday")
    await chat("ana: !place Golden Lotus")
    assert "stars" not in await chat("ana: @Dinecast ur a star")


async def test_a_corrected_vote_is_switched_and_can_be_undone(prefix_chat):
    chat = prefix_chat
    first, _, third, *_ = (await chat(*A_VOTE)).numbered

    async def standing():
        return await chat("ben: @Dinecast who is coming?")

    await chat("ana: @Dinecast 1", "ana: [Yes]")
    assert f"switch your vote to 3. {third}," in await chat("ana: @Dinecast no wait 3")
    await chat("ana: [Yes]")
    assert f"yet. {third} has 1 vote." in await standing()
    await chat("ana: !undo")
    assert f"yet. {first} has 1 vote." in await standing()
    assert "add your vote for 2." in await chat("ana: @Dinecast i also vote for 2")


async def test_a_name_with_a_vote_open_is_suggested(prefix_chat):
    await prefix_chat(*A_VOTE)
    assert "put Far Orchard on the ballot?" in await prefix_chat("ana: @Dinecast what about Far Orchard")
    assert "press Veto" in await prefix_chat("ana: @Dinecast not the second one")


async def test_it_is_the_place_that_the_last_line_named(prefix_chat):
    await prefix_chat("ana: @Dinecast have we been to Golden Lotus before")
    assert "put Golden Lotus on your" in await prefix_chat("ana: @Dinecast add it to the wishlist")


async def test_a_list_can_be_put_to_the_vote(prefix_chat):
    names = (await prefix_chat("ana: !recommend thai friday 8pm")).numbered
    asked = await prefix_chat("ana: @Dinecast let everyone vote on these")
    assert "start a pick for Fri 5 Mar, 20:00" in asked and all(name in asked for name in names)


async def test_a_diet_that_has_ended_is_taken_off(prefix_chat):
    await prefix_chat("ana: /prefs diet:vegan")
    assert "no longer vegan?" in (await prefix_chat("ana (dm): im not vegan anymore lol")).private


async def test_a_follow_up_says_what_it_could_not_do(prefix_chat):
    chat = prefix_chat
    await chat("ana: !recommend thai")
    assert "“Zembla” is not on my map" in await chat("ana: @Dinecast closer to Zembla")
    assert "“Zembla” is not on my map" in await chat("ana: @Dinecast cheaper")
    await chat("ana: !recommend cuisine:vietnamese")
    assert "no lower prices" in await chat("ana: @Dinecast cheaper")


async def test_help_by_mention_shows_commands_that_can_be_typed(prefix_chat):
    assert "`/recommend " in await prefix_chat("ana: @Dinecast help")


async def test_another_bots_command_is_not_answered_because_a_pick_is_open(prefix_chat):
    await prefix_chat(*A_VOTE)
    for line in ("!join", "!leave", "!move 2 3"):
        assert await prefix_chat(f"ben: {line}") == "", line


async def test_a_condition_narrows_the_list_and_a_whole_request_starts_afresh(prefix_chat):
    chat = prefix_chat
    await chat("ana: !recommend thai")
    for line in ("has to be somewhere we can sit down", "under $$$", "which of these is open tomorrow"):
        assert "thai" in await chat(f"ana: @Dinecast {line}"), line
    assert "thai ·" not in await chat("ana: @Dinecast where can we eat on sunday")
    assert "thai ·" not in await chat("ana: !recommend thai", "ana: !recommend cheap tonight")


async def test_a_number_is_a_vote_unless_it_carries_on_a_question(prefix_chat):
    chat = prefix_chat
    names = (await chat(*A_VOTE)).numbered
    assert f"vote for 3. {names[2]}?" in await chat("ana: @Dinecast cool, 3")
    assert "nothing has changed" in await chat("ana: @Dinecast wrong one, undo")
    await chat("ana: @Dinecast is 2 expensive?")
    priced = await chat("ana: @Dinecast and 4")
    assert names[3] in priced and "Shall I" not in priced
    assert "press Veto" in await chat("ana: @Dinecast anything but 1")


async def test_a_question_takes_a_plural_day_and_keeps_it_for_an_hour(prefix_chat):
    chat = prefix_chat
    assert "on Tuesday" in await chat("ana: @Dinecast is Lunch Hatch shut on tuesdays")
    assert "closed on Tue 2 Mar, 22:00" in await chat("ana: @Dinecast and at 10pm?")


async def test_it_is_a_name_that_was_not_found_and_never_the_place_before(prefix_chat):
    await prefix_chat("ana: !place Lunch Hatch", "ana: @Dinecast where is Zembla Diner?")
    asked = await prefix_chat("ana: @Dinecast is it expensive?")
    assert "Zembla" in asked and "Lunch Hatch is" not in asked


async def test_a_line_may_be_about_several_entries(prefix_chat):
    chat = prefix_chat
    first, second, *_ = (await chat("ana: !recommend")).numbered
    priced = await chat("ana: @Dinecast how expensive are 1 and 2?")
    assert first in priced and second in priced
    await chat("ana: !want 1", "ana: @Dinecast save 1 and 2", "ana: [Yes]")
    assert f"like {second}" in await chat("ana: @Dinecast find me somewhere like the second one")
    assert {*(await chat("ana: /want")).numbered} == {first, second}
    assert (await chat("ana: !undo", "ana: /want")).numbered == [first]


async def test_a_budget_needs_no_currency(prefix_chat):
    assert "up to $" in (await prefix_chat("ana (dm): my budget is usually about 20")).private


async def test_a_line_goes_through_the_network_once(prefix_chat, monkeypatch):
    lines, predict = [], TaggerModel.predict
    monkeypatch.setattr(
        TaggerModel, "predict", lambda model, text: lines.append(text) or predict(model, text)
    )
    await prefix_chat("ana: @Dinecast any good thai around tomorrow?")
    assert len(lines) == 1


async def test_a_proposed_pick_is_amended_and_its_stages_are_ended_by_talking(prefix_chat):
    chat = prefix_chat
    await chat("ana: @Dinecast let's do thai on friday, who's in")
    assert "Fri 5 Mar, 20:00 (thai)" in await chat("ana: @Dinecast make it 8pm")
    assert "Sat 6 Mar, 20:00 (thai)" in await chat("ana: @Dinecast actually saturday instead")
    assert "Shall I start the vote" in await chat("ana: @Dinecast yes", "ana: @Dinecast ok start the vote")
    await chat("ana: [Yes]", "ana: [1.]", "ana: @Dinecast take my vote off 1", "ana: [Yes]")
    assert "Nobody has voted" in await chat("ana: @Dinecast who is coming?")
    assert "Shall I close the vote" in await chat("ana: @Dinecast close the vote")


async def test_a_limit_can_be_lifted(prefix_chat):
    await prefix_chat("ana: !recommend thai price:2 tomorrow")
    assert "thai · open Tue" in await prefix_chat("ana: @Dinecast price doesn't matter")
    assert "thai\n" in await prefix_chat("ana: @Dinecast any day works")


async def test_hours_are_given_for_each_day_and_stars_for_the_first_place(prefix_chat):
    hours = await prefix_chat("ana: @Dinecast is Lunch Hatch open friday or sunday?")
    assert "on Friday" in hours and "on Sunday" in hours
    for line in ("Golden Lotus 4 stars and Lunch Hatch 2", "went to Golden Lotus ⭐⭐⭐⭐"):
        assert "4 ★ for Golden Lotus" in await prefix_chat(f"ana: @Dinecast {line}"), line


async def test_a_statement_is_for_the_list_in_view_or_else_to_be_remembered(prefix_chat):
    # With "eat" in it, this is read as a request. It is not remembered, but its list leaves milk out.
    assert "ask about milk" in await prefix_chat("ana (dm): i can not eat the milk products, lactose problem")
    assert "Shall I note this" in await prefix_chat(
        "ben (dm): im allergic to peanuts, like properly allergic"
    )
    await prefix_chat("cho: @Dinecast thai")
    assert "thai · up to $" in await prefix_chat("cho: @Dinecast i am a student so i can only afford cheap")


async def test_a_yes_that_answers_nothing_is_not_taken_for_done(prefix_chat):
    assert "No question of mine is waiting" in await prefix_chat("ana: @Dinecast yes")


async def test_a_place_is_asked_about_by_part_of_its_name_and_for_a_feature(prefix_chat):
    await prefix_chat("ana: @Dinecast thai")
    assert "Trattoria Vesuvio" in await prefix_chat("ana: @Dinecast is vesuvio open then")
    assert "does not mention delivery" in await prefix_chat("ana: @Dinecast do they do delivery?")
    assert "like Trattoria Vesuvio" in await prefix_chat("ana: @Dinecast got anything similar but cheaper")


async def test_a_vote_before_any_ballot_is_a_suggestion(prefix_chat):
    await prefix_chat("ana: !pick friday 7pm")
    assert "on the ballot" in await prefix_chat("ben: @Dinecast my vote would be Golden Lotus")


async def test_a_tip_keeps_the_words_round_its_place(prefix_chat):
    asked = await prefix_chat(
        "ana: @Dinecast tell the others the curry at Golden Lotus is the thing to order"
    )
    assert "“the curry at Golden Lotus is the thing to order”" in asked
