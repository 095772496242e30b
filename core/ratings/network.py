"""A network with one hidden layer. Serving it takes two matrix products, and no library but NumPy."""

from dataclasses import dataclass

import numpy as np

from core.ratings.arrays import Floats

OUTLIER = 5.0  # standard deviations, at which an input is cut off
_BLOCK = 1000  # examples at a time, so that the hidden layer stays in the cache


@dataclass(frozen=True)
class Network:
    centre: Floats
    scale: Floats
    """Zero for an input that hardly varied in training, so that it cannot add noise later."""
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def __call__(self, inputs: Floats) -> Floats:
        """From examples × inputs to examples × outputs."""
        blocks = np.split(inputs, range(_BLOCK, len(inputs), _BLOCK))
        outputs = [self.activations(self.standardized(block)) @ self.output for block in blocks]
        return np.concatenate(outputs) + self.output_bias

    def standardized(self, inputs: Floats) -> Floats:
        standard = inputs - self.centre
        standard *= self.scale
        return standard.clip(-OUTLIER, OUTLIER, out=standard)

    def activations(self, standard: Floats) -> Floats:
        sums = standard @ self.hidden
        sums += self.hidden_bias
        np.maximum(sums, 0, out=sums)
        return sums
