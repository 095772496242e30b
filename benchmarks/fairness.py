"""Replay weekly outings of friend circles in invented towns, under three ways of choosing.

    python benchmarks/fairness.py [--towns 10] [--seed 0]

Each way gets the same circles, the same forecasts and the same luck. Attendees rate each
meal, and those ratings shape the next forecasts. The judge is the towns' true tastes, which no way sees.
"""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl
from scipy.optimize import linprog

from core.corpus.town.generator import MEAL_NOISE, Town, generate_town, install_town
from core.corpus.town.places import KITCHENS
from core.diner import Diner
from core.food.chains import chain_of
from core.places.catalog import Catalog
from core.places.place import Place
from core.progress import silent
from core.ranking import group
from core.ranking.recommender import Recommender
from core.settings import Settings
from core.snapshot import take_snapshot
from core.training.train import train

CIRCLES_A_TOWN, OUTINGS, SHORTLIST = 20, 20, 5
RECENT = 4  # outings for which a place is left alone: the bot's 28 days

Chooser = Callable[[np.ndarray, np.ndarray, Catalog, np.ndarray, group.History | None], Sequence[int]]
"""From stars (attendees × places), weights, the places and the circle's history with them, to a shortlist."""

WAYS: dict[str, Chooser] = {
    "plain average": lambda stars, *_: np.argsort(-stars.mean(0), kind="stable")[:SHORTLIST],
    "least misery": lambda stars, *_: np.lexsort((-stars.mean(0), -stars.min(0)))[:SHORTLIST],
    "Dinecast": lambda stars, weights, catalog, ids, past: group.shortlist(
        catalog, ids, stars, weights, SHORTLIST, history=past
    ),
}


@dataclass(frozen=True)
class Circle:
    number: int
    town: Town
    recommender: Recommender
    catalog: Catalog
    places: list[Place]
    """The open ones. A place's id is its position in the town, plus one."""
    members: np.ndarray
    first_ratings: int

    @property
    def ids(self) -> np.ndarray:
        return np.array([place.id for place in self.places])

    @property
    def truth(self) -> np.ndarray:
        return self.town.tastes.stars(self.members[:, None], self.ids - 1)

    def diners(self) -> list[Diner]:
        """As they join: some ratings and their two favourite cuisines. All are friends."""
        ratings = []
        for member in self.members:
            visits = self.town.visits.filter(diner=member).head(self.first_ratings)
            ratings.append(dict(zip(visits["place"] + 1, visits["stars"], strict=True)))
        favourites = np.argsort(-self.town.tastes.by_kitchen[self.members])[:, :2]
        return [
            Diner(
                ratings=own,
                friends=tuple(other for other in ratings if other is not own),
                liked_cuisines=frozenset(KITCHENS[kitchen].cuisine for kitchen in kitchens),
            )
            for own, kitchens in zip(ratings, favourites, strict=True)
        ]


def circles(seed: int, trained: bool) -> Iterator[Circle]:
    """The model is trained on the rest of the town, so it knows the circles only by what they tell it."""
    town = generate_town(seed=seed)
    studied = int(np.searchsorted(town.circles, CIRCLES_A_TOWN))
    others = replace(
        town,
        visits=town.visits.filter(pl.col("diner") >= studied),
        friendships=town.friendships[town.friendships.min(1) >= studied],
    )
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(_env_file=None, data_dir=Path(folder))
        install_town(settings, silent, others)
        if trained:
            train(settings, silent)
        catalog = take_snapshot(settings.folder).catalog
        recommender = Recommender.open(settings.folder, catalog)
        places = [place for place in catalog if not place.closed]
        for number in range(CIRCLES_A_TOWN):
            members = np.flatnonzero(town.circles == number)
            yield Circle(
                number, town, recommender, catalog, places, members, first_ratings=20 if trained else 5
            )


def replay(circle: Circle, way: str, voting: bool) -> np.ndarray:
    """The true stars of each outing, as outings × members."""
    rng = np.random.default_rng([circle.town.seed, circle.number])
    diners, truth, ids = circle.diners(), circle.truth, circle.ids
    histories: list[list[group.Outing]] = [[] for _ in diners]
    visited: list[int] = []
    lists: list[dict[str, group.Outcome]] = []
    chains = list(map(chain_of, circle.places))
    for _ in range(OUTINGS):
        among = np.setdiff1d(np.arange(len(ids)), visited[-RECENT:])
        weights, past = np.ones(len(diners)), None
        if way == "Dinecast":
            cooling = group.on_cooldown(lists)
            among = among[[chains[at] not in cooling for at in among]]
            weights, places = group.weights(histories), [circle.places[at] for at in among]
            past = group.History.of(diners, places, np.zeros(len(places)), lists[: group.LISTS_REMEMBERED])
        stars = group.expected_stars(circle.recommender, diners, ids[among])
        options = np.array(WAYS[way](stars, weights, circle.catalog, ids[among], past))
        # Voters have only a rough idea of each place, and approve those that seem better than the rest.
        hunches = rng.normal(truth, MEAL_NOISE)[:, among[options]]
        approvals = [set(np.flatnonzero(own > own.mean())) for own in hunches]
        won = group.winner(approvals, weights, range(len(options))) if voting else 0
        chosen = among[options[won]]
        visited.append(chosen)
        outcomes = dict.fromkeys(options, group.Outcome.IGNORED if voting else group.Outcome.UNJUDGED)
        outcomes |= {options[n]: group.Outcome.BACKED for own in approvals for n in own if voting}
        outcomes[options[won]] = group.Outcome.WON
        lists.insert(0, {chains[among[at]]: outcome for at, outcome in outcomes.items()})
        given = circle.town.tastes.rate(rng, circle.members, ids[chosen] - 1)
        for diner, history, own, got in zip(diners, histories, stars, given, strict=True):
            diner.ratings[int(ids[chosen])] = got
            history.append(group.Outing(own.max(), own[options[won]], got))
    return truth[:, visited].T


def judge(circle: Circle, got: np.ndarray) -> tuple[float, float]:
    """The worst-off member's summed shortfall from their own best place, and everyone's mean stars."""
    return float((circle.truth.max(1) - got).sum(0).max()), float(got.mean())


def floor(circle: Circle) -> float:
    """The least worst-off shortfall that any choice could give, even one made from the true tastes.

    A linear programme over how often each place is visited, within what `RECENT` allows.
    """
    shortfalls = circle.truth.max(1, keepdims=True) - circle.truth
    members, places = shortfalls.shape
    return linprog(
        c=[0] * places + [1],
        A_ub=np.column_stack([shortfalls, -np.ones(members)]),
        b_ub=np.zeros(members),
        A_eq=[[1] * places + [0]],
        b_eq=[OUTINGS],
        bounds=[(0, -(-OUTINGS // (RECENT + 1)))] * places + [(0, None)],
    ).fun


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--towns", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0, help="of the first town")
    args = parser.parse_args()
    for trained in (True, False):
        results, floors = defaultdict(list), []
        for seed in range(args.seed, args.seed + args.towns):
            for circle in circles(seed, trained):
                floors.append(floor(circle))
                for voting in (False, True):
                    for way in WAYS:
                        results[voting, way].append(judge(circle, replay(circle, way, voting)))
        print(f"\n{len(floors)} circles, {'a trained model' if trained else 'no model'}. ", end="")
        print(f"With true tastes known, the worst-off would lose at least {np.mean(floors):.1f} stars.")
        print(f"{'':26}{'worst-off':>10}{'less Dinecast':>16}{'mean stars':>12}{'/ average':>11}")
        for (voting, way), rows in results.items():
            worst, mean = np.transpose(rows)
            gap = worst - np.transpose(results[voting, "Dinecast"])[0]
            share = mean.mean() / np.mean(results[voting, "plain average"], axis=0)[1]
            print(
                f"{'vote' if voting else 'first place':12}{way:14}{worst.mean():10.2f}"
                f"{gap.mean():9.2f} ± {gap.std() / len(gap) ** 0.5:.2f}{mean.mean():12.3f}{share:11.3f}"
            )


if __name__ == "__main__":
    main()
