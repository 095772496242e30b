"""What the network is told about a diner and a place. Training and requests both get it from here."""

import numpy as np

from core.ratings import kernels
from core.ratings.arrays import Floats, Pairs, Sparse, floats, unit
from core.ratings.people import VOICE
from core.ratings.place_side import LOW, RECEPTION
from core.ratings.taste import Columns, Reading, Taste
from core.ratings.traits import Kind

_USUAL_PRICE = 1.7
_ABOUT = {
    Kind.CUISINE: "cuisine",
    Kind.PRICE: "price",
    Kind.CHAIN: "chain",
    Kind.BRANCHES: "other",
    Kind.DISTRICT: "nearby",
    Kind.CITY: "nearby",
    Kind.FEATURE: "other",
}


def describe(taste: Taste, reading: Reading, pairs: Pairs) -> Columns:
    """The parts of the linear forecast come first."""
    return {
        **taste.parts(reading, pairs),
        **_place(taste, pairs),
        **{f"diner.{name}": values[pairs.diners] for name, values in _diner(taste, reading).items()},
        **_familiarity(taste, reading, pairs),
        **_friends(taste, reading, pairs),
    }


def by_kind(name: str, rows: Floats) -> Columns:
    """Name the result of an `overlap` whose groups are the kinds of trait."""
    return {f"{_ABOUT[kind]}.{kind.name.lower()} {name}": rows[kind] for kind in Kind}


def likeness(histories: Sparse, directions: Floats, pairs: Pairs) -> Floats:
    """How far each place points the way of the weighted sum of its diner's history."""
    return kernels.dots(unit(histories.matrix(len(directions)) @ directions), directions, pairs)


def _place(taste: Taste, pairs: Pairs) -> Columns:
    traits, side, places = taste.traits, taste.side, pairs.places
    counts = floats(side.counts[places])
    return {
        "quality.expected": taste.expected[places],
        **{f"quality.{name}": row for name, row in zip(RECEPTION, side.reception[places].T, strict=True)},
        "popularity.ratings": np.log1p(counts),
        "popularity.sureness": counts / (counts + 8),
        "other.price": np.nan_to_num(traits.prices[places], nan=_USUAL_PRICE),
        "other.branches": np.log(floats(traits.sizes[traits.chains[places]])),
    }


def _diner(taste: Taste, reading: Reading) -> Columns:
    traits, side, own, friends = taste.traits, taste.side, reading.party.own, reading.party.friends
    stars, places, counts = own.stars, own.stars.columns, floats(own.stars.lengths)
    opinions = reading.surprises.values - reading.generosity[stars.rows]
    quality = stars.values - side.mean - reading.surprises.values
    sure = reading.opinions.lengths / (reading.opinions.lengths + 3)
    friends_generosity = friends.sums((sure * reading.friends_generosity)[friends.columns])
    return {
        "ratings": np.log1p(counts),
        "sureness": counts / (counts + 5),
        "generosity": reading.generosity,
        "fives": stars.means(stars.values >= 5, 3),
        "fours": stars.means((stars.values >= 4) & (stars.values < 5), 3),
        "lows": stars.means(stars.values <= LOW, 3),
        "ones": stars.means(stars.values <= 1, 3),
        "spread": stars.means(opinions**2 - 1, 3),
        "agreement": stars.sums(opinions * quality) / (stars.sums(quality**2) + 3),
        "places' quality": stars.means(quality, 2),
        "places' fame": stars.means(np.log1p(side.counts[places] - own.counted) - 3, 2),
        "places' raters": stars.means(side.reception[places, RECEPTION.index("raters' activity")], 2),
        "places' price": stars.means(np.nan_to_num(traits.prices[places] - _USUAL_PRICE), 2),
        "places' branches": stars.means(np.log(traits.sizes[traits.chains[places]]), 2),
        "friends": np.log1p(floats(friends.lengths)),
        "friends' generosity": friends_generosity / (friends.sums(sure[friends.columns]) + 3),
        **dict(zip(VOICE, reading.party.voices.T, strict=True)),
    }


def _familiarity(taste: Taste, reading: Reading, pairs: Pairs) -> Columns:
    """How like the diner's usual places this one is."""
    traits, side, stars = taste.traits, taste.side, reading.party.own.stars
    shares = stars.shares()
    opinions = stars.holding(reading.surprises.values - reading.generosity[stars.rows])
    together = kernels.product(stars.ones(), side.neighbours, len(traits), pairs)
    near = kernels.closeness(shares, traits.points, 5.0, pairs)
    return {
        **by_kind(
            "share", np.sqrt(kernels.overlap(shares, traits.of_places, traits.kinds, len(Kind), pairs))
        ),
        "nearby.closeness": np.log(np.nan_to_num(near, nan=0.1) + 0.002),
        "similar.habits": likeness(shares, side.habits, pairs),
        "similar.topics": likeness(shares, side.topics, pairs),
        "similar.together": np.log(together + 0.01),
        "similar.opinion": kernels.product(opinions, side.neighbours, len(traits), pairs) / (together + 0.2),
    }


def _friends(taste: Taste, reading: Reading, pairs: Pairs) -> Columns:
    friends, opinions = reading.party.friends, reading.opinions
    trusts = {
        "all": friends.holding(friends.values / 3),
        "companions": friends.holding(2.5 * reading.companions.values),
        "choosy": friends.holding(1.5 / np.sqrt(opinions.lengths[friends.columns] + 1)),
    }
    columns: Columns = {}
    for name, trust in trusts.items():
        went, opinion = taste.friends_say(trust, opinions, pairs)
        columns |= {f"friends.{name} went": np.log1p(3 * went), f"friends.{name} thought": opinion}
    return columns
