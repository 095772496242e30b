"""How long commands take when 50 friends have 5,000 visits each.

    python -m benchmarks.visits DATA_FOLDER

The data folder holds a trained city, and is only read. Times are the process's CPU time for a whole command,
the simulated Discord included, so other work on the machine does not count.
"""

import asyncio
import gc
import random
import time
from datetime import timedelta
from pathlib import Path
from statistics import median

import typer

from benchmarks import crowd
from bot.demo.chat import act
from core.diner import Rating, Tip
from core.store import friends, ratings, sharing, tips

MEMBERS, VISITS, TIPS, REPEATS = 50, 5000, 100, 7
LINES = (
    *("!help", "!place {}", "/place {}", "!rate {} 4", "/rate {} 3 | went on saturday, good broth"),
    *("!tip {} | sit upstairs", "!recommend", "/recommend", "/crave noodles"),
    *("!top", "/top pizza", "/top that I have not tried", "/history", "/history {}", "/history last month"),
    *("/history where did m1 go last month", "/history where has m1 been that I haven't"),
    *("/history where do we go most often", "/history who eats out the most", "/history tips about window"),
    *(
        "/history what's on all our lists",
        "@Dinecast our best pizza",
        "@Dinecast what did m1 say about {name}?",
    ),
)


async def measure(data: Path, share: bool) -> None:
    async with crowd.gather(data, 1, 0) as gathered:
        sim, [server], chance = gathered.sim, gathered.servers, random.Random(0)
        db, guild, now = sim.app.db, server.channel.guild.id, sim.app.now()
        for number in range(MEMBERS):
            member = sim.person(f"m{number}", server.channel).id
            visits = [
                Rating(
                    chance.choice(server.places).id,
                    chance.randint(1, 5),
                    now - timedelta(hours=8 * (ago + 1)),
                    chance.choice([None, f"fresh noodles and friendly service, table {ago % 40}"]),
                    guild,
                )
                for ago in range(VISITS)
            ]
            given = [
                Tip(member, p.id, "sit by the window", now, guild) for p in chance.sample(server.places, TIPS)
            ]
            await ratings.record_all(db, member, visits, now)
            await tips.save_all(db, member, [], given, now)
            await sharing.save_answer(db, member, guild, share, now)
            await friends.join_circle(db, "all", member, now)
        [(rated,)] = await db.all("SELECT count(*) FROM ratings")
        print(f"{len(server.places):,} places, {MEMBERS * VISITS:,} visits, {rated:,} ratings")
        print(f"{'':48}{'first ms':>9}{'median':>8}")
        gc.freeze()  # as the bot does once it has started
        for line in LINES:
            taken = []
            for number in range(REPEATS):
                place = chance.choice(server.places)
                typed, began = line.format(f"dinecast#{place.id}", name=place.name), time.process_time()
                await act(sim, f"m{number}: {typed}", server.channel)
                taken.append(1000 * (time.process_time() - began))
            print(f"{line:48}{taken[0]:9.0f}{median(taken):8.0f}")


def main(data: Path, share: bool = True) -> None:
    asyncio.run(measure(data, share))


if __name__ == "__main__":
    typer.run(main)
