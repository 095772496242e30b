"""What a pick's organiser does with it, and the list of past outings."""

from collections.abc import Callable, Sequence

from discord import ButtonStyle

from bot.cards.requests import parts
from bot.commands.picks import voting
from bot.commands.picks.cards import news
from bot.commands.picks.cards.status import name, url, when
from bot.framework.actions import Request, action
from bot.framework.card import ActionCall, Audience, Button, Card, Entry, Link, in_rows, panel
from bot.framework.confirming import dismiss
from bot.framework.paging import page_of
from bot.framework.text import counted, dotted
from core.errors import DinecastError
from core.language.time_words import TIME_WORDS
from core.language.times import day_named, split_move
from core.picks import organising, suitability
from core.picks.state import UNDER_WAY, Pick, Stage

OUTINGS_A_PAGE, MAX_CHOICES = 6, 14


async def current(request: Request, which: str = "") -> list[Pick]:
    """`which` may name the meal's day."""
    day = day_named(which, request.now.astimezone(request.context.catalog.zone))
    found = await organising.current(request.context, request.channel.id, request.member, *UNDER_WAY, on=day)
    if not found and day:
        raise DinecastError(f"No pick here is for {day:%A} {day.day} {day:%B}.")
    if not found:
        raise DinecastError(f"No pick is under way here. Start one with {request.prefix}pick.")
    return found


async def with_pick(
    request: Request, found: Sequence[Pick], then: Callable[[int], ActionCall]
) -> Card | None:
    """Run `then` on the only one of these picks, or else ask which is meant."""
    if len(found) == 1:
        return await request.run(then(found[0].id))
    buttons = [Button(label, then(pick.id)) for pick, label in _labelled(request, found)]
    return Card("Which meal?", rows=in_rows([*buttons, Button("None of these", dismiss())]))


async def point_to_cards(request: Request) -> Card:
    links = [Link(label, url(pick)) for pick, label in _labelled(request, await current(request))]
    return Card("The pick's card shows how it stands, and has a button for that.", rows=in_rows(links))


def _labelled(request: Request, found: Sequence[Pick]) -> list[tuple[Pick, str]]:
    """What another channel's pick is about is not for this one to see."""
    context, labels = request.context, []
    for pick in found[:MAX_CHOICES]:
        asked = parts(context.catalog, pick.filters).values()
        about = context.any_place(pick.place).name if pick.place else next(iter(asked), None)
        labels.append(dotted([when(context, pick), about if pick.channel == request.channel.id else None]))
    numbered = len(set(labels)) < len(labels)  # then the earlier card has the lower number
    return [(found[at], f"{at + 1}. " * numbered + label) for at, label in enumerate(labels)]


@action("picks.hurry")
async def end_stage(request: Request, pick_id: int, stage: Stage) -> None:
    await organising.end_stage(request.context, pick_id, stage, request.member, admin=request.is_admin)
    await request.bot.show_pick(pick_id)
    await voting.show(request, pick_id)


async def move_here(request: Request, line: str) -> Card | None:
    """`line` begins with its verb."""
    which, time = split_move(" ".join(line.split()[1:]))
    if not line.lower().startswith("move") and TIME_WORDS.fullmatch(f"in {time.removeprefix('by ')}"):
        time += " later"  # "postpone 30 min"
    return await with_pick(request, await current(request, which), lambda pick_id: move(pick_id, time))


@action("picks.move")
async def move(request: Request, pick_id: int, time: str) -> Card | None:
    if not time:
        raise DinecastError(f"Give the new time, such as {request.prefix}pick move 8pm.")
    moved = await organising.move(request.context, pick_id, request.member, time, admin=request.is_admin)
    await request.bot.show_pick(pick_id)
    return Card(f"Moved to {when(request.context, moved)}.") if request.interaction else None


@action("picks.choose_again")
async def choose_again(request: Request, pick_id: int, confirmed: bool = False) -> Card | None:
    """It asks first, unless the winner has closed or will be shut."""
    context = request.context
    pick = await organising.managed(context, pick_id, request.member, admin=request.is_admin)
    if pick.place and not (confirmed or suitability.winner_in_doubt(context, pick)):
        text = f"Give up **{name(context, pick.place)}** and open the vote again? All other votes stand."
        yes = Button("Yes, choose again", choose_again(pick_id, True), ButtonStyle.primary)
        return Card(text, rows=[[yes, Button("Keep it", dismiss())]], audience=Audience.PRIVATE)
    await organising.choose_again(context, pick_id, request.member, admin=request.is_admin)
    await request.bot.show_pick(pick_id)
    return Card("The vote is open again.") if confirmed else None


@action("picks.call_off_here")
async def call_off_here(request: Request, line: str = "") -> Card | None:
    return await with_pick(request, await current(request, line), confirm_call_off)


@action("picks.cancel")
async def confirm_call_off(request: Request, pick_id: int) -> Card:
    pick = await organising.managed(request.context, pick_id, request.member, admin=request.is_admin)
    text = (
        f"Call off the meal on {when(request.context, pick)}? I will tell everyone "
        f"({counted(len(pick.going), 'is', 'are')} going). For another time, use `{request.prefix}pick move`."
    )
    buttons = [
        Button("Yes, call it off", call_off(pick_id), ButtonStyle.danger),
        Button("Keep it", dismiss()),
    ]
    return Card(text, rows=[buttons], audience=Audience.PRIVATE)


@action("picks.call_off")
async def call_off(request: Request, pick_id: int) -> Card:
    await organising.call_off(request.context, pick_id, request.member, admin=request.is_admin)
    await request.bot.show_pick(pick_id)
    return Card("It is called off.")


@action("picks.show_history")
async def show_history(request: Request, page: int) -> Card:
    """Another channel's outings are shown only to someone who went, and only in private."""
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
