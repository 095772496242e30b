"""Four invented friends and their month of eating out, for the demo on the invented town."""

import asyncio
from dataclasses import replace
from datetime import timedelta
from itertools import combinations

import numpy as np

from bot.demo.simulator import Simulator
from core.corpus.town.generator import generate_town
from core.diner import Preferences, Rating
from core.picks.state import Attendee, Pick, Stage, Standing
from core.places.place import Diet
from core.store import friends, kv, listings, members, picks, ratings, sharing, wants

FRIENDS = {
    "ana": Preferences(),
    "ben": Preferences(budget=3),
    "cho": Preferences(diets=frozenset({Diet.VEGETARIAN})),
    "dev": Preferences(),
}
NOT_YET_FRIENDS = ("ana", "ben")  # so that the guide's `!friend add @ben` has something to do
EXAMPLE = "Chez Théo"  # which the guide has ana look up, so only the others have been
INTRODUCTION = (
    "ana, ben, cho and dev are invented too, and have eaten out for a month. cho is vegetarian. "
    "All are friends, except ana and ben."
)

_DINNERS, _OWN_MEALS, _WANTED = 4, 9, 2
_USUAL_PLACES = 45  # the town's best known, so that the friends' meals overlap


async def add(sim: Simulator) -> None:
    """They join the server when they first speak, so the first to speak is still its admin."""
    assert sim.channel.guild
    db, server, now = sim.app.db, sim.channel.guild.id, sim.now()
    town, rng = await asyncio.to_thread(generate_town), np.random.default_rng(0)
    aliases = await listings.place_aliases(db)
    ids = [aliases[f"town:{place.outside_id}"] for place in town.places]
    example = [place.name for place in town.places].index(EXAMPLE)
    by_fame = np.argsort(-np.bincount(town.visits["place"]), kind="stable").tolist()
    usual = [at for at in by_fame if not town.places[at].closed and at != example][:_USUAL_PLACES]
    meatless = [at for at in usual if town.places[at].suits(Diet.VEGETARIAN)]
    for_dinner = [at for at in meatless if "breakfast" not in town.places[at].cuisines]
    dinners = rng.choice(for_dinner, _DINNERS, replace=False).tolist()
    dinner_days = range(7 * _DINNERS, 0, -7)

    for diner, (name, preferences) in enumerate(FRIENDS.items()):
        member = sim.user(name).id
        others = rng.permutation(
            [at for at in (meatless if preferences.diets else usual) if at not in dinners]
        )
        own = [*others[:_OWN_MEALS].tolist(), *([example] if name in ("ben", "dev") else [])]
        days_ago = [*dinner_days, *rng.integers(1, 30, len(own)).tolist()]
        given = []
        for at, days in zip([*dinners, *own], days_ago, strict=True):
            stars = float(town.tastes.rate(rng, diner, at))
            given.append(Rating(ids[at], stars, now - timedelta(days), public_in=server))
        await sharing.save_answer(db, member, server, True, now)
        await members.save_preferences(db, member, preferences, now)
        await ratings.record_all(db, member, given, now)
        await wants.add(db, member, [ids[at] for at in others[_OWN_MEALS:][:_WANTED]], now, server)

    going = {sim.user(name).id: Attendee(Standing.GOING) for name in FRIENDS}
    for at, days in zip(dinners, dinner_days, strict=True):
        meal_at = now.replace(hour=19, minute=0) - timedelta(days)
        pick = Pick(server=server, channel=sim.channel.id, organiser=sim.user("ana").id, meal_at=meal_at)
        pick = await picks.create(db, replace(pick, stage=Stage.EATEN, place=ids[at], attendees=going), now)
        await picks.mark_shown(db, await picks.load(db, pick.id) or pick)  # or its card would be posted now

    for pair in set(combinations(FRIENDS, 2)) - {NOT_YET_FRIENDS}:
        one, other = (sim.user(name).id for name in pair)
        await friends.offer(db, one, other, now)
        await friends.accept(db, other, one)
    await kv.write(db, kv.RATINGS_GIVEN, 0)  # or the demo would begin with a retraining
