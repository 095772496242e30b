"""The places that a member rated or saved elsewhere, whatever file they came in."""

import datetime
from dataclasses import dataclass

from core.places.map_links import Description

MOST_ROWS = 5000
LARGEST_TEXT_BYTES = 2 << 20  # of a sheet or a list
LONGEST_NOTE = 600  # characters kept of one, which is more than a rating's note may have


@dataclass(frozen=True, kw_only=True)
class OwnPlace(Description):
    name: str
    """Empty for a pin that has only coordinates."""
    where: str
    """In the upload, such as "Line 7"."""
    stars: float | None = None  # whole or half; None for a place that they want to try
    note: str | None = None
    date: datetime.date | None = None
    date_unread: bool = False  # the file gives one, which is unclear or no date
    time: datetime.time | None = None  # with no zone, it is the server's
    reference: str | None = None  # an export's own
    tip: str | None = None  # likewise
    other_visits: "tuple[OwnPlace, ...]" = ()  # the file's earlier rows with stars for the same place
    public: bool = False  # it was pasted in the server's channel
    serves_food: bool = False  # the file says so; a map's export also holds hotels and museums


@dataclass(frozen=True)
class Unread:
    where: str
    reason: str


@dataclass(frozen=True)
class OwnHistory:
    """Reasons and warnings quote the member's cells, so they need escaping like any of their text."""

    rows: tuple[OwnPlace, ...]
    """In the file's order. A place can come more than once."""
    skipped: tuple[Unread, ...]
    warning: str | None = None
