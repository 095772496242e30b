"""Which servers may see a member's stars and limits."""

from datetime import datetime

from core.store import kv
from core.store.database import Database, Transaction
from core.store.members import enrol, seen_by_server


async def answer_of(db: Database, member: int, server: int) -> bool | None:
    """None if they have not answered."""
    row = await db.one("SELECT shared FROM sharing WHERE member_id = ? AND server_id = ?", member, server)
    return bool(row["shared"]) if row else None


async def sharers(db: Database, server: int) -> set[int]:
    sql = "SELECT member_id FROM sharing WHERE server_id = ? AND shared"
    return {member for (member,) in await db.all(sql, server)}


async def save_answer(db: Database, member: int, server: int, shared: bool, now: datetime) -> bool:
    """Whether this takes back ratings that the model may have learned from."""
    async with db.transaction() as tx:
        await enrol(tx, now, member)
        before = await _training_ratings(tx, member)
        await tx.execute("INSERT OR REPLACE INTO sharing VALUES (?, ?, ?)", (member, server, shared))
        change = await _training_ratings(tx, member) - before
        await kv.add(tx, kv.RATINGS_GIVEN if change >= 0 else kv.MEMBERS_FORGOTTEN, abs(change))
    return change < 0


async def unseen(db: Database, member: int, server: int) -> tuple[bool, ...]:
    """Whether they have stars, friends' stars, limits, wants, notes and a home hidden from this server."""
    [kinds] = await db.all(
        f"""WITH unshared AS (
                SELECT * FROM members WHERE id = ?2
                AND NOT EXISTS (SELECT 1 FROM sharing WHERE member_id = id AND server_id = ?1 AND shared)
            )
            SELECT
                {_has_unseen_stars("?2")}
                    OR EXISTS (SELECT 1 FROM unshared WHERE cuisines != '[]' OR yelp_id IS NOT NULL),
                EXISTS (SELECT 1 FROM friendships WHERE member_id = ?2 AND {_has_unseen_stars("friend_id")}),
                EXISTS (SELECT 1 FROM unshared WHERE diets != '[]' OR budget OR within_km
                        OR allergies IS NOT NULL OR blocked_chains != '[]' OR blocked_cuisines != '[]'
                        OR id IN (SELECT member_id FROM blocks)),
                EXISTS (SELECT 1 FROM wants WHERE member_id = ?2 AND NOT {seen_by_server("wants")}),
                EXISTS (SELECT 1 FROM visits WHERE member_id = ?2 AND note IS NOT NULL),
                EXISTS (SELECT 1 FROM members WHERE id = ?2 AND home IS NOT NULL)""",
        server,
        member,
    )
    return tuple(map(bool, kinds))


def _has_unseen_stars(member: str) -> str:
    """Return SQL that holds if the member has a visit that the server in the first parameter may not see."""
    elsewhere = " OR ".join(  # each is one step in an index, where "IS NOT" would read every visit
        f"EXISTS (SELECT 1 FROM visits WHERE member_id = {member} AND public_in {test})"
        for test in ("IS NULL", "< ?1", "> ?1")
    )
    return f"""(NOT EXISTS (SELECT 1 FROM sharing WHERE member_id = {member} AND server_id = ?1 AND shared)
                AND ({elsewhere}))"""


async def _training_ratings(tx: Transaction, member: int) -> int:
    sql = "SELECT count(*) FROM training_ratings WHERE member_id = ?"
    [(count,)] = await tx.execute_fetchall(sql, (member,))
    return int(count)
