"""A member's ratings: giving, listing, removing and undoing."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from core.diner import Rating
from core.errors import DinecastError
from core.language.stars import MAX_NAME, MAX_WORDS
from core.places.confidence import Confidence
from core.places.place import Place
from core.places.search import Match
from core.services.app import ServerContext
from core.store import ratings


async def rate(
    context: ServerContext,
    member: int,
    place_id: int,
    stars: float,
    note: str | None = None,
    *,
    public: bool = False,
) -> tuple[Rating, Rating | None]:
    """The new rating, and the one that it replaces. A `public` one was typed in the server's channel."""
    place = context.catalog.place(place_id)
    rating = Rating(place.id, stars, context.app.now(), note, context.server if public else None)
    return rating, await ratings.record(context.db, member, rating)


async def add_note(context: ServerContext, member: int, place: Place, note: str) -> tuple[Rating, Rating]:
    """The rating with its new note, and as it was. Its date, and who may see its stars, stay as they are."""
    entries = context.entries(place)
    before = next((rating for rating in await history(context, member) if rating.place in entries), None)
    if before is None:
        raise DinecastError(f"A note goes with stars, so rate {place.name} first. You wrote: {note}")
    rating = replace(before, note=" ".join(note.split())[:MAX_WORDS] or None)
    await ratings.record(context.db, member, rating)
    return rating, before


async def find_rated(context: ServerContext, member: int, name: str) -> Match:
    """Among the places that they have rated, closed ones included. It is a guess if another fits better."""
    rated = list((await context.diner(member)).ratings)
    own, anywhere = [
        await asyncio.to_thread(context.catalog.find, name[:MAX_NAME], ids) for ids in (rated, None)
    ]
    return (
        own
        if own.confidence >= anywhere.confidence
        else replace(own, confidence=min(own.confidence, Confidence.POSSIBLE))
    )


async def unrate(context: ServerContext, member: int, place: Place) -> list[Rating]:
    """Remove their rating of a place and of the entries merged into it, and give back what was removed."""
    return await ratings.remove(context.db, member, context.entries(place))


async def rate_all(context: ServerContext, member: int, given: Sequence[Rating]) -> None:
    await ratings.record_all(context.db, member, given, context.app.now())


async def undo_rate(context: ServerContext, member: int, rating: Rating, before: Rating | None) -> None:
    if not await ratings.undo(context.db, member, rating, before):
        raise DinecastError("That rating has changed since, so I left it as it is.")


async def undo_unrate(context: ServerContext, member: int, removed: Sequence[Rating]) -> None:
    if not await ratings.put_back(context.db, member, removed):
        raise DinecastError("You have rated it again since, so I left that as it is.")


async def history(context: ServerContext, member: int) -> list[Rating]:
    """Newest first."""
    return await ratings.history(context.db, member)
