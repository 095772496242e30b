"""How close each place is in meaning to some words, by the sentence encoder."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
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
from core.ranking.needs import NeedClassifier, needs
from core.text.embeddings import Embeddings, key_of

_UNDESCRIBED = "A sit-down restaurant with table service for lunch or dinner."
_CLAUSE_END = re.compile(r"[:;]|,? for (?=a|the|when|those)")
_SLOTS = 6  # tags for each place. One, two or three fill them evenly
_BATCH = 128  # listings, between which the embedding of a catalog can stop


def listing_text(place: Place) -> str:
    return f"{place.name}: {', '.join(filter(None, [*place.cuisines, place.kind]))}"


@cache
def _tags() -> dict[str, int]:
    """Number the tags that have a sentence. The first stands for a place that has none of them."""
    described = (name for name, each in concepts().items() if each.about)
    return {tag: number for number, tag in enumerate(["", *described])}


@lru_cache(maxsize=50_000)
def _tags_of(profile: Profile) -> tuple[int, ...]:
    own = [_tags()[each.name] for each in profile.concepts if each.about]
    return tuple(islice(cycle(own or [0]), _SLOTS))


_TAGS = Column(lambda place: _tags_of(profile_of(place)), (np.int16, _SLOTS))
_LISTING_KEY = Column(lambda place: key_of(listing_text(place)), np.uint64)


class MeaningIndex:
    """Scores places by how well their tags meet the needs in some words, and by closeness to those words.

    The words are compared with each place's listing, and with the taxonomy's sentences about its tags. A
    sentence scores the mean of two cosines: with the whole of it, and with its closest clause. A place whose
    listing is not embedded yet goes by its tags alone.
    """

    def __init__(self, embeddings: Embeddings) -> None:
        self.embeddings, self.encoder = embeddings, embeddings.encoder
        self._classifier = NeedClassifier(embeddings)
        self._grades = floats([[need.grade(tag) for need in needs().values()] for tag in _tags()])
        sentences = [concepts()[tag].about if tag else _UNDESCRIBED for tag in _tags()]
        self._sentences = embeddings.embed(sentences)
        self._centred = unit(self._sentences - self._sentences.mean(0))
        clauses = [list(filter(str.strip, _CLAUSE_END.split(sentence))) for sentence in sentences]
        self._clauses = embeddings.embed([clause.strip() for own in clauses for clause in own])
        self._first_clauses = np.cumsum([0, *map(len, clauses[:-1])])

    def similarity(self, catalog: Catalog, words: str) -> Floats:
        """Score every place, on about the scale of a cosine."""
        [query], tags = self.encoder.embed([words]), catalog.column(_TAGS)
        by_needs = (self._grades @ self._classifier.shares(query))[tags].mean(1)
        by_clause = np.maximum.reduceat(self._clauses @ query, self._first_clauses)
        scores = (self._sentences @ query + by_clause) / 2
        [feedback] = unit([softmax(scores / weights.FEEDBACK_TEMPERATURE) @ self._centred])
        scores += weights.FEEDBACK_WEIGHT * self._centred @ feedback
        own = scores[tags]
        by_listing = self.embeddings.cosines(catalog.column(_LISTING_KEY), query)
        if (embedded := by_listing != 0).any():
            by_listing[~embedded] = by_listing[embedded].mean()
        return floats(
            weights.BY_NEEDS * by_needs
            + weights.BY_LISTING * by_listing
            + weights.BY_SENTENCES * (own.mean(1) + own.max(1)) / 2
        )

    def embed_listings(self, catalog: Catalog) -> Iterator[None]:
        """Embed the listings that are missing, with a yield after each batch, and then save them all."""
        missing = self.embeddings.missing(catalog.column(_LISTING_KEY))
        for first in range(0, len(missing), _BATCH):
            self.embeddings.embed(list(map(listing_text, catalog.at(missing[first : first + _BATCH]))))
            yield
        self.embeddings.save()
