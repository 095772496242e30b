"""From a typed line to a new pick."""

import re
from dataclasses import dataclass, replace

from discord import ButtonStyle

from bot.commands.help import show_help
from bot.commands.picks import managing, repeating, voting
from bot.commands.place_lookup import find, require_places, with_place
from bot.framework.actions import Request, action
from bot.framework.card import Button, Card
from bot.framework.options import Options
from core.errors import DinecastError
from core.language.pick_verbs import Verb, is_schedule, read_verb
from core.language.times import read_schedule
from core.picks import organising, reading
from core.picks.organising import Plan
from core.picks.reading import Name
from core.picks.schedule import Schedule
from core.picks.state import UNDECIDED
from core.places.confidence import Confidence
from core.places.search import Match
from core.services.requests import read_request

_MENTION = re.compile(r"(?:\bwith\s+)?<@!?(\d{1,19})>[\s,]*(?:and\s+(?=<@))?")
_OTHER_MENTION = re.compile(r"(?<!\S)(?:@[^\W\d]|<@&)")


@dataclass(frozen=True)
class PendingPick:
    """A pick whose names are being looked up, one question at a time."""

    line: str  # all of it but the people and the schedule
    request: str  # the words that are no name
    options: Options = None
    people: tuple[int, ...] = ()
    schedule: Schedule | None = None
    draws: bool = True
    names: tuple[Name, ...] = ()  # still to be looked up
    places: tuple[int, ...] = ()


@action("picks.start")
async def start(request: Request, line: str, options: Options = None) -> Card | None:
    require_places(request)
    mentioned = dict.fromkeys(map(int, _MENTION.findall(line)))
    people = tuple(member for member in mentioned if member != request.bot.application_id and member < 2**63)
    line = _MENTION.sub(" ", line).strip()
    if _OTHER_MENTION.search(line):
        raise DinecastError("Mention people one by one, or name nobody and let them press Join.")
    options, schedule = dict(options or {}), None
    if verb := read_verb(line):
        return await _obey(request, verb, line)
    if is_schedule(line) and not request.context.catalog.names.exact(line.split()[0]).places:  # "Fridays"
        schedule, line = read_schedule(f"{line} {options.pop('when', '')}")
    found = await reading.read(request.context, line, options.pop("places", ""))
    draft = PendingPick(line, found.request, options, people, schedule, found.draws, found.names)
    return await request.run(go_on(draft))


@action("picks.go_on", secret=True)
async def go_on(request: Request, draft: PendingPick, place_id: int | None = None) -> Card | None:
    """`place_id` is what the first of the draft's names turned out to mean."""
    if place_id is not None:
        draft = replace(draft, names=draft.names[1:], places=(*draft.places, place_id))
    if draft.names:
        return await _look_up(request, draft)
    filters = await read_request(request.context, draft.request, draft.options)
    if not draft.draws and "cuisine" not in (draft.options or {}):  # "brunch" then only tells the time
        filters = replace(filters, wanted=())
    plan = Plan(filters, draft.places, draft.people, draft.draws)
    if draft.schedule:
        return await repeating.set_up(request, draft.schedule, plan)
    made = await organising.start(request.context, request.member, request.channel.id, plan)
    if not await request.bot.show_pick(made.id):
        raise DinecastError("A pick needs me to post in this channel, and I may not. An admin can allow it.")
    return await voting.confirmation(request, made.id, "The pick is up.") if request.interaction else None


@action("picks.suggest_here", secret=True)
async def suggest_here(request: Request, name: str) -> Card | None:
    if found := await organising.current(request.context, request.channel.id, request.member, *UNDECIDED):
        return await managing.with_pick(request, found, lambda pick_id: voting.suggest_for(pick_id, name))
    button = Button(
        "Start a pick with it", go_on(PendingPick("", "", names=(Name(name),))), ButtonStyle.primary
    )
    return Card(
        "No vote is under way here. To reopen one, press **Choose again** on its card.", rows=[[button]]
    )


async def _obey(request: Request, verb: Verb, line: str) -> Card | None:
    match verb:
        case Verb.HISTORY:
            return await request.run(managing.show_history(0))
        case Verb.REPEATS:
            return await request.run(repeating.show_all())
        case Verb.STOP:
            return await request.run(repeating.stop_here())
        case Verb.CALL_OFF:
            return await request.run(managing.call_off_here(line))
        case Verb.BUTTON:
            return await managing.point_to_cards(request)
        case Verb.HELP:
            return await request.run(show_help("pick"))
        case Verb.MOVE:
            return await managing.move_here(request, line)


async def _look_up(request: Request, draft: PendingPick) -> Card | None:
    name = draft.names[0]
    if not name.doubtful:
        return await with_place(request, name.typed, lambda place_id: go_on(draft, place_id))
    guesses = Match(Confidence.POSSIBLE, (await find(request, name.typed)).places)
    question = await with_place(request, name.typed, lambda place_id: go_on(draft, place_id), match=guesses)
    as_request = replace(draft, request=draft.line, draws=True, names=(), places=())
    return question and replace(
        question, rows=[*question.rows, [Button("It is a request", go_on(as_request))]]
    )
