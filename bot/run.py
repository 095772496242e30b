"""Going online: checking the token, and running until told to stop."""

import asyncio
import gc
import logging
import signal
from contextlib import suppress
from dataclasses import dataclass

import aiohttp
import discord

from bot.app import PERMISSIONS, Dinecast
from bot.cards.hosting import TURN_ON_PREFIX
from core.errors import DinecastError, SettingsError
from core.services.app import open_app
from core.settings import Settings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Application:
    name: str
    invite: str
    message_content: bool


async def look_up(settings: Settings) -> Application:
    """Over REST alone. Asking the gateway for an intent that is off would fail, and use up a login."""
    async with discord.Client(intents=discord.Intents.none()) as client:
        try:
            await client.login(_token(settings))
        except discord.LoginFailure:
            raise SettingsError(
                "Discord refused DISCORD_TOKEN. Copy it anew from the Developer Portal."
            ) from None
        except (aiohttp.ClientError, discord.HTTPException, OSError) as error:
            raise DinecastError(f"Discord could not be reached: {error}") from None
    assert client.application
    flags = client.application.flags
    return Application(
        client.application.name,
        discord.utils.oauth_url(client.application.id, permissions=PERMISSIONS),
        flags.gateway_message_content or flags.gateway_message_content_limited,
    )


async def serve(settings: Settings) -> None:
    application = await look_up(settings)
    print(f"Invite {application.name} to a server: {application.invite}", flush=True)
    if not application.message_content:
        log.warning("%s commands are off. %s", settings.prefix, TURN_ON_PREFIX)
    async with (
        open_app(settings, discord.utils.utcnow) as app,
        Dinecast(app, message_content=application.message_content) as bot,
    ):
        gc.freeze()  # or each full collection would pause the bot to look through every place and module
        gc.enable()
        with suppress(NotImplementedError):  # on Windows
            asyncio.get_running_loop().add_signal_handler(
                signal.SIGTERM, lambda: asyncio.ensure_future(bot.close())
            )
        await bot.start(_token(settings))


def _token(settings: Settings) -> str:
    token = settings.token.get_secret_value().strip() if settings.token else ""
    if not token:
        raise SettingsError(
            "DISCORD_TOKEN is not set. Put it in .env, or try `dinecast demo`, which needs none."
        )
    if not token.isascii() or not token.isprintable():
        raise SettingsError("DISCORD_TOKEN has characters that no token has. Copy it anew.")
    return token
