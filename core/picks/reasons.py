"""Why each option is on the list.

A reason is worked out from what the server may see and from nothing else: not from the scores that chose the
place, which draw on private stars, limits, homes and lists. So it can give none of those away.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto

from core.diner import LIKED
from core.picks.scoring import REMEMBERED
from core.picks.state import Option, Pick
from core.places.place import Place
from core.ranking.group import LISTS_REMEMBERED
from core.services import wants
from core.services.app import ServerContext
from core.store import outings, picks


class ReasonKind(Enum):
    SUGGESTED = auto()
    LIKED = auto()  # by `count` of those going
    WANTED = auto()  # by `count` of those going
    VISITED = auto()  # `when`
    BACKED = auto()  # by `count` votes, on an earlier list
    SIMILAR = auto()  # in cuisine, to `other`, which is liked
    NOTABLE = auto()
    NEW = auto()  # to this group's picks
    RETURNING = auto()  # from an earlier list


@dataclass(frozen=True)
class Reason:
    why: ReasonKind
    count: int = 0
    when: datetime | None = None
    other: Place | None = None


async def of(context: ServerContext, pick: Pick) -> dict[int, Reason]:
    """Return the reason for each live option, by place id."""
    stars: dict[int, list[float]] = {}
    for place_id, given in await outings.public_stars(context.db, pick.going, pick.server):
        stars.setdefault(context.catalog.redirect(place_id), []).append(given)
    liked = {
        place_id: sum(one >= LIKED for one in given)
        for place_id, given in stars.items()
        if sum(given) / len(given) >= LIKED
    }
    wanted = list((await wants.of(context, pick.going, public=True)).values())
    went = await outings.last_visits(context.db, pick.server, pick.channel)
    lists = await picks.earlier_lists(context.db, pick, pick.meal_at - REMEMBERED, LISTS_REMEMBERED)
    lists = [other for other in lists if other.channel == pick.channel and other.id < pick.id]
    likes = [context.any_place(place_id) for place_id in sorted(liked, key=liked.__getitem__, reverse=True)]

    def reason(option: Option) -> Reason:
        if option.suggested:
            return Reason(ReasonKind.SUGGESTED)
        if option.place in liked:
            return Reason(ReasonKind.LIKED, liked[option.place])
        if count := sum(option.place in own for own in wanted):
            return Reason(ReasonKind.WANTED, count)
        return _from_past(option, went, lists) or _from_listing(context.any_place(option.place), likes, stars)

    return {option.place: reason(option) for option in pick.live}


def _from_past(option: Option, went: Mapping[int, datetime], lists: Sequence[Pick]) -> Reason | None:
    if option.place in went:
        return Reason(ReasonKind.VISITED, when=went[option.place])
    for earlier in lists:
        if earlier.option(option.place):
            votes = earlier.shown_votes(option.place)
            return Reason(ReasonKind.BACKED, votes) if votes else Reason(ReasonKind.RETURNING)
    return None


def _from_listing(place: Place, likes: Sequence[Place], rated: Mapping[int, object]) -> Reason:
    for other in likes if place.id not in rated else ():
        if place.cuisines and place.cuisines[0] in other.cuisines:
            return Reason(ReasonKind.SIMILAR, other=other)
    return Reason(ReasonKind.NOTABLE if place.notable else ReasonKind.NEW)
