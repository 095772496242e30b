"""From a typed line to a new pick."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from discord import ButtonStyle

from bot.cards.requests import parts
from bot.commands.picks import choosing, managing, repeating, verbs, voting
from bot.commands.picks.cards import news
from bot.commands.picks.cards.status import name, times_in_words, when
from bot.commands.picks.messages import PickMessages
from bot.commands.place_lookup import find, require_places, with_place
from bot.framework.actions import Request, action, no_state
from bot.framework.card import Button, Card
from bot.framework.confirming import Proposal, act_or_ask, not_understood
from bot.framework.options import Options
from bot.framework.text import dotted, escape, listed, mentions
from core.errors import DinecastError
from core.filters import Part
from core.language import meal_times
from core.language.open_days import spell_out_days
from core.language.pick_verbs import Verb, read_verb
from core.language.schedules import find_schedule, read_schedule
from core.language.time_words import TIME_WORDS
from core.language.times import next_meal
from core.picks import organising, reading
from core.picks.organising import Plan
from core.picks.reading import Name
from core.picks.schedule import Schedule
from core.picks.state import UNDECIDED, UNDER_WAY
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
    open_day: bool = False  # it asks the group when


@action("picks.start")
async def start(request: Request, line: str, options: Options = None) -> Card | None:
    require_places(request)
    mentioned = dict.fromkeys(map(int, _MENTION.findall(line)))
    people = tuple(member for member in mentioned if member != request.bot.application_id and member < 2**63)
    line = _MENTION.sub(" ", line).strip().rstrip("?")
    if _OTHER_MENTION.search(line):
        raise DinecastError("Mention people one by one, or name nobody and let them press Join.")
    options, schedule, order = dict(options or {}), None, read_verb(line)
    if order and order[0] is Verb.INVITE and not people and order[1]:  # "add Bæst"
        return await request.run(suggest_here(order[1]))
    is_budget = order and order[0] is Verb.BUDGET
    if order and is_budget and (people or not (await choosing.picks_meant(request, order[1])).candidates):
        line, order = order[1], None  # it is the budget of a new pick
    if order:
        return await verbs.obey(request, *order, people)
    open_day, line = meal_times.take_open_day(line)
    beginning = find_schedule(line)
    if beginning and not request.context.catalog.names.exact(beginning[0]).places:  # as "Fridays" may be
        schedule, line = read_schedule(f"{line} {options.pop('when', '')}", _local_now(request))
    else:  # the "or" of "friday or saturday" must not part two names
        spelled = partial(spell_out_days, local_now=_local_now(request), is_open=open_day)
        alternatives, line = meal_times.take_alternatives(spelled(line))
        if timing := f"{spelled(options.get('when', ''))} {alternatives}".strip():
            options["when"] = timing
    found = await reading.read(request.context, line, options.pop("places", ""))
    draft = PendingPick(
        line, found.request, options, people, schedule, found.draws, found.names, (), open_day
    )
    return await request.run(go_on(draft))


@action("picks.go_on", secret=True, changes=no_state)
async def go_on(request: Request, draft: PendingPick, place_id: int | None = None) -> Card | None:
    """Look up the draft's next name, or start it. `place_id` is what its first name turned out to mean."""
    if place_id is not None:
        draft = replace(draft, names=draft.names[1:], places=(*draft.places, place_id))
    if draft.names:
        return await _look_up(request, draft)
    plan, choices, doubts = await _read_plan(request, draft)
    if draft.schedule:
        organising.check(request.context, plan)
        would = f"repeat a pick **{news.schedule(draft.schedule)}**{_details(request, plan)}"
        return await act_or_ask(
            request, Proposal(repeating.set_up(draft.schedule, plan), would, doubts, yes="Yes, repeat it")
        )
    others = []
    says_nothing = not (choices or plan.places or plan.filters.parts) and (draft.line or plan.people)
    if says_nothing and (
        open_here := await organising.in_reach(
            request.context, request.channel.id, request.member, *UNDER_WAY
        )
    ):
        doubts.append(f"A pick for {when(request.context, open_here[0])} is under way already.")
        others = [Button("Invite them to that one", verbs.invite_here(plan.people))] if plan.people else []
    choices = choices or [next_meal(_local_now(request))]
    does = "ask who can make" if len(choices) > 1 else "start a pick for"
    would = f"{does} **{times_in_words(choices)}**{_details(request, plan)}"
    organising.check(request.context, plan := _timed(plan, choices))
    return await act_or_ask(request, Proposal(create(plan), would, doubts, others, "Yes, start it"))


@action("picks.create", secret=True, changes=no_state)
async def create(request: Request, plan: Plan) -> Card | None:
    made = await organising.start(request.context, request.member, request.channel.id, plan)
    if not await PickMessages.of(request).show(made.id):
        raise DinecastError("A pick needs me to post in this channel, and I may not. An admin can allow it.")
    request.effects.undo = managing.confirm_call_off(made.id)
    return await voting.confirmation(request, made, "The pick is up.") if request.interaction else None


@action("picks.suggest_here", secret=True)
async def suggest_here(request: Request, name: str) -> Card | None:
    found = (await choosing.picks_meant(request, "", UNDECIDED)).candidates
    if len(found) == 1:
        return await request.run(voting.suggest_for(found[0].id, name))
    if found:
        return choosing.which_meal(request, [(pick, voting.suggest_for(pick.id, name)) for pick in found])
    button = Button(
        "Start a pick with it", go_on(PendingPick("", "", names=(Name(name),))), ButtonStyle.primary
    )
    return Card(
        "No vote is under way here. To reopen one, press **Choose again** on its card.", rows=[[button]]
    )


async def _read_plan(request: Request, draft: PendingPick) -> tuple[Plan, Sequence[datetime], list[str]]:
    """Return what the draft asks for, each time that it may mean, and the reasons to ask before starting."""
    now, words, options = _local_now(request), draft.request, dict(draft.options or {})
    timing = f"{words} , {options.get('when', '')}"
    choices = meal_times.time_choices(timing, now)
    if choices := choices or (meal_times.coming_week(timing, now) if draft.open_day else []):
        words = TIME_WORDS.sub(lambda found: found["meal"] or "", words)
        options.pop("when", None)
    filters = await read_request(request.context, words, options)
    if not draft.draws and "cuisine" not in options:  # "brunch" then only tells the time
        filters = replace(filters, wanted=())
    if not choices and (meal_at := filters.at or meal_times.meal_named(words, now)):
        choices = [meal_at.astimezone(now.tzinfo)]
    unread = meal_times.unread_times(timing)
    unread += [typed for typed in filters.not_understood if not any(typed in other for other in unread)]
    doubts = not_understood(unread)
    doubts += [
        f"I took “{escape(typed, 40)}” for {escape(meant, 60)}." for typed, meant in filters.guesses[:5]
    ]
    if filters.near_home:
        doubts.append(
            "A list around one home would show where it is. I can go by a street or a station instead."
        )
        filters = filters.without(Part.WHERE, Part.RADIUS)
    filters = replace(filters, at=None, guesses=())
    return Plan(filters, draft.places, draft.people, draft.draws), choices, doubts


def _timed(plan: Plan, choices: Sequence[datetime]) -> Plan:
    if len(choices) > 1:
        return replace(plan, days=tuple(choices))
    return replace(plan, filters=replace(plan.filters, at=choices[0]))


def _details(request: Request, plan: Plan) -> str:
    places = listed([name(request.context, place) for place in plan.places], 8)
    asked = (escape(words, 300) for words in parts(request.context.catalog, plan.filters).values())
    details = dotted([places, *asked, f"with {mentions(plan.people)}" if plan.people else None])
    return f" ({details})" if details else ""


def _local_now(request: Request) -> datetime:
    return request.now.astimezone(request.context.catalog.zone)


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
