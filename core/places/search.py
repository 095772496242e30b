"""Finding a place from the name that someone typed."""

import re
import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import TypeVar

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from core.places.catalog import Catalog
from core.places.place import Place
from core.places.spelling import fold

T = TypeVar("T")

MAX_FOUND = 25
_NUMBERS = dict(
    zip(("one", "two", "three", "four", "five", "six", "seven", "eight", "nine"), "123456789", strict=True)
)
_GENERIC = {"restaurant", "restaurante", "ristorante", "cafe", "bar", "grill", "and", "the"}
_BRANCH = re.compile(r"(.+)(?:,| @ | at | on | in | [-–—·] )(.+)", re.IGNORECASE)


class Fit(IntEnum):
    NONE = 0
    GUESS = 1  # looks somewhat alike
    PART = 2  # the words typed begin words of the name
    TYPO = 3  # this name but for a slip or a word such as "restaurant", and near no other
    EXACT = 4


@dataclass(frozen=True)
class Match:
    fit: Fit = Fit.NONE
    places: tuple[Place, ...] = ()  # likeliest first

    def only(self, at_least: Fit) -> Place | None:
        return self.places[0] if len(self.places) == 1 and self.fit >= at_least else None


@lru_cache(maxsize=200_000)  # so that servers' indexes share the work and the strings
def _key(name: str) -> str:
    words = [_NUMBERS.get(word, word) for word in fold(name).split()]
    return " ".join(words[1:] if words[1:] and words[0] == "the" else words) or name.strip()


def _unspaced(key: str) -> str:
    return key.replace(" ", "")


class Spellings:
    """The tables behind a search. They are slow to build, and good for as long as no name changes."""

    def __init__(self, names: tuple[tuple[str, int], ...]) -> None:
        """`names` pairs a name with a place's id, so that a place can go by several."""
        self.digest = hash(names)
        self.ids = _grouped((_unspaced(_key(name)), id_) for name, id_ in names)
        self.keys = sorted({_key(name) for name, _ in names})
        self.by_word = _grouped((word, key) for key in self.keys for word in key.split())
        self.words = sorted(self.by_word)


class NameIndex:
    def __init__(
        self, places: Catalog, names: Iterable[tuple[str, int]], earlier: Spellings | None = None
    ) -> None:
        self._places, names = places, tuple(names)
        self.spellings = earlier if earlier and earlier.digest == hash(names) else Spellings(names)

    def find(self, typed: str) -> Match:
        """A name, or a name and then a street or town to tell a chain's branches apart."""
        match = self._by_name(typed)
        if match.fit < Fit.TYPO and (split := _BRANCH.fullmatch(typed)):
            chain, where = self._by_name(split[1]), fold(split[2]).split()
            there = [p for p in chain.places if _begins(where, fold(f"{p.address or ''} {p.city or ''}"))]
            if there and chain.fit >= match.fit:
                return Match(chain.fit, tuple(there))
            return max(match, Match(min(chain.fit, Fit.GUESS), chain.places), key=lambda found: found.fit)
        return match

    def exact(self, typed: str) -> Match:
        """But for case, accents, spaces and punctuation. It is far quicker than a search that fails."""
        return self._match(Fit.EXACT, [_key(typed)])

    def complete(self, typed: str) -> list[Place]:
        """Suggestions for a name that is still being typed."""
        key = _key(typed)
        keys = _starting(self.spellings.keys, key)[:MAX_FOUND]
        if len(keys) < MAX_FOUND:
            keys += self._with_words(key.split())
        return list(self._match(Fit.PART, keys).places or self.find(typed).places)[:MAX_FOUND]

    def _by_name(self, typed: str) -> Match:
        key = _key(typed)
        if not key:
            return Match()
        if (exact := self.exact(typed)).places:
            return exact
        if partial := self._with_words(key.split()):
            unsaid = set(partial[0].split()) - set(key.split())
            sure = len(partial) == 1 and ((unsaid and unsaid <= _GENERIC) or self._is_slip(key, partial[0]))
            return self._match(Fit.TYPO if sure else Fit.PART, partial)
        scored = process.extract(key, self.spellings.keys, scorer=fuzz.ratio, score_cutoff=70)
        alike = [name for name, _, _ in scored]
        slips = [name for name in alike if self._is_slip(key, name)]
        if len(slips) == 1:
            return self._match(Fit.TYPO, slips)
        return self._match(Fit.GUESS, slips + self._with_words(self._respell(key.split())) + alike)

    @staticmethod
    def _is_slip(typed: str, name: str) -> bool:
        """Short names that differ by a letter, and any that differ by a digit, are often different places."""
        allowed = 0 if len(name) < 9 else 1 if len(name) < 16 else 2
        same_digits = re.findall(r"\d", typed) == re.findall(r"\d", name)
        return same_digits and OSA.distance(typed, name) <= allowed

    def _with_words(self, words: list[str]) -> list[str]:
        """The shortest names in which each of these begins a word."""
        if not words:
            return []
        keys = {key for word in self._words_from(max(words, key=len)) for key in self.spellings.by_word[word]}
        return sorted((key for key in keys if _begins(words, key)), key=lambda k: (len(k), k))[:MAX_FOUND]

    def _words_from(self, start: str) -> list[str]:
        return _starting(self.spellings.words, start)

    def _respell(self, words: list[str]) -> list[str]:
        def nearest(word: str) -> str:
            found = process.extractOne(
                word, self.spellings.words, scorer=OSA.distance, score_cutoff=len(word) // 4
            )
            return found[0] if found else word

        return [word if self._words_from(word) else nearest(word) for word in words]

    def _match(self, fit: Fit, keys: Iterable[str]) -> Match:
        ids = self.spellings.ids
        places = {id_: self._places[id_] for key in keys for id_ in ids.get(_unspaced(key), ())}
        # A closed branch should not make anyone choose between it and the one that is open.
        if fit >= Fit.TYPO and not all(place.closed for place in places.values()):
            places = {id_: place for id_, place in places.items() if not place.closed}
        return Match(fit, tuple(places.values())) if places else Match()


def _grouped(pairs: Iterable[tuple[str, T]]) -> dict[str, tuple[T, ...]]:
    """Each server has an index, so this shares its strings, and makes tuples, which the collector skips."""
    groups = defaultdict(list)
    for key, value in pairs:
        groups[sys.intern(key)].append(value)
    return {key: tuple(values) for key, values in groups.items()}


def _starting(ordered: list[str], start: str) -> list[str]:
    return ordered[bisect_left(ordered, start) : bisect_left(ordered, start + chr(sys.maxunicode))]


def _begins(words: list[str], text: str) -> bool:
    return all(f" {word}" in f" {text}" for word in words)
