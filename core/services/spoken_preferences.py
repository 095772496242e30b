"""What a sentence such as "I'm vegan, and allergic to nuts" would make of a member's preferences."""

import asyncio
import re
from contextlib import suppress
from dataclasses import replace

from core.diner import Preferences
from core.errors import DinecastError
from core.food.dishes import ingredient_named
from core.food.taxonomy import concept, find_cuisine
from core.language.patterns import read_price
from core.language.preferences import read_preferences, with_dropped
from core.language.sentences import Sentence
from core.language.tagger import Tag
from core.places.place import Diet
from core.services import preferences
from core.services.app import ServerContext
from core.services.requests import read_request

_SUM = re.compile(r"\b(?:budget|spend|pay|afford)\b\D*(\d{2,7})\b(?! ?(?:k?m|min))", re.IGNORECASE)


async def read_spoken(context: ServerContext, member: int, said: Sentence) -> tuple[Preferences, Preferences]:
    """Return their preferences before and after. What is said adds to their diets, allergies and cuisines."""
    before, asked = await preferences.of(context, member), await read_request(context, said.text)
    cuisines = context.catalog.places.cuisines

    def cuisine_of(words: str) -> str | None:
        return find_cuisine(words, cuisines) if concept(words) and not ingredient_named(words) else None

    refused = said.foods(Tag.REFUSED)
    # "No meat" is a diet, and the request's reader knows which foods are.
    allergens = [words for words in refused if not cuisine_of(words) and words.lower() != "meat"]
    options = {"allergies": ", ".join(allergens), "home": next(iter(said.marked(Tag.LOCATION)), "")}
    given = {key: words for key, words in options.items() if words}
    read = await asyncio.to_thread(read_preferences, "", before, context.catalog, given)
    after = with_dropped(before, read.preferences)
    given_up: set[Diet] = {diet for diet, kept in said.diets.items() if not kept}
    return before, replace(
        after,
        diets=after.diets.union(asked.diets, said.diets).difference(given_up),
        budget=asked.max_price or _budget(context, said.text) or after.budget,
        within_km=asked.within_km or after.within_km,
        cuisines=after.cuisines.union(filter(None, map(cuisine_of, said.foods(Tag.WANTED)))),
        blocked_cuisines=after.blocked_cuisines.union(filter(None, map(cuisine_of, refused))),
    )


def _budget(context: ServerContext, text: str) -> int | None:
    """Read a sum with no currency, as in "my budget is about 150", in the server's own."""
    if found := _SUM.search(text):
        with suppress(DinecastError):  # its time zone has no known currency
            return read_price(found[1], context.catalog.zone).band
    return None
