"""What the text of reviews says about places and about their writers, beyond the stars that came with it."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from core.ratings.arrays import Floats, Ints, Sparse, floats, ints
from core.ratings.place_side import TEXT_RECEPTION, TOPICS
from core.training.algebra import main_directions, ridge

MOST_FITTED = 300_000  # reviews from which the terms' weights are learned
_PENALTIES = floats([8, 25, 10])  # for tone, promise and warmth


@dataclass(frozen=True)
class Reviews:
    words: sp.csr_array
    """Reviews × terms, as weighted counts. Only a long review reaches a length of 1."""
    topics: Floats
    """Terms × topics: the main ways in which places' reviews differ."""

    @classmethod
    def of(cls, counts: sp.csr_array, places: Ints) -> "Reviews":
        """`counts` is reviews × terms, and `places` says what each review is of."""
        uses = np.bincount(counts.indices, minlength=counts.shape[1])
        rarity = floats(np.sqrt(np.log((counts.shape[0] + 1) / (uses + 1))))
        weighted = (1 + np.log(counts.data)) * rarity[counts.indices]
        words = sp.csr_array((weighted, counts.indices, counts.indptr), counts.shape)
        words.data /= np.repeat(np.sqrt(words.power(2).sum(axis=1) + 20), np.diff(words.indptr))
        sample = _sample(np.flatnonzero(np.diff(words.indptr)))
        by_place = _averager(places[sample], places.max() + 1, 5) @ words[sample]
        return cls(words, main_directions(by_place, TOPICS)[0])


@dataclass(frozen=True)
class Wording:
    places: dict[str, Floats]
    topics: Floats
    voices: Floats


def read_wording(reviews: Reviews, rows: Ints, stars: Sparse, generosity: Floats, quality: Floats) -> Wording:
    """`rows` gives the review of each of the ratings in `stars` (whose mean is taken off), or -1."""
    written = stars.keep(rows >= 0)
    rows, diners, places, n_places = rows[rows >= 0], written.rows, written.columns, len(quality)

    # Three regressions from one review's words: to its own stars (tone), to what the other diners made of
    # the place (promise), and to how its writer rates other places (warmth).
    promise, of_place = _among_others(
        stars.columns, stars.values - generosity[stars.rows], places, written.values - generosity[diners]
    )
    warmth, of_diner = _among_others(
        stars.rows, stars.values - quality[stars.columns], diners, written.values - quality[places]
    )
    targets = floats(np.column_stack([written.values, promise, warmth]))
    weights = floats(np.column_stack([np.ones(len(rows)), of_place, of_diner]))
    fitted = _sample(np.arange(len(rows)))
    terms = ridge(reviews.words[rows[fitted]], targets[fitted], weights[fitted], _PENALTIES, steps=8)

    read = (reviews.words @ np.hstack([terms, reviews.topics]))[rows]
    lengths = np.log1p(floats(np.diff(reviews.words.indptr)[rows]))
    signs = np.column_stack([read[:, :3], lengths])
    _, level = np.unique(written.values, return_inverse=True)
    signs -= (_averager(ints(level), level.max() + 1, 0) @ signs)[
        level
    ]  # what is usual for those stars is no news

    hasty, steady = (_averager(places, n_places, doubt) @ signs for doubt in (1, 6))
    topics = _averager(places, n_places, 2) @ (read[:, 3:] - read[:, 3:].mean(axis=0))
    topics /= max(np.sqrt(np.mean(np.sum(topics**2, axis=1)[places])), 1e-9)
    voices = [_averager(diners, stars.height, 2) @ signs, written.lengths / (stars.lengths + 2)]
    reception = dict(zip(TEXT_RECEPTION, [*hasty.T[:3], *steady.T], strict=True))
    return Wording(reception, floats(topics), floats(np.column_stack(voices)))


def _among_others(
    groups: Ints, values: Floats, own_groups: Ints, own_values: Floats
) -> tuple[Floats, Floats]:
    """The mean of the rest of each one's group, and a weight that suits it as a target.

    The weight grows with the mean's sureness, and then falls, so that no big group's own words take over.
    """
    others = np.bincount(groups)[own_groups] - 1
    mean = (np.bincount(groups, values)[own_groups] - own_values) / np.maximum(others, 1)
    return floats(mean), floats(others / (others + 6) * np.sqrt(10 / (others + 10)))


def _averager(groups: Ints, n_groups: int, doubt: float) -> sp.csr_array:
    """A matrix that averages rows by their group, together with `doubt` rows of zeros."""
    shares = floats(1 / (np.bincount(groups)[groups] + doubt))
    return sp.csr_array((shares, (groups, np.arange(len(groups)))), shape=(n_groups, len(groups)))


def _sample(rows: NDArray[np.intp]) -> NDArray[np.intp]:
    return rows[:: -(-len(rows) // MOST_FITTED)]
