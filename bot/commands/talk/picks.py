"""Lines that start a pick, or are about one that is under way."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from bot.commands.picks import booking, choosing, days, inviting, managing, starting, verbs, voting
from bot.commands.picks.cards import status
from bot.commands.talk.turns import Turn, name_meant, remember_topic, with_subject
from bot.framework.actions import Request, action, no_state
from bot.framework.card import Audience, Button, Card, Link, in_rows
from bot.framework.confirming import Proposal
from bot.framework.text import counted, dotted, mention, mentions
from core.errors import DinecastError
from core.filters import Part
from core.language.availability import Availability, read_availability
from core.language.meal_times import amended_time, take_alternatives, take_open_day, time_choices
from core.language.open_days import spell_out_days
from core.language.patterns import Distance, Party, Price, Span, find_patterns, leftmost_longest
from core.language.pick_verbs import Verb, read_reminder, read_verb
from core.language.schedules import find_schedule, names_series, schedule_words
from core.language.stance import first_negation
from core.language.tagger import Intent, Tag
from core.language.time_words import TIME_WORDS
from core.language.times import split_move
from core.picks import organising, targets
from core.picks.state import UNDECIDED, Pick, Stage
from core.places.server_catalog import reference
from core.places.spelling import fold
from core.services.conversations import QUESTION_LASTS, Topic

_MAY_BE_PICK = 0.1  # the tagger's odds, for a line that it takes for a search
_ENDS_STAGE = re.compile(
    r"^(?:\W*(?:ok|please|lets|let's|can (?:you|we))\b)*"
    r"\W*(?:(?P<starts>start|open)|close|end) (?:the vote|(?:the )?voting)\b",
    re.IGNORECASE,
)
_POLL = re.compile(
    r"\b(?:poll|vote|ballot)\b(?! (?:on|for) (?:when|(?:the|a|which) (?:day|date|time)))", re.I
)
_FULL = re.compile(
    r"\b(?:full|fully booked|booked (?:up|out|solid)|no (?:free )?(?:tables?|room|space))\b", re.IGNORECASE
)


async def start(turn: Turn) -> Card | None:
    """Hand `pick` the parts of the line that it knows, without the talk around them."""
    if gives_order(turn):
        return await _obey(turn)
    plan = await _plan(turn)
    if amends_proposal(turn) and turn.topic:
        before = turn.use(turn.topic)
        later = (
            plan.time_words
            if " or " in plan.time_words
            else next(iter(turn.sentence.new_times), plan.time_words)
        )
        when = plan.time_words if find_schedule(plan.time_words) else amended_time(before.time_words, later)
        parts, places = (*before.parts, *plan.parts), plan.places or before.places
        plan = replace(
            plan, time_words=when, parts=parts, places=places, people=(*before.people, *plan.people)
        )
    await remember_topic(turn, plan)
    line = ", ".join(filter(None, [plan.time_words, *plan.parts]))
    options = {"places": " or ".join(plan.places)} if plan.places else None
    return await turn.request.run(starting.start(f"{mentions(plan.people)} {line}", options))


def amends_proposal(turn: Turn) -> bool:
    """Tell whether the line may change a pick that was proposed, and has not been started."""
    is_whole = turn.sentence.tagged.intent is Intent.PICK and turn.asked.parts != [Part.WHEN]
    return turn.last_intent is Intent.PICK and not (turn.picks or is_whole)


def gives_order(turn: Turn) -> bool:
    """Tell whether the line is one of the `pick` command's orders that the tagger does not know."""
    if turn.picks and _ENDS_STAGE.search(turn.heard.words):
        return True
    match read_verb(turn.heard.words):
        case Verb.REMIND, words:
            return bool(turn.picks) and not read_reminder(words)[1]
        case ((Verb.BUDGET | Verb.OWN_BUDGET), _):  # after a list, they change the list
            return turn.pick_is_newest
        case Verb.CHOOSE_AGAIN, _:
            return any(pick.place for pick in turn.picks)
        case Verb.SKIP, words:
            return bool(targets.days_to_skip(turn.request.context, words))
        case ((Verb.STOP | Verb.MOVE), words):
            return names_series(split_move(words)[0] or words)
    return False


async def _obey(turn: Turn) -> Card | None:
    if not (found := _ENDS_STAGE.search(turn.heard.words)):
        return await turn.request.run(starting.start(turn.heard.text))
    stage, verb = (Stage.GATHERING, "start") if found["starts"] else (Stage.VOTING, "close")

    def propose(pick: Pick) -> Proposal:
        if pick.stage not in (stage, Stage.SCHEDULING):
            raise DinecastError(f"That pick has no vote to {verb} just now. Its card shows how it stands.")
        return Proposal(managing.end_stage(pick.id, pick.stage), f"{verb} the vote for {_meal(turn, pick)}")

    return await with_pick(turn, propose, "")


async def _plan(turn: Turn) -> Topic:
    said, zone = turn.sentence, turn.request.context.catalog.zone
    found = leftmost_longest([*said.names, *find_patterns(said.text, zone)])  # "max 200 kr" names no Max
    amounts = [span for span in found if isinstance(span.value, Price | Distance | Party)]
    refused = said.marked(Tag.REFUSED_PLACE)
    near = [turn.asked.near.name] if turn.asked.near else said.marked(Tag.LOCATION)
    names = [name.value for name in said.names if not any(map(name.overlaps, amounts))]
    names = [name for name in names if fold(name) not in map(fold, (*refused, *near))]
    if not names and (said.link or said.positions or said.points_to_place):
        marked = [span.value for span in said.positions if not span.value.is_bare]
        names = list(filter(None, [await name_meant(turn, marked)])) if marked or not said.positions else []
    meal_time = _meal_time(turn)
    has_price = any(isinstance(span.value, Price) for span in amounts)
    parts = [
        "sometime" * take_open_day(said.text)[0],
        " or ".join(
            food for food in said.foods(Tag.WANTED) if food not in meal_time.split()
        ),  # as "lunch" is
        *(diet for diet, wanted in said.diets.items() if wanted),
        *(() if has_price else said.marked(Tag.CHEAP, Tag.MODERATE, Tag.UPMARKET)),
        *(_amount(turn, span) for span in amounts),
        *(f"near {where}" for where in near),
        *(f"no {words}" for words in (*said.foods(Tag.REFUSED), *refused)),
    ]
    if not names and turn.searched and (said.points_to_list or (not any(parts) and _polls_list(turn))):
        listed = turn.use(turn.searched)
        names = list(map(reference, listed.on_page.values()))
        if listed.search and (at := listed.search.filters.at) and at > turn.request.now:
            meal_time = meal_time or f"{at.astimezone(zone):%Y-%m-%d %H:%M}"
    return Topic(
        Intent.PICK, meal_time, parts=tuple(filter(None, parts)), places=tuple(names), people=said.people
    )


def _polls_list(turn: Turn) -> bool:
    """Tell whether the line asks for a vote on the list that was just shown, as "make it a poll" does."""
    is_fresh = turn.searched and turn.request.now - turn.searched.at < QUESTION_LASTS
    means_it = _POLL.search(turn.sentence.text) or turn.sentence.points_back
    return bool(is_fresh and not turn.pick_is_newest and means_it)


def _amount(turn: Turn, span: Span[object]) -> str:
    """Word a price, a distance or a party's size so that it reads the same without its sentence."""
    typed = turn.sentence.text[span.start : span.end]
    if not isinstance(span.value, Price):
        return typed
    asked = turn.asked
    if asked.price_words:
        return asked.price_words
    return "$" * (asked.max_price or 0) or "$" * (asked.min_price or 0) + "+" * bool(asked.min_price)


def _meal_time(turn: Turn) -> str:
    """Return the line's words of time, with a whole schedule or choice of days, which the tagger cuts up."""
    text, now = " ".join(re.sub(r"[?!]|\.$", " ", turn.sentence.text).split()), _local_now(turn)
    if schedule := schedule_words(text, now):
        return schedule
    spelled = spell_out_days(text, now, is_open=take_open_day(text)[0])
    days, rest = take_alternatives(spelled)
    return f"{days} {_time_words(rest)}".strip() if days or spelled != text else turn.sentence.meal_time


def _local_now(turn: Turn) -> datetime:
    return turn.request.now.astimezone(turn.request.context.catalog.zone)


def _time_words(text: str) -> str:
    return " ".join(found[0] for found in TIME_WORDS.finditer(text) if not found[0].isdecimal())


def offers_days(turn: Turn) -> bool:
    """Tell whether the line proposes times that no list could be for: a bare choice, a week or a series."""
    words, odds = turn.heard.words.rstrip("?"), turn.sentence.tagged
    times, rest = take_alternatives(words)
    if times and not rest:
        return not turn.picks
    now, may_be_pick = _local_now(turn), odds.intents.get(Intent.PICK, 0) >= _MAY_BE_PICK
    with suppress(DinecastError):
        if (schedule := schedule_words(words, now)) == words and not (turn.picks or turn.has_it):
            return bool(schedule)
        if odds.intent in (Intent.FIND, Intent.PICK) and may_be_pick:
            return bool(schedule) or len(time_choices(spell_out_days(words, now), now)) > 2
    return False


def tells_days(turn: Turn) -> bool:
    """Tell whether the line says which days suit, in a vote on the day."""
    return any(_availability(turn, pick) for pick in turn.picks)


def _availability(turn: Turn, pick: Pick) -> Availability | None:
    if pick.stage is not Stage.SCHEDULING:
        return None
    zone, odds = turn.request.context.catalog.zone, turn.sentence.tagged.intents
    choices, now = [at.astimezone(zone) for at in pick.days], turn.request.now.astimezone(zone)
    declines = odds.get(Intent.LEAVE, 0) > max(odds.get(Intent.JOIN, 0), 0.5)
    return read_availability(turn.heard.words, choices, now, declines=declines)


async def _mark_days(turn: Turn) -> Card | None:
    said = {pick.id: found for pick in turn.picks if (found := _availability(turn, pick))}
    picks = [pick for pick in turn.picks if pick.id in said]
    return await choosing.act_on_one(
        turn.request, picks, lambda pick: days.propose_marks(turn.request, pick, said[pick.id])
    )


async def join(turn: Turn) -> Card | None:
    if tells_days(turn):
        return await _mark_days(turn)

    def propose(pick: Pick) -> Proposal:
        if pick.stage is Stage.SCHEDULING:
            if turn.sentence.marked(Tag.TIME):
                raise DinecastError(f"The choice is {status.when(turn.request.context, pick)}.")
            return days.propose_marks(turn.request, pick, Availability(frozenset(range(len(pick.days)))))
        if turn.request.member in pick.going:
            raise DinecastError("You are going already.")
        return Proposal(count_in(pick.id), f"count you in for {_meal(turn, pick)}", yes="Yes, I'm in")

    return await with_pick(turn, propose)


async def leave(turn: Turn) -> Card | None:
    if tells_days(turn):
        return await _mark_days(turn)

    def propose(pick: Pick) -> Proposal:
        return Proposal(count_out(pick.id), f"count you out of {_meal(turn, pick)}", yes="Yes, I'm out")

    return await with_pick(turn, propose)


@action("picks.count_in", changes=no_state)
async def count_in(request: Request, pick_id: int) -> Card:
    await request.run(voting.join(pick_id))
    return Card(f"{mention(request.member)} is in.")


@action("picks.count_out", changes=no_state)
async def count_out(request: Request, pick_id: int) -> Card | None:
    card = await request.run(voting.leave(pick_id))
    return card and replace(card, text=f"{mention(request.member)} is out.", audience=Audience.SAME)


async def suggest(turn: Turn) -> Card | None:
    undecided = [pick for pick in turn.picks if pick.stage in UNDECIDED]
    turn = replace(turn, listed=turn.searched)  # what is on the ballot needs no suggesting
    if len(undecided) == 1:
        return await with_subject(
            turn, lambda place: voting.suggest(undecided[0].id, place), "put {} on the ballot"
        )
    if not (name := await name_meant(turn)):
        raise DinecastError("Which place? Say that again with its name.")
    return await turn.request.run(starting.suggest_here(name))


async def invite(turn: Turn) -> Card | None:
    if not (people := turn.sentence.people):
        raise DinecastError("Mention them with @, so that I know whom to invite.")

    def propose(pick: Pick) -> Proposal:
        would = f"invite {mentions(people)} to {_meal(turn, pick)}"
        return Proposal(inviting.invite(pick.id, people), would, yes="Yes, invite them")

    return await with_pick(turn, propose)


async def move(turn: Turn) -> Card | None:
    request, verb = turn.request, read_verb(turn.sentence.text)
    if len(turn.picks) == 1:
        await organising.managed(request.context, turn.picks[0].id, request.member, admin=request.is_admin)
    later = verb is not None and verb[0] is Verb.POSTPONE
    times = turn.sentence.new_times

    def propose(pick: Pick) -> Proposal:
        """Take the first time that can be read and is not the meal's own."""
        for time in times:
            with suppress(DinecastError):
                proposal = managing.propose_move(request, pick, time, later)
                if proposal.call != managing.move_to(pick.id, pick.meal_at):
                    return proposal
        return managing.propose_move(request, pick, next(iter(times), ""), later)

    return await with_pick(turn, propose, "")


async def cancel(turn: Turn) -> Card | None:
    if turn.heard.replied and len(turn.picks) == 1:
        return await turn.request.run(managing.confirm_call_off(turn.picks[0].id))
    return await turn.request.run(verbs.call_off_here(turn.sentence.time_words))


async def booked(turn: Turn) -> Card | None:
    """Propose what a line about the booking says: that there is a table, or that there is none."""
    text = turn.sentence.text

    def propose(pick: Pick) -> Proposal:
        has_booked, meal = booking.propose(turn.request, pick, turn.sentence.time_words), _meal(turn, pick)
        if _FULL.search(text):
            would = f"give up {meal}, as it is fully booked, and open the vote again"
            return Proposal(managing.choose_again(pick.id, True, True), would, yes="Yes, choose again")
        if not first_negation(text.lower().partition("book")[0]):
            return has_booked
        if not pick.is_booked:
            raise DinecastError("I have no booking noted. Once there is one, press I've booked.")
        return Proposal(booking.unbook(pick.id), f"tell the others that {meal} is not booked after all")

    return await with_pick(turn, propose)


async def how_it_stands(turn: Turn) -> Card | None:
    here = [pick for pick in turn.picks if pick.channel == turn.request.channel.id]
    if not here:
        return await verbs.obey(turn.request, Verb.STATUS, "", ())
    links = [
        Link(label, status.url(p))
        for p, label in zip(here, choosing.labels(turn.request, here), strict=False)
    ]
    return Card("\n\n".join(_standing(turn, pick) for pick in here[:3]), rows=in_rows(links))


def _standing(turn: Turn, pick: Pick) -> str:
    context = turn.request.context
    if pick.place:
        turn.request.effects.place = pick.place
        booking_state = status.booking_line(context, pick) or "Nobody has said that they have booked."
        return f"It is {_meal(turn, pick)}.\n{status.roll_call(pick)}\n{booking_state}"
    if pick.stage is Stage.SCHEDULING:
        return f"The day is not chosen yet.\n{status.attendance(context, pick)}"
    ranked = sorted(pick.live, key=lambda option: -pick.shown_votes(option.place))
    votes = dotted(
        f"{status.name(context, option.place)} has {counted(count, 'vote')}"
        for option in ranked
        if (count := pick.shown_votes(option.place))
    )
    idle = "The vote has not opened" if pick.stage is Stage.GATHERING else "Nobody has voted"
    tally = status.COUNTS_HIDDEN if pick.counts_hidden else votes or idle
    state = f"The meal is on {status.when(context, pick)}, with no place chosen yet. {tally}."
    return f"{state}\n{status.roll_call(pick)}"


async def with_pick(turn: Turn, propose: Callable[[Pick], Proposal], words: str | None = None) -> Card | None:
    """Ask about the pick that is meant. Of several, a day among the `words` may choose one."""
    request, words = turn.request, turn.sentence.time_words if words is None else words
    picks = targets.picks_meant(request.context, turn.picks, words).candidates or turn.picks
    if not picks:
        return Card("No pick is under way here.", rows=[[Button("Start one", starting.start(""))]])
    return await choosing.act_on_one(request, picks, propose)


def _meal(turn: Turn, pick: Pick) -> str:
    return choosing.meal(turn.request, pick)
