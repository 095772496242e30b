"""How well each place fits a craving: by what its reviews praise, and else by what is listed of it."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.errors import DinecastError
from core.places.catalog import Catalog
from core.text.facts import TYPICAL, Facts
from core.text.foods import Role, foods
from core.text.model import Floats, TextModel
from core.text.wishes import Thing, Wish, wishes_in
from core.text.words import Word

LONGEST_CRAVING = 300  # characters
MATCH = 0.2  # the least strength, of 1, at which a place is said to have a thing

_LACKING = 0.1  # what is left of a place's fit for a thing that it lacks
_DOUBT = 10  # silent reviews added to each place's, so that two fans of three are not yet a rave
_HEARSAY = 0.8  # praise taken off each count: one review proves little
_LISTING = 0.6  # the strength of a listed fact at a place with no reviews; reviews cut it to a third
_OFF_LISTING = 0.5  # the worth of praise for a cuisine that the place is not listed under
_ADJECTIVE = 0.5  # the weight of a word that is neither a food nor a cuisine, beside 1 for those


@dataclass(frozen=True)
class Evidence:
    """For one thing or phrase, a strength from 0 to 1 for each place in the catalog."""

    words: str
    weight: float
    reviewed: Floats
    listed: Floats
    strength: Floats


@dataclass(frozen=True)
class Fit:
    score: Floats
    """For each place in the catalog; 0 where it has nothing that was wanted."""
    wanted: tuple[Evidence, ...]
    unknown: tuple[str, ...]

    def reasons(self, row: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The words that this place's reviews praise, and the others that its listing matches."""
        praised = [found.words for found in self.wanted if found.reviewed[row] >= MATCH]
        said = {word for words in praised for word in words.split()}
        listed = [
            found.words for found in self.wanted if found.listed[row] and said.isdisjoint(found.words.split())
        ]
        return _fullest(praised), _fullest(listed)


class Cravings:
    def __init__(self, catalog: Catalog, model: TextModel | None, facts: Facts) -> None:
        self._model, self._facts = model, facts
        self._reviews = np.zeros(len(catalog), np.float32)
        if model:
            self._rows = model.places.rows(catalog.ids)
            self._reviews = np.append(model.places.reviews, 0)[self._rows].astype(np.float32)
        self._listing = _LISTING * _DOUBT / (_DOUBT + np.minimum(self._reviews, 2 * _DOUBT))

    def fit(self, craving: str) -> Fit:
        """The geometric mean over the wishes, so that having all of them beats excelling at one."""
        if len(craving) > LONGEST_CRAVING:
            raise DinecastError(f"A craving can be up to {LONGEST_CRAVING} characters long.")
        wishes = wishes_in(craving)
        if not wishes:
            raise DinecastError("Say what you crave, such as: spicy noodles and a quiet patio.")
        wanted: list[Evidence] = []
        fits, unknown, score = [], [], np.ones_like(self._reviews)
        for wish in wishes:
            evidence, missed = self._weigh(wish)
            unknown += missed
            if evidence and wish.wanted:
                wanted += evidence
                logs = [np.log(_LACKING + (1 - _LACKING) * found.strength) for found in evidence]
                weights = [found.weight for found in evidence]
                fits.append((np.average(logs, 0, weights), max(weights)))
            elif evidence:
                # "No pizza" rules a place out, and "not spicy" only counts against it.
                firmness = max(found.weight for found in evidence)
                score *= (1 - firmness * np.min([found.strength for found in evidence], 0)) ** (2 * firmness)
        if fits:
            logs, weights = map(list, zip(*fits, strict=True))
            has_any = np.max([np.maximum(found.reviewed, found.listed) for found in wanted], 0) >= MATCH
            score *= np.exp(np.average(logs, 0, weights)) * has_any
        elif any(wish.wanted for wish in wishes):
            score *= 0
        return Fit(score, tuple(wanted), tuple(dict.fromkeys(unknown)))

    def _weigh(self, wish: Wish) -> tuple[list[Evidence], list[str]]:
        """Evidence for each thing and each known pair of them, and the words that nothing matches."""
        found, unknown = [], []
        for typed in wish.things:
            thing = self._mended(typed)
            evidence = self._evidence(thing, self._facts.strength(thing.key), wish.wanted)
            if evidence.strength.any():
                found.append((thing, evidence))
            else:
                unknown.append(typed.typed)
        pairs = [
            self._evidence(pair, np.minimum(one.listed, other.listed), wish.wanted)
            for (first, one), (second, other) in pairwise(found)
            if self._term(pair := Thing(first.words + second.words)) is not None
        ]
        return [evidence for _, evidence in found] + pairs, unknown

    def _evidence(self, thing: Thing, listed: Floats, wanted: bool) -> Evidence:
        reviewed = np.zeros_like(self._reviews)
        trust = self._listing if wanted else np.where(listed > TYPICAL, 1, self._listing)
        term = self._term(thing)
        if self._model and term is not None:
            places, tallies = self._model.index.of(term)
            mentions, praise, complaints = tallies.T
            # To be avoided, it is enough that people speak of it.
            counts = np.zeros(len(self._model.places.ids) + 1, np.float32)
            counts[places] = praise - complaints if wanted else mentions
            counts, usual = counts[self._rows], self._model.index.rates[term]
            excess = np.maximum((counts - _HEARSAY) / (self._reviews + _DOUBT) - usual / 2, 0)
            reviewed = excess / (excess + 0.05 + 2 * usual)
            listed = listed * (counts >= 0)  # a pizzeria whose pizza is disliked does not fit "pizza"
        head = foods().get(thing.key) or foods().get(thing.words[-1].stem)
        substantial = head is not None and head.role is not Role.MODIFIER
        if not substantial and self._facts.is_cuisine(thing.key):
            # Praise for its Italian beef does not make a burger bar Italian.
            reviewed, substantial = reviewed * np.where(listed > 0, 1, _OFF_LISTING), True
        strength = 1 - (1 - reviewed) * (1 - listed * trust)
        return Evidence(thing.typed, 1 if substantial else _ADJECTIVE, reviewed, listed, strength)

    def _term(self, thing: Thing) -> int | None:
        return self._model.reader.find([word.text for word in thing.words]) if self._model else None

    def _mended(self, thing: Thing) -> Thing:
        """ "Burito" is "burrito", unless some place is named so."""
        if self._term(thing) is not None or thing.key in foods() or self._facts.strength(thing.key).any():
            return thing
        near = self._facts.nearest(thing.key)
        return Thing((Word(thing.typed, near, near),)) if near else thing


def _fullest(phrases: list[str]) -> tuple[str, ...]:
    """Without those that are part of another: "fish tacos" says "tacos"."""
    phrases = list(dict.fromkeys(phrases))
    return tuple(one for one in phrases if sum(f" {one} " in f" {other} " for other in phrases) == 1)
