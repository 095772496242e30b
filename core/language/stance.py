"""Decide whether some words are wanted or refused, from the network's probabilities or, without it, by rules.

Both ways lean to one side: a refusal is never to be taken for a wish. What counts as a negation, and where
a clause ends, is also decided here.
"""

import re
from collections.abc import Sequence
from enum import StrEnum, auto

from core.food.dishes import dish_named, ingredient_named
from core.language.lexicon import Food, content_words, find_entries, look_up, words_in
from core.language.patterns import Span
from core.places.place import Diet
from core.text.listing_index import is_food
from core.text.words import NEGATIONS


class Stance(StrEnum):
    WANTED = auto()
    REFUSED = auto()
    UNSURE = auto()
    """Neither wanted nor refused, or in doubt."""


# Bounds on the network's chances, chosen on the held-out examples.
_LIKELY = 0.5
_DOUBT = 0.3  # from this chance of refusal, words are no wish
_SLIGHT_DOUBT = 0.15  # the same, where a mistake could do harm
_WANTED_IF_KNOWN = 0.2
_NO_DOUBT = 0.99  # of a wish. None of 201 hard refusals for health or faith came this high

_HEALTH_OR_FAITH = re.compile(
    r"""\b(?:al+erg|intol+er|anaphyla|epi.?pen|antihistam|co?eliac|diabet|preg|sensitiv|react|swell|throat|vomit
    |migraine|poison|doctor|midwife|medica|hospital|ambulance|emergency|religio|faith|forbid|muslim|islam|jewish
    |hindu|buddhis|sikh|mormon|adventis|ramadan|passover|[kq][ou]r['’]?an\b|torah|scripture
    |(?:haraa?m|treif|jain|lent|fasting|rabbi|imam|ibs|gout|reflux|hives|rash|meds|a&e)\b)""",
    re.IGNORECASE | re.VERBOSE,
)
_ASKS_BEFORE = re.compile(
    r"""\b(?:want(?:s|ing)?|needs?|crav(?:es?|ing)|fanc(?:y|ies)|(?:would|['’]?d)\ (?:like|love)|feel\ like
    |find|get\ (?:me|us)|(?:looking|mood)\ for|friendly|safe|free|halal|kosher)\ (?:[\w-]+\ ){0,3}$""",
    re.IGNORECASE | re.VERBOSE,
)
_ASKS_AFTER = re.compile(
    r" (?:please|pls|for|near|by|after|before|places?|restaurants?|(?:would|will) help)\b", re.IGNORECASE
)
_CUISINE_OF_FAITH = re.compile(
    r"""(?:^|(?<!\bas\ )\b(?:an?|the|some|any|good|best)\ (?:\w+\ )?)(?:jewish|muslim|hindu|buddhist|jain)
    (?=\ (?:food|cuisine|restaurant|place|deli|baker|cafe))""",
    re.IGNORECASE | re.VERBOSE,
)
_FREE_OF = re.compile(r"(?:[\s-]?free|less)\b(?! (?:deliver|park|wi|refill))", re.IGNORECASE)
_ASKING_WORDS = """i we want need craving looking for find me a an some somewhere something place restaurant
    food that which with serves serving please"""
_ASKING = frozenset(_ASKING_WORDS.split())

_NEGATION = re.compile(
    rf"\b(?:{'|'.join(NEGATIONS.split())}|\w+n['’]t|nowhere|avoid|except|any ?\w+ but)\b", re.IGNORECASE
)
_NEGATION_BEFORE = re.compile(
    rf"{_NEGATION.pattern}[ -](?:(?:be|want|any\w+|some\w+|too|so|that|very|really|overly) )*$", re.IGNORECASE
)
_CLAUSE_END = re.compile(r"[,.;!?]|(?<!thing)(?<!where) but\b| so\b", re.IGNORECASE)
_PHRASE_END = re.compile(rf"{_CLAUSE_END.pattern}| (?:and|because|that|which)\b", re.IGNORECASE)
_CONDITION = re.compile(r"\b(?:if|unless|why|that|which)\b", re.IGNORECASE)
_HAD = re.compile(r"\b(?:had|ate|did)\b", re.IGNORECASE)
_TURNING_WORD = re.compile(r"\b(?:again|over|off|out|too|than|went)\b", re.IGNORECASE)


def speaks_of_health_or_faith(text: str) -> bool:
    """Tell whether the text has any word of either. In "a Jewish deli" the faith is only a cuisine."""
    return bool(_HEALTH_OR_FAITH.search(_CUISINE_OF_FAITH.sub("", text)))


def first_negation(text: str, start: int = 0, end: int | None = None) -> Span[str] | None:
    found = _NEGATION.search(text, start, len(text) if end is None else end)
    return Span(*found.span(), found[0]) if found else None


def negation_before(text: str, span: Span[object]) -> Span[str] | None:
    """Find a negation that bears on these very words: "not too loud", but not "not at my desk"."""
    found = _NEGATION_BEFORE.search(text, 0, span.start)
    return Span(*found.span(), found[0].lower()) if found else None


def is_only_negation(text: str, negation: Span[object]) -> bool:
    """Tell whether nothing in its clause undoes a negation, as in "nothing that isn't" and "if it isn't"."""
    clause = _piece_of(text, negation).value
    return len(_NEGATION.findall(clause)) == 1 and not _CONDITION.search(clause)


def phrase_of(text: str, span: Span[object]) -> Span[str]:
    """Find the part of its clause that the words are in, which also ends at "and" or "because"."""
    return _piece_of(text, span, _PHRASE_END)


def stance_by_form(text: str, span: Span[object], known: Sequence[Span[object]]) -> Stance | None:
    """Decide where the form of the words does, and no model is needed.

    "Non-spicy", "not too loud" and "nut-free" refuse, and "nut-free" as a whole is a wish. A known word is
    wanted in a line that has nothing else but words of asking: "somewhere that serves alcohol".
    """
    words = text[span.start : span.end]
    negation = negation_before(text, span)
    if negation and negation.value in ("non ", "non-", "not too "):
        return Stance.REFUSED
    if is_food(words) and _FREE_OF.match(text, span.end):
        return Stance.REFUSED
    others = (word.value for word in words_in(text) if not word.overlaps(span))
    if any(map(span.overlaps, known)) and _ASKING.issuperset(others):
        return Stance.WANTED
    suffix = _FREE_OF.search(words)
    return Stance.WANTED if suffix and ingredient_named(words[: suffix.start()]) else None


def stance_by_chances(
    text: str, span: Span[object], known: Sequence[Span[object]], *, wanted: float, refused: float
) -> Stance:
    """Decide from the chances that the words are wanted and that they are refused.

    Known words, such as a food of the taxonomy, need less evidence to be a wish, and an ingredient that
    people avoid needs more. Near any word of health or faith, doubt means refused, and in its clause a wish
    must be explicit or beyond doubt. Not so for a diet: to refuse "halal" would be the unsafe side.
    """
    is_known, is_ingredient = any(map(span.overlaps, known)), ingredient_named(text[span.start : span.end])
    is_thing = is_ingredient or wanted + refused >= (_SLIGHT_DOUBT if is_known else _LIKELY)
    if is_thing and speaks_of_health_or_faith(text) and not _is_diet(text, span):
        is_sure = wanted >= _LIKELY and refused < _SLIGHT_DOUBT
        is_wish = wanted >= _NO_DOUBT or (is_sure and not _may_be_ruled_out(text, span))
        return Stance.WANTED if is_wish else Stance.REFUSED
    if refused >= _LIKELY or (is_known and refused >= max(wanted, _DOUBT)):
        return Stance.REFUSED
    if is_known and all(
        word.value in ("and", "or") or any(map(word.overlaps, known)) for word in words_in(text)
    ):
        return Stance.WANTED  # a bare "seafood" leaves the network little to go on
    if refused >= (_SLIGHT_DOUBT if is_ingredient else _DOUBT):
        return Stance.UNSURE
    least = max(_WANTED_IF_KNOWN, 2 * refused) if is_known else _LIKELY
    return Stance.WANTED if wanted >= min(least, _LIKELY) else Stance.UNSURE


def stance_by_rules(text: str, span: Span[object], known: Sequence[Span[object]]) -> Stance:
    """Decide with no model. Words are wanted only where no word beside them could make a refusal."""
    clauses, own = _pieces(text), _piece_of(text, span)
    unknown = [word for word in content_words(text) if not any(map(word.overlaps, (span, *known)))]
    of_health = speaks_of_health_or_faith(own.value) and not _is_diet(text, span)
    if of_health or _may_refuse(text[own.start : span.start]):
        return Stance.REFUSED
    # A clause that names nothing, as "no thanks" does, may speak of another.
    near = [own, *(clause for clause in clauses if not any(map(clause.overlaps, known)))]
    if any(any(map(clause.overlaps, unknown)) or _TURNING_WORD.search(clause.value) for clause in near):
        return Stance.UNSURE
    refused_before = _may_refuse(text[: own.start]) or speaks_of_health_or_faith(text)
    return Stance.UNSURE if refused_before and text[own.start - 1] == "," else Stance.WANTED


def _may_refuse(words: str) -> bool:
    return bool(_NEGATION.search(words) or _HAD.search(words))


def _may_be_ruled_out(text: str, span: Span[object]) -> bool:
    """Tell whether a food shares a clause with health or faith, and is not explicitly asked for there.

    "My throat hurts and I need soup" and "pizza near the hospital" ask. "Curry gives me reflux" does not.
    A possible allergen need share only the line.
    """
    clause, words = _piece_of(text, span), text[span.start : span.end]
    before, after = text[clause.start : span.start], text[span.end : clause.end]
    has_food = ingredient_named(words) or any(isinstance(each.value, Food) for each in find_entries(words))
    reach = text if _may_be_allergen(words, text[: span.start] + text[span.end :]) else before + after
    if not (has_food and speaks_of_health_or_faith(reach)):
        return False
    if _NEGATION.search(before):
        return True
    asks_after = _ASKS_AFTER.match(text, span.end) and not speaks_of_health_or_faith(before)
    return not (_ASKS_BEFORE.search(before) or asks_after)


def _may_be_allergen(food: str, others: str) -> bool:
    """Tell whether a food is an ingredient that people avoid, or holds one that the other words name."""
    named = {ingredient_named(word.value) for word in words_in(others)}
    return bool(ingredient_named(food)) or not named.isdisjoint(dish_named(food).contains)


def _pieces(text: str, ends: re.Pattern[str] = _CLAUSE_END) -> list[Span[str]]:
    """Cut a text into its clauses, or at other `ends`."""
    edges = [0, *(edge for found in ends.finditer(text) for edge in found.span()), len(text)]
    return [Span(start, end, text[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _piece_of(text: str, span: Span[object], ends: re.Pattern[str] = _CLAUSE_END) -> Span[str]:
    pieces = list(filter(span.overlaps, _pieces(text, ends))) or [Span(span.start, span.end, "")]
    return Span(pieces[0].start, pieces[-1].end, text[pieces[0].start : pieces[-1].end])


def _is_diet(text: str, span: Span[object]) -> bool:
    return isinstance(look_up(text[span.start : span.end]), Diet)
