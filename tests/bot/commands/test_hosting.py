import asyncio
import json
from datetime import timedelta

import pytest

from core.services import retraining
from tests.support import sample_places
from tests.support.chat import open_chat

PLACES = range(1, 14)


@pytest.fixture
def job(monkeypatch):
    """Swap the training job for one that starts faster, and waits or fails on demand."""
    return lambda task: monkeypatch.setattr(retraining, "TRAIN", f"tests.support.fake_jobs:{task}")


async def until(condition):
    while not condition():
        await asyncio.sleep(0.01)


async def test_retraining_reports_its_progress_and_swaps_in_a_model(prefix_chat):
    chat = prefix_chat
    await chat(
        *(f"{name}: !rate dinecast#{place} {1 + place % 5}" for name in ("ana", "ben") for place in PLACES)
    )
    assert "No model yet" in await chat("ana: !status")
    assert "Retraining is done" in (await chat("ana: !retrain")).public
    assert any(
        "%" in str(request.json) for request in chat.sim.backend.http_requests if request.method == "PATCH"
    )
    status = await chat("ana: /status")
    assert "on 26 ratings" in status and "0 new ratings" in status

    manifest = chat.sim.app.settings.folder.model.current() / "model.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 1}))
    status = await chat("restart", "ana: !status")
    assert "was upgraded" in status and "unusable" not in status
    assert "on 26 ratings" in await chat("wait 1m", "ana: !status")  # well within the rest of 10 minutes

    model = chat.sim.app.settings.folder.model.current()
    for file in model.rglob("*.npy"):
        file.unlink()
    chat.expected_errors.append("Guessing until")
    assert "unusable" in await chat("restart", "ana: !status")
    assert "guess" in await chat("cho: !rate Pho 88")


async def test_a_model_of_next_to_nothing_still_says_that_it_guesses(prefix_chat):
    assert "Retraining is done" in await prefix_chat("ana: !rate Pho 88 4", "ana: !retrain")
    assert "A guess, until more people rate it" in await prefix_chat("ana: !rate Siam Garden")


async def test_training_says_why_it_left_ratings_out_and_is_dated_by_the_bots_clock(prefix_chat):
    report = await prefix_chat("ana: /rate Pho 88 4", "ana: /rate Siam Garden 2", "ana: !retrain")
    assert "Trained on 0 ratings" in report and "leaves out private ratings" in report
    assert "leaves out private ratings" in await prefix_chat("ana: !status")
    app = prefix_chat.sim.app
    age = app.now() - (await app.models.loaded()).recommender.info.trained_at
    assert timedelta(0) <= age < timedelta(minutes=10)


async def test_only_admins_retrain_and_not_again_within_the_cooldown(chat, job, settings):
    job("waiting")
    (settings.data_dir / "go").touch()
    assert "for admins" in await chat("ana: hello", "ben: %retrain")
    assert "Retraining is done" in await chat("ana: %retrain")
    assert "Try again in 10 min" in await chat("restart", "ana: %retrain")
    assert "Retraining is done" in await chat("wait 10m", "ana: %retrain")


async def test_only_the_operator_tunes(chat):
    elsewhere = chat.sim.new_server("Strangers")
    assert "1 to 1440 minutes" in await chat("ana: %retrain tune:0")
    assert "for the operator" in await chat("eve: %retrain tune:20", channel=elsewhere)


async def test_a_failure_is_reported_in_plain_words(prefix_chat, job):
    job("failing")
    prefix_chat.expected_errors.append("old model stays")
    assert "old model stays. The new model did not pass validation." in await prefix_chat("ana: !retrain")


async def test_enough_new_ratings_start_it_by_itself(settings, job):
    job("waiting")
    await sample_places.install(settings)
    (settings.data_dir / "go").touch()
    async with open_chat(settings.model_copy(update={"retrain_after": 3})) as chat:
        await chat("ana: !rate dinecast#1 4", "ana: !rate dinecast#2 4", "wait 1h")
        assert not (settings.data_dir / "runs").exists()
        await chat("ana: !rate dinecast#3 4", "wait 2h")
        assert (settings.data_dir / "runs").read_text() == "started finished "


async def test_one_runs_at_a_time_and_forgetting_discards_it_and_queues_another(prefix_chat, job, settings):
    job("waiting")
    runs = settings.data_dir / "runs"
    await prefix_chat("ana: hello", "ben: !rate Pho 88 4")
    await prefix_chat.sim.app.retraining.request()
    await until(lambda: runs.exists() and runs.read_text())
    assert "under way" in await prefix_chat("ana: !retrain")
    await prefix_chat("ben: !mydata forget", "ben: [Forget me]")
    (settings.data_dir / "go").touch()
    await prefix_chat("wait 1m")
    assert runs.read_text() == "started started finished "
