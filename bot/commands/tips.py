"""`tip` and `untip`: a line about a place for friends, and changing or withdrawing it."""

import asyncio

from discord import app_commands
from discord.ext import commands

from bot.cards.places import named
from bot.cards.visits import tip_line
from bot.commands.place_lookup import complete_place, with_place
from bot.framework.actions import Request, action
from bot.framework.card import Button, Card, Form
from bot.framework.replies import CommandContext, Commands, answer
from bot.framework.text import escape
from core.diner import Tip
from core.errors import DinecastError
from core.language.stars import MAX_WORDS
from core.language.tips import read_tip
from core.places.place import Place
from core.services import friendships, privacy, tips

WORDS = Form("A tip for your friends", "What should they know?", "Ask for the corner table", MAX_WORDS)


@commands.hybrid_command(usage="<place> | <words>")
@app_commands.describe(place="The place's name", words="Leave out to see, change or withdraw your tip")
@app_commands.autocomplete(place=complete_place)
async def tip(ctx: CommandContext, *, place: str, words: str | None = None) -> None:
    """Give your friends a line about a place, such as what to order."""
    await answer(ctx, read(place, words), private=True)


@commands.hybrid_command(usage="<place>")
@app_commands.describe(place="The place's name")
@app_commands.autocomplete(place=complete_place)
async def untip(ctx: CommandContext, *, place: str) -> None:
    """Withdraw your tip on a place."""
    await answer(ctx, find_to_withdraw(place), private=True)


COMMANDS: Commands = [tip, untip]
WOULD_WITHDRAW = "withdraw your tip on {}"


@action("tips.read", secret=True)
async def read(request: Request, line: str, words: str | None) -> Card | None:
    said = await asyncio.to_thread(read_tip, request.context.catalog, line, words)
    if not (given := said.words):
        return await with_place(request, said.name, show)
    doubts = ["With no | before it, I am not sure where the tip begins."] if said.is_guess else []
    return await with_place(
        request, said.name, lambda place: give(place, given), would=would(given), doubts=doubts
    )


def would(words: str) -> str:
    """Return what giving this tip does, as `with_place` takes it."""
    return f"give your friends “{escape(words, MAX_WORDS)}” as your tip on {{}}"


async def _own_tip(request: Request, place_id: int, *_: object) -> Tip | None:
    return await tips.own(request.context, request.member, request.context.catalog.place(place_id))


@action("tips.give", secret=True, changes=_own_tip)
async def give(request: Request, place_id: int, words: str) -> Card:
    place, before = request.context.catalog.place(place_id), await _own_tip(request, place_id)
    given = await tips.give(request.context, request.member, place, words, public=not request.private)
    request.effects.place = place.id
    replaces = ", in place of your last" if before and request.private else ""
    text = f"Saved your tip on {named(place)}{replaces}.\n{tip_line(given, MAX_WORDS)}"
    buttons = [Button("Undo", put_back(place.id, before)), *buttons_for(place, given)]
    return Card(f"{text}\n-# {await _who_sees_it(request)}", rows=[buttons])


@action("tips.write", private=True, form=WORDS, changes=_own_tip)
async def write(request: Request, place_id: int) -> Card | None:
    return await request.run(give(place_id, request.typed))


@action("tips.show")
async def show(request: Request, place_id: int) -> Card:
    """A channel is not told whether they have a tip that it may not see."""
    place, member = request.context.catalog.place(place_id), request.member
    request.effects.place, own = place.id, await _own_tip(request, place.id)
    if not request.private:
        seen = await tips.seen_by(request.context, [member], private=False, places=[place.id])
        own = next((each for each in seen.get(place.id, []) if each.member == member), None)
    if own:
        return Card(
            f"Your tip on {named(place)}:\n{tip_line(own, MAX_WORDS)}", rows=[buttons_for(place, own)]
        )
    mine = [] if request.private else [Button("My tip", show(place.id), ephemeral=True)]
    text = f"What should your friends know about {named(place)}? A dish, a table, a time to go."
    return Card(text, rows=[[*buttons_for(place, None), *mine]])


@action("tips.find_to_withdraw")
async def find_to_withdraw(request: Request, name: str) -> Card | None:
    return await with_place(request, name, withdraw, would=WOULD_WITHDRAW, may_add=False)


@action("tips.withdraw", changes=_own_tip)
async def withdraw(request: Request, place_id: int) -> Card:
    """A channel is not told whether they had one."""
    place, before = request.context.catalog.place(place_id), await _own_tip(request, place_id)
    if request.private and not before:
        raise DinecastError(f"You have no tip on {place.name}.")
    await tips.put(request.context, request.member, place, None)
    text = f"You have no tip on {named(place)} now."
    return Card(text, rows=[[Button("Undo", put_back(place.id, before))]])


@action("tips.put_back", secret=True, changes=_own_tip)
async def put_back(request: Request, place_id: int, earlier: Tip | None) -> Card:
    place = request.context.catalog.place(place_id)
    await tips.put(request.context, request.member, place, earlier)
    return Card(f"Undone: your tip on {named(place)} is as it was before.")


def buttons_for(place: Place, own: Tip | None) -> list[Button]:
    """Return what a member can do about their tip on a place."""
    change = Button("Change my tip" if own else "Write a tip", write(place.id), ephemeral=True)
    return [change, Button("Withdraw my tip", withdraw(place.id))] if own else [change]


def from_note(place_id: int, note: str | None) -> list[Button]:
    """Return the button that gives a note to friends, if there is a note."""
    return [Button("Make it a tip for friends", give(place_id, note), ephemeral=True)] if note else []


async def _who_sees_it(request: Request) -> str:
    context = request.context
    if request.private and not (await friendships.of(context, request.member)).accepted:
        return f"It is for your friends, and you have none yet. Add one with `{request.prefix}friend add`."
    if not request.private or (context.server and await privacy.shares(context, request.member)):
        return "It shows on your friends' cards, lists and picks, also in this server's channels."
    return "Only your friends see it, on their cards and lists."
