"""A member's visits and ratings: giving, correcting, listing, removing and undoing."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta

from core.diner import MealDay, Rating, Visit
from core.errors import DinecastError
from core.language.stars import MAX_NAME, MAX_WORDS
from core.places.confidence import Confidence
from core.places.place import Place
from core.places.search import Match
from core.services import same_visit
from core.services.app import ServerContext
from core.services.same_visit import Report, day_of, told_at
from core.store import outings, ratings

RATES_A_PICK_FOR = timedelta(days=3)  # after its meal, a rating of the place with no day is of that meal


async def rate(
    context: ServerContext,
    member: int,
    place_id: int,
    stars: float,
    note: str | None = None,
    *,
    public: bool = False,
    day: MealDay | None = None,
    pick: int | None = None,
) -> Report:
    """Save a new visit, or correct the one that the rating is most likely of.

    public: it was typed in the server's channel.
    day: when they say that they went.
    pick: the pick whose meal they are rating. A recent one is found without it.
    """
    place, now, zone = context.catalog.place(place_id), context.app.now(), context.catalog.zone
    held = await _visits_to(context, member, place)
    given = Rating(place.id, stars, now, note, context.server if public else None)
    if day:
        is_today = day.date >= now.astimezone(zone).date()
        at = now if is_today else datetime.combine(day.date, time(12), zone).astimezone(UTC)
        given = replace(given, rated_at=at, dated=day.exact, given_at=now)

    def is_meant(meal: outings.Meal) -> bool:
        if pick:
            return meal.pick == pick
        if day:
            return day.exact and day_of(meal.at, zone) == day_of(given.rated_at, zone)
        return now - meal.at < RATES_A_PICK_FOR and all(told_at(visit) < meal.at for visit in held)

    meals = await outings.meals(context.db, member, context.entries(place), now)
    if meal := next(filter(is_meant, meals), None):
        given = replace(given, rated_at=meal.at, given_at=now, pick=meal.pick)
    report = replace(same_visit.report(given, held, zone), day=day)
    await _exchange(context, member, [report.replaced], [report.saved])
    return report


async def reconsider(context: ServerContext, member: int, report: Report) -> Report:
    """Turn a correction into a new visit, or a new visit into a correction. A note added since is kept."""
    held = await _visits_to(context, member, context.catalog.place(report.given.place))
    saved = next((visit for visit in held if visit.rated_at == report.saved.rated_at), report.saved)
    given = report.given if saved.note == report.saved.note else replace(report.given, note=saved.note)
    other = replace(report, given=given, corrects=not report.corrects)
    await _exchange(context, member, report.visits, other.visits)
    return other


async def add_note(context: ServerContext, member: int, place: Place, note: str) -> tuple[Rating, Rating]:
    """Put a note on the visit that they told of last, and return that visit as it is and as it was."""
    before = max(await _visits_to(context, member, place), key=told_at, default=None)
    if before is None:
        raise DinecastError(f"A note goes with stars, so rate {place.name} first. You wrote: {note}")
    rating = replace(before, note=" ".join(note.split())[:MAX_WORDS] or before.note)
    await _exchange(context, member, [before], [rating])
    return rating, before


async def rate_all(context: ServerContext, member: int, given: Sequence[Rating]) -> int:
    """Save those of these visits that are not held already, and return how many that was."""
    zone, now = context.catalog.zone, context.app.now()
    changes = await changes_from(context, member, given)
    meals = await outings.meals(context.db, member, [new.place for _, new in changes], now)
    picks = {(meal.place, day_of(meal.at, zone)): meal.pick for meal in meals}
    new = [
        replace(visit, pick=picks.get((visit.place, day_of(visit.rated_at, zone)), visit.pick))
        if visit.dated
        else visit
        for _, visit in changes
    ]
    await _exchange(context, member, [old for old, _ in changes], new)
    return len(new)


async def changes_from(
    context: ServerContext, member: int, given: Sequence[Rating]
) -> list[tuple[Rating | None, Rating]]:
    """Return each visit that `rate_all` would save, after the one that it would correct."""
    redirect = context.catalog.redirect
    places = context.entries_of({redirect(rating.place) for rating in given})
    held = [visit.rating for visit in await ratings.visits(context.db, member, places)]
    return await asyncio.to_thread(same_visit.changes, given, held, context.catalog.zone, redirect)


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
    """Remove their visits to a place and to the entries merged into it, and give back what was removed."""
    return await ratings.remove(context.db, member, context.entries(place))


async def exchange(context: ServerContext, member: int, old: Rating | None, new: Rating | None) -> None:
    """Replace one visit with another, as an undo does. Either may be missing."""
    await _exchange(context, member, [old], [new])


async def undo_unrate(context: ServerContext, member: int, removed: Sequence[Rating]) -> None:
    if not await ratings.put_back(context.db, member, removed):
        raise DinecastError("You have rated it again since, so I left that as it is.")


async def visits(context: ServerContext, member: int, place: Place) -> list[Visit]:
    """Return their visits to a place and to the entries merged into it, newest first."""
    return await ratings.visits(context.db, member, context.entries(place))


async def friends_stars(
    context: ServerContext, member: int, place: Place, *, private: bool
) -> dict[int, float]:
    """Return each friend's rating of a place. Unless `private`, it is the last that the server has seen."""
    seen_by = None if private else context.required_server
    return await ratings.friends_stars(context.db, member, context.entries(place), seen_by)


async def history(context: ServerContext, member: int) -> list[Rating]:
    """Return their latest visit to each place, newest first."""
    return await ratings.history(context.db, member)


async def _visits_to(context: ServerContext, member: int, place: Place) -> list[Rating]:
    return [visit.rating for visit in await visits(context, member, place)]


async def _exchange(
    context: ServerContext, member: int, old: Collection[Rating | None], new: Collection[Rating | None]
) -> None:
    present = [list(filter(None, each)) for each in (old, new)]
    if not await ratings.exchange(context.db, member, present[0], present[1], context.app.now()):
        raise DinecastError("That rating has changed since, so I left it as it is.")
