"""What a server owns: its area, and its corrections to places."""

import json
from datetime import datetime, timedelta

from core.places.area import Area
from core.places.place import Correction, Diet, Place
from core.store.database import Database, Transaction
from core.store.members import enrol

NAMES_KEPT = 5  # of those that a server has given one place
MEAL_VOUCHES_FOR = timedelta(days=730)  # an upload can hold ratings of places that shut years ago


async def area(db: Database, server: int) -> Area | None:
    row = await db.one("SELECT name, latitude, longitude, radius_km FROM areas WHERE server_id = ?", server)
    return Area(*row) if row else None


async def set_area(db: Database, server: int, new: Area) -> None:
    sql = "INSERT OR REPLACE INTO areas VALUES (?, ?, ?, ?, ?)"
    await db.write(sql, server, new.name, new.latitude, new.longitude, new.radius_km)


async def corrections(db: Database, server: int) -> dict[int, Correction]:
    return {
        row["place_id"]: Correction(
            price=row["price"],
            diets={Diet(diet): served for diet, served in json.loads(row["diets"]).items()},
            closed=None if row["closed"] is None else bool(row["closed"]),
            merged_into=row["merged_into"],
            names=tuple(json.loads(row["names"])),
            cuisines=None if row["cuisines"] is None else tuple(json.loads(row["cuisines"])),
            hours=row["hours"],
            address=row["address"],
            removed=None if row["removed"] is None else bool(row["removed"]),
        )
        for row in await db.all("SELECT * FROM corrections WHERE server_id = ?", server)
    }


async def vouched(db: Database, server: int, now: datetime) -> frozenset[int]:
    """Give the doubtful places that its members have rated, saved, suggested, added or corrected.

    Only what the server may see counts, since anyone can tell that such a place is now offered.
    """
    rows = await db.all(
        """WITH sharers AS (SELECT member_id FROM sharing WHERE server_id = ?1 AND shared)
           SELECT place_id FROM listings AS doubtful WHERE may_have_closed AND place_id IN (
               SELECT place_id FROM visits WHERE public_in = ?1 AND rated_at > ?2
               UNION ALL SELECT place_id FROM visits WHERE member_id IN sharers AND rated_at > ?2
               UNION ALL SELECT place_id FROM wants WHERE public_in = ?1
               UNION ALL SELECT place_id FROM wants WHERE member_id IN sharers
               UNION ALL SELECT place_id FROM corrections WHERE server_id = ?1
               UNION ALL SELECT options.place_id FROM options JOIN picks ON picks.id = pick_id
                   WHERE server_id = ?1 AND suggested
           ) AND NOT EXISTS (SELECT 1 FROM listings WHERE place_id = doubtful.place_id AND source = 'osm')""",
        *(server, now - MEAL_VOUCHES_FOR),
    )
    return frozenset(place for (place,) in rows)


async def correct(db: Database, server: int, place: int, said: Correction) -> None:
    """Add to the server's earlier corrections of this place."""
    async with db.transaction() as tx:
        [(names, diets)] = await tx.execute_fetchall(
            """INSERT INTO corrections (server_id, place_id) VALUES (?, ?)
               ON CONFLICT DO UPDATE SET names = names RETURNING names, diets""",
            (server, place),
        )
        # What is said again goes last, since the order settles a contradiction.
        names = [name for name in json.loads(names) if name not in said.names] + list(said.names)
        diets = {diet: served for diet, served in json.loads(diets).items() if diet not in said.diets}
        await tx.execute(
            """UPDATE corrections SET names = ?, diets = ?, cuisines = coalesce(?, cuisines),
                   price = coalesce(?, price), hours = coalesce(?, hours), address = coalesce(?, address),
                   closed = coalesce(?, closed), removed = coalesce(?, removed)
               WHERE server_id = ? AND place_id = ?""",
            (
                *(json.dumps(names[-NAMES_KEPT:]), json.dumps({**diets, **said.diets})),
                None if said.cuisines is None else json.dumps(said.cuisines),
                *(said.price, said.hours, said.address, said.closed, said.removed, server, place),
            ),
        )


async def restore_details(db: Database, server: int, place: int, said: Correction) -> None:
    """Replace the server's corrections of this place, but for whether it is closed, removed or merged."""
    await db.write(
        """UPDATE corrections SET names = ?, diets = ?, cuisines = ?, price = ?, hours = ?, address = ?
           WHERE server_id = ? AND place_id = ?""",
        *(json.dumps(said.names), json.dumps(dict(said.diets))),
        None if said.cuisines is None else json.dumps(said.cuisines),
        *(said.price, said.hours, said.address, server, place),
    )


async def publish_addition(tx: Transaction, added: Place) -> None:
    """Let every server see a member's addition, now that an import lists it. Its price and diets stay with
    their own server, as the oldest of its corrections."""
    await tx.execute(
        """INSERT INTO corrections (server_id, place_id, price, diets) VALUES (?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET price = coalesce(price, excluded.price), diets = json_patch(
               json_patch(excluded.diets, (SELECT json_group_object(key, NULL) FROM json_each(diets))),
               diets)""",
        (added.server_id, added.id, added.price, json.dumps(added.diets)),
    )
    await tx.execute("UPDATE places SET server_id = NULL WHERE id = ?", (added.id,))


async def redirect(db: Database, server: int, duplicate: int, into: int | None) -> None:
    """Merge a place into another for this server, or with None part them again."""
    await db.write(
        """INSERT INTO corrections (server_id, place_id, merged_into) VALUES (?, ?, ?)
           ON CONFLICT DO UPDATE SET merged_into = excluded.merged_into""",
        *(server, duplicate, into),
    )


async def additions(db: Database, server: int) -> int:
    """How many places its members have added."""
    [(count,)] = await db.all("SELECT count(*) FROM places WHERE server_id = ?", server)
    return int(count)


async def record_adder(db: Database, member: int, place: int, now: datetime) -> None:
    async with db.transaction() as tx:
        await enrol(tx, now, member)
        await tx.execute("INSERT INTO additions VALUES (?, ?)", (member, place))


async def added_by(db: Database, member: int, place: int) -> bool:
    return bool(await db.one("SELECT 1 FROM additions WHERE member_id = ? AND place_id = ?", member, place))
