"""The buttons of those who are going: join, vote, veto, suggest, leave and rate."""

from dataclasses import replace

from discord import ButtonStyle

from bot.commands import stars as star_ratings
from bot.commands.picks.cards import ballot as ballot_cards
from bot.commands.picks.cards.status import name
from bot.commands.picks.messages import PickMessages
from bot.commands.picks.private_ballots import BallotOpening
from bot.commands.place_lookup import with_place
from bot.commands.places import confirm_facts
from bot.framework.actions import Request, action, no_state
from bot.framework.card import Audience, Button, Card, Form
from bot.framework.text import mention
from core.errors import DinecastError
from core.picks import attending, ballots, stages, voting
from core.picks.state import Pick, Standing

SUGGESTION = Form("Suggest a place", "Its name, or a map link", max_length=2000)


@action("picks.join", changes=no_state)
async def join(request: Request, pick_id: int) -> None:
    await show(request, await attending.join(request.context, pick_id, request.member))
    request.effects.undo = leave(pick_id)


@action("picks.leave", changes=no_state)
async def leave(request: Request, pick_id: int) -> Card:
    standing = await attending.leave(request.context, pick_id, request.member)
    PickMessages.of(request).show_soon(pick_id)
    undo = Button("Undo", undo_leave(pick_id, standing))
    return Card("Noted: this outing will not count for you.", rows=[[undo]], audience=Audience.PRIVATE)


@action("picks.undo_leave", changes=no_state)
async def undo_leave(request: Request, pick_id: int, standing: Standing) -> Card:
    pick = await attending.undo_leave(request.context, pick_id, request.member, standing)
    PickMessages.of(request).show_soon(pick_id, pick)
    words = (
        "Undone: you count again, with any votes that you gave." if standing is Standing.GOING else "Undone."
    )
    return await confirmation(request, pick, words)


@action("picks.approve", changes=no_state)
async def approve(request: Request, pick_id: int, place_id: int, given: bool | None = None) -> Card | None:
    """Give or take back a vote. A private ballot passes `given`, so a stale button does what it shows."""
    try:
        pick = await voting.approve(request.context, pick_id, request.member, place_id, given)
    except attending.NotGoing as refusal:
        button = Button("Join and vote", join_and_approve(pick_id, place_id), ButtonStyle.success)
        text = (
            f"{refusal}\n-# Your name and your vote would show together, so others could tell how you voted."
        )
        return Card(text, rows=[[button]], audience=Audience.PRIVATE)
    except DinecastError:
        if given is not None:
            await _show_ballot(request, await stages.load(request.context, pick_id), BallotOpening.IF_NONE)
        raise
    await show(request, pick, BallotOpening.IF_NONE)
    return None


@action("picks.join_and_approve", changes=no_state)
async def join_and_approve(request: Request, pick_id: int, place_id: int) -> Card | None:
    if request.member not in (await stages.load(request.context, pick_id)).going:
        await attending.join(request.context, pick_id, request.member)
        PickMessages.of(request).show_soon(pick_id)
    return await request.run(approve(pick_id, place_id, True))


@action("picks.my_votes")
async def my_votes(request: Request, pick_id: int) -> None:
    pick = await attending.attended(request.context, pick_id, request.member)
    await _show_ballot(request, pick, BallotOpening.ANEW)


@action("picks.apply_limits", changes=no_state)
async def apply_limits(request: Request, pick_id: int) -> None:
    pick = await attending.apply_limits(request.context, pick_id, request.member)
    await show(request, pick, BallotOpening.IF_NONE)


@action("picks.offer_veto", private=True)
async def offer_veto(request: Request, pick_id: int) -> Card:
    pick = await voting.for_veto(request.context, pick_id, request.member)
    buttons = [
        Button(
            f"Veto {o.number}. {request.context.any_place(o.place).name[:30]}",
            veto(pick_id, o.place),
            ButtonStyle.danger,
        )
        for o in pick.live
    ]
    text = "You have one veto. The place comes off the list for good, and nobody is told that it was you."
    card = await confirmation(request, pick, text)
    return replace(card, rows=[buttons[:4], buttons[4:]], audience=Audience.PRIVATE)


@action("picks.veto", changes=no_state)
async def veto(request: Request, pick_id: int, place_id: int) -> Card:
    pick = await voting.veto(request.context, pick_id, request.member, place_id)
    PickMessages.of(request).show_soon(pick_id, pick)
    return Card(f"**{name(request.context, place_id)}** is off the list.", audience=Audience.PRIVATE)


@action("picks.ask_suggestion", private=True, form=SUGGESTION)
async def ask_suggestion(request: Request, pick_id: int) -> Card | None:
    return await request.run(suggest_for(pick_id, request.typed))


@action("picks.suggest_for", secret=True)
async def suggest_for(request: Request, pick_id: int, line: str) -> Card | None:
    return await with_place(request, line, lambda place_id: suggest(pick_id, place_id), would="suggest {}")


@action("picks.suggest", changes=no_state)
async def suggest(request: Request, pick_id: int, place_id: int) -> Card:
    pick = await voting.suggest(request.context, pick_id, request.member, place_id)
    await PickMessages.of(request).show(pick_id, pick)
    option = pick.option(request.context.catalog.redirect(place_id))
    assert option
    who = "You" if request.private else mention(request.member)
    words = f"{who} put **{name(request.context, option.place)}** on the ballot, as number {option.number}."
    return await confirmation(request, pick, words)


@action("picks.new_list", changes=no_state)
async def new_list(request: Request, pick_id: int) -> None:
    await show(request, await voting.new_list(request.context, pick_id, request.member))


@action("picks.rate")
async def rate(request: Request, pick_id: int, stars: float) -> Card | None:
    place = request.context.catalog.place(await attending.meal_of(request.context, pick_id, request.member))
    saved = await request.run(star_ratings.record(place.id, stars, None, None, pick_id))
    if saved and (buttons := confirm_facts(place)):
        return saved.followed_by("The map lacks these. If you noticed, one tap helps the next pick.", buttons)
    return saved


async def show(request: Request, pick: Pick, opening: BallotOpening = BallotOpening.TO_WARN) -> None:
    """Answer a press with the member's ballot, and then update the card."""
    try:
        await _show_ballot(request, pick, opening)
    finally:
        PickMessages.of(request).show_soon(pick.id, pick)


async def confirmation(request: Request, pick: Pick, words: str) -> Card:
    """Return the words, with the warnings of the member's ballot where only they will read them."""
    ballot = await ballots.of(request.context, pick, request.member) if request.private else None
    return Card(f"{words}\n{ballot_cards.warnings(request.context, ballot)}".strip() if ballot else words)


async def _show_ballot(request: Request, pick: Pick, opening: BallotOpening) -> None:
    if request.interaction:  # a typed line cannot be answered privately
        await PickMessages.of(request).ballots.show(request.interaction, pick, opening)
