import asyncio
import os
import subprocess
import sys

import pytest

from core.snapshot import take_snapshot
from tests.support import sample_places
from tests.support.tiny_gpt import install_tiny_writer


@pytest.fixture
def dinecast(settings, tmp_path):
    """The command in a process of its own, in a locale that is not UTF-8."""
    install_tiny_writer(settings)

    def run(*args, lines="", **more):
        env = {name: value for name, value in os.environ.items() if name != "DISCORD_TOKEN"}
        env |= {"DINECAST_DATA_DIR": str(settings.data_dir), "LC_ALL": "C", "PYTHONUTF8": "0", **more}
        command = [sys.executable, "-c", "from bot.cli import main; main()", *args]
        return subprocess.run(
            command, input=lines, env=env, cwd=tmp_path, capture_output=True, encoding="utf-8"
        )

    return run


def test_the_demo_plays_lines_on_a_scratch_copy(settings, dinecast):
    asyncio.run(sample_places.install(settings))
    lines = """ana: !friend add @ben
        ben: [Accept]
        nonsense
        ben: !rate Joe’s Café 5
        ana: !rate joes cafe
        cho: /history"""
    done = dinecast("demo", lines=lines)
    assert done.returncode == 0 and "cannot read that line" in done.stderr
    assert "5 ★ from @ben" in done.stdout
    assert "invented" not in done.stderr and "★" not in done.stdout.partition("cho: /history")[2]
    assert take_snapshot(settings.folder).whole_members == {}


def test_with_no_places_the_demo_runs_on_an_invented_town_where_friends_have_a_history(settings, dinecast):
    """It trains only if the user's cache has no town from this very code."""
    lines = """zoe: !setup Copenhagen
        ana: !rate Chez Théo
        ana: !top
        ana: @Dinecast where did we go in the past month?
        ana: @Dinecast what did dev say about Chez Théo?
        ana: !friend add @ben
        ben: [Accept]
        ana: !recommend
        ana: /pick history
        ana: !review Chez Théo
        wait 1m"""
    done = dinecast("demo", lines=lines)
    assert "invented town" in done.stderr and "Demo:" not in done.stderr
    assert "map services are off" in done.stdout  # so the first to speak is the admin
    assert "from @dev" in done.stdout and "are friends" in done.stdout and "[Show]" not in done.stdout
    assert "@ana: ask for the corner table" in done.stdout and "4 outings to 4 places" in done.stdout
    assert done.stdout.count("@dev: ask for the table by the window") >= 2
    assert "@ben (no stars shown)" in done.stdout  # he came, and is not yet her friend
    before, _, review = done.stdout.partition("AI-written")  # whose wording is random
    assert "5. " in before and "guess" not in before and "What to order" in review
    assert done.stdout.endswith("wait 1m\n")  # the past picks are not posted again
    assert not settings.folder.store.exists()


@pytest.mark.parametrize(
    ("more", "cause"),
    [({}, "DISCORD_TOKEN is not set"), ({"DINECAST_OPERATORS": "me"}, "DINECAST_OPERATORS")],
)
def test_a_bad_setting_exits_with_a_code_of_its_own(dinecast, more, cause):
    done = dinecast("run", **more)
    assert done.returncode == 78 and cause in done.stderr and "Traceback" not in done.stderr
