"""The one question on privacy: may this server see your stars and limits?"""

from bot.framework.actions import Request, action, no_state
from bot.framework.card import ANYONE, Button, Card
from bot.framework.replies import CommandContext
from core.services import privacy

QUESTION = (
    "**May this server see your stars, visits, tips, saved places, diet and other limits?**\n-# If so, what "
    "you ask in a channel is answered there, and your stars help to train everyone's forecasts. If not, "
    "those answers take one more press, and only you see them. Notes, allergies and your home never show."
)
YES, NO = "Yes, it may", "Keep private"


def buttons() -> list[Button]:
    """Anyone may press these, and answers for themselves."""
    return [
        Button(YES, set_sharing(True), owner=ANYONE, ephemeral=True),
        Button(NO, set_sharing(False), owner=ANYONE, ephemeral=True),
    ]


async def with_question(request: Request, card: Card, *people: int) -> Card:
    """The card, with the question under it if one of these people has yet to answer."""
    if not request.context.server or None not in [
        await privacy.shares(request.context, member) for member in people
    ]:
        return card
    return card.followed_by(QUESTION, buttons())


async def is_agreed(ctx: CommandContext) -> bool:
    """Say whether this is a `!` command of a member who shares with its server."""
    if ctx.interaction or not ctx.guild:
        return False
    return bool(await privacy.shares(await ctx.bot.app.context(ctx.guild.id), ctx.author.id))


@action("sharing.set_sharing", private=True, changes=no_state)
async def set_sharing(request: Request, shared: bool) -> Card:
    await save(request, shared)
    now = "may see your stars and limits" if shared else "sees nothing that you tell me privately"
    return Card(f"This server {now}. `/prefs` changes that.")


async def save(request: Request, shared: bool) -> None:
    await privacy.set_sharing(request.context, request.member, shared)
    request.bot.scheduler.maintain_soon()
