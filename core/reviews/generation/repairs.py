"""Make a sentence of a terse clause, by the rules in `repairs.toml`: "great pho" is "the pho was great".

A rule adds only articles, pronouns and verbs such as "was". A clause that fits none is kept as it was typed.
"""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import Any

from core.food.dishes import food_stems
from core.places.spelling import fold, stem
from core.reviews.generation.bank import Pool, noun_slots, pool, table
from core.reviews.generation.word_classes import Word, is_common_noun, words_of
from core.reviews.wordlists import listed, says

_LONGEST = 24  # words that the rules look at. A longer clause is no shorthand
_ATOM = re.compile(r"\((\w+):|<(\w+)>|\(\?!|\\[()]|[()|?*+]|[^\s()|?*+]+|\s+")
_LAST_COMMA = re.compile(r"(?<=[JA])K(?=D*[JA]$)")


@dataclass(frozen=True)
class Repair:
    kind: str
    """The rule's, as `repairs.toml` explains it."""
    wordings: Pool
    named: Pool
    """Those with the place's name for their subject, if the rule has any."""


def repair(clause: str, marked: Set[str], we: str, name: str | None) -> Repair | None:
    """Apply the first rule that fits. `marked` are the words that the tagger found an opinion of."""
    words = words_of(clause, marked)
    if comma := _LAST_COMMA.search("".join(word.kind for word in words)):
        at = words[comma.start()]
        if at.text == "," and not says(clause[at.end :], "negations"):  # "cozy, cheap" is "cozy and cheap"
            return repair(f"{clause[: at.start]} and{clause[at.end :]}", marked, we, name)
    spelled = [f"{_dish_mark(word)}{word.text.replace(' ', '_')}/{word.kind} " for word in words[:_LONGEST]]
    offsets, line = [0, *accumulate(map(len, spelled))], "".join(spelled)
    for shape, rule in _rules():
        if (len(words) <= _LONGEST or rule["wordings"] == "{clause}") and (match := shape.fullmatch(line)):
            slots = {
                slot: _typed(clause, words[offsets.index(match.start(slot)) : offsets.index(match.end(slot))])
                for slot in shape.groupindex
            }
            slots |= noun_slots(slots.get("noun", "")) | {"clause": _uncapitalised(clause, words), "we": we}
            slots["we_are"], slots["we_were"] = ("I'm", "was") if we == "I" else ("we're", "were")
            slots["a"] = "an" if re.match("[aeiou]|8", clause.lower()) else "a"
            lines = rule["wordings"], rule.get("named", "")
            return Repair(rule["kind"], *(_tidied(pool(each, place=name, **slots)) for each in lines))
    return None


def _dish_mark(word: Word) -> str:
    is_food = word.kind == "N" and stem(fold(word.text)) in food_stems()
    return "!" * (is_food and word.text not in listed("parts", "things", "food", "meals", "nationalities"))


def _typed(clause: str, words: Sequence[Word]) -> str:
    if not words:
        return ""
    typed = clause[words[0].start : words[-1].end]
    return typed if words[0].start else _uncapitalised(typed, words)


def _uncapitalised(typed: str, words: Sequence[Word]) -> str:
    """Undo the capital that starts a sentence, unless it looks like part of a name or of shouting."""
    first, *rest = typed.split()
    is_name = words[0].kind in "NUM" and rest and rest[0].istitle()
    keeps = is_name or re.match(r"I\b|.\w*[A-Z]", first) or says(first, "nationalities", "days")
    is_subject = len(words) > 1 and words[1].kind in "VE"  # as in "Noma is better"
    may_be_a_name = words[0].kind == "U" and (is_subject or not is_common_noun(words[0].text))
    return typed if keeps or may_be_a_name else typed[:1].lower() + typed[1:]


def _tidied(wordings: Pool) -> Pool:
    """Close the gap that an empty slot leaves, or one that starts with a comma."""
    return {text.replace(" ,", ",").strip(): weight for text, weight in wordings.items()}


@cache
def _rules() -> list[tuple[re.Pattern[str], dict[str, Any]]]:
    """Compile each pattern into a regular expression for words that are spelled "great/J !pho/N "."""
    terms = table("repairs")["terms"]

    def compiled(atom: re.Match[str]) -> str:
        text, slot, term = atom[0], atom[1], atom[2]
        if slot:
            return f"(?P<{slot}>"
        if term in terms:
            return f"(?:{_ATOM.sub(compiled, terms[term])})"
        if term:
            return r"(?:!\S+ )" if term == "dish" else f"(?:!?(?:{'|'.join(sorted(listed(term)))})/. )"
        if text.isspace() or text in ("(?!", "(", ")", "|", "?", "*", "+"):
            return "(?:" if text == "(" else text.strip()
        if text == "_" or text.isupper():
            return rf"(?:\S+/{text.replace('_', '.')} )"
        return "(?:!?" + re.escape(text.removeprefix("\\")) + "/. )"

    return [(re.compile(_ATOM.sub(compiled, rule["pattern"])), rule) for rule in table("repairs")["rules"]]
