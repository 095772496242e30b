"""Replay every command at a steady rate, while a retraining runs: python -m benchmarks.load DATA_DIR

One member floods on top of that. The simulated Discord runs on the bot's own event loop, so its work
counts against the bot.
"""

import argparse
import asyncio
import gc
import logging
import random
import threading
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from discord import ComponentType

from benchmarks.crowd import CIRCLE, Crowd, Server, Timing, gather, lines
from benchmarks.memory import megabytes
from bot.demo import chat
from bot.demo.simulator import Message
from core.files.versioned_dir import VersionedDir

# How often each comes, where a command that is not named here is 1.
WEIGHTS = {"autocomplete": 40, "rate (forecast)": 8, "rate (by name)": 4, "rate (record)": 10, "recommend": 6}
WEIGHTS |= {"a vote": 2, "place add": 0.05, "place merge": 0.05, "mydata import": 0.05}


async def watch_lag(lags: list[float]) -> None:
    while True:
        before = time.perf_counter()
        await asyncio.sleep(0.01)
        lags.append(time.perf_counter() - before - 0.01)


def swap_model(models: VersionedDir) -> None:
    """Put the same files in again under a new name, since a training at full size outlasts the run."""
    (models.root / "swapped").symlink_to(models.current().resolve())
    (models.root / "next").write_text("swapped", "ascii")
    (models.root / "next").replace(models.root / "current")


async def open_votes(crowd: Crowd) -> list[tuple[Server, Message]]:
    """In a few servers, a pick among the first circle."""
    votes = []
    for server in crowd.servers[1:11]:
        line = lines(server, server.names[0], random.Random(0))["pick for twelve"]
        await chat.say(
            crowd.sim, crowd.sim.person(server.names[0], server.channel), f"!{line}", server.channel
        )
        cards = (each for each in crowd.sim.messages(server.channel) if "Veto" in str(each.components))
        votes.append((server, next(cards)))
    return votes


def vote(crowd: Crowd, server: Server, card: Message, chance: random.Random) -> Callable[[], Awaitable[Any]]:
    voter = crowd.sim.person(chance.choice(server.names[:CIRCLE]), server.channel)
    row = next(part for part in card.components if part["type"] == ComponentType.action_row.value)
    button = chance.choice(row["components"])
    return partial(voter.click, crowd.sim.handle(card), custom_id=button["custom_id"])


async def replay(
    crowd: Crowd, votes: list[tuple[Server, Message]], seconds: int, rate: int, flood: int
) -> tuple[list[tuple[str, Timing]], dict[tuple[int, int], int]]:
    """The timings, and the last stars that each member gave each place."""
    sim, chance, sent, given = crowd.sim, random.Random(2), [], {}
    began, total = time.perf_counter(), rate + flood
    for tick in range(seconds * total):
        due = began + tick / total
        await asyncio.sleep(max(0, due - time.perf_counter()))
        flooding = tick * flood % total < flood
        server = crowd.servers[0] if flooding else chance.choice(crowd.servers)
        name = server.names[0] if flooding else chance.choice(server.names[1:])
        person, examples = sim.person(name, server.channel), lines(server, name, chance)
        commands = [*examples, "autocomplete", "a vote"]
        [command] = (
            ["recommend"] if flooding else chance.choices(commands, [WEIGHTS.get(c, 1) for c in commands])
        )
        if command == "autocomplete":
            deed = partial(
                person.autocomplete, server.channel, "rate", "place", chance.choice(server.places).name[:4]
            )
        elif command == "a vote":
            deed = vote(crowd, *chance.choice(votes), chance)
        else:
            person = sim.person(server.names[0], server.channel) if command == "place merge" else person
            path, options = chat.read_slash(sim, examples[command], server.channel)
            deed = partial(person.slash, server.channel, path, **options)
        timing = await crowd.fire(deed)
        if tick % total == 0:
            crowd.forget()
        timing.began = due  # a late send is the loop's fault too
        sent.append(("flood" if flooding else command, timing))
        if command == "unrate":
            given.pop((person.id, int(examples[command].split("#")[1])), None)
        if command == "rate (record)":
            _, place, stars = examples[command].split()
            given[person.id, int(place.partition("#")[2])] = int(stars)
    await sim.settle()
    return sent, given


async def main(args: argparse.Namespace) -> None:
    errors: list[str] = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = lambda record: errors.append(handler.format(record))
    logging.getLogger().addHandler(handler)
    lags: list[float] = []
    async with gather(args.data, args.servers, args.members) as crowd:
        app, votes = crowd.sim.app, await open_votes(crowd)
        gc.freeze()  # as `dinecast run` does. The simulated Discord's objects are not the bot's to sweep
        first_model = app.settings.folder.model.current()
        if args.retrain:
            await app.retraining.request()
        watcher = asyncio.create_task(watch_lag(lags))
        if args.swap:
            threading.Timer(args.seconds / 2, swap_model, [app.settings.folder.model]).start()
        sent, given = await replay(crowd, votes, args.seconds, args.rate, args.flood)
        watcher.cancel()
        peak, mapped = megabytes("self", "VmHWM"), megabytes("self", "RssFile")
        stored = {
            (m, p): stars
            for m, p, stars in await app.db.all("SELECT member_id, place_id, stars FROM ratings")
        }
        print(f"{len((await app.models.loaded()).catalog):,} places. Ready in {crowd.ready_s:.1f} s.")
        swapped = (await app.models.loaded()).model_folder != first_model
        print(f"Still retraining: {app.retraining.running}. A new model was swapped in: {swapped}.")

    acknowledged = [timing.acknowledged - timing.began for _, timing in sent if timing.acknowledged]
    # A second vote is answered on the voter's open ballot, through the token of their first.
    silent = Counter(
        c for c, timing in sent if not (timing.acknowledged if c == "a vote" else timing.answered)
    )
    print(f"Sent {len(sent):,}. Never answered: {silent.total()} {dict(silent)}")
    print(
        "Seconds to acknowledge, 99th percentile and worst:", np.percentile(acknowledged, [99, 100]).round(3)
    )
    print(f"Ratings lost: {sum(stored.get(pair) != stars for pair, stars in given.items())} of {len(given)}")
    print(f"Errors logged: {len(errors)} {errors[:1]}")
    print("Event-loop lag in ms, 99th percentile and worst:", (np.percentile(lags, [99, 100]) * 1000).round())
    print(f"Peak MB, simcord's included: {peak}. Mapped files at the end: {mapped}")
    for command in sorted({command for command, _ in sent}):
        timings = [timing for kind, timing in sent if kind == command and timing.answered]
        median, slow = np.percentile([timing.answered - timing.began for timing in timings], [50, 95]) * 1000
        [(usual, count)] = Counter(timing.reply[:40] for timing in timings).most_common(1)
        print(
            f"  {command:22}{len(timings):5} answered in {median:5.0f} / {slow:5.0f} ms   {count} x {usual}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--servers", type=int, default=50)
    parser.add_argument("--members", type=int, default=5000)
    parser.add_argument("--rate", type=int, default=50)
    parser.add_argument("--flood", type=int, default=10, help="one member's commands a second")
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--swap", action="store_true", help="swap a model in half-way")
    parser.add_argument("--no-retrain", dest="retrain", action="store_false")
    asyncio.run(main(parser.parse_args()))
