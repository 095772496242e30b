"""Find a place from the name that someone typed."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from types import MappingProxyType

from core.places.addresses import closest
from core.places.catalog import Catalog
from core.places.confidence import Confidence, Evidence
from core.places.name_table import MAX_FOUND, Name, NameTable
from core.places.place import Place
from core.places.spelling import NAMES_CACHED, accents_differ, fold, spell, spell_name, spelled_out

_NUMBERS = dict(
    zip(("one", "two", "three", "four", "five", "six", "seven", "eight", "nine"), "123456789", strict=True)
)
_BRANCH = re.compile(r",| @ | at | on | in | [-–—·] ", re.IGNORECASE)
_SHORT_WORD, _LONG_WORD, _LONG_NAME = 5, 10, 9  # letters


@dataclass(frozen=True)
class Match:
    confidence: Confidence = Confidence.NONE
    places: tuple[Place, ...] = ()  # likeliest first

    def only(self, at_least: Confidence) -> Place | None:
        return self.places[0] if len(self.places) == 1 and self.confidence >= at_least else None

    def varied(self, count: int) -> tuple[Place, ...]:
        """Give the likeliest few, with a place of each name before a chain's further branches."""
        firsts = {place.name: place for place in reversed(self.places)}
        chosen = sorted(self.places, key=lambda place: firsts[place.name] is not place)[:count]
        return tuple(sorted(chosen, key=self.places.index))

    def preferring_open(self) -> "Match":
        """Drop the closed branches of a name that has an open one, so that nobody has to choose."""
        still_open = {_key(place.name) for place in self.places if not place.closed}
        kept = tuple(place for place in self.places if not (place.closed and _key(place.name) in still_open))
        return Match(self.confidence, kept) if self.confidence >= Confidence.SURE else self


@lru_cache(maxsize=1024)  # small, since this also sees whatever members type or upload
def _key(name: str) -> str:
    return _key_of_spelled(spell(name)) or name.strip()


@lru_cache(maxsize=NAMES_CACHED)
def _keys(name: str) -> tuple[str, ...]:
    """Give a place's key, and the one that keeps "the" and "five" if it differs, for their typos."""
    key = _key_of_spelled(spelled := spell_name(name)) or name.strip()
    return (key, spelled) if spelled and spelled != key else (key,)


def _key_of_spelled(spelled: str) -> str:
    words = [_NUMBERS.get(word, word) for word in spelled.split()]
    return " ".join(words[1:] if words[1:] and words[0] == "the" else words)


def names_of(places: Iterable[Place]) -> list[Name]:
    return [(name, place.id) for place in places for name in (place.name, *place.other_names)]


@dataclass
class Spellings:
    """The tables behind a search. They are slow to fill, and quick to add a few names to."""

    written: NameTable = field(default_factory=lambda: NameTable(_keys))
    romanized: NameTable = field(default_factory=lambda: NameTable(lambda name: _keys(fold(name))))
    """Of the names in other scripts. Many names share a transliteration, so it only gives guesses."""

    def extended(self, names: Sequence[Name]) -> "Spellings":
        accented = [(name, id_) for name, id_ in names if not name.isascii()]
        plain = [(spelled_out(name), id_) for name, id_ in accented if spelled_out(name) != name.lower()]
        other_scripts = (name for name in accented if not _keys(name[0])[0].isascii())
        return Spellings(self.written.extended([*names, *plain]), self.romanized.extended(other_scripts))


class NameIndex:
    def __init__(
        self,
        places: Catalog,
        spellings: Spellings,
        merged: Mapping[Place, int] = MappingProxyType({}),
        *,
        with_removed: bool = False,
    ) -> None:
        """The names of a `merged` duplicate lead to the place with the id that it maps to."""
        self.spellings, self._places, self._merged, self._with_removed = (
            spellings,
            places,
            merged,
            with_removed,
        )
        self._duplicates = {duplicate.id: duplicate for duplicate in merged}

    def among(self, place_ids: Collection[int]) -> "NameIndex":
        places = [self._places[id_] for id_ in sorted(place_ids) if id_ in self._places]
        places += [duplicate for duplicate, into in self._merged.items() if into in place_ids]
        return NameIndex(
            self._places, Spellings().extended(names_of(places)), self._merged, with_removed=True
        )

    def find(self, typed: str, *, exactly: bool = False) -> Match:
        """Search for a name, or a name and then a street or town to tell a chain's branches apart."""
        by_name = self.exact if exactly else self._by_name
        return self._find(typed, by_name(typed), by_name)

    def find_all(self, names: Sequence[str]) -> Iterator[Match]:
        """Search as `find` does for each name, but far quicker where it fails, and with fewer guesses."""
        alike = self.spellings.written.alike_each(map(_key, names))
        for name, keys in zip(names, alike, strict=True):
            yield self._find(name, self._by_name(name, keys), self.exact)

    def _find(self, typed: str, match: Match, find_chain: Callable[[str], Match]) -> Match:
        splits = [(typed[: at.start()], typed[at.end() :]) for at in _BRANCH.finditer(typed)][::-1]
        if match.confidence >= Confidence.SURE or not splits:
            return match
        name, where = next((split for split in splits if self.exact(split[0]).places), splits[0])
        chain = find_chain(name)
        if chain.confidence >= match.confidence and (there := closest(where, chain.places)):
            return Match(chain.confidence, tuple(there))
        if match.confidence > Confidence.POSSIBLE or not chain.places:
            return match
        return Match(Confidence.POSSIBLE, tuple(dict.fromkeys(match.places[:2] + chain.places)))

    def exact(self, typed: str) -> Match:
        """Find the places of this very name, but for case, spaces, punctuation and accents left off."""
        names = self.spellings.written.names([_key(typed)])
        return self._match(Confidence.CERTAIN, (name for name in names if not accents_differ(typed, name[0])))

    def inside(self, typed: str) -> Match:
        """Guess at the longest exact names among these words: "how about Mother?"."""
        words = typed.split()
        for length in range(len(words) - 1, 0, -1):
            runs = (" ".join(words[at : at + length]) for at in range(len(words) - length + 1))
            if places := dict.fromkeys(place for run in runs for place in self.exact(run).places):
                return Match(Confidence.POSSIBLE, tuple(places))
        return Match()

    def with_words(self, typed: str) -> tuple[Place, ...]:
        """Give the places with the shortest names in which each of these words begins a word."""
        table = self.spellings.written
        return self._match(Confidence.LIKELY, table.names(table.with_words(_key(typed)))).places

    def complete(self, typed: str) -> list[Place]:
        """Suggest places for a name that is still being typed."""
        key, table = _key(typed), self.spellings.written
        keys = table.starting(key)
        if len(keys) < MAX_FOUND:
            keys += table.with_words(key) + table.containing(key)
        return list(self._match(Confidence.LIKELY, table.names(keys)).places or self.find(typed).places)[
            :MAX_FOUND
        ]

    def _by_name(self, typed: str, alike: list[str] | None = None) -> Match:
        """`alike` has the keys like it, if they are known, and saves every pass over all the names."""
        key, table = _key(typed), self.spellings.written
        if not key:
            return Match()
        if (exact := self.exact(typed)).places:
            return exact
        parts = table.with_words(key) + ([] if key.isascii() or alike is not None else table.containing(key))
        near = table.one_edit_from(key, alike)
        # A slip may happen to leave part of another name, so the names that it may be of are offered too.
        names = table.names([key, *parts[:2], *near, *parts])
        if parts:
            return self._match(Confidence.LIKELY, names)
        if len(near) == 1 and (confidence := _typo(key, near[0], table).confidence) > Confidence.POSSIBLE:
            other_accents = any(accents_differ(typed, name) for name, _ in names)
            return self._match(Confidence.LIKELY if other_accents else confidence, names)
        return self._match(
            Confidence.POSSIBLE, names + (self._guesses(typed) if alike is None else table.names(alike))
        )

    def _guesses(self, typed: str) -> list[Name]:
        key, written = _key(typed), self.spellings.written
        sound, romanized = _key(fold(typed)), self.spellings.romanized
        return [
            *romanized.names([sound]),
            *written.names([sound, *written.with_words(written.respelled(key))[:3]]),
            *written.names(written.containing(key)[:3] + written.alike(key)),
            *romanized.names(romanized.with_words(sound) + romanized.alike(sound)),
        ]

    def _match(self, confidence: Confidence, names: Iterable[Name]) -> Match:
        """Look up the names' places. The confidence falls if none of the names is a place's main one."""
        limits = []
        for name, id_ in names:
            duplicate = self._duplicates.get(id_)
            place = self._places[self._merged[duplicate] if duplicate else id_]
            if self._with_removed or not place.removed:
                limits.append((_role_of(name, duplicate or place).confidence, place.id))
        confidence = min(confidence, max((limit for limit, _ in limits), default=Confidence.NONE))
        ids = dict.fromkeys(id_ for limit, id_ in limits if limit >= min(confidence, Confidence.LIKELY))
        return Match(confidence, tuple(self._places[id_] for id_ in ids))


def _role_of(name: str, place: Place) -> Evidence:
    """Weigh a hit on one of a place's names.

    Mappers give other names as loose as "Fish & Chips", and a former one may be an earlier tenant's. The
    English name that cards show beside one in another script is as good as that one.
    """
    if not place.other_names or (name := spelled_out(name)) in map(
        spelled_out, (place.name, place.latin_name)
    ):
        return Evidence.SAME_NAME
    if name in map(spelled_out, place.former_names):
        return Evidence.LOOKS_ALIKE
    return Evidence.SECOND_NAME if name in map(spelled_out, place.other_names) else Evidence.SAME_NAME


def _typo(typed: str, name: str, table: NameTable) -> Evidence:
    """Weigh whether the one key is the other mistyped, given that they are one edit apart.

    Words a letter apart are often two names: Dozo and Dojo, Rita's and Rito's, Roberto's and Rolberto's.
    Only two letters swapped, or one dropped or added inside a long word, is taken as obvious.
    """
    pairs = zip(typed.split(), name.split(), strict=False)
    said, word = next((pair for pair in pairs if pair[0] != pair[1]), ("", ""))
    if not ((said + word).isalpha() and word.isascii()) or len(word) < _SHORT_WORD or table.has_word(said):
        return Evidence.LOOKS_ALIKE
    if len(said) == len(word):
        sure = sorted(said) == sorted(word) and len(name) >= _LONG_NAME
    else:
        sure = len(word) >= _LONG_WORD and (said[:2], said[-2:]) == (word[:2], word[-2:])
    return Evidence.OBVIOUS_TYPO if sure else Evidence.RESPELLED
