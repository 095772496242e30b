"""Guess at words that no list holds, by how close the sentence encoder puts them to those that are listed."""

import numpy as np
from scipy.linalg import solve

from core.arrays import Floats, floats, unit
from core.food.taxonomy import concepts
from core.text.encoder import SentenceEncoder
from core.text.meanings import Kind, Meaning, meanings

_CONTEXT = "it is very {}"  # so that a word is taken for a quality. The best of five that were tried
_RIDGE = 0.3


class Guesser:
    """Kernel ridge regression from the examples' vectors to their meanings. It is thread-safe.

    scores(x) = k(x, X) · (k(X, X) + ridge · I)⁻¹ · Y, where k(a, b) = exp(cos(a, b) − 1) on centred vectors,
    and Y has a 1 for each meaning of each example. A family of cuisines is one meaning, and its examples are
    its names and its typical dishes.
    """

    def __init__(self, encoder: SentenceEncoder) -> None:
        self.is_word = encoder.is_word
        self._encoder = encoder
        self._meanings = [meaning for meaning in meanings().values() if meaning.name]
        self._meanings += [
            Meaning(Kind.FOOD, name, (name, *each.dishes), (name,))
            for name, each in concepts().items()
            if each.dishes and not any(concepts()[above].dishes == each.dishes for above in each.lineage[1:])
        ]
        examples = list(dict.fromkeys(said for meaning in self._meanings for said in meaning.says))
        vectors = encoder.embed(list(map(_CONTEXT.format, examples)))
        self._centre = vectors.mean(0)
        self._examples = unit(vectors - self._centre)
        targets = floats([[said in meaning.says for meaning in self._meanings] for said in examples])
        kernel = self._kernel(self._examples)
        kernel[np.diag_indices_from(kernel)] += _RIDGE
        self._weights = solve(kernel.T, targets, assume_a="pos", overwrite_a=True)  # in place

    def guess(self, words: str) -> list[tuple[Meaning, float]]:
        """Every meaning with its score, the likeliest first. A listed example scores about 0.7."""
        vector = unit(self._encoder.embed([_CONTEXT.format(words)]) - self._centre)
        scores = self._kernel(vector)[0] @ self._weights
        return [(self._meanings[at], float(scores[at])) for at in np.argsort(-scores)]

    def _kernel(self, vectors: Floats) -> Floats:
        kernel = vectors @ self._examples.T
        kernel -= 1
        return floats(np.exp(kernel, out=kernel))
