"""The same words mean different things in different threads."""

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
