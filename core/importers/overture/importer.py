"""Import Overture's places, and join them to those of the map."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from core.corpus.matching import without_repeats
from core.corpus.report import ImportReport
from core.corpus.staging import staging
from core.errors import DinecastError
from core.importers.overture.listing import to_listing, unknown_category
from core.importers.overture.records import Record, read_records
from core.places.area import Area
from core.places.place import OVERTURE, Details, Listing
from core.progress import Progress
from core.settings import Settings
from core.store.listings import MEMBER, Changes, StoredListing

CREDIT = "Places from the Overture Maps Foundation, under CDLA Permissive 2.0, Apache 2.0 and CC0."

# Past these shares, an import is refused. Both are set by hand.
MOST_MISSING = 0.25  # of the places that an earlier release listed in the area
MOST_UNKNOWN = 0.15  # with a category that Dinecast does not know


def import_overture(
    settings: Settings,
    progress: Progress,
    path: str | Path,
    area: Mapping[str, Any] | None = None,
    release: str = "",
) -> ImportReport:
    """Add or refresh the file's places. With `area`, the file must hold all that Overture has there."""
    progress("Reading Overture's places", 0)
    records, circle = read_records(Path(path)), Area(**area) if area else None
    if circle:
        points = np.array([(record.latitude, record.longitude) for record in records], np.float64)
        records = list(compress(records, circle.holds(*points.reshape(-1, 2).T)))
    with staging(settings.folder, OVERTURE) as stage:
        report = stage.report
        _note_unknown_categories(records, report)
        if not (places := _listings(records, report)):
            where = f"within {circle.radius_km:g} km of {circle.name}" if circle else f"in {Path(path).name}"
            raise DinecastError(f"Overture has no named place to eat {where}.")
        unscored = sum(record.confidence is None for record in records)
        del records
        progress("Matching places", 0.5)
        changes = stage.check_area(places, circle)
        listed = sum(old.source == OVERTURE and old.place in changes.matched for old in stage.known)
        if circle and len(changes.dropped) > max(2, MOST_MISSING * (listed + len(changes.dropped))):
            raise DinecastError(
                f"Overture's answer lacks {len(changes.dropped):,} of the {listed + len(changes.dropped):,} "
                "places that it had, so it may be partial."
            )
        progress("Looking for repeats", 0.8)
        new = without_repeats(changes.new, _standing(stage.known, changes))
        report.skip("places: probably listed already", len(changes.new) - len(new))
        if doubtful := sum(place.may_have_closed and not place.closed for place in new):
            why = f" The file gives no confidence for {unscored:,} places." if unscored else ""
            report.notes.append(
                f"New places that may have closed: {doubtful:,}.{why} They can be found and rated, and are "
                "suggested once a member has rated, saved or suggested them."
            )
        report.notes.append(CREDIT)
        return stage.commit(replace(changes, new=new), _day_of(release))


def _listings(records: Sequence[Record], report: ImportReport) -> list[Listing]:
    """The most confident come first, so that it is they that stay where Overture lists a place twice."""
    kept: dict[str, Listing] = {}
    for record in sorted(records, key=lambda record: -(record.confidence or 0)):
        listing = to_listing(record)
        if not (listing.outside_id and listing.name):
            report.skip("places: no id or no name")
        elif not listing.point:
            report.skip("places: no latitude and longitude", example=listing.name)
        elif kept.setdefault(listing.outside_id, listing) is not listing:
            report.skip("places: repeated", example=listing.name)
    return list(kept.values())


def _standing(known: Sequence[StoredListing], changes: Changes) -> list[Details]:
    """Give the imported listings that will be current after these changes, other than the new ones."""
    gone = {(OVERTURE, place) for place in (*changes.dropped, *changes.matched)}
    current = (old for old in known if not old.dropped and old.source != MEMBER)
    return [*(old for old in current if (old.source, old.place) not in gone), *changes.matched.values()]


def _note_unknown_categories(records: Sequence[Record], report: ImportReport) -> None:
    """Overture adds a few now and then. Many at once mean that it has renamed the old ones."""
    unknown = Counter(filter(None, map(unknown_category, records)))
    named = ", ".join(category[:40] for category, _ in unknown.most_common(3))
    if unknown.total() > MOST_UNKNOWN * len(records):
        raise DinecastError(
            f"Overture puts {unknown.total():,} of {len(records):,} places in categories that are unknown "
            f"here, such as {named}. A newer Dinecast may know them."
        )
    if unknown:
        report.notes.append(
            f"Places in an unknown category, taken as the one above it: {unknown.total():,} ({named})."
        )


def _day_of(release: str) -> date | None:
    """A release is named for its day, as in 2026-09-23.1."""
    with suppress(ValueError):
        return date.fromisoformat(release[:10])
    return None
