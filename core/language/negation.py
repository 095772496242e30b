"""Which phrases of a request are negated: "no pizza or sushi", "we had thai", "burgers are out"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from core.language.phrases import FOODS, NEGATIONS, Phrase
from core.places.spelling import fold
from core.text.meanings import Kind

Signed = list[tuple[Phrase, bool]]
"""Phrases, and whether each is wanted."""

_TRANSPARENT = frozenset({Kind.FILLER, Kind.AT, Kind.NEAR, Kind.LIKE, Kind.OPEN})
_ENDS = frozenset({None, Kind.PAUSE, Kind.OR, Kind.AND, *NEGATIONS})
_AMOUNTS = frozenset({"a", "an", "some", "so", "much", "lot", "lots", "loads", "of", "big", "huge", "with"})
_AGO = frozenset({"yesterday", "last night", "last time", "last week"})
_VERB_FOLLOWS = re.compile(r"(?i).*(?:n['’]?t|never|cannot)")
_DEGREES = frozenset({Kind.PRICE, Kind.MOOD})


def with_signs(phrases: Sequence[Phrase]) -> Signed:
    """Each phrase but the negations themselves. One that negates nothing is left out, to be named."""
    signed: Signed = []
    at = 0
    while at < len(phrases):
        if phrases[at].kind is Kind.PAST:
            at = _eaten(phrases, at, signed)
        elif phrases[at].kind in NEGATIONS:
            at = _negate(phrases, at, signed)
        else:
            eaten = phrases[at].kind is Kind.FOOD and fold(_typed(phrases[at + 1 : at + 2])) in _AGO
            signed.append((phrases[at], not eaten))
            at += 1
    return signed


def _eaten(phrases: Sequence[Phrase], at: int, signed: Signed) -> int:
    """ "We had thai for lunch" is against thai, and says nothing of when the next meal is."""
    first = _next_content(phrases, at + 1)
    between = {word for phrase in phrases[at + 1 : first] for word in fold(phrase.typed).split()}
    if _kind(phrases, first) not in FOODS or not between <= _AMOUNTS:  # "had a craving for thai"
        return at + 1
    end = _end_of_foods(phrases, first, lists=False)
    signed += [(food, False) for food in phrases[first:end]]
    while _kind(phrases, end) is Kind.TIME:
        end += 1
    return end


def _negate(phrases: Sequence[Phrase], at: int, signed: Signed) -> int:
    """Add what the negation at `at` covers, and return where that ends."""
    negation, first = phrases[at], _next_content(phrases, at + 1)
    target = _kind(phrases, first)
    said = [phrase.kind for phrase, _ in signed if phrase.kind not in (Kind.FILLER, Kind.PAUSE)]
    after_food = bool(said) and said[-1] in FOODS
    backwards = negation.kind is Kind.RULED_OUT and not fold(negation.typed).startswith(("not", "no "))
    opens_clause = _kind(phrases, at - 1) in (Kind.PAUSE, Kind.AND) if at else True
    backwards &= not (opens_clause and target in FOODS)  # "yuck sushi"
    if backwards or (
        target in _ENDS and (negation.kind is Kind.RULED_OUT or (first == at + 1 and after_food))
    ):
        _rule_out_last(signed, negation)
        return at + 1
    if _is_said_of_food(phrases, at, first):
        _rule_out_last(signed, negation)
        return first + (target not in _ENDS)
    if target in _ENDS:
        if target not in NEGATIONS:
            signed.append((Phrase(_typed(phrases[at:first]), Kind.OTHER), True))
        return first
    beyond = _next_content(phrases, first + 1)
    of_a_noun = fold(negation.typed) in ("no", "without")
    a_verb = phrases[first].guessed and first == at + 1 and _VERB_FOLLOWS.fullmatch(negation.typed)
    if (target is Kind.OTHER or a_verb) and not of_a_noun and _kind(phrases, beyond) in FOODS | _DEGREES:
        # "Can't endure another kebab", "not stupidly expensive".
        signed.append((Phrase(phrases[first].typed, Kind.OTHER), True))
        first, target, at = beyond, phrases[beyond].kind, beyond
    if target in FOODS:
        end = _end_of_foods(phrases, first, lists=fold(negation.typed) != "not")
        signed += [(food, False) for food in phrases[first:end]]
        return end
    signed.append((replace(phrases[first], typed=_typed(phrases[at : first + 1])), False))
    end = first + 1
    while (
        _kind(phrases, end) is Kind.OR and _kind(phrases, also := _next_content(phrases, end + 1)) in _DEGREES
    ):
        signed.append((phrases[also], False))  # "nothing loud or too fancy"
        end = also + 1
    return end


def _is_said_of_food(phrases: Sequence[Phrase], at: int, first: int) -> bool:
    """ "Steak is not my thing", "indian doesn't agree with me": a food's own verb, and nothing to negate."""
    before = [phrase for phrase in phrases[:at] if fold(phrase.typed) not in ("food", "just", "really")]
    after_is = bool(before) and fold(before[-1].typed) in ("is", "are", "does", "do")
    subject = before[-1 - after_is :][:1]
    if not (
        subject and subject[0].kind is Kind.FOOD and (after_is or _VERB_FOLLOWS.fullmatch(phrases[at].typed))
    ):
        return False
    return _kind(phrases, first) in {*_ENDS, Kind.OTHER} or phrases[first].guessed


def _rule_out_last(signed: Signed, negation: Phrase) -> None:
    """The time just before it, as in "friday is out", or else the last food."""
    last = [
        n
        for n, (phrase, _) in enumerate(signed)
        if phrase.kind in FOODS or (phrase.kind is Kind.TIME and n == len(signed) - 1)
    ]
    if last:
        signed[last[-1]] = signed[last[-1]][0], False
    else:
        signed.append((Phrase(negation.typed, Kind.OTHER), True))


def _end_of_foods(phrases: Sequence[Phrase], first: int, lists: bool) -> int:
    """Where the foods that one negation covers end. With `lists`, "a, b or c" is covered whole."""
    end = first + 1
    if phrases[first].kind is Kind.TASTE and _kind(phrases, end) is Kind.FOOD:
        return end  # "not too spicy noodles"
    at, commas = end, 0
    while at < len(phrases):
        kind = phrases[at].kind
        if kind in FOODS and commas <= 0:
            end = at + 1
        elif kind is Kind.OR or (kind is Kind.AND and _kind(phrases, at + 1) in FOODS):
            commas = 0
        elif lists and phrases[at].typed == "," and _kind(phrases, at + 1) in FOODS:
            commas += 1
        elif kind not in FOODS and fold(phrases[at].typed) not in ("food", "a", "any"):
            break
        at += 1
    return end


def _next_content(phrases: Sequence[Phrase], at: int) -> int:
    while _kind(phrases, at) in _TRANSPARENT:
        at += 1
    return at


def _typed(phrases: Sequence[Phrase]) -> str:
    return " ".join(phrase.typed for phrase in phrases)


def _kind(phrases: Sequence[Phrase], at: int) -> Kind | None:
    return phrases[at].kind if at < len(phrases) else None
