"""Read a request, such as "cheap thai or indian near the station tonight, not too loud", into `Filters`.

Rules find what is exact, the tagger tells what is wanted or refused, and the rest is kept as a description.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from core.errors import DinecastError
from core.filters import Filters, Near, Part, Term
from core.food.dishes import ingredient_named
from core.food.odds import likely_price
from core.food.profile import profile_of
from core.food.taxonomy import Facet, concept, find_cuisine
from core.language.descriptions import description, other_runs, refusal_scope, unread_wishes
from core.language.entities import Entity, Line, Location, Restaurant, read_line
from core.language.filters import read_diets, read_keys
from core.language.lexicon import (
    Cue,
    Feature,
    Food,
    describing_words,
    follows_determiner,
    means_any_restaurant,
)
from core.language.patterns import (
    MAX_KM,
    MIN_KM,
    MODERATE,
    UPMARKET,
    Distance,
    Party,
    Price,
    Span,
    Time,
    read_distance,
    read_price,
)
from core.language.request_prices import RequestPrices
from core.language.request_times import RequestTimes
from core.language.stance import first_negation, is_only_negation, negation_before, speaks_of_health_or_faith
from core.language.tagger import Stance
from core.language.time_words import CALENDAR_WORDS
from core.language.times import read_time
from core.language.vocabulary import Vocabulary
from core.places.landmarks import Landmark
from core.places.place import Diet
from core.places.spelling import fold
from core.text.listing_index import is_food, stated

KEYS = ("cuisine", "price", "within", "when", "near", "diet")

_GROUP = 6  # people, from which on a party needs a place that is good for groups
_USUAL_BAND = 2
_DIET_WITHOUT = {"meat": Diet.VEGETARIAN, "animal products": Diet.VEGAN, "gluten": Diet.GLUTEN_FREE}

_ALTERNATIVE = re.compile(r"[,/]|\b(?:or|vs|versus)\b", re.IGNORECASE)
# The tagger gives no stance on times, locations and diets. Only words right beside one rule it out.
_EXCEPT_AFTER = re.compile(r" (?:is out|is no good|(?:does|wo)n['’]?t work)\b", re.IGNORECASE)
_PAST = re.compile(r"\b(?:(?:had|ate|went)\b[^,.;!?]*|last |all |every |\w+n['’]t until )$", re.IGNORECASE)
_GREETING = re.compile(r"\bgood (?:morning|afternoon|evening)$", re.IGNORECASE)
# These say what kind of place is wanted, as well as when.
_TELLING_TIME = re.compile(r"morning|lunch|afternoon|late|night\b(?<!tonight)", re.IGNORECASE)
_BEFORE_CLOCK = re.compile(r"\bbefore (?:\d[\d:.]* ?(?:[ap]m)?|noon|midday|midnight)$", re.IGNORECASE)
_UNTIL = re.compile(r"\b(?:until|till?|past) $", re.IGNORECASE)


def parse_request(
    line: str, options: Mapping[str, str] | None, vocabulary: Vocabulary, now: datetime
) -> Filters:
    """Read plain words as far as they can be read. A bad `key:value` is refused."""
    reader = _RequestReader(vocabulary, now.astimezone(vocabulary.catalog.zone))
    bare, keys = read_keys(line, KEYS, options, named=True)
    rests = [reader.read_key(key, value, whole=key in (options or {})) for key, value in keys.items()]
    words = read_line(", ".join(filter(None, [bare, *rests])), vocabulary)
    reader.read_words(words)
    filters = reader.finish()
    # Where all of a request ranks by meaning, all of it is quoted. What is left of a sentence is not.
    is_all = filters.parts == [Part.MOODS] and not (filters.gist or filters.unmapped or filters.left_out)
    return replace(filters, gist=words.text) if is_all else filters


class _RequestReader:
    def __init__(self, vocabulary: Vocabulary, now: datetime) -> None:
        self._vocabulary, self._catalog, self._now = vocabulary, vocabulary.catalog, now
        self._filters = Filters()
        self._times, self._prices = RequestTimes(), RequestPrices()
        self._only: list[Term] = []
        self._wanted: list[Span[Term]] = []
        self._alternatives: list[list[Term]] = []
        self._refused: list[Span[object]] = []
        self._read: list[Span[object]] = []  # beside the entities
        self._telling: list[Span[object]] = []  # read, and yet kept in the description

    def read_key(self, key: str, value: str, whole: bool) -> str:
        """Read a key's value, and return the plain words that follow it. A `whole` value has none."""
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
        if key == "cuisine":  # a dish, several cuisines, or a description
            return value
        raise refusal

    def read_words(self, line: Line) -> None:
        self._set(guesses=tuple(line.corrections))
        for tag in self._prices.take_tagged(line):
            self._read.append(tag)
            self._telling += [tag] * (not any(map(tag.overlaps, line.entities)))
        for name in line.unknown_names:
            self._take_unmapped(line.typed(name))
            self._read.append(name)
            self._telling += [name] * (line.stance(name) is not Stance.REFUSED)
        for span in line.entities:
            is_read = any(map(span.overlaps, self._read)) and not isinstance(span.value, Diet)
            if not is_read and not self._take(line, span):
                described = self._vocabulary.is_word and _is_setting(span.value)
                self._telling += [span] * bool(described)
                self._add("unread" if described else "left_out", line.typed(span))
        for run, stance in sorted(
            other_runs(line, self._read), key=lambda each: each[1] is not Stance.REFUSED
        ):
            self._take_other(line, run, stance)
        for before, term in zip([None, *(wanted := sorted(self._wanted, key=_start))], wanted, strict=False):
            if not before or _ALTERNATIVE.search(line.text, before.end, term.start):
                self._alternatives.append([])
            self._alternatives[-1].append(term.value)
        self._prices.take_implied([term.value.name for term in self._wanted])
        if self._vocabulary.is_word:
            self._set(description=self._description(line))
            if not (self._wanted or line.unknown_names):  # beside these, the rest matters little
                self._set(gist=", ".join(unread_wishes(line, self._refused)))

    def finish(self) -> Filters:
        in_a_sentence = bool(self._filters.description or self._filters.unread)
        at, until, failed = self._times.read(self._now, strictly=not in_a_sentence)
        self._set(at=at, until=until, left_out=(*self._filters.left_out, *failed))
        price = self._prices.range
        self._set(min_price=price.least, max_price=price.most)
        self._set(price_words=price.words, price_guessed=self._prices.guessed)
        avoided = {term.name for term in self._filters.avoided}
        wanted = [[term for term in terms if term.name not in avoided] for terms in self._alternatives] or [
            []
        ]
        merged = (tuple(dict.fromkeys([*self._only, *terms])) for terms in wanted)
        return replace(self._filters, wanted=tuple(dict.fromkeys(filter(None, merged))))

    def _read_value(self, key: str, value: str) -> None:
        if key == "price":
            self._prices.take(read_price(value, self._catalog.zone))
        elif key == "within":
            self._set(within_km=read_distance(value))
        elif key == "when":
            read_time(value, self._now)
            self._times.said.append(Time(value))
        elif key == "diet":
            if not all((diets := read_diets(value)).values()):
                raise DinecastError(f'I can look for a diet, but not for "{value[:60]}".')
            self._set(diets=tuple(diets))
        elif key == "near" and fold(value) in ("home", "me", "here"):
            self._set(near_home=True)
        elif key == "near":
            if not (found := self._catalog.landmarks.find(value)):
                raise DinecastError(f'I do not know where "{value[:60]}" is. Try a street or a restaurant.')
            self._set(near=_near(found))
        elif (concept(value) or value.lower() in self._catalog.places.cuisines or " " not in value) and (
            cuisine := find_cuisine(value, self._catalog.places.cuisines)
        ):
            self._only.append(Term(cuisine, strict=True))
        else:
            raise DinecastError(value)

    def _take(self, line: Line, span: Span[Entity]) -> bool:
        """Apply an entity. Return False if it cannot be honoured, or clashes with an earlier one."""
        filters = self._filters
        match span.value:
            case Food(name):
                return self._take_term(line, span, Term(name))
            case Restaurant() as restaurant:
                return self._take_restaurant(line, span, restaurant)
            case Price() as price:
                price = MODERATE if price == UPMARKET and line.stance(span) is Stance.REFUSED else price
                return self._prices.take(price, alternative=line.text[: span.start].endswith(" or "))
            case Party(people):
                if people >= _GROUP:
                    self._add("features", "good for groups")
            case Time() if _PAST.search(line.text, 0, span.start) or _GREETING.search(line.text, 0, span.end):
                pass
            case _ if self._is_excepted(line, span):
                pass
            case Feature(name) if line.stance(span) is not Stance.REFUSED:
                self._add("features", name)
            case Time() as time:
                self._take_time(line, span, time)
            case Diet() as diet:
                self._add("diets", diet)
            case Distance(km) if not filters.within_km and MIN_KM <= km <= MAX_KM:
                self._set(within_km=km)
            case Location(typed, None):
                self._take_unmapped(typed)
            case Location(typed, Landmark() as landmark) if filters.near in (None, _near(landmark)):
                self._set(near=_near(landmark), near_home=False)
            case Cue.NEAR_HOME:
                is_elsewhere = any(isinstance(each.value, Location) for each in line.entities)
                self._set(near_home=not (filters.near or is_elsewhere))
            case Cue.OPEN_NOW if day := CALENDAR_WORDS.search(line.text, span.end):
                if not any(map(Span(*day.span(), None).overlaps, line.entities)):  # "open on sundays"
                    self._add("left_out", day[0])
            case Cue.OPEN_NOW:
                self._times.open = True
            case _:
                return False
        return True

    def _take_unmapped(self, typed: str) -> None:
        if self._filters.unmapped:
            self._add("left_out", typed)
        else:
            self._set(unmapped=typed)

    def _is_excepted(self, line: Line, span: Span[Entity]) -> bool:
        """Tell whether it is ruled out, as in "any day but friday". It is then named as left out."""
        before, after = negation_before(line.text, span), _EXCEPT_AFTER.match(line.text, span.end)
        if before and isinstance(span.value, Diet) and (after or not is_only_negation(line.text, before)):
            return False  # to drop "halal" would be the unsafe side
        if before or after:
            whole = Span((before or span).start, after.end() if after else span.end, None)
            self._read.append(whole)
            self._add("left_out", line.typed(whole))
        return bool(before or after)

    def _take_term(self, line: Line, span: Span[object], term: Term) -> bool:
        stance = _last_stance(line, span)
        if stance is Stance.WANTED:
            self._wanted.append(Span(span.start, span.end, term))
        elif stance is Stance.REFUSED:
            self._refused.append(span)
            diet = _DIET_WITHOUT.get(ingredient_named(term.name) or term.name)
            self._add("diets" if diet else "avoided", diet or term)
        return stance is not Stance.UNSURE

    def _take_restaurant(self, line: Line, span: Span[object], restaurant: Restaurant) -> bool:
        place, comparison = restaurant.place, restaurant.comparison
        if not comparison or (comparison == "like" and line.stance(span) is Stance.REFUSED):
            return self._take_term(line, span, Term(place.name, restaurant=True))
        self._add("besides", place.name)
        if comparison == "like":
            profile = profile_of(place)
            like = tuple(each.name for each in profile.food or profile.concepts)[:2]
            if like:
                self._wanted.append(Span(span.start, span.end, Term(f"like {place.name}", like)))
            return bool(like)
        band = likely.price if (likely := likely_price(place)) else _USUAL_BAND
        price = Price(most=max(band - 1, 1)) if comparison == "cheaper" else Price(least=min(band + 1, 4))
        return self._prices.take(replace(price, words=f"{comparison} than {place.name}"))

    def _take_time(self, line: Line, span: Span[object], time: Time) -> None:
        if until := _UNTIL.search(line.text, 0, span.start):
            self._read.append(Span(*until.span(), None))
            self._times.until = time
            return
        self._times.said.append(time)
        self._times.early |= "early" in line.text[: span.start].lower().split()[-1:]
        self._times.before |= bool(_BEFORE_CLOCK.search(line.text, 0, span.end))
        if _TELLING_TIME.search(time.words):
            self._telling.append(span)
        if concept(time.meal) and line.stance(span) is not Stance.REFUSED:  # the tagger calls a meal a time
            self._wanted.append(Span(span.start, span.end, Term(time.meal)))

    def _take_other(self, line: Line, run: Span[None], stance: Stance) -> None:
        typed, vocabulary = line.typed(run), self._vocabulary
        attested = vocabulary.is_reviewed(typed) or (
            stated(self._catalog.places, typed).any() and not follows_determiner(line.text, run)
        )
        everyday = all(map(vocabulary.is_everyday, fold(typed).split()))
        negated = negation_before(line.text, run)
        if attested and stance is Stance.UNSURE:  # a word of the reviews or listings is as good as known
            stance = line.tagged.stance(run, [*line.entities, run])
        if stance is Stance.UNSURE and negated and typed.lower() in describing_words():
            self._refused.append(run)  # "not too loud", which would otherwise rank loud places first
            self._add("avoided", Term(typed.lower()))
        elif stance is Stance.REFUSED and (attested or vocabulary.is_word):
            # A rare word may be an allergen, and so may any word beside one of health.
            may_harm = not everyday or speaks_of_health_or_faith(line.text)
            if may_harm or _describes(typed, vocabulary) or negated or not vocabulary.is_word:
                self._take_term(line, run, Term(typed.lower()))
            else:  # "away from my desk" refuses no place, and only sets the scene
                self._read.append(run)
                self._telling.append(run)
        elif stance is Stance.WANTED and (attested or (everyday and vocabulary.is_word)):
            self._take_wish(line, run)
        elif not (any(map(run.overlaps, self._refusals(line))) and everyday):
            self._add("unread" if vocabulary.is_word else "left_out", typed)

    def _take_wish(self, line: Line, run: Span[None]) -> None:
        """Take a sure wish whole, or its words that describe a food. Any other only ranks by meaning."""
        typed = line.typed(run).lower()
        wishes = list(filter(run.overlaps, line.sure_wishes))
        if means_any_restaurant(typed) or first_negation(typed) or (line.tagged.prediction and not wishes):
            return
        whole = Span(
            min(each.start for each in (run, *wishes)), max(each.end for each in (run, *wishes)), None
        )
        ends_another = any(span.end + 1 == run.start and span.overlaps(whole) for span in line.entities)
        describes = _describes(typed, self._vocabulary) and not ends_another  # "buffet style"
        if describes and any(
            term.start == run.end + 1 and not term.value.restaurant for term in self._wanted
        ):
            self._wanted.append(Span(run.start, run.end, Term(typed)))  # "spicy noodles"
        elif all(_is_meal(span) for span in line.entities if span.overlaps(whole)):  # "business lunch"
            self._add("moods", line.typed(whole).lower())
        elif describes and any(span.start == run.end + 1 and span.end >= whole.end for span in line.entities):
            self._add("moods", typed)  # "quiet patio"

    def _refusals(self, line: Line) -> list[Span[None]]:
        return [refusal_scope(line, span, self._wanted) for span in self._refused]

    def _description(self, line: Line) -> str:
        """Cut all that was read, but for what helps a sentence to embed: foods, diets, features, meals."""
        kept: list[Span[object]] = [
            *(span for span in self._wanted if not (span.value.restaurant or span.value.like)),
            *(
                span
                for span in line.entities
                if _is_context(span) and not any(map(span.overlaps, self._read))
            ),
        ]
        read = [span for span in (*line.entities, *self._read) if span not in self._telling]
        cut = [span for span in read if not any(map(span.overlaps, kept))]
        return description(line, [*cut, *self._refusals(line)], context=kept)

    def _add(self, field: str, item: object) -> None:
        self._set(**{field: tuple(dict.fromkeys([*getattr(self._filters, field), item]))})

    def _set(self, **fields: Any) -> None:
        self._filters = replace(self._filters, **fields)


def _is_context(span: Span[Entity]) -> bool:
    return isinstance(span.value, Diet | Feature) or _is_meal(span)


def _is_meal(span: Span[Entity]) -> bool:
    return isinstance(span.value, Time) and bool(span.value.meal)


def _last_stance(line: Line, span: Span[object]) -> Stance:
    """Give the last clear stance on a thing that is named again. Near health or faith, a refusal stands."""
    mentions: list[Span[object]] = [each for each in line.entities if each.value == span.value]
    clear = [stance for stance in map(line.stance, mentions or [span]) if stance is not Stance.UNSURE]
    if Stance.REFUSED in clear and speaks_of_health_or_faith(line.text):
        return Stance.REFUSED
    return clear[-1] if clear else Stance.UNSURE


def _describes(words: str, vocabulary: Vocabulary) -> bool:
    """Tell whether the taxonomy or the reviews say these words of a place or its food."""
    return (
        is_food(words)
        or not describing_words().isdisjoint(fold(words).split())
        or vocabulary.is_reviewed(words)
    )


def _is_setting(entity: Entity) -> bool:
    """Tell a kind of place or alcohol from a food. In doubt, it is kept as description."""
    name = entity.name if isinstance(entity, Food) else ""
    return ingredient_named(name) == "alcohol" or bool((found := concept(name)) and found.facet is Facet.KIND)


def _near(landmark: Landmark) -> Near:
    return Near(landmark.latin_name, *landmark.point)


def _start(span: Span[object]) -> int:
    return span.start
