"""Opening hours, in words."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from itertools import groupby

from core.places.hours import Spell, open_spells
from core.places.place import Place
from core.places.server_catalog import ServerCatalog
from core.places.timetables import depends_on_date

_DAY = timedelta(days=1)
_COMMENT = re.compile(r'"([^"]+)"')


def at_moment(catalog: ServerCatalog, place: Place, at: datetime) -> str | None:
    """Say whether a place is open at a moment, and until when."""
    if place.closed:
        return "**Closed for good**"
    if place.may_have_closed:
        return "May have closed: only Overture lists it"
    state = catalog.opening(place, at)
    if state is None:
        return None
    if state.until is None:
        return "Always open" if state.open else "Closed all week"
    if not state.open and state.until.time() == time.min:  # the next day's hours may be unknown
        return f"Closed through {state.until - timedelta(days=1):%a}"
    same_day = state.until.date() == at.astimezone(state.until.tzinfo).date()
    soon = same_day or (state.open and (state.until - at).days == 0)
    until = f"{state.until:%H:%M}" if soon else f"{state.until:%a %H:%M}"
    until = "midnight" if until == "00:00" else until
    return f"{'Open until' if state.open else 'Opens at' if same_day else 'Closed until'} {until}"


def week(hours: str, today: date, between: str = " · ") -> str:
    """Word the coming seven days from Monday on, with like days together: "Mon to Fri 12:00–22:00".

    The text is not escaped. Hours that say nothing definite are given as they were written.
    """
    days = sorted((today + ahead * _DAY for ahead in range(7)), key=date.weekday)
    spells = {day: open_spells(hours, None, day) for day in days}
    comments = _COMMENT.findall(hours)
    if all(known is None for known in spells.values()):
        return between.join(comments) or hours
    runs = [(list(run), said) for said, run in groupby(days, lambda day: of_day(spells[day]))]
    lines = [f"{_run_of_days(run)} {said}" for run, said in runs]
    return between.join([*lines, *comments, *(["Some dates differ"] if depends_on_date(hours) else [])])


def of_day(spells: Sequence[Spell] | None) -> str:
    if not spells:
        return "not known" if spells is None else "closed"
    return " and ".join(
        "all day" if end - start >= _DAY else f"{start:%H:%M}–{end:%H:%M}".replace("–00:00", "–midnight")
        for start, end in spells
    )


def _run_of_days(days: Sequence[date]) -> str:
    if len(days) in (1, 7):
        return f"{days[0]:%a}" if len(days) == 1 else "Every day"
    return f"{days[0]:%a} {'and' if len(days) == 2 else 'to'} {days[-1]:%a}"
