"""Play three months of weekly dinners on a real city's map, and count what the ballots offer.

    python -m benchmarks.outings DATA/listings/CITY/places.json [--groups 8] [--request "for ten"] [--show]

It takes any map that `import osm` does, and reports on a truth.csv (`place_id`, `stars`, `price`) beside it.
Each group is six friends with invented tastes, who know a few places, vote, and rate each meal. It plays once
with no budgets, and once with one member on $. `--show` prints the ballots.
"""

import argparse
import asyncio
import random
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

import numpy as np

from benchmarks.likely_facts import read_csv
from core.diner import Preferences
from core.food.odds import likely_price
from core.food.profile import profile_of
from core.food.taxonomy import Service
from core.importers.osm.importer import import_osm
from core.picks import organising, stages, voting
from core.places.place import Place
from core.progress import silent
from core.services import friendships, own_ratings, preferences
from core.services.app import App, ServerContext, open_app
from core.services.requests import read_request
from core.settings import OFF, Settings

FRIENDS, WEEKS, FIRST_RATINGS, CHANNEL = 6, 13, 4, 1
DAYS = ("saturday 19:00", "thursday 19:00")
FIRST_MONDAY = datetime(2027, 3, 1, 12, tzinfo=UTC)


@dataclass
class Clock:
    now: datetime = FIRST_MONDAY


def true_stars(seed: int, friend: int, place: Place) -> float:
    """Add up the place's own quality and the friend's taste for its cuisine, in half stars."""
    keys = (seed, place.name), (seed, friend, place.cuisines[:1])
    return float(np.clip(round(2 * (3.7 + sum(random.Random(str(k)).gauss(0, 0.5) for k in keys))) / 2, 1, 5))


async def play(
    app: App, clock: Clock, server: int, seed: int, budget: int | None, request: str
) -> list[list[Place]]:
    """Return one group's ballots, each with its winner first."""
    context, chance, ballots = await app.context(server), random.Random(seed), []
    people = tuple(range(server * FRIENDS, (server + 1) * FRIENDS))
    known = chance.sample(list(context.catalog.places), 20)
    await preferences.save(context, people[-1], Preferences(budget=budget))
    for friend, member in enumerate(people):
        for place in chance.sample(known, FIRST_RATINGS):
            await own_ratings.rate(context, member, place.id, true_stars(seed, friend, place), public=True)
    for member in people[1:]:
        await friendships.ask(context, member, people[0])
        await friendships.ask(context, people[0], member)
    for week in range(WEEKS):
        clock.now = FIRST_MONDAY + timedelta(weeks=week)
        plan = organising.Plan(await read_request(context, f"{DAYS[week % 2]} {request}"), people=people)
        pick = await organising.start(context, people[0], CHANNEL, plan)
        while pick.due_at:
            if pick.live and not pick.voters:
                ballots.append([context.any_place(option.place) for option in pick.live])
                for friend, member in enumerate(people):
                    for place in sorted(ballots[-1], key=lambda one: true_stars(seed, friend, one))[-2:]:
                        pick = await voting.approve(context, pick.id, member, place.id, True)
            clock.now = pick.due_at
            pick = await stages.catch_up(app, pick.id)
        ballots[-1].sort(key=lambda place: place.id != pick.place)
        for friend, member in enumerate(people if pick.place else ()):
            stars = true_stars(seed, friend, context.any_place(pick.place))
            await own_ratings.rate(context, member, pick.place, stars, public=True)
    return ballots


def is_counter(place: Place) -> bool:
    """Count any sign of a counter, since the map calls many a kebab shop a restaurant."""
    return any(each.service and each.service <= Service.COUNTER for each in profile_of(place).concepts)


def band(place: Place) -> int:
    """Give the price that a card would show, or else $$."""
    return likely.price if (likely := likely_price(place)) else 2


def shares(ballots: Sequence[Sequence[Place]]) -> tuple[float, float, float]:
    """Give the shares of the slots that are counters, of the commonest cuisine, and either."""
    slots = [place for ballot in ballots for place in ballot]
    foods = [{each.name for each in profile_of(place).food} for place in slots]
    [(commonest, _)] = Counter(food for own in foods for food in sorted(own)).most_common(1)
    counters, alike = np.array(list(map(is_counter, slots))), np.array([commonest in own for own in foods])
    return counters.mean(), alike.mean(), (counters | alike).mean()


def worst_off(seed: int, ballots: Sequence[Sequence[Place]]) -> float:
    """Give the mean stars that the meals were truly worth to the friend who fared worst."""
    return min(np.mean([true_stars(seed, friend, won) for won, *_ in ballots]) for friend in range(FRIENDS))


def report(context: ServerContext, groups: list[list[list[Place]]], truth: dict[int, dict[str, str]]) -> None:
    ballots = [ballot for group in groups for ballot in group]
    slots = [place for ballot in ballots for place in ballot]
    each = np.array(list(map(shares, groups)))
    counters, alike, either = each.mean(0)
    bands = [np.array(list(map(band, ballot))) for ballot in ballots]
    km = np.array(list(map(context.catalog.distance_km, slots)))
    known = [truth[place.id] for place in slots if place.id in truth]
    prices = np.array([int(row["price"]) for row in known if row["price"]])
    worst = np.array([worst_off(seed, group) for seed, group in enumerate(groups)])
    rows = {
        "ballots, slots": f"{len(ballots)}, {len(slots)}",
        "counters, commonest cuisine, either": f"{counters:.0%}, {alike:.0%}, {either:.0%}",
        "either, for the group with the most": f"{each[:, 2].max():.0%}",
        "fewest places to sit down on a ballot": min(sum(not is_counter(p) for p in one) for one in ballots),
        "ballots with a probable $": sum(1 in one for one in bands),
        "ballots with a probable $$$, with two": [
            sum(int((b > 2).sum()) >= n for b in bands) for n in (1, 2)
        ],
        "slots in the outermost tenth": f"{np.mean(km > np.quantile(context.catalog.distances, 0.9)):.0%}",
        "the worst-off friend's stars": f"{worst.mean():.2f} ± {worst.std() / len(worst) ** 0.5:.2f}",
    }
    if len(prices):
        cheap, dear = np.mean(prices == 1), np.mean(prices > 2)
        rows[f"truly $, $$$ or more (of {len(prices)})"] = f"{cheap:.0%}, {dear:.0%}"
        rows[f"public stars (of {len(known)})"] = f"{np.mean([float(row['stars']) for row in known]):.2f}"
    print(*(f"  {name:40}{value}" for name, value in rows.items()), sep="\n")


def show(context: ServerContext, ballots: list[list[Place]]) -> None:
    for week, ballot in enumerate(ballots, 1):
        print(f"  week {week}")
        for place in ballot:
            what = ", ".join(each.name for each in profile_of(place).concepts)
            marks = " counter" * is_counter(place) + " " + "$" * band(place)
            print(f"    {place.name} ({what}) {context.catalog.distance_km(place):.1f} km{marks}")


async def main(settings: Settings, args: argparse.Namespace) -> None:
    clock, servers = Clock(), count(1)
    async with open_app(settings, lambda: clock.now) as app:
        ids = dict(await app.db.all("SELECT outside_id, place_id FROM listings"))
        rows = read_csv(path) if (path := args.map.with_name("truth.csv")).exists() else []
        truth = {ids[row["place_id"]]: row for row in rows if row["place_id"] in ids}
        context = await app.context(None)
        for title, budget in (("No budgets", None), ("One member on $", 1)):
            print(title)
            groups = [
                await play(app, clock, next(servers), seed, budget, args.request)
                for seed in range(args.groups)
            ]
            if args.show:
                show(context, groups[0])
            report(context, groups, truth)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("map", type=Path)
    parser.add_argument("--groups", type=int, default=8)
    parser.add_argument("--request", default="", help="more words for each pick")
    parser.add_argument("--show", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Settings(_env_file=None, data_dir=Path(folder), encoder=OFF)
        import_osm(scratch, silent, arguments.map)
        asyncio.run(main(scratch, arguments))
