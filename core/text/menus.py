"""What a place serves and is known for, and what a diner writes about."""

from collections import Counter
from dataclasses import dataclass

from core.diner import Diner
from core.files.folder import DataFolder
from core.food.dishes import Dish, Role, dish_named, find_foods, foods
from core.food.profile import profile_of
from core.places.place import Place
from core.places.spelling import stems
from core.text.aspects import ASPECTS, FAULTS, aspects_in
from core.text.model import NO_TERM, TextModel
from core.text.words import PAUSE, STOP, words_of

MOST_DISHES = 8
MOST_OPINIONS = 6
MOST_ASPECTS = 3
MOST_NOTES = 60  # of a member's, that are read for one review
USUAL_LENGTH = 70  # words, for someone who has written nothing

# All set by hand.
_MIN_REVIEWS = 2  # reviews that must say a thing before it is repeated
_MIN_SHARE = 0.03  # of a place's reviews, that must mention a dish
_MIN_ASPECT_SHARE = 3 * _MIN_SHARE
_MIN_LIFT = 1.5  # times as often as in reviews of any place


@dataclass(frozen=True)
class Menu:
    dishes: tuple[Dish, ...]
    """Those that its imported reviews name, the best known first."""
    praised: tuple[str, ...]
    """Dishes and aspects, such as "fish tacos" and "service", the most praised first."""
    criticised: tuple[str, ...]


@dataclass(frozen=True)
class WritingHabits:
    words: int
    """In their usual review."""
    aspects: tuple[str, ...]
    """Those of `ASPECTS` that they speak of most."""


@dataclass(frozen=True)
class _Mentions:
    name: str
    mentions: int
    praise: int
    complaints: int


class Menus:
    """Immutable, so it is thread-safe. It works with no model too."""

    def __init__(self, model: TextModel | None = None) -> None:
        self._model = model

    @classmethod
    def open(cls, folder: DataFolder) -> "Menus":
        return cls(TextModel.open(folder))

    def of(self, place: Place) -> Menu:
        mined, aspects = self._mentions(place, profile_of(place).dishes)
        praised = [
            subject
            for subject in (*mined, *aspects)
            if subject.praise >= max(_MIN_REVIEWS, 2 * subject.complaints + 1)
        ]
        criticised = [
            subject
            for subject in (*mined, *aspects)
            if subject.complaints >= max(_MIN_REVIEWS, subject.praise)
        ]
        praised.sort(key=lambda subject: subject.complaints - subject.praise)
        criticised.sort(key=lambda subject: subject.praise - 2 * subject.complaints)
        return Menu(
            tuple(dish_named(subject.name) for subject in mined[:MOST_DISHES]),
            tuple(subject.name for subject in praised if subject.name not in FAULTS)[:MOST_OPINIONS],
            tuple(subject.name for subject in criticised)[:MOST_OPINIONS],
        )

    def stars(self, place: int) -> tuple[int, ...]:
        """How many of the corpus's ratings gave the place 1, 2, 3, 4 and 5 stars."""
        if self._model and (row := self._model.places.rows([place])[0]) >= 0:
            return tuple(self._model.places.stars[row].tolist())
        return (0,) * 5

    def habits(self, diner: Diner) -> WritingHabits:
        """From their notes and their corpus reviews. Reviews, being the fuller, set the length."""
        notes = list(diner.notes.values())[-MOST_NOTES:]
        aspects = Counter(aspect for note in notes for aspect in aspects_in(note))
        words = sum(word.text not in (PAUSE, STOP) for note in notes for word in words_of(note))
        length = round(words / len(notes)) if notes else 0
        if self._model and (row := self._model.diners.row(diner.alias)) is not None:
            aspects += Counter(dict(zip(ASPECTS, self._model.diners.aspects[row].tolist(), strict=True)))
            length = int(self._model.diners.lengths[row]) or length
        return WritingHabits(
            length or USUAL_LENGTH, tuple(aspect for aspect, _ in aspects.most_common(MOST_ASPECTS))
        )

    def _mentions(self, place: Place, typical: tuple[Dish, ...]) -> tuple[list[_Mentions], list[_Mentions]]:
        """The place's own dishes, the best known first, and the aspects that its reviews often mention."""
        if not self._model or (row := self._model.places.rows([place.id])[0]) < 0:
            return [], []
        places, vectorizer, rates = self._model.places, self._model.vectorizer, self._model.index.rates
        reviews = int(places.reviews[row])
        likely = {stems(dish.name)[-1] for dish in typical}
        dishes = []
        for term, counts in zip(places.dishes[row].tolist(), places.dish_counts[row].tolist(), strict=True):
            if term == NO_TERM or counts[0] < reviews * max(_MIN_SHARE, _MIN_LIFT * rates[term]):
                continue
            # One mention may be of a meal elsewhere, so it counts only where the cuisine agrees.
            if counts[0] >= _MIN_REVIEWS or vectorizer.terms[term].split()[-1] in likely:
                dishes.append(_Mentions(vectorizer.labels[term], *counts))
        aspects = [
            _Mentions(name, *counts)
            for name, counts in zip(ASPECTS, places.aspect_counts[row].tolist(), strict=True)
        ]
        return _fullest_names(dishes), [
            subject for subject in aspects if subject.mentions >= _MIN_ASPECT_SHARE * reviews
        ]


def dishes_in(text: str) -> list[Dish]:
    """Find every dish that a text names, at its longest, and every lone ingredient that a diet may forbid."""
    words = words_of(text)
    runs: list[list[tuple[int, int, str]]] = []
    for found in find_foods([word.stem for word in words]):
        if runs and runs[-1][-1][1] == found[0]:
            runs[-1].append(found)
        else:
            runs.append([found])
    dishes = []
    for run in runs:
        dish = dish_named(" ".join(word.text for word in words[run[0][0] : run[-1][1]]))
        roles = [foods()[name].role for _, _, name in run]
        if dish.contains or Role.DISH in roles or Role.BASE in roles[1:]:
            dishes.append(dish)
    return dishes


def _fullest_names(dishes: list[_Mentions]) -> list[_Mentions]:
    """Without those that are mostly part of a longer one, as "potato fries" is of "sweet potato fries"."""
    spelled = {dish: f" {' '.join(stems(dish.name))} " for dish in dishes}
    return [
        dish
        for dish, words in spelled.items()
        if not any(
            words in longer and other is not dish and 2 * other.mentions >= dish.mentions
            for other, longer in spelled.items()
        )
    ]
