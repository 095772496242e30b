import re
from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from core.picks.calendar_file import calendar_file
from core.picks.state import Pick
from core.places.place import Place

MEAL = datetime(2027, 3, 5, 18, tzinfo=UTC)
PICK = Pick(id=7, server=1, channel=2, organiser=None, meal_at=MEAL)


def fields(name):
    content = calendar_file(PICK, Place(id=1, name=name, address="1 Quay St"), "https://map.example", MEAL)
    assert all(len(line) <= 75 and line.decode() for line in content.removesuffix(b"\r\n").split(b"\r\n"))
    return [line.split(":", 1) for line in re.split("\r\n(?! )", content.decode().strip())]


def test_the_event_has_the_meals_time_and_place():
    event = dict(fields("Salt; Pepper"))
    assert (event["DTSTART"], event["DTEND"]) == ("20270305T180000Z", "20270305T193000Z")
    assert event["LOCATION"] == r"Salt\; Pepper\, 1 Quay St"


@given(st.text(min_size=1, max_size=120))
def test_no_name_adds_a_field_or_breaks_a_line(name):
    assert [key for key, _ in fields(f"A{name}\r\nEND:VEVENT")] == [key for key, _ in fields("Plain")]
