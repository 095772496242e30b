"""Which of many places are open at one moment."""

from collections.abc import Iterable
from datetime import datetime, timedelta

import numpy as np
from numpy.typing import NDArray

from core.places.hours import Opening, Point, opening

Timetable = tuple[str | None, Point | None]
"""A place's hours, and a point whose clocks and holidays they follow."""

_STRETCH = np.dtype(
    [("timetable", np.intp), ("since", np.float64), ("until", np.float64), ("open", np.bool_)]
)
_KEPT_STRETCHES = 8  # for each timetable, on average
_WEEK = timedelta(days=7)


class OpenTimes:
    """Each answer holds until the place next opens or shuts, so a later call works out only what changed."""

    def __init__(self, timetables: Iterable[Timetable]) -> None:
        positions: dict[Timetable, int] = {}
        self._timetable_of = np.array(
            [positions.setdefault(one, len(positions)) for one in timetables], np.intp
        )
        self._timetables = list(positions)
        self._stretches = np.empty(0, _STRETCH)  # replaced and never changed, since threads share it

    def open_for(self, wanted: NDArray[np.bool_], at: datetime, stay: timedelta) -> NDArray[np.float64]:
        """1 for a `wanted` place that is open from `at` for `stay`, 0 for one that is not, NaN if unknown."""
        states = self._at(wanted, at)
        lasts = states["until"] >= (at + stay).timestamp()
        return np.where(np.isnan(states["until"]), np.nan, states["open"] & lasts)

    def shut_between(self, wanted: NDArray[np.bool_], start: datetime, end: datetime) -> NDArray[np.bool_]:
        """Tell which `wanted` places are known to stay shut from `start` to `end`."""
        states = self._at(wanted, start)
        return np.asarray(~states["open"] & (states["until"] >= end.timestamp()))

    def _at(self, wanted: NDArray[np.bool_], at: datetime) -> NDArray[np.void]:
        """Give each place's stretch that holds a moment. Its `until` is NaN where that is unknown."""
        now, kept = at.timestamp(), self._stretches
        held = kept[(kept["since"] <= now) & (now < kept["until"])]
        missing = np.setdiff1d(self._timetable_of[wanted], held["timetable"]).tolist()
        found = np.array(
            [
                (index, now, (state.until or at + _WEEK).timestamp(), state.open)
                for index in missing
                if (state := self._opening(index, at))
            ],
            _STRETCH,
        )
        self._stretches = np.concatenate([kept, found])[-_KEPT_STRETCHES * len(self._timetables) :]
        states = np.zeros(len(self._timetables), _STRETCH)
        states["until"] = np.nan
        for stretches in (held, found):
            states[stretches["timetable"]] = stretches
        return states[self._timetable_of]

    def _opening(self, index: int, at: datetime) -> Opening | None:
        hours, near = self._timetables[index]
        return opening(hours, near, at)
