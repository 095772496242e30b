"""Diners and their friends as arrays. Training and serving both see them only as a `DinerBatch`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints, Mask, ints
from core.diner import Diner, Ratings
from core.diner_key import diner_key
from core.places.catalog import Catalog
from core.ratings.attributes import PlaceAttributes
from core.ratings.place_model import TEXT_SCORES
from core.ratings.sparse import CSR

DINER_TEXT_FEATURES = (*TEXT_SCORES, "log_review_length", "written_share")
"""What a diner's reviews say beyond their stars. All are zero for someone who has written none."""


@dataclass(frozen=True)
class Histories:
    stars: CSR
    """People × places."""
    in_training: Mask
    """For each rating: whether the place model was fitted on it."""


@dataclass(frozen=True)
class DinerBatch:
    """The diners who are asked about, with all that is known of them."""

    own: Histories
    text_features: Floats
    liked_cuisines: CSR
    """Diners × attributes: the cuisines that they say they like."""
    friends: CSR
    """Diners × rows of `of_friends`."""
    of_friends: Histories


@dataclass(frozen=True)
class TrainingDiners:
    """The diners that a model was fitted on. An empty last row stands for any newcomer."""

    stars: CSR
    friends: CSR
    text_features: Floats

    @classmethod
    def of(cls, stars: CSR, friends: CSR, text_features: Floats) -> "TrainingDiners":
        height = stars.height + 1
        return cls(stars.pad_rows(height), friends.pad_rows(height), np.pad(text_features, ((0, 1), (0, 0))))

    @classmethod
    def blank(cls) -> "TrainingDiners":
        empty = CSR.of_lengths([], [])
        return cls.of(empty, empty, np.zeros((0, len(DINER_TEXT_FEATURES)), np.float32))

    @property
    def newcomer_row(self) -> int:
        return self.stars.height - 1

    def first(self, count: int) -> "TrainingDiners":
        """Without the later people, who must be no friends of these."""
        rows = np.arange(count, dtype=np.int32)
        return TrainingDiners.of(self.stars.take(rows), self.friends.take(rows), self.text_features[:count])

    def batch(self, rows: Ints) -> DinerBatch:
        friends = self.friends.take(rows)
        friend_rows, columns = np.unique(friends.indices, return_inverse=True)
        own, theirs = self.stars.take(rows), self.stars.take(friend_rows)
        return DinerBatch(
            Histories(own, np.ones(len(own.data), np.bool_)),
            self.text_features[rows],
            CSR.of_lengths(np.zeros(len(rows)), []),
            friends._replace(indices=ints(columns)),
            Histories(theirs, np.ones(len(theirs.data), np.bool_)),
        )


@dataclass(frozen=True)
class DinerIndex:
    """Finds a corpus diner's row by the `diner_key` of their alias."""

    keys: NDArray[np.uint64]
    rows: Ints

    @classmethod
    def of(cls, aliases: Iterable[str]) -> "DinerIndex":
        keys = np.fromiter(map(diner_key, aliases), np.uint64)
        order = np.argsort(keys)
        return cls(keys[order], ints(order))

    def row(self, alias: str | None) -> int | None:
        if alias is None:
            return None
        key = np.uint64(diner_key(alias))
        at = self.keys.searchsorted(key)
        return int(self.rows[at]) if at < len(self.keys) and self.keys[at] == key else None


@dataclass(frozen=True)
class MemberStars:
    """The members' ratings that a model was fitted on, each as a place and its stars, with no word of whose.

    They tell which live ratings the model has seen. Equal stars for one place are interchangeable.
    """

    keys: NDArray[np.int64]
    """In order."""

    @classmethod
    def of(cls, stars: CSR) -> "MemberStars":
        return cls(np.sort(_rating_keys(stars)))

    def match(self, *ratings: CSR) -> list[Mask]:
        """For matrices of diners × places. For each diner, a saved rating matches the first live one only."""
        keys = np.concatenate(list(map(_rating_keys, ratings)))
        of_diners = np.concatenate([part.rows for part in ratings]).astype(np.int64) << 48 | keys
        order = np.argsort(of_diners, kind="stable")
        keys, of_diners, seen = keys[order], of_diners[order], np.empty(len(order), np.bool_)
        repeats = np.arange(len(order)) - of_diners.searchsorted(of_diners)
        seen[order] = repeats < self.keys.searchsorted(keys, "right") - self.keys.searchsorted(keys)
        return np.split(seen, np.cumsum([len(part.data) for part in ratings[:-1]]))


def with_live_ratings(
    batch: DinerBatch,
    diners: Sequence[Diner],
    catalog: Catalog,
    attributes: PlaceAttributes,
    trained_on: MemberStars,
) -> DinerBatch:
    """Add the ratings, friends and cuisines in the store. A live rating replaces an imported one."""
    own = batch.own.stars
    live = _to_csr([diner.ratings for diner in diners], catalog)
    of_friends = batch.of_friends.stars
    theirs = _to_csr([friend for diner in diners for friend in diner.friends], catalog)
    links = CSR.of_lengths(
        [len(diner.friends) for diner in diners], of_friends.height + np.arange(theirs.height)
    )
    theirs_seen, own_seen = trained_on.match(theirs._replace(indptr=theirs.indptr[links.indptr]), live)

    replaced = np.isin(_pair_keys(own), _pair_keys(live))
    own, is_imported = _concatenate_rows(own.keep(~replaced), live)
    own_in_training = is_imported.copy()
    own_in_training[~is_imported] = own_seen
    everyone = CSR.of_lengths(
        np.append(of_friends.lengths, theirs.lengths),
        np.append(of_friends.indices, theirs.indices),
        np.append(of_friends.data, theirs.data),
    )
    in_training = np.append(batch.of_friends.in_training, theirs_seen)

    names = attributes.cuisine_names
    liked = [[names.index(name) for name in sorted(d.liked_cuisines) if name in names] for d in diners]
    cuisines = CSR.of_lengths(list(map(len, liked)), [column for row in liked for column in row])
    friends, _ = _concatenate_rows(batch.friends, links)
    return DinerBatch(
        Histories(own, own_in_training),
        batch.text_features,
        cuisines,
        friends,
        Histories(everyone, in_training),
    )


def _to_csr(people: Sequence[Ratings], catalog: Catalog) -> CSR:
    """Ratings of places that the catalog lacks are left out."""
    places = np.fromiter(chain.from_iterable(people), np.int64)
    stars = np.fromiter(chain.from_iterable(ratings.values() for ratings in people), np.float32)
    rows = catalog.rows(places)
    listed = rows < len(catalog)
    listed[listed] = catalog.ids[rows[listed]] == places[listed]
    return CSR.of_lengths(list(map(len, people)), rows, stars).keep(listed)


def _pair_keys(stars: CSR) -> NDArray[np.int64]:
    return stars.rows.astype(np.int64) << 32 | stars.indices


def _rating_keys(stars: CSR) -> NDArray[np.int64]:
    hundredths: NDArray[np.int64] = np.rint(100 * stars.data).astype(np.int64)
    return stars.indices.astype(np.int64) << 16 | hundredths


def _concatenate_rows(left: CSR, right: CSR) -> tuple[CSR, Mask]:
    """Each row's entries from both, and which of them came from the left."""
    order = np.argsort(np.append(left.rows, right.rows), kind="stable")
    columns, values = np.append(left.indices, right.indices), np.append(left.data, right.data)
    return CSR(left.indptr + right.indptr, columns[order], values[order]), order < len(left.data)
