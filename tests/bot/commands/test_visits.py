"""Each meal is a visit of its own. The chat begins on Monday 1 March, in the afternoon."""

from datetime import date

import pytest

from core.language.meal_days import read_rating
from core.services import own_ratings


async def visits(chat, name, place):
    """Their visits as (day or None, stars, note), newest first."""
    context = await chat.sim.app.context(chat.sim.channel.guild.id)
    [found] = context.catalog.names.exact(place).places
    held = [visit.rating for visit in await own_ratings.visits(context, chat.sim.person(name).id, found)]
    return [(f"{one.rated_at:%d/%m}" if one.dated else None, one.stars, one.note) for one in held]


async def test_a_later_visit_adds_and_a_slip_corrects(prefix_chat):
    chat = prefix_chat
    assert "It was 3" in await chat("ana: !rate Pho 88 3 | thin broth", "ana: !rate Pho 88 4")
    assert "another visit" in await chat("wait 2d", "ana: !rate Pho 88 5 | much better")
    assert await visits(chat, "ana", "Pho 88") == [("03/03", 5, "much better"), ("01/03", 4, "thin broth")]
    await chat("ana: [Just a correction]")
    assert await visits(chat, "ana", "Pho 88") == [("01/03", 5, "much better")]
    await chat("ana: [It was a new visit]", "ana: !rate Pho 88 2 on 20 feb | cold", "ana: !rate Pho 88 1")
    assert (await visits(chat, "ana", "Pho 88"))[2] == ("20/02", 1, "cold")
    assert await chat.stars("ana") == {"Pho 88": 5}

    card = await chat("ana: /place Pho 88")
    assert "Your 3 visits" in card and "4 ★ · Mon 1 Mar\n  > thin broth" in card
    assert "broth" not in await chat("ana: !place Pho 88")
    await chat("ana: /place Pho 88", "ana: [Remove visit: 5 ★]")
    assert await chat.stars("ana") == {"Pho 88": 4}
    await chat("ana: [Undo]", "ana: !unrate Pho 88", "ana: [Undo]")
    assert len(await visits(chat, "ana", "Pho 88")) == 3


async def test_a_new_note_never_replaces_that_of_another_day(prefix_chat):
    await prefix_chat(*(f"ana: !rate Pho 88 3 on {day} feb | meal {day}" for day in (1, 2, 3)))
    await prefix_chat("ana: !rate Pho 88 5 | meal 4")
    notes = [note for _, _, note in await visits(prefix_chat, "ana", "Pho 88")]
    assert notes == ["meal 4", "meal 3", "meal 2", "meal 1"]
    assert "meal 1" in await prefix_chat("ana: /place Pho 88", "ana: [See all 4 visits]")


async def test_the_day_may_stand_anywhere_beside_the_stars(prefix_chat):
    catalog = (await prefix_chat.sim.app.context(prefix_chat.sim.channel.guild.id)).catalog
    for line, day, note in [
        ("Pho 88 4 yesterday", 28, None),
        ("Pho 88 4 yesterday | good", 28, "good"),
        ("Pho 88 on saturday 4", 27, None),
        ("Pho 88, last friday 4 good", 26, "good"),
        ("Pho 88 4 | went on 12 feb, good", 12, "good"),
        ("Pho 88 4 | closed on monday", None, "closed on monday"),
    ]:
        said, read = read_rating(catalog, line, None, None, None, date(2027, 3, 1))
        assert (said.name, said.stars, read and read.date.day, said.words) == ("Pho 88", 4, day, note), line


async def test_a_visit_after_a_pick_has_its_day_and_who_came(prefix_chat):
    chat = prefix_chat
    await chat.befriend("ana", "ben", "cho")
    await chat("ana: !pick @ben @cho Pho 88 tonight", "wait 1d", "cho: [I didn't go]", "ana: [5 ★]")
    assert "5 ★ · Mon 1 Mar · with @ben\n" in await chat("ana: /place Pho 88")
    assert "3 ★ · Mon 1 Mar · with @ana\n" in await chat("ben: !rate Pho 88 3", "ben: /place Pho 88")
    assert "@ben" not in await chat("ben: /mydata forget", "ben: [Yes]", "ana: /place Pho 88")


async def test_a_merge_keeps_the_visits_and_the_tip_of_both_entries(prefix_chat):
    chat = prefix_chat
    await chat("ana: /rate Ember Grill 2 | tough day:friday", "ana: /rate Iron Skillet 4 | fine day:thursday")
    await chat(
        "ana: /tip Ember Grill | skip the chips", "ana: /place merge duplicate:Ember Grill into:Iron Skillet"
    )
    assert await visits(chat, "ana", "Iron Skillet") == [("26/02", 2, "tough"), ("25/02", 4, "fine")]
    assert await chat.stars("ana") == {"Iron Skillet": 2}
    assert "skip the chips" in await chat("ana: /place Iron Skillet")
    await chat("ana: /place unmerge Iron Skillet")
    assert await chat.stars("ana") == {"Ember Grill": 2, "Iron Skillet": 4}
    assert "skip the chips" in await chat("ana: /place Ember Grill")


async def test_an_export_brings_back_every_visit_and_tip_once(prefix_chat, tmp_path):
    chat = prefix_chat
    await chat("ana: /rate Pho 88 3 | long ago day:last year", "ana: /rate Pho 88 2 | cold day:12 feb")
    await chat("wait 2h", "ana: /rate Pho 88 5", "ana: /rate Pho 88 4 | dinner", "ana: [It was a new visit]")
    await chat("ana: /tip Pho 88 | sit outside", "ana: /tip Five Guys | =free peanuts", "ana: /mydata export")
    held = await visits(chat, "ana", "Pho 88")
    [sheet] = [file for file in chat.sim.messages()[-1].attachments if file["filename"] == "ratings.csv"]
    (path := tmp_path / "ratings.csv").write_bytes(chat.sim.download(sheet))
    assert "[Save" not in await chat(f"ana: /mydata import file:{path}")
    await chat("ana: /mydata forget", "ana: [Yes]", f"ana: /mydata import file:{path}", "ana: [Save]")
    assert await visits(chat, "ana", "Pho 88") == held and len(held) == 4
    assert "sit outside" in await chat("ana: /tip Pho 88") and ": =free" in await chat("ana: /tip Five Guys")


@pytest.mark.parametrize("order", [1, -1], ids=["oldest first", "newest first"])
async def test_a_sheet_keeps_repeat_visits_with_their_dates(prefix_chat, tmp_path, order):
    rows = ["Pho 88,2,2026-05-01,cold", "Pho 88,2,2026-06-01,", "pho 88,5,2026-12-24,new cook"][::order]
    (path := tmp_path / "diary.csv").write_text("\n".join(["place,stars,date,note", *rows]))
    await prefix_chat("ana: /rate Pho 88 4", f"ana: /mydata import file:{path}", "ana: [Save]")
    assert await visits(prefix_chat, "ana", "Pho 88") == [
        *(("01/03", 4, None), ("24/12", 5, "new cook")),
        *(("01/06", 2, None), ("01/05", 2, "cold")),
    ]
