"""What a pick's organiser does with it, and the list of past outings."""

from dataclasses import replace
from datetime import datetime

from bot.commands.picks import choosing, days, voting
from bot.commands.picks.cards import news
from bot.commands.picks.cards.status import name, when
from bot.commands.picks.messages import PickMessages
from bot.framework.actions import Request, action, no_state
from bot.framework.card import Audience, Button, Card, Entry, panel
from bot.framework.confirming import Proposal, ask
from bot.framework.paging import page_of
from bot.framework.text import counted, day_and_time
from core.errors import DinecastError
from core.language.availability import choices_named
from core.language.meal_times import amended_time
from core.language.time_words import TIME_WORDS
from core.language.times import read_move
from core.picks import organising, stages, suitability, targets
from core.picks.state import Pick, Stage

OUTINGS_A_PAGE = 6


async def _meal(request: Request, pick_id: int, *_: object) -> object:
    """Read what a question about a pick has shown of it."""
    pick = await stages.load(request.context, pick_id)
    return pick.meal_at, pick.place


@action("picks.hurry", changes=no_state)
async def end_stage(request: Request, pick_id: int, stage: Stage) -> None:
    pick = await organising.end_stage(request.context, pick_id, stage, request.member, admin=request.is_admin)
    await PickMessages.of(request).show(pick_id)
    await voting.show(request, pick)


def propose_move(request: Request, pick: Pick, time: str, later: bool) -> Proposal:
    if not time:
        raise DinecastError(f"Give the new time, such as {request.prefix}pick move 8pm.")
    if pick.stage is Stage.SCHEDULING:
        return (
            _propose_day(request, pick, time, later)
            if targets.days_in(request.context, time)
            else days.propose_time(request, pick, time, later)
        )
    zone = request.context.catalog.zone
    meal_at = read_move(time, pick.meal_at.astimezone(zone), request.now.astimezone(zone), later=later)
    would = f"move {choosing.meal(request, pick)} to **{day_and_time(meal_at)}**"
    today = request.now.astimezone(zone).date()
    may_be_next_week = meal_at.date() == today < pick.meal_at.astimezone(zone).date() and any(
        found["weekday"] for found in TIME_WORDS.finditer(time)
    )
    doubts = [f"Today is {today:%A}. For next week's, say postpone."] if may_be_next_week else []
    return Proposal(move_to(pick.id, meal_at), would, doubts, yes="Yes, move it")


def _propose_day(request: Request, pick: Pick, time: str, later: bool) -> Proposal:
    """Propose the day that is named, in place of a vote on it."""
    zone = request.context.catalog.zone
    choices, now = [at.astimezone(zone) for at in pick.days], request.now.astimezone(zone)
    named = choices_named(time, choices, now)
    if len({choices[position].date() for position in named}) > 1:
        raise DinecastError("That is several of the days. Name one, or leave it to the vote.")
    if named:
        day = choices[min(named)]
        meal_at = read_move(amended_time(time, f"{day:%Y-%m-%d}"), day, now)
    else:
        meal_at = read_move(time, choices[-1], now, later=later)
    would = f"set the meal for **{day_and_time(meal_at)}**"
    return Proposal(move_to(pick.id, meal_at), would, ["That ends the vote on the day."], yes="Yes, set it")


@action("picks.move")
async def move(request: Request, pick_id: int, time: str) -> Card | None:
    pick = await stages.load(request.context, pick_id)
    return await request.run(propose_move(request, pick, time, later=False).call)


@action("picks.move_to", changes=_meal)
async def move_to(request: Request, pick_id: int, meal_at: datetime) -> Card | None:
    before = await stages.load(request.context, pick_id)
    request.effects.undo = None if before.stage is Stage.SCHEDULING else move_to(pick_id, before.meal_at)
    moved = await organising.move(request.context, pick_id, request.member, meal_at, admin=request.is_admin)
    await PickMessages.of(request).show(pick_id)
    return Card(f"Moved to {when(request.context, moved)}.") if request.interaction else None


@action("picks.choose_again", changes=_meal)
async def choose_again(
    request: Request, pick_id: int, confirmed: bool = False, full: bool = False
) -> Card | None:
    """Reopen the vote. It asks why first, unless the winner has closed or will be shut."""
    context = request.context
    pick = await organising.managed(context, pick_id, request.member, admin=request.is_admin)
    is_plain = suitability.winner_in_doubt(context, pick) and not (request.spoken or request.only_shows)
    if pick.place and not (confirmed or is_plain):
        would = f"give up **{name(context, pick.place)}** and open the vote again"
        no_table = Button("Yes, it is fully booked", choose_again(pick_id, True, True))
        proposal = Proposal(
            choose_again(pick_id, True),
            would,
            ["All other votes would stand."],
            [no_table],
            "Yes, choose again",
        )
        return replace(ask(proposal), audience=Audience.PRIVATE)
    await organising.choose_again(context, pick_id, request.member, full=full, admin=request.is_admin)
    await PickMessages.of(request).show(pick_id)
    return Card("The vote is open again.") if confirmed else None


@action("picks.cancel")
async def confirm_call_off(request: Request, pick_id: int) -> Card:
    pick = await organising.managed(request.context, pick_id, request.member, admin=request.is_admin)
    going = counted(len(pick.going), "is", "are") if pick.going else "Nobody is"
    told = f"{going} going, and I would tell everyone. For another time, use `{request.prefix}pick move`."
    proposal = Proposal(
        call_off(pick_id), f"call off {choosing.meal(request, pick)}", [told], yes="Yes, call it off"
    )
    return replace(ask(proposal), audience=Audience.PRIVATE)


@action("picks.call_off", changes=_meal)
async def call_off(request: Request, pick_id: int) -> Card:
    await organising.call_off(request.context, pick_id, request.member, admin=request.is_admin)
    await PickMessages.of(request).show(pick_id)
    return Card("It is called off.")


@action("picks.show_history")
async def show_history(request: Request, page: int) -> Card:
    """List past outings. Another channel's are shown only to someone who went, and only in private."""
    member = request.member if request.private else None
    outings = await organising.history(
        request.context, request.channel.id, member, (page + 1) * OUTINGS_A_PAGE + 1
    )
    shown, buttons = page_of(outings, page, OUTINGS_A_PAGE, show_history)
    entries = [Entry(news.outing(request.context, pick)) for pick in shown]
    empty = (
        None if outings else f"No pick has ended at a place here yet. Start one with `{request.prefix}pick`."
    )
    return Card(panel=panel("Your outings", empty, entries=entries), rows=[buttons])
