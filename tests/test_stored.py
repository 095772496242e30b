"""Each folder in `stored` is a released format, made from an invented town. None is ever changed."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.demo.scratch import prepare
from core.diner import Diner
from core.places.place import Diet
from core.progress import silent
from core.ranking.model import is_outdated
from core.services import own_ratings, privacy, tips, wants
from core.services.app import open_app
from core.snapshot import load_corpus, take_snapshot
from core.store import members, picks, ratings
from core.store.database import open_database
from tests.support.chat import MONDAY_AFTERNOON, open_chat
from tests.support.tiny_gpt import install_tiny_writer

STORED = Path(__file__).parent / "stored"


@pytest.fixture
def release(settings):
    shutil.copytree(STORED / "0.1.0", settings.data_dir)


@pytest.fixture
def dinecast(settings, release):
    def run(*arguments):
        env = {"DINECAST_DATA_DIR": str(settings.data_dir)}
        return CliRunner().invoke(app, list(map(str, arguments)), env=env)

    return run


@pytest.fixture
def pairs(settings, release, tmp_path):
    place = next(iter(take_snapshot(settings.folder).place_aliases))
    path = tmp_path / "pairs.csv"
    path.write_text(f"user_id,place_id\nnewcomer,{place}\n")
    return path


async def move_picks_here(chat, channel):
    """The simulator's ids change with the number of commands, so no stored channel stays in reach."""
    for table in ("picks", "repeats"):
        sql = f"UPDATE {table} SET channel_id = ? WHERE channel_id = ?"
        await chat.sim.app.db.write(sql, chat.sim.channel.id, channel)


@pytest.mark.parametrize("store", sorted(STORED.glob("*/store.sqlite3")), ids=lambda store: store.parent.name)
async def test_each_store_opens_with_every_rating_and_note(settings, store):
    settings.data_dir.mkdir()
    with closing(sqlite3.connect(shutil.copy(store, settings.data_dir))) as old:
        has_visits = old.execute("PRAGMA user_version").fetchone()[0] >= 13
        sql = (
            f"SELECT member_id, place_id, stars, note, rated_at FROM {'visits' if has_visits else 'ratings'}"
        )
        before = set(old.execute(sql))
    async with open_database(settings.folder) as db:
        after = {
            (member, one.place, one.stars, one.note, one.rated_at.isoformat(timespec="microseconds"))
            for member in {row[0] for row in before}
            for one in [visit.rating for visit in await ratings.visits(db, member)]
        }
    assert after == before and any(note for *_, note, _ in after)


async def test_a_released_data_folder_opens_whole_and_the_bot_trains_its_model_again(settings, release):
    async with open_chat(settings) as chat:
        db = chat.sim.app.db
        pick = await picks.load(db, 1)
        context, (ana, ben) = await chat.sim.app.context(pick.server), pick.going
        diner = await context.diner(ana)
        assert (diner.ratings, diner.friends) == ({1: 4.5}, ({1: 2, 2: 5},))
        assert diner.notes == {1: "a model-written note"}
        assert (await members.preferences(db, [ana]))[ana].diets == {Diet.VEGETARIAN}
        assert await members.blocked(db, [ana, ben]) == {3}
        assert context.catalog.place(4).price == 1 and context.catalog.place(25).name == "Kiosk 12"
        assert pick.approvals(pick.options[0].place) == 1

        await chat("wait 10m")  # with no error in the log, which `open_chat` checks
        context = await chat.sim.app.context(pick.server)
        assert not context.loaded.fault
        recommender = context.loaded.recommender
        imported = (await load_corpus(db, settings.folder)).ratings().collect()
        # That release did not record who had seen a rating, so its members' all count as private.
        assert recommender.info.ratings == len(imported) and recommender.knows(imported["diner"][0])
        assert np.ptp(recommender.forecast(Diner(), context.catalog.places.ids).stars) > 0
        assert sum(sum(context.loaded.menus.stars(place.id)) for place in context.catalog.places) == len(
            imported
        )


@pytest.mark.parametrize("model", ["store-9", "model-3"], ids=["model 2", "model 3"])
async def test_a_folder_of_store_9_opens_whole(training_in_process, settings, model):
    shutil.copytree(STORED / "store-9", settings.data_dir, ignore=shutil.ignore_patterns("model"))
    shutil.copytree(STORED / model / "model", settings.folder.model.root)
    async with open_chat(settings) as chat:
        await chat("wait 10m")  # an outdated model is trained again meanwhile
        db = chat.sim.app.db
        pick = await picks.load(db, 1)
        context, (ana, ben) = await chat.sim.app.context(pick.server), pick.going
        diner, own = await context.diner(ana), (await members.preferences(db, [ana]))[ana]
        assert (diner.ratings, diner.friends) == ({1: 4.5}, ({1: 2, 2: 5},))
        assert diner.notes == {1: "a model-written note"}
        assert (own.allergies, own.home.latitude, own.blocked_cuisines) == ("peanuts", 47.01, {"pizza"})
        assert (await privacy.shares(context, ana), await privacy.shares(context, ben)) == (True, None)
        assert await wants.of(context, [ben], public=True) == {ben: [5]}
        assert context.catalog.place(4).name == "Blue Door" and context.catalog.place(25).name == "Kiosk 12"
        assert pick.approvals(pick.options[0].place) == 1 and await db.one("SELECT 1 FROM repeats")
        imported = (await load_corpus(db, settings.folder)).ratings().collect()
        assert not context.loaded.fault and context.loaded.recommender.knows(imported["diner"][0])


async def test_a_store_of_format_12_opens_whole_and_its_vote_ends(long_waits, settings):
    shutil.copytree(STORED / "store-9", settings.data_dir, ignore=shutil.ignore_patterns("model"))
    shutil.copytree(STORED / "model-3" / "model", settings.folder.model.root)
    shutil.copy(STORED / "store-12" / "store.sqlite3", settings.data_dir)
    async with open_chat(settings) as chat:
        db = chat.sim.app.db
        pick = await picks.load(db, 2)
        context = await chat.sim.app.context(pick.server)
        diner = await context.diner(pick.organiser)
        assert (diner.ratings, diner.friends) == ({7: 4}, ({1: 2, 2: 5, 7: 2.5},))
        assert diner.notes == {7: "a second model-written note"}
        assert len(await db.all("SELECT 1 FROM repeats")) == 2

        await move_picks_here(chat, pick.channel)
        chat.expected_errors.append("Pick 1 ends")  # it is of a server that this chat lacks
        await chat("wait 2d")
        assert (await picks.load(db, 2)).place == pick.options[0].place


async def test_a_store_of_format_15_opens_with_its_visits_tips_overture_places_and_booking(settings):
    shutil.copytree(STORED / "store-15", settings.data_dir)
    async with open_app(settings, lambda: MONDAY_AFTERNOON) as opened:
        pick = await picks.load(opened.db, 2)
        context, (ana, ben) = await opened.context(pick.server), pick.going
        alba, bruno, zinnia, corvo = map(context.catalog.place, (1, 2, 3, 4))
        visits = [visit.rating for visit in await own_ratings.visits(context, ana, alba)]
        assert [(one.stars, one.dated) for one in visits] == [(4.5, True), (3, False)]
        assert [visit.company for visit in await own_ratings.visits(context, ana, bruno)] == [(ben,)]
        assert (await context.diner(ana)).ratings == {alba.id: 4.5, bruno.id: 4}

        assert set(await tips.seen_by(context, [ana], private=True)) == {alba.id, zinnia.id}
        [[public]] = (await tips.seen_by(context, [ben], private=False)).values()
        assert (public.member, public.words) == (ana, "a model-written tip")
        assert (zinnia.name, zinnia.may_have_closed, corvo.may_have_closed) == ("Zinnia", False, True)
        assert (pick.days, pick.booker, pick.is_booked) == ((pick.meal_at,), ben, True)


@pytest.mark.parametrize("command", [["forecast"], ["recommend", "--by", "text"], ["review"]], ids=" ".join)
def test_a_command_trains_an_outdated_model_again_once_and_then_answers(settings, dinecast, pairs, command):
    install_tiny_writer(settings)
    assert is_outdated(settings.folder)
    first, second = dinecast(*command, pairs), dinecast(*command, pairs)

    assert (first.exit_code, second.exit_code) == (0, 0)
    assert "Fitting the places" in first.stderr and "Trained on 162 ratings" in first.stderr
    assert "newcomer" in first.stdout and "Trained" not in first.stdout + second.stderr
    assert not is_outdated(settings.folder)


@pytest.mark.parametrize(
    ("command", "work"),
    [
        ("evaluate", "core.experiments.evaluate.evaluate"),
        ("report", "core.experiments.report.page.write_report"),
        ("tune", "core.reviews.tuning.job.tune"),
    ],
)
def test_the_long_commands_train_it_again_before_their_own_work(dinecast, monkeypatch, command, work):
    monkeypatch.setattr(work, lambda settings, *_, **__: f"outdated: {is_outdated(settings.folder)}")

    assert dinecast(command).stdout == "outdated: False\n"


async def test_the_demo_trains_its_own_copy_and_leaves_the_real_model(
    training_in_process, settings, release, tmp_path
):
    (tmp_path / "scratch").mkdir()
    scratch = await prepare(settings, tmp_path / "scratch", silent)

    assert scratch.folder.model.current() and not is_outdated(scratch.folder)
    assert is_outdated(settings.folder)
