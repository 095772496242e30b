"""Diners and their friends, as arrays."""

from dataclasses import dataclass

from core.ratings.arrays import Sparse


@dataclass(frozen=True)
class People:
    """A row for each person: all of a data set, or a few diners followed by their friends."""

    stars: Sparse
    """People × places."""
    friends: Sparse
    """People × people."""
    cuisines: Sparse
    """People × traits: the cuisines that they say they like."""
