"""Constrained decoding: GPT-2 writes token by token, but only along the texts that it is offered."""

import math
import random
from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from core.arrays import Floats
from core.reviews.backend.engine import CONTEXT_LENGTH, Engine, KVCache

# GPT-2 alone would start most sentences with the same few words. Chosen by reading reviews of Copenhagen.
TEMPERATURE = 2.5
BANK_WEIGHT = 1


class Decoder:
    """Writes one text. Where the options part ways, the next token t is drawn with probability

        p(t) ∝ GPT-2(t | all that came before) ^ (1 / TEMPERATURE) × w(t) ^ BANK_WEIGHT

    where w(t) is the total weight of the options that go on with t. The model runs only at those forks, and
    reads the tokens between two of them in one pass.
    """

    def __init__(self, engine: Engine, prompt: str, rng: random.Random) -> None:
        self._engine = engine
        self._rng = rng
        self._cache = KVCache(engine)
        self._unread = [engine.boundary, *engine.encode(prompt)]
        self._next = np.zeros(0, np.float32)

    def write(self, text: str) -> None:
        self._unread += self._engine.encode(text)

    def choose(self, options: Mapping[str, float]) -> str:
        """Write one of these texts, each given with its weight, and return it."""
        # Where one option is the start of another, a full stop stands for ending there.
        stop = self._engine.encode(".")
        paths = {text: self._engine.encode(text) + stop for text in options}
        live, depth, written = list(options), 0, 0
        while len(live) > 1 and all(depth < len(paths[text]) for text in live):
            forks = defaultdict(list)
            for text in live:
                forks[paths[text][depth]].append(text)
            if len(forks) > 1:
                self._unread += paths[live[0]][written:depth]
                written, scores = depth, self._log_probabilities()
                odds = [
                    math.exp(scores[token] / TEMPERATURE)
                    * sum(map(options.__getitem__, texts)) ** BANK_WEIGHT
                    for token, texts in forks.items()
                ]
                [live] = self._rng.choices(list(forks.values()), odds)
            depth += 1
        self._unread += paths[live[0]][written : -len(stop)]
        return live[0]

    def chance_of(self, *tokens: str) -> float:
        """That one of these comes next."""
        scores = self._log_probabilities()
        return sum(math.exp(scores[self._engine.encode(token)[0]]) for token in tokens)

    def _log_probabilities(self) -> Floats:
        # Only absurd names and openings fill the context. The last scores then serve for the rest.
        if tokens := self._unread[: CONTEXT_LENGTH - self._cache.length]:
            self._next = self._cache.read(tokens)[0]
        self._unread = []
        return self._next
