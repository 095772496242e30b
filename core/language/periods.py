"""Find the past days that a line speaks of: "last month", "since june", "on the 12th"."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, timedelta

from core.language.patterns import Span, leftmost_longest
from core.language.time_words import MONTH, MONTHS, NUMBERS, WEEKDAYS
from core.question import Period

Days = tuple[date, date]
"""The first and the last."""

_DAY, _AROUND = timedelta(days=1), timedelta(days=3)
_COUNTS = {word: int(number) for word, number in NUMBERS.items() if number >= 1} | {"a few": 3}
_COUNTS |= {"few": 3, "couple": 2, "couple of": 2}
_FEASTS = {
    "christmas": (12, 25),
    "xmas": (12, 25),
    "christmas eve": (12, 24),
    "boxing": (12, 26),
    "new year": (1, 1),
    "new years": (1, 1),
    "new years eve": (12, 31),
    "nye": (12, 31),
    "valentines": (2, 14),
    "halloween": (10, 31),
}
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}  # first months, in the north
_PARTS_OF_MONTH = {
    **dict.fromkeys(("early", "start", "beginning"), (1, 10)),
    **dict.fromkeys(("mid", "middle"), (11, 20)),
    **dict.fromkeys(("late", "end"), (21, 31)),
    "first week": (1, 7),
    "second week": (8, 14),
    "third week": (15, 21),
    "last week": (-6, 31),
    "first half": (1, 15),
    "second half": (16, 31),
}


def _any_of(words: Iterable[str]) -> str:
    return "|".join(re.sub(r"s\b", "['’]?s", word) for word in sorted(words, key=len, reverse=True))


_COUNT = rf"(?P<count>\d{{1,3}}|{_any_of(_COUNTS)})"
_UNIT = r"(?P<unit>day|weekend|week|wk|fortnight|month|year|yr)s?"
_WEEKDAY = r"(?P<weekday>(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|satur|sun)day|tues?|wed|thurs?|fri)"
_NTH = r"(?:st|nd|rd|th)"
_YEAR = r"(?:,? (?P<year>20\d\d))?"
_LEAD = re.compile(
    r"\b(?:(?P<since>since|from)|(?P<after>after)|(?P<before>before|prior to)|(?P<until>until|up to)"
    r"|(?P<around>around|over)|between|back in|in|on|at|during|for|of)(?: the)? $",
    re.IGNORECASE,
)
_JOIN = re.compile(r" ?(?:and|or|to|until|till|through|[-–&,])(?: the| in)? ?", re.IGNORECASE)


def find_period(text: str, today: date, *, south: bool = False) -> Span[Period] | None:
    """Find the line's first period, with the word that leads it. `south` turns the seasons round."""
    calendar, found = _Calendar(today, south), []
    for pattern, read in calendar.readers():
        for match in re.finditer(rf"\b(?:{pattern})(?:['’]s)?\b", text, re.IGNORECASE):
            with suppress(ValueError, OverflowError):  # "30 february"
                groups = {name: words.lower() for name, words in match.groupdict().items() if words}
                found.append(Span(*match.span(), read(**groups)))
    if not (spans := leftmost_longest(found)):
        return None
    start, end, (first, last) = spans[0].start, spans[0].end, spans[0].value
    for span in spans[1:]:
        if _JOIN.fullmatch(text, end, span.start):
            end, first, last = span.end, min(first, span.value[0]), max(last, span.value[1])
    lead = _LEAD.search(text, 0, start)
    kind = lead.lastgroup if lead and end == spans[0].end else None
    if kind == "since" and lead and lead["since"].lower() == "from":  # "my visits from march"
        kind = None
    period = {
        "since": Period(first),
        "after": Period(last + _DAY),
        "before": Period(last=first - _DAY),
        "until": Period(last=last),
        "around": Period(first - _AROUND, last + _AROUND) if first == last else Period(first, last),
    }.get(kind or "", Period(first, last))
    return Span(lead.start() if lead else start, end, period)


class _Calendar:
    """Each method reads one kind of phrase from its pattern's groups, as the latest such days up to today."""

    def __init__(self, today: date, south: bool) -> None:
        self._today, self._south = today, south

    def readers(self) -> list[tuple[str, Callable[..., Days]]]:
        on_weekday = rf"(?:(?:{'|'.join(WEEKDAYS)})[a-z]*,? )?(?:the )?"
        return [
            (r"today|tonight|this (?:morning|afternoon|evening)", lambda: self._ago("day", "0")),
            (r"yesterday|last night", lambda: self._ago("day", "1")),
            (rf"the (?:day before yesterday|{_UNIT} before last)", lambda unit="day": self._ago(unit, "2")),
            (rf"this {_UNIT}", lambda unit: self._ago(unit, "0")),
            (rf"(?:last|previous) {_UNIT}", lambda unit: self._ago(unit, "1")),
            (r"the weekend", lambda: self._ago("weekend", "0")),
            (rf"{_COUNT} {_UNIT} (?:ago|back)", self._ago),
            (rf"(?:(?:the |this )?past|the last) {_UNIT}", self._past),
            (rf"(?:the |these )?(?:past|last) {_COUNT} {_UNIT}", self._past),
            (rf"(?:(?P<last>last)|this|this past) {_WEEKDAY}(?: night)?", self._weekday),
            (rf"{_WEEKDAY}(?: night)?", self._weekday),
            (rf"{on_weekday}(?P<day>\d\d?)(?:{_NTH}|\.)? ?(?:of )?(?P<month>{MONTH}){_YEAR}", self._date),
            (rf"{on_weekday}(?P<month>{MONTH})\.? (?:the )?(?P<day>\d\d?){_NTH}?{_YEAR}", self._date),
            (r"(?P<year>20\d\d)-(?P<month>\d\d)-(?P<day>\d\d)", self._date),
            (rf"the (?P<day>\d\d?){_NTH}(?! (?:one|place|time|visit|best))", self._date),
            (rf"(?:last )?(?P<feast>{_any_of(_FEASTS)})(?: (?P<unit>day|weekend|week))?", self._feast),
            (
                rf"(?:(?:the )?(?P<part>{_any_of(_PARTS_OF_MONTH)})(?: of |[ -])|last |this )?"
                rf"(?!may (?:i|we|have|be)\b)(?P<month>{MONTH}){_YEAR}",
                self._month,
            ),
            (rf"(?:(?P<last>last )|this |the |(?<=\bin ))(?P<season>{'|'.join(_SEASONS)})", self._season),
            (r"(?P<year>20\d\d)", lambda year: _months(int(year), 1, 12)),
        ]

    def _ago(self, unit: str, count: str) -> Days:
        """Give a whole day, week, month or year of the calendar."""
        back, today = _COUNTS.get(count) or int(count), self._today
        monday = today - timedelta(today.weekday())
        match unit:
            case "day":
                return today - back * _DAY, today - back * _DAY
            case "month":
                return _months(today.year, today.month - back, 1)
            case "year" | "yr":
                return _months(today.year - back, 1, 12)
            case "weekend":  # from Friday. Until one begins, "this weekend" is the last
                monday -= timedelta(weeks=max(back, today.weekday() < WEEKDAYS.index("fri")))
                return monday + 4 * _DAY, monday + 6 * _DAY
        monday -= timedelta(weeks=back * (2 if unit == "fortnight" else 1))
        return monday, monday + (13 if unit == "fortnight" else 6) * _DAY

    def _past(self, unit: str, count: str = "1") -> Days:
        if unit == "weekend":
            return self._ago(unit, count)[0], self._ago(unit, "0")[1]
        days = {"day": 1, "fortnight": 14, "month": 30.5, "year": 365, "yr": 365}.get(unit, 7)
        return self._today - timedelta(int(days * (_COUNTS.get(count) or int(count)))), self._today

    def _weekday(self, weekday: str, last: str = "") -> Days:
        back = (self._today.weekday() - WEEKDAYS.index(weekday[:3])) % 7 or 7 * bool(last)
        return self._ago("day", str(back))

    def _date(self, day: str, month: str = "", year: str = "") -> Days:
        today = self._today
        if not month:
            found = _months(today.year, today.month - (int(day) > today.day), 1)[0].replace(day=int(day))
        else:
            number = int(month) if month.isdecimal() else MONTHS.index(month[:3]) + 1
            is_ahead = (number, int(day)) > (today.month, today.day)
            found = date(int(year or today.year - is_ahead), number, int(day))
        return found, found

    def _feast(self, feast: str, unit: str = "day") -> Days:
        month, day = _FEASTS[re.sub("['’]", "", feast)]
        return _Calendar(self._date(str(day), str(month))[0], self._south)._ago(unit, "0")

    def _month(self, month: str, year: str = "", part: str = "") -> Days:
        first, last = _months(self._date("1", month, year)[0].year, MONTHS.index(month[:3]) + 1, 1)
        start, end = _PARTS_OF_MONTH.get(part, (1, 31))
        start = start if start > 0 else last.day + start
        return first.replace(day=start), last.replace(day=min(end, last.day))

    def _season(self, season: str, last: str = "") -> Days:
        start = self._date("1", str((_SEASONS[season] + 6 * self._south - 1) % 12 + 1))[0]
        days = _months(start.year, start.month, 3)
        return _months(start.year - 1, start.month, 3) if last and days[1] >= self._today else days


def _months(year: int, month: int, count: int) -> Days:
    """Give some whole months. A `month` under 1 is one of an earlier year."""
    first, after = (date(year + (at - 1) // 12, (at - 1) % 12 + 1, 1) for at in (month, month + count))
    return first, after - _DAY
