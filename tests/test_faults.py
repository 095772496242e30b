"""`kill -9` at random moments: what was acknowledged survives, and the next start needs no repair."""

import asyncio
import random
import subprocess
import sys
import time
from pathlib import Path

import pytest

from core.store import backups, ratings
from core.store.database import migrations, open_database
from tests import village
from tests.party import MONDAY_AFTERNOON, party_on
from tests.tiny_gpt import install_tiny_writer


def kill(seed, *arguments, within_s=0.3):
    """Its output, when it is killed a random time after its first line."""
    command = [sys.executable, "-m", "tests.victim", *map(str, arguments)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[1]
    ) as victim:
        first = victim.stdout.readline()
        time.sleep(random.Random(seed).uniform(0, within_s))
        victim.kill()
        lines = [first, *victim.stdout]
    assert victim.returncode == -9
    return [line.split() for line in lines if line.endswith("\n")]


@pytest.fixture
def data(settings):
    asyncio.run(village.install(settings))
    install_tiny_writer(settings)
    return settings.data_dir


async def test_every_acknowledged_rating_and_vote_survives(settings, data):
    acknowledged = [line for run in range(3) for line in kill(run, "rate_and_vote", data, run)]
    backups.check(settings.folder.store)
    async with party_on(settings) as party:
        db = party.sim.club.db
        held = await db.all("SELECT 'rated', member_id, place_id, CAST(stars AS INT) FROM ratings")
        held += await db.all("SELECT 'voted', member_id FROM approvals")
        assert {tuple(line) for line in acknowledged} <= {tuple(map(str, row)) for row in held}
        assert "Saved" in await party("zed: !rate Pho 88 4")


async def test_a_migration_that_is_cut_short_has_not_happened(settings, data):
    async with open_database(settings.folder) as db:
        await ratings.record(db, 7, ratings.Rating(1, 4, MONDAY_AFTERNOON))
    for seed in range(3):
        kill(seed, "migrate", data)
        async with open_database(settings.folder) as db:
            assert len(await ratings.history(db, 7)) == 1
            assert tuple(await db.one("PRAGMA user_version")) == (len(migrations()),)
