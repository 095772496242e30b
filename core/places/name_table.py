"""Names by their keys, and the keys that are like a given one."""

import re
import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from itertools import islice
from typing import Self, TypeVar

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

T = TypeVar("T")
Name = tuple[str, int]
"""A name and a place's id. A place can go by several."""

MAX_FOUND = 25
_KEYS_AT_ONCE = 100
_SHORTEST_INSIDE = 4  # Latin letters; fewer are inside too many names to mean anything


class NameTable:
    """It starts empty. `extended` gives a table with more names, and leaves this one as it is."""

    def __init__(self, keys_of: Callable[[str], Iterable[str]]) -> None:
        self._keys_of = keys_of
        self._names: dict[str, tuple[Name, ...]] = {}
        self._by_word: dict[str, tuple[str, ...]] = {}
        self._keys: list[str] = []
        self._words: list[str] = []
        self._initials: set[str] = set()

    def extended(self, names: Iterable[Name]) -> Self:
        if not (keyed := [(key, name) for name in names for key in self._keys_of(name[0])]):
            return self
        table, keys = copy(self), sorted({key for key, _ in keyed}.difference(self._keys))
        table._names = _grouped(self._names, ((_unspaced(key), name) for key, name in keyed))
        table._by_word = _grouped(self._by_word, ((word, key) for key in keys for word in key.split()))
        table._keys = sorted(self._keys + keys)
        table._words = sorted([*self._words, *islice(table._by_word, len(self._by_word), None)])
        table._initials = self._initials | {key[:1] for key in keys}
        return table

    def __iter__(self) -> Iterator[Name]:
        return (name for names in self._names.values() for name in names)

    def names(self, keys: Iterable[str]) -> list[Name]:
        """Spaces in a key do not matter."""
        return [name for key in keys for name in self._names.get(_unspaced(key), ())]

    def has_word(self, word: str) -> bool:
        return word in self._by_word

    def starting(self, key: str) -> list[str]:
        return _starting(self._keys, key)[:MAX_FOUND]

    def with_words(self, key: str) -> list[str]:
        """The shortest keys in which each of its words begins a word."""
        if not (words := key.split()):
            return []
        keys = {key for word in _starting(self._words, max(words, key=len)) for key in self._by_word[word]}
        return _shortest(key for key in keys if all(f" {word}" in f" {key}" for word in words))

    def containing(self, key: str) -> list[str]:
        """The shortest keys that hold each of its words anywhere, for names written without spaces."""
        words = key.split()
        longest = max(words, key=len, default="")
        if key.isascii() and len(longest) < _SHORTEST_INSIDE:
            return []
        return _shortest(key for key in self._names if longest in key and all(word in key for word in words))

    def alike(self, key: str) -> list[str]:
        """The most alike first. One letter is half of many a name in Chinese characters."""
        cutoff = 50 if re.search("[\u4e00-\u9fff]", key) else 65 if len(key) < 5 else 70
        return [key for key, _, _ in process.extract(key, self._keys, scorer=fuzz.ratio, score_cutoff=cutoff)]

    def alike_each(self, keys: Iterator[str]) -> Iterator[list[str]]:
        """As `alike` but stricter, for thousands of keys. `cdist` lets go of the interpreter lock."""
        while some := list(islice(keys, _KEYS_AT_ONCE)):
            for scores in process.cdist(some, self._keys, scorer=fuzz.ratio, score_cutoff=80, dtype=np.uint8):
                found = sorted(np.flatnonzero(scores).tolist(), key=scores.__getitem__, reverse=True)
                yield [self._keys[at] for at in found[:5]]

    def respelled(self, key: str) -> str:
        """With each word that begins no known word changed to the nearest one."""

        def nearest(word: str) -> str:
            found = process.extractOne(word, self._words, scorer=OSA.distance, score_cutoff=len(word) // 4)
            return found[0] if found else word

        return " ".join(word if _starting(self._words, word) else nearest(word) for word in key.split())

    def one_edit_from(self, key: str, among: list[str] | None = None) -> list[str]:
        keys = self._maybe_one_edit_from(key) if among is None else among
        found = process.extract(key, keys, scorer=OSA.distance, score_cutoff=1, limit=MAX_FOUND)
        return [key for key, _, _ in found]

    def _maybe_one_edit_from(self, key: str) -> list[str]:
        """An edit either leaves the first letter, or makes one of a few keys."""
        edits = [key[1:], key[1::-1] + key[2:]]
        edits += [initial + rest for initial in self._initials for rest in (key, key[1:])]
        known = (one for one in edits if _unspaced(one) in self._names and one in _starting(self._keys, one))
        return sorted({*known, *_starting(self._keys, key[:1])})


def _unspaced(key: str) -> str:
    return key.replace(" ", "")


def _shortest(keys: Iterable[str]) -> list[str]:
    return sorted(keys, key=lambda key: (len(key), key))[:MAX_FOUND]


def _grouped(earlier: dict[str, tuple[T, ...]], pairs: Iterable[tuple[str, T]]) -> dict[str, tuple[T, ...]]:
    """Each server has a table, so this shares its strings, and makes tuples, which the collector skips."""
    groups = defaultdict(list)
    for key, value in pairs:
        groups[sys.intern(key)].append(value)
    return earlier | {key: (*earlier.get(key, ()), *values) for key, values in groups.items()}


def _starting(ordered: list[str], start: str) -> list[str]:
    return ordered[bisect_left(ordered, start) : bisect_left(ordered, start + chr(sys.maxunicode))]
