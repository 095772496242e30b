"""A meal as an iCalendar file, which phones offer to add to their calendar."""

from datetime import UTC, datetime, timedelta

from icalendar import Calendar, Event

from core.picks.state import Pick
from core.places.place import Place

LENGTH = timedelta(minutes=90)


def calendar_file(pick: Pick, place: Place, map_url: str, now: datetime) -> bytes:
    """Return the file. A later one for the same pick updates the event, in calendars that go by its id."""
    meal_at = pick.meal_at.astimezone(UTC)
    event = Event.new(
        uid=f"pick-{pick.id}-{pick.server}@dinecast",
        sequence=pick.revision,
        stamp=now,
        start=meal_at,
        end=meal_at + LENGTH,
        summary=place.name,
        location=", ".join(filter(None, [place.name, place.address, place.city])),
        description="\n".join(filter(None, [place.phone, place.website, map_url])),
    )
    if place.point:
        event.add("geo", place.point)
    calendar = Calendar(version="2.0", prodid="-//Dinecast//Picks//EN")
    calendar.add_component(event)
    return bytes(calendar.to_ical())
