"""`help`."""

import asyncio
from typing import Any

from discord import app_commands
from discord.ext import commands

from bot.framework.actions import Request, action
from bot.framework.card import ANYONE, Button, Card, Entry, panel, titled
from bot.framework.replies import CommandContext, Commands, answer
from core.errors import DinecastError

ABOUT = "I forecast the stars that you would give a restaurant, and settle where your friends eat."
EXAMPLES = {
    "recommend cheap thai tonight": "Places for you. Ask in your own words.",
    "rate <place> 4": "Say what you gave it. With no stars, see your forecast.",
    "pick friday dinner": "A fair shortlist for the group, then a vote.",
}
TALK = (
    "**Or just talk to me**\n-# Mention me, reply to a card or message me: “is it open on monday?”, "
    "“cheaper”, “went last night, 5 stars”, “I'm in”."
)
SECTIONS = {
    "Eat": ["recommend", "crave", "pick", "suggest", "rate", "want", "place", "review"],
    "You": ["start", "prefs", "never", "history", "unrate", "unwant", "undo", "taste", "mydata"],
    "Friends": ["friend", "tip", "untip", "top", "yelp"],
    "For admins": ["setup", "status", "retrain", "place merge", "place unmerge", "yelp release"],
}

_CLOSE_ENOUGH = 0.4  # a cosine. Questions about the bot as a whole stay under it, or are closest to `help`
_MOST_OFFERED = 3
_WHO_SEES = (
    "Your friends see your stars, visits, tips and want-to-try list. The server sees what you type in a "
    "channel, and the rest of those only if you share with it in `/prefs`. Your notes, allergies and home "
    "are yours alone."
)
_NO_BOOKING = "I cannot book, order or pay. Ask me for a place's phone or website."
_ANSWERS = {
    "privacy: can my friends or other people see what I save, rate or write, or is it private?": _WHO_SEES,
    "who else can see my stars?": _WHO_SEES,
    "can you book a table or order food for me?": _NO_BOOKING,
}
"""For the questions that no command answers."""


@commands.hybrid_command(usage="[command or question]")
@app_commands.describe(command="The command to explain, or what you want to do")
async def help(ctx: CommandContext, *, command: str | None = None) -> None:
    """List the commands, or explain one."""
    await answer(ctx, show_help(command), private=True)


COMMANDS: Commands = [help]


@action("hosting.show_help")
async def show_help(request: Request, name: str | None) -> Card:
    if name is None:
        examples = titled({f"`{request.prefix}{typed}`": f"-# {does}" for typed, does in EXAMPLES.items()})
        examples.append(Entry(TALK))
        footer = f"New here? Run `{request.prefix}start`. `{request.prefix}help rate` explains one command."
        return Card(panel=panel("Dinecast", ABOUT, entries=examples, footer=footer), rows=[_sections()])
    if command := request.bot.get_command(name.lower().lstrip("/!")):
        family = [command, *(command.all_commands.values() if isinstance(command, commands.Group) else ())]
        lines = (_explained(request.prefix, member) for member in family)
        return Card(panel=panel(command.qualified_name, *lines))
    if card := await commands_for(request, name):
        return card
    raise DinecastError(f'There is no command "{name[:60]}". {request.prefix}help lists them.')


async def commands_for(request: Request, question: str) -> Card | None:
    """Answer "how do I delete my data" with the commands whose descriptions are closest to it in meaning."""
    described = {f"{each.qualified_name}: {each.short_doc}": each for each in request.bot.walk_commands()}
    language = request.context.app.language
    topics = [*described, *_ANSWERS]
    closest = await asyncio.to_thread(language.closest, question, topics, least=_CLOSE_ENOUGH)
    if closest and closest[0] in _ANSWERS:
        return Card(_ANSWERS[closest[0]])
    found = [described[text] for text in closest[:_MOST_OFFERED] if text in described]
    if not found or found[0] is help:
        return None
    entries = [Entry(f"`{_usage(request.prefix, each)}`\n-# {each.short_doc}") for each in found]
    return Card(panel=panel("This may help", entries=entries), rows=[_sections()])


@action("help.show_section", private=True)
async def show_section(request: Request, title: str) -> Card:
    listed = filter(None, map(request.bot.get_command, SECTIONS[title]))
    lines = [f"`{request.prefix}{command.qualified_name}` {command.short_doc}" for command in listed]
    return Card(panel=panel(title, *lines), rows=[_sections()])


def _sections() -> list[Button]:
    return [Button(title, show_section(title), owner=ANYONE) for title in SECTIONS]


def _usage(prefix: str, command: commands.Command[Any, ..., Any]) -> str:
    return f"{prefix}{command.qualified_name} {command.usage or ''}".strip()


def _explained(prefix: str, command: commands.Command[Any, ..., Any]) -> str:
    slash = getattr(command, "app_command", None)
    options = [f"\n- {option.name}: {option.description}" for option in getattr(slash, "parameters", ())]
    return f"`{_usage(prefix, command)}`\n{command.short_doc}{''.join(options)}\n"
