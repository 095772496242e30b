"""Stochastic gradient descent for FriendSVD's equation, compiled and on several threads."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from core.ratings.arrays import Floats, Sparse, floats
from core.ratings.kernels import compiled
from core.ratings.schedule import LANES, ROUNDS, Schedule

_WORTH_A_THREAD = 2_000  # ratings in a round
_LOOK_AHEAD = 6  # ratings
_LINE = 16  # floats in a cache line


@dataclass(frozen=True)
class Recipe:
    """How to train. `FriendSVD` describes each setting."""

    n_factors: int = 100
    n_epochs: int = 20
    lr_all: float = 0.035
    lr_decay: float = 0.92
    reg_all: float = 0.07
    reg_bias: float = 0.03
    shrink_bias: float = 3.0
    init_mean: float = 0.0
    init_std_dev: float = 0.02
    init_bias: float = 0.0


class Weights(NamedTuple):
    diner_biases: Floats
    place_biases: Floats
    diner_factors: Floats
    place_factors: Floats
    friend_factors: Floats


class Penalties(NamedTuple):
    """What one step charges each weight. A rarely seen diner or place pays more, having fewer steps."""

    diner_biases: Floats
    place_biases: Floats
    factors: np.float32


def starting_weights(n_diners: int, n_places: int, recipe: Recipe, rng: np.random.Generator) -> Weights:
    width = math.sqrt(12) * recipe.init_std_dev  # of a uniform distribution with that spread
    factors = rng.random((n_diners + n_places, recipe.n_factors), np.float32)
    factors *= width
    factors += recipe.init_mean - width / 2
    return Weights(
        np.full(n_diners, recipe.init_bias, np.float32),
        np.full(n_places, recipe.init_bias, np.float32),
        factors[:n_diners],
        factors[n_diners:],
        np.full(
            (n_diners, recipe.n_factors), 0, np.float32
        ),  # `zeros` would leave the paging to the first epoch
    )


def penalties(stars: Sparse, n_places: int, recipe: Recipe) -> Penalties:
    counts = [
        np.maximum(count, 1) for count in (stars.lengths, np.bincount(stars.columns, minlength=n_places))
    ]
    of_diners, of_places = (floats(recipe.reg_bias + recipe.shrink_bias / count) for count in counts)
    return Penalties(of_diners, of_places, np.float32(recipe.reg_all))


def descend(
    weights: Weights, order: Schedule, charged: Penalties, recipe: Recipe, threads: int | None = None
) -> Iterator[None]:
    """Train `weights` in place on stars whose mean is taken off, pausing after each epoch."""
    threads = min(threads or numba.config.NUMBA_DEFAULT_NUM_THREADS, LANES)
    with ThreadPoolExecutor(threads) as pool:
        for epoch in range(recipe.n_epochs):
            rate = np.float32(recipe.lr_all * recipe.lr_decay**epoch)
            for round_ in range(ROUNDS):
                lanes = order.lane_starts[round_ * LANES : (round_ + 1) * LANES + 1].tolist()
                shares = threads if lanes[-1] - lanes[0] >= _WORTH_A_THREAD else 1
                own, *others = pairwise(lanes[share * LANES // shares] for share in range(shares + 1))
                running = [pool.submit(steps, weights, order, charged, rate, *span) for span in others]
                steps(weights, order, charged, rate, *own)
                for task in running:
                    task.result()
            yield


@compiled
def steps(
    weights: Weights, order: Schedule, charged: Penalties, rate: np.float32, first: int, last: int
) -> None:
    """One gradient step for each of these ratings, in turn."""
    diner_biases, place_biases, diner_factors, place_factors, friend_factors = weights
    diners, places, stars, friend_starts, friends, _ = order
    size, one = diner_factors.shape[1], np.float32(1)
    kept = one - rate * charged.factors
    company = np.zeros(size, np.float32)  # the normalised sum of the friends' factors
    for rating in range(first, last):
        soon = min(rating + _LOOK_AHEAD, last - 1)
        for factor in range(0, size, _LINE):
            _prefetch(diner_factors, diners[soon] * size + factor)
            _prefetch(place_factors, places[soon] * size + factor)
        for at in range(friend_starts[soon], friend_starts[soon + 1]):
            for factor in range(0, size, _LINE):
                _prefetch(friend_factors, friends[at] * size + factor)

        diner, place = diners[rating], places[rating]
        start, stop = friend_starts[rating], friend_starts[rating + 1]
        share = one / np.sqrt(np.float32(max(stop - start, 1)))
        for at in range(start, stop):
            friend = friends[at]
            for factor in range(size):
                company[factor] += share * friend_factors[friend, factor]

        affinity = np.float32(0)
        for factor in range(size):
            affinity += (diner_factors[diner, factor] + company[factor]) * place_factors[place, factor]
        pull = rate * (stars[rating] - diner_biases[diner] - place_biases[place] - affinity)

        diner_biases[diner] += pull - rate * charged.diner_biases[diner] * diner_biases[diner]
        place_biases[place] += pull - rate * charged.place_biases[place] * place_biases[place]
        for at in range(start, stop):
            friend = friends[at]
            for factor in range(size):
                moved = pull * share * place_factors[place, factor]
                friend_factors[friend, factor] = kept * friend_factors[friend, factor] + moved
        for factor in range(size):
            mine, its = diner_factors[diner, factor], place_factors[place, factor]
            diner_factors[diner, factor] = kept * mine + pull * its
            place_factors[place, factor] = kept * its + pull * (mine + company[factor])
        if stop > start:
            for factor in range(size):
                company[factor] = 0


@intrinsic
def _prefetch(_: Any, array: Any, offset: Any) -> Any:
    """Ask the processor for a cache line early. Waiting for memory is otherwise most of a step."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        flag = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
        prefetch = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(prefetch, [address, flag(1), flag(3), flag(1)])  # to write, keep in every cache, data

    return numba.void(array, offset), generate
