"""Fit a `Network` by AdamW."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.ratings.arrays import Floats, floats
from core.ratings.network import Network

Gradient = Callable[[Floats, NDArray[np.intp]], Floats]
"""From the outputs for the examples with these numbers, to the loss's slope along each output."""

_RATE, _WARM_UP = 3e-3, 50  # steps
_SAMPLE = 100_000  # rows that the inputs are standardised by
_FEWEST_UNUSUAL = 100  # rows in which an input must differ from its median, for anything to be learned of it


@dataclass(frozen=True)
class Course:
    outputs: int
    hidden: int
    epochs: int
    batch: int
    decay: float


def fit_network(inputs: Floats, gradient: Gradient, course: Course, rng: np.random.Generator) -> Network:
    """`inputs` is examples × inputs, or examples × candidates × inputs. The outputs start from zero."""
    network = _start(inputs.reshape(-1, inputs.shape[-1]), course, rng)
    standard = network.standardized(inputs)
    weights = network.hidden, network.hidden_bias, network.output, network.output_bias
    momenta, energies = ([np.zeros_like(array) for array in weights] for _ in range(2))
    turns = np.concatenate([rng.permutation(len(inputs)) for _ in range(course.epochs)])
    batches = np.array_split(turns, max(len(turns) // course.batch, 1))
    for step, batch in enumerate(batches, 1):
        seen = standard[batch].reshape(-1, inputs.shape[-1])
        active = network.activations(seen)
        outputs = (active @ network.output + network.output_bias).reshape(len(batch), *inputs.shape[1:-1], -1)
        slope = gradient(outputs, batch).reshape(-1, course.outputs) / len(batch)
        inner = np.dot(slope, network.output.T)
        inner *= active > 0
        slopes = seen.T @ inner, inner.sum(axis=0), active.T @ slope, slope.sum(axis=0)

        rate = _RATE * min(step / _WARM_UP, 1 - step / (len(batches) + 1))
        for array, momentum, energy, along in zip(weights, momenta, energies, slopes, strict=True):
            momentum += 0.1 * (along - momentum)
            energy += 0.01 * (along * along - energy)
            if array.ndim > 1:
                array *= 1 - rate * course.decay
            array -= rate * momentum / (np.sqrt(energy) + 1e-8)
    return network


def _start(rows: Floats, course: Course, rng: np.random.Generator) -> Network:
    sample = rows[rng.permutation(len(rows))[:_SAMPLE]]
    varies = (np.abs(sample - np.median(sample, axis=0)) > 1e-5).sum(axis=0) >= _FEWEST_UNUSUAL
    return Network(
        floats(sample.mean(axis=0, dtype=np.float64)),
        floats(varies / np.maximum(sample.std(axis=0, dtype=np.float64), 1e-6)),
        floats(rng.standard_normal((rows.shape[1], course.hidden)) / np.sqrt(rows.shape[1])),
        np.zeros(course.hidden, np.float32),
        np.zeros((course.hidden, course.outputs), np.float32),
        np.zeros(course.outputs, np.float32),
    )
