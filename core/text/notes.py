"""What a member's own notes say. They are read at each request, and nothing of them is kept.

`core.language.opinions` first cuts out what they fault.
"""

from collections import Counter

import numpy as np

from core.arrays import Indices
from core.diner import LIKED, Diner
from core.food.dishes import find_foods, foods
from core.text.model import TextModel
from core.text.stop_words import STOP_WORDS
from core.text.words import NOT, words_of

_FOOD_WEIGHT = 2.0  # beside 1 for any other word


def liked_notes(diner: Diner) -> dict[int, str]:
    return {place: note for place, note in diner.notes.items() if diner.ratings.get(place, LIKED) >= LIKED}


def own_terms(model: TextModel, diner: Diner) -> Indices:
    """The model's terms in their notes on places that they liked."""
    notes = list(liked_notes(diner).values())
    return np.unique(model.vectorizer.count(notes).indices).astype(np.intp) if notes else np.zeros(0, np.intp)


def note_terms(note: str) -> dict[str, str]:
    """Give a note's foods and other content words as typed, by their stems."""
    words = words_of(note)
    ends = {start: end for start, end, _ in find_foods([word.stem for word in words])}
    terms, start = {}, 0
    while start < len(words):
        term = words[start : ends.get(start, start + 1)]
        start += len(term)
        first = term[0].text
        if len(term) > 1 or (first.isalpha() and len(first) > 1 and first != NOT and first not in STOP_WORDS):
            terms[" ".join(word.stem for word in term)] = " ".join(word.typed for word in term)
    return terms


def favourite_words(diner: Diner, count: int = 40) -> dict[str, float]:
    """The words that mark their notes, as they typed them, with weights for a word cloud; heaviest first."""
    weights: Counter[str] = Counter()
    typed: dict[str, str] = {}
    for note in diner.notes.values():
        terms = note_terms(note)
        weights.update(terms.keys())
        typed = terms | typed
    scored = {typed[key]: notes * (_FOOD_WEIGHT if key in foods() else 1.0) for key, notes in weights.items()}
    return dict(sorted(scored.items(), key=lambda entry: -entry[1])[:count])
