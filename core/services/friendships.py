"""Whose ratings shape a member's forecasts: their friends, and a linked Yelp account."""

import secrets
from dataclasses import dataclass
from datetime import UTC, datetime

from core.diner import Friends
from core.errors import DinecastError
from core.language.filters import read_yelp_id
from core.services.app import ServerContext
from core.store import friends, members


@dataclass(frozen=True)
class Circle:
    """An open invitation: all who join become each other's friends."""

    id: str
    closes: int  # Unix time


async def of(context: ServerContext, member: int) -> Friends:
    return await friends.of(context.db, member)


async def ask(context: ServerContext, member: int, other: int) -> Friends:
    """Ask, or accept if the other asked first. Gives back how things stood before."""
    before = await of(context, member)
    await friends.offer(context.db, member, other, context.app.now())
    return before


async def accept(context: ServerContext, member: int, asker: int) -> None:
    if not await friends.accept(context.db, member, asker):
        raise DinecastError("That request has been taken back.")


async def decline(context: ServerContext, member: int, asker: int) -> None:
    """Refuse a request. Once it has been accepted there is none to refuse, and the friendship stays."""
    if asker in (await of(context, member)).accepted:
        raise DinecastError("You two have become friends since, so I did nothing. /friend remove ends that.")
    await friends.take_back(context.db, asker, member)


async def end(context: ServerContext, member: int, other: int) -> None:
    """End a friendship, or a request in either direction."""
    async with context.app.outdating_picks_of(member):
        await friends.part(context.db, member, other)


def new_circle(context: ServerContext) -> Circle:
    return Circle(secrets.token_hex(8), int((context.app.now() + friends.CIRCLE_LASTS).timestamp()))


async def join_circle(context: ServerContext, member: int, circle: Circle) -> list[int]:
    """Gives back who is in."""
    if (now := context.app.now()) >= datetime.fromtimestamp(circle.closes, UTC):
        raise DinecastError("This circle has closed. Start a new one with /friend circle.")
    return await friends.join_circle(context.db, circle.id, member, now)


async def link_yelp(context: ServerContext, member: int, account: str) -> bool:
    """Whether the model has ratings from that account."""
    yelp_id = read_yelp_id(account)
    await members.link_yelp(context.db, member, yelp_id, context.app.now())
    return context.loaded.recommender.knows(f"yelp:{yelp_id}")


async def unlink_yelp(context: ServerContext, member: int) -> None:
    await members.unlink_yelp(context.db, member)


async def release_yelp(context: ServerContext, account: str) -> bool:
    """Whether anyone held it."""
    return await members.release_yelp(context.db, read_yelp_id(account))
