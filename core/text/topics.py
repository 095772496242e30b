"""Fit the text recommender: latent semantic analysis of places' reviews, then ridge regression to likes."""

import numpy as np
import scipy.sparse as sp
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from core.diner import LIKED
from core.text.model import NO_TERM, DinerWords, Floats, Topics, profiles, unit, visit_weights

TOPICS = 256
RIDGE = 30.0
ECHO = 0.7  # how much of a place's own part in its fans' profiles is taken back out
_BLOCK = 50_000  # diners


def learn_topics(described: sp.csr_array, diners: DinerWords) -> Topics:
    """`described` is places × terms: how many of a place's reviews use each."""
    if not described.nnz:
        places, terms = described.shape
        return Topics(
            np.zeros((terms, 0), np.float16),
            np.zeros((places, 0), np.float16),
            np.zeros((places, 1), np.float32),
        )
    term_topics, place_topics = _decompose(described)
    return Topics(
        term_topics.astype(np.float16),
        place_topics.astype(np.float16),
        _regress(term_topics, place_topics, diners),
    )


def _decompose(described: sp.csr_array) -> tuple[Floats, Floats]:
    places_using = np.bincount(described.indices, minlength=described.shape[1])
    idf = np.log((described.shape[0] + 2) / (places_using + 1)).astype(np.float32)
    weighted = normalize(described.log1p() @ sp.diags_array(idf))
    _, strengths, axes = randomized_svd(weighted, min(TOPICS, *weighted.shape), n_iter=2, random_state=0)
    # Scaled alike, so that a neighbourhood counts as much as a cuisine. The first is only "a review".
    kept = (strengths > 1e-3 * strengths[0]) & (np.arange(len(strengths)) > 0)
    axes = axes[kept].T / strengths[kept]
    return axes * idf[:, None], unit(weighted @ axes)


def _regress(term_topics: Floats, place_topics: Floats, diners: DinerWords) -> Floats:
    shape = len(diners.keys), len(place_topics)
    where = diners.visit_places, diners.visit_starts
    visits = sp.csr_array((visit_weights(diners.visit_stars), *where), shape=shape)
    likes = sp.csr_array(((diners.visit_stars >= LIKED).astype(np.float32), *where), shape=shape)
    size = place_topics.shape[1] + 1
    gram, moments = RIDGE * np.eye(size), np.zeros((len(place_topics), size), np.float32)
    for start in range(0, len(diners.keys), _BLOCK):
        block = slice(start, start + _BLOCK)
        terms = diners.terms[block]
        row, slot = np.nonzero(terms != NO_TERM)
        own = sp.csr_array(
            (np.ones(len(row), np.float32), (row, terms[row, slot])), shape=(len(terms), len(term_topics))
        )
        theirs = visits[block] @ place_topics
        seen = profiles(own @ term_topics, theirs)
        gram += seen.T @ seen
        moments += likes[block].T @ seen
        # A liked place is part of the profile that should foretell it, which teaches nothing of new places.
        echoes = likes[block].T @ (1 / np.maximum(np.linalg.norm(theirs, axis=1), 1e-3))
        moments[:, :-1] -= ECHO * echoes[:, None] * place_topics
    return np.ascontiguousarray(np.linalg.solve(gram, moments.T).T, np.float32)
