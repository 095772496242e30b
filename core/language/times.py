"""When a meal is: "now", "in 45 min", "tonight", "fri 7pm", "brunch sunday", "5 march half past 7"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

from core.errors import DinecastError
from core.language.time_words import MONTHS, NUMBERS, TIME_WORDS, WEEKDAYS
from core.picks.schedule import Schedule

Parts = dict[str, str]  # the named groups of TIME_WORDS

MAX_AHEAD = timedelta(days=60)

# In hours since the day began: the usual time, the time if "late", and when it is over.
_PERIODS = {
    "breakfast": (8.5, 10, 11),
    "morning": (9, 11, 12),
    "brunch": (11, 13, 14),
    "lunch": (12.5, 14, 15),
    "afternoon": (15, 17, 18),
    "dinner": (19, 21.5, 24),
    "supper": (19, 21.5, 24),
    "evening": (19, 21.5, 24),
    "night": (19, 22, 24),
}
_UNIT_MINUTES = {"m": 1, "h": 60, "d": 24 * 60, "w": 7 * 24 * 60}
_SMALL_HOURS = 4  # "tonight at 3" is after midnight, and "tonight at 5" before it

_DAY_PARTS = {
    "today",
    "tonight",
    "tomorrow",
    "iso",
    "month",
    "month_first",
    "ordinal",
    "unit",
    "weekend",
    "week",
}
_CLOCK_PARTS = {"hour", "twelve", "meal", "period", "late", "tonight"}
_SHIFT = re.compile(r"(?:by )?(?P<length>.+) (?P<way>later|earlier)")
_WEEKDAY = r"(?:mon|tues?|wed(?:nes|s)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?"
_REPEATED_DAY = re.compile(
    rf"""[\s,/]*(?:(?P<weekday>{_WEEKDAY})(?:\s?(?:-|–|to)\s?(?P<until>{_WEEKDAY}))?
    |(?P<span>week\s?day|work\s?day|weekend|day)s?|(?P<other>other|second|2nd)
    |(?P<but>but|except)(?=\s+{_WEEKDAY}\b|\s+weekends?\b)|every|each|week(?:ly)?|and|&|on)(?![\w'’])""",
    re.IGNORECASE | re.VERBOSE,
)
_SPANS = {"weekday": range(5), "workday": range(5), "weekend": range(5, 7), "day": range(7)}


def read_time(text: str, local_now: datetime) -> datetime:
    """The next moment that fits the words, in the zone of `local_now`."""
    text = _tidy(text)
    parts = _parts(text)
    # Two times in one zone compare by the wall clock, which is wrong when the clocks change.
    now = local_now.astimezone(UTC)
    try:
        moments = list(_readings(parts, local_now))
    except (ValueError, OverflowError):
        raise DinecastError(f'"{text[:60]}" is not a real date or time.') from None
    coming = [moment for moment in moments if moment >= now.replace(second=0, microsecond=0)]
    if not coming:
        passed = max(moments).astimezone(local_now.tzinfo)
        raise DinecastError(f"{passed:%A %d %B at %H:%M} has already passed here.")
    if min(coming) - now > MAX_AHEAD:
        raise DinecastError(f"I plan up to {MAX_AHEAD.days} days ahead.")
    return max(min(coming), now).astimezone(local_now.tzinfo)


def next_meal(local_now: datetime) -> datetime:
    """Half an hour from now around lunch and dinner time, and otherwise the next of the two."""
    now = local_now.time()
    if time(11) <= now < time(14) or time(17, 30) <= now < time(21, 30):
        return read_time("in 30 min", local_now).replace(second=0, microsecond=0)
    return read_time("dinner" if time(14) <= now < time(17, 30) else "lunch", local_now)


def day_named(text: str, local_now: datetime) -> date | None:
    """The day that some words name, among others: "the thai one on friday"."""
    for found in TIME_WORDS.finditer(_tidy(text)):
        if any(found[part] for part in (*_DAY_PARTS, "weekday")):
            with suppress(DinecastError, ValueError, OverflowError):
                days = _days(_parts(found[0]), local_now.date())
                return min((day for day in days if day >= local_now.date()), default=None)
    return None


def split_move(text: str) -> tuple[str, str]:
    """What is to move, and where to: "friday's dinner to 8pm". "Quarter to 8" is one time."""
    text = _tidy(text).removeprefix("it ").removeprefix("to ")
    in_times = [range(*found.span()) for found in TIME_WORDS.finditer(text)]
    for to in re.finditer(" to ", text):
        if not any(to.start() in span for span in in_times):
            return text[: to.start()], text[to.end() :]
    return "", text


def read_move(text: str, local_meal: datetime, local_now: datetime) -> datetime:
    """A meal's new time. "8pm" keeps its day, "saturday" keeps its hour, and "30 min later" shifts it."""
    text = _tidy(text)
    if (shift := _SHIFT.fullmatch(text)) and TIME_WORDS.fullmatch(f"in {shift['length']}"):
        delay = _delay(_parts(f"in {shift['length']}"))
        wall = local_meal + (delay if shift["way"] == "later" else -delay)
        return read_time(f"{wall:%Y-%m-%d %H:%M}", local_now)
    parts = _parts(text)
    if _is_exact(parts):
        return read_time(text, local_now)
    if parts.keys().isdisjoint(_CLOCK_PARTS):
        return read_time(f"{text} {local_meal:%H:%M}", local_now)
    if not parts.keys().isdisjoint({*_DAY_PARTS, "weekday", "this"}):
        return read_time(text, local_now)
    day_began = datetime.combine(
        (local_meal - timedelta(hours=_SMALL_HOURS)).date(), time(), local_meal.tzinfo
    )
    starts = [start for start, _ in _clock_times(parts, text)]
    if parts.keys().isdisjoint({"half", "twelve", "meal", "period", "late"}) and not parts["hour"].startswith(
        "0"
    ):
        starts += [start % timedelta(hours=12) for start in starts if _number(parts["hour"]) <= 12]
    walls = (day_began + start + timedelta(days=start < timedelta(hours=_SMALL_HOURS)) for start in starts)
    return read_time(f"{min(walls, key=lambda wall: abs(wall - local_meal)):%Y-%m-%d %H:%M}", local_now)


def read_schedule(text: str) -> tuple[Schedule, str]:
    """Such as "every friday lunch" or "every tue and thu 19:30", and the words that are left."""
    weekdays: set[int] = set()
    rest, fortnightly, note = text, False, weekdays.update
    while found := _REPEATED_DAY.match(rest):
        if found["but"]:
            note = weekdays.difference_update
        if found["weekday"]:
            first, last = (
                WEEKDAYS.index(day[:3].lower())
                for day in (found["weekday"], found["until"] or found["weekday"])
            )
            note((first + step) % 7 for step in range((last - first) % 7 + 1))
        note(_SPANS["".join(found["span"].lower().split())] if found["span"] else ())
        rest, fortnightly = rest[found.end() :].lstrip(" ,"), fortnightly or bool(found["other"])
    if not weekdays or (fortnightly and len(weekdays) > 1):
        raise DinecastError(
            "I repeat by the days of the week. Try every friday lunch, every tue and thu 19:00, "
            "every weekday 12:15 or every other sunday brunch."
        )
    clocks = [found for found in TIME_WORDS.finditer(rest) if not found["weekday"]]  # "Sun Wah" is a name
    for found in reversed(clocks):
        rest = rest[: found.start()] + rest[found.end() :]
    clock = _tidy(" ".join(found[0] for found in clocks)) or "dinner"
    parts = _parts(clock)
    if not parts.keys().isdisjoint({*_DAY_PARTS, "now"}):
        raise DinecastError(f'Give the time of day, such as lunch or 19:30, and not "{clock[:60]}".')
    start, _ = _clock_times(parts, clock)[0]
    schedule = Schedule(tuple(sorted(weekdays)), start // timedelta(minutes=1), fortnightly)
    return schedule, " ".join(rest.split())


def _tidy(text: str) -> str:
    return " ".join(text.lower().replace(",", " ").split()).rstrip("?!.")


def _is_exact(parts: Parts) -> bool:
    """Whether it counts from this very minute."""
    return "now" in parts or parts.get("unit", "d")[0] in "mh"


def _clock_times(parts: Parts, text: str) -> list[tuple[timedelta, timedelta]]:
    try:
        return _times_of_day(parts)
    except ValueError:
        raise DinecastError(f'"{text[:60]}" is not a real time.') from None


def _parts(text: str) -> Parts:
    if not text or TIME_WORDS.sub("", text).strip():
        raise DinecastError(f'I cannot read "{text[:60]}" as a time. Try now, tonight, 19:30 or friday 7pm.')
    phrases = [
        {name: word for name, word in found.groupdict().items() if word}
        for found in TIME_WORDS.finditer(text)
    ]
    parts = {name: word for phrase in phrases for name, word in phrase.items()}
    if (
        len(parts) < sum(map(len, phrases))
        or (_is_exact(parts) and len(phrases) > 1)
        or len(parts.keys() & _DAY_PARTS) > 1
        or {"hour", "twelve"} <= parts.keys()
    ):
        raise DinecastError(f'"{text[:60]}" names more than one time.')
    return parts


def _readings(parts: Parts, local_now: datetime) -> Iterator[datetime]:
    """Each moment that the words could mean, in UTC."""
    now = local_now.astimezone(UTC)
    if _is_exact(parts):
        yield now + _delay(parts)
        return
    wall_now = local_now.replace(tzinfo=None)
    if parts.keys() == {"count", "unit"}:
        walls = [wall_now + _delay(parts)]
    else:
        starts = [datetime.combine(day, time()) for day in _days(parts, wall_now.date())]
        spans = _times_of_day(parts)
        # A meal or a part of the day that is under way starts now.
        walls = [
            wall_now if start + begin <= wall_now < start + end else start + begin
            for start in starts
            for begin, end in spans
        ]
    for wall in walls:
        first, second = (wall.replace(tzinfo=local_now.tzinfo, fold=n).astimezone(UTC) for n in (0, 1))
        # A time that the clocks repeat has two readings. One that they skip has the later of its two.
        yield from (first, max(first, second))


def _delay(parts: Parts) -> timedelta:
    if "now" in parts:
        return timedelta()
    count = _number(parts["count"]) + 0.5 * bool(parts.keys() & {"and_half", "and_half_after"})
    return timedelta(minutes=count * _UNIT_MINUTES[parts["unit"][0]] + int(parts.get("and_minutes", 0)))


def _days(parts: Parts, today: date) -> list[date]:
    """The days that fit. Yesterday is among them where its night may not be over."""
    if "tonight" in parts:
        offsets = range(-1, 1)
    elif "today" in parts or ("this" in parts and parts.keys().isdisjoint({"weekday", "weekend"})):
        offsets = range(1)
    elif "tomorrow" in parts:
        offsets = range(2, 3) if "after" in parts["tomorrow"] else range(1, 2)
    elif "week" in parts or ("weekend" in parts and "next" in parts):
        if parts.keys().isdisjoint({"weekday", "weekend"}):
            raise DinecastError("Which day of the week? Try next week friday.")
        monday = 7 * (parts.get("week") != "this week") - today.weekday()
        offsets = range(monday, monday + 7)
    elif named := _date(parts, today):
        offsets = range((named - today).days, (named - today).days + 1)
    else:
        offsets = range(1 if "next" in parts else -1, 8)
    days = [today + timedelta(days=offset) for offset in offsets]
    if "weekend" in parts:
        days = [day for day in days if day.weekday() >= WEEKDAYS.index("sat")]
    if "weekday" in parts:
        fitting = [day for day in days if WEEKDAYS[day.weekday()] == parts["weekday"][:3]]
        if not fitting:
            raise DinecastError(f"{days[-1]:%d %B} is a {days[-1]:%A}. Give the day or the date.")
        return fitting
    return days


def _date(parts: Parts, today: date) -> date | None:
    if "iso" in parts:
        return date.fromisoformat(parts["iso"])
    if "unit" in parts:
        return today + _delay(parts)
    if "ordinal" in parts:
        day = int(parts["ordinal"])
        month_start = today.replace(day=1) + timedelta(days=31 * (day < today.day))
        return month_start.replace(day=day)
    if name := parts.get("month") or parts.get("month_first"):
        month = MONTHS.index(name[:3]) + 1
        year = int(parts.get("year", today.year + (month <= today.month - 6)))
        return date(year, month, int(parts.get("day") or parts["day_second"]))
    return None


def _times_of_day(parts: Parts) -> list[tuple[timedelta, timedelta]]:
    """Each reading's start and end, since the day began. Past 24 hours is the night after it."""
    period = parts.get("meal") or parts.get("period")
    if period is None and parts.keys() & {"tonight", "late"}:
        period = "night"
    if "twelve" in parts:
        starts: list[float] = [24 if parts["twelve"] == "midnight" else 12]
    elif "hour" in parts:
        minutes = int(_number(parts.get("minute") or parts.get("minute_word", "0")))
        if minutes > 59:
            raise ValueError(minutes)
        if "offset" in parts:
            offset = {"half": 30, "quarter": 15}.get(parts["offset"]) or int(_number(parts["offset"]))
            minutes += -offset if parts["side"] == "to" else offset
        starts = [hour + minutes / 60 for hour in _hours(parts, period)]
    else:
        usual, late, over = _PERIODS[period or "dinner"]
        start = late if "late" in parts else usual
        # A bare "friday", said on Friday at eight, is next week's.
        lasts = period or "weekday" not in parts
        return [(timedelta(hours=start), timedelta(hours=over if lasts else start))]
    return [(timedelta(minutes=round(60 * start)),) * 2 for start in starts]


def _hours(parts: Parts, period: str | None) -> list[int]:
    hour, half = int(_number(parts["hour"])), parts.get("half")
    if hour > 24 or (half and not 1 <= hour <= 12):
        raise ValueError(hour)
    usual = _PERIODS[period][0] if period else None
    padded = parts["hour"].startswith("0")
    if hour > 12:
        return [hour]
    if usual and usual >= _PERIODS["evening"][0]:
        small = half == "a" or (hour <= _SMALL_HOURS + padded and not half and (padded or period == "night"))
        return [hour % 12 + (24 if small or hour == 12 else 12)]
    if half:
        return [hour % 12 + 12 * (half == "p")]
    if usual:
        return [min(hour, hour + 12, key=lambda reading: abs(reading - usual))]
    # People eat out at 7 in the evening, unless they write 07. A bare 10 or 11 is whichever comes first.
    if hour in (10, 11) and "minute" not in parts:
        return [hour, hour + 12]
    return [hour + 12 * (hour <= 9 and not padded)]


def _number(word: str) -> float:
    return NUMBERS[word] if word in NUMBERS else float(word)
