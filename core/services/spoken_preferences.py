"""What a sentence such as "I'm vegan, and allergic to nuts" would make of a member's preferences."""

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass, replace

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


@dataclass(frozen=True)
class Spoken:
    alone: Preferences
    """What the sentence would make of a newcomer's, which tells nothing that the speaker had before."""
    given_up: frozenset[Diet]
    after: Preferences
    """The speaker's own. What is said adds to their diets, allergies and cuisines."""


async def read_spoken(context: ServerContext, member: int, said: Sentence) -> Spoken:
    asked, secrets = await read_request(context, said.text), secrets_in(context, said)
    read = (
        await asyncio.to_thread(read_preferences, "", Preferences(), context.catalog, secrets)
    ).preferences
    given_up = frozenset(diet for diet, kept in said.diets.items() if not kept)

    def cuisines(tag: Tag) -> frozenset[str]:
        return frozenset(filter(None, (_cuisine_of(context, words) for words in said.foods(tag))))

    def added_to(own: Preferences) -> Preferences:
        return replace(
            with_dropped(own, replace(own, allergies=read.allergies)),
            diets=own.diets.union(asked.diets, said.diets) - given_up,
            home=read.home or own.home,
            budget=asked.max_price or _budget(context, said.text) or own.budget,
            within_km=asked.within_km or own.within_km,
            cuisines=own.cuisines | cuisines(Tag.WANTED),
            blocked_cuisines=own.blocked_cuisines | cuisines(Tag.REFUSED),
        )

    return Spoken(added_to(Preferences()), given_up, added_to(await preferences.of(context, member)))


def secrets_in(context: ServerContext, said: Sentence) -> dict[str, str]:
    """Return the allergies and the home that a sentence names, by their keys in `prefs`."""
    # "No meat" is a diet, and the request's reader knows which foods are.
    refused = (words for words in said.foods(Tag.REFUSED) if words.lower() != "meat")
    allergens = [words for words in refused if not _cuisine_of(context, words)]
    found = {"allergies": ", ".join(allergens), "home": next(iter(said.marked(Tag.LOCATION)), "")}
    return {key: words for key, words in found.items() if words}


def _cuisine_of(context: ServerContext, words: str) -> str | None:
    is_cuisine = concept(words) and not ingredient_named(words)
    return find_cuisine(words, context.catalog.places.cuisines) if is_cuisine else None


def _budget(context: ServerContext, text: str) -> int | None:
    """Read a sum with no currency, as in "my budget is about 150", in the server's own."""
    if found := _SUM.search(text):
        with suppress(DinecastError):  # its time zone has no known currency
            return read_price(found[1], context.catalog.zone).band
    return None
