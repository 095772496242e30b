"""A network with one hidden layer. Serving it takes two matrix products, and no library but NumPy."""

from dataclasses import dataclass

import numpy as np

from core.ratings.arrays import Floats

OUTLIER = 5.0  # standard deviations, at which an input is cut off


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
        return self.activations(self.standardized(inputs)) @ self.output + self.output_bias

    def standardized(self, inputs: Floats) -> Floats:
        standard = inputs - self.centre
        standard *= self.scale
        return standard.clip(-OUTLIER, OUTLIER, out=standard)

    def activations(self, standard: Floats) -> Floats:
        sums = standard @ self.hidden
        sums += self.hidden_bias
        return np.maximum(sums, 0, out=sums)
