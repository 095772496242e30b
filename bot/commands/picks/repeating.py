"""Setting up, changing, skipping, stopping and resuming a pick that repeats."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from discord import ButtonStyle

from bot.commands.picks import choosing
from bot.commands.picks.cards import news
from bot.framework.actions import Request, action, no_state
from bot.framework.card import ANYONE, Audience, Button, Card, Entry, in_rows, panel
from bot.framework.confirming import Proposal, act_or_ask, dismiss
from bot.framework.text import listed, mention
from core.errors import DinecastError
from core.language.schedules import read_change
from core.picks import repeating, targets
from core.picks.organising import Plan
from core.picks.schedule import Repeat, Schedule
from core.picks.targets import Meant


async def _rule(request: Request, repeat_id: int, *_: object) -> object:
    repeat = await repeating.load(request.context, repeat_id)
    return repeat.schedule, repeat.is_over


@action("picks.set_up_repeat", secret=True, changes=no_state)
async def set_up(request: Request, schedule: Schedule, plan: Plan) -> Card:
    repeat = await repeating.set_up(request.context, request.member, request.channel.id, schedule, plan)
    return _running(request, repeat)


@action("picks.show_repeats")
async def show_all(request: Request) -> Card:
    found = await visible(request)
    entries = [Entry(f"{n}. {news.repeating(request.context, one)}") for n, one in enumerate(found, 1)]
    stops = [Button(f"Stop {n}", stop(one.id), owner=ANYONE) for n, one in enumerate(found, 1)]
    resumes = [
        Button(f"Resume {n}", resume(one.id), owner=ANYONE)
        for n, one in enumerate(found, 1)
        if not one.opens_at
    ]
    hint = None if found else f"None yet. Set one up like this: `{request.prefix}pick every friday lunch`"
    return Card(panel=panel("Repeating picks", hint, entries=entries), rows=[stops, resumes])


async def stop_meant(request: Request, words: str) -> Card | None:
    meant = await _repeats_meant(request, words)
    offers = [
        (repeat, Proposal(stop(repeat.id), f"stop {_named(repeat)}", yes="Yes, stop it"))
        for repeat in meant.candidates
    ]
    return await _act_or_ask(request, offers, choosing.unmatched(meant.unmatched))


async def change_meant(request: Request, words: str, time: str, doubts: Sequence[str]) -> Card | None:
    meant, offers = await _repeats_meant(request, words), []
    for repeat in meant.candidates:
        schedule = read_change(time, repeat.schedule)
        would = f"change {_named(repeat)} to **{news.schedule(schedule)}**"
        offers.append((repeat, Proposal(change(repeat.id, schedule), would, yes="Yes, change it")))
    return await _act_or_ask(request, offers, [*choosing.unmatched(meant.unmatched), *doubts])


async def skip_meant(
    request: Request, meant: Meant[tuple[Repeat, tuple[date, ...]]], doubts: Sequence[str]
) -> Card | None:
    offers = [
        (
            repeat,
            Proposal(skip(repeat.id, days), f"skip {_days(days)} for {_named(repeat)}", yes="Yes, skip it"),
        )
        for repeat, days in meant.candidates
    ]
    return await _act_or_ask(request, offers, [*choosing.unmatched(meant.unmatched), *doubts])


@action("picks.stop_repeat", changes=_rule)
async def stop(request: Request, repeat_id: int) -> Card:
    repeat = await repeating.stop(request.context, repeat_id, request.member, admin=request.is_admin)
    text = f"{mention(request.member)} stopped {_named(repeat)}. One that is up carries on."
    return Card(text, rows=[[Button("Undo", undo_stop(repeat_id))]], audience=Audience.CHANNEL)


@action("picks.undo_stop_repeat", changes=_rule)
async def undo_stop(request: Request, repeat_id: int) -> Card:
    repeat = await repeating.undo_stop(request.context, repeat_id, request.member, admin=request.is_admin)
    return replace(_running(request, repeat), audience=Audience.SAME)


@action("picks.resume_repeat", changes=_rule)
async def resume(request: Request, repeat_id: int) -> Card:
    return _running(request, await repeating.resume(request.context, repeat_id))


@action("picks.skip_meals", changes=_rule)
async def skip(request: Request, repeat_id: int, days: tuple[date, ...], skips: bool = True) -> Card:
    repeat = await repeating.skip(
        request.context, repeat_id, request.member, days, skips, admin=request.is_admin
    )
    if not skips:
        return replace(_running(request, repeat), audience=Audience.SAME)
    undo = Button("Undo", skip(repeat_id, days, False))
    return _changed(request, repeat, f"skipped {_days(days)}", undo)


@action("picks.change_repeat", changes=_rule)
async def change(request: Request, repeat_id: int, schedule: Schedule) -> Card:
    before = await repeating.load(request.context, repeat_id)
    repeat = await repeating.change(
        request.context, repeat_id, request.member, schedule, admin=request.is_admin
    )
    return _changed(
        request, repeat, f"changed {_named(before)}", Button("Undo", change(repeat_id, before.schedule))
    )


def skip_buttons(meals: Sequence[tuple[Repeat, tuple[date, ...]]]) -> list[Button]:
    return [
        Button(
            f"Skip {listed(list(map(news.day, days)), 2)}, {repeat.schedule.time_of_day:%H:%M}",
            skip(repeat.id, days),
        )
        for repeat, days in meals
    ]


def paused_buttons(repeat_id: int) -> list[Button]:
    return [
        Button("Resume", resume(repeat_id), ButtonStyle.success),
        Button("Stop repeating", stop(repeat_id)),
    ]


async def visible(request: Request) -> list[Repeat]:
    elsewhere = request.member if request.private else None
    return await repeating.visible(request.context, request.channel.id, elsewhere)


async def _repeats_meant(request: Request, words: str) -> Meant[Repeat]:
    if not (found := await visible(request)):
        raise DinecastError(
            f"No pick repeats here. Set one up like this: {request.prefix}pick every friday lunch"
        )
    return targets.repeats_meant(request.context, found, words)


async def _act_or_ask(
    request: Request, offers: Sequence[tuple[Repeat, Proposal]], doubts: Sequence[str]
) -> Card | None:
    if len(offers) == 1:
        return await act_or_ask(request, replace(offers[0][1], doubts=doubts))
    buttons = [Button(news.schedule(repeat.schedule), proposal.call) for repeat, proposal in offers]
    text = "\n".join([*doubts, "Which repeating pick?"])
    return Card(text, rows=in_rows([*buttons, Button("None of these", dismiss())], 2))


def _running(request: Request, repeat: Repeat) -> Card:
    text = news.repeating(request.context, repeat)
    if repeat.opens_at is None:
        return Card(text, audience=Audience.CHANNEL)
    request.bot.scheduler.wake_by(repeat.opens_at)
    button = Button("Stop repeating", stop(repeat.id), owner=ANYONE)
    return Card(
        f"{text} It pauses if nobody joins twice running.", rows=[[button]], audience=Audience.CHANNEL
    )


def _changed(request: Request, repeat: Repeat, did: str, undo: Button) -> Card:
    if repeat.opens_at:
        request.bot.scheduler.wake_by(repeat.opens_at)
    text = f"{mention(request.member)} {did}.\n{news.repeating(request.context, repeat)}"
    return Card(text, rows=[[undo]], audience=Audience.CHANNEL)


def _named(repeat: Repeat) -> str:
    return f"the pick {news.schedule(repeat.schedule)}"


def _days(days: Sequence[date]) -> str:
    return listed([f"**{news.day(day)}**" for day in days], 7)
