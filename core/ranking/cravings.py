"""How well each place fits the words of a request: by its reviews, its listing and the words' meaning."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.arrays import Floats, Mask, floats
from core.filters import Filters, Term
from core.food.chains import branches
from core.food.dishes import ingredient_named
from core.food.profile import SIDELINE, may_serve, profile_of, ruled_out, sureness
from core.food.taxonomy import concept, lineage, spell_cuisine
from core.places.catalog import Catalog
from core.places.features import FEATURES
from core.places.place import Place
from core.ranking import weights
from core.ranking.meaning import MeaningIndex
from core.ranking.weights import Weight
from core.text.listing_index import is_dish, is_food, named, stated, stated_or_typical
from core.text.model import TextModel
from core.text.words import words_of

MATCH = 0.2  # the least strength, of 1, at which a place is said to match a term


@dataclass(frozen=True)
class CravingEvidence:
    """What a place has of a craving, by how that is known."""

    praised: tuple[str, ...] = ()
    listed: tuple[str, ...] = ()
    """The place's own tags."""
    named: tuple[str, ...] = ()
    may_have: tuple[str, ...] = ()
    """Foods that its cuisine or kind only suggests."""
    only_close: bool = False
    """It has nothing that was wanted, and is only close in meaning."""


@dataclass(frozen=True)
class _TermMatch:
    """For one term or pair of them, each array has a value from 0 to 1 for every place in the catalog."""

    term: Term
    weight: float
    reviewed: Floats
    listed: Floats
    strength: Floats


class Craving:
    """The words of a request, scored on every place of a catalog.

    For each wanted term, strength = 1 − (1 − reviewed) · (1 − listed). `reviewed` grows with the damped share
    of the place's reviews that praise the term, beyond its usual rate. `listed` counts for less as reviews
    grow. The fit to several terms is their weighted geometric mean, so that having all of them beats
    excelling at one. The description, and whatever no listing answers, is compared by meaning.
    """

    def __init__(
        self,
        catalog: Catalog,
        model: TextModel | None,
        filters: Filters,
        meanings: MeaningIndex | None = None,
    ) -> None:
        self._catalog, self._model, self._meanings = catalog, model, meanings
        self._reviews = nothing = np.zeros(len(catalog), np.float32)
        if model:
            self._rows = model.places.rows(catalog.ids)
            self._reviews = floats(np.append(model.places.reviews, 0)[self._rows])
        self._listing_weight = (
            weights.LISTED_STRENGTH
            * weights.REVIEW_DAMPING
            / (weights.REVIEW_DAMPING + np.minimum(self._reviews, 2 * weights.REVIEW_DAMPING))
        )
        self._matches: list[_TermMatch] = []
        self.missing: list[str] = []
        """The wanted terms that no place has."""

        self.allowed: Mask = ~branches(catalog, filters.besides) if filters.besides else nothing == 0
        """The places that the request does not rule out."""
        self.fits: Mask = np.full(len(catalog), not filters.wanted)
        """The places that have something that is wanted, or may. Any other is a guess from meaning."""
        fit = np.max([self._fit(terms) for terms in filters.wanted] or [nothing], 0)
        meaning_share = weights.MEANING_BESIDE_FACTS if filters.near or filters.diets else 1
        self.terms = (
            Weight.FOOD_MATCH(fit)
            + Weight.POOR_MATCH(fit < np.log(weights.GOOD_MATCH))
            + Weight.AVOIDED(sum(map(self._avoided, filters.avoided), nothing))
            + Weight.MOOD(sum(map(self._mood, filters.moods), nothing))
            + Weight.PRAISED_FEATURE(sum(map(self._feature, filters.features), nothing))
            + Weight.MEANING(self._meaning(filters) * meaning_share)
        )
        terms = [term for terms in filters.wanted for term in terms]
        self.may_guess = bool(meanings) and not any(term.strict or term.restaurant for term in terms)
        """Whether places that do not fit may follow those that do."""

    def count_as_known(self, has_food: Mask, has_wish: Mask) -> None:
        """Take someone's word for it that these places have what is wanted, or else what is wished for."""
        self.fits |= has_food
        if self.missing and has_food.any():  # no listing has the word, so its meaning is a poor guide
            self.missing, self.may_guess = [], False
        for weight in (Weight.FOOD_MATCH, Weight.POOR_MATCH):
            self.terms = weight.waived(self.terms, has_food)
        for weight in (Weight.MOOD, Weight.MEANING):
            self.terms = weight.waived(self.terms, has_food | has_wish)

    def why(self, place: Place) -> CravingEvidence:
        [row] = self._catalog.rows(np.array([place.id]))
        praised = [found.term.name for found in self._matches if found.reviewed[row] >= MATCH]
        said = {word for words in praised for word in words.split()}
        listed, in_name, may_have, profile = [], [], [], profile_of(place)
        for found in self._matches:
            name = found.term.name
            if not found.listed[row] or found.term.restaurant or not said.isdisjoint(name.split()):
                continue
            asked = set(map(spell_cuisine, found.term.like or [name]))
            if own := [tag for tag in (*profile.listed, *place.features) if asked.intersection(lineage(tag))]:
                listed.append(own[0])
            elif found.listed[row] >= SIDELINE or not asked.isdisjoint(profile.tags):
                in_name.append(next((tag for tag in found.term.like if tag in profile.tags), name))
            else:
                may_have.append(name)
        phrases = map(_longest_phrases, (praised, listed, in_name, may_have))
        return CravingEvidence(*phrases, only_close=not self.fits[row])  # type: ignore[misc, arg-type]

    def _fit(self, terms: Sequence[Term]) -> Floats:
        """Give the log of each place's fit to all these terms, over the best fit."""
        singles = [self._match(term, self._listed(term)) for term in terms]
        pairs = [
            self._match(pair, np.zeros_like(one.listed), np.minimum(one.listed, other.listed))
            for one, other in pairwise(singles)
            if self._term_id((pair := Term(f"{one.term.name} {other.term.name}")).name) is not None
        ]
        matches = [*singles, *pairs]
        self._matches += matches
        logs = [
            np.log(weights.MISSING_FLOOR + (1 - weights.MISSING_FLOOR) * found.strength) for found in matches
        ]
        fit = np.average(logs, 0, [found.weight for found in matches])
        # "Spicy noodles" must have noodles.
        needed = [found for found in singles if found.weight == max(one.weight for one in singles)]
        has_any = np.max([np.maximum(found.reviewed, found.listed) for found in needed], 0) >= MATCH
        for found in singles:
            has_any &= (found.listed > 0) | (not found.term.strict)
        self.fits |= has_any
        self.missing += [found.term.name for found in needed if found.strength.max(initial=0) == 0]
        least = np.log(weights.MISSING_FLOOR)
        return floats(np.where(has_any, fit - fit[has_any].max(initial=least), least))

    def _avoided(self, term: Term) -> Floats:
        """Rule out the places that are listed or named for it, and sink those that only tend to have it."""
        if term.restaurant:
            self.allowed &= ~branches(self._catalog, [term.name])
            return np.zeros_like(self._reviews)
        self.allowed &= ~ruled_out(self._catalog, [term.name])
        if is_food(term.name):
            self.allowed &= ~named(self._catalog, term.name)
        mentioned, _ = self._reviewed(term.name, praise=False)
        likely = np.maximum(may_serve(self._catalog, term.name), stated(self._catalog, term.name))
        return floats(-np.log((1 - mentioned) * (1 - likely * self._listing_weight)))

    def _mood(self, words: str) -> Floats:
        listed = stated_or_typical(self._catalog, words)
        if self._meanings and all(map(self._meanings.encoder.is_word, words.split())):
            listed = listed * ~named(self._catalog, words)  # "a glass of red" asks for no Red Lantern
        strength = 1 - (1 - self._praised(words, [words], listed)) * (1 - listed * self._listing_weight)
        return floats(strength - strength.max(initial=0))

    def _feature(self, name: str) -> Floats:
        """Score praise of a feature, which makes up for a silent listing. `fitting` counts the listing."""
        listed = floats(self._catalog.with_feature(name))
        return self._praised(name, [name, *FEATURES.get(name, ())], listed)

    def _meaning(self, filters: Filters) -> Floats:
        """Compare every place with the description. Foods alone order only the places not known for them."""
        foods_ = [word for terms in filters.wanted for term in terms for word in term.like or [term.name]]
        described = filters.description or ", ".join(filters.moods)
        against = [term.name for term in filters.avoided if not (term.restaurant or is_food(term.name))]
        qualified = described or any(not is_food(word) for word in foods_)
        similarity = np.zeros_like(self._reviews)
        if self._meanings and (words := " ".join([described, *foods_, *filters.features]).strip()):
            similarity += self._meanings.similarity(self._catalog, words)
        if self._meanings and against and len(self._catalog):
            # Only closeness counts: the place that is least like "greasy" is not thereby a good one.
            closeness = self._meanings.similarity(self._catalog, ", ".join(against))
            similarity -= np.maximum(closeness - np.median(closeness), 0)
        if foods_ and not (qualified or against):
            known = np.max([found.listed for found in self._matches], 0) >= SIDELINE
            similarity[known] = similarity.max(initial=0)
        if filters.features and not (foods_ or described or against):  # a guess for the silent listings
            known = np.all([self._catalog.with_feature(name) for name in filters.features], 0)
            similarity[known] = similarity.max(initial=0)
            similarity *= weights.MEANING_BESIDE_FACTS
        return floats(similarity - similarity.max(initial=-1))

    def _praised(self, name: str, words: Iterable[str], listed: Floats) -> Floats:
        reviewed = np.max([self._reviewed(word)[0] for word in words], 0)
        self._matches.append(_TermMatch(Term(name), weights.ADJECTIVE_SHARE, reviewed, listed, reviewed))
        return floats(reviewed)

    def _listed(self, term: Term) -> Floats:
        if term.restaurant:
            return floats(branches(self._catalog, [term.name]))
        if term.like:
            return floats(np.mean([sureness(self._catalog, tag) for tag in term.like], 0))
        return (stated if term.strict else stated_or_typical)(self._catalog, term.name)

    def _match(self, term: Term, listed: Floats, implied: Floats | None = None) -> _TermMatch:
        """`implied` is for a pair of terms, which no listing has as such."""
        reviewed, disliked = self._reviewed("" if term.restaurant else term.name)
        listed = listed * (1 - disliked)  # a pizzeria whose pizza is disliked does not fit "pizza"
        listing_weight = self._listing_weight
        is_label = term.strict or term.restaurant or term.like or concept(term.name)
        if term.strict or (is_label and not is_dish(term.name)):
            # Praise for its Italian beef does not make a burger bar Italian.
            reviewed = reviewed * np.where(listed > 0, 1, 0 if term.strict else weights.OFF_LISTING_PRAISE)
            # Nor is a trattoria less Italian for reviews that do not say so.
            listing_weight = np.full_like(listed, weights.LISTED_STRENGTH)
        strength = 1 - (1 - reviewed) * (1 - (listed if implied is None else implied) * listing_weight)
        substantial = is_label or is_dish(term.name) or ingredient_named(term.name)
        return _TermMatch(term, 1 if substantial else weights.ADJECTIVE_SHARE, reviewed, listed, strength)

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
        excess = np.maximum(
            (counts - weights.PRAISE_DISCOUNT) / (self._reviews + weights.REVIEW_DAMPING) - usual / 2, 0
        )
        return excess / (excess + weights.HALF_STRENGTH_SHARE + 2 * usual), floats(counts < 0)

    def _term_id(self, words: str) -> int | None:
        return self._model.vectorizer.find([word.text for word in words_of(words)]) if self._model else None


def _longest_phrases(phrases: list[str]) -> tuple[str, ...]:
    """Drop the phrases that are part of another: "fish tacos" says "tacos"."""
    phrases = list(dict.fromkeys(phrases))
    return tuple(one for one in phrases if sum(f" {one} " in f" {other} " for other in phrases) == 1)
