"""Why each option is on the list, where there is something to say that could sway a vote.

A reason is worked out from what the server may see and from nothing else: not from the scores that chose the
place, which draw on private stars, limits, homes and lists. So it can give none of those away.
"""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto

from core.diner import LIKED, Tip
from core.filters import Part
from core.food.profile import profile_of
from core.picks.scoring import REMEMBERED
from core.picks.state import Option, Pick
from core.places.catalog import Catalog
from core.places.features import MICHELIN_GUIDE, MICHELIN_STAR
from core.places.place import Place
from core.ranking.cravings import Craving
from core.ranking.group import LISTS_REMEMBERED
from core.services import tips, wants
from core.services.app import ServerContext
from core.store import outings, picks


class ReasonKind(Enum):
    """An option is given the first of these that holds."""

    SUGGESTED = auto()
    LOOKALIKE = auto()  # it lacks the food that was asked for, which too few places have
    LIKED = auto()  # by `count` of those going
    WANTED = auto()  # by `count` of those going
    TIP = auto()
    VISITED = auto()  # `when`
    BACKED = auto()  # by `count` votes, on an earlier list
    STARRED = auto()
    IN_GUIDE = auto()
    SIMILAR = auto()  # in cuisine, to `other`, which `count` of those going liked


@dataclass(frozen=True)
class Reason:
    why: ReasonKind
    count: int = 0
    when: datetime | None = None
    other: Place | None = None
    tip: Tip | None = None


async def of(context: ServerContext, pick: Pick) -> dict[int, Reason | None]:
    """Return each live option's reason, if it has one, by place id."""
    if not pick.live:
        return {}
    stars: dict[int, list[float]] = {}
    for place_id, given in await outings.public_stars(context.db, pick.going, pick.server):
        stars.setdefault(context.catalog.redirect(place_id), []).append(given)
    liked = {
        place_id: sum(one >= LIKED for one in given)
        for place_id, given in stars.items()
        if sum(given) / len(given) >= LIKED
    }
    wanted = list((await wants.of(context, pick.going, public=True)).values())
    tipped = await tips.seen_by(context, pick.going, private=False, places=[o.place for o in pick.live])
    went = await outings.last_visits(context.db, pick.server, pick.channel)
    lists = await picks.earlier_lists(context.db, pick, pick.meal_at - REMEMBERED, LISTS_REMEMBERED)
    lists = [other for other in lists if other.channel == pick.channel and other.id < pick.id]
    lookalikes = await asyncio.to_thread(_lookalikes, context, pick) if pick.filters.wanted else []

    def holding(option: Option) -> Iterator[Reason]:
        place = context.any_place(option.place)
        if option.suggested and not all(other.suggested for other in pick.live):
            yield Reason(ReasonKind.SUGGESTED)
        if place.id in lookalikes and not option.suggested:
            yield Reason(ReasonKind.LOOKALIKE)
        if place.id in liked:
            yield Reason(ReasonKind.LIKED, liked[place.id])
        if count := sum(place.id in own for own in wanted):
            yield Reason(ReasonKind.WANTED, count)
        yield from (Reason(ReasonKind.TIP, tip=tip) for tip in tipped.get(place.id, ()))
        yield from _from_past(place, went, lists)
        if MICHELIN_STAR in place.features:
            yield Reason(ReasonKind.STARRED)
        if MICHELIN_GUIDE in place.features:
            yield Reason(ReasonKind.IN_GUIDE)
        if place.id not in stars and not pick.filters.wanted:  # or every row would be like the same place
            yield from _similar(context, place, liked)

    found = {option.place: next(holding(option), None) for option in pick.live}
    tells_apart = len(set(found.values())) > 1 or len(found) == 1
    return found if tells_apart or lookalikes else dict.fromkeys(found)


def _lookalikes(context: ServerContext, pick: Pick) -> list[int]:
    places = Catalog(context.any_place(option.place) for option in pick.live)
    craving = Craving(places, context.loaded.text_model, pick.filters.only(Part.WANTED))
    return list(places.ids[~craving.fits].tolist())


def _from_past(place: Place, went: Mapping[int, datetime], lists: Sequence[Pick]) -> Iterator[Reason]:
    if place.id in went:
        yield Reason(ReasonKind.VISITED, when=went[place.id])
    last = next((earlier for earlier in lists if earlier.option(place.id)), None)
    if last and (votes := last.shown_votes(place.id)):
        yield Reason(ReasonKind.BACKED, votes)


def _similar(context: ServerContext, place: Place, liked: Mapping[int, int]) -> Iterator[Reason]:
    """Yield the liked places with its main food, the best liked first. "Regional" is no food."""
    if not (main := next((each for each in profile_of(place).food if not each.broad), None)):
        return
    for other in map(context.any_place, sorted(liked, key=liked.__getitem__, reverse=True)):
        if main in profile_of(other).food:
            yield Reason(ReasonKind.SIMILAR, liked[other.id], other=other)
