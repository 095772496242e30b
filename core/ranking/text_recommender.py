"""Lists from words alone: from what a diner has written."""

from collections import Counter

import numpy as np

from core.arrays import Floats, Indices
from core.diner import LIKED, Diner
from core.errors import DinecastError
from core.files.folder import DataFolder
from core.places.catalog import Catalog, PlaceIds
from core.ranking.diversity import CHAINS_APART, diversify
from core.ranking.terms import Terms, log_terms
from core.ranking.weights import Weight
from core.text.listing_index import is_food, stated_or_typical
from core.text.model import NO_TERM, TextModel, profiles, visit_weights
from core.text.notes import liked_notes, note_terms, own_terms

NO_TEXT = "There is no text to go on yet. Add a note to a rating, such as what you ate and liked."
_NO_MATCH = "Nothing you wrote matches a place here yet. Name a dish or cuisine you liked in a note."

_MAX_NOTE_TERMS = 30  # from a member's notes, to match with listings


class TextRecommender:
    """Recommends by `Topics` and by listings. It is thread-safe, and works with no model too."""

    def __init__(self, catalog: Catalog, model: TextModel | None = None) -> None:
        self._catalog, self._model = catalog, model

    @classmethod
    def open(cls, folder: DataFolder, catalog: Catalog) -> "TextRecommender":
        return cls(catalog, TextModel.open(folder))

    def has_text(self, diner: Diner) -> bool:
        return bool(diner.notes) or bool(self._model and self._model.diners.row(diner.alias) is not None)

    def recommend(self, diner: Diner, among: PlaceIds, count: int, boost: Terms | None = None) -> list[int]:
        """List the best places that they have not rated. With no text of theirs, those that reviews like.

        `boost` holds terms for each of `among`.
        Raises DinecastError where neither their words nor anyone's reviews say anything of these places.
        """
        unrated = ~np.isin(among, list(diner.ratings))
        among, boost = among[unrated], (boost or Terms())[unrated]
        scores, reviewed = np.zeros(len(among), np.float32), np.zeros(len(among), np.bool_)
        if model := self._model:
            rows = model.places.rows(among)
            learned, visited_rows = self._topic_scores(model, diner)
            fresh = ~np.isin(rows, visited_rows)
            among, boost, rows = among[fresh], boost[fresh], rows[fresh]
            scores, reviewed = np.append(learned, 0)[rows], np.append(model.places.reviews, 0)[rows] > 0
            scores = scores / max(scores.max(initial=0), 1e-9) * reviewed
        if diner.notes and not reviewed.all():
            # Listings count for as much as reviews are missing.
            scores = scores + (1 - reviewed.mean()) * self._listing_scores(diner)[self._catalog.rows(among)]
        if len(among) and not scores.any():
            raise DinecastError(_NO_MATCH if self.has_text(diner) else NO_TEXT)
        candidates = np.flatnonzero(reviewed | (scores > 0))
        rows, terms = self._catalog.rows(among[candidates]), (Weight.OWN_WORDS(scores) + boost)[candidates]
        chosen, variety = diversify(self._catalog, rows, terms.total(len(rows)), count, CHAINS_APART)
        log_terms(self._catalog.at(rows[chosen]), terms[chosen] + variety)
        return list(self._catalog.ids[rows[chosen]].tolist())

    def _topic_scores(self, model: TextModel, diner: Diner) -> tuple[Floats, Indices]:
        """A score for each of the model's places, and the rows of those that the diner's alias has rated."""
        terms = own_terms(model, diner)
        places = model.places.rows(list(diner.notes))
        stars = np.array([diner.ratings.get(place, LIKED) for place in diner.notes])[places >= 0]
        places, visited_rows = places[places >= 0], np.zeros(0, np.intp)
        if (row := model.diners.row(diner.alias)) is not None:
            visited, given = model.diners.visits(row)
            terms = np.append(terms, model.diners.terms[row])
            places, stars, visited_rows = (
                np.append(places, visited),
                np.append(stars, given),
                visited.astype(np.intp),
            )
        own = model.topics.terms[terms[terms != NO_TERM]].sum(0, np.float32)
        theirs = visit_weights(stars) @ model.topics.places[places].astype(np.float32)
        return model.topics.weights @ profiles(own[None], theirs[None])[0], visited_rows

    def _listing_scores(self, diner: Diner) -> Floats:
        """From 0 to 1 for each place: how well its listing matches what the diner's notes speak well of."""
        terms: Counter[str] = Counter()
        for place, note in liked_notes(diner).items():
            terms.update(note_terms(note).values())
            if place in self._catalog:
                terms.update(self._catalog[place].cuisines)
        known = [(words, times) for words, times in terms.most_common() if is_food(words)]
        scores = np.zeros(len(self._catalog), np.float32)
        for words, times in known[:_MAX_NOTE_TERMS]:
            strength = stated_or_typical(self._catalog, words)
            scores += np.sqrt(times) * np.log1p(len(strength) / (1 + strength.sum())) * strength
        return scores / max(scores.max(initial=0), 1e-9)
