"""When a meal is: "now", "in 45 min", "tonight", "fri 7pm", "tomorrow lunch", "2027-03-05 18:30"."""

import re
from datetime import UTC, date, datetime, time, timedelta

from core.errors import DinecastError

MAX_AHEAD = timedelta(days=60)
LUNCH, DINNER = time(12, 30), time(19)

_MEALS = {"breakfast": time(8, 30), "brunch": time(11), "noon": time(12), "lunch": LUNCH}
_MEALS |= dict.fromkeys(("dinner", "tonight", "evening", "night"), DINNER)
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DAY = r"today|tomorrow|\d{4}-\d\d-\d\d|(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
_CLOCK = r"(?P<hour>\d{1,2})(?:[:.h](?P<minute>\d\d))?\s?(?P<half>am|pm)?"
_DELAY = r"in\s+(?P<count>\d{1,4}(?:\.\d+)?|an?)\s?(?P<unit>m|mins?|minutes?|h|hrs?|hours?|d|days?)"

TIME_WORDS = re.compile(
    rf"(?<!\S)(?:(?:at|on|this|for)\s+)?"
    rf"(?:(?P<now>now)|{_DELAY}|(?P<next>next\s+)?(?P<day>{_DAY})|(?P<meal>{'|'.join(_MEALS)})|{_CLOCK})(?!\S)",
    re.IGNORECASE,
)


def read_time(text: str, local_now: datetime) -> datetime:
    """The next moment that fits the words, in the zone of `local_now`."""
    text = text.lower().replace(",", " ")
    if not text.strip() or TIME_WORDS.sub("", text).strip():
        raise DinecastError(f'I cannot read "{text[:60]}" as a time. Try now, tonight, 19:30 or friday 7pm.')
    parts: dict[str, str] = {}
    for found in TIME_WORDS.finditer(text):
        named = {name: word for name, word in found.groupdict().items() if word}
        if parts and (named.keys() & parts.keys() or {"now", "count"} & {*named, *parts}):
            raise DinecastError(f'"{text[:60]}" names more than one time.')
        parts |= named
    try:
        moment = _moment(parts, local_now)
    except ValueError:
        raise DinecastError(f'"{text[:60]}" is not a real date or time.') from None
    if moment < local_now:
        raise DinecastError(f"{moment:%A %d %B at %H:%M} has already passed here.")
    if moment - local_now > MAX_AHEAD:
        raise DinecastError(f"I plan up to {MAX_AHEAD.days} days ahead.")
    return moment


def next_meal(local_now: datetime) -> datetime:
    """Half an hour from now around lunch and dinner time, and otherwise the next of the two."""
    now = local_now.time()
    if time(11) <= now < time(14) or time(17, 30) <= now < time(21, 30):
        return _after(local_now, timedelta(minutes=30)).replace(second=0, microsecond=0)
    return read_time("dinner" if time(14) <= now < time(17, 30) else "lunch", local_now)


def _moment(parts: dict[str, str], now: datetime) -> datetime:
    if "now" in parts:
        return now
    if "count" in parts:
        count = 1 if parts["count"].isalpha() else float(parts["count"])
        return _after(now, count * timedelta(minutes={"m": 1, "h": 60, "d": 24 * 60}[parts["unit"][0]]))

    day, today = parts.get("day", "today" if parts.get("meal") == "tonight" else ""), now.date()
    moment = datetime.combine(today, _clock(parts), now.tzinfo)
    if day[:3] in _WEEKDAYS:
        moment += timedelta(days=(_WEEKDAYS.index(day[:3]) - today.weekday()) % 7)
        passed = moment < now or ("next" in parts and moment.date() == today)
        return moment + timedelta(days=7 * passed)
    if day[:1].isdigit():
        return moment + (date.fromisoformat(day) - today)
    if day == "today":
        return moment if "hour" in parts or moment.time() != DINNER else max(moment, now)
    return moment + timedelta(days=day == "tomorrow" or moment < now)


def _clock(parts: dict[str, str]) -> time:
    if "hour" not in parts:
        return _MEALS.get(parts.get("meal", ""), DINNER)
    hour, half = int(parts["hour"]), parts.get("half")
    if half and not 1 <= hour <= 12:
        raise ValueError(hour)
    # People eat out at 7 in the evening, unless they write 07 or say that it is breakfast.
    morning = parts["hour"].startswith("0") or parts.get("meal") in ("breakfast", "brunch")
    evening = _MEALS.get(parts.get("meal", "")) == DINNER
    if half:
        hour = hour % 12 + 12 * (half == "pm")
    elif not morning and hour <= (11 if evening else 9):
        hour += 12
    return time(hour, int(parts.get("minute", 0)))


def _after(moment: datetime, delay: timedelta) -> datetime:
    """Elapsed time, which differs from wall-clock arithmetic when the clocks change."""
    return (moment.astimezone(UTC) + delay).astimezone(moment.tzinfo)
