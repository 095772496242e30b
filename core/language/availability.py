"""Which of the times on offer someone can make: "can't do friday but saturday is good", "mon to wed"."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime

from core.errors import DinecastError
from core.language.meal_times import spell_out_ranges
from core.language.stance import first_negation
from core.language.time_words import TIME_WORDS
from core.language.times import days_named, fits_time_of_day

_CLAUSE_END = re.compile(r"[,.;!?]|\b(?=(?:but|except|apart from|other than|though|and|or|nor)\b)")
_EXCEPTION = re.compile(r"\s*(?:but|except(?: for| on)?|apart from|other than)\b")
_LISTED = re.compile(r"\s*(?:and|or|nor) (?:mon|tue|wed|thu|fri|sat|sun|tom|the \d|\d)")
_JOINING = re.compile(r"\b(?:and|or|nor|on|also|too|either|plus)\b|\W")
_UNABLE = re.compile(
    r"\b(?:busy|away|out|off the table|bad|working|taken|impossible|unavailable|none|neither)\b"
)
_NO_OBJECTION = re.compile(r"\b(?:no (?:problems?|worries)|not busy|do(?:n['’]?t| not) mind|why not)\b")
_ANY_DAY = re.compile(
    r"\b(?:any\w*|every ?day|all|either|both|whenever|whichever|none|neither|nothing|rest)\b"
)


@dataclass(frozen=True)
class Availability:
    """Its sets hold positions among the times on offer."""

    can: frozenset[int]
    cannot: frozenset[int] = frozenset()

    def applied_to(self, before: frozenset[int], count: int) -> frozenset[int]:
        """Return the days that they can make now. A first answer that only rules some out means the rest."""
        return ((before | self.can) or frozenset(range(count))) - self.cannot


def choices_named(words: str, choices: Sequence[datetime], local_now: datetime) -> frozenset[int]:
    """Return the positions of the local times that some words fit. "Friday" is the Friday among them."""
    phrases = list(TIME_WORDS.finditer(words))
    named: set[date] = set()
    for found in phrases:
        with suppress(DinecastError):
            days = set(days_named(found[0], local_now))
            if (found["weekday"] or found["weekend"]) and days.isdisjoint(at.date() for at in choices):
                days = set(days_named(found[0].lower().replace("next ", ""), choices[0]))
            named |= days
    on_days = [position for position, at in enumerate(choices) if at.date() in named]
    if not named and len({at.time() for at in choices}) > 1 and phrases:
        on_days = list(range(len(choices)))
    fitting = [position for position in on_days if fits_time_of_day(words, choices[position].time())]
    return frozenset(fitting or (on_days if named else ()))


def read_availability(
    line: str, choices: Sequence[datetime], local_now: datetime, *, declines: bool = False
) -> Availability | None:
    """Read a line, or return None if it speaks of none of the choices.

    `declines` is what the line as a whole was taken for, which decides where no word of it does.
    """
    line = re.sub(r"(?<=[a-z])\s?[/&]\s?(?=[a-z])", " or ", spell_out_ranges(line.lower()))
    line = _NO_OBJECTION.sub("fine", line)
    clauses = list(filter(str.strip, _CLAUSE_END.split(line)))
    stances = _stances(clauses, declines and not any(map(_refuses, clauses)))
    everything = frozenset(range(len(choices)))
    said: dict[int, bool] = {}
    for clause, can in zip(clauses, stances, strict=True):
        if named := choices_named(clause, choices, local_now):
            said |= dict.fromkeys(named, can)
        elif _ANY_DAY.search(clause) and not TIME_WORDS.search(clause):
            said = dict.fromkeys(everything, can) | said
    if not said:
        return None
    can_make = frozenset(day for day, can in said.items() if can)
    is_only = can_make and re.search(r"\b(?:only|just)\b", line)
    return Availability(can_make, (everything if is_only else frozenset(said)) - can_make)


def _stances(clauses: list[str], declines: bool) -> list[bool]:
    """Tell for each clause whether it says yes. One that only lists days goes by its neighbour."""
    own: list[bool | None] = []
    for clause in clauses:
        before = next((stance for stance in reversed(own) if stance is not None), None)
        exception = _EXCEPTION.match(clause)
        if _JOINING.sub("", TIME_WORDS.sub("", clause[exception.end() :] if exception else clause)):
            own.append(not (declines or _refuses(clause)))
        else:
            own.append((before is False) if exception else None)
    stances: list[bool] = []
    for position, stance in enumerate(own):
        if stance is None:
            # In "can't do mon or tue" the verb came before, and in "mon and tue are out" it follows.
            end = next((at for at in range(position, len(own)) if own[at] is not None), None)
            is_continued = stances and _LISTED.match(clauses[position])
            if end and not is_continued and (_LISTED.match(clauses[end]) or " are" in clauses[end]):
                stance = own[end]
        stances.append(stance if stance is not None else stances[-1] if stances else not declines)
    return stances


def _refuses(clause: str) -> bool:
    return bool(first_negation(clause) or _UNABLE.search(clause))
