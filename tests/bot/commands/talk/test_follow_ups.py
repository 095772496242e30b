async def test_follow_ups_add_up_and_survive_a_restart_and_a_new_request_starts_afresh(prefix_chat):
    chat = prefix_chat
    await chat("ana: !recommend thai price:3")
    assert "thai · up to $$\n" in await chat("ana: @Dinecast cheaper")
    first = await chat("restart", "ana: @Dinecast what about tomorrow at 8pm")
    assert "thai · up to $$ · open Tue 2 Mar, 20:00" in first
    second = await chat("ana: @Dinecast not the first one")
    assert f"not {first.numbered[0]}" in second and first.numbered[0] not in second.numbered
    assert "up to $ ·" in await chat("ana: !recommend cheaper")
    assert "within" in await chat("ana: [Closer]")
    afresh = await chat("ana: !recommend steak")
    assert "steak\n" in afresh and "Tue" not in afresh


async def test_a_number_means_an_entry_of_the_members_own_last_list_for_a_day(prefix_chat):
    chat = prefix_chat
    assert "no list here lately" in await chat("ana: !want 2")
    names = (await chat("ana: !recommend thai")).numbered
    await chat("ben: !recommend steak")
    assert f"{names[1]} is on your want-to-try list" in await chat("ana: !want 2")
    assert f"4 for {names[2]}" in await chat("ana: !rate 3 4")
    assert "no number 9" in await chat("ana: !place #9")
    assert f"  {names[1]}\n" in await chat("ana: @Dinecast tell me about the second one")
    assert "no list here lately" in await chat("wait 25h", "ana: !want 1")
    assert not await chat.sim.app.db.all("SELECT * FROM conversations")


async def test_the_channel_learns_nothing_of_a_private_list_by_its_follow_ups(prefix_chat):
    chat = prefix_chat
    names = (await chat("ana: /recommend thai")).numbered
    said = [await chat(f"ana: {line}") for line in ("@Dinecast cheaper", "!place 1", "!want 2", "!undo")]
    assert all("[Show]" in reply for reply in said)
    assert not any(word in "".join(said) for word in ("thai", *names))
    assert f"{names[1]} is off your want-to-try list" in (await chat("ana: [Show]")).private
    assert "no list here lately" in await chat("ben: !want 2")
