async def test_top_asks_for_friends_only_of_someone_who_has_none(prefix_chat):
    assert "Add friends" in await prefix_chat("ana: /top")
    await prefix_chat.befriend("ana", "ben")
    assert "Add friends" not in await prefix_chat("ana: /top")


async def test_top_ranks_places_by_their_stars_and_their_number(chat):
    await chat.befriend("ana", "ben", "cho")
    await chat("ben: /rate Five Guys 5", "ben: /rate Pho 88 5", "cho: /rate Pho 88 4.5")
    await chat("cho: /rate Ember Grill 2", "dev: /rate Golden Lotus 5")
    assert (await chat.privately("ana: %top")).numbered == ["Pho 88", "Five Guys", "Ember Grill"]
