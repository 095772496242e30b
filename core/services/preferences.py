"""A member's preferences and blocks."""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import replace

from core.diner import Preferences
from core.errors import DinecastError
from core.language.blocks import Group, GroupKind, Meanings, read_block
from core.language.preferences import Change, read_preferences
from core.places.area import distance_km
from core.places.hours import Point
from core.places.place import Place
from core.places.server_catalog import ONE_AREA_KM
from core.ranking.limits import Home, Limits, fitting
from core.services.app import ServerContext
from core.store import members

COMMUTE_KM = 20  # how far outside a server's area a home still counts
MAX_BLOCKED_GROUPS = 100


async def of(context: ServerContext, member: int) -> Preferences:
    return (await members.preferences(context.db, [member]))[member]


async def limits_of(context: ServerContext, people: Collection[int]) -> Limits:
    """What these members' own diets, budgets, blocks and homes ask of a place."""
    everyone = (await members.preferences(context.db, people)).values()
    return Limits(
        diets=frozenset().union(*(own.diets for own in everyone)),
        max_price=min((own.budget for own in everyone if own.budget), default=None),
        avoided_cuisines=frozenset().union(*(own.blocked_cuisines for own in everyone)),
        avoided_chains=frozenset().union(*(own.blocked_chains for own in everyone)),
        homes=tuple(_home(context, own) for own in everyone),
        excluded=frozenset(await members.blocked(context.db, people)),
    )


def _home(context: ServerContext, own: Preferences) -> Home:
    """Where the home is left out, so is the distance that is measured from it."""
    if own.home and not context.own_private:
        return Home()
    return Home(_home_here(context, own), own.within_km)


def _home_here(context: ServerContext, own: Preferences) -> Point | None:
    """A member has one home on all servers, and it says nothing in a server that eats in another city."""
    catalog = context.catalog
    if own.home and catalog.centre and catalog.single_area:
        radius_km = catalog.area.radius_km if catalog.area else ONE_AREA_KM
        if distance_km(*catalog.centre, *own.home.point) > radius_km + COMMUTE_KM:
            return None
    return own.home.point if own.home else None


async def read_change(
    context: ServerContext, member: int, line: str, options: Mapping[str, str] | None
) -> Change:
    """Read what the line or the options would make of their preferences. Nothing is saved."""
    return await asyncio.to_thread(
        read_preferences, line, await of(context, member), context.catalog, options
    )


async def save(context: ServerContext, member: int, own: Preferences) -> None:
    await members.save_preferences(context.db, member, own, context.app.now())


async def meanings_of_block(context: ServerContext, typed: str) -> Meanings:
    return await asyncio.to_thread(read_block, typed, context.catalog)


async def block(context: ServerContext, member: int, place: Place) -> None:
    await members.block(context.db, member, place.id, context.app.now())


async def unblock(context: ServerContext, member: int, place_id: int) -> None:
    await members.unblock(context.db, member, place_id)


async def blocked(context: ServerContext, member: int) -> list[int]:
    return sorted(await members.blocked(context.db, [member]))


async def is_blocked(context: ServerContext, member: int, place: Place) -> bool:
    """Say whether they have blocked a place that could be suggested: itself, its chain or its cuisine."""
    own = await limits_of(context, [member])
    blocks = Limits(
        avoided_cuisines=own.avoided_cuisines,
        avoided_chains=own.avoided_chains,
        excluded=own.excluded,
        vouched=frozenset([place.id]),
    )
    allowed, _ = await asyncio.to_thread(fitting, context.catalog, blocks)
    return place.id not in allowed


async def set_blocked(context: ServerContext, member: int, group: Group, blocked: bool) -> None:
    own = await of(context, member)
    groups = {*_groups(own), group} if blocked else set(_groups(own)) - {group}
    if len(groups) > MAX_BLOCKED_GROUPS:
        raise DinecastError(
            f"You can block {MAX_BLOCKED_GROUPS} chains and cuisines. Lift one in prefs first."
        )
    cuisines = frozenset(one.name for one in groups if one.kind is GroupKind.CUISINE)
    chains = frozenset(one.name for one in groups if one.kind is GroupKind.CHAIN)
    own = replace(own, blocked_chains=chains, blocked_cuisines=cuisines)
    await save(context, member, own)


async def blocked_groups(context: ServerContext, member: int) -> list[Group]:
    return _groups(await of(context, member))


def _groups(own: Preferences) -> list[Group]:
    cuisines = (Group(GroupKind.CUISINE, name) for name in sorted(own.blocked_cuisines))
    return [*cuisines, *(Group(GroupKind.CHAIN, name) for name in sorted(own.blocked_chains))]
