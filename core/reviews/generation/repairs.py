"""Make a sentence of a terse clause, by the rules in `repairs.toml`: "great pho" is "the pho was great".

A rule adds only articles, pronouns and verbs such as "was". A clause that fits none is kept as it was typed.
"""

import re
from collections.abc import Set
from dataclasses import dataclass
from functools import cache
from typing import Any

from core.food.dishes import find_foods, food_stems
from core.places.spelling import stems
from core.reviews.generation.bank import Pool, noun_slots, pool, table
from core.reviews.wordlists import listed, pattern, says
from core.text.aspects import ASPECT_OF


@dataclass(frozen=True)
class Repair:
    kind: str
    """The rule's, as `repairs.toml` explains it."""
    wordings: Pool


def repair(clause: str, marked: Set[str], we: str) -> Repair | None:
    """Apply the first rule that fits. `marked` are the words that the tagger found an opinion of."""
    for shape, rule in _rules():
        if not (match := shape.fullmatch(clause)):
            continue
        slots = {name: words or "" for name, words in match.groupdict().items()}
        if "noun" in slots and not _is_noun(slots["noun"], marked):
            continue
        if "quality" in slots and _is_one_name(slots["quality"], slots.get("noun") or slots.get("head", "")):
            continue
        slots["clause"] = clause
        slots = {
            name: _uncapitalised(words) if clause.startswith(words) else words
            for name, words in slots.items()
        }
        article = "an" if clause[0].lower() in "aeiou" else "a"
        slots |= noun_slots(slots.get("noun", "")) | {"a": article, "we": we}
        return Repair(rule["kind"], pool(rule["wordings"], **slots))
    return None


def spelled_out(note: str) -> str:
    """Write out a note's shorthand, such as "tho" and "w/"."""
    shorthand = table("repairs")["shorthand"]
    note = re.sub(r"(?<=\w) \+ (?=\w)", " and ", note)
    return re.sub(r"(?<!\S)[\w/]+(?=[\s,.!]|$)", lambda word: shorthand.get(word[0], word[0]), note)


def _is_noun(words: str, marked: Set[str]) -> bool:
    """Tell whether every word is a food, a known thing or marked by the tagger, and the last is no verb."""
    typed, stemmed = words.lower().split(), stems(words)
    foods = {word for start, end, _ in find_foods(stemmed) for word in stemmed[start:end]}
    known = foods | ASPECT_OF.keys()
    nouns = listed("food", "parts", "things", "nationalities") | marked | {"and", "of"}
    is_verb = typed[-1].endswith(("ed", "ly")) and stemmed[-1] not in food_stems()
    return not is_verb and all(word in nouns or known.issuperset(stems(word)) for word in typed)


def _is_one_name(quality: str, noun: str) -> bool:
    """Tell whether an adjective is part of the name after it, as in "short ribs" and "small plates"."""
    words = f"{quality.split()[-1]} {noun}"
    return says(words, "set_phrases") or any(
        start == 0 and end > 1 for start, end, _ in find_foods(stems(words))
    )


def _uncapitalised(words: str) -> str:
    """Undo the capital that starts a sentence, unless it looks like part of a name or of shouting."""
    first, *rest = words.split() or [""]
    is_name = rest and rest[0].istitle() and first.lower() not in listed("function_words", "judgements")
    keeps = is_name or re.match(r"I\b|.\w*[A-Z]", first) or first.lower() in listed("nationalities")
    return words if keeps else words[:1].lower() + words[1:]


@cache
def _rules() -> list[tuple[re.Pattern[str], dict[str, Any]]]:
    """Compile each rule's pattern, in which <name> stands for one of the file's terms, or for a word list."""
    terms = table("repairs")["terms"]

    def expanded(text: str) -> str:
        def meaning(found: re.Match[str]) -> str:
            return f"(?:{expanded(terms[found[1]])})" if found[1] in terms else pattern(found[1]).pattern

        return re.sub(r"(?<!\?P)<(\w+)>", meaning, text)

    return [
        (re.compile(expanded(rule["pattern"]), re.IGNORECASE), rule) for rule in table("repairs")["rules"]
    ]
