"""Four invented friends and their month of eating out, for the demo on the invented town."""

import asyncio
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import combinations

import numpy as np

from bot.demo.simulator import Simulator
from core.corpus.town.generator import generate_town
from core.diner import Preferences, Rating, Tip
from core.picks.state import Attendee, Pick, Stage, Standing
from core.places.place import Diet
from core.store import friends, kv, listings, members, picks, ratings, sharing, tips, wants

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
    "All are friends, except ana and ben. For their tips and history, try `ana: !top` and "
    "`ana: @Dinecast where did we go in the past month?`."
)

_DINNERS, _OWN_MEALS, _WANTED = 4, 9, 2
_USUAL_PLACES = 45  # the town's best known, so that the friends' meals overlap

# Model-written. Each goes back to their favourite, and leaves a tip there and at one other place.
_NOTES = {
    "ana": "went back with my sister, just as good",
    "ben": "second time, and they remembered me",
    "cho": "back for the same thing as last time",
    "dev": "quieter at lunch",
}
_TIPS = {
    "ana": ("ask for the corner table", "one portion feeds two"),
    "ben": ("go before seven, or book", "leave room for dessert"),
    "cho": ("the specials are on the board, not the menu", "they make most things without meat"),
    "dev": ("sit at the counter", "ask for the table by the window"),
}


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

    going = {sim.user(name).id: Attendee(Standing.GOING) for name in FRIENDS}
    for member in going:
        await sharing.save_answer(db, member, server, True, now)
    outings: list[tuple[int, datetime, int | None]] = []
    for at, days in zip(dinners, dinner_days, strict=True):
        meal_at = now.replace(hour=19, minute=0) - timedelta(days)
        pick = Pick(server=server, channel=sim.channel.id, organiser=sim.user("ana").id, meal_at=meal_at)
        pick = await picks.create(db, replace(pick, stage=Stage.EATEN, place=ids[at], attendees=going), now)
        await picks.mark_shown(db, await picks.load(db, pick.id) or pick)  # or its card would be posted now
        outings.append((at, meal_at, pick.id))

    for diner, (name, preferences) in enumerate(FRIENDS.items()):
        member = sim.user(name).id
        others = rng.permutation(
            [at for at in (meatless if preferences.diets else usual) if at not in dinners]
        )
        own = [*others[:_OWN_MEALS].tolist(), *([example] if name in ("ben", "dev") else [])]
        meals = [*outings, *((at, now - timedelta(int(rng.integers(1, 30))), None) for at in own)]
        given = [
            Rating(ids[at], float(town.tastes.rate(rng, diner, at)), when, public_in=server, pick=pick_id)
            for at, when, pick_id in meals
        ]
        best = max(given, key=lambda visit: visit.stars)
        again = Rating(best.place, best.stars, now - timedelta(hours=20), _NOTES[name], server)
        tipped = dict(zip([best.place, ids[own[-1]]], _TIPS[name], strict=True))
        left = [Tip(member, place, words, again.rated_at, server) for place, words in tipped.items()]
        await members.save_preferences(db, member, preferences, now)
        await ratings.record_all(db, member, [*given, again], now)
        await tips.save_all(db, member, [], left, now)
        await wants.add(db, member, [ids[at] for at in others[_OWN_MEALS:][:_WANTED]], now, server)

    for pair in set(combinations(FRIENDS, 2)) - {NOT_YET_FRIENDS}:
        one, other = (sim.user(name).id for name in pair)
        await friends.offer(db, one, other, now)
        await friends.accept(db, other, one)
    await kv.write(db, kv.RATINGS_GIVEN, 0)  # or the demo would begin with a retraining
