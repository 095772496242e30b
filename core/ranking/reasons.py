"""Why a place is on a list. A public card shows it, so it tells only what the member told the bot."""

from dataclasses import dataclass
from enum import StrEnum


class Why(StrEnum):
    FRIENDS = "friends"  # `count` of their friends gave it 4 stars or more
    CUISINE = "cuisine"  # they like `cuisine`: they said so, or their ratings do
    CHAIN = "chain"  # they liked `place`, another branch
    SIMILAR = "similar"  # they liked `place`, and those who go there come here too
    NEARBY = "nearby"  # it is near `place`, which they liked
    PRICE = "price"  # they rate places at this price well
    WELL_RATED = "well rated"  # by `count` diners
    POPULAR = "popular"  # `count` diners have rated it
    GEM = "gem"  # a high forecast, though only `count` diners (perhaps none) have rated it
    HUNCH = "hunch"  # nothing that a card may show speaks for it


@dataclass(frozen=True)
class Reason:
    kind: Why
    cuisine: str | None = None
    place: int | None = None
    count: int | None = None
