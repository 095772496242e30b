"""Add up reviews' terms by place and by diner, a block at a time so that memory stays flat."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from core.text.aspects import ASPECT_OF, ASPECTS
from core.text.model import NO_TERM, Counts, DinerWords, Floats, PlaceWords, TermIndex
from core.text.reader import Ints
from core.text.terms import ReviewTerms
from core.text.words import stem

BLOCK = 50_000  # reviews
DISH_SLOTS = 24
DINER_SLOTS = 48
PLACE_SLOTS = 400  # terms that describe a place to the topic model
_INDEXED_SHARE = 0.015  # of a place's reviews; a rarer term is a passing remark
_FEW_REVIEWS = 10  # with more, so is a term that only one uses


@dataclass(frozen=True)
class _Block:
    """Every review of a run of places, or of diners."""

    sum: sp.csr_array
    """Groups × reviews."""
    toned: sp.csr_array
    """Reviews × terms: `ReviewTerms.tones`, with the zeros stored."""

    def tally(self) -> tuple[sp.csr_array, NDArray[np.float32]]:
        """Reviews that mention each term, and for each entry of that, its three counts."""
        toned = self.toned
        # Three counts in one number make one product do for all.
        packed = 1 + ((toned.data > 0).astype(np.int64) << 21) + ((toned.data < 0).astype(np.int64) << 42)
        sums = self.sum @ sp.csr_array((packed, toned.indices, toned.indptr), shape=toned.shape)
        counts = (sums.data[:, None] >> np.array([0, 21, 42]) & (1 << 21) - 1).astype(np.float32)
        return _holding(sums, counts[:, 0]), counts

    def tally_aspects(self, aspect_terms: sp.csr_array) -> Floats:
        """Groups × aspects × 3."""
        said = _holding(self.toned, np.ones(self.toned.nnz, np.float32)) @ aspect_terms
        tone = (self.toned @ aspect_terms).toarray()
        kinds = said.toarray() > 0, tone > 0, tone < 0
        return np.asarray(np.stack([self.sum @ kind for kind in kinds], 2), np.float32)


def term_rates(terms: ReviewTerms) -> Floats:
    counts, reviews = np.zeros(len(terms.vocabulary)), max(np.count_nonzero(terms.lengths), 1)
    for start in range(0, terms.counts.nnz, 1 << 24):  # bincount copies its input as 64-bit numbers
        counts += np.bincount(terms.counts.indices[start : start + (1 << 24)], minlength=len(counts))
    return np.asarray(np.maximum(counts, 1) / reviews, np.float32)


def rarity(rates: Floats) -> Floats:
    """Inverse document frequency."""
    return np.log1p(1 / rates)


def tally_places(
    terms: ReviewTerms, ids: NDArray[np.int64], place: Ints, stars: Floats
) -> tuple[PlaceWords, TermIndex, sp.csr_array]:
    """`place` and `stars` are each review's. The matrix is places × terms: how many reviews use each."""
    rates, aspect_terms = term_rates(terms), _aspect_terms(terms)
    reviews = np.bincount(place[terms.lengths > 0], minlength=len(ids)).astype(np.int32)
    is_dish = np.isin(np.arange(len(rates)), terms.dishes)
    dishes, dish_tallies, aspects, described, indexed, tallies = [], [], [], [], [], []
    for groups, block in _blocks(terms, place, len(ids)):
        said, counts = block.tally()
        weight = np.log1p(said.data) * rarity(rates)[said.indices]
        slots = _best_entries(
            said, said.data * rarity(rates)[said.indices] * is_dish[said.indices], DISH_SLOTS
        )
        dishes.append(np.append(said.indices, NO_TERM)[slots])
        dish_tallies.append(np.vstack([counts, [0, 0, 0]])[slots])
        aspects.append(block.tally_aspects(aspect_terms))
        best = _best_entries(said, weight, PLACE_SLOTS)
        described.append(_keeping(said, np.sort(best[best >= 0])))
        fewest = np.maximum(_INDEXED_SHARE * reviews[groups], 1 + (reviews[groups] > _FEW_REVIEWS))
        kept = np.flatnonzero(said.data >= np.repeat(fewest, np.diff(said.indptr)))
        indexed.append(_keeping(said, kept))
        tallies.append(_counts(counts[kept]))

    by_place = sp.vstack(indexed, "csr")
    by_term = _holding(by_place, np.arange(by_place.nnz, dtype=np.int32)).tocsc()
    histogram = np.zeros((len(ids), 5), np.int32)
    np.add.at(histogram, (place, np.floor(stars + 0.5).astype(np.intp).clip(1, 5) - 1), 1)
    per_place = (_counts(np.concatenate(part)) for part in (dishes, dish_tallies, aspects))
    return (
        PlaceWords(ids, histogram, reviews, *per_place),
        TermIndex(
            rates,
            by_term.indptr.astype(np.int64),
            by_term.indices.astype(np.int32),
            np.concatenate(tallies)[by_term.data],
        ),
        sp.vstack(described, "csr"),
    )


def tally_diners(
    terms: ReviewTerms, rates: Floats, keys: NDArray[np.uint64], diner: Ints, place: Ints, stars: Floats
) -> DinerWords:
    """`diner` is each review's position in `keys`, or -1."""
    aspect_terms, own_terms, aspects = _aspect_terms(terms), [], []
    for _, block in _blocks(terms, diner, len(keys)):
        said, counts = block.tally()
        slots = _best_entries(said, np.log1p(counts[:, 1]) * rarity(rates)[said.indices], DINER_SLOTS)
        own_terms.append(_counts(np.append(said.indices, NO_TERM)[slots]))
        aspects.append(block.tally_aspects(aspect_terms)[:, :, 0].copy())

    read = terms.lengths > 0
    reviews = np.bincount(diner[read], minlength=len(keys))
    lengths = np.bincount(diner[read], terms.lengths[read], len(keys)) / np.maximum(reviews, 1)
    spoken = np.concatenate(aspects)
    expected = np.outer(reviews.astype(np.float32), spoken.sum(0) / max(int(reviews.sum()), 1))
    starts, visits = _grouped(diner, len(keys))
    return DinerWords(
        keys,
        _counts(lengths.round()),
        (spoken - expected).round().clip(0, 255).astype(np.uint8),
        np.concatenate(own_terms),
        starts,
        place[visits].astype(np.int32),
        stars[visits].astype(np.float16),
    )


def _blocks(terms: ReviewTerms, group: Ints, groups: int) -> Iterator[tuple[slice, _Block]]:
    toned = _holding(terms.counts, terms.tones)
    starts, rows = _grouped(np.where(terms.lengths > 0, group, -1), groups)
    work = starts + np.arange(groups + 1)  # a group with no review takes room too
    edges = np.unique(np.searchsorted(work, np.arange(BLOCK, work[-1], BLOCK)))
    for first, last in zip([0, *edges], [*edges, groups], strict=True):
        size = starts[last] - starts[first]
        members = np.ones(size, np.int64), np.arange(size), starts[first : last + 1] - starts[first]
        adder = sp.csr_array(members, shape=(last - first, size))
        yield slice(first, last), _Block(adder, toned[rows[starts[first] : starts[last]]])


def _grouped(group: Ints, groups: int) -> tuple[NDArray[np.int64], Ints]:
    """The rows in the order of their groups, without those of group -1, and where each group starts."""
    rows = np.flatnonzero(group >= 0)
    sizes = np.bincount(group[rows], minlength=groups)
    return np.append(0, sizes.cumsum()), rows[np.argsort(group[rows], kind="stable")]


def _best_entries(matrix: sp.csr_array, weight: Floats, slots: int) -> Ints:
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


def _holding(matrix: sp.csr_array, data: NDArray[np.number]) -> sp.csr_array:
    return sp.csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def _keeping(matrix: sp.csr_array, entries: Ints) -> sp.csr_array:
    starts = np.searchsorted(entries, matrix.indptr).astype(np.int32)
    return sp.csr_array(
        (matrix.data[entries], matrix.indices[entries].astype(np.int32), starts), shape=matrix.shape
    )


def _counts(values: NDArray[np.number]) -> Counts:
    return values.clip(max=NO_TERM).astype(np.uint16)
