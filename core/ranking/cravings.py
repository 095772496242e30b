"""How well each place fits a craving: by what its reviews praise, and else by what is listed of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.arrays import Floats, floats
from core.filters import Filters, Term
from core.food.dishes import Role, foods
from core.places.catalog import Catalog
from core.places.place import Place
from core.text.listing_index import NAMED, SUGGESTED, ListingIndex, labels_for, tags_of
from core.text.meanings import Kind, key_of, meanings
from core.text.model import TextModel
from core.text.words import words_of

MATCH = 0.2  # the least strength, of 1, at which a place is said to match a term

# All set by hand.
_HALF_STRENGTH = 0.05  # the excess share of reviews at which a rare term has a strength of a half
_MISSING_FLOOR = 0.1  # what is left of a place's fit for a term that it lacks
_DAMPING = 10  # reviews without the term, added to each place's, so that two of three count for little
_DISCOUNT = 0.8  # praise taken off each count: one review proves little
_LISTING_WEIGHT = 0.6  # of a listed fact at a place with no reviews; reviews cut it to a third
_OFF_LISTING = 0.5  # the worth of praise for a cuisine that the place is not listed under
_ADJECTIVE = 0.5  # the weight of a word that is neither a food nor a cuisine, beside 1 for those
_GOOD_FIT = 0.55  # of the best fit

# In stars.
_FIT_WEIGHT = 2.5  # for each factor of e in the fit
_POOR_FIT = 2.0  # so that taste hardly ever lifts a poor fit over a good one
_AVOIDED_WEIGHT, _MOOD_WEIGHT, _FEATURE_WEIGHT = 5.0, 1.5, 1.0


@dataclass(frozen=True)
class CravingEvidence:
    """What a place has of a craving, by how that is known."""

    praised: tuple[str, ...] = ()
    listed: tuple[str, ...] = ()
    """The place's own tags."""
    named: tuple[str, ...] = ()
    may_have: tuple[str, ...] = ()
    """Foods that its cuisine or kind only suggests."""
    may_be: tuple[str, ...] = ()
    """Tastes and moods, likewise."""


@dataclass(frozen=True)
class _TermMatch:
    """For one term or pair of them, each array has a value from 0 to 1 for every place in the catalog."""

    term: Term
    weight: float
    reviewed: Floats
    listed: Floats
    strength: Floats


class Craving:
    """The foods, tastes and moods of a request, scored on every place of a catalog.

    For each term, strength = 1 − (1 − reviewed) · (1 − listed). `reviewed` grows with the damped share of the
    place's reviews that praise the term, beyond its usual rate. `listed` is from the `ListingIndex`, and
    counts for less as reviews grow. The fit to several terms is their weighted geometric mean, so that having
    all of them beats excelling at one.
    """

    def __init__(self, catalog: Catalog, model: TextModel | None, filters: Filters) -> None:
        self._catalog, self._model, self._listings = catalog, model, ListingIndex(catalog)
        self._reviews = np.zeros(len(catalog), np.float32)
        if model:
            self._rows = model.places.rows(catalog.ids)
            self._reviews = floats(np.append(model.places.reviews, 0)[self._rows])
        self._listing_weight = (
            _LISTING_WEIGHT * _DAMPING / (_DAMPING + np.minimum(self._reviews, 2 * _DAMPING))
        )
        self._matches: list[_TermMatch] = []
        self.missing: list[str] = []
        """The wanted terms that no place has."""

        self.boost = np.zeros(len(catalog), np.float32)
        """In stars. Minus infinity for a place that is ruled out."""
        if filters.wanted:
            self.boost += np.max([self._wanted(terms) for terms in filters.wanted], 0)
        for term in filters.avoided:
            self.boost += self._avoided(term)
        for mood in filters.moods:
            self.boost += self._mood(mood)
        for feature in filters.features:
            self.boost += self._feature(feature)

    def why(self, place: Place) -> CravingEvidence:
        [row] = self._catalog.rows(np.array([place.id]))
        praised = [_spoken(found.term) for found in self._matches if found.reviewed[row] >= MATCH]
        said = {word for words in praised for word in words.split()}
        listed, named, may_have, may_be = [], [], [], []
        for found in self._matches:
            name = found.term.name
            if not found.listed[row] or not said.isdisjoint(_spoken(found.term).split()):
                continue
            if own := [
                tag for tag in tags_of(place) if tag in labels_for(name) or key_of(tag) == key_of(name)
            ]:
                listed.append(own[0])
            elif f" {' '.join(key_of(name))} " in f" {' '.join(key_of(place.name))} ":
                named.append(name)
            elif (
                quality := meanings().get((Kind.MOOD, name)) or meanings().get((Kind.TASTE, name))
            ) and not quality.noun:
                may_be.append(name)
            else:
                may_have.append(name)
        return CravingEvidence(*map(_longest_phrases, (praised, listed, named, may_have, may_be)))

    def _wanted(self, terms: Sequence[Term]) -> Floats:
        singles = [self._match(term, self._listed(term)) for term in terms]
        pairs = [
            self._match(pair, np.zeros_like(one.listed), np.minimum(one.listed, other.listed))
            for one, other in pairwise(singles)
            if self._term_id((pair := Term(f"{_spoken(one.term)} {_spoken(other.term)}")).name) is not None
        ]
        matches = [*singles, *pairs]
        self._matches += matches
        weights = [found.weight for found in matches]
        logs = [np.log(_MISSING_FLOOR + (1 - _MISSING_FLOOR) * found.strength) for found in matches]
        fit = np.average(logs, 0, weights)
        # "Spicy noodles" must have noodles.
        needed = [found for found in singles if found.weight == max(one.weight for one in singles)]
        has_any = np.max([np.maximum(found.reviewed, found.listed) for found in needed], 0) >= MATCH
        for found in singles:
            has_any &= (found.listed > 0) | (not found.term.strict)
        self.missing += [found.term.name for found in singles if found.strength.max(initial=0) == 0]
        if not has_any.any():
            return np.full_like(self.boost, -np.inf)
        fit -= fit[has_any].max()
        return floats(np.where(has_any, _FIT_WEIGHT * fit - _POOR_FIT * (fit < np.log(_GOOD_FIT)), -np.inf))

    def _avoided(self, term: Term) -> Floats:
        """A place that is listed or named for it is out. One that only tends to have it sinks."""
        listed = self._listed(term)
        mentioned, _ = self._reviewed(_spoken(term), praise=False)
        strength = 1 - (1 - mentioned) * (1 - listed * self._listing_weight)
        return floats(np.where(listed > SUGGESTED, -np.inf, _AVOIDED_WEIGHT * np.log1p(-strength)))

    def _mood(self, name: str) -> Floats:
        mood = meanings()[Kind.MOOD, name]
        unlikely = self._listings.suggested(mood.against)
        likely = np.maximum(
            self._listings.listed(name), self._listings.suggested(mood.suggests) * (unlikely == 0)
        )
        praised = self._praised(name, mood.praise, likely)
        return floats(_MOOD_WEIGHT * (1 - (1 - praised) * (1 - likely) - unlikely * (1 - praised) - 1))

    def _feature(self, name: str) -> Floats:
        """`fitting` counts the listing. Praise makes up for a listing that is silent."""
        listed = self._listings.listed(name)
        return _FEATURE_WEIGHT * self._praised(name, meanings()[Kind.FEATURE, name].praise, listed)

    def _praised(self, name: str, words: Iterable[str], listed: Floats) -> Floats:
        reviewed = np.max([self._reviewed(word)[0] for word in words or [name]], 0)
        self._matches.append(_TermMatch(Term(name), _ADJECTIVE, reviewed, listed, reviewed))
        return floats(reviewed)

    def _listed(self, term: Term) -> Floats:
        if term.strict:
            return floats(
                np.maximum(self._listings.listed(term.name), NAMED * self._listings.named(term.name))
            )
        return floats(np.maximum(self._listings.strength(term.name), self._listings.suggested(term.like)))

    def _match(self, term: Term, listed: Floats, implied: Floats | None = None) -> _TermMatch:
        """`implied` is for a pair of terms, which no listing has as such."""
        reviewed, disliked = self._reviewed(_spoken(term))
        listed = listed * (1 - disliked)  # a pizzeria whose pizza is disliked does not fit "pizza"
        key = key_of(term.name)
        head = foods().get(" ".join(key)) or foods().get("".join(key[-1:]))
        substantial = head is not None and head.role is not Role.MODIFIER
        listing_weight = self._listing_weight
        if term.strict or (not substantial and self._listings.listed(term.name).any()):
            # Praise for its Italian beef does not make a burger bar Italian.
            reviewed = reviewed * np.where(listed > 0, 1, 0 if term.strict else _OFF_LISTING)
            # Nor is a trattoria less Italian for reviews that do not say so.
            listing_weight, substantial = np.full_like(listed, _LISTING_WEIGHT), True
        strength = 1 - (1 - reviewed) * (1 - (listed if implied is None else implied) * listing_weight)
        return _TermMatch(term, 1 if substantial else _ADJECTIVE, reviewed, listed, strength)

    def _reviewed(self, words: str, *, praise: bool = True) -> tuple[Floats, Floats]:
        """How much each place's reviews praise the words, or just use them, and 1 where most complain."""
        term_id = self._term_id(words)
        if not self._model or term_id is None:
            return np.zeros_like(self._reviews), np.zeros_like(self._reviews)
        places, term_counts = self._model.index.of(term_id)
        mentions, praises, complaints = term_counts.T
        counts = np.zeros(len(self._model.places.ids) + 1, np.float32)
        counts[places] = praises - complaints if praise else mentions
        counts, usual = counts[self._rows], self._model.index.rates[term_id]
        excess = np.maximum((counts - _DISCOUNT) / (self._reviews + _DAMPING) - usual / 2, 0)
        return excess / (excess + _HALF_STRENGTH + 2 * usual), floats(counts < 0)

    def _term_id(self, words: str) -> int | None:
        return self._model.vectorizer.find([word.text for word in words_of(words)]) if self._model else None


def _spoken(term: Term) -> str:
    return term.typed or term.name


def _longest_phrases(phrases: list[str]) -> tuple[str, ...]:
    """Without those that are part of another: "fish tacos" says "tacos"."""
    phrases = list(dict.fromkeys(phrases))
    return tuple(one for one in phrases if sum(f" {one} " in f" {other} " for other in phrases) == 1)
