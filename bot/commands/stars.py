"""Saving a rating, whether it was typed or pressed."""

from collections.abc import Callable

from bot.cards.places import named
from bot.framework.actions import Request, action, no_state
from bot.framework.card import ActionCall, Button, Card, Form
from bot.framework.text import escape, star_row
from core.diner import Rating
from core.language.stars import MAX_WORDS
from core.services import own_ratings

NOTE = Form("Add a note", "What did you eat, and how was it?", "Only you see it.", MAX_WORDS)


async def own_rating(request: Request, place_id: int, *_: object) -> object:
    return (await request.context.diner(request.member)).ratings.get(place_id)


@action("ratings.record", secret=True, changes=own_rating)
async def record(request: Request, place_id: int, stars: float, note: str | None) -> Card:
    place = request.context.catalog.place(place_id)
    report = await own_ratings.rate(
        request.context, request.member, place.id, stars, note, public=not request.private
    )
    request.effects.place, rating, before = place.id, report.saved, report.replaced
    # In public, say no more than they have just typed.
    was = f" It was {before.stars:g}." if before and request.private and before.stars != stars else ""
    kept = request.private and not note and before and before.note
    was += " Your note stays." if kept else ""
    was += " It replaces your earlier note." if request.private and note and before and before.note else ""
    add = Button("Replace note" if kept else "Add a note", add_note(place.id), ephemeral=True)
    return Card(
        f"Saved: {star_row(stars)} {stars:g} for {named(place)}{', with your note' if note else ''}.{was}",
        rows=[[Button("Undo", undo(rating, before)), *([] if note else [add])]],
    )


@action("ratings.record_stars", changes=own_rating)
async def record_pressed(request: Request, place_id: int, stars: float) -> Card | None:
    """For a button that anyone may press, which cannot be a secret."""
    return await request.run(record(place_id, stars, None))


def star_buttons(
    then: Callable[[float], ActionCall], owner: int | None = None, *, in_place: bool = False
) -> list[Button]:
    return [Button(f"{stars} ★", then(stars), owner=owner, ephemeral=not in_place) for stars in range(1, 6)]


@action("ratings.undo", secret=True, changes=no_state)  # the store refuses it after any change
async def undo(request: Request, rating: Rating, before: Rating | None) -> Card:
    await own_ratings.exchange(request.context, request.member, rating, before)
    return Card(f"Undone: **{escape(request.context.any_place(rating.place).name)}** is as it was before.")


@action("stars.add_note", private=True, form=NOTE, changes=own_rating)
async def add_note(request: Request, place_id: int) -> Card:
    place = request.context.catalog.place(place_id)
    rating, before = await own_ratings.add_note(request.context, request.member, place, request.typed)
    return Card(f"Saved your note on {named(place)}.", rows=[[Button("Undo", undo(rating, before))]])
