"""Whether a message is for the bot, and whether it is a command or a line of talk."""

import asyncio
import difflib
import re
from contextlib import suppress
from typing import Any

import discord
from discord.ext import commands

from bot.commands.talk.intents import TABLE
from bot.commands.talk.personal import is_secret
from bot.commands.talk.replied import read_card
from bot.commands.talk.turns import Heard
from bot.commands.talk.understanding import ENOUGH, near_miss, understand
from bot.framework.card import Card
from bot.framework.client import Client
from bot.framework.replies import CommandContext, answer, reply
from core.errors import DinecastError
from core.language.filters import MAX_LINE
from core.language.pick_verbs import read_verb
from core.language.positions import read_position
from core.language.schedules import names_series
from core.language.sentences import for_tagger, note_in, read_sentence
from core.language.stars import read_line
from core.language.tagger import Intent, load_model, tag
from core.places.confidence import Confidence
from core.places.map_links import URL
from core.services import preferences
from core.services.app import ServerContext
from core.services.requests import read_request, vocabulary_of

_TAKE_A_PLACE = ("rate", "unrate", "review", "want", "unwant", "never", "place", "suggest")
_TAKE_ANY_WORDS = ("recommend", "crave", "pick", "prefs", "setup", "top", "history")
_SYNTAX = re.compile(r"\||\b[a-z]+:\S")  # of a command: a note's bar, or a key and its value


async def hear(bot: Client, message: discord.Message) -> None:
    """Answer any message that is for the bot, as a command or as talk."""
    if message.author.bot or message.is_system() or not await _read_role_as_user(message):
        return None
    assert bot.user
    ctx: CommandContext = await bot.get_context(message)
    if ctx.prefix == bot.app.settings.prefix:
        return await (bot.invoke(ctx) if ctx.command else _answer_unknown_command(ctx))
    own_mention = rf"<@!?{bot.user.id}>"
    text, mentions = re.subn(rf"{own_mention}[,:]?", " ", message.content)
    text, card = " ".join(text.split()), _card_replied_to(bot, message)
    addressed = bool(mentions) or message.guild is None
    if not (addressed or (card and text)):
        return None
    if addressed and (message.guild is None or re.match(own_mention, message.content) or not text):
        message.content = f"{bot.user.mention} {text or 'help'}"
        ctx = await bot.get_context(message)
    ctx.prefix = "/"  # the form that any suggestion works in
    if await _is_command(ctx, text):
        return await bot.invoke(ctx)
    ctx.command = None
    context = await bot.app.context(message.guild.id if message.guild else None)
    secret = (addressed or not message.raw_mentions) and await _is_private(context, message.author.id, text)
    # A message that is deleted is always answered.
    heard = Heard(text, await read_card(context, card) if card else None, addressed or secret)
    await answer(ctx, understand(heard), secret=secret)
    return None


async def _answer_unknown_command(ctx: CommandContext) -> None:
    """Answer a slip such as `!recomend`, or a line such as `!save Noma`. Other bots share the prefix."""
    word, line = (ctx.invoked_with or "").lower(), ctx.message.content.removeprefix(ctx.prefix or "").strip()
    if near := difflib.get_close_matches(word, ctx.bot.all_commands, 1, 0.8):
        words = f"Did you mean `{ctx.clean_prefix}{near[0]}`?"
        if ctx.guild and (near[0] in ("prefs", "never", "yelp") or "|" in line):
            words += " Everyone can read your message until you delete it."  # it may be another bot's
        await reply(ctx, Card(words))
    elif word and len(line) <= MAX_LINE:
        await answer(ctx, near_miss(line))


def _card_replied_to(bot: Client, message: discord.Message) -> discord.Message | None:
    replied = message.reference and message.reference.resolved
    return replied if isinstance(replied, discord.Message) and replied.author == bot.user else None


async def _is_private(context: ServerContext, member: int, text: str) -> bool:
    """Tell whether a line holds a note or a secret preference, and so is deleted."""
    if (order := read_verb(text[:MAX_LINE])) and names_series(order[1]):  # "stop fridays" blocks nothing
        return False
    tagged = await asyncio.to_thread(tag, for_tagger(text[:MAX_LINE]))
    if tagged.intent is Intent.RATE and note_in(tagged):
        return True
    if sum(tagged.intents.get(intent, 0) for intent, row in TABLE.items() if row.private) < ENOUGH:
        return False
    said = await asyncio.to_thread(lambda: read_sentence(text[:MAX_LINE], vocabulary_of(context)))
    return await is_secret(context, member, said)


async def _is_command(ctx: CommandContext, line: str) -> bool:
    """Tell a command, such as "suggest Mother", from a sentence, such as "suggest something cheap"."""
    command: commands.Command[Any, ..., Any] | None = ctx.command
    rest = line.partition(" ")[2]
    if command is None or not rest or command.name in _TAKE_ANY_WORDS:
        return command is not None
    subcommands = command.all_commands if isinstance(command, commands.Group) else {}
    if rest.split()[0].lower() in subcommands or _SYNTAX.search(rest) or URL.search(rest):
        return True
    if command.name not in _TAKE_A_PLACE:
        return command.name == "help" and ctx.bot.get_command(rest.lower().lstrip("/!")) is not None
    if command.name == "want" and ctx.message.raw_mentions[1:]:
        return True
    context = await ctx.bot.app.context(ctx.guild.id if ctx.guild else None)
    with suppress(DinecastError):
        if command.name == "never" and (await preferences.meanings_of_block(context, rest)).sure:
            return True
        said = await asyncio.to_thread(read_line, context.catalog, rest)
        if said.match.confidence >= Confidence.SURE or read_position(said.name):
            return True
        asked = await read_request(context, rest)
        if command.name != "never" and asked.not_understood == (rest,):  # it may be a name that is not known
            return True
    # With no model, a sentence could only be a request, which these commands' names do not begin.
    has_model = await asyncio.to_thread(load_model)
    return not has_model and command.name in ("rate", "unrate", "review", "unwant")


async def _read_role_as_user(message: discord.Message) -> bool:
    """Turn a mention of the bot's own role, to which its name often completes, into one of the bot.

    Without the Message Content intent such a message has no text. It is then answered here, with False.
    """
    role = message.guild and message.guild.self_role
    if not (message.guild and role and role in message.role_mentions):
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
