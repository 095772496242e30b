"""Read a sentence's tone from the states that GPT-2 had while writing it, at no further cost.

The probe is a ridge regression, fitted at export on the model-written examples alone.
"""

import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.reviews.engine import Engine, Page
from core.reviews.examples import read_examples

Floats = NDArray[np.float32]

PRAISE = {1: 0.5, 2: 0.5, 3: 0.6, 4: 0.8, 5: 1.0}
"""The tone of a kind sentence in a review of so many stars. A complaint mirrors it."""

_FILE = "tone.npy"
_PER_PAGE = 6  # sentences
_PENALTY = 1000.0


@dataclass(frozen=True)
class ToneProbe:
    weights: Floats
    """The last is the intercept."""

    def read(self, states: Floats) -> float:
        """About -1 for a scathing sentence, 0 for a neutral one and 1 for a glowing one."""
        return float(_features(states) @ self.weights[:-1] + self.weights[-1])

    def save(self, folder: Path) -> None:
        np.save(folder / _FILE, self.weights)

    @classmethod
    def load(cls, folder: Path) -> "ToneProbe":
        return cls(np.load(folder / _FILE))

    @classmethod
    def fit(cls, engine: Engine) -> "ToneProbe":
        features, tones = _read_shuffled(engine)
        centre, spread = features.mean(0), features.std(0).clip(1e-6)
        scaled = (features - centre) / spread
        gram = scaled.T @ scaled + _PENALTY * np.eye(scaled.shape[1])
        slopes = np.linalg.solve(gram, scaled.T @ (tones - tones.mean())) / spread
        return cls(np.append(slopes, tones.mean() - centre @ slopes).astype(np.float32))


def _read_shuffled(engine: Engine) -> tuple[Floats, Floats]:
    """Sentences are dealt out under unrelated prompts, or the probe would learn to read the stars."""
    rng, examples, page = random.Random(0), read_examples(), Page(engine)
    sentences = [
        (
            engine.encode(f" {text}"),
            sign * PRAISE[example.brief.stars if sign > 0 else 6 - example.brief.stars],
        )
        for example in examples
        for text, sign in example.sentences
    ]
    rng.shuffle(sentences)
    features: list[Floats] = []
    for at in range(0, len(sentences), _PER_PAGE):
        parts = [[engine.boundary, *engine.encode(rng.choice(examples).brief.prompt)]]
        parts += [tokens for tokens, _ in sentences[at : at + _PER_PAGE]]
        page.clear()
        states = page.read([token for part in parts for token in part]).states
        ends = np.cumsum([len(part) for part in parts])
        features += map(_features, np.split(states, ends[:-1])[1:])
    return np.array(features), np.array([tone for _, tone in sentences], np.float32)


def _features(states: Floats) -> Floats:
    """The sentence as a whole, and its full stop, where the model sums it up."""
    return np.concatenate([states.mean(0), states[-1]])
