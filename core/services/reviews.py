"""A member's review of a place: their note written up, or the one that they would probably write."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.diner import Tip
from core.places.place import Place
from core.reviews.generation.bank import side
from core.reviews.generation.generator import stars_to_write
from core.reviews.generation.request import Review, ReviewRequest
from core.reviews.prompt import whole_stars
from core.services import own_ratings, recommendations, tips
from core.services.app import ServerContext
from core.store import members


@dataclass(frozen=True)
class ReviewStars:
    basis: float
    """The member's rating of the place, or else the forecast."""
    is_rating: bool
    chosen: float
    """What a review is written for when no stars are asked for."""


@dataclass(frozen=True)
class Written:
    review: Review
    has_note: bool
    """The member has a note on the place that this answer may use."""
    tips: tuple[Tip, ...]
    """The friends' tips that it may quote."""


async def choose_stars(context: ServerContext, member: int, place: Place, prefix: str | None) -> ReviewStars:
    if rating := (await context.diner(member)).ratings.get(place.id):
        return ReviewStars(rating, is_rating=True, chosen=rating)
    forecast = (await recommendations.forecast(context, member, place)).stars
    chosen = await asyncio.to_thread(stars_to_write, forecast, prefix or "")
    return ReviewStars(forecast, is_rating=False, chosen=chosen)


async def write(
    context: ServerContext, member: int, place: Place, stars: float, prefix: str | None, taps: Sequence[str]
) -> Written:
    """Write one take. `taps` stand in for a note on the place, and are not saved."""
    diets = (await members.preferences(context.db, [member]))[member].diets
    diner, note = await context.diner(member), await _latest_note(context, member, place)
    notes = {other: words for other, words in diner.notes.items() if other not in context.entries(place)}
    if words := note or ", ".join(taps):
        notes[place.id] = words
    seen, known = await _friends_tips(context, member, place, private=True), context.catalog.places
    request = ReviewRequest(
        place,
        stars,
        replace(diner, notes=notes),
        diets,
        prefix or "",
        [tip.words for tip in seen],
        author=member,
        others={at: known[at] for at in diner.ratings if at in known},
    )
    review = await (await context.app.current_reviewer()).write(request, context.loaded.menus)
    return Written(review, bool(note), () if request.has_been else tuple(seen))


async def may_quote(context: ServerContext, member: int, place: Place, quoted: Sequence[Tip]) -> bool:
    """Say whether these are still the member's friends' tips, and the server may see them."""
    return set(quoted) <= set(await _friends_tips(context, member, place, private=False))


async def _latest_note(context: ServerContext, member: int, place: Place) -> str | None:
    """Find the newest note of a visit whose stars take the same side as the member's rating."""
    visits = await own_ratings.visits(context, member, place) if context.own_private else []
    sides = [(side(whole_stars(visit.rating.stars)), visit.rating.note) for visit in visits]
    return next((note for taken, note in sides if note and taken == sides[0][0]), None)


async def _friends_tips(context: ServerContext, member: int, place: Place, *, private: bool) -> list[Tip]:
    found = await tips.seen_by(context, [member], private=private, places=[place.id])
    return [tip for tip in found.get(place.id, ()) if tip.member != member]
