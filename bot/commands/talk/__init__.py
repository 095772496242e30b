"""Talking to the bot: by a mention, a reply to one of its cards, or a direct message.

`listening` decides whether a message is for the bot. `intents` has the table that maps what it means to a
handler in `lists`, `places`, `picks` or `personal`. A handler gets a `Turn`, and calls the commands' actions.
"""

from discord.ext import commands

from bot.commands.talk.personal import undo_last
from bot.framework.replies import CommandContext, Commands, answer


@commands.hybrid_command()
async def undo(ctx: CommandContext) -> None:
    """Take back your last change."""
    await answer(ctx, undo_last(), private=True)


COMMANDS: Commands = [undo]
