"""What follows `pick`: "bæst or mother at 8" names places, and "thai or indian at 8" is a request."""

import asyncio
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from core.errors import DinecastError
from core.food.taxonomy import spell_cuisine
from core.language.cutter import cut, in_words
from core.language.filters import MAX_LINE
from core.language.links import split_link
from core.language.phrases import FOODS, NEGATIONS
from core.language.time_words import TIME_WORDS
from core.places.confidence import Confidence
from core.places.landmarks import LandmarkKind
from core.places.map_links import URL
from core.places.server_catalog import ServerCatalog, referred_to
from core.places.spelling import fold
from core.services.app import ServerContext
from core.services.requests import read_request
from core.text.meanings import Kind, key_of, phrase_table

_OR = re.compile(r",?\s+(?:or|vs\.?|versus)\s+|\s+[|/]\s+|,\s+(?=<?https?://)", re.IGNORECASE)
_KEY = re.compile(
    r"(?i)(?<!\S)(?:cuisines?|price|budget|within|distance|when|open|at|time|near|diets?)\s?[:=]"
)
_PRICE = re.compile(r"(?<!\S)[$€£]{1,4}(?!\S)")
_LONGEST_NAME = 8  # words
_UNLISTED = {Kind.UNKNOWN, Kind.OTHER}
_CUES = {*NEGATIONS, Kind.NEAR, Kind.LIKE}  # a name beside these is no destination
_DESCRIBING = {*FOODS, Kind.DIET, Kind.PRICE}
_PLAIN = {"the", "restaurant", "food", "place", "cuisine", "and", "or"}


@dataclass(frozen=True)
class Name:
    typed: str  # or a map link
    doubtful: bool = False
    """It may be meant as a request, so even an exact match is asked about."""


@dataclass(frozen=True)
class Reading:
    names: tuple[Name, ...]
    request: str  # all the other words
    draws: bool  # there are no names, or among them is a kind of food, as in "bæst or thai"


class _Naming(IntEnum):
    """How surely some words name a place."""

    NO = 0
    BESIDE_NAMES = 1  # only as one of a list of names
    MAYBE = 2
    YES = 3


@dataclass(frozen=True)
class _Alternative:
    typed: str
    naming: _Naming = _Naming.NO
    name: str = ""
    rest: str = ""  # the words around the name


async def read(context: ServerContext, line: str, places: str = "") -> Reading:
    """All that is in `places` is a name."""
    if (length := len(URL.sub("", line + places))) > MAX_LINE:
        raise DinecastError(f"That line has {length} characters, and the most is {MAX_LINE}.")
    line = line if URL.search(line) else in_words(line)
    keys = line[key.start() :] if (key := _KEY.search(line)) else ""
    catalog = context.catalog
    given, parts = await asyncio.to_thread(
        lambda: (list(_parts(catalog, places)), list(_parts(catalog, line.removesuffix(keys))))
    )
    sure = any(part.naming is _Naming.YES for part in parts)
    named, others = [], []
    for part in parts:
        if part.naming >= _Naming.BESIDE_NAMES if sure else await _may_name(context, part):
            named.append(part)
        else:
            others.append(part.typed)
    negated = not NEGATIONS.isdisjoint(_kinds(catalog, " , ".join(others)))  # "Bæst? Not there"
    names = [
        *(Name(part.name or part.typed) for part in given),
        *(Name(part.name, negated or not sure) for part in named),
    ]
    if not names:
        return Reading((), line, draws=True)
    request = " ".join([" or ".join(others), *(part.rest for part in (*given, *named)), keys])
    return Reading(tuple(names), request.strip(), not FOODS.isdisjoint(_kinds(catalog, " , ".join(others))))


async def _may_name(context: ServerContext, part: _Alternative) -> bool:
    """A name that only looks alike counts where the words would otherwise be lost."""
    if part.naming is not _Naming.BESIDE_NAMES:
        return part.naming is _Naming.MAYBE
    alike = (await asyncio.to_thread(context.catalog.find, part.name)).places
    return bool(alike and (await read_request(context, part.name)).left_out)


def _parts(catalog: ServerCatalog, line: str) -> Iterator[_Alternative]:
    if not URL.search(line) and (whole := _exact(catalog, line)):  # a name may hold "or" or a comma
        yield whole
        return
    negated = False
    for piece in filter(str.strip, _OR.split(line)):
        link, after = split_link(piece)
        if negated and not link:  # "anywhere but bæst or mother"
            yield _Alternative(piece)
        elif link:
            yield _Alternative(link, _Naming.YES, TIME_WORDS.sub("", link).strip(), _times(link))
            yield from _parts(catalog, after.strip(", "))
        elif (
            "," in piece and catalog.find(_untimed(piece)).confidence >= Confidence.SURE
        ):  # a name and its street
            yield _Alternative(piece, _Naming.YES, _untimed(piece), _times(piece))
        else:
            for words in filter(str.strip, piece.split(",")):
                yield (part := _exact(catalog, words) or _inexact(catalog, words))
                negated = not part.naming and Kind.NOT in _kinds(catalog, words)


def _exact(catalog: ServerCatalog, typed: str) -> _Alternative | None:
    """If the words hold a place's exact name, with nothing around it but a time, a price and the like."""
    words = typed.split()
    spans = [(a, b) for a in range(len(words)) for b in range(a + 1, min(a + _LONGEST_NAME, len(words)) + 1)]
    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        name, rest = " ".join(words[start:end]).strip(",?!"), " ".join(words[:start] + words[end:])
        if not (referred_to(name) or catalog.names.exact(name).places):
            continue
        around = _kinds(catalog, rest)
        if not set(around).isdisjoint({*_CUES, *FOODS, *_UNLISTED, Kind.OR}):
            continue
        naming = _naming(catalog, name)
        everyday = naming is _Naming.MAYBE or key_of(name) in phrase_table()
        if naming and not (everyday and _untimed(rest)):  # "with my mother" names no place
            return _Alternative(typed, naming, name, rest)
    return None


def _naming(catalog: ServerCatalog, name: str) -> _Naming:
    """Of an exact name. A place may be called "Pizza", "Thai Sushi" or "Cosy", and seldom is it meant."""
    whole = phrase_table().get(key_of(name))
    if whole and (whole.kind in (Kind.DIET, Kind.PRICE) or spell_cuisine(name) in catalog.places.cuisines):
        return _Naming.NO
    if TIME_WORDS.fullmatch(name):
        return _Naming.NO
    each = [phrase_table().get(key_of(word)) for word in fold(name).split() if word not in _PLAIN]
    if all(meaning and meaning.kind in _DESCRIBING for meaning in each):
        return _Naming.MAYBE
    asks_nothing = whole and whole.kind in (Kind.FILLER, Kind.OTHER) and not re.match("(?i)some|any", name)
    if whole and not asks_nothing:
        return _Naming.MAYBE
    landmark = catalog.landmarks.find(name)
    is_area = landmark and landmark.kind is not LandmarkKind.RESTAURANT and fold(landmark.name) == fold(name)
    return _Naming.MAYBE if is_area else _Naming.YES


def _inexact(catalog: ServerCatalog, typed: str) -> _Alternative:
    name, kinds = _untimed(typed), _kinds(catalog, typed)
    if _UNLISTED.isdisjoint(kinds) or not _CUES.isdisjoint(kinds):
        return _Alternative(typed)
    confidence = catalog.find(name).confidence
    naming = (
        _Naming.YES
        if confidence >= Confidence.SURE
        else _Naming.MAYBE
        if confidence is Confidence.LIKELY
        else _Naming.BESIDE_NAMES
    )
    return _Alternative(typed, naming, name, _times(typed))


def _kinds(catalog: ServerCatalog, words: str) -> list[Kind]:
    return [phrase.kind for phrase in cut(_untimed(words), catalog)]


def _untimed(words: str) -> str:
    """Without times and price signs."""
    return " ".join(_PRICE.sub("", TIME_WORDS.sub("", words)).split()).strip(" ,")


def _times(words: str) -> str:
    """What `_untimed` takes out."""
    return " ".join(found[0] for pattern in (TIME_WORDS, _PRICE) for found in pattern.finditer(words))
