"""`setup`: a server's area and its restaurants, and the greeting that leads to it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import discord
from discord import ButtonStyle, app_commands
from discord.ext import commands

from bot.cards import hosting as cards
from bot.commands.start import welcome
from bot.framework.actions import Request, action
from bot.framework.card import ANYONE, ActionCall, Button, Card, Entry, Form, panel
from bot.framework.client import Client
from bot.framework.layout import render
from bot.framework.replies import CommandContext, Commands, answer
from bot.framework.text import escape
from core.importers.osm.client import LARGEST_RADIUS_KM, LONGEST_QUERY
from core.importers.osm.nominatim import is_clear
from core.importers.osm.service import MapError
from core.language.filters import read_area
from core.language.patterns import read_distance
from core.places.area import Area
from core.services import setup as service

MOST_CHOICES = 5
ELSEWHERE = "Another city or radius"
CITY_FORM = Form(
    "Where do you eat?", "A city or an address, and maybe a radius", "Lisbon, or Lisbon 3km", LONGEST_QUERY
)


@commands.hybrid_command(usage="<city or address> [radius]")
@commands.guild_only()
@app_commands.describe(where="A city or an address", radius="Such as 3km or 2mi; 5 km if left out")
async def setup(ctx: CommandContext, *, where: str, radius: str | None = None) -> None:
    """Admins: set this server's area, and load its restaurants from open maps."""
    where, radius_km = (where, read_distance(radius)) if radius else read_area(where, LARGEST_RADIUS_KM)
    await answer(ctx, set_up(where, radius_km), slow=True)


COMMANDS: Commands = [setup]


async def greet(bot: Client, guild: discord.Guild) -> None:
    """Once for each server, in its system channel or else the first one that the bot may write in."""
    channels = [
        channel
        for channel in (guild.system_channel, *guild.text_channels)
        if channel and channel.permissions_for(guild.me).send_messages
    ]
    if channels and await service.needs_greeting(bot.app, guild.id):
        card = Card(panel=cards.GREETING, rows=[[Button("Choose the city", ask_city(), ButtonStyle.primary)]])
        with suppress(discord.HTTPException):
            await channels[0].send(**await render(bot.app, card, ANYONE))
            await service.note_greeted(bot.app, guild.id)


@action("setup.ask_city", form=CITY_FORM)
async def ask_city(request: Request) -> Card | None:
    return await request.run(set_up(*read_area(request.typed, LARGEST_RADIUS_KM)))


@action("places.set_up")
async def set_up(request: Request, where: str, radius_km: float | None, choosing: bool = False) -> Card:
    """choosing: list the matches even if one is clearly first."""
    request.require_admin()
    try:
        found = await service.locate(request.context, where, radius_km, _language(request))
    except MapError as error:
        return _failure(error, set_up(where, radius_km, choosing))
    if is_clear(found) and not choosing:
        others = [Button("Not this one", set_up(where, radius_km, True))] if found[1:] else []
        return await _load(request, service.area_around(found[0], radius_km), others)
    entries = [
        Entry(
            cards.location(number, location),
            Button(f"{number}.", load_area(service.area_around(location, radius_km))),
        )
        for number, location in enumerate(found[:MOST_CHOICES], 1)
    ]
    return Card(
        panel=panel(f"Which {escape(where, 100)}?", "Press its number.", entries=entries),
        rows=[[Button(ELSEWHERE, ask_city())]],
    )


async def _area(request: Request, *_: object) -> Area | None:
    return request.context.catalog.area


@action("setup.load_area", changes=_area)
async def load_area(request: Request, area: Area) -> Card:
    request.require_admin()
    return await _load(request, area, [])


async def _load(request: Request, area: Area, more: list[Button]) -> Card:
    try:
        async with _meanwhile(request.channel, cards.loading(area, request.context.app.map_refresh.sources)):
            done = await service.set_up(request.context, area)
    except MapError as error:
        return _failure(error, load_area(area))
    begin = Button("Get everyone started", welcome(), ButtonStyle.primary, shares=True)
    return Card(panel=cards.coverage(done, request.prefix), rows=[[begin, *more]])


def _failure(error: MapError, again: ActionCall) -> Card:
    buttons = [Button("Try again", again, ButtonStyle.primary), Button(ELSEWHERE, ask_city())]
    return Card(panel=cards.no_map(str(error)), rows=[buttons])


def _language(request: Request) -> str:
    """A `!` command does not tell its author's, so it gets the server's."""
    if request.interaction:
        return request.interaction.locale.value
    assert isinstance(request.user, discord.Member)
    return request.user.guild.preferred_locale.value


@asynccontextmanager
async def _meanwhile(channel: discord.PartialMessageable, text: str) -> AsyncIterator[None]:
    """A message that stands while the block runs, since a pressed button shows no sign of work."""
    message = None
    with suppress(discord.HTTPException):
        message = await channel.send(text)
    try:
        yield
    finally:
        with suppress(discord.HTTPException):
            if message:
                await message.delete()
