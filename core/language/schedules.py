"""When a pick repeats: "every tue and thu 19:30", "first friday of the month", "fridays until march"."""

import re
from dataclasses import replace
from datetime import date, datetime, timedelta

from dateutil.relativedelta import relativedelta

from core.errors import DinecastError
from core.language.pick_verbs import names_only_a_meal
from core.language.time_words import MONTH, MONTHS, NUMBERS, TIME_WORDS, WEEKDAYS
from core.language.times import days_named, read_time_of_day
from core.picks.schedule import Schedule

_WEEKDAY = r"(?:mon|tues?|wed(?:nes|s)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?"
_COUNT = r"\d\d?|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": -1, "other": 2}
_ORDINAL = rf"{'|'.join(_ORDINALS)}|\d\d?(?:st|nd|rd|th)"
_SPANS = {"weekday": range(5), "workday": range(5), "weekend": range(5, 7), "day": range(7)}
_ADVERBS = {"daily": "day", "weekly": "week", "fortnightly": "fortnight", "monthly": "month"}
_PLURAL = r"(?:mon|tues|wednes|thurs|fri|satur|sun|week)days"

_BEGINNING = re.compile(
    rf"""(?<!\S)(?:
        (?:on\s+)?(?:the\s+)?(?:{_ORDINAL})\s+(?:(?:{_WEEKDAY}|day)\s+)?(?:of|in)\s+(?:every|each|the)\s+month
        |(?:{_WEEKDAY}\s+)?(?:every|each)(?=\s+(?:{_ORDINAL}|{_COUNT}|{_WEEKDAY}|week|work|day|month|fortn))
        |^every|^each|^daily|weekly|fortnightly|monthly|once\s+a\s+(?:week|fortnight|month)|(?:on\s+)?{_PLURAL}
    )(?![\w'’])""",
    re.IGNORECASE | re.VERBOSE,
)
_RULE_WORD = re.compile(
    rf"""[\s,/]*(?:
        (?P<weekday>{_WEEKDAY})(?:\s?(?:-|–|to)\s?(?P<through>{_WEEKDAY}))?
        |(?P<span>week\s?day|work\s?day|weekend|day)s?
        |(?:(?P<every>{_COUNT}|other|second|2nd|third|3rd)\s+|once\s+a\s+)?(?P<unit>week|fortnight|month)s?
        |(?P<adverb>{"|".join(_ADVERBS)})
        |(?:the\s+)?(?P<ordinal>{_ORDINAL})(?=\s+(?:{_WEEKDAY}|day|of|in)\b)|the\s+(?P<date>\d\d?(?:st|nd|rd|th))
        |(?P<but>but|except)(?=\s+(?:{_WEEKDAY}|weekends?)\b)
        |(?:of|in)(?:\s+the)?(?=\s+(?:every|each|month)\b)|every|each|and|&|on
    )(?![\w'’])""",
    re.IGNORECASE | re.VERBOSE,
)
_LENGTH = re.compile(
    rf"""(?<!\S)(?:for\s+(?:the\s+next\s+)?(?P<length>{_COUNT}|a)\s+(?P<unit>week|month)s?
        |(?P<count>{_COUNT})\s+times)(?![^\s,])""",
    re.IGNORECASE | re.VERBOSE,
)
_BOUND = re.compile(r"(?i)(?<!\S)(?:(?P<end>until|till?|through|ending)|starting(?: from)?|from)\s+")
_WHOLE_MONTH = re.compile(rf"(?i)(?P<end_of>(?:the )?end of )?(?:in )?(?P<month>{MONTH})(?![^\s,])")
_MEALS = re.compile(r"\b(breakfast|brunch|lunch|dinner|supper)e?s\b", re.IGNORECASE)
_SERIES = re.compile(rf"\b(?:series|repeat\w*)\b|{_MEALS.pattern}", re.IGNORECASE)
_EXAMPLES = (
    "Try every friday lunch, every tue and thu 19:00, every other sunday brunch, "
    "first friday of every month, or every weekday 12:15 until march."
)


def find_schedule(text: str) -> re.Match[str] | None:
    """Return the words with which a schedule begins, if the text has one."""
    return _BEGINNING.search(text)


def read_schedule(text: str, local_now: datetime) -> tuple[Schedule, str]:
    """Return the schedule in a line, and the words that are left. Its meal is dinner unless one is named."""
    if not (beginning := find_schedule(text)):
        raise DinecastError(f"I cannot read that as a schedule. {_EXAMPLES}")
    schedule, after = _read_rule(text[beginning.start() :])
    schedule, rest = _read_bounds(schedule, f"{text[: beginning.start()]} {after}", local_now)
    clocks = [found for found in TIME_WORDS.finditer(rest) if not found["weekday"]]  # "Sun Wah" is a name
    for found in reversed(clocks):
        rest = rest[: found.start()] + rest[found.end() :]
    minutes = read_time_of_day(" ".join(found[0] for found in clocks) or "dinner")
    return replace(schedule, minutes=minutes), " ".join(rest.split())


def schedule_words(sentence: str, local_now: datetime) -> str:
    """Return the words of a sentence's schedule, in order and without the others, or none if it has none."""
    if not find_schedule(sentence):
        return ""
    others = read_schedule(sentence, local_now)[1].replace(",", " ").split()
    kept = []
    for word in sentence.replace(",", " ").split():
        if others[:1] == [word]:
            others.pop(0)
        else:
            kept.append(word)
    return " ".join(kept)


def names_series(words: str) -> bool:
    """Tell whether words point to a series and nothing else: "fridays", "the tuesday lunch series"."""
    is_repeated = find_schedule(words) or _SERIES.search(words)
    return bool(is_repeated) and names_only_a_meal(weekdays_named(singular(words))[1])


def singular(words: str) -> str:
    """Write "the tuesday lunches" as "the tuesday lunch"."""
    return _MEALS.sub(lambda found: found[1], words)


def read_change(text: str, schedule: Schedule) -> Schedule:
    """Return a schedule with the new time of day or weekdays in `text`, and all else as it was."""
    words, rest = _rule_words(text)
    weekdays = _weekdays(words)
    if any(word["unit"] or word["adverb"] or word["ordinal"] or word["date"] for word in words) or (
        weekdays and schedule.nth and (len(weekdays), len(schedule.weekdays)) != (1, 1)
    ):
        raise DinecastError(
            "I can change its time or its day. For anything else, stop it and set up another."
        )
    minutes = read_time_of_day(rest, schedule.minutes) if rest or not weekdays else schedule.minutes
    return replace(schedule, weekdays=weekdays or schedule.weekdays, minutes=minutes)


def weekdays_named(text: str) -> tuple[tuple[int, ...], str]:
    """Return the weekdays by which words such as "every friday thai" point to a schedule, and the others."""
    at = beginning.start() if (beginning := find_schedule(text)) else 0
    words, rest = _rule_words(text[at:])
    return _weekdays(words), f"{text[:at]} {rest}".strip()


def _rule_words(text: str) -> tuple[list[re.Match[str]], str]:
    words = []
    while found := _RULE_WORD.match(text):
        words.append(found)
        text = text[found.end() :]
    return words, text.strip(" ,")


def _weekdays(words: list[re.Match[str]]) -> tuple[int, ...]:
    weekdays: set[int] = set()
    note = weekdays.update
    for word in words:
        if word["but"]:
            note = weekdays.difference_update
        if word["weekday"]:
            ends = word["weekday"], word["through"] or word["weekday"]
            first, last = (WEEKDAYS.index(day[:3].lower()) for day in ends)
            note((first + step) % 7 for step in range((last - first) % 7 + 1))
        if span := word["span"] or _ADVERBS.get((word["adverb"] or "").lower()):
            note(_SPANS.get("".join(span.lower().split()), ()))
    return tuple(sorted(weekdays))


def _read_rule(text: str) -> tuple[Schedule, str]:
    words, rest = _rule_words(text)
    weekdays = _weekdays(words)
    units = {_ADVERBS.get(unit, unit) for w in words if (unit := (w["unit"] or w["adverb"] or "").lower())}
    ordinals = [_number(typed) for word in words if (typed := word["ordinal"] or word["date"])]
    interval = max((_number(word["every"]) for word in words if word["every"]), default=1)
    if "month" in units or any(
        word["date"] or (word["ordinal"] or "").lower() in ("first", "last") for word in words
    ):
        weekdays = () if len(weekdays) == len(WEEKDAYS) else weekdays  # "the last day of the month"
        if (
            len(ordinals) == 1
            and len(weekdays) <= 1
            and 0 < abs(ordinals[0]) <= (4 if weekdays else 28)
            and interval
        ):
            return Schedule(weekdays, 0, interval, ordinals[0]), rest
        raise DinecastError(f"Which day of the month? {_EXAMPLES}")
    interval = max([interval, *ordinals]) * (2 if "fortnight" in units else 1)
    if not (weekdays and interval) or (interval > 1 and len(weekdays) > 2):
        raise DinecastError(f"Which days of the week? {_EXAMPLES}")
    return Schedule(weekdays, 0, interval), rest


def _read_bounds(schedule: Schedule, text: str, local_now: datetime) -> tuple[Schedule, str]:
    """Take "from 15 jan", "until march", "for 6 weeks" and "4 times" out of the text."""
    for bound in reversed(list(_BOUND.finditer(text))):
        days, rest = _leading_days(text[bound.end() :], bool(bound["end"]), local_now)
        if days:
            schedule = replace(schedule, until=days[-1]) if bound["end"] else replace(schedule, start=days[0])
            text = text[: bound.start()] + rest
    if found := _LENGTH.search(text):
        if found["count"] and not schedule.until:
            schedule = replace(schedule, count=_number(found["count"]))
        elif not schedule.until:
            length = _number(found["length"])
            span = (
                relativedelta(weeks=length)
                if found["unit"].lower() == "week"
                else relativedelta(months=length)
            )
            schedule = replace(
                schedule, until=(schedule.start or local_now.date()) + span - timedelta(days=1)
            )
        else:
            raise DinecastError("Give the schedule one end.")
        text = text[: found.start()] + text[found.end() :]
    return schedule, text


def _leading_days(text: str, is_end: bool, local_now: datetime) -> tuple[list[date], str]:
    """Read the date or month that the text begins with. "Until March" ends before March begins."""
    if (found := TIME_WORDS.match(text)) and (days := days_named(found[0], local_now)):
        return days[:1] if found["weekday"] else days, text[found.end() :]
    if not (found := _WHOLE_MONTH.match(text)):
        return [], text
    month, today = MONTHS.index(found["month"][:3].lower()) + 1, local_now.date()
    first = date(today.year, month, 1)
    day = first + relativedelta(day=31) if found["end_of"] else first - timedelta(days=is_end)
    if day < today:
        day += relativedelta(years=1, day=31 if is_end or found["end_of"] else 1)
    return [day], text[found.end() :]


def _number(word: str) -> int:
    word = word.lower()
    return int(_ORDINALS.get(word) or NUMBERS.get(word) or word.rstrip("stndrh"))
