"""`start`, `prefs` and `never`: a member's first minute, and their limits."""

from discord import ButtonStyle, app_commands
from discord.ext import commands

from bot.actions import Ask, action, secret_action
from bot.cogs import friends, lists, ratings
from bot.cogs.finding import complete_place, find, with_place
from bot.cogs.options import as_line, keyed
from bot.cogs.paging import page_of
from bot.replies import Commands, Context, answer, withdraw
from bot.views import preferences as views
from bot.views.card import ANYONE, Audience, Button, Card, Menu, embed
from bot.views.places import credit, facts
from bot.views.text import counted, plain
from core.club import advice
from core.phrases.preferences import read_preferences
from core.places.search import Fit
from core.store import members

ENOUGH_RATED, ENOUGH_ASKED = 5, 12


@commands.hybrid_command()
async def start(ctx: Context) -> None:
    """Set yourself up in a minute: your limits, your cuisines and a few ratings."""
    await answer(ctx, welcome(), private=True)


@commands.hybrid_command(usage="[diet:…] [budget:…] [cuisines:…] [within:…]")
@app_commands.describe(
    diet="Such as vegetarian, or none",
    budget="The most that you pay: 1 to 4, $ to $$$$, or none",
    cuisines="Those that you like, with commas between, or none",
    within="How far from the centre you will go, such as 3km, or none",
)
async def prefs(
    ctx: Context,
    *,
    diet: str | None = None,
    budget: str | None = None,
    cuisines: str | None = None,
    within: str | None = None,
) -> None:
    """See or change your diet, budget and cuisines, privately."""
    if line := as_line(keyed(ctx, "diet", diet), budget=budget, cuisines=cuisines, within=within).strip():
        await withdraw(ctx)
        await answer(ctx, change(line), private=True)
    else:
        await answer(ctx, panel(False), private=True)


@commands.hybrid_command(usage="<place>")
@app_commands.describe(place="The place's name")
@app_commands.autocomplete(place=complete_place)
async def never(ctx: Context, *, place: str) -> None:
    """Keep a place out of your lists, and out of every pick that you are in."""
    await withdraw(ctx)
    await answer(ctx, find_to_block(place), private=True)


COMMANDS: Commands = [start, prefs, never]


@action
async def welcome(ask: Ask) -> Card:
    begin = Button("Set up my taste", panel(True), ButtonStyle.primary, ANYONE)
    return Card(embed=views.notice(ask.prefix), rows=[[begin]])


@action
async def panel(ask: Ask, first_time: bool) -> Card:
    own = (await members.preferences(ask.table.db, [ask.member]))[ask.member]
    menus = [
        Menu(placeholder, choices, choose(key, first_time), several)
        for key, placeholder, choices, several in views.menus(ask.table.scene, own)
        if choices
    ]
    onward = Button("Next: rate a few places", quiz(0, []), ButtonStyle.primary)
    buttons = [onward] if first_time else [Button("Blocked places", show_blocks(0))]
    return Card(embed=views.summary(own), rows=[*menus, buttons], audience=Audience.PRIVATE)


@action
async def choose(ask: Ask, key: str, first_time: bool) -> Card | None:
    await _save(ask, f"{key}:{','.join(ask.chosen) or 'none'}")
    return await panel(first_time).run(ask)


@secret_action
async def change(ask: Ask, line: str) -> Card | None:
    await _save(ask, line)
    if ask.private:
        return await panel(False).run(ask)
    return Card("Your preferences are saved.", rows=[[Button("Show", panel(False))]])


@action
async def quiz(ask: Ask, rated: int, skipped: list[int]) -> Card | None:
    enough = rated >= ENOUGH_RATED or rated + len(skipped) >= ENOUGH_ASKED
    place = None if enough else await advice.worth_asking(ask.table, ask.member, skipped)
    if place is None:
        return await finish().run(ask)
    shown = embed(
        f"Have you been to {plain(place.name)}?",
        facts(ask.table.scene, place, ask.now),
        place.address and plain(place.address),
        f"*{rated} of {ENOUGH_RATED} rated*",
        footer=credit([place]),
    )
    stars = ratings.star_buttons(lambda stars: quiz_answer(place.id, stars, rated, skipped))
    onward = [Button("Haven't been", quiz(rated, [*skipped, place.id])), Button("That's enough", finish())]
    return Card(embed=shown, rows=[stars, onward], audience=Audience.PRIVATE)


@action
async def quiz_answer(ask: Ask, place_id: int, stars: float, rated: int, skipped: list[int]) -> Card | None:
    await advice.rate(ask.table, ask.member, place_id, stars)
    return await quiz(rated + 1, skipped).run(ask)


@action
async def finish(ask: Ask) -> Card:
    buttons = [Button("Show my list", lists.show("", 0), ButtonStyle.primary)]
    if ask.table.server:
        buttons.append(Button("Start a circle of friends", friends.open_circle()))
    shown = embed(
        "You're all set",
        "Every rating counts at once. Add your favourites with `/rate`, or a whole spreadsheet with "
        "`/mydata import`, and settle the next meal with `/pick`.",
    )
    return Card(embed=shown, rows=[buttons], audience=Audience.PRIVATE)


@secret_action
async def find_to_block(ask: Ask, name: str) -> Card | None:
    if not ask.private and not (await find(ask, name)).only(Fit.TYPO):
        return Card(audience=Audience.PRIVATE)  # the question, or the error, would repeat the name in public
    return await with_place(ask, name, block)


@secret_action
async def block(ask: Ask, place_id: int) -> Card:
    place = ask.table.scene.place(place_id)
    await members.block(ask.table.db, ask.member, place.id, ask.now)
    name = f"**{plain(place.name)}**" if ask.private else "that place"
    return Card(f"Blocked: I will never suggest {name} to you.", rows=[[Button("Undo", unblock(place.id))]])


@secret_action
async def unblock(ask: Ask, place_id: int) -> Card:
    await members.unblock(ask.table.db, ask.member, place_id)
    return Card("Unblocked: I may suggest it again.")


@action
async def show_blocks(ask: Ask, page: int) -> Card:
    blocked = sorted(await members.blocked(ask.table.db, [ask.member]))
    shown, turns = page_of(blocked, page, 4, show_blocks)
    rows = [[Button(f"Unblock {ask.table.recall(place).name}", unblock(place))] for place in shown]
    text = f"You have blocked {counted(len(blocked), 'place')}."
    return Card(text, rows=[*rows, [*turns, Button("Preferences", panel(False))]], audience=Audience.PRIVATE)


async def _save(ask: Ask, line: str) -> None:
    before = (await members.preferences(ask.table.db, [ask.member]))[ask.member]
    await members.save_preferences(
        ask.table.db, ask.member, read_preferences(line, before, ask.table.scene), ask.now
    )
