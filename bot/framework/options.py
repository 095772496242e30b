"""A command's options. The `!` form has its whole line in the first one, for `core.language` to split."""

from typing import NoReturn

from discord.ext import commands

from bot.framework.replies import CommandContext
from core.errors import DinecastError

Options = dict[str, str] | None
"""The slash options that were given, by the key that the `!` form has for each."""


def given(**options: str | None) -> Options:
    return {key: value for key, value in options.items() if value is not None} or None


def line_and_options(ctx: CommandContext, **options: str | None) -> tuple[str, Options]:
    """For a command whose first option has a key like the others."""
    return ("", given(**options)) if ctx.interaction else (next(iter(options.values())) or "", None)


def list_subcommands(ctx: CommandContext) -> NoReturn:
    """For a `!` group that was called with no subcommand, or with an unknown one."""
    assert isinstance(ctx.command, commands.Group)
    names = ", ".join(ctx.command.all_commands)
    raise DinecastError(f"Follow {ctx.clean_prefix}{ctx.command.name} with one of these: {names}.")
