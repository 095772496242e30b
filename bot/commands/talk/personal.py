"""Lines about the member's own things: preferences, blocks, lists of their record, and undo."""

from dataclasses import replace

from bot.commands import preferences, record, wants
from bot.commands.talk.turns import Turn, name_meant, with_subject
from bot.framework.actions import Request, action, decode
from bot.framework.card import Card
from bot.framework.confirming import Proposal, ask
from bot.framework.memory import run_privately
from bot.framework.text import distance, dotted, escape
from core.diner import Preferences
from core.errors import DinecastError
from core.language.tagger import Tag
from core.services import conversations
from core.services.spoken_preferences import read_spoken


async def prefs(turn: Turn) -> Card | None:
    request = turn.request
    before, after = await read_spoken(request.context, request.member, turn.sentence)
    if changes := _changes(before, after):
        return ask(
            Proposal(preferences.save(after, False), f"note this for your lists and picks: **{changes}**")
        )
    card = await request.run(preferences.show(False))
    return card and replace(card, text="I found nothing new to note in that. Here is what I have.")


async def block(turn: Turn) -> Card | None:
    said = turn.sentence
    cuisines = [] if said.names else said.foods(Tag.REFUSED) + said.foods(Tag.WANTED)
    name = cuisines[0] if cuisines else said.names[0].value if said.names else await name_meant(turn)
    if name:
        return await turn.request.run(preferences.find_to_block(name))
    return await with_subject(turn, preferences.block, "block {}")


async def top(turn: Turn) -> Card | None:
    return await turn.request.run(record.show_top(0))


async def history(turn: Turn) -> Card | None:
    return await turn.request.run(record.show_history(0))


async def want_list(turn: Turn) -> Card | None:
    friends = [person for person in turn.sentence.people if person != turn.request.member]
    return await turn.request.run(wants.show_friends(friends[0], 0) if friends else wants.show(0))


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


def _changes(before: Preferences, after: Preferences) -> str:
    said = [
        *sorted(after.diets - before.diets),
        *(f"no longer {diet}" for diet in sorted(before.diets - after.diets)),
        f"ask about {after.allergies}" if after.allergies != before.allergies else None,
        f"home near {after.home.name}" if after.home and after.home != before.home else None,
        f"within {distance(after.within_km)}"
        if after.within_km and after.within_km != before.within_km
        else None,
        f"up to {'$' * after.budget}" if after.budget and after.budget != before.budget else None,
        *(f"likes {cuisine}" for cuisine in sorted(after.cuisines - before.cuisines)),
        *(f"never {cuisine}" for cuisine in sorted(after.blocked_cuisines - before.blocked_cuisines)),
    ]
    return escape(dotted(said), 400)
