"""Apply a line such as "and ben?" or "the one before that?" to the last question on the record."""

import re
from dataclasses import fields, replace
from datetime import timedelta
from typing import Any

from core.filters import Filters
from core.language.periods import find_period
from core.language.question_signs import NEXT, REST
from core.question import Company, Period, Question, Sort

_SHIFT = re.compile(
    r"\b(day|weekend|week|month|year) (?:(before)|after)\b(?! last| yesterday)", re.IGNORECASE
)


def stepped(before: Question, line: str, page_size: int) -> Question | None:
    """Move on in the last answer, or by a unit of the calendar. None if the line asks for neither."""
    first, last = before.period.first, before.period.last
    if (shift := _SHIFT.search(line)) and first and last:
        words, today = ("last", first) if shift[2] else ("this", last + timedelta(1))
        period = find_period(f"{words} {shift[1]}", today)
        day = first - timedelta(1) if shift[2] else today
        return replace(before, period=period.value if period else Period(day, day), skip=0)
    if REST.match(line):
        return replace(before, skip=before.skip + page_size)
    if not (found := NEXT.search(line)):
        return None
    word = found[0].lower()
    is_back = {Sort.LATEST: "after", Sort.EARLIEST: "before"}.get(before.sort, "\0") in word
    return replace(before, skip=max(before.skip + (-1 if is_back else 1), 0))


def frame_of(before: Question) -> Question:
    """Return what a follow-up asks by itself, so that whatever differs from this was said in it."""
    return Question(subject=before.subject, sort=before.sort, people=before.people, notes=before.notes)


def amended(before: Question, said: Question) -> Question:
    """Put what a follow-up says in place of that part of the last question. `said` was read in `frame_of`."""
    frame = frame_of(before)
    changes: dict[str, Any] = {
        field.name: value
        for field in fields(said)
        if (value := getattr(said, field.name)) != getattr(frame, field.name)
    }
    if "people" in changes:  # "we" were together, and "ben" need not have been
        before = replace(before, company=Company.ANY, everyone=False, with_asker=True)
    if said.places:
        before = replace(before, filters=Filters(), among=())
    if said.places or said.filters.wanted or said.sought:
        before = replace(before, places=(), sought=(), other_words=())
    changes |= {"filters": before.filters.merged(said.filters), "skip": 0}
    return replace(before, **changes)
