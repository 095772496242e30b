"""Phrases that are known by their pattern: distances, prices, party sizes, allergies."""

import re
from collections.abc import Iterator
from dataclasses import replace

from core.language.phrases import FOODS, Phrase
from core.language.time_words import NUMBERS
from core.places.place import Diet
from core.text.meanings import Kind, key_of, phrase_table

GROUP = 6  # people, from which on a party needs a place that is good for groups

_AT_MOST = r"(?:(?:within|under|below|(?:less|not?\s+(?:more|f[au]rther))\s+than|up\s+to|max|<)\s*)?"
_COUNT = rf"\d{{1,3}}|{'|'.join(word for word, n in NUMBERS.items() if n > 1)}|(?:a\s+)?dozen"
_DISTANCE = rf"""{_AT_MOST}(?:a\s+)?(?P<length>\d+(?:[.,]\d+)?|{_COUNT}|half\s+a|one|a)[\s-]?
    (?P<unit>kms?|k|kilomet(?:er|re)s?|m|met(?:er|re)s?|mi|miles?
      |min(?:ute)?s?'?\s+(?:walk(?:ing)?|on\s+foot))\b"""
_MONEY = (
    rf"""{_AT_MOST}(?:[$€£]\s?\d+|\d+\s?(?:[$€£]|(?:kr|dkk|kroner|dollars?|bucks|euros?|pounds?|quid)\b))"""
)
_PARTY = rf"""(?:(?P<table>for|(?:party|group|table|team)\s+(?:of|for)|we\s+are|we['’]?re)\s+)?
    (?P<people>{_COUNT})\b
    (?(table)(?![:.]\d)|(?=\s+(?:people|persons|ppl|pax|guests|adults|friends|mates|colleagues|of\s+us)\b))"""
_ALLERGEN = r"""(?:(?:tree\s+|pea)?nuts?|(?:shell)?fish|seafood|shrimps?|prawns?|crabs?|lobsters?|eggs?
    |milk|dairy|lactose|soya?|sesame|celery|mustard|gluten|wheat)\b"""
_ALLERGENS = rf"{_ALLERGEN}(?:(?:\s*(?:[,/&+]|\band\b|\bor\b))+\s*{_ALLERGEN})*"
_ALLERGY = r"(?:allergic|allergy|allergies|intolerant|intolerance)\b"
_SHAPES = {
    name: re.compile(pattern, re.IGNORECASE | re.VERBOSE)
    for name, pattern in {
        "distance": _DISTANCE,
        "money": _MONEY,
        "signs": r"([$€£])\1{0,3}(?![$€£])",
        "party": _PARTY,
        "short of time": r"""(?:\d[05]|half\s+an)\s?(?:min(?:ute)?s?|hour)\b
            (?!\s+(?:away|from|of|by|drive|ride|bike))""",
        "count": rf"(?:{_COUNT})(?=\s+(?:kids|children|toddlers|babies|dogs|years?\b|vegans|vegetarians))",
        # "Italian" asks for no food in "speaks italian" and "italian decor".
        "aside": r"""speak(?:s|ing)?\s+\w+|(?!live|loud|soft|the|a\b|with|no\b)\w+\s+
            (?:wait(?:er|ress|resse)|staff|chef|bartender|owner|music|decor|accent)s?\b""",
        "allergy": rf"""(?:{_ALLERGY}\s+(?:to\s+|,\s+)?|epipen\s+for\s+){_ALLERGENS}
            |{_ALLERGENS}\s+{_ALLERGY}""",
        "double negative": r"""(?:not|never|[a-z]+n['’]?t)\s+(?:(?:be|sounds?|a|too|half|that)\s+){0,2}
            (?:bad|terrible|awful|suck|hurt)\b""",
        "mild": r"mild(?:er|ly)?\b",
        "without": r"(?P<food>[a-z]{3,}?)(?:['’-]?e?d\s+out|[\s-]free(?!\s+(?:deliver|park|wi|refill)))\b",
    }.items()
}
_KM = {"k": 1, "m": 0.001, "mi": 1.609344, "min": 0.08}  # a minute is one of walking


def shapes_at(text: str, start: int) -> Iterator[tuple[int, list[Phrase]]]:
    """For each that begins here: where it ends, and its phrases."""
    for shape, pattern in _SHAPES.items():
        if (found := pattern.match(text, start)) and (read := _shaped(shape, found)):
            yield found.end(), read


def _shaped(shape: str, found: re.Match[str]) -> list[Phrase]:
    phrase = Phrase(found[0], Kind.OTHER)
    if shape == "distance":
        unit = found["unit"].lower()
        km = _count(found["length"]) * _KM[max(filter(unit.startswith, _KM), key=len)]
        return [replace(phrase, kind=Kind.DISTANCE, name=str(km))]
    if shape == "signs":
        return [replace(phrase, kind=Kind.PRICE, name=str(len(found[0])))]
    if shape == "party":
        many = _count(found["people"]) >= GROUP
        return [Phrase(found[0], Kind.MOOD, "good for groups") if many else Phrase(found[0], Kind.FILLER)]
    if shape == "short of time":
        return [Phrase(found[0], Kind.MOOD, "quick")]
    if shape == "mild":
        return [Phrase("", Kind.NOT), Phrase("spicy", Kind.TASTE, "spicy"), Phrase("", Kind.PAUSE)]
    if shape == "allergy":
        return _allergies(found[0])
    if shape in ("count", "double negative"):
        return [Phrase(found[0], Kind.FILLER)]
    if shape == "without":
        meaning = phrase_table().get(key_of(found["food"]))
        if not meaning or meaning.kind is not Kind.FOOD or key_of(found[0]) in phrase_table():
            return []
        return [Phrase("", Kind.NOT), Phrase(found[0], Kind.FOOD, found["food"].lower())]
    return [phrase]


def _allergies(typed: str) -> list[Phrase]:
    """Places known for an allergen are ruled out. That makes none safe, so the words are left out too."""
    phrases, named = [], re.findall(_ALLERGEN, typed.lower(), re.VERBOSE)
    others = [allergen for allergen in named if allergen not in ("gluten", "wheat")]
    for allergen in others:
        if (meaning := phrase_table().get(key_of(allergen))) and meaning.kind in FOODS:
            phrases += [Phrase("", Kind.NOT), Phrase(allergen, Kind.FOOD, allergen), Phrase("", Kind.PAUSE)]
    phrases += [Phrase(typed, Kind.DIET, Diet.GLUTEN_FREE)] * (others != named)
    return phrases + [Phrase(typed.replace(" ,", ","), Kind.OTHER), Phrase("", Kind.PAUSE)] * bool(others)


def _count(typed: str) -> float:
    typed = " ".join(typed.lower().split())
    return 12 if typed.endswith("dozen") else NUMBERS.get(typed) or float(typed.replace(",", "."))
