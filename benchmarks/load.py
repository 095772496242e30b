"""Replay every command at a steady rate, while a retraining runs: python -m benchmarks.load DATA_DIR

One member floods on top of that. The simulated Discord runs on the bot's own event loop, so its work
counts against the bot.
"""

import argparse
import asyncio
import gc
import logging
import random
import resource
import time
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.crowd import Crowd, Timing, gather, lines
from bot.demo import chat

# How often each comes, where a command that is not named here is 1.
WEIGHTS = {"autocomplete": 40, "rate (forecast)": 8, "rate (by name)": 4, "rate (record)": 10, "recommend": 6}
FLOOD_PER_S = 10


async def watch_lag(lags: list[float]) -> None:
    while True:
        before = time.perf_counter()
        await asyncio.sleep(0.01)
        lags.append(time.perf_counter() - before - 0.01)


async def replay(
    crowd: Crowd, seconds: int, rate: int
) -> tuple[list[tuple[str, Timing]], dict[tuple[int, int], int]]:
    """The timings, and the last stars that each member gave each place."""
    sim, chance, sent, given = crowd.sim, random.Random(2), [], {}
    began, total = time.perf_counter(), rate + FLOOD_PER_S
    for tick in range(seconds * total):
        due = began + tick / total
        await asyncio.sleep(max(0, due - time.perf_counter()))
        flooding = tick % (total // FLOOD_PER_S) == 0
        server = crowd.servers[0] if flooding else chance.choice(crowd.servers)
        name = server.names[0] if flooding else chance.choice(server.names[1:])
        person, examples = sim.person(name, server.channel), lines(server, name, chance)
        commands = [*examples, "autocomplete"]
        [command] = (
            ["recommend"] if flooding else chance.choices(commands, [WEIGHTS.get(c, 1) for c in commands])
        )
        if command == "autocomplete":
            deed = partial(
                person.autocomplete, server.channel, "rate", "place", chance.choice(server.places).name[:4]
            )
        else:
            path, options = chat.read_slash(sim, examples[command], server.channel)
            deed = partial(person.slash, server.channel, path, **options)
        timing = await crowd.fire(deed)
        timing.began = due  # a late send is the loop's fault too
        sent.append(("flood" if flooding else command, timing))
        if command == "rate (record)":
            _, place, stars = examples[command].split()
            given[person.id, int(place[1:])] = int(stars)
    await sim.settle()
    return sent, given


async def main(args: argparse.Namespace) -> None:
    errors: list[str] = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = lambda record: errors.append(handler.format(record))
    logging.getLogger().addHandler(handler)
    lags: list[float] = []
    async with gather(args.data, args.servers, args.members) as crowd:
        club = crowd.sim.club
        gc.freeze()  # the simulated Discord's own objects are not the bot's to sweep
        if args.retrain:
            await club.trainer.request()
        watcher = asyncio.create_task(watch_lag(lags))
        sent, given = await replay(crowd, args.seconds, args.rate)
        watcher.cancel()
        stored = {
            (m, p): stars
            for m, p, stars in await club.db.all("SELECT member_id, place_id, stars FROM ratings")
        }
        print(f"{len((await club.knowledge.edition()).catalog):,} places. Ready in {crowd.ready_s:.1f} s.")
        print(f"Retraining throughout: {club.trainer.running}")

    acknowledged = [timing.acknowledged - timing.began for _, timing in sent if timing.acknowledged]
    print(f"Sent {len(sent):,}. Never answered: {sum(not timing.answered for _, timing in sent)}")
    print(
        "Seconds to acknowledge, 99th percentile and worst:", np.percentile(acknowledged, [99, 100]).round(3)
    )
    print(f"Ratings lost: {sum(stored.get(pair) != stars for pair, stars in given.items())} of {len(given)}")
    print(f"Errors logged: {len(errors)} {errors[:1]}")
    print("Event-loop lag in ms, 99th percentile and worst:", (np.percentile(lags, [99, 100]) * 1000).round())
    print("Peak MiB, simcord's included:", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)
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
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--no-retrain", dest="retrain", action="store_false")
    asyncio.run(main(parser.parse_args()))
