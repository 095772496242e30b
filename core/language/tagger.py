"""Mark what a line wants and refuses, and where it speaks of restaurants, locations and prices."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from core.language.lexicon import content_words
from core.language.patterns import Span


class Tag(StrEnum):
    WANTED = "+"
    REFUSED = "-"
    PLACE = "P"
    REFUSED_PLACE = "P-"
    LOCATION = "L"
    TIME = "T"
    CHEAP = "$"
    MODERATE = "$$"
    UPMARKET = "$$$"


class Stance(StrEnum):
    WANTED = auto()
    REFUSED = auto()
    UNSURE = auto()


_CLAUSE = re.compile(r"(?:(?![,.;!?]|(?<!thing)(?<!where) but\b| so\b).)+")
_REFUSAL = re.compile(
    r"\b(?:no|not|non|nothing|without|except|any(?:thing|where) but|had|ate|did|allergic to)\b", re.IGNORECASE
)
_HEALTH = re.compile(r"allerg|intoleran|\bharam\b", re.IGNORECASE)
_DOUBT = re.compile(r"\b(?:again|over|off|out|too|than|went)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Tagged:
    text: str
    spans: tuple[Span[Tag], ...] = ()

    def stance(self, span: Span[object], known: Sequence[Span[object]] = ()) -> Stance:
        """Tell whether some words are wanted or refused. `known` are the spans that the reader understood.

        They are wanted only where no word beside them could turn them into a refusal.
        """
        clauses = [Span(*found.span(), found[0]) for found in _CLAUSE.finditer(self.text)]
        own = next((clause for clause in clauses if clause.overlaps(span)), Span(span.start, span.end, ""))
        unknown = [word for word in content_words(self.text) if not any(map(word.overlaps, (span, *known)))]
        if _HEALTH.search(own.value) or _REFUSAL.search(self.text, own.start, span.start):
            return Stance.REFUSED
        # A clause that names nothing, as "no thanks" does, may speak of another.
        near = [own, *(clause for clause in clauses if not any(map(clause.overlaps, known)))]
        if any(any(map(clause.overlaps, unknown)) or _DOUBT.search(clause.value) for clause in near):
            return Stance.UNSURE
        refused_before = _REFUSAL.search(self.text, 0, own.start) or _HEALTH.search(self.text)
        return Stance.UNSURE if refused_before and self.text[own.start - 1] == "," else Stance.WANTED


def tag_by_rules(text: str) -> Tagged:
    """Tag a line with no model."""
    return Tagged(text)
