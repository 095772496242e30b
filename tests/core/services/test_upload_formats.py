"""Pasted lists and maps, through the reader that every upload takes."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import DinecastError
from core.places.server_catalog import ServerCatalog
from core.services.upload_formats import read_upload
from tests.support import sample_places
from tests.support.takeout import zipped

CATALOG = ServerCatalog.of(sample_places.catalog())
SHORT = "https://maps.app.goo.gl/Ab1"
BOTH = ["Pho 88", "Five Guys"]


def read(data):
    return read_upload(CATALOG, data.encode() if isinstance(data, str) else data)


def kml(body):
    return f'<?xml version="1.0"?>\n<kml xmlns="http://www.opengis.net/kml/2.2"><Document>{body}</Document></kml>'


def pin(name, more="<Point><coordinates>\n 12.5,55.6,0\n</coordinates></Point>"):
    return f"<Placemark><name>{name}</name>{more}</Placemark>"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Pho 88\nFive Guys", BOTH),
        ("\ufeffPho 88,\r\n\r\nFive Guys.\r\n", BOTH),
        ("•\tPho 88\n•\tFive Guys", BOTH),
        ("1. Pho 88 - the broth\n2) Five Guys: fries, shakes", BOTH),
        ("1 Pho 88\n2 Five Guys", BOTH),
        ("-Pho 88 (ben's tip)\n-Five Guys 4/5 🍔", BOTH),
        ("- [ ] Pho 88\n- [x] Ember Grill\n- ~~Far Orchard~~\n☐ Five Guys", BOTH),
        (
            "## Restaurant\nFrom Ben.\n\n* **Pho 88** for soup\n* [Five Guys](https://example.org/a_b)\n---",
            BOTH,
        ),
        ("- Harbour\n  - Pho 88\n    - Get the broth\n  - Five Guys\n    - no queue", BOTH),
        ("## Pho 88\n- good broth\n## Five Guys\n- fries", BOTH),
        ("Lunch: Pho 88, Five Guys and Blue Door", [*BOTH, "Blue Door"]),
        ("- Pho 88 - Five Guys", BOTH),
        (f"Pho 88 {SHORT}\n{SHORT} Five Guys", BOTH),
        (f"Pho 88\nKaj 1\n{SHORT}\n\n{SHORT}\nFive Guys", BOTH),
        ("https://maps.google.com/?q=Pho+88\nhttps://maps.google.com/?q=Five+Guys", BOTH),
        ("```\nSerendipity 3\nBlå Dør — new\n```", ["Serendipity 3", "Blå Dør"]),
        ("| Restaurant | Why |\n|---|---|\n| Pho 88 | broth |\n| Five Guys | fries |", BOTH),
    ],
)
def test_a_list_gives_its_places_and_nothing_else(text, names):
    assert [(row.name, row.stars, row.note) for row in read(text).rows] == [
        (name, None, None) for name in names
    ]


def test_a_remark_is_an_address_only_for_a_chain_or_a_new_place():
    rows = read("- Pronto Pie - Mill Road\n- Pho 88 - table 4\n- Blue Door, Kaj 1\n- Red Door - lovely").rows
    assert [row.address for row in rows] == ["Mill Road", None, "Kaj 1", None]


def test_every_line_that_is_left_out_says_why():
    skipped = read(f"# Eats\n- Pho 88\n- [x] Five Guys\n\n- {SHORT}").skipped
    assert [row.where for row in skipped] == ["Line 1", "Line 3", "Line 5"]
    assert all(word in row.reason for row, word in zip(skipped, ["heading", "ticked", "link"], strict=True))


def test_a_sheet_is_not_taken_for_a_list():
    assert [row.stars for row in read("#,Place,Stars\n1.,Pho 88,4\n2.,Five Guys,3").rows] == [4, 3]
    with pytest.raises(DinecastError, match="needs a header"):
        read("Pho 88,4\nFive Guys,3")


@given(st.lists(st.sampled_from([*"-*#[]()<>~:,|\t\n x1.é", "Pho 88", SHORT, "geo:1,2", "- [ ] ", "\n  - "])))
def test_any_text_gives_places_that_can_be_looked_for_or_a_plain_refusal(pieces):
    with suppress(DinecastError):
        assert all(row.name or row.point for row in read("".join(pieces)).rows)


@pytest.mark.parametrize(
    "pack", [str.encode, lambda text: zipped({"doc.kml": text.encode(), "icon.png": b""})]
)
def test_a_maps_pins_are_places_to_try(pack):
    food = pin("<![CDATA[Salt & Sea]]>") + pin("Blå Dør", "<address>Kaj 1, Vejle</address>")
    sights = pin("Tower") + pin("Point 4") + pin("Ida", "<styleUrl>#icon-1577-FF5252</styleUrl>")
    walk = pin("Walk", "<LineString><coordinates>12,55,0 13,56,0</coordinates></LineString>")
    found = read(pack(kml(f"<Folder><name>Restaurants</name>{food}</Folder><Folder>{sights}{walk}</Folder>")))
    assert [(row.name, row.point, row.address, row.serves_food) for row in found.rows] == [
        ("Salt & Sea", (55.6, 12.5), None, True),
        ("Blå Dør", None, "Kaj 1, Vejle", True),
        ("Tower", (55.6, 12.5), None, False),
        ("", (55.6, 12.5), None, False),
        ("Ida", None, None, True),
    ]
    assert [(row.where, row.reason) for row in found.skipped] == [("Pin 6", "Walk is a line or an area")]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        pytest.param(f'<!DOCTYPE kml [<!ENTITY a "aa">]><kml>{pin("&a;")}</kml>', "DOCTYPE", id="entities"),
        pytest.param(kml("<Folder>" * 50), "nested too deeply", id="depth"),
        pytest.param(kml(f'<Folder id="{"a" * 200_000}"/>'), "tag over 64 KB", id="tag"),
        pytest.param(kml(pin("A", "") * 5001), "over 5,000 pins", id="pins"),
        pytest.param(kml(pin("A"))[:-20], "damaged or incomplete", id="cut"),
        pytest.param('<?xml version="1.0" encoding="x"?><kml></kml>', "damaged", id="encoding"),
        pytest.param(kml("<NetworkLink><Link><href>x</href></Link></NetworkLink>"), "up to date", id="link"),
        pytest.param("- A\n" * 5001, "over 5,000 lines", id="lines"),
    ],
)
def test_a_file_past_a_limit_is_refused_with_its_cause(text, why):
    with pytest.raises(DinecastError, match=why):
        read(text)


def test_a_long_description_is_no_long_tag():
    [row] = read(kml(pin("Ida", f"<description><![CDATA[{'a' * 300_000}]]></description>"))).rows
    assert row.name == "Ida"
