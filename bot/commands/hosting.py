"""`retrain` and `status`."""

import asyncio
from contextlib import suppress

import discord
from discord import app_commands
from discord.ext import commands

from bot.cards import hosting as cards
from bot.framework.actions import Request, action
from bot.framework.card import Card
from bot.framework.errors import explain
from bot.framework.replies import CommandContext, Commands, answer
from bot.framework.text import escape
from core.errors import DinecastError
from core.language.filters import read_keys
from core.services.retraining import RetrainScheduler

MAX_TUNING_MINUTES = 24 * 60


@commands.hybrid_command(usage="[tune:minutes]")
@app_commands.describe(tune="Operator: tune the review writer for this many minutes instead")
async def retrain(ctx: CommandContext, *, tune: str | None = None) -> None:
    """Admins: learn from the latest ratings now."""
    minutes = tune if ctx.interaction or tune is None else read_keys(tune, ["tune"])[1].get("tune", tune)
    await answer(ctx, start_job(minutes), private=True)


@commands.hybrid_command()
async def status(ctx: CommandContext) -> None:
    """See this server's area, and the state of the models."""
    await answer(ctx, show_status())


COMMANDS: Commands = [retrain, status]


@action("hosting.start_job")
async def start_job(request: Request, minutes: str | None) -> Card | None:
    retraining = request.context.app.retraining
    request.require_admin()
    if minutes is None:
        job = await retraining.request()
    else:
        request.require_operator()
        if not minutes.isdecimal() or not 1 <= int(minutes[:9]) <= MAX_TUNING_MINUTES:
            raise DinecastError(
                f"To tune the review writer, give tune: and 1 to {MAX_TUNING_MINUTES} minutes."
            )
        job = await retraining.request(tune_minutes=int(minutes))
    request.bot.spawn(_report(retraining, job, request.channel))
    return Card("Started. I report in this channel.") if request.prefix == "/" else None


async def _report(
    retraining: RetrainScheduler, job: asyncio.Task[str], channel: discord.PartialMessageable
) -> None:
    """In a channel message, since a slash command's own reply can be edited for only 15 minutes."""
    with suppress(discord.HTTPException):  # the job goes on without its message
        message = await channel.send(cards.progress(*retraining.progress))
        async for step, done in retraining.follow(job):
            message = await message.edit(content=cards.progress(step, done))
        if job.cancelled():
            outcome = "Retraining was stopped, and will start again by itself."
        elif error := job.exception():
            outcome = f"Retraining failed, so the old model stays. {explain(error)}"
        else:
            outcome = "\n".join(
                ["Retraining is done.", *(escape(line, 180) for line in job.result().splitlines()[:8])]
            )
        await message.edit(content=outcome)


@action("hosting.show_status")
async def show_status(request: Request) -> Card:
    retraining = request.context.app.retraining
    (new_ratings, _), outdated = await retraining.unseen(), await retraining.model_is_outdated()
    prefix_works = request.bot.intents.message_content
    return Card(panel=cards.status(request.context, new_ratings, outdated, prefix_works))
