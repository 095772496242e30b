"""Many members in many servers on the real bot, with each request timed on a real clock."""

import csv
import random
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from bot.demo import scratch
from bot.demo.simulator import Channel, Simulator
from core.places.area import Area
from core.places.place import Place
from core.progress import silent
from core.settings import Settings
from core.store import friends, ratings, servers, sharing
from tests.support.fake_osm import node, serve_maps

FRIDAY = datetime(2027, 3, 5, 9, tzinfo=UTC)
CIRCLE, RATINGS_EACH, RADIUS_KM = 12, 20, 25
CITY = [node(n, f"Kitchen {n}", n % 40 / 10, n // 40 / 10, cuisine="thai") for n in range(800)]  # for `setup`


@dataclass
class Server:
    channel: Channel
    names: list[str]
    places: list[Place]
    sheet: Path
    """Someone's ratings of 50 of the places."""
    noted: dict[str, int]
    """For each member, a place on which they wrote a note."""


@dataclass
class Timing:
    began: float
    acknowledged: float | None = None
    answered: float | None = None
    reply: str = ""


@dataclass
class Stopwatch(list[Any]):
    """Takes the place of simcord's request log. It keeps the times and drops the requests."""

    by_key: dict[str, Timing] = field(default_factory=dict)  # an interaction's token, or a channel's id
    latest: Timing | None = None

    def arrive(self, event: str, payload: Any) -> None:
        if event == "INTERACTION_CREATE":
            self.latest = self.by_key[payload["token"]] = Timing(time.perf_counter())
        elif event == "MESSAGE_CREATE" and not payload["author"].get("bot"):
            self.latest = self.by_key[payload["channel_id"]] = Timing(time.perf_counter())

    def append(self, request: Any) -> None:
        for timing in filter(None, map(self.by_key.get, request.path.split("/"))):
            now = time.perf_counter()
            timing.acknowledged = timing.acknowledged or now
            if request.json and request.json.get("type") not in (5, 6) and not timing.answered:
                # Those two types only defer, and a private ballot is edited long after it was answered.
                timing.answered, timing.reply = now, str(request.json.get("content"))


@dataclass
class Crowd:
    sim: Simulator
    servers: list[Server]
    stopwatch: Stopwatch
    ready_s: float

    async def fire(self, deed: Callable[[], Awaitable[Any]]) -> Timing:
        """Act without waiting for the bot, which simcord's public interface does not allow."""
        self.sim.env._settle_internal = _at_once
        try:
            await deed()
        finally:
            del self.sim.env._settle_internal
        assert self.stopwatch.latest
        return self.stopwatch.latest

    def forget(self) -> None:
        """Drop simcord's logs. The traceback of a refused command keeps an old model alive."""
        self.sim.backend.transcript.clear()
        self.sim.env._errors.clear()


async def _at_once(**_: object) -> None:
    pass


@asynccontextmanager
async def gather(data: Path, server_count: int, members: int) -> AsyncIterator[Crowd]:
    """On a scratch copy of `data`. Each server is an area around some place, with circles of twelve."""
    async with AsyncExitStack() as stack:
        work = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        maps = await stack.enter_async_context(serve_maps(elements=CITY))
        settings = maps.pointed_at(Settings(data_dir=data, retrain_after=10**9))
        settings = await scratch.prepare(settings, work, silent)
        sim, stopwatch, began = Simulator(settings), Stopwatch(), time.perf_counter()
        sim.backend.http_requests = stopwatch
        sim.backend.subscribers.append(stopwatch.arrive)
        async with sim.running(FRIDAY):
            ready_s = time.perf_counter() - began
            await sim.app.reviewer.ready()
            chance = random.Random(0)
            made = [await _server(sim, n, members // server_count, chance) for n in range(server_count)]
            # Past the first chores: simcord holds a timer until the bot is idle, and under load it never is.
            await sim.wait(60)
            yield Crowd(sim, made, stopwatch, ready_s)


async def _server(sim: Simulator, number: int, members: int, chance: random.Random) -> Server:
    app, channel = sim.app, sim.new_server(f"server {number}")
    centre = chance.choice([place for place in (await app.models.loaded()).catalog if place.latitude])
    await servers.set_area(
        app.db, channel.guild.id, Area("here", centre.latitude, centre.longitude, RADIUS_KM)
    )
    places = [place for place in (await app.context(channel.guild.id)).catalog.places if not place.closed]
    names = [f"m{number}.{n}" for n in range(members)]
    noted = {}
    for n, name in enumerate(names):
        member = sim.person(name, channel).id
        given = [
            ratings.Rating(place.id, chance.randint(1, 5), FRIDAY, "fresh noodles and friendly service")
            for place in chance.sample(places, min(RATINGS_EACH, len(places) // 2))
        ]
        noted[name] = given[0].place
        await ratings.record_all(app.db, member, given, FRIDAY)
        await sharing.save_answer(app.db, member, channel.guild.id, True, FRIDAY)
        await friends.join_circle(app.db, f"{number}.{n // CIRCLE}", member, FRIDAY)
    sheet = app.settings.data_dir / f"sheet-{number}.csv"
    with sheet.open("w", encoding="utf-8", newline="") as file:
        rows = [(place.name, 4) for place in chance.sample(places, min(50, len(places)))]
        csv.writer(file).writerows([("place", "stars"), *rows])
    return Server(channel, names, places, sheet, noted)


def lines(server: Server, name: str, chance: random.Random) -> dict[str, str]:
    """One example of each command that a member can repeat, without its prefix."""
    place = f"dinecast#{chance.choice(server.places).id}"
    start = server.names.index(name) // CIRCLE * CIRCLE
    circle = [f"@{other}" for other in server.names[start : start + CIRCLE] if other != name]
    return {
        "rate (forecast)": f"rate {place}",
        "rate (by name)": f"rate {chance.choice(server.places).name.lower()[:-1]}",
        "rate (record)": f"rate {place} {chance.randint(1, 5)}",
        "recommend": "recommend",
        "recommend, filtered": "recommend price:2 within:10km open:tonight",
        "recommend by:gems": "recommend by:gems",
        "recommend by:text": "recommend by:text",
        "crave": "crave spicy noodles and a quiet patio",
        "review": f"review {place}",
        "review, of a note": f"review dinecast#{server.noted[name]}",
        "pick for twelve": f"pick {' '.join(circle)} tonight",
        "pick of a day": f"pick {' '.join(circle)} dinner next week",
        "place": f"place {place}",
        "place fix": f"place fix {place} price:2",
        "place add": f"place add Stall {chance.getrandbits(40):x} cuisine:thai",
        "place merge": f"place merge duplicate:{place} into:dinecast#{chance.choice(server.places).id}",
        "taste": "taste",
        "history": "history",
        "history, a question": "history last month",
        "top": "top",
        "top, a question": "top pizza",
        "tip": f"tip {place} | ask for the corner table",
        "want": f"want {place}",
        "start": "start",
        "prefs": "prefs",
        "never": f"never {place}",
        "unrate": f"unrate dinecast#{chance.choice(server.places).id}",
        "friend add": f"friend add @{chance.choice(server.names)}",
        "friend circle": "friend circle",
        "friend list": "friend list",
        "yelp link": f"yelp link {chance.getrandbits(88):022x}",
        "mydata export": "mydata export",
        "mydata import": f"mydata import file:{server.sheet}",
        "status": "status",
        "help": "help",
    }


def spoken(server: Server, chance: random.Random) -> dict[str, str]:
    """What a member would say to the bot for some of `lines`, in an order that makes one thread."""
    name = chance.choice(server.places).name
    return {
        "recommend": "where should i eat?",
        "recommend, filtered": "something not too expensive within 10km tonight",
        "crave": "im after spicy noodles and a quiet patio",
        "a follow-up": "cheaper",
        "place": f"tell me about {name}",
        "rate (record)": f"went to {name}, {chance.randint(1, 5)} stars",
        "want": f"save {name} for later",
        "review": f"write me a review of {name}",
        "history, a question": "where did we go last month?",
        "top, a question": "whats our best pizza",
        "help": "what can you do?",
    }
