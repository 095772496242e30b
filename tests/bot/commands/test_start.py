import pytest

COMMAND = 2  # among the types of interaction


async def test_a_newcomer_has_a_personal_list_after_five_taps_and_one_typed_line(chat):
    taps = []
    chat.sim.backend.subscribers.append(
        lambda event, payload: event == "INTERACTION_CREATE" and payload["type"] != COMMAND and taps.append(1)
    )
    usual = (await chat("ben: /recommend")).numbered
    assert "What I keep" in await chat("ana: %start")
    steps = [
        await chat(f"ana: {line}")
        for line in (
            "[Name places you love] golden lotus, siam garden and pronto pie",
            "{Which did you mean?} Pronto Pie · 90",
            "[Vegetarian]",
            "[Yes, it may]",
        )
    ]
    assert len(taps) <= 5  # the form's own Submit is one
    assert not any(step.public for step in steps)
    assert await chat.stars("ana") == {"Golden Lotus": 5, "Siam Garden": 5, "Pronto Pie": 5}
    assert steps[-1].numbered != usual and "your 5 ★" in steps[-1] and "Iron Skillet" not in steps[-1]


async def test_one_welcome_serves_everyone_and_starting_again_loses_nothing(prefix_chat):
    chat = prefix_chat
    await chat("ana: !start", "ben: [Skip]", "ben: [Vegan]", "ben: [Keep private]")
    assert "I have you as vegan" in await chat("ben: /start", "ben: [Skip]")
    assert (await chat("ben: [No other]")).numbered  # sharing is asked about once
    assert "Diet: vegan" in await chat("ben: /prefs") and "Diet: anything" in await chat("ana: /prefs")


async def test_a_home_and_a_budget_are_asked_for_by_the_first_list_that_needs_them(prefix_chat):
    chat = prefix_chat
    assert "[Set home]" not in await chat("ana: !recommend")
    assert "[Always up to $$]" in await chat("ana: !recommend price:3", "ana: [Cheaper]")
    assert "Noted" in await chat("ana: [Always up to $$]")
    near = await chat("ben: !recommend near me", "ben: [Set home] Mill Road")
    assert "near home" in near.private and not near.public
    assert "Budget: up to $$\n" in await chat("ana: /prefs")


async def test_typed_favourites_are_saved_asked_about_or_named_as_missing(prefix_chat):
    typed = "pho 88, five guys 3,5, pronto pie 4, Zzyzx 3, golden"
    asked = await prefix_chat("ana: /start", f"ana: [Name places you love] {typed}")
    assert "Not on my map: Zzyzx 3" in asked and "To save pronto pie 4, golden" in asked
    assert await prefix_chat.stars("ana") == {"Pho 88": 5, "Five Guys": 3.5}
    assert "To save golden" in await prefix_chat("ana: {Which did you mean?} Pronto Pie · 90")
    await prefix_chat("ana: [Add 1 place for this server]")
    assert await prefix_chat.stars("ana") == {"Pho 88": 5, "Five Guys": 3.5, "Pronto Pie": 4, "Zzyzx": 3}


async def test_names_inside_a_sentence_are_offered_and_not_saved(prefix_chat):
    await prefix_chat("ana: /start", "ana: [Name places you love] I love golden lotus, esp five guys")
    assert await prefix_chat.stars("ana") == {}
    await prefix_chat("ana: {Which did you mean?} Golden Lotus, Five Guys")
    assert await prefix_chat.stars("ana") == {"Golden Lotus": 5, "Five Guys": 5}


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
        ("Golden Lotus & Five Guys / Ember Grill 3", {"Golden Lotus": 5, "Five Guys": 5, "Ember Grill": 3}),
        ("golden lotus, five guys and zzyzx", {"Golden Lotus": 5, "Five Guys": 5}),
        ("five guys and pronto", {"Five Guys": 5}),
        ("Five Guys and a Dog", {}),
        ("Pho 88", {}),
    ],
)
async def test_a_list_of_favourites_reads_as_it_was_meant(prefix_chat, typed, stars):
    await prefix_chat("ana: /rate Pho 88 2", "ana: /start")
    await prefix_chat.sim.press(prefix_chat.sim.person("ana"), "Name places you love", typed=typed)
    assert await prefix_chat.stars("ana") == {"Pho 88": 2} | stars
