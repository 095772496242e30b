"""What a member's notes speak well of, and what they fault."""

from dataclasses import replace

from core.diner import Diner
from core.language.lexicon import Food, find_entries, words_in
from core.language.patterns import Span
from core.language.tagger import Stance, Tag, tag
from core.places.spelling import stems
from core.text.aspects import ASPECT_OF

_MOST_NOTES = 100  # the latest, since each takes some milliseconds to tag
_SIDES = {Tag.WANTED: 1, Tag.REFUSED: -1}
_SUBJECT = "the cooking"  # "the meal" is marked too seldom, and any dish too often
_SURE = 0.85  # below this chance, words that judge nothing are often taken to fault that subject


def opinions_in(text: str) -> list[Span[int]]:
    """Find the words that a text praises, with the value 1, and those that it faults, with -1."""
    return [
        Span(span.start, span.end, _SIDES[span.value]) for span in tag(text).spans if span.value in _SIDES
    ]


def verdict_of(text: str) -> int:
    """Give 1 where a text only praises the food or the visit, -1 where it only faults them, and otherwise 0.

    The tagger marks what an opinion is about, so a bare "never again" is read with a subject before it.
    """
    sides = {
        span.value
        for span in opinions_in(text)
        if ASPECT_OF.keys().isdisjoint(stems(text[span.start : span.end]))
    }
    tagged = tag(f"{_SUBJECT}: {text}")
    for span in tagged.spans:
        is_sure = span.value is Tag.WANTED or (span.value is Tag.REFUSED and tagged.chance(span) >= _SURE)
        if span.start < len(_SUBJECT) and is_sure:
            sides.add(_SIDES[span.value])
    return sides.pop() if len(sides) == 1 else 0


def without_faults(diner: Diner) -> tuple[Diner, set[str]]:
    """Cut what the diner faults out of their notes, and give the foods that they only ever fault."""
    read = {place: _read(note) for place, note in list(diner.notes.items())[-_MOST_NOTES:]}
    praised = {food for _, foods, _ in read.values() for food in foods}
    faulted = {food for _, _, foods in read.values() for food in foods}
    return replace(diner, notes={place: rest for place, (rest, _, _) in read.items()}), faulted - praised


def _read(note: str) -> tuple[str, list[str], list[str]]:
    """Return the note less what it faults, the foods that it praises, and those that it faults."""
    tagged, entries = tag(note), find_entries(note)
    foods = {span: tagged.stance(span, entries) for span in entries if isinstance(span.value, Food)}
    cut = [span for span, stance in foods.items() if stance is not Stance.WANTED]
    kept = [
        note[word.start : word.end]
        for word in words_in(note)
        if not any(map(word.overlaps, cut)) and tagged.stance(word, entries) is not Stance.REFUSED
    ]
    praised, faulted = (
        [note[span.start : span.end].lower() for span in foods if foods[span] is stance]
        for stance in (Stance.WANTED, Stance.REFUSED)
    )
    return " ".join(kept), praised, faulted
