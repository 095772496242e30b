"""Work for tests to kill. Each task prints a line for everything that it has finished."""

import asyncio
import itertools
import logging
import os
import sys

from core.progress import silent
from core.settings import Settings
from core.store import database
from tests.support.sample_places import SAMPLE_PLACES

SLOW_MIGRATION = """
    DELETE FROM visits;
    CREATE TABLE filler AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n
"""


async def rate_and_vote(settings, run):
    from tests.support.chat import open_chat

    async with open_chat(settings, writer=False) as chat:
        chat.sim.backend.advance_clock(60 * int(run))  # so that this run's ids are not an earlier one's
        await chat("ana: !pick tomorrow", "ana: [Start the vote]")
        for n in itertools.count():
            name, place, stars = f"m{n}", 1 + n % len(SAMPLE_PLACES), 1 + n % 5
            assert "Saved" in await chat(f"{name}: !rate dinecast#{place} {stars}")
            print("rated", chat.sim.person(name).id, place, stars, flush=True)
            assert "You back" in await chat(f"{name}: [Join]", f"{name}: [1.]")
            print("voted", chat.sim.person(name).id, flush=True)


async def migrate(settings):
    scripts = database.migrations()
    database.migrations = lambda: [*scripts, SLOW_MIGRATION]
    print("starting", flush=True)
    async with database.open_database(settings.folder):
        pass


def import_towns(settings, *folders):
    from core.importers.yelp.importer import import_yelp

    for folder in itertools.cycle(folders):
        import_yelp(settings, silent, folder)
        print("imported", folder, flush=True)


def train(settings):
    from core.training.train import train

    while True:
        train(settings)
        print("trained", flush=True)


def tune(settings, base_model):
    from core.reviews.tuning import job, trainer

    trainer.CHECKPOINT_EVERY = 0

    def tell(step, done):
        if step == "Tuning" and any(settings.folder.tuning.glob("run/pace.json")):
            print("saved", flush=True)

    while True:
        job.tune(settings.model_copy(update={"base_model": base_model}), tell, minutes=5)


def run(settings, discord_url):
    import discord
    import yarl

    from bot.cli import main

    discord.http.Route.BASE = discord_url
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(discord_url)
    logging.basicConfig(level=logging.DEBUG)
    os.environ["DINECAST_DATA_DIR"] = str(settings.data_dir)
    sys.argv[1:] = ["run"]
    main()


if __name__ == "__main__":
    task, data_dir, *more = sys.argv[1:]
    if work := globals()[task](Settings(_env_file=None, data_dir=data_dir), *more):
        asyncio.run(work)
