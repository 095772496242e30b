"""A message that starts with a mention of the bot, and may be a sentence and no command."""

import asyncio
import re
from contextlib import suppress

import discord

from bot.commands import lists
from bot.framework.card import Card
from bot.framework.replies import CommandContext, answer, reply
from core.errors import DinecastError
from core.places.confidence import Confidence
from core.services.requests import read_request

_EVERYDAY = ("help", "place", "suggest", "top", "want")  # commands that also begin a request
_NO_BLOCK = re.compile(r"(?i)never (?:mind|had|tried|been)\b")
_SMALL_TALK = re.compile(r"(?i)(?:thanks?(?: you)?|thx|ty|cheers|ok(?:ay)?|never ?mind|nvm)\W*")


async def read_role_as_user(message: discord.Message) -> bool:
    """Turn a mention of the bot's own role, to which its name often completes, into one of the bot.

    Without the Message Content intent such a message has no text. It is then answered here, with False.
    """
    role = message.guild and message.guild.self_role
    if not (message.guild and role and role in message.role_mentions) or message.author.bot:
        return True
    if message.content:
        message.content = message.content.replace(role.mention, message.guild.me.mention)
        return True
    with suppress(discord.HTTPException):
        await message.channel.send(
            "That mentions my role, so Discord hides its words from me. "
            "Choose the name marked APP, or use `/recommend`."
        )
    return False


async def is_sentence(ctx: CommandContext) -> bool:
    """As "suggest something cheap" is. "Suggest Mother" names a place, and "help rate" a command."""
    line = _line(ctx)
    if ctx.command is None or _SMALL_TALK.fullmatch(line) or _NO_BLOCK.match(line):
        return True
    _, _, rest = line.partition(" ")
    if ctx.command.name not in _EVERYDAY or not rest:
        return False
    if ctx.bot.get_command(rest) or rest.split()[0] in getattr(ctx.command, "all_commands", ()):
        return False
    context = await ctx.bot.app.context(ctx.guild.id if ctx.guild else None)
    try:
        filters = await read_request(context, line)
        named = (await asyncio.to_thread(context.catalog.find, rest)).confidence >= Confidence.SURE
    except DinecastError:
        return False
    return not (named or filters.not_understood or filters.guesses)


async def answer_sentence(ctx: CommandContext) -> None:
    if _SMALL_TALK.fullmatch(line := _line(ctx)):
        await reply(ctx, Card("Any time."))
    else:
        await answer(ctx, lists.show(line, 0))


def _line(ctx: CommandContext) -> str:
    return ctx.message.content.removeprefix(ctx.prefix or "").strip()
