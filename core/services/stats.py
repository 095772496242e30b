"""The figures behind a picture of a diner, of two friends, or of a place."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

from core.diner import Ratings
from core.errors import DinecastError
from core.places.place import Place
from core.services.app import ServerContext
from core.store import ratings

FEWEST_SHARED = 3  # places; with fewer, two friends are compared by cuisine


@dataclass(frozen=True)
class Comparison:
    rows: list[tuple[str, float, float]]
    """A place or a cuisine, and each one's stars for it. The two's favourites come first."""
    by_cuisine: bool

    @property
    def gap(self) -> float:
        """In stars, on average."""
        return fmean(abs(mine - theirs) for _, mine, theirs in self.rows)


def cuisines(context: ServerContext, given: Ratings) -> list[tuple[str, float, int]]:
    """Each cuisine with its mean stars and its number of ratings. A place with none stands for itself."""
    stars = defaultdict(list)
    for place_id, own in given.items():
        place = context.any_place(place_id)
        for cuisine in place.cuisines or [place.name]:
            stars[cuisine].append(own)
    return [(cuisine, fmean(own), len(own)) for cuisine, own in stars.items()]


async def compare(context: ServerContext, member: int, friend: int) -> Comparison:
    friends = await ratings.by_friends(context.db, member, context.seen_by)
    if friend not in friends:
        here = " that this channel may see" if context.for_channel else ""
        raise DinecastError(f"I can compare you with an accepted friend who has rated something{here}.")
    mine, theirs = (await context.diner(member)).ratings, context.catalog.redirected(friends[friend])
    rows = [(context.any_place(place).name, mine[place], theirs[place]) for place in mine if place in theirs]
    by_cuisine = len(rows) < FEWEST_SHARED
    if by_cuisine:
        means = {cuisine: mean for cuisine, mean, _ in cuisines(context, theirs)}
        rows = [
            (cuisine, mean, means[cuisine])
            for cuisine, mean, _ in cuisines(context, mine)
            if cuisine in means
        ]
    if not rows:
        raise DinecastError("You two have rated no cuisine in common yet.")
    return Comparison(sorted(rows, key=lambda row: -row[1] - row[2]), by_cuisine)


async def star_counts(context: ServerContext, place: Place) -> list[int]:
    """How many gave it 1, 2, 3, 4 and 5 stars in public, a half counting for the star above."""
    entries = context.entries(place)
    counts = [sum(each) for each in zip(*map(context.loaded.menus.stars, entries), strict=True)]
    for stars in await ratings.of_places(context.db, entries, context.server):
        counts[int(stars + 0.5) - 1] += 1
    return counts
