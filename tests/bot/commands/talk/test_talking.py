from core.language import tagger
from core.services.language_models import LanguageLoader


async def test_a_spoken_rating_waits_for_a_yes_and_can_be_undone(prefix_chat):
    chat = prefix_chat
    asked = await chat("ana: hey @Dinecast went to Golden Lotus last night, 5 stars")
    assert "Shall I save 5 ★ for Golden Lotus on Sun 28 Feb?" in asked and not await chat.stars("ana")
    await chat("ben: @Dinecast yes")
    assert not await chat.stars("ana")
    await chat("ana (reply to ben): yes", "ana: @Dinecast yes please")
    assert await chat.stars("ana") == {"Golden Lotus": 5}
    assert "Undone" in await chat("ana: !undo") and not await chat.stars("ana")
    assert "nothing to undo" in await chat("ana: !undo")


async def test_a_reply_asks_about_its_cards_place_and_remarks_get_no_noise(prefix_chat):
    chat = prefix_chat
    await chat("ben: !place Pho 88", "ana: !place Lunch Hatch")
    assert "Lunch Hatch is closed on Sunday" in await chat("ben (reply): is it open on sunday?")
    assert "is open 11:00 to 14:00 on Tuesday" in await chat("ben: @Dinecast is Lunch Hatch open on tuesday")
    assert "Lunch Hatch is cheap ($)" in await chat("cho (reply): how expensive is it?")
    assert await chat("ben (reply): @cho have you been there?") == ""
    assert await chat("cho (reply to ben): where is it?") == ""
    assert not (await chat("ana: @Dinecast good morning")).numbered


async def test_a_pick_can_be_run_by_talking_and_each_step_asks_first(prefix_chat):
    chat = prefix_chat
    assert "Shall I start a pick for Fri 5 Mar" in await chat(
        "ana: @Dinecast let's do dinner friday, who's in"
    )
    assert "Shall I count you in" in await chat("ana: [Yes]", "ben: @Dinecast im in")
    ballot = (await chat("ben: [Yes]", "ana: [Start the vote]")).numbered
    assert f"vote for 3. {ballot[2]}?" in await chat("ben: @Dinecast i vote for 3")
    standing = await chat("ben: [Yes]", "cho: @Dinecast who is coming?")
    assert f"{ballot[2]} has 1 vote" in standing and "@ana, @ben" in standing
    assert "Shall I call off" in await chat("ana: @Dinecast cancel the dinner")


async def test_a_spoken_allergy_is_as_private_as_a_typed_one(prefix_chat):
    chat = prefix_chat
    await chat("ana: /prefs allergies:fish")
    assert "nuts" not in await chat("ana: @Dinecast im allergic to nuts btw")
    assert not any("nuts" in message.content for message in chat.sim.messages())
    assert "ask about nuts" in (await chat("ana: [Show]")).private
    assert "Allergies: nuts, fish" in await chat("ana: [Yes]", "ana (dm): prefs")
    await chat("ana (dm): undo")
    assert "Allergies: fish" in (await chat("ana (dm): prefs")).private


async def test_a_spoken_note_leaves_the_channel(prefix_chat):
    chat = prefix_chat
    asked = await chat("ana: @Dinecast went to Golden Lotus, 4 stars, get the green curry")
    assert "private note" in asked and not any("curry" in message.content for message in chat.sim.messages())
    assert "green curry" in (await chat("ana: [Yes]", "ana: /history")).private


async def test_a_near_miss_is_answered_and_other_bots_commands_are_not(prefix_chat):
    assert "Shall I put Golden Lotus on your" in await prefix_chat("ana: !save Golden Lotus")
    for line in ("!save queue", "!play Golden Lotus", "!join", "!skip 2", "!more"):
        assert await prefix_chat(f"ana: {line}") == "", line


async def test_without_the_model_a_mention_is_a_request_or_a_command(prefix_chat, monkeypatch):
    monkeypatch.setattr(tagger, "load_model", lambda: None)
    assert "Ember Grill" in (await prefix_chat("ana: @Dinecast steak")).numbered
    assert "Saved" in await prefix_chat("ana: @Dinecast rate Pho 88 4")
    assert "up to $" in await prefix_chat("ana: @Dinecast cheaper")


async def test_a_question_on_the_bot_gets_the_topic_that_is_closest_in_meaning(prefix_chat, monkeypatch):
    def sharing_a_word(_, question, topics, least):
        return [topic for topic in topics if question.split()[-1] in topic]

    monkeypatch.setattr(LanguageLoader, "closest", sharing_a_word)
    assert "are yours alone" in await prefix_chat("ana: !help tell me of privacy")
    assert "mydata export" in await prefix_chat("ana: !help how to export")
