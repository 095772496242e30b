"""Cut a request into phrases, each with its meaning, by what is written alone."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from core.filters import Near
from core.language.patterns import Distance, Party, Price, Time, find_patterns
from core.language.phrases import FOODS, Phrase, naming
from core.language.shapes import shapes_at
from core.language.time_words import TIME_WORDS
from core.places.landmarks import LandmarkKind
from core.places.server_catalog import ServerCatalog
from core.places.spelling import fold
from core.text.listing_index import ListingIndex
from core.text.meanings import Key, Kind, Meaning, key_of, meanings, phrase_table

_GROUP = 6  # people, from which on a party needs a place that is good for groups
_LONGEST = 7  # words in a phrase or a landmark's name
_LONGEST_UNCUED = 3  # words in a landmark's name with no "near" or "in" before it
_MOST_SEARCHES = 40  # for landmarks in one request, since each takes a pass over the names
_SURE_NAME = 7  # letters, from which a misspelt landmark needs no "near" before it
_PUNCTUATION = re.compile(
    r"[?!;()\[\]\"“”|…—–\n]|[,:](?!\d)|(?<!\d),|\.{2,}|(?<![ap]\.m)(?<!\bst)\.(?!\S)|\s-\s"
)
_TOKEN = re.compile(r"[^\W_]+(?:['’´][^\W_]+)*|[^\s\-'’.*_~@\u200d\ufe0f]")
_RESPELT = {
    re.compile(pattern, re.IGNORECASE): meant
    for pattern, meant in {
        r"\bw/o\b|(?<!\S)-(?=[^\W\d])": "without ",
        "[🚫❌⛔👎🤮🤢]": " yuck ",
        r"\b(?:max|not? more than|at most):? ?(?=[$€£]+(?!\s?\d|[$€£]))|(?<=[$€£]) max\b": "",
    }.items()
}
_SIGNS = {",": Kind.PAUSE, "/": Kind.OR, "+": Kind.AND, "&": Kind.AND}


@dataclass(frozen=True)
class _Token:
    start: int
    end: int
    key: Key


def cut(line: str, catalog: ServerCatalog) -> list[Phrase]:
    """From left to right, taking the longest phrase each time. An unknown word is a phrase by itself."""
    text = _PUNCTUATION.sub(" , ", in_words(line))
    return _Cutter(" ".join(text.split()), catalog).cut()


def in_words(line: str) -> str:
    """With signs of refusal written out, and no "max" beside a price: it adds nothing, and may be a name."""
    for pattern, meant in _RESPELT.items():
        line = pattern.sub(meant, line)
    return unicodedata.normalize("NFC", line)


class _Cutter:
    def __init__(self, text: str, catalog: ServerCatalog) -> None:
        self._text, self._catalog = text, catalog
        self._cuisines = ListingIndex(catalog.places).cuisines
        self._tokens = [
            _Token(*found.span(), key_of(found[0]) or (found[0],)) for found in _TOKEN.finditer(text)
        ]
        self._spans = list(find_patterns(text, catalog.zone))
        self._phrases: list[Phrase] = []
        self._searches = iter(range(_MOST_SEARCHES))

    def cut(self) -> list[Phrase]:
        at = 0
        while at < len(self._tokens):
            readings = [
                *self._landmarks(at),
                *self._patterns(at),
                *shapes_at(self._text, self._tokens[at].start),
                *self._times(at),
                *self._listed(at),
                *self._names(at),
            ]
            end, phrases = max(readings, key=lambda reading: reading[0], default=self._unlisted(at))
            self._phrases += phrases
            at = next(
                (n for n in range(at, len(self._tokens)) if self._tokens[n].start >= end), len(self._tokens)
            )
        return self._phrases

    # Each of these yields where in the text a reading of the words from `at` ends, and its phrases.

    def _patterns(self, at: int) -> Iterator[tuple[int, list[Phrase]]]:
        for span in (span for span in self._spans if span.start == self._tokens[at].start):
            typed = self._text[span.start : span.end]
            match span.value:
                case Price() as price:
                    yield span.end, [Phrase(typed, Kind.PRICE, price=price)]
                case Distance(km):
                    yield span.end, [Phrase(typed, Kind.DISTANCE, str(km))]
                case Party(people) if people >= _GROUP:
                    yield span.end, [Phrase(typed, Kind.MOOD, "good for groups")]
                case Party():
                    yield span.end, [Phrase(typed, Kind.FILLER)]

    def _listed(self, at: int) -> Iterator[tuple[int, list[Phrase]]]:
        for run in self._runs(at):
            typed = self._typed(run)
            if len(run) == 1 and _is_emoji(typed):
                continue
            if self._last() in FOODS and fold(typed) == "to go":
                yield run[-1].end, [Phrase(typed, Kind.FEATURE, "takeaway")]
            elif self._is_ruled_out(run, at) and (places := self._catalog.names.exact(typed).places):
                yield run[-1].end, [naming(typed, places[0], self._phrases)]
            elif meaning := self._meaning(run):
                name = typed.lower() if meaning.kind is Kind.FOOD else meaning.name
                yield run[-1].end, [Phrase(typed, meaning.kind, name)]

    def _names(self, at: int) -> Iterator[tuple[int, list[Phrase]]]:
        """Restaurants' names of several words, not all of which mean something: "Burger King"."""
        for run in list(self._runs(at))[1:]:
            unknown = not all(self._meaning([token]) for token in run)
            if unknown and (places := self._catalog.names.exact(self._typed(run)).places):
                yield run[-1].end, [naming(self._typed(run), places[0], self._phrases)]

    def _is_ruled_out(self, run: Sequence[_Token], at: int) -> bool:
        """Whether small talk stands where a name would be ruled out: "no mother", "not bæst or mother"."""
        if self._kind(run) is not Kind.FILLER or self._kind_at(at + len(run)) in FOODS:
            return False
        before = [phrase.kind for phrase in self._phrases if phrase.kind not in (Kind.UNKNOWN, *FOODS)]
        return before[-1:] == [Kind.NOT] or before[-2:] == [Kind.NOT, Kind.OR]

    def _times(self, at: int) -> Iterator[tuple[int, list[Phrase]]]:
        starting = (span for span in self._spans if span.start == self._tokens[at].start)
        span = next((span for span in starting if isinstance(span.value, Time)), None)
        if not span or not (found := TIME_WORDS.match(self._text[: span.end].replace("$", " "), span.start)):
            return
        if found[0].isdigit() and at + 1 < len(self._tokens):  # "2 kids" is no time, but "7 thai" is
            after = self._tokens[at + 1]
            meaning = self._meaning([after])
            counted = not meaning or meaning.kind in (Kind.MOOD, Kind.FEATURE, Kind.OTHER)
            if counted and after.key != (",",) and not TIME_WORDS.match(self._text, after.start):
                return
        if meal := meanings().get((Kind.TASTE, (found["meal"] or "").lower())):
            yield (
                found.end(),
                [Phrase(found[0], Kind.TIME, meal.name), Phrase(meal.name, Kind.TASTE, meal.name)],
            )
        else:
            yield found.end(), [Phrase(found[0], Kind.TIME)]

    def _landmarks(self, at: int) -> Iterator[tuple[int, list[Phrase]]]:
        """A name needs an unknown word after "in", and only such words with nothing before it."""
        before = [phrase.kind for phrase in self._phrases if fold(phrase.typed) != "the"][-2:]
        asked = before[-1:] == [Kind.NEAR] or before == [Kind.DISTANCE, Kind.AT]
        cued = asked or before[-1:] == [Kind.AT]
        for run in self._runs(at):
            typed = self._typed(run)
            unknown = [self._kind([token]) in (None, Kind.OTHER) for token in run]
            restaurant = asked and self._catalog.names.exact(typed).places
            if not (
                restaurant
                or all(unknown)
                or (cued and unknown[-1])
                or (cued and len(run) == 2 and unknown[0])
            ):
                continue
            if not restaurant and any(TIME_WORDS.fullmatch(self._typed([token])) for token in run):
                continue
            if (len(run) > _LONGEST_UNCUED and not cued) or next(self._searches, None) is None:
                return
            found = self._catalog.landmarks.find(typed)
            if not found or (found.kind is LandmarkKind.RESTAURANT and not cued):
                continue
            slips = min(OSA.distance(fold(typed), fold(name)) for name in (found.name, *found.other_names))
            goes_on = self._kind_at(at + len(run)) is Kind.OTHER  # "central station" is no Bistro Central
            loosely = all(unknown) and (found.kind is not LandmarkKind.RESTAURANT or (asked and not goes_on))
            if not slips or (loosely and (cued or (slips == 1 and len(typed) >= _SURE_NAME))):
                near = Near(found.name, found.latitude, found.longitude)
                guessed = bool(slips) and fold(found.name) not in fold(typed)
                yield run[-1].end, [Phrase(typed, Kind.LANDMARK, found.name, near, guessed=guessed)]

    def _unlisted(self, at: int) -> tuple[int, list[Phrase]]:
        token = self._tokens[at]
        typed = self._typed([token])
        if _is_emoji(typed):  # it asks for its food, unless it only adorns one
            meaning, adorns = self._meaning([token]), any(p.kind in FOODS for p in self._phrases)
            if meaning and meaning.kind is Kind.FOOD and (not adorns or self._last() in (Kind.OR, Kind.NOT)):
                return token.end, [Phrase(typed, Kind.FOOD, fold(typed))]
            return token.end, []
        return token.end, [Phrase(typed, _SIGNS.get(typed, Kind.UNKNOWN))]

    def _runs(self, at: int) -> Iterator[Sequence[_Token]]:
        """Those that start here and cross no comma."""
        for end in range(at + 1, min(at + _LONGEST, len(self._tokens)) + 1):
            if self._tokens[end - 1].key == (",",):
                return
            yield self._tokens[at:end]

    def _meaning(self, run: Sequence[_Token]) -> Meaning | None:
        key = tuple(word for token in run for word in token.key)
        return phrase_table().get(key) or (Meaning(Kind.FOOD) if key in self._cuisines else None)

    def _kind(self, run: Sequence[_Token]) -> Kind | None:
        return meaning.kind if (meaning := self._meaning(run)) else None

    def _kind_at(self, at: int) -> Kind | None:
        return self._kind([self._tokens[at]]) if at < len(self._tokens) else None

    def _typed(self, run: Sequence[_Token]) -> str:
        return self._text[run[0].start : run[-1].end]

    def _last(self) -> Kind | None:
        return self._phrases[-1].kind if self._phrases else None


def _is_emoji(typed: str) -> bool:
    return unicodedata.category(typed[0]) in ("So", "Sk")
