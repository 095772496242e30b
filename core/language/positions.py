"""Positions in a numbered list: "2", "#2", "number two", "the second one", "the last"."""

import re
from dataclasses import dataclass

from core.language.patterns import Span
from core.language.time_words import NUMBERS, TIME_WORDS

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_CARDINALS = "|".join(word for word, number in NUMBERS.items() if number in range(2, 11) and " " not in word)
_POSITION = re.compile(
    rf"""(?<![\w$€£/@<.,:-])(?:
        (?:\#\s?|(?:number|num|no|nr|option)\.?\s?)(?P<marked>\d\d?|one|{_CARDINALS})
      | (?<!\ba\ )(?<!\bat\ )(?:the\ )?(?P<ordinal>{"|".join(_ORDINALS)}|\d\d?(?:st|nd|rd|th))
        (?!\ (?:time|of\ all|thoughts?|date)\b)(?:\ (?:one|place|option))?
      | (?P<last>the\ last(?!\ (?:time|orders?|week|month|year|night)\b)(?:\ one)?|(?:last|bottom)\ one)
      | (?P<top>top\ one)
      | (?P<bare>\d\d?|{_CARDINALS})
    )(?![\w$€£/%]|[.,:]\d)""",
    re.IGNORECASE | re.VERBOSE,
)
_NO_PART_OF_TIME = re.compile(r"[?!,;()]|\.(?!\S)|(?<=\wday|kend|ight)['’]?s\b|\bhow late\b", re.IGNORECASE)


@dataclass(frozen=True)
class Position:
    number: int
    """From 1, and 0 for the last."""
    is_ordinal: bool = False
    is_bare: bool = False
    """It is a number alone, which may be a count, a time or stars."""

    @property
    def is_last(self) -> bool:
        return self.is_ordinal and not self.number


def find_positions(text: str) -> list[Span[Position]]:
    """Find all that may be positions, from left to right. The "3rd" of "3rd of March" is none."""
    dates = [span for span in find_times(text) if " " in text[span.start : span.end]]
    spans = (Span(*found.span(), _position(found)) for found in _POSITION.finditer(text))
    return [span for span in spans if not any(date.end > span.end and date.overlaps(span) for date in dates)]


def find_times(text: str) -> list[Span[None]]:
    """Find the words of time in a sentence, whatever punctuation follows them. "Sundays" gives "Sunday"."""
    unpunctuated = _NO_PART_OF_TIME.sub(lambda found: " " * len(found[0]), text)
    return [Span(*found.span(), None) for found in TIME_WORDS.finditer(unpunctuated)]


def read_position(typed: str) -> Position | None:
    """Read words that are nothing but a position."""
    found = _POSITION.fullmatch(typed.strip().removesuffix("."))
    return _position(found) if found else None


def _position(found: re.Match[str]) -> Position:
    if found["last"] or found["top"]:
        return Position(0 if found["last"] else 1, is_ordinal=True)
    if ordinal := (found["ordinal"] or "").casefold():
        return Position(_ORDINALS.index(ordinal) + 1 if ordinal in _ORDINALS else int(ordinal[:-2]), True)
    typed = (found["marked"] or found["bare"]).casefold()
    return Position(int(NUMBERS.get(typed) or typed), is_bare=bool(found["bare"]))
