async def test_a_saved_place_is_listed_until_it_is_rated(chat):
    assert "list is empty" in await chat("ana: %want")
    assert "on your want-to-try list" in await chat("ana: %want pho 88", "ana: %want Far Orchard")
    assert (await chat("ana: %want")).numbered == ["Far Orchard", "Pho 88"]
    await chat("ana: /rate Pho 88 4")
    assert (await chat("ana: /want")).numbered == ["Far Orchard"]
    await chat("ana: /want Pho 88")
    assert (await chat("ana: /want")).numbered == ["Pho 88", "Far Orchard"]


async def test_a_doubtful_name_is_asked_about_and_saving_can_be_undone(prefix_chat):
    assert "Shall I" in await prefix_chat("ana: !want golden")
    await prefix_chat("ana: [Golden Lotus]", "ana: [Undo]")
    assert "list is empty" in await prefix_chat("ana: /want")


async def test_a_list_opens_its_places_and_stays_on_the_screen(prefix_chat):
    card = await prefix_chat("ana: /want Pho 88", "ana: /want", "ana: [1]")
    assert "Pho 88" in card.private and "edited" not in card
    assert "off your want-to-try list" in await prefix_chat("ana: [Unsave]")


async def test_a_friend_sees_only_what_is_shared_with_the_server(prefix_chat):
    await prefix_chat("ben: /want Pho 88", "ben: !want Five Guys")
    assert "accepted friend" in await prefix_chat("ana: /want @ben")
    await prefix_chat.befriend("ana", "ben")
    await prefix_chat("ben: /rate Five Guys 1")  # which the server must not learn from the list
    assert (await prefix_chat("ana: /want @ben")).numbered == ["Five Guys"]
    assert (await prefix_chat("ben: [Yes, it may]", "ana: /want @ben")).numbered == ["Pho 88"]


async def test_a_private_list_keeps_recommendations_private_and_can_be_posted(prefix_chat):
    await prefix_chat("ana: !rate Pho 88", "ana: [Save]")
    await prefix_chat.privately("ana: !recommend")
    assert "1. Pho 88" in (await prefix_chat("ana: /want", "ana: [Share]")).public


async def test_saving_twice_offers_no_undo_that_would_lose_the_place(prefix_chat):
    again = await prefix_chat("ana: /want Pho 88", "ana: !place Pho 88", "ana: [Save]")
    assert "already" in again and "[Undo]" not in again


async def test_unwant_takes_a_place_off_the_list(chat):
    await chat("ana: %want Golden Lotus", "ana: %want Pho 88", "ana: %unwant golden lotus")
    assert (await chat("ana: /want")).numbered == ["Pho 88"]
