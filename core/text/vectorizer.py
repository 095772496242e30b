"""Turn texts into terms, many at once, by the tables that training learned. Serving uses it for notes.

A term is a lemma ("noodle"), a negated lemma ("not fresh") or a phrase ("happy hour", "mac and cheese").
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy.sparse as sp
from numpy.typing import NDArray

from core.arrays import Indices
from core.food.dishes import LONGEST_NAME, food_stems
from core.text.words import NOT, PAUSE, STOP, spell, split

Keys = NDArray[np.uint64]
"""Runs of up to four lemmas or spellings, each packed into one number."""

KEY_BITS = np.uint64(16)
MAX_SPELLINGS = 60_000  # so that an id fits in KEY_BITS
NEGATION_REACH = 3  # words after "not", of which the first that is no stop word is negated

_UNKNOWN = "?"  # a word that the tables lack
_MARKS = ("", _UNKNOWN, NOT, PAUSE, STOP)  # the first is never read, so that no key begins with a zero


@dataclass(frozen=True)
class Tokens:
    """Some texts' tokens, end to end. Each text ends in a STOP."""

    text: Indices
    spelling: Indices
    lemma: Indices


@dataclass
class Lemmatizer:
    """A lookup table from spellings to lemmas, and which lemmas are stop words."""

    lemma_of: dict[str, str]
    stop_words: list[str]

    def __post_init__(self) -> None:
        lemmas = self.lemma_of
        self.spellings = [*_MARKS, *lemmas]
        self.lemmas = list(dict.fromkeys([*_MARKS, *lemmas.values()]))
        self._spelling_ids = {spelling: at for at, spelling in enumerate(self.spellings)}
        self._lemma_ids = {lemma: at for at, lemma in enumerate(self.lemmas)}
        self._lemma_ids_by_spelling = np.array([self._lemma_ids[lemmas.get(s, s)] for s in self.spellings])
        empty = {*_MARKS, *self.stop_words}
        self._meaningful = np.array([lemma not in empty for lemma in self.lemmas])
        self._is_food = np.array([lemma in food_stems() for lemma in self.lemmas])

    def scan(self, texts: pl.Series) -> Tokens:
        lists = split(texts.fill_null("")).list.concat(pl.Series([[STOP]]))
        tokens = lists.explode(empty_as_null=False)
        distinct = tokens.unique()
        ids = [self._spelling_ids.get(spell(token), _MARKS.index(_UNKNOWN)) for token in distinct]
        spelling = np.array(ids, np.intp)[tokens.cast(pl.Enum(distinct)).to_physical().to_numpy()]
        text = np.repeat(np.arange(len(texts)), lists.list.len().to_numpy())
        return Tokens(text, spelling, self._lemma_ids_by_spelling[spelling])

    def candidates(self, scan: Tokens) -> Iterator[tuple[Indices, Keys]]:
        """Where anything that might be a term starts, and its key."""
        lemma = scan.lemma
        meaningful = self._meaningful[lemma]
        negated = self._negated(lemma, meaningful)
        yield negated, np.uint64(_MARKS.index(NOT)) << KEY_BITS | pack(lemma, negated, 1)
        meaningful[negated] = False
        starts = np.flatnonzero(meaningful)
        yield starts, pack(lemma, starts, 1)
        pairs = starts[meaningful[starts + 1]]
        yield pairs, pack(lemma, pairs, 2)
        starts = starts[self._is_food[lemma[starts]]]
        for length in range(2, LONGEST_NAME + 1):  # only dishes run past two words
            starts = starts[lemma[starts + length - 1] >= len(_MARKS)]
            if length > 2:
                names = starts[self._is_food[lemma[starts + length - 1]]]
                yield names, pack(lemma, names, length)

    def sentences(self, scan: Tokens) -> Indices:
        """The number of each token's sentence. "But" starts a new one."""
        return np.cumsum(scan.lemma == _MARKS.index(STOP))

    def lengths(self, scan: Tokens) -> Indices:
        """Words in each text."""
        is_word = (scan.lemma != _MARKS.index(STOP)) & (scan.lemma != _MARKS.index(PAUSE))
        return np.bincount(scan.text, is_word).astype(np.intp)

    def key(self, term: str) -> int:
        key = 0
        for lemma in term.split():
            key = key << int(KEY_BITS) | self._lemma_ids[lemma]
        return key

    def _negated(self, lemma: Indices, meaningful: NDArray[np.bool_]) -> Indices:
        reach, found = np.flatnonzero(lemma == _MARKS.index(NOT)), []
        for _ in range(NEGATION_REACH):
            reach = reach + 1
            found.append(reach[meaningful[reach]])
            reach = reach[~meaningful[reach] & (lemma[reach] >= len(_MARKS))]
        return np.concatenate(found)


@dataclass
class TermVectorizer:
    """Counts a fixed vocabulary of terms in texts."""

    lemmatizer: Lemmatizer
    terms: list[str]
    labels: list[str]
    """How people most often write each term: "fish tacos" for "fish taco"."""

    def __post_init__(self) -> None:
        self._ids = {term: at for at, term in enumerate(self.terms)}
        self._keys = pl.Series([self.lemmatizer.key(term) for term in self.terms], dtype=pl.UInt64)

    def find(self, words: Sequence[str]) -> int | None:
        """The term that these words are, each as `spell` gives it."""
        return self._ids.get(" ".join(self.lemmatizer.lemma_of.get(word, word) for word in words))

    def mentions(self, scan: Tokens) -> tuple[Indices, Indices]:
        """The token at which each mention starts, and its term."""
        starts, keys = map(np.concatenate, zip(*self.lemmatizer.candidates(scan), strict=True))
        ids = pl.int_range(len(self._keys), eager=True)
        terms = pl.Series(keys).replace_strict(self._keys, ids, default=-1).to_numpy()
        return starts[terms >= 0], terms[terms >= 0]

    def count(self, texts: Sequence[str] | pl.Series) -> sp.csr_array:
        """How often each text has each term."""
        scan = self.lemmatizer.scan(pl.Series(texts, dtype=pl.String))
        starts, terms = self.mentions(scan)
        ones = np.ones(len(terms), np.float32)
        return sp.csr_array((ones, (scan.text[starts], terms)), shape=(len(texts), len(self.terms)))


def pack(ids: Indices, starts: Indices, length: int) -> Keys:
    keys = ids[starts].astype(np.uint64)
    for step in range(1, length):
        keys = keys << KEY_BITS | ids[starts + step].astype(np.uint64)
    return keys


def unpack(key: int, names: Sequence[str]) -> str:
    rest, last = divmod(key, 1 << int(KEY_BITS))
    return f"{unpack(rest, names)} {names[last]}" if rest else names[last]
