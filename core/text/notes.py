"""What a member's own notes say. They are read at each request, and nothing of them is kept."""

from collections import Counter

import numpy as np

from core.arrays import Indices
from core.diner import LIKED, Diner
from core.food.dishes import foods
from core.text.model import TextModel
from core.text.query import parse_query

_FOOD_WEIGHT = 2.0  # beside 1 for any other word


def liked_notes(diner: Diner) -> dict[int, str]:
    return {place: note for place, note in diner.notes.items() if diner.ratings.get(place, LIKED) >= LIKED}


def own_terms(model: TextModel, diner: Diner) -> Indices:
    """The model's terms in their notes on places that they liked."""
    notes = list(liked_notes(diner).values())
    return np.unique(model.vectorizer.count(notes).indices).astype(np.intp) if notes else np.zeros(0, np.intp)


def favourite_words(diner: Diner, count: int = 40) -> dict[str, float]:
    """The words that mark their notes, as they typed them, with weights for a word cloud; heaviest first."""
    weights: Counter[str] = Counter()
    typed: dict[str, str] = {}
    for note in diner.notes.values():
        terms = {term.key: term for clause in parse_query(note) if clause.wanted for term in clause.terms}
        weights.update(terms.keys())
        typed = {key: term.typed for key, term in terms.items()} | typed
    scored = {typed[key]: notes * (_FOOD_WEIGHT if key in foods() else 1.0) for key, notes in weights.items()}
    return dict(sorted(scored.items(), key=lambda entry: -entry[1])[:count])
