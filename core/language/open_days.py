"""The days that a line leaves to a vote by describing them: "next week but not monday", "a friday in april".

`spell_out_days` writes them as dates, which `meal_times.time_choices` then reads like any other choice.
"""

import re
from calendar import SATURDAY, monthrange
from datetime import date, datetime, timedelta

from core.errors import DinecastError
from core.language.time_words import MONTH, MONTHS, NUMBERS, WEEKDAY, WEEKDAYS
from core.language.times import days_named

_DAY = rf"(?:{WEEKDAY})s?|week\s?(?:end|day|night)s?|\d\d?(?:st|nd|rd|th)"
_DAYS = rf"(?:on\s+)?(?:the\s+)?(?:{_DAY})(?:(?:,?\s+(?:or|and|nor)\s+|,\s*|/)(?:the\s+)?(?:{_DAY}))*"
_RULED_OUT = re.compile(
    rf"(?i)(?<!\S)(?:(?:but|and|just)\s+)?(?:not?|except(?:\s+for)?|but|apart\s+from|other\s+than)\s+{_DAYS}\b"
)
_CHOSEN = re.compile(rf"(?i)(?<!\S)(?:on\s+)?(?:(?:an?|any|some)\s+)?{_DAYS}(?![^\s,])")
_STRETCH = re.compile(
    rf"""(?<!\S)(?:
        (?P<week>(?:next|this)\s+week|(?:the\s+)?week\s+after\s+next)
        |(?:(?:in|within|over|during)\s+)?(?:the\s+)?(?:next|coming)\s+
         (?:(?P<count>\d\d?|two|three|four|five|ten|couple\s+of)\s+(?P<unit>day|week)s|fortnight)
        |(?P<which>next|this)\s+month|(?:in|during)\s+(?P<month>{MONTH})
    )(?![^\s,])""",
    re.IGNORECASE | re.VERBOSE,
)
_BARE_MONTH = re.compile(rf"(?i)^(?=(?:{MONTH})(?:['’]s)?(?:$| \D))(\w+)\S*")
_ANY_DAY = re.compile(r"(?i)\bany\s?(?:day\b|(?=evening|night|lunch|week\s?(?:day|night)))")


def spell_out_days(line: str, local_now: datetime, *, is_open: bool = False) -> str:
    """Return the line with the days that it describes as dates joined by "or", or else as it is.

    `is_open` says that the line asks for a day, as "any day" does. With no weeks named, it is the next seven.
    """
    stretch = _STRETCH.search(line)
    if not (stretch or is_open or _ANY_DAY.search(line)):
        return line
    rest = _ANY_DAY.sub(" ", _STRETCH.sub(" ", line, count=1))
    ruled_out, rest = " ".join(_RULED_OUT.findall(rest)), _RULED_OUT.sub(" ", rest)
    chosen, rest = " ".join(_CHOSEN.findall(rest)), _CHOSEN.sub(" ", rest)
    is_plain = stretch["week"] if stretch else chosen or not _ANY_DAY.search(line)
    if is_plain and not (ruled_out or re.search(r"(?i)week\s?[dn]", chosen)):
        return line
    days = _days_of(stretch, local_now) if stretch else _coming(7, local_now)
    days = [day for day in days if (not chosen or _is_among(day, chosen)) and not _is_among(day, ruled_out)]
    if not days:
        raise DinecastError("That leaves no day. Try next week, or thursday or friday.")
    return " ".join([" or ".join(map(str, days)), *rest.replace(" ,", " ").split()])


def stretch_days(words: str, local_now: datetime) -> list[date]:
    """Return every day of the weeks or the month that some words name, as after "skip"."""
    stretch = _STRETCH.search(_BARE_MONTH.sub(r"in \1", words))
    return _days_of(stretch, local_now) if stretch and not stretch["week"] else []


def without_stretch(words: str) -> str:
    """Return the words but for those that `stretch_days` reads."""
    return _STRETCH.sub(lambda found: found["week"] or "", _BARE_MONTH.sub(r"in \1", words), count=1).strip()


def _days_of(stretch: re.Match[str], local_now: datetime) -> list[date]:
    if stretch["week"]:
        return days_named(stretch["week"], local_now)
    if not (stretch["which"] or stretch["month"]):
        typed = (stretch["count"] or "two").lower()
        count = int(typed) if typed.isdecimal() else int(NUMBERS.get(typed, 2))
        return _coming(count * (1 if (stretch["unit"] or "").lower() == "day" else 7), local_now)
    if stretch["month"]:
        ahead = (MONTHS.index(stretch["month"][:3].lower()) + 1 - local_now.month) % 12
    else:
        ahead = stretch["which"].lower() == "next"
    year, month = divmod(12 * local_now.year + local_now.month - 1 + ahead, 12)
    days = (date(year, month + 1, day + 1) for day in range(monthrange(year, month + 1)[1]))
    return [day for day in days if day > local_now.date()]


def _coming(count: int, local_now: datetime) -> list[date]:
    return [local_now.date() + timedelta(ahead) for ahead in range(1, count + 1)]


def _is_among(day: date, words: str) -> bool:
    def fits(word: str) -> bool:
        if word.startswith("week"):
            return ("end" in word) == (day.weekday() >= SATURDAY)
        return int(word[:-2]) == day.day if word[0].isdecimal() else word[:3] == WEEKDAYS[day.weekday()]

    return any(map(fits, re.findall(rf"\b(?:{_DAY})\b", words.lower())))
