"""The one question on privacy: may this server see your stars and limits?"""

from bot.framework.actions import Request, action, no_state
from bot.framework.card import ANYONE, Button, Card
from core.services import privacy

QUESTION = (
    "**May this server see your stars, saved places, diet and other limits?**\n-# Your forecasts and lists "
    "then come straight into the channel, and your stars help to train everyone's. Notes never show."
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


@action("sharing.set_sharing", private=True, changes=no_state)
async def set_sharing(request: Request, shared: bool) -> Card:
    await save(request, shared)
    now = "may see your stars and limits" if shared else "sees nothing that you tell me privately"
    return Card(f"This server {now}. `/prefs` changes that.")


async def save(request: Request, shared: bool) -> None:
    await privacy.set_sharing(request.context, request.member, shared)
    request.bot.scheduler.maintain_soon()
