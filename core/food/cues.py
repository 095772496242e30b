"""Read what a place's name says of its food, in any script."""

import re
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache

from core.food.taxonomy import Facet, concepts, items, tables
from core.places.spelling import NAMES_CACHED, fold, spell

_LONGEST_CUE = 3  # words
# Devanagari to Khmer, Japanese, Chinese and Korean, in which names run words together or add endings.
_UNSPACED = re.compile("[\u0900-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af]")
_ARTICLE = re.compile("^(?:وال|ال|لل|ה|ו)")  # Arabic and Hebrew join "the", "and" and "for" to the next word


class _Cues:
    """The taxonomy's names, synonyms and cues, sorted by the way in which each is matched."""

    def __init__(self, hints: bool) -> None:
        self.phrases: dict[str, list[str]] = defaultdict(list)
        self.accented: dict[str, str] = {}
        self.beginnings: dict[str, str] = {}
        self.unspaced: dict[str, str] = {}
        ignored = items(tables()["not_in_names"])
        for tag, concept in concepts().items():
            for label in {tag, *concept.synonyms}.difference(ignored):
                self.phrases[spell(label)].append(tag)
            for cue in (*concept.cues, *concept.hints) if hints else concept.cues:
                self._add(cue, tag)
        self.beginning, self.anywhere = _any_of(self.beginnings), _any_of(self.unspaced)

    def _add(self, cue: str, tag: str) -> None:
        if _UNSPACED.search(cue):
            self.unspaced[spell(cue)] = tag
        elif cue.endswith("*"):
            self.beginnings[spell(cue)] = tag
        elif not cue.isascii() and spell(cue).isascii():
            self.accented[cue] = tag
        else:
            self.phrases[spell(cue)].append(tag)

    def of_phrase(self, phrase: str) -> list[str]:
        for form in (phrase,) if phrase.isascii() else (phrase, _ARTICLE.sub("", phrase)):
            if form in self.phrases:
                return self.phrases[form]
            if " " not in form and (found := self.beginning.match(form)):
                return [self.beginnings[found[0]]]
        return []


_cues = cache(_Cues)


@lru_cache(maxsize=NAMES_CACHED)
def tags_in_name(name: str, hints: bool = True) -> tuple[str, ...]:
    """Find the concepts that a name points to, by its longest phrases: "French Tacos" is not French."""
    cues, words, tags = _cues(hints), spell(name).split(), []
    start = 0
    while start < len(words):
        for end in range(min(start + _LONGEST_CUE, len(words)), start, -1):
            if found := cues.of_phrase(" ".join(words[start:end])):
                break
        tags += found
        start = end
    if not name.isascii():
        written = " ".join(["", *re.findall(r"\w+", unicodedata.normalize("NFC", name).lower()), ""])
        tags += [tag for cue, tag in cues.accented.items() if f" {cue} " in written]
        tags += [cues.unspaced[cue] for cue in cues.anywhere.findall(" ".join(words))]
    return tuple(dict.fromkeys(tags))


@cache
def place_words() -> frozenset[str]:
    """Give the words for a restaurant or a kind of place, as `spell` and as `fold` write them."""
    kinds = [concept for concept in concepts().values() if concept.facet is Facet.KIND]
    words = [
        *items(tables()["place_words"]),
        *(word for kind in kinds for word in (kind.name, *kind.synonyms)),
    ]
    return frozenset(write(word) for word in words for write in (spell, fold))


def _any_of(cues: dict[str, str]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, sorted(cues, key=len, reverse=True))))
