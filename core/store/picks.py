"""Picks, each read and written whole."""

import json
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime

from pydantic import TypeAdapter

from core.filters import Filters
from core.picks.state import Attendee, News, Notice, Option, Pick, Stage, Standing, Status
from core.store.database import AMONG, Database, Transaction
from core.store.members import enrol

FILTERS = TypeAdapter(Filters)
_DAYS = TypeAdapter(tuple[datetime, ...])
_INDEXED = "(due_at IS NOT NULL OR shown_revision < revision)"  # so that `picks_under_way` is used


async def create(db: Database, pick: Pick, now: datetime) -> Pick:
    async with db.transaction() as tx:
        await enrol(tx, now, *pick.attendees)
        return await insert(tx, pick)


async def insert(tx: Transaction, pick: Pick) -> Pick:
    [(pick_id,)] = await tx.execute_fetchall(
        """INSERT INTO picks (server_id, channel_id, organiser_id, repeat_id, meal_at, stage)
           VALUES (?, ?, (SELECT id FROM members WHERE id = ?), ?, ?, ?) RETURNING id""",
        (pick.server, pick.channel, pick.organiser, pick.repeat, pick.meal_at, pick.stage),
    )
    pick = replace(pick, id=pick_id)
    await _write(tx, pick)
    return pick


async def save(db: Database, pick: Pick, now: datetime, joining: Collection[int] = ()) -> None:
    async with db.transaction() as tx:
        await enrol(tx, now, *joining)
        await _write(tx, pick)


async def mark_posted(db: Database, pick_id: int, message: int, digest: str) -> None:
    await db.write("UPDATE picks SET message_id = ?, shown_digest = ? WHERE id = ?", message, digest, pick_id)


async def mark_sent(db: Database, notice: Notice) -> None:
    await db.write("DELETE FROM notices WHERE id = ?", notice.id)


async def mark_shown(db: Database, pick: Pick) -> None:
    """Record that this revision's card and notices have all reached the channel, or never will."""
    async with db.transaction() as tx:
        await tx.execute("UPDATE picks SET shown_revision = ? WHERE id = ?", (pick.revision, pick.id))
        await tx.execute(f"DELETE FROM notices WHERE id {AMONG}", (json.dumps([n.id for n in pick.notices]),))


async def mark_outdated(db: Database, server: int | None) -> None:
    """Have the cards drawn again for the picks under way in this server, or with None in all."""
    sql = """UPDATE picks SET revision = revision + 1
             WHERE due_at IS NOT NULL AND server_id = coalesce(?, server_id)"""
    await db.write(sql, server)


async def load(db: Database, pick_id: int) -> Pick | None:
    return next(iter(await _select(db, "id = ?", pick_id)), None)


async def is_current(db: Database, pick: Pick) -> bool:
    """Tell whether a pick that is at hand is as stored, which is far cheaper than loading it again."""
    row = await db.one(
        "SELECT revision, shown_revision, message_id, shown_digest FROM picks WHERE id = ?", pick.id
    )
    at_hand = pick.revision, pick.shown_revision, pick.message, pick.shown_digest
    return row is not None and tuple(row) == at_hand and not pick.notices  # a notice may have been sent since


async def posted_for_after(db: Database, moment: datetime) -> list[int]:
    """Return the picks under way that a repeat posted for a meal after this moment."""
    sql = "SELECT id FROM picks WHERE due_at IS NOT NULL AND repeat_id IS NOT NULL AND meal_at > ?"
    return [pick_id for (pick_id,) in await db.all(sql, moment)]


async def under_way(db: Database, server: int) -> list[Pick]:
    """Return a server's picks that have not ended, the newest first."""
    return await _select(db, "server_id = ? AND due_at IS NOT NULL ORDER BY id DESC", server)


async def servers_showing(db: Database, member: int) -> list[int]:
    """Return the servers with a pick under way that this member, or a friend of theirs, is in."""
    sql = """SELECT DISTINCT server_id FROM attendees JOIN picks ON id = pick_id
             WHERE member_id IN (SELECT ?1 UNION SELECT friend_id FROM friendships WHERE member_id = ?1)
                 AND due_at IS NOT NULL"""
    return [server for (server,) in await db.all(sql, member)]


async def waiting(db: Database, now: datetime) -> list[int]:
    """Return the picks with something due, or with a change that has yet to reach the channel."""
    sql = f"SELECT id FROM picks WHERE {_INDEXED} AND (due_at <= ? OR shown_revision < revision)"
    return [pick_id for (pick_id,) in await db.all(sql, now)]


async def next_due(db: Database, after: datetime) -> datetime | None:
    [(due,)] = await db.all(f"SELECT min(due_at) FROM picks WHERE {_INDEXED} AND due_at > ?", after)
    return datetime.fromisoformat(due) if due else None


async def earlier_lists(db: Database, pick: Pick, since: datetime, limit: int) -> list[Pick]:
    """Return the server's other picks that drew a list for any of these attendees, the newest first."""
    return await _select(
        db,
        f"""server_id = ? AND id != ? AND meal_at >= ?
            AND EXISTS (SELECT 1 FROM options WHERE pick_id = id AND NOT suggested)
            AND EXISTS (SELECT 1 FROM attendees WHERE pick_id = id AND member_id {AMONG})
            ORDER BY id DESC LIMIT ?""",
        *(pick.server, pick.id, since, json.dumps(pick.going), limit),
    )


async def with_outing(db: Database, server: int, channel: int, member: int | None, limit: int) -> list[Pick]:
    """Return the picks of this channel or member that settled on a place, the latest meal first."""
    return await _select(
        db,
        """server_id = ? AND stage IN ('decided', 'eaten') AND EXISTS (
               SELECT 1 FROM attendees
               WHERE pick_id = id AND standing = 'going' AND (channel_id = ? OR member_id = ?)
           ) ORDER BY meal_at DESC LIMIT ?""",
        *(server, channel, member, limit),
    )


async def of_repeat(db: Database, repeat: int, limit: int) -> list[Pick]:
    """Return the picks that a repeat posted, the newest first."""
    return await _select(db, "repeat_id = ? ORDER BY id DESC LIMIT ?", repeat, limit)


async def _select(db: Database, where: str, *values: object) -> list[Pick]:
    rows = await db.all(  # one statement, so that it cannot see half of a change
        f"""SELECT *,
              (SELECT json_group_array(json_array(
                   rowid, member_id, standing, vetoed, best, expected, late,
                   budget_lifted, json(can_make), booked_for
               )) FROM attendees WHERE pick_id = picks.id) AS attendees,
              (SELECT json_group_array(json_array(number, place_id, status, suggested, votes))
               FROM options WHERE pick_id = picks.id) AS options,
              (SELECT json_group_array(json_array(member_id, place_id))
               FROM approvals WHERE pick_id = picks.id) AS approvals,
              (SELECT json_group_array(json_array(id, news, place_id))
               FROM notices WHERE pick_id = picks.id) AS notices
            FROM picks WHERE {where}""",
        *values,
    )
    return [
        Pick(
            id=row["id"],
            server=row["server_id"],
            channel=row["channel_id"],
            organiser=row["organiser_id"],
            repeat=row["repeat_id"],
            meal_at=datetime.fromisoformat(row["meal_at"]),
            days=_DAYS.validate_json(row["days"]),
            filters=FILTERS.validate_json(row["filters"]),
            own_list=bool(row["own_list"]),
            widened=bool(row["widened"]),
            stage=Stage(row["stage"]),
            due_at=row["due_at"] and datetime.fromisoformat(row["due_at"]),
            place=row["place_id"],
            attendees=_attendees(row["attendees"], row["approvals"]),
            options=tuple(
                Option(number, place, Status(status), bool(suggested), votes)
                for number, place, status, suggested, votes in sorted(json.loads(row["options"]))
            ),
            counts_hidden=bool(row["counts_hidden"]),
            notices=tuple(
                Notice(News(news), id_, place) for id_, news, place in sorted(json.loads(row["notices"]))
            ),
            revision=row["revision"],
            shown_revision=row["shown_revision"],
            message=row["message_id"],
            shown_digest=row["shown_digest"],
        )
        for row in rows
    ]


def _attendees(attendees: str, approvals: str) -> dict[int, Attendee]:
    approves = defaultdict(set)
    for member, place in json.loads(approvals):
        approves[member].add(place)
    return {
        member: Attendee(
            standing=Standing(standing),
            approves=frozenset(approves[member]),
            vetoed=bool(vetoed),
            best=best,
            expected=got,
            late=bool(late),
            budget_lifted=bool(lifted),
            can_make=frozenset(days),
            booked_for=booked and datetime.fromisoformat(booked),
        )
        for _, member, standing, vetoed, best, got, late, lifted, days, booked in sorted(
            json.loads(attendees)
        )
    }


async def _write(tx: Transaction, pick: Pick) -> None:
    await tx.execute(
        """UPDATE picks SET meal_at = ?, days = ?, own_list = ?, widened = ?, stage = ?, due_at = ?,
           place_id = ?, counts_hidden = max(counts_hidden, ?), filters = ?, revision = revision + 1
           WHERE id = ?""",
        (
            pick.meal_at,
            _DAYS.dump_json(pick.days).decode(),
            pick.own_list,
            pick.widened,
            pick.stage,
            pick.due_at,
            pick.place,
            pick.counts_hidden,
            FILTERS.dump_json(pick.filters).decode(),
            pick.id,
        ),
    )
    await tx.execute("DELETE FROM options WHERE pick_id = ?", (pick.id,))  # and with them, the approvals
    await tx.executemany(
        "INSERT INTO options (pick_id, number, place_id, status, suggested, votes) VALUES (?, ?, ?, ?, ?, ?)",
        [(pick.id, o.number, o.place, o.status, o.suggested, o.votes) for o in pick.options],
    )
    # Each row is selected from its parent, so that someone forgotten since the pick was read stays gone.
    await tx.executemany(
        """INSERT INTO attendees SELECT ?1, id, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10 FROM members WHERE id = ?2
           ON CONFLICT DO UPDATE
           SET (standing, vetoed, best, expected, late, budget_lifted, can_make, booked_for)
               = (?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)""",
        [
            (
                *(pick.id, member, own.standing, own.vetoed, own.best, own.expected, own.late),
                *(own.budget_lifted, json.dumps(sorted(own.can_make)), own.booked_for),
            )
            for member, own in pick.attendees.items()
        ],
    )
    await tx.executemany(
        """INSERT INTO approvals
           SELECT pick_id, member_id, ? FROM attendees WHERE pick_id = ? AND member_id = ?""",
        [(place, pick.id, member) for member, a in pick.attendees.items() for place in a.approves],
    )
    await tx.executemany(
        "INSERT INTO notices (pick_id, news, place_id) VALUES (?, ?, ?)",
        [(pick.id, notice.news, notice.place) for notice in pick.notices if not notice.id],
    )
