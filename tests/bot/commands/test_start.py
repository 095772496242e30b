import pytest


async def test_typed_favourites_are_saved_asked_about_or_named_as_missing(prefix_chat):
    await prefix_chat("ana: /start", "ana: [Set up my taste]", "ana: [Next]")
    asked = await prefix_chat("ana: [Type favourites] pho 88, five guys 3,5, pronto pie 4, Zzyzx, golden")
    assert "Zzyzx (no such name" in asked and "Which is pronto pie 4" in asked and not asked.public
    assert await prefix_chat.stars("ana") == {"Pho 88": 5, "Five Guys": 3.5}
    assert "Which is golden" in await prefix_chat("ana: [Pronto Pie · 90]")
    assert "all set" in await prefix_chat("ana: [None of these]", "ana: [Done]")
    assert await prefix_chat.stars("ana") == {"Pho 88": 5, "Five Guys": 3.5, "Pronto Pie": 4}


@pytest.mark.parametrize(
    ("typed", "stars"),
    [
        (
            "1 Golden Lotus\n2 Five Guys\n3. Ember Grill 4",
            {"Golden Lotus": 5, "Five Guys": 5, "Ember Grill": 4},
        ),
        ("Golden Lotus 4 lovely, better than, Five Guys", {"Golden Lotus": 4}),
        ("Golden Lotus 4, Five Guys 3", {"Golden Lotus": 4, "Five Guys": 3}),
        ("Pronto Pie, Mill Road", {"Pronto Pie": 5}),
        ("golden lotus, five guys and ember grill", {"Golden Lotus": 5, "Five Guys": 5, "Ember Grill": 5}),
        ("Pho 88", {}),
    ],
)
async def test_a_list_of_favourites_reads_as_it_was_meant(prefix_chat, typed, stars):
    await prefix_chat("ana: /rate Pho 88 2", "ana: /start", "ana: [Set up my taste]", "ana: [Next]")
    await prefix_chat.sim.press(prefix_chat.sim.person("ana"), "Type favourites", typed=typed)
    assert await prefix_chat.stars("ana") == {"Pho 88": 2} | stars
