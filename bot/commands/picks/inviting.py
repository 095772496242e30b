"""Inviting more people to a pick, and reminding those who are in it."""

from bot.commands.picks import choosing
from bot.commands.picks.cards import news, status
from bot.commands.picks.messages import PickMessages
from bot.framework.actions import Request, action, no_state
from bot.framework.card import Audience, Card, Link
from bot.framework.text import mention, mentions
from core.errors import DinecastError
from core.picks import attending
from core.picks.state import Pick, Stage


@action("picks.invite", secret=True, changes=no_state)
async def invite(request: Request, pick_id: int, people: tuple[int, ...]) -> Card:
    pick = await attending.invite(request.context, pick_id, request.member, people, admin=request.is_admin)
    PickMessages.of(request).show_soon(pick_id, pick)
    invited = [person for person in people if person not in pick.going]
    return _notifying(pick, invited, news.invitation(request.context, pick, invited, request.member))


@action("picks.remind", secret=True, changes=no_state)
async def remind(request: Request, pick_id: int, people: tuple[int, ...]) -> Card:
    """Notify these people, or else all the others. To single out those yet to vote would show who has."""
    pick = await attending.attended(request.context, pick_id, request.member)
    others = [member for member in pick.going + pick.invited if member != request.member]
    if not (reminded := [member for member in others if member in people or not people]):
        raise DinecastError(
            f"There is nobody to remind. Invite them with {request.prefix}pick invite @person."
        )
    step = {
        Stage.SCHEDULING: " Press each day that you can make.",
        Stage.GATHERING: " Press **Join** if you are in.",
        Stage.VOTING: " The vote is open.",
    }
    text = f"{mention(request.member)} reminds you of {choosing.meal(request, pick)}: {mentions(reminded)}."
    return _notifying(pick, reminded, text + step.get(pick.stage, ""))


def _notifying(pick: Pick, people: list[int], text: str) -> Card:
    return Card(
        text, rows=[[Link("Open the card", status.url(pick))]], audience=Audience.CHANNEL, pings=people
    )
