"""When a place serves meals, from OpenStreetMap's hours for its doors and for its kitchen."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

from core.places.fields import tidy
from core.places.hours import opening
from core.places.timetables import split_at_midnight

_DAYS = ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_YEAR = [datetime(2030, 1, 1, 6, tzinfo=UTC) + timedelta(days) for days in range(365)]  # any year would do
_DATES_OFF = re.compile(rf"(?=.*\b(PH|easter|{'|'.join(_MONTHS)})\b)[^:]* (off|closed)")


def meal_hours(tags: Mapping[str, str]) -> str | None:
    """The kitchen's hours where they can be read, and otherwise the doors'.

    Mappers often give the kitchen only its times of day, so the days that the doors stay shut are added.
    """
    doors, kitchen = tidy(tags.get("opening_hours")), tidy(tags.get("opening_hours:kitchen"))
    if not doors or not kitchen:
        return doors or kitchen
    cooking = _days_open(kitchen)
    if not cooking:
        return doors
    rules = [kitchen.rstrip("; ")]
    if split_at_midnight(doors) and (welcoming := _days_open(doors, if_unknown=True)):
        for names, part in ((_DAYS, datetime.weekday), (_MONTHS, lambda day: day.month - 1)):
            if shut := set(map(part, cooking)) - set(map(part, welcoming)):
                rules.append(f"{','.join(names[index] for index in sorted(shut))} off")
        rules += filter(_DATES_OFF.fullmatch, map(str.strip, doors.split(";")))
    return "; ".join(dict.fromkeys(rules))


def _days_open(hours: str, *, if_unknown: bool = False) -> list[datetime]:
    """List the days of a year on which it opens, not counting what is left of the night before."""

    def opens(day: datetime) -> bool:
        if (state := opening(hours, None, day)) is None:
            return if_unknown
        return state.open or (state.until is not None and state.until.date() == day.date())

    return list(filter(opens, _YEAR))
