"""A member's preferences and blocks."""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import replace

from core.diner import Preferences
from core.errors import DinecastError
from core.language.blocks import Group, GroupKind, Meanings, read_block
from core.language.preferences import read_preferences
from core.places.area import distance_km
from core.places.hours import Point
from core.places.limits import Home, Limits
from core.places.place import Place
from core.places.server_catalog import ONE_AREA_KM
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
        homes=tuple(Home(_home_here(context, own), own.within_km) for own in everyone),
        excluded=frozenset(await members.blocked(context.db, people)),
    )


def _home_here(context: ServerContext, own: Preferences) -> Point | None:
    """A member has one home on all servers, and it says nothing in a server that eats in another city."""
    catalog = context.catalog
    if own.home and catalog.centre and catalog.single_area:
        radius_km = catalog.area.radius_km if catalog.area else ONE_AREA_KM
        if distance_km(*catalog.centre, *own.home.point) > radius_km + COMMUTE_KM:
            return None
    return own.home.point if own.home else None


async def change(
    context: ServerContext, member: int, line: str, options: Mapping[str, str] | None
) -> list[str]:
    """Change those that the line or the options name. Gives back any diets and allergies replaced."""
    own = await of(context, member)
    changed = await asyncio.to_thread(read_preferences, line, own, context.catalog, options)
    await members.save_preferences(context.db, member, changed, context.app.now())
    gone: list[str] = sorted(own.diets - changed.diets) if changed.diets - own.diets else []
    if own.allergies and changed.allergies:
        earlier = map(str.strip, own.allergies.split(","))
        gone += [allergy for allergy in earlier if allergy.lower() not in changed.allergies.lower()]
    return gone


async def meanings_of_block(context: ServerContext, typed: str) -> Meanings:
    return await asyncio.to_thread(read_block, typed, context.catalog)


async def block(context: ServerContext, member: int, place: Place) -> None:
    await members.block(context.db, member, place.id, context.app.now())


async def unblock(context: ServerContext, member: int, place_id: int) -> None:
    await members.unblock(context.db, member, place_id)


async def blocked(context: ServerContext, member: int) -> list[int]:
    return sorted(await members.blocked(context.db, [member]))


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
    await members.save_preferences(context.db, member, own, context.app.now())


async def blocked_groups(context: ServerContext, member: int) -> list[Group]:
    return _groups(await of(context, member))


def _groups(own: Preferences) -> list[Group]:
    cuisines = (Group(GroupKind.CUISINE, name) for name in sorted(own.blocked_cuisines))
    return [*cuisines, *(Group(GroupKind.CHAIN, name) for name in sorted(own.blocked_chains))]
