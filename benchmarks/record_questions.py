"""Ask questions of three months of outings, and print each answer for someone to judge.

    DINECAST_DATA_DIR=... python -m benchmarks.record_questions             prints the record in plain words
    DINECAST_DATA_DIR=... python -m benchmarks.record_questions asked.txt   plays the questions

The record is made up, with a fixed seed, on the folder's own places. The folder is copied, and stays as it
is. The file holds the demo's lines, with an empty line between threads. A line that starts with # is printed
and not played, so it can hold the expected answer. Whoever asks presses Show and My notes, and More only at
the end of a thread, since a follow-up refers to the page that is open.
"""

import asyncio
import random
import re
import sys
import tempfile
import textwrap
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from itertools import combinations
from pathlib import Path

from benchmarks.conversation import ENCODER_WAIT_S
from bot.console import progress_bar
from bot.demo import chat, scratch
from bot.demo.simulator import Refusal, Simulator
from bot.demo.transcript import Transcript
from core.diner import Rating, Tip
from core.errors import DinecastError
from core.food.taxonomy import spell_cuisine
from core.picks.state import Attendee, Pick, Stage, Standing
from core.places.area import distance_km
from core.places.place import Place
from core.places.server_catalog import ServerCatalog
from core.settings import Settings
from core.store import friends, kv, picks, ratings, sharing, tips, wants

TODAY = datetime(2027, 3, 17, 17, tzinfo=UTC)
FRIENDS, STRANGER = ("ana", "ben", "cho", "dev", "freja"), "otto"
OWN_MEALS, WANTED, MORE_PAGES = 9, 3, 2

# Model-written: for each cuisine, what was good, what was not, and a tip.
WORDS = {
    "pizza": ("had the nduja, perfect crust", "margherita was soggy", "get the nduja"),
    "italian": ("ordered the carbonara and tiramisu", "overcooked pasta", "ask for the corner table"),
    "thai": ("green curry, properly hot", "pad thai far too sweet", "say Thai spicy and they mean it"),
    "sushi": ("the scallop nigiri!", "waited 50 minutes for maki", "sit at the counter"),
    "indian": ("lamb rogan josh and garlic naan", "dal was bland", "the thali is the best deal"),
    "burger": ("double cheeseburger, great fries", "dry patty, loud room", "go before six to skip the queue"),
    "mexican": ("birria tacos, for my birthday", "tiny portions", "cash only after ten"),
    "vietnamese": ("beef pho on a cold day", "thin broth", "the summer rolls are off the menu, just ask"),
    "chinese": ("xiao long bao, ordered twice", "greasy noodles", "order from the second menu"),
}


@dataclass
class Meal:
    place: Place
    at: datetime
    given: dict[str, tuple[float, str | None] | None]
    """The stars and the note of each who came, or None if they gave none."""
    is_outing: bool = False


@dataclass
class Record:
    meals: list[Meal] = field(default_factory=list)
    tips: dict[tuple[str, Place], str] = field(default_factory=dict)
    wants: dict[str, list[Place]] = field(default_factory=dict)


def invent(catalog: ServerCatalog) -> Record:
    """Make up a weekly outing, each friend's own meals, some tips and their lists."""
    chance, record = random.Random(25), Record()
    names = Counter(place.name for place in catalog.places)
    central = [p for p in catalog.places.at(catalog.nearest_first)[:1500] if p.suggestible and p.cuisines]
    chance.shuffle(central)
    cuisine_of = {
        place: cuisine
        for cuisine in WORDS
        for place in [p for p in central if spell_cuisine(p.cuisines[0]) == spell_cuisine(cuisine)][:4]
        if names[place.name] == 1 or cuisine == "burger"  # a chain or two
    }
    known = chance.sample(list(cuisine_of), len(cuisine_of))
    untried, known = known[:7], known[7:]
    quality = {place: chance.uniform(2.3, 4.9) for place in known}

    def verdict(place: Place) -> tuple[float, str | None]:
        stars = min(5, max(1, round(2 * chance.gauss(quality[place], 0.6)) / 2))
        return stars, WORDS[cuisine_of[place]][stars < 3.5] if chance.random() < 0.5 else None

    def somewhere() -> Place:
        return chance.choices(known, [quality[place] ** 2 for place in known])[0]

    evening = TODAY.replace(hour=18)
    for week in range(13):
        place, came = somewhere(), chance.sample(FRIENDS, chance.randint(3, 5))
        given = {name: verdict(place) if chance.random() < 0.9 else None for name in sorted(came)}
        record.meals.append(Meal(place, evening - timedelta(7 * week + chance.randint(4, 6)), given, True))
    for name in (*FRIENDS, STRANGER):
        for days in chance.sample(range(1, 92), OWN_MEALS):
            place = somewhere()
            record.meals.append(Meal(place, evening - timedelta(days, hours=6), {name: verdict(place)}))
        been = list(dict.fromkeys(meal.place for meal in record.meals if name in meal.given))
        for place in chance.sample(been, 2):
            record.tips[name, place] = WORDS[cuisine_of[place]][2]
        others = [place for place in (*untried[1:], *known[:5]) if place not in been]
        record.wants[name] = [untried[0], *chance.sample(others, WANTED)]
    record.meals.sort(key=lambda meal: meal.at)
    return record


async def save(sim: Simulator, record: Record) -> None:
    assert sim.channel.guild
    db, server, now = sim.app.db, sim.channel.guild.id, sim.now()
    ids = {name: sim.person(name).id for name in (*FRIENDS, STRANGER)}
    for name, member in ids.items():
        await sharing.save_answer(db, member, server, True, now)
        await wants.add(db, member, [place.id for place in record.wants[name]], now, server)
    for one, other in combinations(FRIENDS, 2):
        await friends.offer(db, ids[one], ids[other], now)
        await friends.accept(db, ids[other], ids[one])
    for meal in record.meals:
        pick_id = None
        if meal.is_outing:
            going = {ids[name]: Attendee(Standing.GOING) for name in meal.given}
            pick = Pick(server=server, channel=sim.channel.id, organiser=min(going), meal_at=meal.at)
            pick = replace(pick, stage=Stage.EATEN, place=meal.place.id, attendees=going)
            pick_id = (await picks.create(db, pick, now)).id
            await picks.mark_shown(db, await picks.load(db, pick_id) or pick)
        for name, given in meal.given.items():
            if given:
                rating = Rating(meal.place.id, given[0], meal.at, given[1], pick=pick_id)
                await ratings.record_all(db, ids[name], [rating], now)
    for (name, place), words in record.tips.items():
        await tips.save(db, ids[name], [place.id], Tip(ids[name], place.id, words, now, server), now)
    await kv.write(db, kv.RATINGS_GIVEN, 0)  # or it would begin with a retraining


def describe(record: Record, catalog: ServerCatalog) -> str:
    def day(at: datetime) -> str:
        return f"{at.astimezone(catalog.zone):%A %d %B %Y}"

    def verdict(name: str, given: tuple[float, str | None] | None) -> str:
        note = f' (private note: "{given[1]}")' if given and given[1] else ""
        return f"{name} {given[0]:g} stars{note}" if given else f"{name} came and gave no stars"

    def about(place: Place) -> str:
        districts = filter(None, map(catalog.landmarks.exact, ("Vesterbro", "Nørrebro", "Christianshavn")))
        near = [d.name for d in districts if place.point and distance_km(*d.point, *place.point) < 0.8]
        return "; ".join(filter(None, [", ".join(place.cuisines), place.address, *(f"in {n}" for n in near)]))

    places = {meal.place for meal in record.meals}.union(*record.wants.values())
    lines = [
        f"Today is {day(TODAY)}. {', '.join(FRIENDS)} are all friends. {STRANGER} is in the server, and is "
        "nobody's friend. Friends see each other's visits, stars, tips and want-to-try lists. A note is seen "
        "only by its writer. Someone's rating of a place is the stars of their latest visit.",
        "\nPLACES (cuisines; address)",
        *(f"{place.name}: {about(place)}" for place in sorted(places, key=lambda place: place.name)),
    ]
    for title, is_outing in (("GROUP OUTINGS", True), ("MEALS ON THEIR OWN", False)):
        lines.append(f"\n{title}")
        for meal in (meal for meal in record.meals if meal.is_outing is is_outing):
            said = "; ".join(verdict(name, given) for name, given in meal.given.items())
            lines.append(f"{day(meal.at)}, {meal.place.name}: {said}")
    lines += ["\nTIPS", *(f'{name} on {p.name}: "{words}"' for (name, p), words in record.tips.items())]
    lines += ["\nWANT-TO-TRY LISTS"]
    lines += [f"{name}: {'; '.join(p.name for p in wanted)}" for name, wanted in record.wants.items()]
    return "\n".join(lines)


async def ask(sim: Simulator, transcript: Transcript, line: str, *, is_last: bool) -> None:
    print(line)
    for _ in range(2 + MORE_PAGES):
        try:
            await chat.act(sim, line)
        except (DinecastError, *Refusal) as error:
            return print(f"    Demo: {error}")
        replies = "\n".join(transcript.news() or ["(no reply)"] * (not line.startswith("#")))
        print(textwrap.indent(replies, "    "), end="\n" * bool(replies), flush=True)
        more = re.search(r"\[More\]", replies) if is_last else None
        if not (button := re.search(r"\[(Show|My notes)\]", replies) or more):
            break
        line = f"{line.partition(':')[0]}: {button[0]}"
    return None


@asynccontextmanager
async def running() -> AsyncIterator[Simulator]:
    """Run the bot on a copy of the data folder."""
    with tempfile.TemporaryDirectory() as folder:
        with progress_bar() as progress:
            settings = await scratch.prepare(Settings(), Path(folder), progress)
        async with Simulator(settings).running(TODAY) as sim:
            await asyncio.to_thread(sim.app.language.get, ENCODER_WAIT_S)
            yield sim


async def main(questions: str | None) -> None:
    async with running() as sim:
        catalog = (await sim.app.context(None)).catalog
        record = invent(catalog)
        if questions is None:
            return print(describe(record, catalog))
        await save(sim, record)
        transcript = Transcript(sim)
        for thread in re.split(r"\n\s*\n", questions.strip()):
            print()
            last = [line for line in thread.splitlines() if not line.startswith("#")][-1:]
            for line in thread.splitlines():
                await ask(sim, transcript, line, is_last=line in last)
            await sim.app.db.write("DELETE FROM conversations")  # so that no thread refers to another
    return None


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]).read_text("utf-8") if sys.argv[1:] else None))
