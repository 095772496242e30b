"""What follows `pick`: "bæst or mother at 8" names places, and "thai or indian at 8" is a request."""

import asyncio
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from core.errors import DinecastError
from core.food.taxonomy import spell_cuisine
from core.language.entities import Line, Location, Restaurant, read_line
from core.language.filters import MAX_LINE
from core.language.lexicon import Food, describing_words, look_up
from core.language.links import split_link, without_empty_link
from core.language.patterns import PRICE_WORDS, Distance, Price, Span, find_patterns
from core.language.spelling import in_words
from core.language.tagger import Stance, tag_by_rules
from core.language.time_words import TIME_WORDS
from core.language.vocabulary import Vocabulary
from core.places.confidence import Confidence
from core.places.landmarks import LandmarkKind
from core.places.map_links import URL
from core.places.place import Diet
from core.places.server_catalog import referred_to
from core.places.spelling import fold
from core.services.app import ServerContext
from core.services.requests import vocabulary_of
from core.text.stop_words import STOP_WORDS

_OR = re.compile(r",?\s+(?:or|vs\.?|versus)\s+|\s+[|/]\s+|,\s+(?=<?https?://)", re.IGNORECASE)
_KEY = re.compile(
    r"(?i)(?<!\S)(?:cuisines?|price|budget|within|distance|when|open|at|time|near|diets?)\s?[:=]"
)
_PRICE = re.compile(r"(?<!\S)[$€£]{1,4}(?!\S)")
_POSSESSIVE = re.compile(r"(?i)\b(?:my|our|his|her|their)\b")
_LONGEST_NAME = 8  # words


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
    return await asyncio.to_thread(lambda: _read(vocabulary_of(context), line, keys, places))


def _read(vocabulary: Vocabulary, line: str, keys: str, places: str) -> Reading:
    given, parts = list(_parts(vocabulary, places)), list(_parts(vocabulary, line.removesuffix(keys)))
    sure = any(part.naming is _Naming.YES for part in parts)
    named = [part for part in parts if (part.naming if sure else _may_name(vocabulary, part))]
    others = [part.typed for part in parts if part not in named]
    rest = read_line(_untimed(", ".join(others)), vocabulary)
    doubtful = not sure or bool(rest.other_words)  # "Bæst? Not there"
    names = [
        *(Name(part.name or part.typed) for part in given),
        *(Name(part.name, doubtful) for part in named),
    ]
    if not names:
        return Reading((), line, draws=True)
    request = " ".join([" or ".join(others), *(part.rest for part in (*given, *named)), keys])
    return Reading(tuple(names), request.strip(), _has_food(rest))


def _may_name(vocabulary: Vocabulary, part: _Alternative) -> bool:
    """Tell whether to ask if it is a name. A look-alike counts if its words mean nothing else."""
    if part.naming is not _Naming.BESIDE_NAMES:
        return part.naming is _Naming.MAYBE
    everyday = all(map(vocabulary.is_everyday, fold(part.name).split()))
    return not everyday and bool(vocabulary.catalog.find(part.name).places)


def _parts(vocabulary: Vocabulary, line: str) -> Iterator[_Alternative]:
    if not URL.search(line) and (whole := _exact(vocabulary, line)):  # a name may hold "or" or a comma
        yield whole
        return
    refused = False
    for piece in map(without_empty_link, filter(str.strip, _OR.split(line))):
        link, after = split_link(piece)
        if refused and not link:  # "anywhere but bæst or mother"
            yield _Alternative(piece)
        elif link:
            yield _Alternative(link, _Naming.YES, TIME_WORDS.sub("", link).strip(), _times(link))
            yield from _parts(vocabulary, after.strip(", "))
        elif "," in piece and vocabulary.catalog.find(_untimed(piece)).confidence >= Confidence.SURE:
            yield _Alternative(piece, _Naming.YES, _untimed(piece), _times(piece))  # a name and its street
        else:
            for words in filter(str.strip, piece.split(",")):
                yield (part := _exact(vocabulary, words) or _inexact(vocabulary, words))
                refused = not part.naming and _refuses(read_line(words, vocabulary))


def _exact(vocabulary: Vocabulary, typed: str) -> _Alternative | None:
    """Find a place's exact name with nothing around it but a time, a price and the like."""
    words = typed.split()
    spans = [(a, b) for a in range(len(words)) for b in range(a + 1, min(a + _LONGEST_NAME, len(words)) + 1)]
    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        name, rest = " ".join(words[start:end]).strip(" ,?!"), " ".join(words[:start] + words[end:])
        if not (referred_to(name) or vocabulary.catalog.names.exact(name).places):
            continue
        if rest and any(name in typed[s.start : s.end] != name for s in _amounts(vocabulary, typed)):
            continue  # "max 200 kr" names no Max
        around = read_line(_untimed(rest), vocabulary)
        more = around.other_words or _has_food(around) or _OR.search(f" {rest} ")
        if more or (rest and _is_no_destination(read_line(typed, vocabulary))):
            continue
        naming = _naming(vocabulary, name)
        everyday = naming is _Naming.MAYBE or _POSSESSIVE.search(rest)
        if naming and not (everyday and _untimed(rest)):  # "with my mother" names no place
            return _Alternative(typed, naming, name, rest)
    return None


def _amounts(vocabulary: Vocabulary, typed: str) -> list[Span[object]]:
    found = find_patterns(typed, vocabulary.catalog.zone)
    return [span for span in found if isinstance(span.value, Price | Distance)]


def _naming(vocabulary: Vocabulary, name: str) -> _Naming:
    """Judge an exact name. A place may be called "Pizza", "Thai Sushi" or "Cosy", and seldom is it meant."""
    entry, words = look_up(name), set(fold(name).split()) - STOP_WORDS
    is_cuisine = isinstance(entry, Food) and spell_cuisine(name) in vocabulary.catalog.places.cuisines
    if is_cuisine or isinstance(entry, Diet) or TIME_WORDS.fullmatch(name) or fold(name) in PRICE_WORDS:
        return _Naming.NO
    if entry or all(map(look_up, words)) or fold(name) in describing_words():
        return _Naming.MAYBE
    landmark = vocabulary.catalog.landmarks.exact(name)
    return _Naming.MAYBE if landmark and landmark.kind is not LandmarkKind.RESTAURANT else _Naming.YES


def _inexact(vocabulary: Vocabulary, typed: str) -> _Alternative:
    line = read_line(name := _untimed(typed), vocabulary)
    has_name = any(isinstance(span.value, Restaurant) for span in line.entities)
    if not (has_name or line.other_words or line.corrections) or _is_no_destination(line):
        return _Alternative(typed)
    confidence = vocabulary.catalog.find(name).confidence
    unsure = _Naming.MAYBE if confidence is Confidence.LIKELY else _Naming.BESIDE_NAMES
    return _Alternative(typed, _Naming.YES if confidence >= Confidence.SURE else unsure, name, _times(typed))


def _is_no_destination(line: Line) -> bool:
    """Tell whether a name in the line would be refused, compared with, or somewhere to be near."""
    values = [span.value for span in line.entities]
    compares = any(isinstance(value, Restaurant) and value.comparison for value in values)
    return compares or any(isinstance(value, Location) for value in values) or _refuses(line)


def _refuses(line: Line) -> bool:
    named = [span for span in line.entities if isinstance(span.value, Restaurant | Food)]
    # The tagger gives no stance on words that name nothing, as in "not there".
    last_word = Span(line.text.rfind(" ") + 1, len(line.text), None)
    by_rules = tag_by_rules(line.text).stance(last_word)
    return Stance.REFUSED in (*map(line.stance, [*named, *line.other_words]), by_rules)


def _has_food(line: Line) -> bool:
    return any(isinstance(span.value, Food) for span in line.entities)


def _untimed(words: str) -> str:
    """Without times and price signs."""
    return " ".join(_PRICE.sub("", TIME_WORDS.sub("", words)).split()).strip(" ,")


def _times(words: str) -> str:
    """What `_untimed` takes out."""
    return " ".join(found[0] for pattern in (TIME_WORDS, _PRICE) for found in pattern.finditer(words))
