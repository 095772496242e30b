"""Setting up, stopping and resuming a pick that repeats."""

from discord import ButtonStyle

from bot.commands.picks import managing
from bot.commands.picks.cards import news
from bot.framework.actions import Request, action
from bot.framework.card import ANYONE, Audience, Button, Card, Entry, panel
from bot.framework.text import mention
from core.errors import DinecastError
from core.picks import organising, repeating
from core.picks.organising import Plan
from core.picks.schedule import Repeat, Schedule
from core.picks.state import UNDER_WAY


async def set_up(request: Request, schedule: Schedule, plan: Plan) -> Card:
    repeat = await repeating.set_up(request.context, request.member, request.channel.id, schedule, plan)
    return _running(request, repeat)


@action("picks.show_repeats")
async def show_all(request: Request) -> Card:
    found = await _visible(request)
    entries = [Entry(f"{n}. {news.repeating(request.context, one)}") for n, one in enumerate(found, 1)]
    stops = [Button(f"Stop {n}", stop(one.id), owner=ANYONE) for n, one in enumerate(found, 1)]
    resumes = [
        Button(f"Resume {n}", resume(one.id), owner=ANYONE)
        for n, one in enumerate(found, 1)
        if not one.opens_at
    ]
    hint = None if found else f"None yet. Set one up like this: `{request.prefix}pick every friday lunch`"
    return Card(panel=panel("Repeating picks", hint, entries=entries), rows=[stops, resumes])


@action("picks.stop_repeat_here")
async def stop_here(request: Request) -> Card | None:
    """Where a pick is under way as well, either may be meant."""
    found = await _visible(request)
    under_way = await organising.current(request.context, request.channel.id, request.member, *UNDER_WAY)
    if not (found or under_way):
        raise DinecastError("No pick repeats here, and none is under way.")
    if not found:
        return await request.run(managing.call_off_here())
    then = stop(found[0].id) if len(found) == 1 else show_all()
    if not under_way:
        return await request.run(then)
    buttons = [Button("Call off one meal", managing.call_off_here()), Button("Stop repeating", then)]
    return Card("A pick is under way, and one repeats. Which shall I stop?", rows=[buttons])


@action("picks.stop_repeat")
async def stop(request: Request, repeat_id: int) -> Card:
    repeat = await repeating.stop(request.context, repeat_id, request.member, admin=request.is_admin)
    text = f"{mention(request.member)} stopped the pick {news.schedule(repeat)}. One that is up carries on."
    return Card(text, audience=Audience.CHANNEL)


@action("picks.resume_repeat")
async def resume(request: Request, repeat_id: int) -> Card:
    return _running(request, await repeating.resume(request.context, repeat_id))


def paused_buttons(repeat_id: int) -> list[Button]:
    return [
        Button("Resume", resume(repeat_id), ButtonStyle.success),
        Button("Stop repeating", stop(repeat_id)),
    ]


def _running(request: Request, repeat: Repeat) -> Card:
    assert repeat.opens_at
    request.bot.scheduler.wake_by(repeat.opens_at)
    text = f"{news.repeating(request.context, repeat)} It pauses if nobody joins twice running."
    button = Button("Stop repeating", stop(repeat.id), owner=ANYONE)
    return Card(text, rows=[[button]], audience=Audience.CHANNEL)


async def _visible(request: Request) -> list[Repeat]:
    elsewhere = request.member if request.private else None
    return await repeating.visible(request.context, request.channel.id, elsewhere)
