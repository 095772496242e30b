"""From Google Takeout's files to ratings, places to try, chosen branches and added places."""

import pytest

from core.services import wants
from tests.support import sample_places
from tests.support.takeout import collection, place, saved_list, zipped

NEW_YORK = "89c2598c338f691d"
TAKEOUT = {
    "Anmeldelser.json": collection(
        place("Restaurant Golden Lotus", 0.22, 5, review_text_published="Good curry. " * 60),
        place("Pronto Pie", 0.41, 2, address="90 Harbour Way, Sampleton"),
        place("Five Guys", 300, 1),
        place("Blå Dør", 1, 4, questions=[{"question": "Food", "rating": 5}]),
        place("Hotel Norden", 2, 3),
        place("Glyptoteket", 3, 5),
    ),
    "Gemte steder.json": collection(place("Pho 88", 0.2), place("Golden Lotus", 0.2)),
    "Vil hen.csv": saved_list("Pronto Pie", "Ember Grill Harbourside"),
    "USA.csv": saved_list("Serendipity 3", cell=NEW_YORK),
}


@pytest.fixture
def upload(tmp_path):
    def write(data):
        (file := tmp_path / "upload").write_bytes(data)
        return f"file:{file}"

    return write


async def wanted(chat, name):
    context, member = await chat.sim.app.context(chat.sim.channel.guild.id), chat.sim.person(name).id
    return {context.catalog.place(place).name for place in (await wants.of(context, [member]))[member]}


async def test_a_takeout_zip_is_saved_step_by_step(chat, upload):
    preview = await chat.privately(f"ana: %mydata import {upload(zipped(TAKEOUT))}")
    for words in ("Matched: 3", "Only guessed: 1", "Which branch? 1", "Not on my map: 3", "this area: 2"):
        assert words in preview
    assert len(preview.partition("every-row.txt")[0]) < 700 and await chat.stars("ana") == {}

    await chat("ana: [Save 2 ratings and 1 place to try]")
    assert await chat.stars("ana") == {"Golden Lotus": 5, "Pronto Pie": 2}
    await chat("ana: [Choose for 2 rows]", "ana: [Ember Grill]", "ana: [Pronto Pie · 2 Mill Road]")
    assert await wanted(chat, "ana") == {"Pho 88", "Ember Grill", "Pronto Pie"}

    await chat("ana: [See 3 missing places]", "ana: [Add 1 place to eat]")
    assert (await chat.stars("ana")).keys() == {"Golden Lotus", "Pronto Pie", "Blå Dør"}
    replies = await chat("ana: {Choose which to add} 2")
    assert (await chat.stars("ana"))["Glyptoteket"] == 5 and not replies.public
    assert "no place here" in await chat("ben: !rate Hotel Norden")


async def test_a_pasted_list_is_saved_in_the_open_and_one_press_adds_what_is_missing(prefix_chat):
    chat, new = (
        prefix_chat,
        [f"{first}{second}ix" for first in "BDFGKLMNPR" for second in ("ao", "uuv", "yzz")],
    )
    pasted = "\n".join(["To try:", "- Pho 88 – the broth", "- [x] Five Guys", *(f"- {name}" for name in new)])
    assert "Not on my map: 30" in (await chat(f"ana: !want {pasted}")).public
    assert "Saved 1 place to try" in (await chat("ana: [Save]")).public
    assert "Added 30 places" in await chat("ana: [Add 30 places to eat]")
    assert await wanted(chat, "ana") == {"Pho 88", *new}
    assert (await chat("ana: !recommend")).numbered  # the channel saw the list, so nothing is private


async def test_want_takes_a_text_file_or_names_with_commas(prefix_chat, tmp_path):
    (file := tmp_path / "eats.md").write_text("# Eats\n1. **Golden Lotus**\n2. Far Orchard\n")
    await prefix_chat(f"ana: !want file:{file}", "ana: [Save 2 places to try]")
    await prefix_chat("ana: /want pho 88, five guys", "ana: [Save 2 places to try]")
    assert "on your want-to-try list" in await prefix_chat("ana: !want Pronto Pie, Mill Road")
    assert len(await wanted(prefix_chat, "ana")) == 5


async def test_a_short_link_goes_by_the_name_before_or_after_it(prefix_chat):
    link = "https://maps.app.goo.gl/Ab1?g_st=ic"
    await prefix_chat(f"ana: !want Pho 88\n{link}", f"ana: !want {link}\nFar Orchard")
    await prefix_chat(
        f"ana: @Dinecast save Ember Grill {link}", "ana: [Yes]", f"ana: !rate {link} Five Guys 4"
    )
    assert await wanted(prefix_chat, "ana") == {"Pho 88", "Far Orchard", "Ember Grill"}
    assert await prefix_chat.stars("ana") == {"Five Guys": 4}
    assert "holds no name" in await prefix_chat(f"ana: !rate {link} 4")


async def test_an_old_review_does_not_replace_a_newer_rating(prefix_chat, upload):
    reviews = collection(place("Pho 88", 0.2, 1), place("Five Guys", 0.2, 3))
    preview = await prefix_chat("ana: !rate Pho 88 5", f"ana: /mydata import {upload(reviews)}")
    assert "replaces" not in preview
    await prefix_chat("ana: [Save 2 ratings]")
    assert await prefix_chat.stars("ana") == {"Pho 88": 5, "Five Guys": 3}


async def test_a_scale_can_be_stated_in_the_command(chat, upload):
    sheet = upload(b"Rank,Restaurant Name,Score\n1,Pho 88,9.2\n2,Five Guys,6.1\n3,Golden Lotus,4\n")
    assert "out_of:10" in await chat.shown(f"ana: %mydata import {sheet}")
    await chat.shown(f"ana: %mydata import out_of:10 {sheet}")
    await chat("ana: [Save 3 ratings]")
    assert await chat.stars("ana") == {"Pho 88": 4.5, "Five Guys": 3, "Golden Lotus": 2}


async def test_the_channel_is_not_shown_a_line_of_a_file_that_fails(prefix_chat, upload):
    assert "zanzibar" not in await prefix_chat(f"ana: !mydata import {upload(b'zanzibar,4')}")
    assert "zanzibar" in (await prefix_chat("ana: [Show]")).private


@pytest.mark.parametrize("name", ["Lotus Arts Centre", "Golden Lotus Museum", "Lotus Flowers"])
async def test_a_saved_place_that_serves_no_food_is_not_the_restaurant_next_door(prefix_chat, upload, name):
    preview = await prefix_chat(f"ana: /mydata import {upload(collection(place(name, 0.21)))}")
    assert "Not on my map: 1" in preview and "guess" not in preview


async def test_a_pin_with_no_name_is_offered_the_places_at_its_link(prefix_chat, upload):
    def pin(km):
        url = "http://maps.google.com/?q={latitude},{longitude}".format(**sample_places.at(km))
        return {"geometry": {"coordinates": [0, 0]}, "properties": {"google_maps_url": url}}

    preview = await prefix_chat(f"ana: /mydata import {upload(collection(pin(0.4), pin(2)))}")
    assert "Entry 1: A pin with no name" in preview and "Pronto Pie" in preview
    assert "Entry 2: a pin with no name, where my map has no place" in preview
