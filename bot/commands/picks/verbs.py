"""Typed lines about a pick that exists: move, cancel, skip, stop, invite, budget, booked and so on."""

from collections.abc import Callable
from dataclasses import replace

from bot.commands.help import show_help
from bot.commands.picks import booking, budgets, choosing, inviting, managing, repeating
from bot.commands.picks.cards import status
from bot.framework.actions import Request, action
from bot.framework.card import ActionCall, Button, Card, Link, in_rows
from bot.framework.confirming import Proposal
from bot.framework.text import mentions
from core.errors import DinecastError
from core.language.pick_verbs import Verb, read_outing_price, read_reminder
from core.language.schedules import find_schedule, names_series
from core.language.times import split_move
from core.picks import targets
from core.picks.state import UNDECIDED, Pick, Stage


async def obey(request: Request, verb: Verb, words: str, people: tuple[int, ...]) -> Card | None:
    """Do what a verb asks. `words` follow it in the line, and `people` are mentioned there."""
    if people and verb not in (Verb.INVITE, Verb.REMIND):
        raise DinecastError(
            "That is for a whole pick, so mention nobody. Each can press Leave for themselves."
        )
    match verb:
        case Verb.HISTORY:
            return await request.run(managing.show_history(0))
        case Verb.REPEATS:
            return await request.run(repeating.show_all())
        case Verb.HELP:
            return await request.run(show_help("pick"))
        case Verb.STOP:
            return await request.run(stop_here(words))
        case Verb.CALL_OFF | Verb.SKIP:
            return await request.run(call_off_here(words, verb is Verb.SKIP))
        case Verb.MOVE | Verb.POSTPONE:
            return await _move(request, words, later=verb is Verb.POSTPONE)
        case Verb.INVITE:
            return await request.run(invite_here(people, words))
        case Verb.REMIND:
            return await _remind(request, words, people)
        case Verb.BUDGET:
            return await _set_budget(request, words)
        case Verb.OWN_BUDGET:
            return await _open(request, words, budgets.my_budget, *UNDECIDED)
        case Verb.CHOOSE_AGAIN:
            return await _open(request, words, managing.choose_again, Stage.DECIDED)
        case Verb.BOOKED:
            return await choosing.with_pick(
                request, words, lambda pick: booking.propose(request, pick, words)
            )
        case Verb.STATUS | Verb.BUTTON:
            return await _show_status(request, words, verb)


@action("picks.call_off_here")
async def call_off_here(request: Request, line: str = "", skips: bool = False) -> Card | None:
    """Call off a pick that is under way, or skip a repeat's meal that has no pick yet."""
    if find_schedule(line):
        return await repeating.stop_meant(request, line)
    under_way = await choosing.picks_meant(request, line)
    coming = targets.meals_meant(request.context, await repeating.visible(request), line)
    if coming.candidates and (not under_way.candidates or (under_way.unmatched and not coming.unmatched)):
        is_sure = skips or bool(targets.days_in(request.context, line))
        return await repeating.skip_meant(request, coming, [] if is_sure else ["No pick is under way here."])
    if not under_way.candidates:
        raise choosing.no_pick(request, line)
    doubts = choosing.unmatched(under_way.unmatched)
    offers = [(pick, managing.confirm_call_off(pick.id)) for pick in under_way.candidates]
    may_be_coming = targets.days_in(request.context, line) and not coming.unmatched
    others = repeating.skip_buttons(coming.candidates) if may_be_coming else []
    if len(offers) > 1 or others:
        return choosing.which_meal(request, offers, doubts, others)
    question = await request.run(offers[0][1])
    return question and replace(question, text="\n".join([*doubts, question.text]))


@action("picks.stop_repeat_here")
async def stop_here(request: Request, line: str = "") -> Card | None:
    """Stop a repeat or one meal, whichever the words mean: "stop fridays", or "stop this week"."""
    if find_schedule(line) or names_series(line):
        return await repeating.stop_meant(request, line)
    if not (repeats := await repeating.visible(request)):
        return await request.run(call_off_here(line))
    may_be_repeat = not targets.repeats_meant(request.context, repeats, line).unmatched
    may_be_meal = (
        targets.days_in(request.context, line) or (await choosing.picks_meant(request, line)).candidates
    )
    if not may_be_meal:
        return await repeating.stop_meant(request, line)
    if not may_be_repeat:
        return await request.run(call_off_here(line, True))
    buttons = [
        Button("Call off one meal", call_off_here(line, True)),
        Button("Stop repeating", stop_here(f"repeating {line}")),
    ]
    return Card("That may be one meal, or the pick that repeats. Which shall I stop?", rows=[buttons])


@action("picks.invite_here", secret=True)
async def invite_here(request: Request, people: tuple[int, ...], line: str = "") -> Card | None:
    if not people:
        raise DinecastError(f"Mention whom to invite, such as {request.prefix}pick invite @person.")

    def propose(pick: Pick) -> Proposal:
        would = f"invite {mentions(people)} to {choosing.meal(request, pick)}"
        return Proposal(inviting.invite(pick.id, people), would, yes="Yes, invite them")

    return await choosing.with_pick(request, line, propose)


async def _move(request: Request, words: str, later: bool) -> Card | None:
    which, time = split_move(words)
    if find_schedule(which) or names_series(which):
        return await repeating.change_meant(request, which, time, [])
    if not (await choosing.picks_meant(request, which)).candidates and await repeating.visible(request):
        doubt = "No pick is up for that meal yet, so this would change every meal from now on."
        return await repeating.change_meant(request, which, time, [doubt])
    return await choosing.with_pick(
        request, which, lambda pick: managing.propose_move(request, pick, time, later)
    )


async def _set_budget(request: Request, words: str) -> Card | None:
    if not (found := read_outing_price(words, request.context.catalog.zone)):
        raise DinecastError("Give one price, such as cheap, treat night or about €25.")
    price, which = found
    return await choosing.with_pick(request, which, lambda pick: budgets.propose(request, pick, price))


async def _open(
    request: Request, words: str, button: Callable[[int], ActionCall], *among: Stage
) -> Card | None:
    """Do what a button on the pick's card does, which is to ask."""
    if not (found := (await choosing.picks_meant(request, words, among)).candidates):
        return await _show_status(request, words, Verb.STATUS)
    if len(found) > 1:
        return choosing.which_meal(request, [(pick, button(pick.id)) for pick in found])
    return await request.run(button(found[0].id))


async def _remind(request: Request, words: str, people: tuple[int, ...]) -> Card | None:
    which, unread = read_reminder(words)
    doubts = (
        ["I can only remind people now. I also do so by myself, an hour before the meal."] if unread else []
    )

    def propose(pick: Pick) -> Proposal:
        would = f"remind {mentions(people) or 'everyone'} of {choosing.meal(request, pick)}"
        return Proposal(inviting.remind(pick.id, people), would, doubts, yes="Yes, remind them")

    return await choosing.with_pick(request, which, propose)


async def _show_status(request: Request, words: str, verb: Verb) -> Card:
    """Say who is going to each pick of this channel, and link to the cards."""
    if not (found := (await choosing.picks_meant(request, words)).candidates):
        raise choosing.no_pick(request, words)
    labels = choosing.labels(request, found)
    links = [Link(label, status.url(pick)) for pick, label in zip(found, labels, strict=False)]
    lines = [
        f"For {choosing.meal(request, pick)}:\n{status.attendance(request.context, pick)}"
        for pick in found[:3]
        if verb is Verb.STATUS and pick.channel == request.channel.id
    ]
    text = "\n".join(lines) or "The pick's card shows how it stands, and has a button for that."
    return Card(text, rows=in_rows(links))
