"""OpenStreetMap's `opening_hours` text: repairing it, and splitting it at midnight."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from opening_hours import OpeningHours, ParserError, validate  # type: ignore[attr-defined]

Span = tuple[int, int]  # minutes since the day began; the end is over DAY if it is past midnight

DAY = 24 * 60
MAX_LENGTH = 1000  # characters; OpenStreetMap allows 255

# "18:00-12:00" and "11:00-10:00" are slips for midnight and 22:00, or for something else.
_LATEST_CLOSING = DAY + 8 * 60

_DAY_NAMES = {
    "Mo": "mo|mon|mondays?|montags?",
    "Tu": "tu|tues?|tuesdays?|dienstags?",
    "We": "we|weds?|wednesdays?|mi|mittwochs?",
    "Th": "th|thu|thurs?|thursdays?|donnerstags?",
    "Fr": "fr|fri|fridays?|freitags?",
    "Sa": "sa|sat|saturdays?|samstags?",
    "Su": "su|sun|sundays?|so|sonntags?",
    "Mo-Su": "daily|every ?day|täglich",
    "PH": "ph",
}
_WEEKDAY = "(?:Mo|Tu|We|Th|Fr|Sa|Su|PH)"
_SEPARATOR = r"\s*(?:-|~|\bto\b|\btill?\b|\buntil\b|\bbis\b)\s*"
_CLOCK = r"(\d\d?)(?:[:.h](\d\d))?\s*(?:([ap])\.?m\b\.?|h\b|uhr\b)?"
_TYPED_SPAN = re.compile(rf"(?<![\d:.]){_CLOCK}(?:{_SEPARATOR}|(?<=m):){_CLOCK}(?![\d:])", re.IGNORECASE)
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
# The parser takes "We, Th 18:00-22:00" for two rules, the first of which opens all Wednesday.
_SPACE_IN_LIST = re.compile(
    rf"\b({_WEEKDAY}(?=\s*,\s*{_WEEKDAY}\b)|(?:{_MONTHS}) \d\d?(?=\s*,\s*(?:{_MONTHS})))\s*,\s*",
    re.IGNORECASE,
)
_SPAN = r"\d\d:\d\d-\d\d:\d\d"
# As the parser prints a rule. What is left in `days` of any other kind of time is found by _OTHER_TIME.
_RULE = re.compile(
    rf'(?P<days>.*?) ?(?P<spans>{_SPAN}(?:,{_SPAN})*)? ?(?P<state>(?:closed|unknown)? ?(?:"c")?)'
)
_OTHER_TIME = re.compile(r"\d:\d|sunrise|sunset|dawn|dusk")


@dataclass(frozen=True)
class _Rule:
    adds: bool
    """To the rules before it. Otherwise it replaces them on its days."""
    days: str
    spans: tuple[Span, ...]
    state: str
    """Empty for plainly open."""

    @property
    def closes(self) -> bool:
        return self.state.startswith("closed")


@lru_cache(maxsize=50_000)
def split_at_midnight(hours: str) -> tuple[str, str | None] | None:
    """Each day's hours up to midnight, and those of the night after it. None if they cannot be read.

    By the letter of the syntax a rule for Sunday cancels Saturday's hours past midnight, which no mapper
    means. So the second timetable gives those under Saturday, where only Saturday's rules touch them.
    """
    if len(hours) > MAX_LENGTH:
        return None
    hours = _SPACE_IN_LIST.sub(r"\1,", hours)
    try:
        printed = str(OpeningHours(hours if validate(hours) else repair(hours)))
    except ParserError:
        return None
    main, bar, fallback = re.sub(r'"[^"]*"', '"c"', printed).partition(" || ")
    if not fallback and all("closed" in rule for rule in re.split("[;,] ", main)):
        main = printed = f"unknown; {main}"  # "Su off" says nothing of the other days
    # The parser ends "18:00+" at midnight, and "18:00-02:00+" at two.
    main = re.sub(r"(?<!-)(\d\d:\d\d)\+", r"\1-24:00", main)
    main = re.sub(r"(?<=:\d\d)\+", "", main)
    if (rules := _read_rules(main)) is None:
        return printed, None
    if any(_LATEST_CLOSING < end < start + DAY for rule in rules for start, end in rule.spans):
        return None
    days = [replace(rule, spans=tuple((a, min(b, DAY)) for a, b in rule.spans)) for rule in rules]
    nights = [night for rule in rules if (night := _night(rule))]
    late = any(not night.closes for night in nights)
    return _write(days) + bar + fallback, _write(nights) if late else None


def depends_on_date(hours: str) -> bool:
    """Tell whether some weeks differ from others, for holidays or by season."""
    return bool(re.search(rf"(?i)\b([ps]h|{_MONTHS}|week|easter)\b|\[", re.sub(r'"[^"]*"', "", hours)))


def repair(hours: str) -> str:
    """Put right the slips that have one reading: "Mon - Sat 11am-9.30pm" is "Mo-Sa 11:00-21:30"."""
    text = re.sub("[‐-―−〜]", "-", unicodedata.normalize("NFKC", hours))
    names = dict(_DAY_NAMES)
    # German for Tuesday and Thursday, but French and Spanish for Sunday.
    if re.search(r"(?i)\b(fr|mi|so)\b", text) and not re.search(r"(?i)\bsa\W+d[io]\b", text):
        names |= {"Tu": f"{names['Tu']}|di", "Th": f"{names['Th']}|do"}
    for day, spellings in names.items():
        text = re.sub(rf"(?i)(?<![^\W\d])(?:{spellings})(?![^\W\d])[.:]?", day, text)
    dated = bool(re.search(f"(?i){_MONTHS}|week", text))
    text = _TYPED_SPAN.sub(lambda typed: _repair_span(typed, dated=dated), text)
    for slip, right in (
        (r"(?i)\b(closed|geschlossen|ruhetag)\b", "off"),
        (rf"({_WEEKDAY}){_SEPARATOR}(?={_WEEKDAY})", r"\1-"),
        (rf"({_WEEKDAY})\s*(?:[,&]|\band\b)\s*(?={_WEEKDAY})", r"\1,"),
        (rf"({_WEEKDAY})\s*24/7", r"\1 00:00-24:00"),
        (rf"({_WEEKDAY}),?\s*(?=\d\d:)", r"\1 "),
        (r"(?<=:\d\d)\s*(?:[,&/ ]|\band\b)\s*(?=\d\d:)", ","),
        (r"(:\d\d|off)\s*,\s*(?=[A-Z])", r"\1, "),
        (rf"(:\d\d)\s+(?={_WEEKDAY}\S* (?:\d|off))", r"\1; "),
        (r"\s*;[\s;]*", "; "),
        (r"\s+", " "),
    ):
        text = re.sub(slip, right, text)
    return text.strip(" ;,.")


def _repair_span(typed: re.Match[str], *, dated: bool) -> str:
    """Left as typed where it could be days of a month, or a 12-hour clock with no am or pm."""
    hour, minute, half, end_hour, end_minute, end_half = typed.groups("")
    start, end = int(hour) * 60 + int(minute or 0), int(end_hour) * 60 + int(end_minute or 0)
    noon = DAY // 2
    if end_half and max(int(hour), int(end_hour)) <= 12:
        end = end % noon + noon * (end_half in "pP")
        start %= noon
        if half:
            start += noon * (half in "pP")
        elif end >= noon:
            start += noon * (start + noon < end)  # "5-11 pm", but "11-3 pm"
        elif start >= end:
            return typed[0]
    else:
        late_night = end_hour.startswith("0") and end_minute
        twelve_hour = max(int(hour), int(end_hour)) <= 12 and not late_night
        if half or end_half or twelve_hour or (dated and not minute):
            return typed[0]
    return _write_span((start, end)) + " " * typed[0].endswith(" ")


def _read_rules(printed: str) -> list[_Rule] | None:
    """None if one has a time that is not a plain span, such as "sunset"."""
    rules: list[_Rule] = []
    pieces = re.split("([;,]) ", printed)
    for separator, text in zip([";", *pieces[1::2]], pieces[::2], strict=True):
        parts = _RULE.fullmatch(text)
        if parts is None or _OTHER_TIME.search(parts["days"]):
            return None
        spans = tuple(map(_read_span, (parts["spans"] or "00:00-24:00").split(",")))
        if any(start >= DAY for start, _ in spans):
            return None
        rule = _Rule(separator == ",", parts["days"].removeprefix("24/7"), spans, parts["state"])
        rules.append(_as_second_sitting(rule, rules))
    return rules


def _read_span(text: str) -> Span:
    hour, minute, end_hour, end_minute = map(int, re.findall(r"\d\d", text))
    start, end = hour * 60 + minute, end_hour * 60 + end_minute
    end += end == DAY - 1  # 23:59 is written for midnight
    return start, end + DAY * (end <= start)


def _as_second_sitting(rule: _Rule, before: list[_Rule]) -> _Rule:
    """In "Mo 11:00-14:00; Mo 17:00-22:00", with or without the second "Mo", dinner does not replace lunch."""
    days = rule.days or (before[-1].days if before else "")
    sittings = [other for other in before if other.days == days]
    plain = not any(other.state for other in (rule, *sittings))
    apart = all(b <= c or d <= a for a, b in rule.spans for other in sittings for c, d in other.spans)
    return replace(rule, adds=True, days=days) if sittings and plain and apart else rule


def _night(rule: _Rule) -> _Rule | None:
    """What a rule says of the hours after its day's midnight, if anything."""
    if late := tuple((0, end - DAY) for _, end in rule.spans if end > DAY):
        return replace(rule, spans=late)
    whole_day = ((0, DAY),)
    replaces = rule.spans == whole_day if rule.closes else not rule.adds
    return _Rule(False, rule.days, whole_day, "closed") if replaces else None


def _write(rules: Iterable[_Rule]) -> str:
    texts = (
        (", " if rule.adds else "; ")
        + " ".join(filter(None, (rule.days, ",".join(map(_write_span, rule.spans)), rule.state)))
        for rule in rules
    )
    return "".join(texts)[2:]


def _write_span(span: Span) -> str:
    return "-".join(f"{minutes // 60:02}:{minutes % 60:02}" for minutes in span)
