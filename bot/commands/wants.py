"""`want` and `unwant`: a list of places to try."""

import re
from collections.abc import Sequence
from dataclasses import replace

from discord import Attachment, app_commands
from discord.ext import commands

from bot.cards import lists
from bot.cards.places import named
from bot.commands.maps import map_button
from bot.commands.place_lookup import complete_place, with_place
from bot.commands.uploads import answer_file, paste
from bot.framework.actions import Request, action, no_state
from bot.framework.card import ANYONE, ActionCall, Audience, Button, Card
from bot.framework.paging import page_of
from bot.framework.replies import CommandContext, Commands, answer
from bot.framework.text import mention
from core.places.place import Place, Restriction
from core.services import preferences, uploads, wants
from core.services.conversations import NumberedList
from core.services.privacy import Private
from core.spreadsheets.own_history import LARGEST_TEXT_BYTES

PAGE = 5


@commands.hybrid_command(usage="[place, map link, list or @friend]")
@app_commands.describe(
    place="A name, a map link or a list to save. Leave out to see your list, or mention a friend"
)
@app_commands.autocomplete(place=complete_place)
async def want(ctx: CommandContext, *, place: str = "") -> None:
    """Save a place that you want to try, or see the list."""
    if ctx.message.attachments and not place.strip():
        await _answer_file(ctx, ctx.message.attachments[0])
    elif friend := re.fullmatch(r"<@!?(\d{1,19})>", place.strip()):
        await answer(ctx, show(0) if int(friend[1]) == ctx.author.id else show_friends(int(friend[1]), 0))
    else:
        await answer(ctx, find_to_save(place) if place.strip() else show(0), private=True)


async def _answer_file(ctx: CommandContext, file: Attachment) -> None:
    """Take a text file as pasted, since Discord makes one of a long message."""
    if file.filename.lower().endswith((".txt", ".md")) and file.size <= LARGEST_TEXT_BYTES:
        await answer(ctx, paste(await file.read()), slow=True)
    else:
        await answer_file(ctx, file)


@commands.hybrid_command(usage="<place>")
@app_commands.describe(place="The place's name")
@app_commands.autocomplete(place=complete_place)
async def unwant(ctx: CommandContext, *, place: str) -> None:
    """Take a place off your want-to-try list."""
    await answer(ctx, find_to_remove(place), private=True)


COMMANDS: Commands = [want, unwant]


@action("wants.find_to_save")
async def find_to_save(request: Request, name: str) -> Card | None:
    if await uploads.is_list(request.context, name):
        return await request.run(paste(name.encode(errors="replace")))
    return await with_place(request, name, save, would="put {} on your want-to-try list")


async def _is_wanted(request: Request, place_id: int) -> bool:
    return place_id in (await wants.of(request.context, [request.member]))[request.member]


@action("wants.save", changes=_is_wanted)
async def save(request: Request, place_id: int) -> Card:
    place = request.context.catalog.place(place_id)
    request.effects.place = place.id
    if request.private and await _is_wanted(request, place.id):
        return Card(f"{named(place)} is on your list already.", rows=[[Button("Unsave", remove(place.id))]])
    await wants.add_all(request.context, request.member, [place.id], public=not request.private)
    return Card(
        f"{named(place)} is on your want-to-try list{await _what_follows(request, place)}.",
        rows=[[Button("Undo", remove(place.id)), Button("My list", show(0), ephemeral=True)]],
    )


async def _what_follows(request: Request, place: Place) -> str:
    """Say what saving a place does for them. A channel is not told whether they have rated or blocked it."""
    if not place.vouched_for().suggestible:
        why = "may not serve meals" if place.restriction is Restriction.NO_MEALS else "is not open to all"
        return f", but I do not suggest it, since it {'is closed' if place.closed else why}"
    if not request.private:
        return ""
    if await preferences.is_blocked(request.context, request.member, place):
        return f", but you have blocked it, so I will not suggest it. `{request.prefix}prefs` lifts blocks"
    if place.id in (await request.context.diner(request.member)).ratings:
        return ". You have rated it, so your lists leave it out"
    return ", so it will come up sooner in your lists and picks"


@action("wants.find_to_remove")
async def find_to_remove(request: Request, name: str) -> Card | None:
    return await with_place(request, name, remove, would="take {} off your want-to-try list", may_add=False)


@action("wants.remove", changes=_is_wanted)
async def remove(request: Request, place_id: int) -> Card:
    place = request.context.catalog.place(place_id)
    if request.private and not await _is_wanted(request, place.id):
        return Card(
            f"{named(place)} is not on your want-to-try list.", rows=[[Button("Save", save(place.id))]]
        )
    await wants.remove(request.context, request.member, place)
    return Card(f"{named(place)} is off your want-to-try list.", rows=[[Button("Undo", save(place.id))]])


@action("wants.show", draws_on=Private.WANTS)
async def show(request: Request, page: int) -> Card:
    own = (await wants.of(request.context, [request.member], public=not request.private))[request.member]
    empty = f"Nothing yet. Press **Save** on a place, or give `{request.prefix}want` a name, link or list."
    shown, buttons = page_of(own, page, PAGE, show)
    share = (
        [Button("Share", post(list(shown), page))]
        if shown and request.private and request.context.server
        else []
    )
    return _card(request, "" if own else empty, shown, page, [*buttons, *share])


@action("wants.post", secret=True, changes=no_state)
async def post(request: Request, shown: list[int], page: int) -> Card:
    """The one page that they were looking at, with no way for others to the rest."""
    return replace(
        _card(request, f"From {mention(request.member)}", shown, page, []), audience=Audience.CHANNEL
    )


@action("wants.show_friends", secret=True)
async def show_friends(request: Request, friend: int, page: int) -> Card:
    theirs = await wants.of_friend(request.context, request.member, friend)
    shown, buttons = page_of(theirs, page, PAGE, lambda page: show_friends(friend, page))
    whose = f"{mention(friend)}'s list" if theirs else f"{mention(friend)} has shared no places here."
    return _card(request, whose, shown, page, buttons)


def open_button(number: int, place_id: int) -> Button:
    """For an entry of any list. Whoever presses it gets the place's card with their own forecast."""
    # By its id, since that card has a button of this module's.
    return Button(str(number), ActionCall("ratings.forecast", (place_id,)), owner=ANYONE, ephemeral=True)


def _card(request: Request, line: str, shown: Sequence[int], page: int, buttons: list[Button]) -> Card:
    catalog = request.context.catalog
    items = [lists.Item(catalog.place(place)) for place in shown]
    if shown:
        numbers = dict(enumerate(shown, page * PAGE + 1))
        request.effects.listed = NumberedList(numbers, page * PAGE + 1)
        buttons = [map_button(numbers), *buttons]
    listed = lists.numbered(
        catalog, "Want to try", [line], items, open_button, first=page * PAGE + 1, at=request.now
    )
    return Card(panel=listed, rows=[buttons])
