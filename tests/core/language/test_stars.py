import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import DinecastError
from core.language.stars import may_hold_words, read_line
from core.places.confidence import Confidence
from core.places.server_catalog import ServerCatalog
from tests.support import sample_places

SCENE = ServerCatalog.of(
    sample_places.catalog(
        [*sample_places.SAMPLE_PLACES, {"name": "Pho"}, {"name": "Pho 45"}, {"name": "7 Spices"}]
    )
)


@pytest.mark.parametrize(
    ("line", "name", "stars"),
    [
        ("Pho 88", "Pho 88", None),
        ("Pho 88 4", "Pho 88", 4),
        ("4 Pho 88", "Pho 88", 4),
        ("Pho 4", "Pho", 4),
        ("Pho 4.5", "Pho", 4.5),
        ("Pho 4,5", "Pho", 4.5),
        ("Pho 45", "Pho 45", None),
        ("Pho ★★★", "Pho", 3),
        ("Pho 3½", "Pho", 3.5),
        ("Five Guys, 4/5", "Five Guys", 4),
        ("Five Guys 4 stars", "Five Guys", 4),
        ("5 Guys", "Five Guys", None),
        ("5 Guys 5", "Five Guys", 5),
        ("Serendipity 3", "Serendipity 3", None),
        ("Serendipty 3", "Serendipity 3", None),
        ("7 Spices", "7 Spices", None),
        ("7 Spices 2", "7 Spices", 2),
        ("joe's cafe 1", "Joe’s Café", 1),
    ],
)
def test_a_line_reads_as_it_was_meant(line, name, stars):
    reading = read_line(SCENE, line)
    assert (reading.match.only(Confidence.SURE).name, reading.stars) == (name, stars)


@pytest.mark.parametrize(
    "line",
    ["Five Guys 0", "Five Guys 6", "Five Guys 4.2", "Five Guys -1", "Pho ******", "Five Guys 8 lovely"],
)
def test_stars_off_the_scale_are_refused(line):
    with pytest.raises(DinecastError, match="1 to 5"):
        read_line(SCENE, line)


@pytest.mark.parametrize(
    ("line", "name", "stars", "words"),
    [
        ("five guys 4 great fries", "Five Guys", 4, "great fries"),
        ("Five Guys 4.5, best in 5 years", "Five Guys", 4.5, "best in 5 years"),
        ("Five Guys 4/5 - greasy", "Five Guys", 4, "greasy"),
        ("Five Guys 3 out of 5 but loud", "Five Guys", 3, "but loud"),
        ("Five Guys ★★ 2 burgers were cold", "Five Guys", 2, "2 burgers were cold"),
        ("2 Five Guys got sick here", "Five Guys", 2, "got sick here"),
        ("Five Guys (2) got sick", "Five Guys", 2, "got sick"),
        ("Five Guys 2 👎", "Five Guys", 2, "👎"),
        ("Pho 88 4 stars rich broth", "Pho 88", 4, "rich broth"),
        ("Serendipity 3 5", "Serendipity 3", 5, None),
        ("Serendipity 3 5 huge sundaes", "Serendipity 3", 5, "huge sundaes"),
        ("Serendipity 3 huge sundaes", "Serendipity 3", None, "huge sundaes"),
        ("Pronto Pie, 2 Mill Road 4 thin crust", "Pronto Pie", 4, "thin crust"),
    ],
)
def test_words_may_follow_the_stars_with_no_bar(line, name, stars, words):
    reading = read_line(SCENE, line)
    assert (reading.match.only(Confidence.SURE).name, reading.stars, reading.words) == (name, stars, words)
    assert may_hold_words(line) or not words


def test_a_number_that_may_be_stars_or_part_of_a_name_is_asked_about():
    twins = ServerCatalog.of(sample_places.catalog([{"name": "Dock"}, {"name": "Dock 4"}]))
    reading = read_line(twins, "dock 4 great view")
    assert (reading.match.confidence, len(reading.match.places), reading.stars) == (
        Confidence.POSSIBLE,
        2,
        None,
    )


@pytest.mark.parametrize(
    "line", ["Five Guys", "Five Guys 4", "Five Guys 4 stars", "4 Pho 88", "Pho 88 Express"]
)
def test_a_line_with_no_room_for_a_note_is_no_secret(line):
    assert not may_hold_words(line)


@given(st.lists(st.sampled_from(["Pho", "88", "4", "4.5", "★★", "stars", "good", ",", "|"])).map(" ".join))
def test_every_line_with_a_note_is_known_for_one_beforehand(line):
    with contextlib.suppress(DinecastError):
        assert may_hold_words(line) or not read_line(SCENE, line).words


def test_stars_given_apart_leave_the_whole_line_as_the_name():
    assert read_line(SCENE, "Pho 4", stars=2).name == "Pho 4"


@given(
    st.sampled_from([place.name for place in SCENE.places]), st.integers(2, 10), st.text("abc |", max_size=9)
)
def test_any_name_with_any_stars_and_note_reads_back(name, halves, note):
    line = f"{name} {halves / 2:g} | {note}"
    reading = read_line(SCENE, line)
    assert {place.name for place in reading.match.places} == {name}
    assert (reading.stars, reading.words) == (halves / 2, " ".join(note.split()) or None)


@given(st.text(max_size=40) | st.text("Pho 45.,/*★½|#-", max_size=12))
def test_any_line_gives_valid_stars_or_a_clear_error(line):
    try:
        stars = read_line(SCENE, line).stars
    except DinecastError:
        return
    assert stars is None or (stars in [halves / 2 for halves in range(2, 11)])
