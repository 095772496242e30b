"""The card that `rate` and `place` both show, and the buttons on it."""

import asyncio
from dataclasses import replace

from discord import ButtonStyle

from bot.cards import place_card, visits
from bot.cards.places import maps_url, named
from bot.commands import record, reviews, tips, wants
from bot.commands.place_lookup import with_place
from bot.commands.stars import record_pressed, remove_visit, star_buttons
from bot.framework.actions import NotForChannel, Request, action
from bot.framework.card import ANYONE, Audience, Button, ButtonMenu, Card, Link, panel
from bot.framework.text import dotted, escape, mention
from core import charts
from core.diner import Tip, Visit
from core.errors import DinecastError
from core.places.confidence import Confidence
from core.places.place import Correction, Place
from core.services import own_ratings, place_edits, preferences, privacy, recommendations, stats
from core.services import tips as friends_tips
from core.services import wants as want_lists
from core.services.privacy import Private

REMOVABLE = 10  # of a member's latest visits, from the card


@action("portraits.find_place")
async def find(request: Request, name: str) -> Card | None:
    return await with_place(request, name, show, sure=Confidence.LIKELY)


@action("ratings.forecast")
async def show(request: Request, place_id: int) -> Card | None:
    """Where the forecast is not for the channel, the rest of the card still is."""
    try:
        return await request.run(show_with_forecast(place_id))
    except NotForChannel:
        verdict = f"The forecast is for {mention(request.member)} alone."
        reveal = Button("Show", show(place_id), ButtonStyle.primary, only_shows=True)
        return await _card(request, request.context.catalog.place(place_id), verdict, [reveal])


@action("place_card.show_with_forecast", draws_on=Private.FORECAST)
async def show_with_forecast(request: Request, place_id: int) -> Card:
    place = request.context.catalog.place(place_id)
    found = await recommendations.forecast(request.context, request.member, place)
    verdict = place_card.verdict(request.name, found)
    if request.private and (allergies := (await preferences.of(request.context, request.member)).allergies):
        verdict += f"\n⚠️ Ask them about: {escape(allergies, 200)}"
    mine = [Button("My visits", show(place.id), owner=ANYONE, ephemeral=True)]
    last = mine if found.own and not request.private else request.share_buttons(show(place.id))
    return await _card(request, place, verdict, last)


@action("ratings.visits", private=True)
async def show_friends(request: Request, place_id: int) -> Card:
    place = request.context.catalog.place(place_id)
    lines = visits.from_friends(*await _from_friends(request, place))
    return Card(panel=panel(f"Your friends on {escape(place.name)}", *lines))


@action("portraits.show_place")
async def show_details(request: Request, place_id: int) -> Card:
    place = request.context.catalog.place(place_id)
    counts = await stats.star_counts(request.context, place)
    menu = await asyncio.to_thread(request.context.loaded.menus.of, place)
    chart = [("stars.png", await asyncio.to_thread(charts.stars_picture, counts))] if any(counts) else []
    closure = Button(
        "It's open again" if place.closed else "Report closed", set_closed(place.id, not place.closed)
    )
    rows = [[closure]] if request.context.server and not place.removed else []
    return Card(
        panel=place_card.details(place, menu, bool(chart), request.now.date()), rows=rows, files=chart
    )


async def _is_closed(request: Request, place_id: int, *_: object) -> bool:
    return request.context.catalog.place(place_id).closed


@action("places.set_closed", changes=_is_closed)
async def set_closed(request: Request, place_id: int, closed: bool) -> Card:
    undo = Button("Undo", undo_closed(place_id, not closed), owner=ANYONE)
    return replace(await _report(request, place_id, closed), rows=[[undo]], audience=Audience.CHANNEL)


@action("place_card.undo_closed", changes=_is_closed)
async def undo_closed(request: Request, place_id: int, closed: bool) -> Card:
    """Anyone may press it. Its answer replaces the report, so that the button is gone."""
    return await _report(request, place_id, closed)


async def _report(request: Request, place_id: int, closed: bool) -> Card:
    place = request.context.catalog.place(place_id)
    if place.closed == closed:
        raise DinecastError(f"I have {place.name} as {'closed' if closed else 'open'} already.")
    await place_edits.correct(request.context, place_id, Correction(closed=closed))
    news = "has closed for good, so I no longer suggest it here" if closed else "is open, so I may suggest it"
    return Card(f"{mention(request.member)} says that {named(place)} {news}.")


async def _card(request: Request, place: Place, verdict: str, last: list[Button]) -> Card:
    """Anyone may use its buttons, and is answered in private."""
    context, own = request.context, request.member
    request.effects.place = place.id
    menu = await asyncio.to_thread(context.loaded.menus.of, place)
    saved = request.private and place.id in (await want_lists.of(context, [own]))[own]
    stars, shown_tips = await _from_friends(request, place)
    own_visits = await own_ratings.visits(context, own, place) if request.private else []
    known = visits.on_card(stars, shown_tips, own_visits, request.now.astimezone(context.catalog.zone))
    has_more = not visits.fit_on_card(stars, shown_tips) or await _leaves_out_friends(request)
    calls = {
        **({"Unsave": wants.remove(place.id)} if saved else {"Save": wants.save(place.id)}),
        **({"Friends": show_friends(place.id)} if has_more else {}),
        "Write my review": reviews.write(place.id, None, None),
    }
    return Card(
        panel=place_card.summary(context.catalog, place, verdict, menu, request.now, known),
        rows=[
            star_buttons(lambda given: record_pressed(place.id, given), ANYONE),
            [Button(label, call, owner=ANYONE, ephemeral=True) for label, call in calls.items()],
            [
                Link("Maps", maps_url(place)),
                Button("Details", show_details(place.id), owner=ANYONE, ephemeral=True),
                *last,
            ],
            *await _own_menu(request, place, own_visits),
        ],
    )


async def _from_friends(request: Request, place: Place) -> tuple[dict[int, float], list[Tip]]:
    """Return the friends' stars and the tips that whoever reads the answer may see."""
    context, member, private = request.context, request.member, request.private
    seen = await friends_tips.seen_by(context, [member], private=private, places=[place.id])
    return await own_ratings.friends_stars(context, member, place, private=private), seen.get(place.id, [])


async def _leaves_out_friends(request: Request) -> bool:
    """Say whether friends keep stars or tips from the channel. It depends on no place, so it names none."""
    if request.private:
        return False
    held = await privacy.held(request.context, request.member)
    return Private.FRIENDS_STARS in held or await friends_tips.any_unseen(request.context, request.member)


async def _own_menu(request: Request, place: Place, own_visits: list[Visit]) -> list[ButtonMenu]:
    """Return the menu with which a private card's reader changes their tip and their visits, if any."""
    tip = await friends_tips.own(request.context, request.member, place) if request.private else None
    buttons = tips.buttons_for(place, tip)
    if len(own_visits) > visits.SHOWN:
        buttons.append(
            Button(f"See all {len(own_visits):,} visits", record.of_place(place.id), ephemeral=True)
        )
    now = request.now.astimezone(request.context.catalog.zone)
    for rating in (visit.rating for visit in own_visits[:REMOVABLE]):
        label = dotted([f"Remove visit: {rating.stars:g} ★", visits.day(rating, now)])
        buttons.append(Button(label, remove_visit(rating), ephemeral=True))
    return [ButtonMenu("My tip and visits", buttons)] if tip or own_visits else []
