"""`want` and `unwant`: a list of places to try."""

import re

from discord import Attachment, app_commands
from discord.ext import commands

from bot.cards.places import named
from bot.commands import record
from bot.commands.place_lookup import complete_place, with_place
from bot.commands.uploads import answer_file, paste
from bot.framework.actions import Request, action
from bot.framework.card import Button, Card
from bot.framework.replies import CommandContext, Commands, answer
from core.places.place import Place, Restriction
from core.services import preferences, uploads, wants
from core.spreadsheets.own_history import LARGEST_TEXT_BYTES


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
        await answer(ctx, record.show_wants_of(int(friend[1]), 0))
    else:
        await answer(ctx, find_to_save(place) if place.strip() else record.show_wants(0), private=True)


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
        rows=[[Button("Undo", remove(place.id)), Button("My list", record.show_wants(0), ephemeral=True)]],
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
