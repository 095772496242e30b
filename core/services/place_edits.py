"""A server's edits to its places: additions, corrections and merges."""

import asyncio
from collections.abc import Sequence

from rapidfuzz import fuzz, process

from core.errors import DinecastError
from core.language.place_details import MAX_TEXT
from core.matching.same_place import compare
from core.places.catalog import Catalog
from core.places.confidence import Confidence, Evidence
from core.places.fields import tidy
from core.places.map_links import Description
from core.places.place import Correction, Details, Place
from core.places.server_catalog import ServerCatalog
from core.places.spelling import fold
from core.services.app import ServerContext
from core.services.place_matching import Outcome, match_link
from core.store import listings, servers

MAX_ADDITIONS = 1000  # for each server
_MISSPELT = 80  # of 100: two names this alike may be one


async def look_alikes(context: ServerContext, details: Details) -> list[Place]:
    """The places that one about to be added may well be. If it plainly is one, that is an error."""
    if known := twin(context.catalog, details):
        raise DinecastError(
            f"{known.name} is here already. For another branch, give its address: or its map link as well."
        )
    found = await match_link(context, Description(name=details.name, point=details.point))
    if details.point:
        return list(found.places) if found.outcome is not Outcome.MISSING else []
    misspelt = await asyncio.to_thread(_spelt_like, context.catalog.places, details.name)
    alike = [place for place in found.places if compare(details, place).confidence]
    alike += [place for place in misspelt if compare(details, place, Evidence.LOOKS_ALIKE).confidence]
    return [place for place in dict.fromkeys(alike) if not place.removed]


def details_of(described: Description) -> Details:
    latitude, longitude = described.point or (None, None)
    return Details(
        name=tidy(described.name, MAX_TEXT) or "",
        address=tidy(described.address, MAX_TEXT),
        city=described.city,
        latitude=latitude,
        longitude=longitude,
    )


def twin(catalog: ServerCatalog, details: Details) -> Place | None:
    """Find a place of the same name, where nothing says that this is another branch."""
    says_where = details.point or details.address
    for known in catalog.names.exact(details.name).places:
        found = compare(details, known, Evidence.SAME_NAME)
        if found.confidence >= Confidence.SURE and (found.same_premises or not says_where):
            return known
    return None


async def add(context: ServerContext, member: int, places: Sequence[Details]) -> list[int]:
    """Give back each one's id. One that is here by now, as after a second press, is not added again."""
    server, ids = context.required_server, []
    if await servers.additions(context.db, server) + len(places) > MAX_ADDITIONS:
        raise DinecastError(f"A server can add {MAX_ADDITIONS:,} places, and this one has no room left.")
    for details in places:
        if not (place := twin(context.catalog, details)):
            place = await listings.add_member_place(context.db, server, details)
            await servers.record_adder(context.db, member, place.id, context.app.now())
        ids.append(place.id)
    await context.app.models.latest()
    return ids


async def set_removed(
    context: ServerContext, member: int, place_id: int, removed: bool, *, is_admin: bool
) -> Place:
    """Hide an added place, or bring it back. Every rating and note of it stays with its owner."""
    place = context.catalog.place(place_id)
    if place.server_id is None:
        raise DinecastError(
            f"{place.name} is from the map, so it cannot be removed. If it has closed, press Report closed "
            "on its card. If it is a duplicate, an admin can use place merge."
        )
    if not (is_admin or await servers.added_by(context.db, member, place.id)):
        raise DinecastError(f"That is for an admin, or for the member who added {place.name}.")
    if removed and len(context.entries(place)) > 1:
        raise DinecastError(f"Another place is merged into {place.name}. An admin must unmerge it first.")
    await correct(context, place.id, Correction(removed=removed))
    return place


async def correct(context: ServerContext, place_id: int, said: Correction) -> ServerContext:
    """Gives back the server's context as it is afterwards."""
    await servers.correct(context.db, context.required_server, context.catalog.place(place_id).id, said)
    return await context.reloaded()


async def corrected_so_far(context: ServerContext, place_id: int) -> Correction:
    said = await servers.corrections(context.db, context.required_server)
    return said.get(context.catalog.place(place_id).id, Correction())


async def restore(context: ServerContext, place_id: int, said: Correction) -> ServerContext:
    """Put a place's details back to what `corrected_so_far` gave, and return the context afterwards."""
    await servers.restore_details(
        context.db, context.required_server, context.catalog.place(place_id).id, said
    )
    return await context.reloaded()


async def merge(context: ServerContext, duplicate_id: int, into_id: int) -> tuple[Place, Place]:
    duplicate, into = context.catalog.place(duplicate_id), context.catalog.place(into_id)
    if duplicate == into:
        raise DinecastError("Those are one place already.")
    await servers.redirect(context.db, context.required_server, duplicate.id, into.id)
    await context.reloaded()
    return duplicate, into


async def unmerge(context: ServerContext, place_id: int) -> list[Place]:
    """Give a duplicate its own life again or, for a place that was kept, all that were merged into it."""
    parted = [
        duplicate for duplicate, into in context.catalog.merged.items() if place_id in (duplicate.id, into)
    ]
    if not parted:
        raise DinecastError("Nothing has been merged into that place.")
    for duplicate in parted:
        await servers.redirect(context.db, context.required_server, duplicate.id, None)
    await context.reloaded()
    return parted


def _spelt_like(places: Catalog, name: str) -> list[Place]:
    """With the words in any order."""
    found = process.extract(
        fold(name), places.folded_names.tolist(), scorer=fuzz.token_sort_ratio, score_cutoff=_MISSPELT
    )
    return [places[int(places.ids[row])] for _, _, row in found]
