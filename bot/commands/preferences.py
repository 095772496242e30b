"""`prefs` and `never`: a member's limits."""

import asyncio
from dataclasses import replace

from discord import ButtonStyle, app_commands
from discord.ext import commands

from bot.cards import preferences as views
from bot.cards.places import named
from bot.commands import sharing
from bot.commands.place_lookup import complete_cuisine, complete_place, find, listed_place, with_place
from bot.framework.actions import NotForChannel, Request, action, no_state
from bot.framework.card import ActionCall, Button, Card, Entry, Form, SelectMenu
from bot.framework.confirming import Proposal, act_or_ask, ask, behind_button
from bot.framework.options import Options, line_and_options
from bot.framework.paging import page_of
from bot.framework.replies import CommandContext, Commands, Interaction, answer
from bot.framework.text import counted, escape
from core.diner import Preferences
from core.language.blocks import Group, GroupKind, Meanings, chain_of
from core.language.preferences import MAX_ALLERGIES, dropped, with_dropped
from core.language.stars import MAX_NAME
from core.places.confidence import Confidence
from core.places.place import Place
from core.places.server_catalog import reference
from core.services import preferences, privacy
from core.services.privacy import Private

WELCOME = ActionCall("preferences.welcome", ())  # by its id, since `start` depends on this module
PREFERENCES = Private.STARS | Private.LIMITS | Private.HOME  # liked cuisines count as stars
HOME_FORM = Form("Your home", "A district, station or street, or none", max_length=MAX_NAME)
ALLERGIES_FORM = Form("Your allergies", "What to ask about, or none", "peanuts, shellfish", MAX_ALLERGIES)


@commands.hybrid_command(usage="[diet:…] [budget:…] [cuisines:…] [home:…] [within:…] [allergies:…]")
@app_commands.describe(
    diet="Such as vegetarian, or none",
    budget="The most that you pay: 1 to 4, $ to $$$$, or none",
    cuisines="Those that you like, with commas between, or none",
    within="How far from home you will go, such as 3km, or none",
    home="A district, station or street to measure distances from, or none",
    allergies="What to remind you to ask a restaurant about, or none",
)
async def prefs(
    ctx: CommandContext,
    *,
    diet: str | None = None,
    budget: str | None = None,
    cuisines: str | None = None,
    within: str | None = None,
    home: str | None = None,
    allergies: str | None = None,
) -> None:
    """See or change your diet, budget, cuisines, home and allergies."""
    line, options = line_and_options(
        ctx, diet=diet, price=budget, cuisine=cuisines, within=within, home=home, allergies=allergies
    )
    if line or options:
        await answer(ctx, change(line, options), secret=True)
    else:
        await answer(ctx, show(), private=True)


async def complete_block(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    cuisines = [
        app_commands.Choice(name=f"All {cuisine.name} places", value=f"cuisine:{cuisine.value}")
        for cuisine in (await complete_cuisine(interaction, typed))[:3]
    ]
    return [*cuisines, *await complete_place(interaction, typed)][:25]


@commands.hybrid_command(usage="<place, chain or cuisine>")
@app_commands.describe(place="The name of a place, a chain or a cuisine")
@app_commands.autocomplete(place=complete_block)
async def never(ctx: CommandContext, *, place: str) -> None:
    """Keep a place, a chain or a cuisine out of your lists, and out of every pick that you are in."""
    await answer(ctx, find_to_block(place), secret=not await sharing.is_agreed(ctx))


COMMANDS: Commands = [prefs, never]


@action("preferences.panel", draws_on=PREFERENCES)
async def show(request: Request, first_time: bool = False) -> Card | None:
    """Show their preferences, with menus if only they see it. An older welcome card sets `first_time`."""
    if first_time:
        return await request.run(WELCOME)
    own = await preferences.of(request.context, request.member)
    if not request.private:
        everything = Button("See all, or change", show(), ephemeral=True)
        return Card(panel=views.for_channel(request.name, own), rows=[[everything]])
    menus = [
        SelectMenu(placeholder, choices, choose(key), several)
        for key, placeholder, choices, several in views.menus(request.context.catalog, own)
        if choices
    ]
    buttons = [Button("Blocked places", show_blocks(0))]
    summary = views.summary(own, Button("Set home", set_home()), Button("Set allergies", set_allergies()))
    if not request.context.server:
        return Card(panel=summary, rows=[*menus, buttons])
    shared = await privacy.shares(request.context, request.member)
    answers = {sharing.YES: True, sharing.NO: False}
    others = [Button(label, share(said)) for label, said in answers.items() if said is not shared]
    so_far = {None: "Until you say yes, it may not.", True: "You have said yes.", False: "You have said no."}
    question = Entry(f"{sharing.QUESTION} {so_far[shared]}")
    return Card(panel=replace(summary, entries=[*summary.entries, question]), rows=[others, *menus, buttons])


@action("preferences.share", private=True, changes=no_state)
async def share(request: Request, shared: bool) -> Card | None:
    await sharing.save(request, shared)
    return await request.run(show())


async def _own(request: Request, *_: object) -> Preferences:
    return await preferences.of(request.context, request.member)


async def _is_blocked(request: Request, target: int | Group, *_: object) -> bool:
    who = request.context, request.member
    return target in [*await preferences.blocked(*who), *await preferences.blocked_groups(*who)]


@action("preferences.choose", private=True)
async def choose(request: Request, key: str) -> Card | None:
    return await request.run(change("", {key: ",".join(request.chosen) or "none"}))


@action("preferences.set_home", private=True, form=HOME_FORM)
async def set_home(request: Request) -> Card | None:
    return await request.run(change("", {"home": request.typed}))


@action("preferences.set_allergies", private=True, form=ALLERGIES_FORM)
async def set_allergies(request: Request) -> Card | None:
    return await request.run(change("", {"allergies": request.typed}))


@action("preferences.change", secret=True)
async def change(request: Request, line: str, options: Options = None) -> Card | None:
    read = await preferences.read_change(request.context, request.member, line, options)
    if read.guesses and not request.private:
        return behind_button("Nothing is saved yet. **Show** has a question.", change(line, options))
    doubts = [f"I took **{escape(typed)}** for {escape(meant, 120)}." for typed, meant in read.guesses]
    try:
        return await act_or_ask(request, Proposal(save(read.preferences), "save that", doubts))
    except NotForChannel as withheld:
        text = "Your preferences are saved. Each that you named replaces the old one"
        return behind_button(f"{text}, and **Show** names any diet or allergy that is gone.", withheld.call)


@action("preferences.save", secret=True, changes=_own)
async def save(request: Request, own: Preferences, noted: str = "") -> Card | None:
    """Save their preferences, and show them. With `noted`, which is escaped, the answer says only that."""
    before = await _own(request)
    await preferences.save(request.context, request.member, own)
    request.effects.undo = restore(before)
    if not noted:
        return await request.run(show_changed(before))
    card = Card(f"Noted for your lists and picks: **{noted}**.", rows=[[Button("Undo", restore(before))]])
    return await sharing.with_question(request, card, request.member)


@action("preferences.restore", secret=True, changes=_own)
async def restore(request: Request, own: Preferences) -> Card:
    await preferences.save(request.context, request.member, own)
    return Card("Undone: your preferences are as they were before.")


@action("preferences.show_changed", secret=True)
async def show_changed(request: Request, before: Preferences) -> Card | None:
    """Show the preferences, with the diets and allergies that a change dropped and that are still gone."""
    own = await _own(request)
    gone = dropped(before, own)
    if not request.private:
        lost_allergy = set(gone) - before.diets
        if lost_allergy or not await privacy.shares(request.context, request.member):
            raise NotForChannel(show_changed(before))
    card = await request.run(show())
    if not (card and gone):
        return card and replace(card, text="" if request.private else "Your preferences are saved.")
    keep = Button("Keep these too", save(with_dropped(before, own)))
    return replace(
        card, text=f"⚠️ No longer noted: **{escape(', '.join(gone), 200)}**.", rows=[[keep], *card.rows]
    )


@action("preferences.find_to_block", secret=True)
async def find_to_block(request: Request, name: str) -> Card | None:
    """Block what a name stands for. A line of talk that gets here has been left in the channel."""
    if listed := await listed_place(request, name):
        name = reference(listed.value)
    meant = await preferences.meanings_of_block(request.context, name[:MAX_NAME])
    sure = meant.sure if meant.sure or meant.groups else (await find(request, name)).only(Confidence.SURE)
    may_name = request.private or (
        not (listed and listed.private)
        and (request.spoken or bool(await privacy.shares(request.context, request.member)))
    )
    # Otherwise the channel gets the same words whether or not the name was clear.
    text = "Press **Show** to see what I blocked, or to tell me which you meant."
    if sure:
        call = block_group(sure, may_name) if isinstance(sure, Group) else block(sure.id, may_name)
        label = f"**{escape(views.group_label(sure))}**" if isinstance(sure, Group) else named(sure)
        try:
            if may_name or not request.spoken:
                return await act_or_ask(request, Proposal(call, f"block {label}", yes="Yes, block it"))
        except NotForChannel as withheld:
            return behind_button(text, withheld.call)
    if not may_name:
        return behind_button(text, find_to_block(name))
    if meant.groups:
        return await _ask_which(request, name, meant)
    return await with_place(request, name, lambda place: block(place, True), would="block {}", may_add=False)


async def _ask_which(request: Request, name: str, meant: Meanings) -> Card | None:
    groups = [_block_button(group) for group in meant.groups]
    if not meant.match.places:
        label, unsure = (
            views.group_label(meant.groups[0]),
            f"I am not sure what you meant by **{escape(name)}**.",
        )
        return ask(
            Proposal(
                groups[0].call, f"block **{escape(label)}**", [unsure], groups[1:], f"Yes, block {label}"
            )
        )
    if place := meant.match.only(Confidence.SURE):
        only = Button(f"Only {place.name}", block(place.id, True))
        return Card(f"Do you mean the place {named(place)}, or a cuisine?", rows=[[only, *groups]])
    question = await with_place(
        request, name, lambda place: block(place, True), match=meant.match, would="block {}"
    )
    return question and replace(question, rows=[groups, *question.rows])


@action("preferences.block", secret=True, changes=_is_blocked)
async def block(request: Request, place_id: int, may_name: bool = False) -> Card | None:
    """Block a place. `may_name` is for an answer that goes where the place has been named already."""
    place = request.context.catalog.place(place_id)
    request.effects.undo = None if await _is_blocked(request, place_id) else unblock(place_id)
    await preferences.block(request.context, request.member, place)
    return await _blocked(request, place) if may_name else await request.run(show_block(place_id))


@action("preferences.show_block", secret=True, private=True)
async def show_block(request: Request, place_id: int) -> Card:
    place = request.context.catalog.place(place_id)
    if not await _is_blocked(request, place.id):
        return Card(f"{named(place)} is no longer blocked.", rows=[[Button("Block it", block(place.id))]])
    return await _blocked(request, place)


async def _blocked(request: Request, place: Place) -> Card:
    chain = await asyncio.to_thread(chain_of, place, request.context.catalog)
    buttons = [Button("Undo", unblock(place.id)), *([_block_button(chain)] if chain else [])]
    return Card(f"Blocked: I will never suggest {named(place)} to you.", rows=[buttons])


@action("preferences.block_group", secret=True, changes=_is_blocked)
async def block_group(request: Request, group: Group, may_name: bool = False) -> Card | None:
    request.effects.undo = None if await _is_blocked(request, group) else unblock_group(group)
    await preferences.set_blocked(request.context, request.member, group, True)
    return _blocked_group(group) if may_name else await request.run(show_group_block(group))


@action("preferences.show_group_block", secret=True, private=True)
async def show_group_block(request: Request, group: Group) -> Card:
    if await _is_blocked(request, group):
        return _blocked_group(group)
    return Card(f"No longer blocked: **{escape(views.group_label(group))}**.", rows=[[_block_button(group)]])


def _blocked_group(group: Group) -> Card:
    text = f"Blocked: **{escape(views.group_label(group))}**. I will never suggest one to you."
    if group.kind is GroupKind.CHAIN:
        text += "\n-# To block one branch instead, follow its name with a comma and the street."
    return Card(text, rows=[[Button("Undo", unblock_group(group))]])


@action("preferences.unblock", secret=True, changes=_is_blocked)
async def unblock(request: Request, place_id: int) -> Card:
    await preferences.unblock(request.context, request.member, place_id)
    return Card("Unblocked: I may suggest it again.", rows=[[Button("Blocked places", show_blocks(0))]])


@action("preferences.unblock_group", secret=True, changes=_is_blocked)
async def unblock_group(request: Request, group: Group) -> Card:
    await preferences.set_blocked(request.context, request.member, group, False)
    return Card("Unblocked: I may suggest them again.", rows=[[Button("Blocked places", show_blocks(0))]])


@action("preferences.show_blocks", private=True)
async def show_blocks(request: Request, page: int) -> Card:
    context = request.context
    buttons = [
        Button(f"Unblock {views.group_label(group)}", unblock_group(group))
        for group in await preferences.blocked_groups(context, request.member)
    ] + [
        Button(f"Unblock {context.any_place(place).name}", unblock(place))
        for place in await preferences.blocked(context, request.member)
    ]
    shown, paging = page_of(buttons, page, 4, show_blocks)
    text = f"You have {counted(len(buttons), 'block')}. "
    text += f"`{request.prefix}never` takes a place, a chain or a cuisine."
    return Card(text, rows=[*([button] for button in shown), [*paging, Button("Preferences", show())]])


def _block_button(group: Group) -> Button:
    return Button(f"Block {views.group_label(group)}", block_group(group, True), ButtonStyle.primary)
