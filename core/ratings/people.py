"""Diners and their friends as arrays. Training and requests both see people only as a `Party`."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.diner import Diner, Ratings
from core.places.catalog import Catalog
from core.ratings.arrays import Floats, Ints, Mask, Sparse, ints
from core.ratings.traits import Kind, Traits

VOICE = ("tone", "promise", "warmth", "length", "written")
"""What a diner's reviews say beyond their stars. All are zero for someone who has written none."""


@dataclass(frozen=True)
class Histories:
    stars: Sparse
    """People × places."""
    counted: Mask
    """For each rating: the place's own figures already include it."""


@dataclass(frozen=True)
class Party:
    """The diners who are asked about, with all that is known of them."""

    own: Histories
    voices: Floats
    cuisines: Sparse
    """Diners × traits: what they say they like."""
    friends: Sparse
    """Diners × rows of `others`."""
    others: Histories


@dataclass(frozen=True)
class Crowd:
    """Those whose ratings a model was fitted on. The last row is nobody: it has no ratings and no friends."""

    stars: Sparse
    friends: Sparse
    voices: Floats

    @classmethod
    def of(cls, stars: Sparse, friends: Sparse, voices: Floats) -> "Crowd":
        height = stars.height + 1
        return cls(stars.taller(height), friends.taller(height), np.pad(voices, ((0, 1), (0, 0))))

    @property
    def nobody(self) -> int:
        return self.stars.height - 1

    def first(self, count: int) -> "Crowd":
        """Without the later people, who must be no friends of these."""
        rows = np.arange(count, dtype=np.int32)
        return Crowd.of(self.stars.take(rows), self.friends.take(rows), self.voices[:count])

    def party(self, rows: Ints) -> Party:
        friends = self.friends.take(rows)
        others, columns = np.unique(friends.columns, return_inverse=True)
        own, theirs = self.stars.take(rows), self.stars.take(others)
        return Party(
            Histories(own, np.ones(len(own.values), np.bool_)),
            self.voices[rows],
            Sparse.of_lengths(np.zeros(len(rows)), []),
            friends._replace(columns=ints(columns)),
            Histories(theirs, np.ones(len(theirs.values), np.bool_)),
        )


@dataclass(frozen=True)
class Directory:
    """Finds a corpus diner's row. It holds hashes of their aliases, which are short and all of one size."""

    keys: NDArray[np.uint64]
    rows: Ints

    @classmethod
    def of(cls, aliases: Iterable[str]) -> "Directory":
        keys = np.fromiter(map(diner_key, aliases), np.uint64)
        order = np.argsort(keys)
        return cls(keys[order], ints(order))

    def row(self, alias: str | None) -> int | None:
        if alias is None:
            return None
        key = np.uint64(diner_key(alias))
        at = self.keys.searchsorted(key)
        return int(self.rows[at]) if at < len(self.keys) and self.keys[at] == key else None


def diner_key(alias: str) -> int:
    return int.from_bytes(hashlib.blake2b(alias.encode(), digest_size=8).digest())


def with_told(party: Party, diners: Sequence[Diner], catalog: Catalog, traits: Traits) -> Party:
    """Add what each of the party's diners told the bot. Their own rating replaces an imported one."""
    own = party.own.stars
    told = _stars([diner.ratings for diner in diners], catalog)
    replaced = np.isin(_keys(own), _keys(told))
    own, is_imported = _side_by_side(own.keep(~replaced), told)

    others = party.others.stars
    theirs = _stars([friend for diner in diners for friend in diner.friends], catalog)
    links = Sparse.of_lengths(
        [len(diner.friends) for diner in diners], others.height + np.arange(theirs.height)
    )
    everyone = Sparse.of_lengths(
        np.append(others.lengths, theirs.lengths),
        np.append(others.columns, theirs.columns),
        np.append(others.values, theirs.values),
    )
    counted = np.pad(party.others.counted, (0, len(theirs.values)))

    named = ([(Kind.CUISINE, cuisine) for cuisine in sorted(diner.liked_cuisines)] for diner in diners)
    liked = [[traits.columns[trait] for trait in row if trait in traits.columns] for row in named]
    cuisines = Sparse.of_lengths(list(map(len, liked)), [column for row in liked for column in row])
    friends, _ = _side_by_side(party.friends, links)
    return Party(Histories(own, is_imported), party.voices, cuisines, friends, Histories(everyone, counted))


def _stars(people: Sequence[Ratings], catalog: Catalog) -> Sparse:
    """Ratings of places that the catalog lacks are left out."""
    places = np.array([place for ratings in people for place in ratings], np.int64)
    stars = [stars for ratings in people for stars in ratings.values()]
    rows = catalog.rows(places)
    listed = rows < len(catalog)
    listed[listed] = catalog.ids[rows[listed]] == places[listed]
    return Sparse.of_lengths(list(map(len, people)), rows, stars).keep(listed)


def _keys(stars: Sparse) -> NDArray[np.int64]:
    return stars.rows.astype(np.int64) << 32 | stars.columns


def _side_by_side(left: Sparse, right: Sparse) -> tuple[Sparse, Mask]:
    """Each row's entries from both, and which of them came from the left."""
    order = np.argsort(np.append(left.rows, right.rows), kind="stable")
    columns, values = np.append(left.columns, right.columns), np.append(left.values, right.values)
    return Sparse(left.starts + right.starts, columns[order], values[order]), order < len(left.values)
