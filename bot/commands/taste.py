"""`taste`: a picture of a diner, or of two friends."""

import asyncio

import discord
from discord import app_commands
from discord.ext import commands

from bot.framework.actions import Request, action
from bot.framework.card import Button, Card, panel
from bot.framework.replies import CommandContext, Commands, answer
from bot.framework.text import counted, escape
from core import charts
from core.errors import DinecastError
from core.language.opinions import without_faults
from core.services import stats
from core.services.privacy import Private
from core.text.notes import favourite_words


@commands.hybrid_command(usage="[@friend]")
@app_commands.describe(friend="See how well you match this friend")
async def taste(ctx: CommandContext, *, friend: discord.User = commands.Author) -> None:
    """A picture of your cuisines and words, or of how you match a friend."""
    alone = friend.id == ctx.author.id
    await answer(ctx, show_taste() if alone else show_match(friend.id, friend.display_name), private=True)


COMMANDS: Commands = [taste]


@action("portraits.show_taste", draws_on=Private.STARS | Private.NOTES)
async def show_taste(request: Request) -> Card:
    diner = await request.context.diner(request.member)
    cuisines, words = (
        stats.cuisines(request.context, diner.ratings),
        await asyncio.to_thread(lambda: favourite_words(without_faults(diner)[0])),
    )
    if not cuisines and not words:
        raise DinecastError(f"Rate a few places first, with {request.prefix}rate or {request.prefix}start.")
    picture = await asyncio.to_thread(charts.taste_picture, cuisines, words)
    notes = f" and {counted(len(diner.notes), 'note')}" if diner.notes else ""
    shown = panel("Your taste", f"From {counted(len(diner.ratings), 'rating')}{notes}.")
    more = [Button("With my notes", show_taste(), ephemeral=True)] * (
        Private.NOTES in await request.left_out()
    )
    return Card(panel=shown, rows=[more], files=[("taste.png", picture)])


@action("portraits.show_match", secret=True, draws_on=Private.FORECAST)
async def show_match(request: Request, friend: int, name: str) -> Card:
    found = await stats.compare(request.context, request.member, friend)
    picture = await asyncio.to_thread(charts.match_picture, ("You", name), found.rows)
    shared = counted(len(found.rows), "cuisine" if found.by_cuisine else "place")
    shown = panel(
        "How you match",
        f"Over {shared} in common, you and {escape(name)} are **{found.gap:.1f}** stars apart.",
    )
    return Card(panel=shown, files=[("match.png", picture)])
