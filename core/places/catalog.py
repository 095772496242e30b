"""Every place the host knows, in memory."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Mask
from core.places import columns
from core.places.columns import Column, Index
from core.places.place import Place

PlaceIds = NDArray[np.int64]
Rows = NDArray[np.intp]

_NO_ROWS: Rows = np.zeros(0, np.intp)


class Catalog:
    """An immutable set of places in the order of their ids, with columns for work on all of them at once.

    A column or an index is built at its first use, which belongs in a thread.
    """

    def __init__(self, places: Iterable[Place]) -> None:
        self._by_id = {place.id: place for place in sorted(places, key=lambda place: place.id)}
        self.ids: PlaceIds = np.fromiter(self._by_id, np.int64, len(self._by_id))
        self._columns: dict[Column, NDArray[Any]] = {}
        self._indexes: dict[Index, dict[str, Rows]] = {}

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[Place]:
        return iter(self._by_id.values())

    def __contains__(self, place_id: int) -> bool:
        return place_id in self._by_id

    def __getitem__(self, place_id: int) -> Place:
        return self._by_id[place_id]

    def edited(self, places: Iterable[Place] = (), keep: Mask | bool = True) -> "Catalog":
        """The rows to `keep`, with `places` added or put in place of those with their ids.

        It shares the work on columns and indexes with this one, so only `places` are read again.
        """
        own = Catalog(places)
        kept = np.flatnonzero(keep & ~np.isin(self.ids, own.ids))
        return self._edit(kept, own) if len(own) or len(kept) < len(self) else self

    def prepare(self) -> None:
        """Build every column and index now, so that no request waits for one."""
        for column in list(Column.declared):
            self.column(column)
        for index in list(Index.declared):
            self._index(index)

    def rows(self, place_ids: PlaceIds) -> Rows:
        """Where these places, which must be in the catalog, stand in its columns."""
        if len(self) and self.ids[-1] - self.ids[0] < len(self):  # no gaps, as in the host's catalog
            return np.asarray(place_ids - self.ids[0], np.intp).clip(0, len(self))
        return np.searchsorted(self.ids, place_ids)

    def column(self, column: Column) -> NDArray[Any]:
        if column not in self._columns:
            self._columns[column] = self._read(column)
        return self._columns[column]

    def rows_with(self, index: Index, key: str) -> Rows:
        return self._index(index).get(key, _NO_ROWS)

    def having(self, index: Index, keys: Iterable[str]) -> Mask:
        """Which places have any of these keys."""
        found = np.zeros(len(self), np.bool_)
        for key in keys:
            found[self.rows_with(index, key)] = True
        return found

    def commonest(self, index: Index) -> list[str]:
        """The keys that any place has, the commonest first."""
        counts = {key: len(self.rows_with(index, key)) for key in self._keys(index)}
        return sorted(filter(counts.get, counts), key=lambda key: -counts[key])

    def at(self, rows: Rows | Mask) -> list[Place]:
        return list(self.column(columns.PLACE)[rows])

    @property
    def latitudes(self) -> NDArray[np.float64]:
        """NaN where unknown."""
        return self.column(columns.LATITUDE)

    @property
    def longitudes(self) -> NDArray[np.float64]:
        """NaN where unknown."""
        return self.column(columns.LONGITUDE)

    @property
    def coordinates(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        return self.latitudes, self.longitudes

    @property
    def prices(self) -> NDArray[np.int8]:
        """0 where unknown."""
        return self.column(columns.PRICE)

    @property
    def closed(self) -> Mask:
        return self.column(columns.CLOSED)

    @property
    def notable(self) -> Mask:
        return self.column(columns.NOTABLE)

    @property
    def suggestible(self) -> Mask:
        return self.column(columns.SUGGESTIBLE)

    @property
    def folded_names(self) -> NDArray[np.object_]:
        return self.column(columns.FOLDED_NAME)

    @cached_property
    def cuisines(self) -> list[str]:
        """The commonest first."""
        return self.commonest(columns.CUISINES)

    def with_feature(self, feature: str) -> Mask:
        return self.having(columns.FEATURES, [feature])

    def _edit(self, kept: Rows, own: "Catalog") -> "Catalog":
        return _EditedCatalog(self, kept, own) if len(kept) else own

    def _read(self, column: Column) -> NDArray[Any]:
        return np.fromiter(map(column.read, self), column.dtype, len(self))

    def _keys(self, index: Index) -> Iterable[str]:
        return self._index(index)

    def _index(self, index: Index) -> dict[str, Rows]:
        if index not in self._indexes:
            rows = defaultdict(list)
            for row, place in enumerate(self):
                for key in index.keys_of(place):
                    rows[key].append(row)
            self._indexes[index] = {key: np.array(found, np.intp) for key, found in rows.items()}
        return self._indexes[index]


class _EditedCatalog(Catalog):
    """Some rows of a base catalog, and places of its own. The base is never itself an edited one."""

    def __init__(self, base: Catalog, kept: Rows, own: Catalog) -> None:
        super().__init__(())
        self._base, self._own = base, own
        both, sources = np.append(base.ids, own.ids), np.append(kept, len(base) + np.arange(len(own)))
        self._sources = sources[np.argsort(both[sources], kind="stable")]
        """Where each row comes from, counting the base's rows and then its own."""
        self._targets = np.full(len(both), -1, np.int32)
        self._targets[self._sources] = np.arange(len(sources))
        self.ids = both[self._sources]

    def __iter__(self) -> Iterator[Place]:
        return iter(self._read(columns.PLACE))

    def __contains__(self, place_id: int) -> bool:
        ids = self.ids.data  # NumPy's own search would let go of the interpreter lock
        row = bisect_left(ids, place_id)
        return bool(row < len(ids) and ids[row] == place_id)

    def __getitem__(self, place_id: int) -> Place:
        if place_id not in self:
            raise KeyError(place_id)
        return (self._own if place_id in self._own else self._base)[place_id]

    def rows_with(self, index: Index, key: str) -> Rows:
        of_base, own = self._base.rows_with(index, key), self._own.rows_with(index, key)
        if not (len(of_base) or len(own)):
            return _NO_ROWS
        rows = self._targets[np.concatenate([of_base, len(self._base) + own])]
        return np.asarray(rows[rows >= 0], np.intp)

    def _edit(self, kept: Rows, own: Catalog) -> Catalog:
        of_base = self._sources[kept] < len(self._base)
        return self._base._edit(self._sources[kept[of_base]], Catalog([*self.at(kept[~of_base]), *own]))

    def _read(self, column: Column) -> NDArray[Any]:
        values = self._base.column(column).take(self._sources, axis=0, mode="clip")
        values[self._targets[len(self._base) :]] = self._own.column(column)
        return values

    def _keys(self, index: Index) -> Iterable[str]:
        return dict.fromkeys([*self._base._keys(index), *self._own._keys(index)])
