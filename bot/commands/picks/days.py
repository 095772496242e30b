"""The vote on the day: marking days, by a press or in words, and changing their time."""

from collections.abc import Collection
from datetime import datetime

from bot.commands.picks.cards.status import day_labels
from bot.commands.picks.messages import PickMessages
from bot.framework.actions import Request, action, no_state
from bot.framework.card import Card
from bot.framework.confirming import Proposal
from bot.framework.text import listed, mention
from core.language.availability import Availability
from core.language.times import read_move
from core.picks import attending, days, organising, stages
from core.picks.state import Pick


@action("picks.toggle_day", changes=no_state)
async def toggle_day(request: Request, pick_id: int, day: int) -> None:
    pick = await attending.toggle_day(request.context, pick_id, request.member, day)
    PickMessages.of(request).show_soon(pick_id, pick)


def propose_marks(request: Request, pick: Pick, said: Availability) -> Proposal:
    marks = said.applied_to(pick.marked_by(request.member), len(pick.days))
    marks = marks.intersection(days.still_open(pick, request.now))
    would = f"note that you can make {_named(request, pick, marks)}"
    return Proposal(mark_days(pick.id, sorted(marks)), would, yes="Yes, note it")


@action("picks.mark_days", changes=no_state)
async def mark_days(request: Request, pick_id: int, marks: list[int]) -> Card:
    before = (await stages.load(request.context, pick_id)).marked_by(request.member)
    pick = await attending.set_days(request.context, pick_id, request.member, marks)
    PickMessages.of(request).show_soon(pick_id, pick)
    request.effects.undo = mark_days(pick_id, sorted(before))
    return Card(
        f"{mention(request.member)} can make {_named(request, pick, pick.marked_by(request.member))}."
    )


def propose_time(request: Request, pick: Pick, time: str, later: bool) -> Proposal:
    """Propose another time of day for each of the days."""
    zone = request.context.catalog.zone
    now, coming = request.now.astimezone(zone), days.still_open(pick, request.now)
    times = tuple(
        read_move(time, at.astimezone(zone), now, later=later) if day in coming else at
        for day, at in enumerate(pick.days)
    )
    would = f"make it **{times[-1]:%H:%M}**, whichever day wins"
    return Proposal(retime(pick.id, times), would, yes="Yes, move it")


@action("picks.retime", changes=no_state)
async def retime(request: Request, pick_id: int, times: tuple[datetime, ...]) -> Card | None:
    request.effects.undo = retime(pick_id, (await stages.load(request.context, pick_id)).days)
    await organising.retime(request.context, pick_id, request.member, times, admin=request.is_admin)
    await PickMessages.of(request).show(pick_id)
    return Card("The time has changed.") if request.interaction else None


def _named(request: Request, pick: Pick, marks: Collection[int]) -> str:
    labels = day_labels(request.context, pick)
    others = set(days.still_open(pick, request.now)).difference(marks)
    if not (marks and others):
        return f"**{'any' if marks else 'none'} of the days**"
    all_but = len(marks) > 2 * len(others)
    named = listed([f"**{labels[day]}**" for day in sorted(others if all_but else marks)], days.MAX_DAYS)
    return f"any day but {named}" if all_but else named
