"""Phrases that are known by their pattern: distances, prices, party sizes, allergies."""

import re
from collections.abc import Iterator

from core.language.phrases import FOODS, Phrase
from core.places.place import Diet
from core.text.meanings import Kind, key_of, phrase_table

_ALLERGEN = r"""(?:(?:tree\s+|pea)?nuts?|(?:shell)?fish|seafood|shrimps?|prawns?|crabs?|lobsters?|eggs?
    |milk|dairy|lactose|soya?|sesame|celery|mustard|gluten|wheat)\b"""
_ALLERGENS = rf"{_ALLERGEN}(?:(?:\s*(?:[,/&+]|\band\b|\bor\b))+\s*{_ALLERGEN})*"
_ALLERGY = r"(?:allergic|allergy|allergies|intolerant|intolerance)\b"
_SHAPES = {
    name: re.compile(pattern, re.IGNORECASE | re.VERBOSE)
    for name, pattern in {
        "short of time": r"""(?:\d[05]|half\s+an)\s?(?:min(?:ute)?s?|hour)\b
            (?!\s+(?:away|from|of|by|drive|ride|bike))""",
        "count": r"(?:\d+|two|three)(?=\s+(?:kids|children|toddlers|babies|dogs|years?\b|veg))",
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


def shapes_at(text: str, start: int) -> Iterator[tuple[int, list[Phrase]]]:
    """For each that begins here: where it ends, and its phrases."""
    for shape, pattern in _SHAPES.items():
        if (found := pattern.match(text, start)) and (read := _shaped(shape, found)):
            yield found.end(), read


def _shaped(shape: str, found: re.Match[str]) -> list[Phrase]:
    phrase = Phrase(found[0], Kind.OTHER)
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
