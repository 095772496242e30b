"""Lines about the member's own things: preferences, blocks and undo."""

from dataclasses import replace

from bot.commands import preferences
from bot.commands.talk.turns import Turn, name_meant, with_subject
from bot.framework.actions import Request, action, decode
from bot.framework.card import Card
from bot.framework.confirming import Proposal, ask
from bot.framework.memory import run_privately
from bot.framework.text import distance, dotted, escape
from core.errors import DinecastError
from core.language.sentences import Sentence
from core.language.tagger import Tag
from core.services import conversations, privacy
from core.services.app import ServerContext
from core.services.spoken_preferences import Spoken, read_spoken, secrets_in


async def is_secret(context: ServerContext, member: int, said: Sentence) -> bool:
    """Say whether a line about their preferences is kept from the channel that it was said in.

    A home and an allergy always are, and anything of a member who has chosen **Keep private** here.
    """
    if not context.server or secrets_in(context, said):
        return True
    return await privacy.shares(context, member) is False


async def prefs(turn: Turn) -> Card | None:
    request = turn.request
    said = await read_spoken(request.context, request.member, turn.sentence)
    if not (noted := _in_words(said)):
        card = await request.run(preferences.show())
        return card and replace(card, text="Here is what I have. Nothing was changed.")
    saving = preferences.save(said.after, noted)
    return ask(Proposal(saving, f"note this for your lists and picks: **{noted}**"))


async def block(turn: Turn) -> Card | None:
    said = turn.sentence
    cuisines = [] if said.names else said.foods(Tag.REFUSED) + said.foods(Tag.WANTED)
    name = cuisines[0] if cuisines else said.names[0].value if said.names else await name_meant(turn)
    if name:
        return await turn.request.run(preferences.find_to_block(name))
    return await with_subject(turn, lambda place: preferences.block(place, True), "block {}")


async def undo(turn: Turn) -> Card | None:
    """Ask first, unless the word itself was typed."""
    await _last_change(turn.request)
    if turn.sentence.text.lower().startswith("undo"):
        return await turn.request.run(undo_last())
    return ask(Proposal(undo_confirmed(), "take back your last change", yes="Yes, undo it"))


@action("talk.undo_last")
async def undo_last(request: Request) -> Card | None:
    change = await _last_change(request)
    call, request.effects.may_undo = decode(change.value.call), False
    card = await (run_privately(request, call) if change.private else request.run(call))
    return card or Card("Undone.")


async def _change_to_undo(request: Request) -> object:
    return await conversations.last_change(request.context, request.member, request.channel.id)


@action("talk.undo_confirmed", changes=_change_to_undo)
async def undo_confirmed(request: Request) -> Card | None:
    return await request.run(undo_last())


async def _last_change(request: Request) -> conversations.Recalled[conversations.Undo]:
    change = await conversations.last_change(request.context, request.member, request.channel.id)
    if not change:
        raise DinecastError(
            "I have nothing to undo. I can take back your last change of the past day, if it had an Undo."
        )
    if len({change.value.server, request.context.server} - {None}) > 1:
        raise DinecastError("Your last change was made in another server, so undo it there.")
    return change


def _in_words(said: Spoken) -> str:
    own = said.alone
    parts = [
        *sorted(own.diets),
        *(f"no longer {diet}" for diet in sorted(said.given_up)),
        own.allergies and f"ask about {own.allergies}",
        f"home near {own.home.name}" if own.home else None,
        f"within {distance(own.within_km)}" if own.within_km else None,
        f"up to {'$' * own.budget}" if own.budget else None,
        *(f"likes {cuisine}" for cuisine in sorted(own.cuisines)),
        *(f"never {cuisine}" for cuisine in sorted(own.blocked_cuisines)),
    ]
    return escape(dotted(parts), 400)
