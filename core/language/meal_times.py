"""The times among the other words of a line that starts a pick, where nothing may be guessed.

`time_choices` gives the range of days that "next week" leaves open, and `unread_times` the words that speak
of time and were not read.
"""

import re
from contextlib import suppress
from datetime import datetime, timedelta

from core.errors import DinecastError
from core.language.time_words import CALENDAR_WORDS, MONTH, TIME_WORDS, WEEKDAY, WEEKDAYS
from core.language.times import days_named, read_time

_OR = re.compile(r"(?i),?\s+(?:or|/)\s+")
_QUALIFIER = re.compile(r"(?i)(?<!\S)(?:not|no|except|but|before|until|till?|last|next|after)\s+$")
_ASKS_THE_DAY = re.compile(
    r"""\b(?:(?:when|(?:what|which)\ (?:day|night|evening|date)s?)\b(?!\s?[:=]|\ (?:it|I|we)\b)(?:['’]s)?
        (?:\ (?:can|could|shall|should|would|is|are|do|does|we|you|guys|all|every(?:one|body)|people
            |make|be|free|around|available|works?|suits?|good|best|for|to|go|out|get|have|eat|meet)\b)*
        |some\ ?(?:time|day)(?:\ soon)?|one\ of\ these\ days)\??""",
    re.IGNORECASE | re.VERBOSE,
)
_DAY_RANGE = re.compile(rf"(?i)\b({WEEKDAY})(?:\s?[-–]\s?|\s(?:to|through|thru|until|till)\s)({WEEKDAY})\b")
_NEXT_DAY = re.compile(rf"(?i)\b({WEEKDAY})(?:\s?[/&]\s?|,?\s(?:and\s)?)(?=(?!\1)(?:{WEEKDAY})\b)")
_NUMBERED = r"\d\d?(?:st|nd|rd|th)?"
_RUN = rf"""{_NUMBERED}(?:(?:(?:,\s{_NUMBERED})*,?\sor\s(?:the\s)?{_NUMBERED})+
    |(?:\s?[-–]\s?|\sto\s){_NUMBERED})"""
_DATE_RUN = re.compile(
    rf"""(?<!\S)(?<!\bat\s)(?:(?:the\s)?(?P<days>{_RUN})\s(?:of\s)?(?P<month>{MONTH})(?!\s\d\d?(?![\w:.]))
        |(?<!\d\s)(?<!\d\w\w\s)(?<!\bof\s)(?P<month_first>{MONTH})\s(?P<days_second>{_RUN})(?!\s[ap]m))(?![^\s,])""",
    re.IGNORECASE | re.VERBOSE,
)
_CLOCK_GROUPS = ("hour", "twelve", "meal", "period", "late")


def spell_out_ranges(line: str) -> str:
    """Write "mon-wed" as "mon or tue or wed", and "12 or 13 march" as "12 march or 13 march"."""

    def days(found: re.Match[str]) -> str:
        first, last = (WEEKDAYS.index(name[:3].lower()) for name in found.groups())
        return " or ".join(WEEKDAYS[(first + offset) % 7] for offset in range((last - first) % 7 + 1))

    def dates(found: re.Match[str]) -> str:
        run, month = found["days"] or found["days_second"], found["month"] or found["month_first"]
        numbers = list(map(int, re.findall(r"\d+", run)))
        if numbers != sorted(set(numbers)):  # "march 12, 7 or 8" has two hours
            return found[0]
        listed = numbers if "or" in run.lower() else range(numbers[0], numbers[-1] + 1)
        return " or ".join(f"{day} {month}" for day in listed)

    return _DATE_RUN.sub(dates, _DAY_RANGE.sub(days, line))


def take_alternatives(line: str) -> tuple[str, str]:
    """Return a run of times such as "friday or saturday at 7" or "thu/fri", and the line without it."""
    line = _NEXT_DAY.sub(r"\1 or ", spell_out_ranges(line))
    runs: list[tuple[int, int]] = []
    for found in TIME_WORDS.finditer(line):
        gap = line[runs[-1][1] : found.start()] if runs else "."
        joined = not gap.strip(" ,") or _OR.fullmatch(gap)
        runs.append((runs.pop()[0] if joined else found.start(), found.end()))
    for start, end in runs:
        if _OR.search(line[start:end]):
            return line[start:end], f"{line[:start]} {line[end:]}".strip()
    return "", line


def take_open_day(line: str) -> tuple[bool, str]:
    """Tell whether a line leaves the day to the group, as "when can everyone do dinner?" does.

    Also return the line without the words that say so.
    """
    rest, count = _ASKS_THE_DAY.subn(" ", line)
    return (True, " ".join(rest.split()).strip("?")) if count else (False, line)


def coming_week(text: str, local_now: datetime) -> list[datetime]:
    """Return the text's time of day on each of the seven days from tomorrow, or none if it names a day."""
    phrases = list(TIME_WORDS.finditer(text))
    if any(_aspect(found) != "clock" for found in phrases):
        return []
    clock = " ".join(found[0] for found in phrases)
    return [read_time(f"{local_now.date() + timedelta(days)} {clock}", local_now) for days in range(1, 8)]


def time_choices(text: str, local_now: datetime) -> list[datetime]:
    """Return each moment that the times in a text leave open, in order. A text with one time gives none.

    "Dinner next week" gives seven, and "this weekend" and "friday or saturday at 7" two.
    """
    run, rest = take_alternatives(text)
    alternatives = [list(TIME_WORDS.finditer(words)) for words in re.split(rf"{_OR.pattern}|,\s+", run)]
    everything = [*(found for own in alternatives for found in own), *TIME_WORDS.finditer(rest)]
    weekday = any(found["weekday"] for found in everything)
    if not run and (weekday or not any(found["week"] or found["weekend"] for found in everything)):
        return []
    moments: set[datetime] = set()
    refusal = None
    for own in alternatives:
        # What an alternative does not say, it takes from the others.
        shared = {_aspect(found): found for found in everything if _aspect(found) not in map(_aspect, own)}
        try:
            moments.update(_moments([*own, *shared.values()], local_now))
        except DinecastError as error:
            refusal = error
    if refusal and not moments:
        raise refusal
    return sorted(moments)


def unread_times(text: str) -> list[str]:
    """Return the words that speak of time and were not read, such as "next month" and "not friday"."""
    qualified = [
        text[before.start() : found.end()]
        for found in TIME_WORDS.finditer(text)
        if (before := _QUALIFIER.search(text[: found.start()]))
        and not (found["hour"] and before[0].lower().startswith("after"))  # "after 8" may be at 8
    ]
    return qualified + [found[0] for found in CALENDAR_WORDS.finditer(TIME_WORDS.sub(",", text))]


def meal_named(text: str, local_now: datetime) -> datetime | None:
    """Return the next lunch, brunch or other meal that the text names."""
    meals = [found["meal"] for found in TIME_WORDS.finditer(text) if found["meal"]]
    return read_time(meals[0], local_now) if meals else None


def moment_asked(text: str, local_now: datetime) -> datetime | None:
    """Return the moment that some words of time ask about: now for none, and None for whole days."""
    phrases = list(TIME_WORDS.finditer(text))
    if phrases and not any(found[part] for found in phrases for part in (*_CLOCK_GROUPS, "now", "unit")):
        return None
    return read_time(text, local_now) if phrases else local_now


def amended_time(before: str, later: str) -> str:
    """Put later words of time in place of earlier ones. A new day keeps the hour, and a new hour the day."""
    said = {_aspect(found) for found in TIME_WORDS.finditer(later)}
    kept = [found[0] for found in TIME_WORDS.finditer(before) if _aspect(found) not in said]
    return " ".join([*kept, later] if "clock" in said else [later, *kept]) if later else before


def _aspect(found: re.Match[str]) -> str:
    return "clock" if any(map(found.group, _CLOCK_GROUPS)) else "week" if found["week"] else "day"


def _moments(phrases: list[re.Match[str]], local_now: datetime) -> list[datetime]:
    words = " ".join(found[0] for found in phrases)
    if any(found["weekday"] for found in phrases) or not any(f["week"] or f["weekend"] for f in phrases):
        return [read_time(words, local_now)]
    clock = " ".join(found[0] for found in phrases if _aspect(found) == "clock")
    days = days_named(words, local_now)
    moments = []
    for day in days:
        if day.isocalendar().week == days[0].isocalendar().week:  # on a Saturday, "the weekend" is this one
            with suppress(DinecastError):  # today's may have passed
                moments.append(read_time(f"{day} {clock}", local_now))
    return moments or [read_time(f"{days[0]} {clock}", local_now)]
