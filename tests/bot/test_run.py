import asyncio
import os
import sqlite3
import sys
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path

import discord
import pytest
from pydantic import SecretStr

from bot.cli.doctor import Severity, examine
from bot.run import look_up
from core.errors import SettingsError
from tests.support import sample_places
from tests.support.fake_discord import TOKEN, serve_discord
from tests.support.tiny_gpt import install_tiny_writer


@pytest.fixture
async def wire(monkeypatch):
    async with serve_discord() as wire:
        monkeypatch.setattr(discord.http.Route, "BASE", wire.url)
        yield wire


def with_token(settings, token):
    return settings.model_copy(update={"token": SecretStr(token)})


@asynccontextmanager
async def running(settings, wire):
    """`dinecast run` in a process of its own, logging all that it can."""
    await sample_places.install(settings)
    install_tiny_writer(settings)
    with (settings.data_dir.parent / "log").open("w") as log:
        bot = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "tests.support.killable_tasks", "run", settings.data_dir, wire.url),
            cwd=Path(__file__).parents[2],
            env=os.environ | {"DISCORD_TOKEN": TOKEN},
            stdout=log,
            stderr=log,
        )
    try:
        await asyncio.wait_for(wire.online.wait(), 120)
        yield bot
    finally:
        with suppress(ProcessLookupError):
            bot.kill()
        await bot.wait()


@pytest.mark.parametrize(("flags", "intent"), [(0, False), (1 << 18, True), (1 << 19, True)])
async def test_the_intent_is_learned_before_connecting(settings, wire, flags, intent):
    wire.application["flags"] = flags
    application = await look_up(with_token(settings, TOKEN))
    assert application.message_content is intent
    assert "client_id=7" in application.invite and "applications.commands" in application.invite


async def test_a_refused_token_is_a_bad_setting_and_is_not_repeated(settings, wire):
    with pytest.raises(SettingsError, match="refused") as refusal:
        await look_up(with_token(settings, "hunter2"))
    assert "hunter2" not in str(refusal.value)


async def test_the_doctor_tells_what_works_what_could_be_better_and_what_is_broken(settings, wire):
    await sample_places.install(settings)
    install_tiny_writer(settings)
    findings = {subject: rest for subject, *rest in await examine(with_token(settings, TOKEN))}
    assert findings["Discord"][0] is Severity.NOTE and "Message Content Intent" in findings["Discord"][1]
    assert findings["Places"][0] is findings["Reviews"][0] is Severity.OK
    assert findings["Forecasts"][0] is Severity.NOTE
    settings.folder.store.write_bytes(b"not a database" * 100)
    (settings.folder.writer.current() / "model.onnx").write_bytes(b"torn")
    findings = {subject: verdict for subject, verdict, _ in await examine(with_token(settings, "bad"))}
    assert findings["Discord"] is findings["Data folder"] is findings["Reviews"] is Severity.FAIL


async def test_a_rate_limited_reply_arrives_once_and_no_log_or_file_holds_the_token(settings, wire):
    async with running(settings, wire):
        wire.rate_limits = 2
        await wire.say(11, "!rate Pho 88 4")
        assert "Saved" in await wire.reply() and not wire.rate_limits
        await wire.say(11, "!history")
        assert "1 visit" in await wire.reply()
    assert "rate limited" in (settings.data_dir.parent / "log").read_text()
    files = [path for path in settings.data_dir.parent.rglob("*") if path.is_file()]
    assert not [path for path in files if TOKEN.encode() in path.read_bytes()]


async def test_sigterm_lets_a_command_finish_takes_no_new_one_and_exits_cleanly(settings, wire):
    async with running(settings, wire) as bot:
        with closing(sqlite3.connect(settings.folder.store, isolation_level=None)) as store:
            store.execute("BEGIN IMMEDIATE")  # the rating has to wait for this
            await wire.say(11, "!rate Pho 88 4")
            await wire.say(12, "!help")
            assert "I forecast the stars" in await wire.reply()
            bot.terminate()
            await wire.say(12, "!help")
            while "shutting down" not in await wire.reply():
                await wire.say(12, "!help")
            store.execute("ROLLBACK")
            assert "Saved" in await wire.reply()
            assert await asyncio.wait_for(bot.wait(), 30) == 0
            assert store.execute("SELECT member_id, stars FROM ratings").fetchall() == [(11, 4)]
    assert "Traceback" not in (settings.data_dir.parent / "log").read_text()
