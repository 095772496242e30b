from core.services import backup

ASKED = ("place Pho 88", "history Pho 88", "top", "crave nduja", "recommend", "review Pho 88", "tip Pho 88")


async def shown_to(chat, name, form="/", channel=None):
    """All that they are told when they ask in every way."""
    lines = [*(f"{name}: {form}{line}" for line in ASKED), f"{name}: @Dinecast any tips for Pho 88?"]
    return "\n".join([await chat(line, channel=channel) for line in lines])


async def test_a_tip_is_given_changed_and_withdrawn(chat):
    await chat.befriend("ana", "ben")
    await chat("ben: %tip Pho 88 | sit by the window")
    assert "💡 @ben: sit by the window" in await chat("ana: /place Pho 88")
    card = await chat("ben: %tip Pho 88", "ben: [Change my tip] go early", "ana: /place Pho 88")
    assert "@ben: go early" in card and "window" not in card
    assert "💡" not in await chat("ben: %untip Pho 88", "ana: /place Pho 88")
    assert "@ben: go early" in await chat("ben: [Undo]", "ana: /place Pho 88")


async def test_a_note_reaches_friends_only_once_it_is_made_a_tip(prefix_chat):
    chat = prefix_chat
    await chat.befriend("ana", "ben")
    await chat("ben: !rate Pho 88 5 | the quince salad")
    assert "quince" not in await shown_to(chat, "ana")
    assert "@ben: the quince salad" in await chat("ben: [Make it a tip]", "ana: /place Pho 88")
    assert "quince" not in await chat("ana: !place Pho 88")
    assert "@ben: the quince salad" in (await chat("ana: [Friends]")).private
    assert "quince" not in await chat("ana: !pick Pho 88 tonight")
    assert "@ben: the quince salad" in (await chat("ben: [Yes, it may]")).public  # on the pick's card


async def test_a_tip_with_no_bar_or_in_talk_is_asked_about_first(prefix_chat):
    chat = prefix_chat
    assert "“sit outside” as your tip on Pho 88?" in await chat("ben: !tip pho 88 sit outside")
    assert "💡" not in await chat("ben: /place Pho 88")
    assert "💡" in await chat("ben: [Yes]", "ben: @Dinecast change my tip on Pho 88")
    assert "Shall I withdraw" in await chat("ben: @Dinecast remove my tip on Pho 88")
    assert "💡" not in await chat("ben: [Yes]", "ben: /place Pho 88")


async def test_a_stranger_another_server_and_a_former_friend_see_no_tip(prefix_chat):
    chat = prefix_chat
    await chat.befriend("ana", "ben")
    await chat("ben: [Yes, it may]", "ben: !rate Pho 88 5", "ben: !tip Pho 88 | quinces with nduja")
    assert (await shown_to(chat, "ana")).count("quinces") >= 4
    assert "quinces" not in await shown_to(chat, "eve") + await chat("eve: !pick Pho 88 tonight")
    work = chat.sim.new_server("Work")
    await chat("ben: /prefs", "ben: [Yes, it may]", channel=work)
    assert "quinces" not in await shown_to(chat, "ana", channel=work)
    assert "quinces" not in await chat("ana: !pick Pho 88 tonight", channel=work)
    assert "quinces" in await chat("ana: /review Pho 88")
    assert "quinces" in await chat("ana: !pick Pho 88 tomorrow")
    assert "Locked in" in (redrawn := await chat("ben: !friend remove @ana"))
    assert "quinces" not in redrawn + await chat("ana: [Share]") + await shown_to(chat, "ana", "!")


async def test_forget_leaves_no_visit_or_tip_in_any_file_or_on_a_picks_card(prefix_chat, settings):
    chat = prefix_chat
    await chat.befriend("ana", "ben")
    await chat("ben: !rate Pho 88 2 friday | zanzibar one", "ben: !rate Pho 88 5 | zanzibar two")
    await chat("ben: !tip Pho 88 | zanzibar old", "ben: !tip Pho 88 | zanzibar with nduja")
    assert "zanzibar" in await shown_to(chat, "ana") and "zanzibar" in await chat("ana: !pick Pho 88 tonight")
    backup.back_up(settings.folder)
    done = await chat("ben: /mydata forget", "ben: [Yes]")
    assert "Done" in done.private and "Locked in" in done.public
    on_disk = b"".join(file.read_bytes() for file in settings.data_dir.rglob("*") if file.is_file())
    ben = chat.sim.person("ben").id
    assert not [trace for trace in (b"zanzibar", str(ben).encode(), ben.to_bytes(8)) if trace in on_disk]
    assert "zanzibar" not in done + await shown_to(chat, "ana")
