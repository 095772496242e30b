"""One language for every request: "cheap thai or indian near the station tonight, not too loud"."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, TypeVar

from core.errors import DinecastError
from core.filters import Filters, Near, Term
from core.food.taxonomy import find_cuisine
from core.language.cutter import cut
from core.language.filters import read_diets, read_keys
from core.language.negation import with_signs
from core.language.patterns import CHEAP, MAX_KM, MIN_KM, MODERATE, UPMARKET, Price, read_distance, read_price
from core.language.phrases import FOODS, Phrase, last_kind
from core.language.times import read_time
from core.language.unknown_words import Vocabulary
from core.places.place import Diet
from core.places.spelling import fold
from core.text.meanings import Kind

T = TypeVar("T")

KEYS = ("cuisine", "price", "within", "when", "near", "diet")

_PRICES = {"cheap": CHEAP, "moderate": MODERATE, "fancy": UPMARKET}
_OPPOSITES = {"lively": "quiet", "quiet": "lively"}


def parse_request(
    line: str, options: Mapping[str, str] | None, vocabulary: Vocabulary, now: datetime
) -> Filters:
    """Plain words are read as far as they can be, and the rest is named. A bad `key:value` is refused."""
    reader = _RequestReader(vocabulary, now.astimezone(vocabulary.catalog.zone))
    bare, keys = read_keys(line, KEYS, options, named=True)
    rests = [reader.read_key(key, value, whole=key in (options or {})) for key, value in keys.items()]
    reader.read_words(" , ".join([bare, *rests]))
    return reader.finish()


class _RequestReader:
    def __init__(self, vocabulary: Vocabulary, now: datetime) -> None:
        self._vocabulary, self._catalog, self._now = vocabulary, vocabulary.catalog, now
        self._filters = Filters()
        self._times: list[Phrase] = []
        self._wanted: list[list[Term]] = []
        self._only: list[Term] = []

    def read_key(self, key: str, value: str, whole: bool) -> str:
        """A value runs up to the next key, so plain words may follow it. Those are returned."""
        words = value.split()
        refusal = DinecastError(f'Give "{key}:" one value.')
        for end in range(len(words), 0, -1):
            try:
                self._read_value(key, " ".join(words[:end]).strip(","))
            except DinecastError as error:
                refusal = error if end == len(words) else refusal
                if whole:
                    break
            else:
                return " ".join(words[end:])
        if key == "cuisine":  # a dish, several cuisines, or words to leave out
            return value
        raise refusal

    def _read_value(self, key: str, value: str) -> None:
        if key == "price":
            price = read_price(value, self._catalog.zone)
            self._set(min_price=price.least, max_price=price.most, money=price.money)
        elif key == "within":
            self._set(within_km=read_distance(value))
        elif key == "when":
            read_time(value, self._now)
            self._times.append(Phrase(value, Kind.TIME))
        elif key == "diet":
            if not all((diets := read_diets(value)).values()):
                raise DinecastError(f'I can look for a diet, but not for "{value[:60]}".')
            self._set(diets=tuple(diets))
        elif key == "near" and fold(value) in ("home", "me", "here"):
            self._set(near_home=True)
        elif key == "near":
            if not (found := self._catalog.landmarks.find(value)):
                raise DinecastError(f'I do not know where "{value[:60]}" is. Try a street or a restaurant.')
            self._set(near=Near(found.name, found.latitude, found.longitude))
        elif len(cut(value, self._catalog)) == 1 and (
            cuisine := find_cuisine(value, self._catalog.places.cuisines)
        ):
            self._only.append(Term(cuisine, strict=True))
        else:
            raise DinecastError(value)

    def read_words(self, words: str) -> None:
        phrases = cut(words, self._catalog)
        if all(p.kind in (Kind.FILLER, Kind.PAUSE) for p in phrases) and (
            named := self._catalog.names.exact(words).places
        ):
            phrases = [Phrase(words, Kind.FOOD, named[0].name)]
        for typed, meant in self._vocabulary.corrections(phrases).items():
            respelt = re.sub(rf"\b{re.escape(typed)}\b", meant, words)
            # The word may only be part of a listed phrase, whose other words are not here.
            if Phrase(meant, Kind.UNKNOWN) not in (recut := cut(respelt, self._catalog)):
                words, phrases = respelt, recut
                self._set(guesses=(*self._filters.guesses, (typed, meant)))
        phrases = self._vocabulary.resolve(phrases)
        signed = with_signs(phrases)
        used = {phrase.name for phrase, _ in signed}  # a guess may turn out to be a negation's verb
        guesses = [
            (p.typed, p.name) for p in phrases if p.guessed and p.kind is not Kind.FOOD and p.name in used
        ]
        self._set(guesses=(*self._filters.guesses, *guesses))
        between: list[Phrase] = []
        for phrase, wanted in signed:
            if phrase.kind in FOODS and wanted:
                self._want(phrase, between)
                between = []
            else:
                between.append(phrase)
                if not self._take(phrase, wanted, last_kind(between[:-1]) is Kind.OR):
                    self._leave_out(phrase.typed)
        if not self._times and any(phrase.kind is Kind.OPEN for phrase in phrases):
            self._times.append(Phrase("now", Kind.TIME))

    def finish(self) -> Filters:
        self._read_times()
        avoided = {term.name for term in self._filters.avoided}
        wanted = [[term for term in terms if term.name not in avoided] for terms in self._wanted] or [[]]
        merged = (tuple(dict.fromkeys([*self._only, *terms])) for terms in wanted)
        return replace(self._filters, wanted=tuple(dict.fromkeys(filter(None, merged))))

    def _want(self, phrase: Phrase, between: Sequence[Phrase]) -> None:
        """ "Thai, indian or pho" gives three choices, and "spicy noodles and beer" one."""
        after_food = self._wanted and self._wanted[-1][-1].typed is None and phrase.kind is Kind.FOOD
        parted = any(part.kind is Kind.OR or (part.kind is Kind.PAUSE and after_food) for part in between)
        if parted or not self._wanted:
            self._wanted.append([])
        if all(term.name != phrase.name for term in self._wanted[-1]):
            self._wanted[-1].append(_term(phrase))

    def _take(self, phrase: Phrase, wanted: bool, after_or: bool) -> bool:
        """False for what cannot be honoured, or clashes with an earlier phrase."""
        filters, name = self._filters, phrase.name
        match phrase.kind, wanted:
            case Kind.FOOD | Kind.TASTE, False:
                self._set(avoided=_with(filters.avoided, _term(phrase)))
            case Kind.PRICE, _:
                # "Won't bankrupt me" is guessed from its verb alone.
                return self._take_price(
                    phrase.price or _PRICES[name], wanted or (phrase.guessed and name == "cheap"), after_or
                )
            case Kind.MOOD, _ if wanted or name in _OPPOSITES:
                self._set(moods=_with(filters.moods, name if wanted else _OPPOSITES[name]))
            case Kind.DIET, _ if wanted or (phrase.guessed and name == Diet.GLUTEN_FREE):  # "can't eat wheat"
                self._set(diets=_with(filters.diets, Diet(name)))
            case Kind.FEATURE, True:
                self._set(features=_with(filters.features, name))
            case Kind.TIME, True:
                self._times.append(phrase)
            case Kind.DISTANCE, True if not filters.within_km and MIN_KM <= float(name) <= MAX_KM:
                self._set(within_km=float(name))
            case Kind.LANDMARK, True if filters.near in (None, phrase.near):
                self._set(near=phrase.near, near_home=False)
            case (Kind.HOME, True) | (Kind.FAR, False):
                self._set(near_home=not filters.near)
            case Kind.NOWHERE, _:
                self._set(landmark_unknown=True)
                return False
            case kind, _:
                return kind not in _ASKING
        return True

    def _take_price(self, price: Price, wanted: bool, after_or: bool) -> bool:
        if not wanted:
            price = Price(least=2) if price == CHEAP else MODERATE
        least, most = price.least, price.most
        least = max(filter(None, [least, self._filters.min_price]), default=None)
        most = (max if after_or else min)(filter(None, [most, self._filters.max_price]), default=None)
        if (least or 1) > (most or 4):
            return False
        self._set(min_price=least, max_price=most, money=price.money)
        return True

    def _read_times(self) -> None:
        """A bare "brunch" is a food. Of times that clash, the first holds."""
        if all(phrase.name for phrase in self._times):
            return
        taken: list[str] = []
        for phrase in sorted(self._times, key=lambda phrase: bool(phrase.name)):
            try:
                self._set(at=read_time(" ".join([*taken, phrase.typed]), self._now))
                taken.append(phrase.typed)
            except DinecastError:
                # A clock time or a date that fails is a mistake, and so is a request with nothing else in it.
                exact = re.search(r"\d", phrase.typed) and not re.search(r"\d", "".join(taken))
                if exact or not (self._filters.parts or self._wanted or self._only):
                    raise
                if not phrase.name:
                    self._leave_out(phrase.typed)

    def _leave_out(self, words: str) -> None:
        self._set(left_out=_with(self._filters.left_out, words.strip()))

    def _set(self, **parts: Any) -> None:
        self._filters = replace(self._filters, **parts)


_ASKING = frozenset(
    {
        Kind.MOOD,
        Kind.DIET,
        Kind.FEATURE,
        Kind.TIME,
        Kind.DISTANCE,
        Kind.LANDMARK,
        Kind.HOME,
        Kind.FAR,
        Kind.OTHER,
    }
)


def _term(phrase: Phrase) -> Term:
    own_word = phrase.kind is Kind.TASTE and not phrase.guessed and " " not in phrase.typed
    typed = phrase.typed.lower() if own_word else phrase.name
    return Term(phrase.name, phrase.like, typed if phrase.kind is Kind.TASTE else None)


def _with(items: tuple[T, ...], item: T) -> tuple[T, ...]:
    return items if item in items else (*items, item)
