"""Lines that start a pick, or are about one that is under way."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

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
from core.language.meal_times import amended_time, take_alternatives, take_open_day
from core.language.pick_verbs import Verb, read_reminder, read_verb
from core.language.stance import first_negation
from core.language.tagger import Intent, Tag
from core.picks import organising, stages, targets
from core.picks import voting as ballots
from core.picks.state import UNDECIDED, Pick, Stage
from core.places.confidence import Confidence
from core.places.server_catalog import reference
from core.services.conversations import Topic

_INSTEAD = re.compile(r"\b(?:instead|rather|only|not|chang\w+|switch\w*|swap\w*)\b", re.IGNORECASE)
_ENDS_STAGE = re.compile(
    r"^(?:\W*(?:ok|please|lets|let's|can (?:you|we))\b)*"
    r"\W*(?:(?P<starts>start|open)|close|end) (?:the vote|(?:the )?voting)\b",
    re.IGNORECASE,
)
_WITHDRAWS = re.compile(r"\b(?:un-?vote|(?:take|remove|withdraw|drop)(?: back)? my vote)", re.IGNORECASE)
_FULL = re.compile(
    r"\b(?:full|fully booked|booked (?:up|out|solid)|no (?:free )?(?:tables?|room|space))\b", re.IGNORECASE
)
_AS_WELL = re.compile(r"^and\b|\b(?:also|too|as well|plus)\b", re.IGNORECASE)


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
        when = amended_time(before.time_words, later)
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
    """Tell whether the line ends a stage of a pick, or has everyone reminded. The tagger knows neither."""
    verb = read_verb(turn.heard.words)
    reminds = verb and verb[0] is Verb.REMIND and not read_reminder(verb[1])[1]
    return bool(turn.picks and (reminds or _ENDS_STAGE.search(turn.heard.words)))


async def _obey(turn: Turn) -> Card | None:
    if not (found := _ENDS_STAGE.search(turn.heard.words)):
        return await turn.request.run(starting.start(turn.heard.text))
    stage, verb = (Stage.GATHERING, "start") if found["starts"] else (Stage.VOTING, "close")

    def propose(pick: Pick) -> Proposal:
        if pick.stage not in (stage, Stage.SCHEDULING):
            raise DinecastError(f"That pick has no vote to {verb} just now. Its card shows how it stands.")
        return Proposal(managing.end_stage(pick.id, pick.stage), f"{verb} the vote for {_meal(turn, pick)}")

    return await _with_pick(turn, propose, "")


async def _plan(turn: Turn) -> Topic:
    said = turn.sentence
    refused = said.marked(Tag.REFUSED_PLACE)
    names = [name.value for name in said.names if name.value not in refused]
    if not names and (said.link or said.positions or said.points_to_place):
        marked = [span.value for span in said.positions if not span.value.is_bare]
        names = list(filter(None, [await name_meant(turn, marked)])) if marked or not said.positions else []
    meal_time = said.meal_time
    if not names and said.points_to_list and turn.searched:
        listed = turn.use(turn.searched)
        names = list(map(reference, listed.on_page.values()))
        if listed.search and (at := listed.search.filters.at) and at > turn.request.now:
            meal_time = meal_time or f"{at.astimezone(turn.request.context.catalog.zone):%Y-%m-%d %H:%M}"
    parts = [
        "sometime" * take_open_day(said.text)[0],
        " or ".join(said.foods(Tag.WANTED)),
        *(diet for diet, wanted in said.diets.items() if wanted),
        *said.marked(Tag.CHEAP, Tag.MODERATE, Tag.UPMARKET),
        *(f"near {where}" for where in said.marked(Tag.LOCATION)),
        *(f"no {words}" for words in (*said.foods(Tag.REFUSED), *refused)),
    ]
    return Topic(
        Intent.PICK, meal_time, parts=tuple(filter(None, parts)), places=tuple(names), people=said.people
    )


def offers_days(turn: Turn) -> bool:
    """Tell whether the line is only a choice of times, with no pick that it could be about."""
    times, rest = take_alternatives(turn.heard.words.rstrip("?"))
    return bool(times) and not (rest or turn.picks)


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

    return await _with_pick(turn, propose)


async def leave(turn: Turn) -> Card | None:
    if tells_days(turn):
        return await _mark_days(turn)

    def propose(pick: Pick) -> Proposal:
        return Proposal(count_out(pick.id), f"count you out of {_meal(turn, pick)}", yes="Yes, I'm out")

    return await _with_pick(turn, propose)


@action("picks.count_in", changes=no_state)
async def count_in(request: Request, pick_id: int) -> Card:
    await request.run(voting.join(pick_id))
    return Card(f"{mention(request.member)} is in.")


@action("picks.count_out", changes=no_state)
async def count_out(request: Request, pick_id: int) -> Card | None:
    card = await request.run(voting.leave(pick_id))
    return card and replace(card, text=f"{mention(request.member)} is out.", audience=Audience.SAME)


async def vote(turn: Turn) -> Card | None:
    """Propose a vote for each entry that the line names or counts to. A ballot's numbers are its own.

    A vote that corrects another takes the place of all of theirs, since naming those would show them.
    """
    context, said = turn.request.context, turn.sentence
    names, positions = said.chosen(said.names or said.everyday_names), said.chosen(said.positions)
    corrects = turn.last_intent is Intent.VOTE or _INSTEAD.search(said.text)
    alone = bool(corrects and not _AS_WELL.search(said.text))
    named = [await asyncio.to_thread(context.catalog.find, name.value) for name in names]
    places = {p.id for match in named if match.confidence >= Confidence.POSSIBLE for p in match.places}
    if not (names or said.positions):
        places = {*turn.entries_serving(said.foods(Tag.WANTED) or said.described)}
        places = places or ({turn.use(turn.place)} if turn.place else set())

    def propose(pick: Pick) -> Proposal:
        if pick.stage not in (Stage.GATHERING, Stage.VOTING) or not pick.live:
            raise DinecastError(
                "The vote is over." if pick.place else "There is no ballot yet. Join, and wait for it."
            )
        numbers = {pick.live[-1].number if span.value.is_last else span.value.number for span in positions}
        if not (chosen := [o for o in pick.live if o.number in numbers or o.place in places]):
            on_ballot = ", ".join(f"{o.number}. {context.any_place(o.place).name}" for o in pick.live)
            raise DinecastError(f"I could not tell which you vote for. The ballot has {on_ballot}.")
        entries = " and ".join(f"**{o.number}. {status.name(context, o.place)}**" for o in chosen)
        joining = "" if turn.request.member in pick.going else "count you in, and "
        ids = [option.place for option in chosen]
        if _WITHDRAWS.search(said.text) and len(ids) == 1 and not joining:
            return Proposal(take_back_vote(pick.id, ids[0]), f"take back your vote for {entries}")
        if alone and not joining:
            keep = Button("Keep my other votes too", cast_votes(pick.id, ids))
            would = f"switch your vote to {entries}, and no other"
            return Proposal(cast_votes(pick.id, ids, True), would, others=[keep], yes="Yes, switch")
        return Proposal(cast_votes(pick.id, ids), f"{joining}add your vote for {entries}", yes="Yes, vote")

    return await _with_pick(turn, propose)


@action("picks.cast_votes", changes=no_state)
async def cast_votes(request: Request, pick_id: int, places: list[int], alone: bool = False) -> Card:
    pick = await stages.load(request.context, pick_id)
    before = pick.attendees[request.member].approves if request.member in pick.going else frozenset()
    for place in places:
        await request.run(voting.join_and_approve(pick_id, place))
    dropped = [o.place for o in pick.live if alone and o.place in before and o.place not in places]
    await _approve(request, pick_id, dropped, False)
    request.effects.undo = withdraw_votes(pick_id, [p for p in places if p not in before], dropped)
    names = " and ".join(f"**{status.name(request.context, place)}**" for place in places)
    others = "They have no other vote." if alone else "Any other votes of theirs stand."
    return Card(f"{mention(request.member)} votes for {names}.\n-# {others}")


@action("picks.withdraw_votes", secret=True, changes=no_state)
async def withdraw_votes(request: Request, pick_id: int, places: list[int], restored: list[int]) -> Card:
    await _approve(request, pick_id, places, False)
    await _approve(request, pick_id, restored, True)
    return Card("Undone: your votes are as they were.")


@action("picks.take_back_vote", changes=no_state)
async def take_back_vote(request: Request, pick_id: int, place_id: int) -> Card:
    await _approve(request, pick_id, [place_id], False)
    return Card(f"{mention(request.member)} has no vote for **{status.name(request.context, place_id)}**.")


async def _approve(request: Request, pick_id: int, places: list[int], given: bool) -> None:
    for place in places:
        pick = await ballots.approve(request.context, pick_id, request.member, place, given)
        await voting.show(request, pick)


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

    return await _with_pick(turn, propose)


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

    return await _with_pick(turn, propose, "")


async def cancel(turn: Turn) -> Card | None:
    if turn.heard.replied and len(turn.picks) == 1:
        return await turn.request.run(managing.confirm_call_off(turn.picks[0].id))
    return await turn.request.run(verbs.call_off_here(turn.sentence.time_words))


async def booked(turn: Turn) -> Card | None:
    """Propose what a line about the booking says: that there is a table, or that there is none."""
    text = turn.sentence.text

    def propose(pick: Pick) -> Proposal:
        if not pick.place:
            raise DinecastError(
                "No place is chosen yet. To skip the vote, start a pick with one place's name."
            )
        meal = _meal(turn, pick)
        if _FULL.search(text):
            would = f"give up {meal}, as it is fully booked, and open the vote again"
            return Proposal(managing.choose_again(pick.id, True, True), would, yes="Yes, choose again")
        if not first_negation(text.lower().partition("book")[0]):
            return Proposal(
                booking.book(pick.id, pick.place),
                f"tell the others that you have booked {meal}",
                yes="Yes, tell them",
            )
        if not pick.is_booked:
            raise DinecastError("I have no booking noted. Once there is one, press I've booked.")
        return Proposal(booking.unbook(pick.id), f"tell the others that {meal} is not booked after all")

    return await _with_pick(turn, propose)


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


async def _with_pick(
    turn: Turn, propose: Callable[[Pick], Proposal], words: str | None = None
) -> Card | None:
    """Ask about the pick that is meant. Of several, a day among the `words` may choose one."""
    request, words = turn.request, turn.sentence.time_words if words is None else words
    picks = targets.picks_meant(request.context, turn.picks, words).candidates or turn.picks
    if not picks:
        return Card("No pick is under way here.", rows=[[Button("Start one", starting.start(""))]])
    return await choosing.act_on_one(request, picks, propose)


def _meal(turn: Turn, pick: Pick) -> str:
    return choosing.meal(turn.request, pick)
