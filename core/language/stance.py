"""Decide whether some words are wanted or refused, from the network's probabilities or, without it, by rules.

Both ways lean to one side: a refusal is never to be taken for a wish.
"""

import re
from collections.abc import Sequence
from enum import StrEnum, auto

from core.food.dishes import ingredient_named
from core.language.lexicon import content_words, look_up
from core.language.patterns import Span
from core.places.place import Diet


class Stance(StrEnum):
    WANTED = auto()
    REFUSED = auto()
    UNSURE = auto()
    """Neither wanted nor refused, or in doubt."""


# Bounds on the chance that words are refused.
_REFUSED = 0.5
_DOUBTFUL = 0.3  # above it, they are no wish
_REFUSED_NEAR_HEALTH = 0.1
# The least chance of being wanted that makes a wish.
_WANTED, _WANTED_IF_KNOWN = 0.5, 0.2

_HEALTH_OR_FAITH = re.compile(
    r"""\b(?:al+erg|intol+er|anaphyla|epi.?pen|co?eliac|diabet|pregnan|doctor|medica|hospital|migraine|sensitiv
    |reaction|swell|religio|faith|forbid|muslim|islam|jewish|hindu|buddhis|sikh|mormon|adventis|ramadan|passover
    |(?:haraa?m|treif|jain|lent|fasting|ibs|gout|reflux|hives|rash|sick|ill|meds)\b)""",
    re.IGNORECASE | re.VERBOSE,
)
_FREE_OF = re.compile(r"(?:[\s-]?free|less)\b", re.IGNORECASE)

_CLAUSE = re.compile(r"(?:(?![,.;!?]|(?<!thing)(?<!where) but\b| so\b).)+")
_REFUSAL = re.compile(
    r"\b(?:no|not|non|nothing|without|except|any(?:thing|where) but|had|ate|did|allergic to)\b", re.IGNORECASE
)
_DOUBT = re.compile(r"\b(?:again|over|off|out|too|than|went)\b", re.IGNORECASE)


def stance_by_form(text: str, span: Span[object]) -> Stance | None:
    """Decide where a word's form does: "nut-free" refuses nuts, and so is itself a wish."""
    words = text[span.start : span.end]
    if ingredient_named(words) and _FREE_OF.match(text, span.end):
        return Stance.REFUSED
    suffix = _FREE_OF.search(words)
    return Stance.WANTED if suffix and ingredient_named(words[: suffix.start()]) else None


def stance_by_chances(text: str, span: Span[object], wanted: float, refused: float, *, known: bool) -> Stance:
    """Decide from the chances that the words are wanted and that they are refused.

    `known` words, such as a food of the taxonomy, need less evidence. Near any word of health or faith, doubt
    means refused, but not for a diet: to refuse "halal" would be the unsafe side.
    """
    words = text[span.start : span.end]
    careful = _HEALTH_OR_FAITH.search(text) and not isinstance(look_up(words), Diet)
    if refused >= (_REFUSED_NEAR_HEALTH if careful and (known or wanted + refused > _WANTED) else _REFUSED):
        return Stance.REFUSED
    if refused < _DOUBTFUL and wanted >= (_WANTED_IF_KNOWN if known and not careful else _WANTED):
        return Stance.WANTED
    return Stance.REFUSED if careful and known and wanted >= _WANTED_IF_KNOWN else Stance.UNSURE


def stance_by_rules(text: str, span: Span[object], known: Sequence[Span[object]]) -> Stance:
    """Decide with no model. Words are wanted only where no word beside them could make a refusal."""
    clauses = [Span(*found.span(), found[0]) for found in _CLAUSE.finditer(text)]
    own = next((clause for clause in clauses if clause.overlaps(span)), Span(span.start, span.end, ""))
    unknown = [word for word in content_words(text) if not any(map(word.overlaps, (span, *known)))]
    is_diet = isinstance(look_up(text[span.start : span.end]), Diet)
    if (_HEALTH_OR_FAITH.search(own.value) and not is_diet) or _REFUSAL.search(text, own.start, span.start):
        return Stance.REFUSED
    # A clause that names nothing, as "no thanks" does, may speak of another.
    near = [own, *(clause for clause in clauses if not any(map(clause.overlaps, known)))]
    if any(any(map(clause.overlaps, unknown)) or _DOUBT.search(clause.value) for clause in near):
        return Stance.UNSURE
    refused_before = _REFUSAL.search(text, 0, own.start) or _HEALTH_OR_FAITH.search(text)
    return Stance.UNSURE if refused_before and text[own.start - 1] == "," else Stance.WANTED
