import discord
import pytest
from aiohttp import web
from pydantic import SecretStr

from bot.cli.doctor import Verdict, examine
from bot.gateway import look_up
from core.errors import SettingsError
from tests import village

USER = {"id": "7", "username": "Dinecast", "discriminator": "0", "avatar": None}


@pytest.fixture
async def discord_api(monkeypatch):
    """The two routes of a login, on loopback. simcord always reports no flags, so it cannot stand in."""
    application = {"id": "7", "name": "Dinecast", "description": "", "icon": None, "owner": USER, "flags": 0}
    application |= {"bot_public": True, "bot_require_code_grant": False, "verify_key": ""}

    async def route(request):
        if request.headers["Authorization"] != "Bot good":
            return web.json_response({"message": "401: Unauthorized"}, status=401)
        body = discord.utils._to_json(USER if request.path == "/users/@me" else application)
        return web.Response(body=body.encode(), content_type="application/json")

    app = web.Application()
    app.router.add_get("/{path:.*}", route)
    runner = web.AppRunner(app)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    monkeypatch.setattr(discord.http.Route, "BASE", f"http://127.0.0.1:{runner.addresses[0][1]}")
    yield application
    await runner.cleanup()


def with_token(settings, token):
    return settings.model_copy(update={"token": SecretStr(token)})


@pytest.mark.parametrize(("flags", "intent"), [(0, False), (1 << 18, True), (1 << 19, True)])
async def test_the_intent_is_learned_before_connecting(settings, discord_api, flags, intent):
    discord_api["flags"] = flags
    application = await look_up(with_token(settings, "good"))
    assert application.message_content is intent
    assert "client_id=7" in application.invite and "applications.commands" in application.invite


async def test_a_refused_token_is_a_bad_setting_and_is_not_repeated(settings, discord_api):
    with pytest.raises(SettingsError, match="refused") as refusal:
        await look_up(with_token(settings, "hunter2"))
    assert "hunter2" not in str(refusal.value)


async def test_the_doctor_tells_what_works_what_could_be_better_and_what_is_broken(settings, discord_api):
    await village.install(settings)
    findings = {subject: rest for subject, *rest in await examine(with_token(settings, "good"))}
    assert findings["Discord"][0] is Verdict.NOTE and "Message Content Intent" in findings["Discord"][1]
    assert findings["Places"][0] is Verdict.OK and findings["Forecasts"][0] is Verdict.NOTE
    settings.folder.store.write_bytes(b"not a database" * 100)
    findings = {subject: verdict for subject, verdict, _ in await examine(with_token(settings, "bad"))}
    assert findings["Discord"] is findings["Data folder"] is Verdict.FAIL
