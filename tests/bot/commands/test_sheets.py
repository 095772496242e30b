"""A member's spreadsheet lands on the places that it means."""

import re

import pytest

from core.store import ratings
from tests.support import sample_places
from tests.support.chat import open_chat

PLACES = [
    sample_places.entry("Crust", "pizza", address="18 Larch Road", city="Sampleton"),
    sample_places.entry(
        "Crust", "pizza", km=0.4, address="7 South Maple Avenue", city="Sampleton", closed=True
    ),
    sample_places.entry("Crust", "pizza", km=0.9),
    sample_places.entry("Crust", "pizza", km=0.9),
    sample_places.entry("Otto", "german", address="3 Quay Street", city="Sampleton"),
    sample_places.entry("Otto's Place", "german", address="5 Dock Lane", city="Sampleton"),
    sample_places.entry("Alba", "cafe", city="Sampleton"),
    sample_places.entry("Brio", "cafe", city="Sampleton"),
]


@pytest.fixture
async def chat(settings):
    await sample_places.install(settings, PLACES)
    async with open_chat(settings, writer=False) as chat:
        yield chat


async def held(chat, name):
    return await ratings.history(chat.sim.app.db, chat.sim.person(name).id)


async def imported(chat, tmp_path, name, sheet):
    (file := tmp_path / "sheet.csv").write_bytes(sheet)
    preview = await chat(f"{name}: /mydata import file:{file}")
    if save := re.search(r"\[Save \d+ ratings?\]", preview):
        await chat(f"{name}: {save[0]}")
    return preview, {rating.place: rating.stars for rating in await held(chat, name)}


async def test_an_address_names_its_branch_and_one_that_disagrees_is_left_out(chat, tmp_path):
    sheet = b"""place;stars;address;city
Crust;5;18 Larch Rd, Sampleton, OR 97000
Crust;2;7 S Maple Ave
Otto;1;Torweg 9
Otto;1;;Berlin
Alba;3;;Sampleton
"""
    preview, saved = await imported(chat, tmp_path, "ana", sheet)
    assert saved == {1: 5, 2: 2, 7: 3}
    assert "Not on my map: 1" in preview and "Outside this area: 1" in preview and "guess" not in preview


async def test_another_name_for_the_town_gives_guesses(chat, tmp_path):
    sheet = b"place,stars,city\nOtto,4,Musterstadt\nAlba,3,Musterstadt\nBrio,2,Musterstadt\n"
    preview, saved = await imported(chat, tmp_path, "ana", sheet)
    assert "Only guessed: 3" in preview and not saved


async def test_an_export_reads_back_exactly(chat, tmp_path):
    for place in range(1, 7):
        await chat(f"ana: /rate dinecast#{place} {1 + place / 2} | '=note {place}", "wait 1m")
    await chat("ana: !place merge Otto's Place | Otto", "ana: /mydata export")
    sheet = next(chat.sim.download(f) for f in chat.sim.messages()[-1].attachments if ".csv" in f["filename"])
    await imported(chat, tmp_path, "ben", sheet)

    async def to_the_second(name):
        return [(r.place, r.stars, r.note, r.rated_at.replace(microsecond=0)) for r in await held(chat, name)]

    assert await to_the_second("ben") == await to_the_second("ana")
    # On another host the references mean other places, and the addresses and coordinates decide.
    _, saved = await imported(chat, tmp_path, "cho", sheet.replace(b"dinecast#", b"dinecast#9"))
    assert saved == {1: 1.5, 2: 2, 5: 4}


async def test_a_sheet_that_the_first_release_exported_still_reads(chat, tmp_path):
    await chat("ana: !place merge Otto's Place | Otto")
    sheet = b"""\xef\xbb\xbfplace,stars,note,date,address
Crust,2,,2027-01-05,7 South Maple Avenue
Otto's Place,4,,2027-01-06,5 Dock Lane
Crust,3,,2027-01-07,
"""
    preview, saved = await imported(chat, tmp_path, "ana", sheet)
    assert saved == {2: 2, 5: 4} and "Which branch? 1" in preview
    await chat("ana: !place merge dinecast#4 | dinecast#3")
    assert "Which branch? 1" in await chat(f"ben: /mydata import file:{tmp_path / 'sheet.csv'}")


async def test_branch_buttons_differ_and_show_no_id(chat):
    question = await chat("ana: !rate Crust 4")
    buttons = re.findall(r"\[(Crust.*?)\]", question)
    assert len(set(buttons)) == 3 and "#" not in "".join(buttons)


async def test_a_row_with_an_unclear_date_replaces_no_rating(chat, tmp_path):
    await chat("ana: /rate Alba 5")
    await imported(chat, tmp_path, "ana", b"place,stars,date\nAlba,2,01/02/2019\nBrio,3,01/02/2019\n")
    assert await chat.stars("ana") == {"Alba": 5, "Brio": 3}


@pytest.mark.parametrize(
    ("name", "saved", "heading"),
    [
        ("Crust Larch Road", {1: 4}, "Matched"),
        ("Crust (Maple Ave)", {2: 4}, "Matched"),
        ("Restaurant Alba", {7: 4}, "Matched"),
        ("Crust Harbourside", {}, "Which branch?"),
        ("Crust", {}, "Which branch?"),
        ("Otto Ferry Road", {}, "Not on my map"),
        ("Alba Kebab", {}, "Only guessed"),
    ],
)
async def test_a_row_gets_the_branch_that_it_names_or_a_question(chat, tmp_path, name, saved, heading):
    preview, found = await imported(chat, tmp_path, "ana", f"place,stars\n{name},4".encode())
    assert found == saved and heading in preview


async def test_every_row_of_a_sheet_without_stars_is_a_place_to_try(chat, tmp_path):
    sheet = b'Name,Address,Link\nAlba,,https://example.org\nBrio,,\nNuvo,"2 Rue Basse, Lyon",https://goo.gl/maps/x'
    preview, _ = await imported(chat, tmp_path, "ana", sheet)
    assert "[Save 2 places to try]" in preview and "Line 4: Nuvo (to try), 2 Rue Basse, Lyon" in preview
