"""Work for `test_faults` to kill. Each task prints a line for everything that it has finished."""

import asyncio
import itertools
import sys

from core.settings import Settings
from core.store import database
from tests.village import VILLAGE

SLOW_MIGRATION = """
    DELETE FROM ratings;
    CREATE TABLE filler AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n
"""


async def rate_and_vote(settings, run):
    from tests.party import party_on

    async with party_on(settings, writer=False) as party:
        party.sim.backend.advance_clock(60 * int(run))  # so that this run's ids are not an earlier one's
        await party("ana: !pick tomorrow", "ana: [Start the vote]")
        for n in itertools.count():
            name, place, stars = f"m{n}", 1 + n % len(VILLAGE), 1 + n % 5
            assert "Saved" in await party(f"{name}: !rate #{place} {stars}")
            print("rated", party.sim.person(name).id, place, stars, flush=True)
            assert "You back" in await party(f"{name}: [Join]", f"{name}: [1.]")
            print("voted", party.sim.person(name).id, flush=True)


async def migrate(settings):
    scripts = database.migrations()
    database.migrations = lambda: [*scripts, SLOW_MIGRATION]
    print("starting", flush=True)
    async with database.open_database(settings.folder):
        pass


if __name__ == "__main__":
    task, data_dir, *more = sys.argv[1:]
    asyncio.run(globals()[task](Settings(_env_file=None, data_dir=data_dir), *more))
