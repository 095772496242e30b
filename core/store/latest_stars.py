"""Members' ratings as stars by place. Every forecast needs all the friends', so they are kept in memory."""

import json
from collections.abc import Collection
from weakref import WeakKeyDictionary

from core.diner import Ratings
from core.store.database import AMONG, Database

_ALL = "SELECT place_id, stars FROM ratings WHERE member_id = ?1 AND ?2 IS NULL ORDER BY rated_at"
# A private visit must not show by taking the place of an earlier, public one.
_TYPED_IN_SERVER = """SELECT place_id, stars, max(rated_at) AS at FROM visits INDEXED BY visits_by_audience
                      WHERE member_id = ?1 AND public_in = ?2 GROUP BY place_id ORDER BY at"""

# By member, and by the server if it sees only what they typed there: the revision, and the ratings at it.
_kept: WeakKeyDictionary[Database, dict[tuple[int, int | None], tuple[int, Ratings]]] = WeakKeyDictionary()


async def of(db: Database, members: Collection[int], seen_by: int | None = None) -> dict[int, Ratings]:
    """Return each known member's ratings, oldest first. With `seen_by`, as that server knows them."""
    kept, found = _kept.setdefault(db, {}), {}
    for member, revision, only_in in await db.all(
        f"""SELECT id, visits_revision, iif(
                EXISTS (SELECT 1 FROM sharing WHERE member_id = id AND server_id = ?1 AND shared), NULL, ?1)
            FROM members WHERE id {AMONG}""",
        seen_by,
        json.dumps(list(members)),
    ):
        entry = kept.get((member, only_in))
        if entry is None or entry[0] != revision:
            rows = await db.all(_TYPED_IN_SERVER if only_in else _ALL, member, only_in)
            entry = kept[member, only_in] = revision, {row[0]: row[1] for row in rows}
        found[member] = entry[1]
    return found


def clear(db: Database) -> None:
    """Drop all that is in memory, as when a member is forgotten."""
    _kept.pop(db, None)
