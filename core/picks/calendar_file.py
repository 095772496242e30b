"""A meal as an iCalendar file (RFC 5545), which phones offer to add to their calendar."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from core.picks.state import Pick
from core.places.place import Place

LENGTH = timedelta(minutes=90)
_MAX_LINE = 75  # bytes


def calendar_file(pick: Pick, place: Place, map_url: str, now: datetime) -> bytes:
    """A later file for the same pick updates the event, where the calendar goes by its id."""
    located = place.latitude is not None and place.longitude is not None
    fields = {
        "UID": f"pick-{pick.id}-{pick.server}@dinecast",
        "SEQUENCE": str(pick.revision),
        "DTSTAMP": _time(now),
        "DTSTART": _time(pick.meal_at),
        "DTEND": _time(pick.meal_at + LENGTH),
        "SUMMARY": _text(place.name),
        "LOCATION": _text(", ".join(filter(None, [place.name, place.address, place.city]))),
        "GEO": f"{place.latitude:.6f};{place.longitude:.6f}" if located else None,
        "DESCRIPTION": _text("\n".join(filter(None, [place.phone, place.website, map_url]))),
    }
    lines = [
        *("BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Dinecast//Picks//EN", "BEGIN:VEVENT"),
        *(f"{name}:{value}" for name, value in fields.items() if value),
        *("END:VEVENT", "END:VCALENDAR"),
    ]
    return "".join(f"{part}\r\n" for line in lines for part in _folded(line)).encode()


def _time(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y%m%dT%H%M%SZ}"


def _text(text: str) -> str:
    lines = re.sub(r"[\\;,]", r"\\\g<0>", text).splitlines()
    return re.sub(r"[\x00-\x1f\x7f]", " ", r"\n".join(lines))


def _folded(line: str) -> Iterator[str]:
    """A long line goes on in lines that start with a space. No character is cut in two."""
    while len(line.encode()) > _MAX_LINE:
        head = line.encode()[:_MAX_LINE].decode(errors="ignore")
        yield head
        line = f" {line[len(head) :]}"
    yield line
