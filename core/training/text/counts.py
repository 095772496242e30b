"""Add up reviews' terms by place and by diner, a block at a time so that memory stays flat."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from core.arrays import Floats, Indices
from core.places.spelling import stem
from core.text.aspects import ASPECT_OF, ASPECTS
from core.text.model import NO_TERM, Counts, DinerCounts, PlaceCounts, TermIndex
from core.training.text.terms import ReviewTerms

BLOCK = 50_000  # reviews
# All set by hand.
DISH_SLOTS = 24
DINER_SLOTS = 48
PLACE_SLOTS = 400  # terms that describe a place to the topic model
_INDEXED_SHARE = 0.015  # of a place's reviews; a rarer term is not indexed
_FEW_REVIEWS = 10  # with more, nor is a term that only one uses


@dataclass(frozen=True)
class _Block:
    """Every review of a run of places, or of diners."""

    sum: sp.csr_array
    """Groups × reviews."""
    tones: sp.csr_array
    """Reviews × terms: `ReviewTerms.tones`, with the zeros stored."""

    def count(self) -> tuple[sp.csr_array, NDArray[np.float32]]:
        """Reviews that mention each term, and for each entry of that, its three counts."""
        tones = self.tones
        # Three counts in one number make one product do for all.
        packed = 1 + ((tones.data > 0).astype(np.int64) << 21) + ((tones.data < 0).astype(np.int64) << 42)
        sums = self.sum @ sp.csr_array((packed, tones.indices, tones.indptr), shape=tones.shape)
        counts = (sums.data[:, None] >> np.array([0, 21, 42]) & (1 << 21) - 1).astype(np.float32)
        return _with_data(sums, counts[:, 0]), counts

    def count_aspects(self, aspect_terms: sp.csr_array) -> Floats:
        """Groups × aspects × 3."""
        mentions = _with_data(self.tones, np.ones(self.tones.nnz, np.float32)) @ aspect_terms
        tone = (self.tones @ aspect_terms).toarray()
        kinds = mentions.toarray() > 0, tone > 0, tone < 0
        return np.asarray(np.stack([self.sum @ kind for kind in kinds], 2), np.float32)


def term_rates(terms: ReviewTerms) -> Floats:
    counts, reviews = np.zeros(len(terms.vocabulary)), max(np.count_nonzero(terms.lengths), 1)
    for start in range(0, terms.counts.nnz, 1 << 24):  # bincount copies its input as 64-bit numbers
        counts += np.bincount(terms.counts.indices[start : start + (1 << 24)], minlength=len(counts))
    return np.asarray(np.maximum(counts, 1) / reviews, np.float32)


def idf(rates: Floats) -> Floats:
    """Inverse document frequency."""
    return np.log1p(1 / rates)


def count_by_place(
    terms: ReviewTerms, ids: NDArray[np.int64], place: Indices, stars: Floats
) -> tuple[PlaceCounts, TermIndex, sp.csr_array]:
    """`place` and `stars` are each review's. The matrix is places × terms: how many reviews use each."""
    rates, aspect_terms = term_rates(terms), _aspect_terms(terms)
    reviews = np.bincount(place[terms.lengths > 0], minlength=len(ids)).astype(np.int32)
    is_dish = np.isin(np.arange(len(rates)), terms.dishes)
    dishes, dish_counts, aspects, place_terms, indexed, index_counts = [], [], [], [], [], []
    for groups, block in _blocks(terms, place, len(ids)):
        mentions, counts = block.count()
        weight = np.log1p(mentions.data) * idf(rates)[mentions.indices]
        slots = _best_entries(
            mentions, mentions.data * idf(rates)[mentions.indices] * is_dish[mentions.indices], DISH_SLOTS
        )
        dishes.append(np.append(mentions.indices, NO_TERM)[slots])
        dish_counts.append(np.vstack([counts, [0, 0, 0]])[slots])
        aspects.append(block.count_aspects(aspect_terms))
        best = _best_entries(mentions, weight, PLACE_SLOTS)
        place_terms.append(_keep_entries(mentions, np.sort(best[best >= 0])))
        fewest = np.maximum(_INDEXED_SHARE * reviews[groups], 1 + (reviews[groups] > _FEW_REVIEWS))
        kept = np.flatnonzero(mentions.data >= np.repeat(fewest, np.diff(mentions.indptr)))
        indexed.append(_keep_entries(mentions, kept))
        index_counts.append(_clipped(counts[kept]))

    by_place = sp.vstack(indexed, "csr")
    by_term = _with_data(by_place, np.arange(by_place.nnz, dtype=np.int32)).tocsc()
    histogram = np.zeros((len(ids), 5), np.int32)
    np.add.at(histogram, (place, np.floor(stars + 0.5).astype(np.intp).clip(1, 5) - 1), 1)
    per_place = (_clipped(np.concatenate(part)) for part in (dishes, dish_counts, aspects))
    return (
        PlaceCounts(ids, histogram, reviews, *per_place),
        TermIndex(
            rates,
            by_term.indptr.astype(np.int64),
            by_term.indices.astype(np.int32),
            np.concatenate(index_counts)[by_term.data],
        ),
        sp.vstack(place_terms, "csr"),
    )


def count_by_diner(
    terms: ReviewTerms, rates: Floats, keys: NDArray[np.uint64], diner: Indices, place: Indices, stars: Floats
) -> DinerCounts:
    """`diner` is each review's position in `keys`, or -1."""
    aspect_terms, own_terms, aspects = _aspect_terms(terms), [], []
    for _, block in _blocks(terms, diner, len(keys)):
        mentions, counts = block.count()
        slots = _best_entries(mentions, np.log1p(counts[:, 1]) * idf(rates)[mentions.indices], DINER_SLOTS)
        own_terms.append(_clipped(np.append(mentions.indices, NO_TERM)[slots]))
        aspects.append(block.count_aspects(aspect_terms)[:, :, 0].copy())

    read = terms.lengths > 0
    reviews = np.bincount(diner[read], minlength=len(keys))
    lengths = np.bincount(diner[read], terms.lengths[read], len(keys)) / np.maximum(reviews, 1)
    mentioned = np.concatenate(aspects)
    expected = np.outer(reviews.astype(np.float32), mentioned.sum(0) / max(int(reviews.sum()), 1))
    starts, visits = _grouped(diner, len(keys))
    return DinerCounts(
        keys,
        _clipped(lengths.round()),
        (mentioned - expected).round().clip(0, 255).astype(np.uint8),
        np.concatenate(own_terms),
        starts,
        place[visits].astype(np.int32),
        stars[visits].astype(np.float16),
    )


def _blocks(terms: ReviewTerms, group: Indices, groups: int) -> Iterator[tuple[slice, _Block]]:
    tones = _with_data(terms.counts, terms.tones)
    starts, rows = _grouped(np.where(terms.lengths > 0, group, -1), groups)
    work = starts + np.arange(groups + 1)  # a group with no review takes room too
    edges = np.unique(np.searchsorted(work, np.arange(BLOCK, work[-1], BLOCK)))
    for first, last in zip([0, *edges], [*edges, groups], strict=True):
        size = starts[last] - starts[first]
        members = np.ones(size, np.int64), np.arange(size), starts[first : last + 1] - starts[first]
        adder = sp.csr_array(members, shape=(last - first, size))
        yield slice(first, last), _Block(adder, tones[rows[starts[first] : starts[last]]])


def _grouped(group: Indices, groups: int) -> tuple[NDArray[np.int64], Indices]:
    """The rows in the order of their groups, without those of group -1, and where each group starts."""
    rows = np.flatnonzero(group >= 0)
    sizes = np.bincount(group[rows], minlength=groups)
    return np.append(0, sizes.cumsum()), rows[np.argsort(group[rows], kind="stable")]


def _best_entries(matrix: sp.csr_array, weight: Floats, slots: int) -> Indices:
    """Rows × slots: where each row's heaviest entries lie in `matrix.data`, then -1. Zero is no weight."""
    entries = np.flatnonzero(weight > 0)
    row = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))[entries]
    entries = entries[np.argsort(row + 1 / (2 + weight[entries].astype(np.float64)), kind="stable")]
    rank = np.arange(len(row)) - np.searchsorted(row, np.arange(matrix.shape[0]))[row]
    best = np.full((matrix.shape[0], slots), -1)
    best[row[rank < slots], rank[rank < slots]] = entries[rank < slots]
    return best


def _aspect_terms(terms: ReviewTerms) -> sp.csr_array:
    """Terms × aspects."""
    aspects = [ASPECT_OF.get(stem(term)) for term in terms.vocabulary]
    matrix = np.array(aspects, object)[:, None] == np.array(ASPECTS, object)
    return sp.csr_array(matrix, dtype=np.float32)


def _with_data(matrix: sp.csr_array, data: NDArray[np.number]) -> sp.csr_array:
    return sp.csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def _keep_entries(matrix: sp.csr_array, entries: Indices) -> sp.csr_array:
    starts = np.searchsorted(entries, matrix.indptr).astype(np.int32)
    return sp.csr_array(
        (matrix.data[entries], matrix.indices[entries].astype(np.int32), starts), shape=matrix.shape
    )


def _clipped(values: NDArray[np.number]) -> Counts:
    return values.clip(max=NO_TERM).astype(np.uint16)
