"""What a server's channels may not see of a member, and the member's say in that."""

from enum import Flag, auto

from core.services.app import ServerContext
from core.store import sharing


class Private(Flag):
    """The kinds of private data that an answer can draw on."""

    NOTHING = 0
    STARS = auto()  # with the cuisines that they like and a linked Yelp account, which shape a forecast too
    FRIENDS_STARS = auto()
    LIMITS = auto()  # diet, budget, distance and blocks
    WANTS = auto()
    NOTES = auto()  # private even for a member who shares the rest
    HOME = auto()  # likewise

    FORECAST = STARS | FRIENDS_STARS
    LIST = FORECAST | LIMITS | WANTS | HOME


async def held(context: ServerContext, member: int) -> Private:
    """What this server may not see. It depends on no place and no value, so it gives neither away."""
    unseen = await sharing.unseen(context.db, member, context.required_server)
    return Private(sum(kind.value for kind, hidden in zip(Private, unseen, strict=True) if hidden))


async def withholds(context: ServerContext, member: int, kinds: Private) -> bool:
    """Say whether an answer that draws on these is kept from the channel.

    It never is for a member who shares: their answer leaves out whatever is still private.
    """
    return not await shares(context, member) and bool(kinds & await held(context, member))


async def shares(context: ServerContext, member: int) -> bool | None:
    """Whether this server may see their stars and limits. None until they have said."""
    return await sharing.answer_of(context.db, member, context.required_server)


async def set_sharing(context: ServerContext, member: int, shared: bool) -> None:
    async with context.app.outdating_picks_of(member):
        if await sharing.save_answer(context.db, member, context.required_server, shared, context.app.now()):
            await context.app.retraining.start_over()
