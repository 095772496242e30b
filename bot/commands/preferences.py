"""`prefs` and `never`: a member's limits."""

import asyncio
from dataclasses import replace

from discord import ButtonStyle, app_commands
from discord.ext import commands

from bot.cards import preferences as views
from bot.cards.places import named
from bot.commands import sharing
from bot.commands.place_lookup import complete_cuisine, complete_place, find, with_place
from bot.framework.actions import Request, action
from bot.framework.card import ActionCall, Button, Card, Entry, Form, SelectMenu
from bot.framework.confirming import dismiss
from bot.framework.options import Options, line_and_options
from bot.framework.paging import page_of
from bot.framework.replies import CommandContext, Commands, Interaction, answer, behind_button
from bot.framework.text import counted, escape
from core.language.blocks import Group, GroupKind, Meanings, chain_of
from core.language.preferences import MAX_ALLERGIES
from core.language.stars import MAX_NAME
from core.places.confidence import Confidence
from core.services import preferences, privacy

FIRST_QUESTION = ActionCall("preferences.quiz", (0, []))  # by its id, since `start` imports this module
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
    """See or change your diet, budget, cuisines, home and allergies, privately."""
    line, options = line_and_options(
        ctx, diet=diet, price=budget, cuisine=cuisines, within=within, home=home, allergies=allergies
    )
    if line or options:
        await answer(ctx, change(line, options), secret=True)
    else:
        await answer(ctx, show(False))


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
    await answer(ctx, find_to_block(place), secret=True)


COMMANDS: Commands = [prefs, never]


@action("preferences.panel", private=True)
async def show(request: Request, first_time: bool) -> Card:
    own = await preferences.of(request.context, request.member)
    menus = [
        SelectMenu(placeholder, choices, choose(key, first_time), several)
        for key, placeholder, choices, several in views.menus(request.context.catalog, own)
        if choices
    ]
    onward = Button("Next: rate a few places", FIRST_QUESTION, ButtonStyle.primary)
    buttons = [onward] if first_time else [Button("Blocked places", show_blocks(0))]
    forms = Button("Set home", set_home(first_time)), Button("Set allergies", set_allergies(first_time))
    summary = views.summary(own, *forms)
    if not request.context.server:
        return Card(panel=summary, rows=[*menus, buttons])
    shared = await privacy.shares(request.context, request.member)
    answers = {sharing.YES: True, sharing.NO: False}
    others = [Button(label, share(said, first_time)) for label, said in answers.items() if said is not shared]
    so_far = {None: "Until you say yes, it may not.", True: "You have said yes.", False: "You have said no."}
    question = Entry(f"{sharing.QUESTION} {so_far[shared]}")
    return Card(panel=replace(summary, entries=[*summary.entries, question]), rows=[others, *menus, buttons])


@action("preferences.share", private=True)
async def share(request: Request, shared: bool, first_time: bool) -> Card | None:
    await sharing.save(request, shared)
    return await request.run(show(first_time))


@action("preferences.choose")
async def choose(request: Request, key: str, first_time: bool) -> Card | None:
    chosen = {key: ",".join(request.chosen) or "none"}
    await preferences.change(request.context, request.member, "", chosen)
    return await request.run(show(first_time))


@action("preferences.set_home", private=True, form=HOME_FORM)
async def set_home(request: Request, first_time: bool) -> Card | None:
    await preferences.change(request.context, request.member, "", {"home": request.typed})
    return await request.run(show(first_time))


@action("preferences.set_allergies", private=True, form=ALLERGIES_FORM)
async def set_allergies(request: Request, first_time: bool) -> Card | None:
    gone = await preferences.change(request.context, request.member, "", {"allergies": request.typed})
    return await request.run(show_changed(gone, first_time))


@action("preferences.change", secret=True)
async def change(request: Request, line: str, options: Options = None) -> Card | None:
    result = show_changed(await preferences.change(request.context, request.member, line, options), False)
    if request.private:
        return await request.run(result)
    return behind_button("Your preferences are saved. Each that you named replaces the old one.", result)


@action("preferences.show_changed", secret=True, private=True)
async def show_changed(request: Request, gone: list[str], first_time: bool) -> Card | None:
    card = await request.run(show(first_time))
    warning = f"⚠️ No longer noted: **{escape(', '.join(gone), 200)}**. To keep several, name them together."
    return replace(card, text=warning) if card and gone else card


@action("preferences.find_to_block", secret=True)
async def find_to_block(request: Request, name: str) -> Card | None:
    meant = await preferences.meanings_of_block(request.context, name[:MAX_NAME])
    sure = meant.sure if meant.sure or meant.groups else (await find(request, name)).only(Confidence.SURE)
    if not request.private:
        if isinstance(sure, Group):
            await preferences.set_blocked(request.context, request.member, sure, True)
        elif sure:
            await preferences.block(request.context, request.member, sure)
        text = "Press **Show** to see what I blocked, or to tell me which you meant."
        return behind_button(text, find_to_block(name))
    if sure:
        return await request.run(block_group(sure) if isinstance(sure, Group) else block(sure.id))
    return (
        await _ask_which(request, name, meant)
        if meant.groups
        else await with_place(request, name, block, may_add=False)
    )


async def _ask_which(request: Request, name: str, meant: Meanings) -> Card | None:
    groups = [_block_button(group) for group in meant.groups]
    if not meant.match.places:
        return Card("Did you mean this?", rows=[[*groups, Button("No", dismiss())]])
    if place := meant.match.only(Confidence.SURE):
        only = Button(f"Only {place.name}", block(place.id))
        return Card(f"Do you mean the place {named(place)}, or a cuisine?", rows=[[only, *groups]])
    question = await with_place(request, name, block, match=meant.match)
    return question and replace(question, rows=[groups, *question.rows])


@action("preferences.block", secret=True, private=True)
async def block(request: Request, place_id: int) -> Card:
    place = request.context.catalog.place(place_id)
    await preferences.block(request.context, request.member, place)
    chain = await asyncio.to_thread(chain_of, place, request.context.catalog)
    buttons = [Button("Undo", unblock(place.id)), *([_block_button(chain)] if chain else [])]
    return Card(f"Blocked: I will never suggest {named(place)} to you.", rows=[buttons])


@action("preferences.block_group", secret=True, private=True)
async def block_group(request: Request, group: Group) -> Card:
    await preferences.set_blocked(request.context, request.member, group, True)
    text = f"Blocked: **{escape(views.group_label(group))}**. I will never suggest one to you."
    if group.kind is GroupKind.CHAIN:
        text += "\n-# To block one branch instead, follow its name with a comma and the street."
    return Card(text, rows=[[Button("Undo", unblock_group(group))]])


@action("preferences.unblock", secret=True)
async def unblock(request: Request, place_id: int) -> Card:
    await preferences.unblock(request.context, request.member, place_id)
    return Card("Unblocked: I may suggest it again.", rows=[[Button("Blocked places", show_blocks(0))]])


@action("preferences.unblock_group", secret=True)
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
    return Card(text, rows=[*([button] for button in shown), [*paging, Button("Preferences", show(False))]])


def _block_button(group: Group) -> Button:
    return Button(f"Block {views.group_label(group)}", block_group(group), ButtonStyle.primary)
