"""Saving a rating, whether it was typed or pressed."""

from collections.abc import Callable

from bot.cards import visits
from bot.cards.places import named
from bot.commands import tips
from bot.framework.actions import Request, action, no_state
from bot.framework.card import ActionCall, Button, Card, Form
from bot.framework.text import escape
from core.diner import MealDay, Rating
from core.language.stars import MAX_WORDS
from core.services import own_ratings, privacy
from core.services.privacy import Private
from core.services.same_visit import Report

NOTE = Form("Add a note", "What did you eat, and how was it?", "Only you see it.", MAX_WORDS)


async def own_rating(request: Request, place_id: int, *_: object) -> object:
    return (await request.context.diner(request.member)).ratings.get(place_id)


@action("ratings.record", secret=True, changes=own_rating)
async def record(
    request: Request,
    place_id: int,
    stars: float,
    note: str | None,
    day: MealDay | None = None,
    pick_id: int | None = None,
) -> Card:
    context, member, public = request.context, request.member, not request.private
    with_earlier = not public or Private.STARS not in await privacy.held(context, member)
    report = await own_ratings.rate(
        context, member, place_id, stars, note, public=public, day=day, pick=pick_id
    )
    request.effects.place = report.given.place
    return _saved(request, report, with_earlier=with_earlier)


@action("stars.show_saved", secret=True, private=True)
async def show_saved(request: Request, report: Report) -> Card:
    return _saved(request, report)


@action("stars.reconsider", secret=True, changes=no_state)  # the store refuses it after any change
async def reconsider(request: Request, report: Report) -> Card:
    """Make a new visit of what was taken for a correction, or the reverse."""
    return _saved(request, await own_ratings.reconsider(request.context, request.member, report))


@action("ratings.record_stars", changes=own_rating)
async def record_pressed(request: Request, place_id: int, stars: float) -> Card | None:
    """For a button that anyone may press, which cannot be a secret."""
    return await request.run(record(place_id, stars, None))


def star_buttons(
    then: Callable[[float], ActionCall], owner: int | None = None, *, in_place: bool = False
) -> list[Button]:
    return [Button(f"{stars} ★", then(stars), owner=owner, ephemeral=not in_place) for stars in range(1, 6)]


@action("ratings.undo", secret=True, changes=no_state)  # the store refuses it after any change
async def undo(request: Request, rating: Rating | None, before: Rating | None) -> Card:
    await own_ratings.exchange(request.context, request.member, rating, before)
    names = (escape(request.context.any_place(visit.place).name) for visit in (rating, before) if visit)
    return Card(f"Undone: **{next(names, 'it')}** is as it was before.")


@action("stars.add_note", private=True, form=NOTE, changes=own_rating)
async def add_note(request: Request, place_id: int) -> Card:
    place = request.context.catalog.place(place_id)
    rating, before = await own_ratings.add_note(request.context, request.member, place, request.typed)
    buttons = [Button("Undo", undo(rating, before)), *tips.from_note(place.id, rating.note)]
    return Card(f"Saved your note on {named(place)}. Only you see it.", rows=[buttons])


@action("stars.remove_visit", secret=True, private=True, changes=no_state)  # the store checks it, as for undo
async def remove_visit(request: Request, rating: Rating) -> Card:
    await own_ratings.exchange(request.context, request.member, rating, None)
    text = f"Removed that visit to {named(request.context.any_place(rating.place))}."
    return Card(text, rows=[[Button("Undo", undo(None, rating))]])


def _saved(request: Request, report: Report, *, with_earlier: bool = True) -> Card:
    """Return the reply to a rating. Without `with_earlier`, it is the same whatever visits they had."""
    context, given = request.context, report.given
    place, now = context.any_place(given.place), request.now.astimezone(context.catalog.zone)
    text = visits.saved(place, report, now, private=request.private)
    kept_note = request.private and report.saved.note
    add = Button("Replace note" if kept_note else "Add a note", add_note(place.id), ephemeral=True)
    buttons = [
        Button("Undo", undo(report.saved, report.replaced)),
        *(tips.from_note(place.id, given.note) or [add]),
    ]
    if not with_earlier:
        buttons.append(Button("My visits", show_saved(report), ephemeral=True))
    elif report.previous:
        text += visits.beside_previous(report, now, private=request.private)
        buttons.append(
            Button("It was a new visit" if report.corrects else "Just a correction", reconsider(report))
        )
    return Card(text, rows=[buttons])
