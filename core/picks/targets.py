"""Which pick, or repeating pick, some words point to: "the thai one on friday", "every tuesday lunch".

Each function gives the candidates and the words that fit none of them. With such words nothing is certain.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, time
from itertools import islice, takewhile
from typing import Generic, TypeVar

from core.filters import Filters
from core.language.availability import choices_named
from core.language.open_days import stretch_days, without_stretch
from core.language.pick_verbs import FILLER
from core.language.schedules import singular, weekdays_named
from core.language.time_words import TIME_WORDS
from core.language.times import days_named, fits_time_of_day
from core.picks.schedule import Repeat
from core.picks.state import Pick, Stage
from core.places.spelling import fold
from core.services.app import ServerContext

T = TypeVar("T")


@dataclass(frozen=True)
class Meant(Generic[T]):
    candidates: Sequence[T]
    unmatched: str = ""


def days_in(context: ServerContext, words: str) -> list[date]:
    return days_named(_plain(words), context.app.now().astimezone(context.catalog.zone))


def days_to_skip(context: ServerContext, words: str) -> list[date]:
    """Return the days that the words name, which may be a whole month or several weeks."""
    return _stretch(context, words) or days_in(context, words)


def picks_meant(context: ServerContext, found: Sequence[Pick], words: str) -> Meant[Pick]:
    """Find the picks that the words fit. One on another day than they name is no candidate at all."""
    zone, now, days = context.catalog.zone, context.app.now(), days_in(context, words)

    def fits(pick: Pick) -> bool:
        places = [pick.place] if pick.place else [option.place for option in pick.live]
        return _describes(context, words, pick.meal_at.astimezone(zone).time(), places, pick.filters)

    def is_then(pick: Pick) -> bool:
        if pick.stage is Stage.SCHEDULING:
            return bool(
                choices_named(_plain(words), [at.astimezone(zone) for at in pick.days], now.astimezone(zone))
            )
        return pick.meal_at.astimezone(zone).date() in days

    return _narrowed([pick for pick in found if not days or is_then(pick)], fits, words)


def repeats_meant(context: ServerContext, found: Sequence[Repeat], words: str) -> Meant[Repeat]:
    weekdays, rest = weekdays_named(re.sub(r"(?i)^(?:the|our|my|repeating)\b\s*", "", _plain(words)))

    def fits(repeat: Repeat) -> bool:
        return (
            weekdays in ((), repeat.schedule.weekdays)
            and not days_in(context, rest)
            and _is_of(context, rest, repeat)
        )

    return _narrowed(found, fits, words)


def meals_meant(
    context: ServerContext, found: Sequence[Repeat], words: str
) -> Meant[tuple[Repeat, tuple[date, ...]]]:
    """Find the meals with no pick yet: each repeat's days among those named, or else its next."""
    zone, named = context.catalog.zone, days_to_skip(context, words)

    def days(repeat: Repeat) -> tuple[date, ...]:
        meals = repeat.coming_meals(context.app.now(), zone)
        coming = (repeat.schedule.day_of(meal, zone) for meal in meals)
        if not named:
            return tuple(islice(coming, 1))
        fitting = [day for day in takewhile(lambda day: day <= named[-1], coming) if day in named]
        if _stretch(context, words):
            return tuple(fitting)
        # On a Friday, "friday" fits today and next week, and means the first of those that has a meal.
        return tuple(day for day in fitting if day.isocalendar().week == fitting[0].isocalendar().week)

    meals = [(repeat, own) for repeat in found if repeat.opens_at and (own := days(repeat))]
    return _narrowed(meals, lambda meal: _is_of(context, without_stretch(words), meal[0]), words)


def _stretch(context: ServerContext, words: str) -> list[date]:
    return stretch_days(words, context.app.now().astimezone(context.catalog.zone))


def _narrowed(found: Sequence[T], fits: Callable[[T], bool], words: str) -> Meant[T]:
    fitting = list(filter(fits, found))
    return Meant(fitting) if fitting else Meant(found, words)


def _is_of(context: ServerContext, words: str, repeat: Repeat) -> bool:
    return _describes(context, words, repeat.schedule.time_of_day, repeat.places, repeat.filters)


def _describes(context: ServerContext, words: str, at: time, places: Iterable[int], filters: Filters) -> bool:
    """Tell whether every word is filler, a time that fits, or in the name of one of its places or foods."""
    names = [context.any_place(place).name for place in places]
    names += [term.name for terms in filters.wanted for term in terms]
    own, words = set(fold(" ".join(names)).split()) | FILLER, _plain(words)
    if own.issuperset(fold(words).split()):  # a name may hold a time, as Lunch Hatch does
        return True
    return own.issuperset(fold(TIME_WORDS.sub("", words)).split()) and fits_time_of_day(words, at)


def _plain(words: str) -> str:
    return singular(re.sub(r"['’]s\b", "", words))
