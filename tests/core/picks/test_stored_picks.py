"""Picks and repeats that an earlier release stored."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from itertools import islice
from zoneinfo import ZoneInfo

import pytest

from core.store import picks, repeats
from core.store.database import migrations, open_database
from tests.support import sample_places


@pytest.mark.parametrize("zone", ["America/Los_Angeles", "Pacific/Auckland"])
async def test_a_fortnightly_series_keeps_its_weeks_and_a_paused_one_stays_paused(settings, zone):
    meal = datetime(2027, 3, 12, 19, tzinfo=ZoneInfo(zone)).astimezone(UTC).isoformat()
    schedule = json.dumps({"weekdays": [4], "minutes": 19 * 60, "fortnightly": True})
    settings.folder.root.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(settings.folder.store)) as store, store:
        store.executescript(";".join(migrations()[:9]) + "; PRAGMA user_version = 9")
        sql = "INSERT INTO repeats VALUES (NULL, 1, 2, NULL, ?, '{}', '[]', ?, ?, ?)"
        store.executemany(sql, [(schedule, meal, meal, opens_at) for opens_at in (meal, None)])
    async with open_database(settings.folder) as db:
        running, paused = await repeats.of_server(db, 1)
    meals = islice(running.coming_meals(datetime(2027, 3, 1, tzinfo=UTC), ZoneInfo(zone)), 3)
    assert [f"{at.astimezone(ZoneInfo(zone)):%d.%m %H}" for at in meals] == [
        "12.03 19",
        "26.03 19",
        "09.04 19",
    ]
    assert (running.status, paused.status) == ("running", "paused")


async def test_a_vote_that_was_to_close_at_night_carries_on_and_closes_in_the_morning(settings, open_server):
    night, lunch = (f"2027-03-02T{clock}:00.000000+00:00" for clock in ("05:35", "11:30"))
    settings.folder.root.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(settings.folder.store)) as store, store:
        store.executescript(";".join(migrations()[:12]) + "; PRAGMA user_version = 12")
        store.executescript(f"""
            INSERT INTO members (id, joined_at) VALUES (7, '{night}');
            INSERT INTO picks (server_id, channel_id, meal_at, stage, due_at)
                VALUES (1, 2, '{lunch}', 'voting', '{night}');
            INSERT INTO attendees (pick_id, member_id, standing) VALUES (1, 7, 'going')""")
    await sample_places.install(settings)
    async with open_server() as server:
        pick = await server.run_to_deadline(await picks.load(server.app.db, 1))
        assert (pick.stage, f"{pick.due_at:%H:%M}", pick.going) == ("voting", "07:00", [7])
        assert (await server.run_to_deadline(pick)).stage == "decided"
