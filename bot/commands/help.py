"""`help`."""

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


@commands.hybrid_command(usage="[command]")
@app_commands.describe(command="The command to explain")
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
    command = request.bot.get_command(name.lower().lstrip("/!"))
    if command is None:
        raise DinecastError(f'There is no command "{name[:60]}". {request.prefix}help lists them.')
    family = [command, *(command.all_commands.values() if isinstance(command, commands.Group) else ())]
    return Card(
        panel=panel(command.qualified_name, *(_explained(request.prefix, member) for member in family))
    )


@action("help.show_section", private=True)
async def show_section(request: Request, title: str) -> Card:
    listed = filter(None, map(request.bot.get_command, SECTIONS[title]))
    lines = [f"`{request.prefix}{command.qualified_name}` {command.short_doc}" for command in listed]
    return Card(panel=panel(title, *lines), rows=[_sections()])


def _sections() -> list[Button]:
    return [Button(title, show_section(title), owner=ANYONE) for title in SECTIONS]


def _explained(prefix: str, command: commands.Command[Any, ..., Any]) -> str:
    usage = f"{prefix}{command.qualified_name} {command.usage or ''}".strip()
    slash = getattr(command, "app_command", None)
    options = [f"\n- {option.name}: {option.description}" for option in getattr(slash, "parameters", ())]
    return f"`{usage}`\n{command.short_doc}{''.join(options)}\n"
