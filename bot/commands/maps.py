"""The Map button of a list or a ballot."""

import asyncio
from collections.abc import Mapping

from bot.cards import lists
from bot.framework.actions import Request, action
from bot.framework.card import ANYONE, Button, Card
from core.errors import DinecastError
from core.map_picture import map_picture

MOST_PINS = 25


def map_button(places: Mapping[int, int]) -> Button:
    """Return the button for some place ids by their numbers. Whoever presses it is answered in private."""
    return Button("Map", show_map(list(places.values()), list(places)), owner=ANYONE, only_shows=True)


@action("map")  # short, so that a full ballot's places fit in the button itself
async def show_map(request: Request, place_ids: list[int], numbers: list[int]) -> Card:
    catalog = request.context.catalog
    places = dict(zip(numbers[:MOST_PINS], map(catalog.place, place_ids), strict=False))
    if not any(place.point for place in places.values()):
        raise DinecastError("I do not know where these are. Each one's card has **Maps**, which may find it.")
    picture = await asyncio.to_thread(map_picture, catalog, places)
    return Card(panel=lists.map_key(catalog, places), files=[("map.png", picture)])
