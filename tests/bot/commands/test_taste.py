import re


def picture(chat):
    [attachment] = chat.sim.messages()[-1].attachments
    return chat.sim.download(attachment)


async def test_taste_is_a_private_picture_that_changes_with_the_ratings(chat):
    assert "Rate a few places first" in await chat("ana: %taste")
    await chat("ana: /rate Pho 88 5 | fragrant broth")
    assert "1 rating and 1 note" in await chat.privately("ana: %taste")
    before = picture(chat)
    await chat("ana: /rate Five Guys 2", "ana: /taste")
    assert before.startswith(b"\x89PNG") and picture(chat) != before


async def test_only_friends_can_be_compared(chat):
    await chat("ana: /rate Golden Lotus 5", "ben: /rate Siam Garden 3.5")
    assert "accepted friend" in await chat.privately("ana: %taste @ben")
    await chat.befriend("ana", "ben")
    assert re.search("1 cuisine in common.*1.5 stars apart", await chat.privately("ana: %taste @ben"))


async def test_a_places_chart_has_only_ratings_that_are_public_here(chat):
    await chat("ana: /rate Pho 88 5", "ben: /rate Pho 88 2", "cho: /rate Pho 88 4")
    assert "stars.png" not in await chat("ana: %place Pho 88", "ana: [Details]")
    assert "stars.png" in (await chat("cho: !rate Pho 88 4", "ana: %place Pho 88", "ana: [Details]"))


async def test_taste_shows_places_with_no_cuisine(prefix_chat):
    await prefix_chat("ana: !place add Blue Door", "ana: !rate Blue Door 5")
    assert "From 1 rating" in await prefix_chat("ana: /taste")
