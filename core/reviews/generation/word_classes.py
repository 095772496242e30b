"""Tell each word of a clause its part of speech, by the lists in `wordlists.toml` and then by WordNet's.

J  an adjective that judges: great, soggy      N  a known thing, or a plural        T  the, my
A  another adjective: spicy, homemade          U  any other noun, or unknown word   S  a subject: we, it's
M  an adjective or a noun: natural, special    V  a verb: was, tastes               P  a preposition
D  a word of degree: very, not, a bit          E  a past form: waited, forgot       F  another function word
Q  a number or an amount: 40, 90kr             X  an emoji                          K  punctuation
"""

import gzip
import json
import re
from collections.abc import Set
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from core.food.dishes import find_foods
from core.places.spelling import fold, stem
from core.reviews.safety import EMOJI
from core.reviews.wordlists import listed, pattern, says
from core.text.aspects import ASPECT_OF

_LISTS = {
    "D": ("degrees",),
    "J": ("judgements", "room", "cost"),
    "A": ("qualities",),
    "V": ("verbs",),
    "S": ("subjects",),
    "T": ("determiners",),
    "P": ("prepositions",),
    "F": ("function_words",),
    "N": ("food", "parts", "things", "venues", "meals", "nationalities"),
}


@dataclass(frozen=True)
class Word:
    text: str
    """In lower case. A listed phrase, such as "a bit", is one word."""
    kind: str
    start: int
    end: int


def words_of(clause: str, marked: Set[str] = frozenset()) -> list[Word]:
    """`marked` are the words that the tagger found an opinion of, among which are dishes that no list has.

    With a capital, such a word may as well be a name.
    """
    found = list(_token().finditer(clause))
    texts = [each[0].lower().replace("’", "'") for each in found]
    kinds = [
        _kind(text, text in marked and not at[0].istitle()) for text, at in zip(texts, found, strict=True)
    ]
    for start, end, _ in find_foods([stem(fold(text)) for text in texts]):
        if end - start > 1 or kinds[start] in "UM":  # "short ribs" is one name
            kinds[start:end] = "N" * (end - start)
    return [Word(text, kind, *at.span()) for text, kind, at in zip(texts, kinds, found, strict=True)]


def is_common_noun(word: str) -> bool:
    """Tell whether a word in lower case is in the dictionary, and names no person and no day."""
    return not _wordnet()[2].isdisjoint((word, stem(word))) and not says(
        word, "first_names", "people", "days"
    )


def _kind(word: str, is_marked: bool) -> str:
    if not any(map(str.isalnum, word)):
        return "X" if re.match(f"[{EMOJI}]", word) else "K"
    if re.match(r"[$€£]?\d", word) or word in listed("numbers"):
        return "Q"
    if pattern("set_phrases").fullmatch(word):
        return "N"
    entries = {re.sub("[ ']", "_", word), word.partition("'")[0]}
    if kind := next((kind for kind, names in _LISTS.items() if entries & listed(*names)), None):
        return kind
    if (stem(word) in ASPECT_OF and not word.endswith("ed")) or pattern("staff").fullmatch(word):
        return "N"
    if re.fullmatch(r"(?:over|under)-?\w+ed", word):
        return "J"
    adjectives, adverbs, nouns, past = _wordnet()
    is_noun = word in nouns or stem(word) in nouns
    if word in adjectives or (not is_noun and word.endswith(("able", "ful", "ish", "less", "ous"))):
        return "M" if is_noun else "E" if word.endswith("ed") else "A"
    if (word in past or word.endswith("ed")) and not is_noun:
        return "E"
    if word in adverbs and not is_noun:
        return "F"
    # A singular may qualify an adjective, as in "stone cold".
    return "N" if is_marked or (re.fullmatch("[a-z]+[^siu]s", word) and is_common_noun(word)) else "U"


@cache
def _token() -> re.Pattern[str]:
    phrases = pattern("degrees", "qualities", "set_phrases").pattern
    return re.compile(
        rf"(?:{phrases})(?![-'’])|[$€£]?\w+(?:(?:[-'’/]|[.,:](?=\d))\w+)*|[{EMOJI}]+|\S", re.IGNORECASE
    )


@cache
def _wordnet() -> tuple[frozenset[str], ...]:
    """Read the adjectives, adverbs, nouns and irregular past forms that `spacy-lookups-data` ships."""

    def read(name: str) -> Any:
        packed = files("spacy_lookups_data").joinpath(f"data/en_lemma_{name}.json.gz").read_bytes()
        return json.loads(gzip.decompress(packed))

    index = read("index")
    past = (word for word in read("exc")["verb"] if not word.endswith(("ing", "s")))
    return *(frozenset(index[kind]) for kind in ("adj", "adv", "noun")), frozenset(past)
