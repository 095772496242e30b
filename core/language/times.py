"""When a meal is: "now", "in 45 min", "tonight", "fri 7pm", "brunch sunday", "5 march half past 7"."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from core.errors import DinecastError
from core.language.time_words import MONTHS, NUMBERS, TIME_WORDS, WEEKDAYS, ZONES
from core.places.countries import countries_by_zone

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
_UNIT_MINUTES = {"m": 1, "h": 60, "d": 24 * 60, "w": 7 * 24 * 60, "f": 14 * 24 * 60}
_SMALL_HOURS = 4  # "tonight at 3" is after midnight, and "tonight at 5" before it
_LONGEST_RANGE = 8  # hours, as in "12-2pm"
_MONTH_FIRST = {"US", "PH", "PR", "GU", "CN", "JP", "KR", "TW", "HU"}  # where 1/2 is in January

_DATE_PARTS = {"iso", "numeric", "month", "month_first", "ordinal"}
_DAY_PARTS = {*_DATE_PARTS, "today", "tonight", "tomorrow", "unit", "weekend", "week"}
_CLOCK_PARTS = {"hour", "twelve", "meal", "period", "late", "tonight"}
_SHIFT = re.compile(r"(?:by )?(?P<length>.+?)(?: (?P<way>later|earlier))?")


def read_time(text: str, local_now: datetime) -> datetime:
    """Return the next moment that fits the words, in the zone of `local_now`. Every word must be read."""
    text = _tidy(text)
    parts = _parts(text)
    # Two times in one zone compare by the wall clock, which is wrong when the clocks change.
    now = local_now.astimezone(UTC)
    try:
        moments = list(_readings(parts, local_now.astimezone(_zone(parts) or local_now.tzinfo)))
    except (ValueError, OverflowError):
        raise DinecastError(f'"{text[:60]}" is not a real date or time.') from None
    coming = [moment for moment in moments if moment >= now.replace(second=0, microsecond=0)]
    if not coming:
        passed = max(moments).astimezone(local_now.tzinfo)
        raise DinecastError(f"{passed:%A %d %B at %H:%M} has already passed here.")
    if min(coming) - now > MAX_AHEAD:
        raise DinecastError(f"That is {min(coming):%d %B %Y}, and I plan up to {MAX_AHEAD.days} days ahead.")
    return max(min(coming), now).astimezone(local_now.tzinfo)


def read_time_of_day(text: str, near: int | None = None) -> int:
    """Return the minutes since the day began. A bare "9" is whichever of the two is closer to `near`."""
    text = _tidy(text)
    parts = _parts(text)
    if not parts.keys().isdisjoint({*_DAY_PARTS, "weekday", "now", "zone"}):
        raise DinecastError(f'Give the local time of day, such as lunch or 19:30, and not "{text[:60]}".')
    starts = [start // timedelta(minutes=1) for start, _ in _clock_times(parts, text)]
    if near is None:
        return starts[0]
    bare = parts.keys().isdisjoint({"half", "end_half", "twelve", "meal", "period", "late"})
    if bare and not parts["hour"].startswith("0") and _number(parts["hour"]) <= 12:
        starts += [start % (12 * 60) for start in starts]
    starts = [start + 24 * 60 * (start < _SMALL_HOURS * 60) for start in starts]
    return min(starts, key=lambda start: abs(start - near))


def next_meal(local_now: datetime) -> datetime:
    """Return half an hour from now around lunch and dinner time, and otherwise the next of the two."""
    now = local_now.time()
    if time(11) <= now < time(14) or time(17, 30) <= now < time(21, 30):
        return read_time("in 30 min", local_now).replace(second=0, microsecond=0)
    return read_time("dinner" if time(14) <= now < time(17, 30) else "lunch", local_now)


def days_named(text: str, local_now: datetime) -> list[date]:
    """Return the coming days that fit the times among some words: seven for "the thai one next week"."""
    phrases = [found[0] for found in TIME_WORDS.finditer(_tidy(text)) if _names_day(found.groupdict())]
    if not phrases:
        return []
    try:
        days = _days(_parts(" ".join(phrases)), local_now)
    except (ValueError, OverflowError):
        raise DinecastError(f'"{" ".join(phrases)[:60]}" is not a real date.') from None
    return [day for day in days if day >= local_now.date()] or days[-1:]


def fits_time_of_day(text: str, meal_time: time) -> bool:
    """Tell whether a meal at this time is one that the words may mean, as "the lunch" or "7pm" do."""
    minutes = meal_time.hour * 60 + meal_time.minute + 24 * 60 * (meal_time.hour < _SMALL_HOURS)
    for found in TIME_WORDS.finditer(_tidy(text)):
        if period := found["meal"] or found["period"]:
            usual, _, over = _PERIODS[period]
            if not (usual - 2) * 60 <= minutes <= (over + _SMALL_HOURS * (over == 24)) * 60:
                return False
        elif (found["hour"] or found["twelve"]) and read_time_of_day(found[0], minutes) != minutes:
            return False
    return True


def split_move(text: str) -> tuple[str, str]:
    """Return what is to move, and where to: "friday's dinner to 8pm". "Quarter to 8" is one time."""
    text = _tidy(text)
    in_times = [range(*found.span()) for found in TIME_WORDS.finditer(text) if found["side"]]
    for to in re.finditer(r"(?<!\S)(?:to|until|till?|(?=by ))(?:(?<=\w) |(?<!\w))", text):
        if not any(to.start() in span for span in in_times):
            return text[: to.start()].strip(), text[to.end() :]
    return "", text.removeprefix("it ")


def read_move(text: str, local_meal: datetime, local_now: datetime, *, later: bool = False) -> datetime:
    """Return a meal's new time. "8pm" keeps its day, "saturday" its hour, and "30 min later" shifts it.

    With `later`, as for "postpone", a weekday is the first after the meal, and an earlier time is refused.
    """
    text = _tidy(text)
    shift = _SHIFT.fullmatch(text)
    if shift and (later or shift["way"]) and TIME_WORDS.fullmatch(length := f"in {shift['length']}"):
        wall = local_meal + _delay(_parts(length)) * (-1 if shift["way"] == "earlier" else 1)
        moved = read_time(f"{wall:%Y-%m-%d %H:%M}", local_now)
    else:
        zone = _zone(_parts(text)) or local_now.tzinfo
        moved = _moved(text, local_meal.astimezone(zone), local_now.astimezone(zone), later)
    if later and moved.timestamp() < local_meal.timestamp():
        raise DinecastError(
            f"That is before the meal, on {local_meal:%A at %H:%M}. To bring it forward, say move."
        )
    return moved.astimezone(local_now.tzinfo)


def _moved(text: str, local_meal: datetime, local_now: datetime, later: bool) -> datetime:
    parts = _parts(text)
    if _is_exact(parts):
        return read_time(text, local_now)
    if not _names_day(parts):
        day_began = datetime.combine((local_meal - timedelta(hours=_SMALL_HOURS)).date(), time())
        minutes = (local_meal.replace(tzinfo=None) - day_began) // timedelta(minutes=1)
        clock = text.replace(f" {parts['zone']}", "") if "zone" in parts else text
        wall = day_began + timedelta(minutes=read_time_of_day(clock, minutes))
        return read_time(f"{wall:%Y-%m-%d %H:%M}", local_now)
    if "week" in parts and parts.keys().isdisjoint({"weekday", "weekend"}):
        text += f" {WEEKDAYS[local_meal.weekday()]}"
    if parts.keys().isdisjoint(_CLOCK_PARTS):
        text += f" {local_meal:%H:%M}"
    if later and "weekday" in parts and parts.keys().isdisjoint({*_DAY_PARTS, "weeks_on"}):
        return read_time(text, max(local_meal + timedelta(minutes=1), local_now))
    return read_time(text, local_now)


def _tidy(text: str) -> str:
    return " ".join(text.lower().replace(",", " ").split()).rstrip("?!.")


def _is_exact(parts: Parts) -> bool:
    """Tell whether a time counts from this very minute."""
    return "now" in parts or parts.get("unit", "d")[0] in "mh"


def _names_day(parts: Parts) -> bool:
    return any(parts.get(part) for part in (*_DAY_PARTS, "weekday", "this"))


def _zone(parts: Parts) -> tzinfo | None:
    if not (name := parts.get("zone")):
        return None
    if offset := re.search(r"([+-])(1[0-4]|0?\d):?(\d\d)?$", name):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(ahead if offset[1] == "+" else -ahead)
    known = ZONES.get(name) or next((zone for zone in countries_by_zone() if zone.lower() == name), None)
    if known is None:
        raise DinecastError(f'I do not know the time zone "{name[:60]}". Try CET, UTC+1 or Europe/London.')
    return ZoneInfo(known)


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
    """Yield each moment that the words could mean, in UTC."""
    now = local_now.astimezone(UTC)
    if _is_exact(parts):
        yield now + _delay(parts)
        return
    wall_now = local_now.replace(tzinfo=None)
    if parts.keys() == {"count", "unit"}:
        walls = [wall_now + _delay(parts)]
    else:
        if "week" in parts and parts.keys().isdisjoint({"weekday", "weekend"}):
            raise DinecastError("Which day of the week? Try next week friday.")
        starts = [datetime.combine(day, time()) for day in _days(parts, local_now)]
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


def _days(parts: Parts, local_now: datetime) -> list[date]:
    """Return the days that fit. Yesterday is among them where its night may not be over."""
    today = local_now.date()
    if "weeks_on" in parts:  # "a week on friday"
        days = _days({name: word for name, word in parts.items() if name != "weeks_on"}, local_now)
        return [min(day for day in days if day >= today) + timedelta(weeks=_number(parts["weeks_on"]))]
    if "tonight" in parts:
        offsets = range(-1, 1)
    elif "today" in parts or ("this" in parts and parts.keys().isdisjoint({"weekday", "weekend"})):
        offsets = range(1)
    elif "tomorrow" in parts:
        offsets = range(2, 3) if "after" in parts["tomorrow"] else range(1, 2)
    elif "week" in parts or ("weekend" in parts and "next" in parts):
        week = parts.get("week", "next week")
        monday = 7 * (2 if "after" in week else week != "this week") - today.weekday()
        offsets = range(monday, monday + 7)
    elif "weekday" in parts and parts.get("unit", "d")[0] in "wf":  # "friday in two weeks" is in that week
        monday = _delay(parts).days - (today + _delay(parts)).weekday()
        offsets = range(monday, monday + 7)
    elif named := _date(parts, local_now):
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


def _date(parts: Parts, local_now: datetime) -> date | None:
    today = local_now.date()
    if "iso" in parts:
        return date.fromisoformat(parts["iso"])
    if "unit" in parts:
        return today + _delay(parts)
    if "ordinal" in parts:
        day = int(parts["ordinal"])
        month_start = today.replace(day=1) + timedelta(days=31 * (day < today.day))
        return month_start.replace(day=day)
    if name := parts.get("month") or parts.get("month_first"):
        day, month = int(parts.get("day") or parts["day_second"]), MONTHS.index(name[:3]) + 1
        year = int(parts.get("year", 0))
    elif "numeric" in parts:
        day, month, year, *_ = map(int, [*re.findall(r"\d+", parts["numeric"]), 0])
        if month > 12 or (day <= 12 and countries_by_zone().get(str(local_now.tzinfo)) in _MONTH_FIRST):
            day, month = month, day
    else:
        return None
    return date(2000 + year % 100 if year else today.year + (month <= today.month - 6), month, day)


def _times_of_day(parts: Parts) -> list[tuple[timedelta, timedelta]]:
    """Return each reading's start and end, since the day began. Past 24 hours is the night after it."""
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
        starts = [hour + minutes / 60 for hour in _range_starts(parts, _hours(parts, period))]
    else:
        usual, late, over = _PERIODS[period or "dinner"]
        start = late if "late" in parts else usual
        # A bare "friday", said on Friday at eight, is next week's.
        lasts = period or "weekday" not in parts
        return [(timedelta(hours=start), timedelta(hours=over if lasts else start))]
    return [(timedelta(minutes=round(60 * start)),) * 2 for start in starts]


def _range_starts(parts: Parts, hours: list[int]) -> list[int]:
    """Keep the readings of a range's start that its end allows: "11-1pm" starts in the morning."""
    if "end_hour" not in parts:
        return hours
    end = int(parts["end_hour"])
    ends = (
        [end % 12 + 12 * (parts["end_half"] == "p")] if "end_half" in parts else [end, end + 12 * (end <= 12)]
    )
    other_half = [hour % 12 for hour in hours if "half" not in parts and _number(parts["hour"]) < 12]
    for starts in (hours, other_half):
        if fitting := [
            start for start in starts if any((end - start) % 24 <= _LONGEST_RANGE for end in ends)
        ]:
            return fitting
    raise ValueError(end)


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
    if half or (period == "morning" and hour < 12):
        return [hour % 12 + 12 * (half == "p")]
    if usual:
        return [min(hour, hour + 12, key=lambda reading: abs(reading - usual))]
    # People eat out at 7 in the evening, unless they write 07. A bare 10 or 11 is whichever comes first.
    if hour in (10, 11) and "minute" not in parts:
        return [hour, hour + 12]
    return [hour + 12 * (hour <= 9 and not padded)]


def _number(word: str) -> float:
    return NUMBERS[word] if word in NUMBERS else float(word)
