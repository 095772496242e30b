"""The buttons of those who are going: join, vote, veto, suggest, leave and rate."""

from dataclasses import replace

from discord import ButtonStyle

from bot.commands import stars as star_ratings
from bot.commands.picks.cards import ballot as ballot_cards
from bot.commands.picks.cards.status import name
from bot.commands.place_lookup import with_place
from bot.commands.places import confirm_facts
from bot.framework.actions import Request, action
from bot.framework.card import Audience, Button, Card, Form
from bot.framework.client import BallotOpening
from bot.framework.text import mention
from core.errors import DinecastError
from core.picks import attending, ballots, voting
from core.picks.state import Standing

SUGGESTION = Form("Suggest a place", "Its name, or a map link", max_length=2000)


@action("picks.join")
async def join(request: Request, pick_id: int) -> None:
    await attending.join(request.context, pick_id, request.member)
    await show(request, pick_id)


@action("picks.leave")
async def leave(request: Request, pick_id: int) -> Card:
    standing = await attending.leave(request.context, pick_id, request.member)
    request.bot.spawn(request.bot.show_pick(pick_id))
    undo = Button("Undo", undo_leave(pick_id, standing))
    return Card("Noted: this outing will not count for you.", rows=[[undo]], audience=Audience.PRIVATE)


@action("picks.undo_leave")
async def undo_leave(request: Request, pick_id: int, standing: Standing) -> Card:
    await attending.undo_leave(request.context, pick_id, request.member, standing)
    request.bot.spawn(request.bot.show_pick(pick_id))
    words = (
        "Undone: you count again, with any votes that you gave." if standing is Standing.GOING else "Undone."
    )
    return await confirmation(request, pick_id, words)


@action("picks.approve")
async def approve(request: Request, pick_id: int, place_id: int, given: bool | None = None) -> Card | None:
    """A private ballot's buttons say which way, so that one which is out of date does what it shows."""
    try:
        await voting.approve(request.context, pick_id, request.member, place_id, given)
    except attending.NotGoing as refusal:
        button = Button("Join and vote", join_and_approve(pick_id, place_id), ButtonStyle.success)
        return Card(str(refusal), rows=[[button]], audience=Audience.PRIVATE)
    except DinecastError:
        if given is not None:
            await _show_ballot(request, pick_id, BallotOpening.IF_NONE)
        raise
    await show(request, pick_id, BallotOpening.IF_NONE)
    return None


@action("picks.join_and_approve")
async def join_and_approve(request: Request, pick_id: int, place_id: int) -> Card | None:
    if not await ballots.of(request.context, pick_id, request.member):
        await attending.join(request.context, pick_id, request.member)
        request.bot.spawn(request.bot.show_pick(pick_id))
    return await request.run(approve(pick_id, place_id, True))


@action("picks.my_votes")
async def my_votes(request: Request, pick_id: int) -> None:
    await attending.check_going(request.context, pick_id, request.member)
    await _show_ballot(request, pick_id, BallotOpening.ANEW)


@action("picks.apply_limits")
async def apply_limits(request: Request, pick_id: int) -> None:
    await attending.apply_limits(request.context, pick_id, request.member)
    await show(request, pick_id, BallotOpening.IF_NONE)


@action("picks.offer_veto", private=True)
async def offer_veto(request: Request, pick_id: int) -> Card:
    live = (await voting.for_veto(request.context, pick_id, request.member)).live
    buttons = [
        Button(
            f"Veto {o.number}. {request.context.any_place(o.place).name[:30]}",
            veto(pick_id, o.place),
            ButtonStyle.danger,
        )
        for o in live
    ]
    text = "You have one veto. The place comes off the list for good, and nobody is told that it was you."
    card = await confirmation(request, pick_id, text)
    return replace(card, rows=[buttons[:4], buttons[4:]], audience=Audience.PRIVATE)


@action("picks.veto")
async def veto(request: Request, pick_id: int, place_id: int) -> Card:
    await voting.veto(request.context, pick_id, request.member, place_id)
    request.bot.spawn(request.bot.show_pick(pick_id))
    return Card(f"**{name(request.context, place_id)}** is off the list.", audience=Audience.PRIVATE)


@action("picks.ask_suggestion", private=True, form=SUGGESTION)
async def ask_suggestion(request: Request, pick_id: int) -> Card | None:
    return await request.run(suggest_for(pick_id, request.typed))


@action("picks.suggest_for", secret=True)
async def suggest_for(request: Request, pick_id: int, line: str) -> Card | None:
    return await with_place(request, line, lambda place_id: suggest(pick_id, place_id))


@action("picks.suggest")
async def suggest(request: Request, pick_id: int, place_id: int) -> Card:
    pick = await voting.suggest(request.context, pick_id, request.member, place_id)
    await request.bot.show_pick(pick_id)
    option = pick.option(request.context.catalog.redirect(place_id))
    assert option
    who = "You" if request.private else mention(request.member)
    words = f"{who} put **{name(request.context, option.place)}** on the ballot, as number {option.number}."
    return await confirmation(request, pick_id, words)


@action("picks.new_list")
async def new_list(request: Request, pick_id: int) -> None:
    await voting.new_list(request.context, pick_id, request.member)
    await show(request, pick_id)


@action("picks.rate")
async def rate(request: Request, pick_id: int, stars: float) -> Card | None:
    place = request.context.catalog.place(await attending.meal_of(request.context, pick_id, request.member))
    saved = await request.run(star_ratings.record(place.id, stars, None))
    if saved and (buttons := confirm_facts(place)):
        return saved.followed_by("The map lacks these. If you noticed, one tap helps the next pick.", buttons)
    return saved


async def show(request: Request, pick_id: int, opening: BallotOpening = BallotOpening.TO_WARN) -> None:
    """After a press: their ballot, and the card. Discord limits edits, so they need not wait for that."""
    try:
        await _show_ballot(request, pick_id, opening)
    finally:
        request.bot.spawn(request.bot.show_pick(pick_id))


async def confirmation(request: Request, pick_id: int, words: str) -> Card:
    """Where only they will read it, with what the ballot holds against their own limits."""
    ballot = await ballots.of(request.context, pick_id, request.member) if request.private else None
    return Card(f"{words}\n{ballot_cards.warnings(request.context, ballot)}".strip() if ballot else words)


async def _show_ballot(request: Request, pick_id: int, opening: BallotOpening) -> None:
    assert request.interaction
    await request.bot.show_ballot(request.interaction, pick_id, opening)
