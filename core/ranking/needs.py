"""What a request needs from a place, such as speed or romance, and the tags that suit, from `needs.toml`."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from scipy.special import softmax

from core.arrays import Floats, floats, unit
from core.food.taxonomy import items, lineage
from core.ranking import weights
from core.text.embeddings import Embeddings


@dataclass(frozen=True)
class Need:
    """One table of `needs.toml`, whose header explains the fields."""

    examples: Sequence[str]
    grades: Mapping[str, float]
    """How well each tag that the table names meets the need, up to 1."""

    def grade(self, tag: str) -> float:
        """Tell how well a tag meets the need, by its own grade or a share of its nearest ancestor's."""
        for steps, ancestor in enumerate(lineage(tag)):
            if ancestor in self.grades:
                return self.grades[ancestor] * weights.GRADE_INHERITED**steps
        return 0


@cache
def needs() -> dict[str, Need]:
    """Every need, by its name."""
    tables = tomllib.loads(files(__package__).joinpath("needs.toml").read_text("utf-8"))
    return {
        name: Need(
            table["examples"],
            {tag: grade for key, grade in weights.NEED_GRADES.items() for tag in items(table.get(key, ""))},
        )
        for name, table in tables.items()
    }


class NeedClassifier:
    """Finds a request's needs by soft nearest neighbours: each example votes with a softmax of its cosine.

    The main directions of the requests for anything are projected out, or "can you find me a restaurant"
    would outweigh what follows it. Each example is also moved towards the centre of its need, so that its
    incidental words count for less.
    """

    def __init__(self, embeddings: Embeddings) -> None:
        _, _, directions = np.linalg.svd(embeddings.embed(needs()["anything"].examples), full_matrices=False)
        self._generic = directions[: weights.GENERIC_DIRECTIONS]
        examples = [self._specific(embeddings.embed(need.examples)) for need in needs().values()]
        self._examples = np.concatenate(
            [unit(own + weights.NEED_SMOOTHING * unit([own.mean(0)])) for own in examples]
        )
        self._first_examples = np.cumsum([0, *map(len, examples[:-1])])

    def shares(self, query: Floats) -> Floats:
        """Give each need's share of a request's vector, in the order of `needs()`. They add up to 1."""
        votes = softmax(self._examples @ self._specific(query[None])[0] / weights.NEED_TEMPERATURE)
        return floats(np.add.reduceat(votes, self._first_examples))

    def _specific(self, vectors: Floats) -> Floats:
        return unit(vectors - vectors @ self._generic.T @ self._generic)
