import csv
import io
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import DinecastError
from core.spreadsheets.member_ratings import read_own_ratings
from core.spreadsheets.own_history import LARGEST_TEXT_BYTES, MOST_ROWS


def read(text):
    return read_own_ratings(text.encode())


@pytest.mark.parametrize(
    "text",
    [
        'place,stars\n"Café, Bar",4.5\nPho 88,3\n',
        "\ufeffPlace;Stars\r\nCafé, Bar;4,5\r\nPho 88;3",
        "sep=;\nMy dinners, 2024\n\nRestaurant;My rating (1-5);;\nCafé, Bar;4½;;\n;;;\nPho 88;3/5;;\n",
        "Stars\tWho\tName\n★★★★½\tme\t Café, Bar \n3 stars\tme\tPho 88\r",
        'place, stars\n"Café, Bar", "４.５"\nplace, stars\nPho 88, ⭐️⭐️⭐️\n',
    ],
)
def test_reads_a_sheet_however_it_was_saved(text):
    sheet = read(text)
    assert ([(row.name, row.stars) for row in sheet.rows], sheet.skipped) == (
        [("Café, Bar", 4.5), ("Pho 88", 3)],
        (),
    )


def test_text_that_an_export_kept_from_being_a_formula_is_read_as_it_was():
    [row] = read("place,stars,note,date,address\n'=1+1,4,'- good,,'t Plein 4\n").rows
    assert (row.name, row.note, row.address) == ("=1+1", "- good", "'t Plein 4")


def test_rows_that_cannot_be_used_are_listed_by_line():
    sheet = read('Title\nplace,stars,note\nA,4,"two\nlines"\nB,\n,3\nC,4.2\nD,4,5,x\nE,4/10\nF,nan\nG,1\n')
    assert [(row.where, row.note) for row in sheet.rows] == [("Line 3", "two lines"), ("Line 11", None)]
    assert [row.where for row in sheet.skipped] == [f"Line {line}" for line in range(5, 11)]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (
            ["2024-02-01T19:30:00Z", "1 Feb 2024", "February 1st, 2024", "01.02.24", "45323", "1-Feb-24"],
            date(2024, 2, 1),
        ),
        (["01/02/2024", "25/12/2023"], date(2024, 2, 1)),
        (["2/1/24 7:30 PM", "12/25/23"], date(2024, 2, 1)),
        (["01/02/2024"], None),
        (["01/02/2024", "25/12/2023", "12/25/2023"], None),
        (["last spring"], None),
    ],
)
def test_a_date_is_read_only_where_it_is_plain_what_it_means(cells, expected):
    sheet = read("place;stars;date\n" + "".join(f"A;4;{cell}\n" for cell in cells))
    assert {row.date for row in sheet.rows} - {date(2023, 12, 25)} == {expected}
    assert sheet.warning is None if expected else f"line 2, '{cells[0]}'" in sheet.warning


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"Alba,4\n", "header that names place and stars"),
        ("place,stars\nCafé,4\n".encode("cp1252"), "CSV UTF-8"),
        ("place,stars\nAlba,4\n".encode("utf-16"), "CSV UTF-8"),
        (b'place,stars\n"Alba,4\nBruno,3\n', "line 2: a quotation mark"),
        (b"place,stars,Stars\nAlba,4,2\n", "two columns named stars"),
        (b"place,stars\nA,4\nB,8\nC,10\n", "another scale"),
        pytest.param(b"place,stars\n" + b"A,4\n" * (MOST_ROWS + 1), "the most is", id="rows"),
        pytest.param(b"place,stars" + b"," * 40_000 + b"\nA,4", "wider than", id="columns"),
        pytest.param(b"place,stars\n" + b"A," * 200_000, "line 2: the row is over", id="cells"),
        pytest.param(b"place,stars\n" + b"A,4,x\n" * (MOST_ROWS + 1), "the most is", id="skipped rows"),
        pytest.param(b" " * (LARGEST_TEXT_BYTES + 1), "over 2 MB", id="bytes"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(data, cause):
    with pytest.raises(DinecastError, match=cause):
        read_own_ratings(data)


names = st.text("abé,;|\"' ", min_size=1, max_size=8).map(lambda name: " ".join(name.split())).filter(bool)


@given(st.lists(st.tuples(names, st.integers(2, 10).map(lambda halves: halves / 2))), st.sampled_from(",;\t"))
def test_what_a_csv_writer_saves_is_read_back(rows, delimiter):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([("place", "stars"), *rows])
    assert [(row.name, row.stars) for row in read(file.getvalue()).rows] == rows


@given(st.text('0123459,,,./-: \n\r"a★½\0٣', max_size=40))
def test_any_cells_give_valid_stars_or_a_plain_refusal(body):
    with suppress(DinecastError):
        assert all(row.stars * 2 in range(2, 11) for row in read(f"place,stars,date\nA,4,{body}").rows)


@pytest.mark.parametrize(
    ("heading", "marks"),
    [
        ("Score (out of 10)", ["4", "7", "1", "9.6"]),
        ("Rating /10", ["4/10", "7 / 10", "0", "10"]),
        ("Overall", ["4/10", "7 / 10", "0/10", "10 out of 10"]),
        ("My rating 1-10", ["4", "7", "1", "10"]),
        ("Rating [%]", ["40%", "70", "5", "99 %"]),
        ("%", ["40", "70", "5", "100"]),
        ("Stars (2024, 5 = best)", ["2", "3.5", "1", "5"]),
    ],
)
def test_marks_on_a_stated_scale_become_stars(heading, marks):
    sheet = read(f"place;{heading}\n" + "".join(f"A;{mark}\n" for mark in marks))
    assert [row.stars for row in sheet.rows] == [2, 3.5, 1, 5]
    assert bool(sheet.warning) == (marks[0] != "2")


@pytest.mark.parametrize("heading", ["Score (1-6)", "Rating (1 = best)", "Score (5 or 10)", "Rating (%)"])
def test_an_unclear_scale_is_refused_by_its_heading(heading):
    with pytest.raises(DinecastError, match="has the heading"):
        read(f"place;{heading}\nA;1\nB;4\n")


def test_digits_of_any_script_are_read():
    sheet = "المطعم,التقييم,date\nجاد,٥,٢٠٢٤-٠٣-١٢\nفلفلة,٤٫٥,\nDosa Hut,३,\n"
    rows = read_own_ratings(sheet.encode()).rows
    assert [row.stars for row in rows] == [5, 4.5, 3] and str(rows[0].date) == "2024-03-12"


def test_a_sheet_whose_stars_are_all_blank_holds_places_to_try():
    found = read("Restaurant,Rating\nAlba,\nBruno,\n")
    assert [(row.name, row.stars) for row in found.rows] == [("Alba", None), ("Bruno", None)]
    assert "places to try" in found.warning
