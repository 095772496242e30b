"""What a catalog reads from each of its places, once: columns of values, and indexes of keys."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import ClassVar
from weakref import WeakSet

import numpy as np
from numpy.typing import DTypeLike

from core.places.place import Place
from core.places.spelling import fold


@dataclass(frozen=True, eq=False)
class Column:
    """A value of each place. Catalogs keep its array by its identity, so make it once, as a constant."""

    read: Callable[[Place], object]
    dtype: DTypeLike = object
    declared: ClassVar[WeakSet["Column"]] = WeakSet()

    def __post_init__(self) -> None:
        self.declared.add(self)


@dataclass(frozen=True, eq=False)
class Index:
    """The keys that each place is found by. Like a `Column`, it is a constant."""

    keys_of: Callable[[Place], Iterable[str]]
    declared: ClassVar[WeakSet["Index"]] = WeakSet()

    def __post_init__(self) -> None:
        self.declared.add(self)


PLACE = Column(lambda place: place)
LATITUDE = Column(lambda place: place.latitude, np.float64)
LONGITUDE = Column(lambda place: place.longitude, np.float64)
PRICE = Column(lambda place: place.price or 0, np.int8)
CLOSED = Column(lambda place: place.closed, np.bool_)
MAY_HAVE_CLOSED = Column(lambda place: place.may_have_closed, np.bool_)
ONLY_IN_OVERTURE = Column(lambda place: place.only_in_overture, np.bool_)
NOTABLE = Column(lambda place: place.notable, np.bool_)
SUGGESTIBLE = Column(lambda place: place.suggestible, np.bool_)
FOLDED_NAME = Column(lambda place: fold(place.name))

CUISINES = Index(lambda place: place.cuisines)
FEATURES = Index(lambda place: place.features)
