"""Which places a question on the record is about. It keeps what is known apart from what is only likely."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import timedelta

import numpy as np

from core.arrays import Floats, Mask, floats
from core.filters import Filters, Part, Term
from core.food.chains import branches
from core.food.odds import diet_chances, price_chances
from core.food.profile import SIDELINE, ruled_out, sureness
from core.places.area import distance_km
from core.places.server_catalog import ServerCatalog
from core.question import Question
from core.ranking.cravings import MATCH
from core.services.mentions import Mention, Mentions, may_answer, may_be_told
from core.text.listing_index import named, stated, stated_or_typical

_SPARE_WORDS = 1
_LIKELY = 0.5  # the chance of a diet or a price from which a place is worth naming as a guess


@dataclass(frozen=True)
class Fit:
    listed: set[int]
    """The places whose listings say that they fit."""
    mentioned: dict[int, list[Mention]] = field(default_factory=dict)
    """The places that fit by a note or a tip."""
    likely: set[int] = field(default_factory=set)
    """The places that only their cuisine or kind suggests."""
    left_out: tuple[str, ...] = ()
    """Those of the question's other words that no note or tip has."""

    @property
    def known(self) -> set[int]:
        return self.listed | self.mentioned.keys()


def has_words(question: Question) -> bool:
    """Tell whether notes and tips can change which places fit."""
    return bool(may_answer(question.filters) or question.sought or question.other_words)


def fit(catalog: ServerCatalog, question: Question, mentions: Mentions) -> Fit:
    """Match every place, closed ones included. It belongs in a thread."""
    here, filters = catalog.places, question.filters
    recalled, left_out = _recalled(question, mentions)
    found = dict.fromkeys(recalled)

    def at(texts: Sequence[Mention]) -> Mask:
        return np.isin(here.ids, [text.place for text in texts])

    def of_term(term: Term) -> Mask:
        sure, likely = _listed(catalog, term)
        found.update(dict.fromkeys(texts := mentions.of(term.name) if may_be_told(term) else []))
        said = sure | at(texts)
        return np.array([sure, said, said | likely])

    # Each has three rows: what is listed, what is listed or mentioned, and all that may fit.
    tests = [np.array([sure, sure, sure | likely]) for sure, likely in _limits(catalog, filters)]
    if filters.wanted:
        tests.append(np.any([np.all(list(map(of_term, terms)), 0) for terms in filters.wanted], 0))
    tests += [of_term(Term(words)) for words in (*question.sought, *filters.features)]
    if recalled:
        tests.append(np.array([at([]), at(recalled), at(recalled)]))
    if question.among:
        tests.append(np.tile(np.isin(here.ids, list(map(catalog.redirect, question.among))), (3, 1)))
    fits = np.all([np.ones((3, len(here)), np.bool_), *tests], 0)
    listed, known, possible = (set(here.ids[row].tolist()) for row in fits)
    mentioned: dict[int, list[Mention]] = {}
    for text in (text for text in found if text.place in known):
        mentioned.setdefault(text.place, []).append(text)
    return Fit(listed, mentioned, possible - known, left_out)


def named_by(catalog: ServerCatalog, words: Sequence[str]) -> dict[int, list[str]]:
    """Return the places that have some of these words in their names, each with those words."""
    found: dict[int, list[str]] = {}
    for word in words:
        for place in catalog.places.ids[named(catalog.places, word)].tolist():
            found.setdefault(place, []).append(word)
    return {place: its for place, its in found.items() if len(words) <= len(its) + _SPARE_WORDS}


def _recalled(question: Question, mentions: Mentions) -> tuple[list[Mention], tuple[str, ...]]:
    """Find the notes and tips that have most of a question's other words, and the words that they lack.

    A sentence has words to spare, so one alone may be chance, and counts only beside few others.
    """
    words, shared = question.other_words, dict[Mention, list[str]]()
    for word in words:
        for text in mentions.of(word):
            shared.setdefault(text, []).append(word)
    for term in (term for terms in question.filters.wanted for term in terms if shared):
        for text in filter(shared.__contains__, mentions.of(term.name)):
            shared[text].append(term.name)
    most = max(map(len, shared.values()), default=0)
    if most < 2 and len(words) > _SPARE_WORDS + 1:
        return [], words
    best = [text for text in shared if len(shared[text]) == most]
    had = {word for text in best for word in shared[text]}
    return best, tuple(word for word in words if word not in had)


def _listed(catalog: ServerCatalog, term: Term) -> tuple[Mask, Mask]:
    """Tell which places are listed or named for a term, and which tend to have it."""
    here = catalog.places
    if term.restaurant:
        return (sure := branches(here, [term.name])), sure
    if term.like:
        return (sure := np.any([sureness(here, tag) > 0 for tag in term.like], 0)), sure
    sure = stated(here, term.name) >= np.float32(SIDELINE)
    return sure, sure if term.strict else stated_or_typical(here, term.name) >= MATCH


def _limits(catalog: ServerCatalog, filters: Filters) -> Iterator[tuple[Mask, Mask]]:
    """Give for each limit the places that are known to keep it, and those that likely do."""
    here = catalog.places

    def by_chance(chances: Floats) -> tuple[Mask, Mask]:
        return chances >= 1, chances >= _LIKELY

    for term in filters.avoided:
        yield by_chance(1 - (ruled_out(here, [term.name]) | named(here, term.name)).astype(np.float32))
    for diet in filters.diets:
        yield by_chance(diet_chances(here, diet))
    if Part.PRICE in filters.parts:
        bands = slice((filters.min_price or 1) - 1, filters.max_price)
        likely = price_chances(here)[:, bands].sum(1) >= _LIKELY
        yield likely & (here.prices > 0), likely
    if filters.within_km:
        near = filters.near
        km = distance_km(near.latitude, near.longitude, *here.coordinates) if near else catalog.distances
        yield by_chance((km <= filters.within_km).astype(np.float32))
    if at := filters.at or filters.until:
        stay = (filters.until or at) - at or timedelta(0)
        chances = catalog.open_times.open_for(here.suggestible, at, stay)
        yield by_chance(floats(np.nan_to_num(chances, nan=_LIKELY) * here.suggestible))
