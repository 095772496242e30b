"""The one grammar of prices, money, distances, party sizes and times.

`find_patterns` looks for them among plain words. `read_price` and `read_distance` apply the same patterns to
the whole value of a key, a slash option or a preference.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, tzinfo
from typing import Generic, TypeVar

from core.errors import DinecastError
from core.language.currencies import CURRENCIES, currency_of
from core.language.time_words import NUMBERS, TIME_WORDS

MIN_KM, MAX_KM = 0.05, 200

T = TypeVar("T", covariant=True)


@dataclass(frozen=True)
class Span(Generic[T]):
    """Some characters of a text, and what they mean."""

    start: int
    end: int
    value: T

    def overlaps(self, other: "Span[object]") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True)
class Price:
    """A range of price bands, from 1 to 4. None leaves that end open."""

    least: int | None = None
    most: int | None = None
    words: str = ""
    """What it was roughly read from, if that was no band: "under 150 kr"."""

    @property
    def band(self) -> int | None:
        """The one band that it names, as a place's price."""
        return self.most or self.least


@dataclass(frozen=True)
class Distance:
    km: float


@dataclass(frozen=True)
class Party:
    people: int


@dataclass(frozen=True)
class Time:
    """Words for `core.language.times` to read."""

    words: str
    meal: str = ""


PRICE_WORDS = ("cheap", "affordable", "inexpensive", "expensive", "pricey", "fancy")
"""The commonest, for correcting their spelling."""
CHEAP, MODERATE, UPMARKET = Price(most=1), Price(most=2), Price(least=3)


def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w$€£])(?:{pattern})(?![\w$€£])", re.IGNORECASE | re.VERBOSE)


def _any_of(words: set[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word))))


_AT_MOST = r"""(?:within|under|below|(?:less|cheaper|not?\s+(?:more|f[au]rther))\s+than|up\s+to
    |at\s+most|max(?:imum)?:?|<=?)\s*"""
_AT_LEAST = r"(?:over|above|more\s+than|at\s+least|min(?:imum)?:?|>=?)\s*"
_COUNT = rf"\d{{1,3}}|{_any_of({word for word, number in NUMBERS.items() if number > 1})}|(?:a\s+)?dozen"

_PRICE_WORD = _compile(
    r"""(?P<negated>(?:not|no|non|nothing|nowhere|(?:is|are)n['’]?t)[\s-]+
        (?:(?:too|so|that|very|super|\w+ly|crazy|anything|anywhere|somewhere)\s+){0,2}|too\s+(?!cheap))?
    (?:(?P<cheap>cheap(?:er|est|ish|ly)?|inexpensive|affordable|low[\s-](?:cost|priced?|budget)
        |on\s+a\s+(?:tight\s+)?budget|budget[\s-]friendly)
      |(?P<moderate>mid[\s-]?(?:range|priced?)
        |(?:(?:moderate|fair)(?:ly)?|reasonabl[ey]|average|medium)[\s-]pric(?:e[ds]?|ing)|moderate)
      |expensive|price?y|costly|posh|upscale|upmarket|high[\s-]end|fancier|splurge|blow-?out|splash(?:ing)?\s+out
      |michelin(?:[\s-](?:star(?:red|s)?|guide))?
      |treat(?:ing)?\s+(?:our|my)sel(?:f|ves)|treat(?=\s+(?:night|evening|dinner|lunch|meal)\b)
      |(?<!\bi\s)(?<!\bwe\s)(?<!you\s)(?<!one\s)(?<!n't\s)(?<!n’t\s)(?<!dont\s)fancy(?!\s+(?:an?|some\w*|any)\b))"""
)
_SIGNS = _compile(
    rf"""(?:{_AT_MOST}|(?P<least>{_AT_LEAST}))?(?P<signs>[$€£]{{1,4}})
    (?:\s+max|(?P<up>\+|\s+(?:and|or)\s+(?:up|more)))?"""
)
_CURRENCY_SIGN = _any_of({word for one in CURRENCIES for word in one.words if not word.isalpha()})
_CURRENCY_WORD = _any_of({word for one in CURRENCIES for word in (one.code, *one.words)} - {"try"})
_AMOUNT = r"\d{1,3}(?:[.,]\d{3})+|\d{1,7}(?:[.,]\d\d?)?"
_MONEY = _compile(
    rf"""(?:(?:on\s+a\s+)?budget(?:\s+(?:of|is))?\s+)?
    (?:(?P<most>{_AT_MOST})|(?P<least>{_AT_LEAST})|(?:around|about|roughly|for)\s+|~)?
    (?:(?P<before>{_CURRENCY_SIGN}|kr\.?|r[smp]\.?)\s?)?
    (?:(?:{_AMOUNT})\s?(?:-|–|to)\s?(?:{_CURRENCY_SIGN})?)?(?P<amount>{_AMOUNT})(?P<thousands>k)?
    (?!:\d|\s?[ap]\.?m\b|\s(?:min|hour|people|of\s+us|cal|kcal|year|star))
    (?:\s?(?P<after>(?:{_CURRENCY_WORD})s?))?
    (?:\s+(?:each|a\s+head|per\s+(?:head|person)|pp))?(?:\s+(?:max|or\s+less|tops|budget))?"""
)
_NEGATION_BEFORE = re.compile(
    r"(?:\b(?:not?|never|nothing|nowhere|cannot|[dw]ont|cant)|n['’]t) (?:(?!mind|care|but|and)\w+ ){0,5}$",
    re.I,
)
_DISTANCE = _compile(
    rf"""(?:{_AT_MOST})?(?:a\s+)?(?P<length>\d+(?:[.,]\d+)?|{_COUNT}|half\s+an?|one|a)(?:[\s-]|(?<=\d))
    (?:(?P<km>kms?|k|kilomet(?:er|re)s?)|(?P<m>m|met(?:er|re)s?)|(?P<mile>mi|miles?)|(?P<block>blocks?)
      |min(?:ute)?s?['’]?\s+(?:(?P<walk>walk(?:ing)?|on\s+foot|away)
        |(?P<bike>(?:by\s+)?(?:bike|bicycle|cycle)(?:\s+ride)?|cycling)|(?P<car>drive|driving|by\s+car)))"""
)
_KM_PER = {"km": 1, "m": 0.001, "mile": 1.609344, "block": 0.1, "walk": 0.08, "bike": 0.25, "car": 0.5}
_PARTY = _compile(
    rf"""(?:(?P<table>for|(?:party|group|table|team)\s+(?:of|for)|(?P<we>we\s+are|we['’]?re))\s+)?
    (?P<people>{_COUNT})
    (?:\s+(?:people|persons|ppl|pax|guests|adults|friends|mates|colleagues|of\s+us)|(?(table)(?![:.]\d)|(?!)))
    (?(we)(?:\s+now)?)"""
)


def find_patterns(text: str, zone: tzinfo) -> Iterator[Span[Price | Distance | Party | Time]]:
    """Yield every match. They may overlap, and of two that are as long, the earlier is the likelier."""
    for found in _DISTANCE.finditer(text):
        yield Span(*found.span(), Distance(_km(found)))
    yield from _prices(text, zone)
    for found in _PARTY.finditer(text):
        yield Span(*found.span(), Party(int(_number(found["people"]))))
    unpriced = _SIGNS.sub(lambda signs: "," * len(signs[0]), text)  # no time follows a currency sign
    for found in TIME_WORDS.finditer(unpriced):
        yield Span(*found.span(), Time(found[0], (found["meal"] or "").lower()))


def read_price(typed: str, zone: tzinfo = UTC) -> Price:
    """Read a value that is nothing but a price. A bare 1 to 4 is a band, and a larger number is money."""
    typed = typed.strip()
    if typed in ("1", "2", "3", "4"):
        return Price(most=int(typed))
    text = f"under {typed}" if typed.isdecimal() and len(typed) > 1 else typed
    for span in _prices(text, zone):
        if span.end - span.start == len(text):
            return span.value
    raise DinecastError(
        f'A price is 1 to 4, $ to $$$$, a word such as cheap or a sum such as €20. "{typed[:60]}" is none.'
    )


def read_distance(typed: str) -> float:
    """Read a value that is nothing but a distance, in km, which is also the unit of a bare number."""
    typed = typed.strip()
    found = _DISTANCE.fullmatch(typed) or _DISTANCE.fullmatch(f"{typed} km")
    if found and MIN_KM <= _km(found) <= MAX_KM:
        return _km(found)
    raise DinecastError(
        f'"{typed[:60]}" is not a distance from 50 m to {MAX_KM} km, such as 800m, 2mi or 10 min walk.'
    )


def _prices(text: str, zone: tzinfo) -> Iterator[Span[Price]]:
    for found in _MONEY.finditer(text):
        word = found["before"] or found["after"]
        if (word or found["most"]) and (currency := currency_of(word and word.rstrip("."), zone)):
            amount = _number(re.sub(r"[.,](?=\d{3})", "", found["amount"]))
            band = currency.band(amount * (1000 if found["thousands"] else 1))
            if not found["least"]:
                yield Span(*found.span(), Price(most=band, words=found[0]))
            elif _NEGATION_BEFORE.search(text, 0, found.start()):  # "can't pay more than 200 kr"
                yield Span(*found.span(), Price(most=band, words=f"not {found[0]}"))
            else:
                yield Span(*found.span(), Price(least=band, words=found[0]))
    for found in _SIGNS.finditer(text):
        band = len(found["signs"])
        yield Span(*found.span(), Price(least=band) if found["least"] or found["up"] else Price(most=band))
    for found in _PRICE_WORD.finditer(text):
        if found["cheap"]:
            yield Span(*found.span(), Price(least=2) if found["negated"] else CHEAP)
        else:
            yield Span(*found.span(), MODERATE if found["moderate"] or found["negated"] else UPMARKET)


def _km(found: re.Match[str]) -> float:
    return next(_number(found["length"]) * km for unit, km in _KM_PER.items() if found[unit])


def _number(typed: str) -> float:
    typed = " ".join(typed.lower().split())
    return 12 if typed.endswith("dozen") else NUMBERS.get(typed) or float(typed.replace(",", "."))


def leftmost_longest(spans: Iterable[Span[T]]) -> list[Span[T]]:
    """Keep spans that do not overlap. Of two with the same extent, the one given first is kept."""
    kept: list[Span[T]] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not kept or kept[-1].end <= span.start:
            kept.append(span)
    return kept
