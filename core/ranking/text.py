"""Lists from words alone: from what a diner has written, or from what they crave now."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from core.diner import LIKED, Diner
from core.errors import DinecastError
from core.folder import DataFolder
from core.places.catalog import Catalog, PlaceIds
from core.ranking.cravings import Cravings
from core.ranking.guide import Guide
from core.text.facts import Facts
from core.text.model import NO_TERM, Floats, TextModel, profiles, visit_weights
from core.text.notes import liked_notes, own_terms
from core.text.reader import Ints
from core.text.wishes import wishes_in
from core.text.words import stems

NO_TEXT = "There is no text to go on yet. Add a note to a rating, such as what you ate and liked."
_NO_MATCH = "Nothing you wrote matches a place here yet. Name a dish or cuisine you liked in a note."

_TASTE = 0.35  # each forecast star more multiplies a place's fit by e to this power
_GOOD_FIT = 0.55  # of the best fit; no taste lifts a place below this over one above it
_MOST_FORECASTS = 1000  # places for one craving
_MOST_THINGS = 30  # from a member's notes, to match with listings


@dataclass(frozen=True)
class Match:
    place: int
    stars: float
    """The diner's forecast."""
    chance: float
    praised: tuple[str, ...]
    """The words of the craving that the place's reviews praise."""
    listed: tuple[str, ...]
    """Its other words that the place's name, cuisines or features suggest."""


@dataclass(frozen=True)
class Craving:
    matches: tuple[Match, ...]
    """Best first."""
    unknown: tuple[str, ...]
    """The words that were left out, since no place matches them."""


class TextGuide:
    """Immutable, so any thread may ask it. It answers with no model too."""

    def __init__(self, catalog: Catalog, model: TextModel | None = None) -> None:
        self._catalog, self._model, self._facts = catalog, model, Facts(catalog)
        self._cravings = Cravings(catalog, model, self._facts)

    @classmethod
    def open(cls, folder: DataFolder, catalog: Catalog) -> "TextGuide":
        return cls(catalog, TextModel.open(folder))

    def has_text(self, diner: Diner) -> bool:
        return bool(diner.notes) or bool(self._model and self._model.diners.row(diner.alias) is not None)

    def recommend(self, diner: Diner, among: PlaceIds, count: int) -> list[int]:
        """Best first, never a place they rated. With no text of theirs, the places that most reviews like.

        Raises DinecastError where neither their words nor anyone's reviews say anything of these places.
        """
        among = among[~np.isin(among, list(diner.ratings))]
        scores, reviewed = np.zeros(len(among), np.float32), np.zeros(len(among), np.bool_)
        if model := self._model:
            rows = model.places.rows(among)
            learned, been = self._learned(model, diner)
            fresh = ~np.isin(rows, been)
            among, rows = among[fresh], rows[fresh]
            scores, reviewed = np.append(learned, 0)[rows], np.append(model.places.reviews, 0)[rows] > 0
            scores = scores / max(scores.max(initial=0), 1e-9) * reviewed
        if diner.notes and not reviewed.all():
            # Listings count for as much as reviews are missing.
            scores = scores + (1 - reviewed.mean()) * self._listed(diner)[self._catalog.rows(among)]
        if len(among) and not scores.any():
            raise DinecastError(_NO_MATCH if self.has_text(diner) else NO_TEXT)
        candidates = np.flatnonzero(reviewed | (scores > 0))
        return [int(place) for place in among[self._best(candidates, scores[candidates], among, count)]]

    def crave(self, words: str, among: PlaceIds, count: int, diner: Diner, guide: Guide) -> Craving:
        """Places that fit the words well, ordered by their fit and the diner's forecast together."""
        fit = self._cravings.fit(words)
        rows = self._catalog.rows(among)
        scores = fit.score[rows]
        pool = _top(scores, _MOST_FORECASTS)
        pool = pool[scores[pool] > 0]
        if not len(pool):
            return Craving((), fit.unknown)
        good = scores[pool] >= _GOOD_FIT * scores[pool[0]]
        if good.sum() >= 4 * count:  # enough, even if most are branches of one chain
            pool, good = pool[good], good[good]
        forecasts = guide.forecast(diner, among[pool])
        own = np.array([diner.ratings.get(place, np.nan) for place in among[pool].tolist()])
        appeal = np.log(scores[pool]) + _TASTE * np.where(np.isnan(own), forecasts.stars, own) + 10 * good
        matches = (
            Match(
                int(among[pool[at]]),
                float(forecasts.stars[at]),
                float(forecasts.chance[at]),
                *fit.reasons(rows[pool[at]]),
            )
            for at in self._best(np.arange(len(pool)), appeal, among[pool], count)
        )
        return Craving(tuple(matches), fit.unknown)

    def _learned(self, model: TextModel, diner: Diner) -> tuple[Floats, Ints]:
        """A score for each of the model's places, and the rows of those that the diner's alias has rated."""
        terms = own_terms(model, diner)
        places = model.places.rows(list(diner.notes))
        stars = np.array([diner.ratings.get(place, LIKED) for place in diner.notes])[places >= 0]
        places, been = places[places >= 0], np.zeros(0, np.intp)
        if (row := model.diners.row(diner.alias)) is not None:
            visited, given = model.diners.visits(row)
            terms = np.append(terms, model.diners.terms[row])
            places, stars, been = np.append(places, visited), np.append(stars, given), visited.astype(np.intp)
        own = model.topics.terms[terms[terms != NO_TERM]].sum(0, np.float32)
        theirs = visit_weights(stars) @ model.topics.places[places].astype(np.float32)
        return model.topics.weights @ profiles(own[None], theirs[None])[0], been

    def _listed(self, diner: Diner) -> Floats:
        """From 0 to 1 for each place: how well its listing matches what the diner's notes speak well of."""
        things: Counter[str] = Counter()
        for place, note in liked_notes(diner).items():
            things.update({thing.key for wish in wishes_in(note) if wish.wanted for thing in wish.things})
            if place in self._catalog:
                things.update({" ".join(stems(cuisine)) for cuisine in self._catalog[place].cuisines})
        known = [(key, times) for key, times in things.most_common() if self._facts.knows(key)]
        scores = np.zeros(len(self._catalog), np.float32)
        for key, times in known[:_MOST_THINGS]:
            strength = self._facts.strength(key)
            scores += np.sqrt(times) * np.log1p(len(strength) / (1 + strength.sum())) * strength
        return scores / max(scores.max(initial=0), 1e-9)

    def _best(self, candidates: Ints, scores: Floats, places: PlaceIds, count: int) -> list[int]:
        """The best `candidates` (positions in `places`), with no chain twice while others remain."""
        ranked = candidates[_top(scores, _MOST_FORECASTS + count)]
        firsts: dict[str, int] = {}
        for at, row in zip(ranked.tolist(), self._catalog.rows(places[ranked]).tolist(), strict=True):
            if len(firsts) == count:
                break
            firsts.setdefault(self._catalog.folded_names[row], at)
        return list(dict.fromkeys([*firsts.values(), *ranked[:count].tolist()]))[:count]


def _top(scores: Floats, count: int) -> Ints:
    """The positions of the highest, in order."""
    best = np.sort(np.argpartition(-scores, count)[:count]) if count < len(scores) else np.arange(len(scores))
    return best[np.argsort(-scores[best], kind="stable")]
