"""Ratings from a list of favourites that a new member types."""

import asyncio
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field

from core.diner import Rating
from core.errors import DinecastError
from core.language.stars import ParsedLine, read_line
from core.places.confidence import Confidence
from core.places.map_links import URL, Description
from core.places.place import Place
from core.places.server_catalog import ServerCatalog
from core.services import own_ratings, place_edits
from core.services.app import ServerContext

MAX_NAMES, MAX_CHOICES = 30, 8
FAVOURITE_STARS = 5.0  # unless a line says otherwise
_SEPARATOR = re.compile(r";|,(?!\d)")  # the comma of "4,5" stays
_JOINER = re.compile(r"\s+and\s+|\s*[&+/]\s*|[.!]+\s+", re.IGNORECASE)  # a name may hold one too


@dataclass(frozen=True)
class Doubt:
    line: str
    places: tuple[Place, ...]


@dataclass(frozen=True)
class SavedFavourites:
    saved: list[tuple[Place, float]] = field(default_factory=list)
    doubtful: list[Doubt] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    """The lines whose names are not on the map. One with a known name inside it is doubtful too."""
    refused: list[str] = field(default_factory=list)
    """Each says why."""


def split(catalog: ServerCatalog, typed: str) -> list[str]:
    """Split by lines, less their numbering. A single line is split at commas, unless it is one place."""
    lines = [line.strip(" -•,") for line in typed.splitlines() if line.strip(" -•,")]
    if len(lines) == 1 and not _is_one_place(catalog, lines[0]):
        lines = _items(catalog, lines[0])
    counted = len(lines) > 1 and all(re.match(rf"{n}\W", line) for n, line in enumerate(lines, 1))
    number = re.compile(r"^\d+[.):]?\s*" if counted else r"^\d+[.):]\s+")
    return list(dict.fromkeys(name for line in lines for name in _joined(catalog, number.sub("", line))))


async def save(
    context: ServerContext, member: int, lines: list[str], chosen: Collection[int] = ()
) -> SavedFavourites:
    """Save the lines that surely name one place. `chosen` are the places that they meant by the others.

    A line with no stars leaves an earlier rating alone.
    """
    outcome, rated, now = SavedFavourites(), (await context.diner(member)).ratings, context.app.now()
    given: dict[int, Rating] = {}
    if lines[MAX_NAMES:]:
        outcome.refused.append(f"those from {lines[MAX_NAMES][:40]} on ({MAX_NAMES} at a time)")
    for line in lines[:MAX_NAMES]:
        try:
            said = await asyncio.to_thread(read_line, context.catalog, line)
        except DinecastError as error:
            outcome.refused.append(f"{line[:40]} ({error})")
            continue
        sure = said.match.only(Confidence.SURE)
        guesses = () if sure else await asyncio.to_thread(_guesses, context.catalog, said)
        if said.stars_unclear:
            outcome.refused.append(f"{line[:40]} (I am not sure how many stars you meant)")
        elif meant := [sure] if sure else [place for place in guesses if place.id in chosen]:
            for place in meant:
                if said.stars or place.id not in rated:
                    given[place.id] = Rating(
                        place.id, said.stars or FAVOURITE_STARS, now, said.words, dated=False
                    )
                else:
                    outcome.refused.append(f"{place.name[:40]} (you gave it {rated[place.id]:g} already)")
        elif URL.search(line):
            outcome.refused.append("a link (type the place's name)")
        else:
            outcome.doubtful.extend([Doubt(line, guesses)] if guesses else [])
            outcome.missing.extend([] if said.match.places else [line])
    await own_ratings.rate_all(context, member, list(given.values()))
    outcome.saved.extend((context.catalog.place(place), rating.stars) for place, rating in given.items())
    return outcome


async def add_missing(context: ServerContext, member: int, lines: list[str]) -> ServerContext:
    """Add a place for each of these lines, and return the context that has them."""
    said = await asyncio.to_thread(lambda: [read_line(context.catalog, line) for line in lines])
    await place_edits.add(
        context, member, [place_edits.details_of(Description(name=one.name)) for one in said]
    )
    return await context.app.context(context.server)


def _items(catalog: ServerCatalog, line: str) -> list[str]:
    """Split "Noma, Mother and Luca". The last "and" belongs to the list if a known place stands beside it."""
    items = [part.strip() for part in _SEPARATOR.split(line) if part.strip()]
    last = items[-1].split(" and ") if items[1:] and not items[-1].startswith("and ") else []
    if (
        len(last) == 2
        and not _is_one_place(catalog, items[-1], Confidence.LIKELY)
        and any(_is_one_place(catalog, part) for part in last)
    ):
        items[-1:] = last
    return [item.removeprefix("and ") for item in items]


def _joined(catalog: ServerCatalog, line: str) -> list[str]:
    """Split "Mother & Noma" if the map knows every part. Otherwise it may be one name, and stays whole."""
    parts = list(filter(None, _JOINER.split(line)))
    is_several = 1 < len(parts) <= MAX_NAMES and not _is_one_place(catalog, line)
    return (
        parts if is_several and all(_is_one_place(catalog, p, Confidence.LIKELY) for p in parts) else [line]
    )


def _guesses(catalog: ServerCatalog, said: ParsedLine) -> tuple[Place, ...]:
    """Return the places that are named inside a line, as in "I love Noma", and those like its name."""
    inside = catalog.names.inside(said.name).places if said.match.confidence < Confidence.LIKELY else ()
    return tuple(dict.fromkeys((*inside, *said.match.places)))[:MAX_CHOICES]


def _is_one_place(catalog: ServerCatalog, line: str, least: Confidence = Confidence.SURE) -> bool:
    """As "Pronto Pie, Mill Road" is, and "Mother 4 lovely, better than Noma", but not "Mother 4, Noma 5"."""
    with suppress(DinecastError):
        whole = read_line(catalog, line)
        has_note = read_line(catalog, _SEPARATOR.split(line)[0]).words
        return whole.match.confidence >= least and bool(has_note or not whole.words)
    return False
