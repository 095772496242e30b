"""What a member's notes speak well of, and which foods they fault."""

from dataclasses import replace

from core.diner import Diner
from core.language.lexicon import Food, find_entries, words_in
from core.language.tagger import Stance, tag

_MOST_NOTES = 100  # the latest, since each takes some milliseconds to tag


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
