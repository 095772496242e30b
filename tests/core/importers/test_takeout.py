import zipfile
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import DinecastError
from core.importers import takeout
from core.spreadsheets.own_history import MOST_ROWS
from tests.support.takeout import collection, place, saved_list, zipped

OLD_REVIEW = {
    "geometry": {"coordinates": [12.5, 55.5]},
    "properties": {
        "Location": {"Address": "Kaj 2", "Business Name": "Brío"},
        "Published": "2018-05-01T10:00:00Z",
        "Review Comment": "Fine\nsoup",
        "Star Rating": 3,
    },
}
ZIP = zipped(
    {
        "Takeout/Kort (dine steder)/Anmeldelser.json": collection(place("Alba", 1, 4), OLD_REVIEW),
        "Takeout/Gemt/Vil gerne hen.csv": saved_list("Otto"),
        "Takeout/Kort/Etiketter.json": collection({"properties": {"name": "Hjem", "address": "Kaj 9"}}),
        "Takeout/Kort/Fotos/1.jpg.json": b'{"title": "1.jpg"}',
        "__MACOSX/._Anmeldelser.json": b"\0\5\xff",
    }
)


def test_a_zip_is_read_by_its_content_and_a_home_address_is_not():
    found = takeout.read_zip(ZIP)
    assert [(row.name, row.stars) for row in found.rows] == [("Alba", 4), ("Brío", 3), ("Otto", None)]
    old = found.rows[1]
    assert (old.point, old.address, old.note, old.date) == (
        (55.5, 12.5),
        "Kaj 2",
        "Fine soup",
        date(2018, 5, 1),
    )
    assert found.rows[2].where == "Vil gerne hen.csv, line 5" and not found.skipped


def test_an_entry_that_cannot_be_used_is_named_and_the_rest_are_read():
    unlocated = {"geometry": {"coordinates": [0, 0]}, "properties": place("Brio", 0, 5)["properties"]}
    features = place(None, 1), place("Alba", 1, "four"), place("Otto", 1, 0), 7, unlocated
    found = takeout.read_file(collection(*features))
    assert [row.where for row in found.skipped] == ["Entry 1", "Entry 2", "Entry 3", "Entry 4"]
    assert [(row.name, row.point) for row in found.rows] == [("Brio", None)]


def test_a_list_resaved_with_semicolons_keeps_its_places_and_its_pins():
    pin = b'\nDropped pin;;"https://www.google.com/maps/search/55.6,12.5";;'
    found = takeout.read_file(saved_list("Otto").replace(b",", b";") + pin)
    assert [(row.name, row.point) for row in found.rows] == [("Otto", None), ("", (55.6, 12.5))]


def test_a_list_accounts_for_rows_without_a_link():
    found = takeout.read_file(saved_list("Otto").replace(b",,,,", b"Alba,,,,") + b"\nBrio,,,,\n,a note,,,")
    assert [row.name for row in found.rows] == ["Alba", "Otto", "Brio"] and len(found.skipped) == 1


def entries(content):
    return b'{"location": 0, "features": [' + content + b"]}"


def bomb():
    return zipped({"a.json": b'{"features": [' + b" " * takeout.LARGEST_UNPACKED_BYTES})


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (bomb, "unpack to over 16 MB"),
        (lambda: zipped({"a.json": b"{}"}, zipfile.ZIP_BZIP2), "unusual packing"),
        (lambda: b"PK" + b"PK\1\2" * (takeout.MOST_FILES + 1), "over 10,000 files"),
        (lambda: zipped({"a.csv": saved_list(*"a" * (MOST_ROWS + 1))}), "over 5,000 places"),
        (lambda: zipped({f"{n}{'a' * 60_000}": b"" for n in range(60)}), "list of files is too long"),
        (lambda: zipped({"a.json": entries(b"0," * takeout.MOST_COMMAS + b"0")}), "far more than"),
        (lambda: zipped({"a.json": entries(b"[" * 100_000 + b"]" * 100_000)}), "nested too deeply"),
        (lambda: zipped({"a.csv": saved_list("Otto") + b'"\n",' * 100_000}), "the row is over"),
        (lambda: ZIP[:300], "damaged"),
        (lambda: zipped({"a.json": collection(place("Alba", 1))[:-9]}), "a.json is damaged"),
        (lambda: zipped({"archive_browser.html": b""}), "holds no reviews"),
        (lambda: zipped({"[Content_Types].xml": b""}), "workbook"),
    ],
)
def test_a_zip_that_cannot_be_read_is_refused_with_the_cause(make, cause):
    with pytest.raises(DinecastError, match=cause):
        takeout.read_zip(make())


@given(st.dictionaries(st.integers(0, len(ZIP) - 1), st.integers(0, 255), max_size=4))
def test_a_damaged_zip_gives_rows_as_they_were_or_a_plain_refusal(damage):
    with suppress(DinecastError):
        found = takeout.read_zip(bytes(damage.get(at, byte) for at, byte in enumerate(ZIP)))
        assert {row.name for row in found.rows} <= {"Alba", "Brío", "Otto"}
