"""The day of a meal that a member is rating: "went on saturday", "last night"."""

import re
from dataclasses import replace
from datetime import date

from core.diner import MealDay
from core.errors import DinecastError
from core.language.patterns import Span
from core.language.periods import find_period
from core.language.sentences import Sentence, note_in
from core.language.stars import ParsedLine, read_line
from core.language.tagger import Tag
from core.places.confidence import Confidence
from core.places.server_catalog import ServerCatalog

_CLAUSE = re.compile(r"[^,.;:!|]+")
_WENT = re.compile(
    r"(?:(?:i|we) )?(?:went|was|were|ate|visited)(?: (?:there|here|back|again))* ", re.IGNORECASE
)


def read_rating(
    catalog: ServerCatalog, line: str, stars: float | None, note: str | None, when: str | None, today: date
) -> tuple[ParsedLine, MealDay | None]:
    """Read a `rate` command and its day, which may be in `when`, in the note, or beside the stars."""
    said = read_line(catalog, line, stars, note)
    if when:
        day, rest = split_note(when, today)
        if rest or not day:
            raise DinecastError(
                f'I cannot read "{when[:60]}" as a past day. Try yesterday, saturday or 12 march.'
            )
        return said, day
    found = _find(line.partition("|")[0], today) if said.match.confidence < Confidence.SURE else None
    if found and line[: found.start].strip():
        undated = read_line(catalog, line[: found.start].rstrip(" ,") + line[found.end :], stars, note)
        if undated.match.confidence > said.match.confidence or (undated.stars and not said.stars):
            return undated, found.value
    day, words = split_note(said.words, today)
    return replace(said, words=words, stars_unclear=said.stars_unclear and bool(words)), day


def split_note(note: str | None, today: date) -> tuple[MealDay | None, str | None]:
    """Return the day that a note gives for its meal, and the note without a clause that says no more.

    A day counts if it is a whole clause or follows a verb such as "went", so "closed on monday" is none.
    """
    for clause in _CLAUSE.finditer(note or ""):
        words = clause[0].strip()
        went = _WENT.match(words)
        found = _find(words, today)
        if found and found.start == (went.end() if went else 0):
            if found.end == len(words):
                rest = clause.string[: clause.start()] + clause.string[clause.end() + 1 :]
                return found.value, " ".join(rest.split()).strip(",;: ") or None
            if went:
                return found.value, note
    return None, note


def day_and_note(sentence: Sentence, today: date) -> tuple[MealDay | None, str | None]:
    """Return when a spoken rating says that they went, and its note."""
    note, text = note_in(sentence.tagged), sentence.text
    start = text.rfind(note) if note else len(text)
    for span in (*sentence.names, Span(start, start + len(note or ""), None)):
        text = f"{text[: span.start]}{'_' * (span.end - span.start)}{text[span.end :]}"
    times = [span for span in sentence.tagged.spans if span.value is Tag.TIME]
    found = _find(text, today)
    # Unless the tagger marks it, a number may be the stars, as in "4 may be generous".
    if found and (any(map(found.overlaps, times)) or not re.search(r"\d", text[found.start : found.end])):
        return found.value, note
    return split_note(note, today)


def _find(text: str, today: date) -> Span[MealDay] | None:
    found = find_period(text, today)
    first, last = (found.value.first, found.value.last) if found else (None, None)
    if not (found and first and last and first <= today):
        return None
    return Span(found.start, found.end, MealDay(first, exact=first == last))
