"""A member's ratings: giving, listing, removing and undoing."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime

from core.diner import Rating, Visit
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
    held = [visit.rating for visit in await ratings.visits(context.db, [member], places=[place.id])][:1]
    rating = replace(rating, note=note or (held[0].note if held else None))
    await ratings.exchange(context.db, member, held, [rating], context.app.now())
    return rating, next(iter(held), None)


async def add_note(context: ServerContext, member: int, place: Place, note: str) -> tuple[Rating, Rating]:
    """The rating with its new note, and as it was. Its date, and who may see its stars, stay as they are."""
    entries = context.entries(place)
    before = next((rating for rating in await history(context, member) if rating.place in entries), None)
    if before is None:
        raise DinecastError(f"A note goes with stars, so rate {place.name} first. You wrote: {note}")
    rating = replace(before, note=" ".join(note.split())[:MAX_WORDS] or None)
    await ratings.exchange(context.db, member, [before], [rating], context.app.now())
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
    if not await ratings.exchange(
        context.db, member, [rating], [before] if before else [], context.app.now()
    ):
        raise DinecastError("That rating has changed since, so I left it as it is.")


async def undo_unrate(context: ServerContext, member: int, removed: Sequence[Rating]) -> None:
    if not await ratings.put_back(context.db, member, removed):
        raise DinecastError("You have rated it again since, so I left that as it is.")


async def visits(
    context: ServerContext,
    members: Collection[int],
    *,
    places: Collection[int] | None = None,
    between: tuple[datetime, datetime] | None = None,
) -> list[Visit]:
    """Return these members' visits, newest first. One to a merged duplicate has the place that was kept.

    Pass only members whose stars the reader may see, and show a note to nobody but its writer.
    """
    entries = None if places is None else context.entries_of(places)
    seen_by = context.server if context.for_channel else None
    found = await ratings.visits(context.db, members, places=entries, between=between, seen_by=seen_by)
    return [
        visit
        if (kept := context.catalog.redirect(visit.rating.place)) == visit.rating.place
        else replace(visit, rating=replace(visit.rating, place=kept))
        for visit in found
    ]


async def history(context: ServerContext, member: int) -> list[Rating]:
    """Newest first."""
    return await ratings.history(context.db, member)
