"""How close each place is in meaning to some words, by the sentence encoder."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from itertools import cycle, islice

import numpy as np
from scipy.special import softmax

from core.arrays import Floats, floats, unit
from core.food.profile import Profile, profile_of
from core.food.taxonomy import concepts
from core.places.catalog import Catalog
from core.places.columns import Column
from core.places.place import Place
from core.ranking import weights
from core.text.embeddings import Embeddings, key_of

_UNDESCRIBED = "A sit-down restaurant with table service for lunch or dinner."
_CLAUSE_END = re.compile(r"[:;]|,? for (?=a|the|when|those)")
_SLOTS = 6  # sentences for each place. One, two or three fill them evenly
_BATCH = 128  # listings, between which the embedding of a catalog can stop


def listing_text(place: Place) -> str:
    return f"{place.name}: {', '.join(filter(None, [*place.cuisines, place.kind]))}"


@cache
def _sentences() -> dict[str, int]:
    """Number the taxonomy's sentences."""
    distinct = dict.fromkeys([_UNDESCRIBED, *(each.about for each in concepts().values() if each.about)])
    return {sentence: number for number, sentence in enumerate(distinct)}


@lru_cache(maxsize=50_000)
def _sentences_of(profile: Profile) -> tuple[int, ...]:
    own = [_sentences()[each.about] for each in profile.concepts if each.about]
    return tuple(islice(cycle(own or [0]), _SLOTS))


_SENTENCES = Column(lambda place: _sentences_of(profile_of(place)), (np.int16, _SLOTS))
_LISTING_KEY = Column(lambda place: key_of(listing_text(place)), np.uint64)


class QueryExpander:
    """Moves a request's vector towards what suits the situations that it is like, from `situations.toml`.

    Each situation pulls with a softmax of the request's cosine with its examples' mean. The softmax has one
    more choice, of no situation, so a request that is like none stays where it is.
    """

    def __init__(self, embeddings: Embeddings) -> None:
        table = tomllib.loads(files(__package__).joinpath("situations.toml").read_text("utf-8"))
        examples = [embeddings.embed([suits, *said]) for suits, said in table.items()]
        usual = np.concatenate(examples).mean(0)
        [self._usual] = unit([usual])
        self._situations = unit([own.mean(0) - usual for own in examples])
        suits = np.array([own[0] for own in examples])
        self._suits = suits - weights.SUITS_CENTRING * suits.mean(0)

    def expand(self, query: Floats) -> Floats:
        pulls = softmax(
            np.append(self._situations @ query, weights.NO_SITUATION) / weights.SITUATION_TEMPERATURE
        )[:-1]
        shared = (query @ self._usual) * self._usual  # what all requests say: "I want to eat"
        return floats(unit([query - weights.SHARED_REMOVED * shared + pulls @ self._suits])[0])


class MeaningIndex:
    """Compares words with each place's listing, and with the taxonomy's sentences about its tags.

    A sentence scores the mean of two cosines: with the whole of it, and with its closest clause. The best
    sentences then lift those that are like them (pseudo-relevance feedback), so that "a cold day" finds pho
    because it finds ramen. A place whose listing is not embedded yet goes by its sentences alone.
    """

    def __init__(self, embeddings: Embeddings) -> None:
        self._embeddings, self.encoder = embeddings, embeddings.encoder
        self._expander = QueryExpander(embeddings)
        self._sentences = embeddings.embed(list(_sentences()))
        self._centred = unit(self._sentences - self._sentences.mean(0))
        clauses = [list(filter(str.strip, _CLAUSE_END.split(sentence))) for sentence in _sentences()]
        self._clauses = embeddings.embed([clause.strip() for own in clauses for clause in own])
        self._first_clauses = np.cumsum([0, *map(len, clauses[:-1])])

    def similarity(self, catalog: Catalog, words: str) -> Floats:
        """Score every place, on about the scale of a cosine."""
        query = self._expander.expand(self.encoder.embed([words])[0])
        by_clause = np.maximum.reduceat(self._clauses @ query, self._first_clauses)
        scores = (self._sentences @ query + by_clause) / 2
        [feedback] = unit([softmax(scores / weights.FEEDBACK_TEMPERATURE) @ self._centred])
        scores += weights.FEEDBACK_WEIGHT * self._centred @ feedback
        own = scores[catalog.column(_SENTENCES)]
        by_listing = self._embeddings.vectors(catalog.column(_LISTING_KEY)) @ query
        if (embedded := by_listing != 0).any():
            by_listing[~embedded] = by_listing[embedded].mean()
        share = weights.MEANING_LISTING_SHARE
        return floats(share * by_listing + (1 - share) * (own.mean(1) + own.max(1)) / 2)

    def embed_listings(self, catalog: Catalog) -> Iterator[None]:
        """Embed the listings that are missing, with a yield after each batch, and then save them all."""
        missing = self._embeddings.missing(catalog.column(_LISTING_KEY))
        for first in range(0, len(missing), _BATCH):
            self._embeddings.embed(list(map(listing_text, catalog.at(missing[first : first + _BATCH]))))
            yield
        self._embeddings.save()
