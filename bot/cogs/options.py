"""One parser serves both forms: `!` puts its whole line in the first option, and slash options join it."""

from typing import NoReturn

from discord.ext import commands

from bot.replies import Context
from core.errors import DinecastError


def as_line(line: str | None, **options: object) -> str:
    return " ".join([line or "", *(f"{key}:{value}" for key, value in options.items() if value is not None)])


def keyed(ctx: Context, key: str, first_option: str | None) -> str | None:
    """A first option that has a key of its own in the slash form."""
    return f"{key}:{first_option}" if ctx.interaction and first_option else first_option


def list_subcommands(ctx: Context) -> NoReturn:
    """For a `!` group that was called with no subcommand, or with an unknown one."""
    assert isinstance(ctx.command, commands.Group)
    names = ", ".join(ctx.command.all_commands)
    raise DinecastError(f"Follow {ctx.clean_prefix}{ctx.command.name} with one of these: {names}.")
