"""Decide what a review will speak of, and how warmly. The wording is left to GPT-2."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from core.food.dishes import Course, form_of
from core.places.place import Diet, Place
from core.places.spelling import stems
from core.reviews.generation.remarks import Remark, Topic, describes, subjects_in
from core.reviews.generation.setting import (
    facts_of,
    meals_at,
    menu_is_guessable,
    serves_breakfast_dishes,
    special_subjects,
)
from core.reviews.prompt import Prompt
from core.reviews.wordlists import listed, says, spelled
from core.text.aspects import ASPECTS
from core.text.menus import ANYWHERE, Menu, WritingHabits

_SHORTEST, _LONGEST = 24, 80  # words that a review aims for
_GROWTH = 0.45  # words more, for each word in the member's usual note or review
_WORDS_PER_POINT = 13
_MOST_TOLD = 5  # points taken from a note
_COMMONEST = 4  # of a cuisine's dishes. Any other would be too bold a guess
_USUAL_SUBJECTS = ("service", "atmosphere", "wait", "portions", "prices", "noise", "cleanliness", "desserts")
# How often each comes up, set by hand: anywhere, where the place is known to have it, where the place's
# reviews dwell on it, and where the member's own notes do.
_SUBJECT_WEIGHTS = {"service": 4.0, "atmosphere": 3.0, "prices": 2.5, "wait": 1.0, "portions": 1.0}
_SPECIAL, _REVIEWED, _OWN = 2.0, 5.0, 20.0
# Two of a group could contradict each other: the server vanished, and yet there was no wait.
_GROUP_OF = {
    "wait": "service",
    "patio": "atmosphere",
    "noise": "atmosphere",
    "wine": "drinks",
    "beer": "drinks",
}
_TAKEAWAY_SUBJECTS = ("wait", "portions", "prices")
_FAVOURED = 4  # times as likely
# Shares of reviews, chosen to keep them from all having one shape.
_SECOND_DISH, _CONTRAST, _IN_COMPANY, _ROOM_FIRST = 0.5, 0.4, 0.7, 0.4


@dataclass(frozen=True)
class TalkingPoint:
    """One thing that the review speaks of."""

    topic: Topic
    name: str
    stars: int
    """For this thing alone."""
    remark: Remark | None = None
    """What the member wrote of it."""


@dataclass(frozen=True)
class ReviewPlan:
    place: Place
    stars: int
    points: tuple[TalkingPoint, ...]
    words: int
    facts: frozenset[str]
    """Of the place and of the visit, as the bank's clauses ask for them."""
    meal: str | None

    @property
    def prompt(self) -> Prompt:
        liked = tuple(point.name for point in self.points if point.stars >= 3)
        disliked = tuple(point.name for point in self.points if point.stars < 3)
        cuisine = self.place.cuisines[0] if self.place.cuisines else None
        return Prompt(self.place.name, cuisine, self.stars, liked, disliked, self.words)


@dataclass(frozen=True)
class Planner:
    """For one member and one place. Each call draws another take."""

    place: Place
    stars: int
    menu: Menu
    habits: WritingHabits
    liked_dishes: Sequence[str]
    """Those that the member's notes praise, anywhere."""
    diets: frozenset[Diet]
    rng: random.Random

    def plan(self, opening: str, note: str, remarks: Sequence[Remark]) -> ReviewPlan:
        """`remarks` are what the member's opening and their note on this place say."""
        own_words = f"{opening} {note}".strip()
        words = round(min(_SHORTEST + _GROWTH * self.habits.words, _LONGEST) * self.rng.uniform(0.8, 1.15))
        facts = self._facts(own_words)
        if describes(own_words) or any(remark.topic is Topic.THING for remark in remarks):
            facts.add("described")
        told = [self._told(remark) for remark in remarks if remark.topic is not Topic.VISIT][:_MOST_TOLD]
        points = list(told)
        if not any(point.topic in (Topic.DISH, Topic.FOOD) for point in told):
            # Where they have written of the visit, a guessed dish would be one that they did not have.
            things = {point.name for point in told if point.topic is Topic.THING}
            unknown = bool(note or things - listed("parts", "things"))
            points.insert(len(told) * unknown, self._main_point(None if unknown else self._main_dish()))
        wanted = 1 + max(1, round((words - _SHORTEST) / _WORDS_PER_POINT))
        wanted = min(wanted, 3) if self.stars == 3 else wanted
        if note:  # their own account needs little added to it
            wanted = min(wanted, max(2, len(points)))
        elif not told and wanted > 2 and (second := self._second_dish(points[0])):
            points.append(second)
        subjects = self._subjects(own_words, facts, {point.name for point in points})
        added = list(islice(subjects, max(0, wanted - len(points))))
        for subject in added:
            is_last = subject == added[-1]
            points.append(
                TalkingPoint(Topic.SUBJECT, subject, self._stars_for(subject, points, is_last and not told))
            )
        if not own_words and self.rng.random() < _ROOM_FIRST:
            points.sort(key=lambda point: point.name not in ("atmosphere", "patio"))
        # What agrees with the verdict comes first, so that a review changes sides once at most.
        leading = self.stars > 3 if self.stars != 3 else points[0].stars > 3
        points.sort(key=lambda point: (point.stars > 3) != leading)
        if all((point.stars > 3) == (self.stars > 3) for point in points):
            facts.add("unmixed")
        meal = self._meal(own_words, points)
        return ReviewPlan(self.place, self.stars, tuple(points), words, frozenset({*facts, meal or ""}), meal)

    def _facts(self, own_words: str) -> set[str]:
        facts, words = set(facts_of(self.place)), set(spelled(own_words).split())
        if says(own_words, "takeaway"):
            facts = facts - {"table", "counter"} | {"eaten_elsewhere"}
        if words & {"we", "us", "our"} or (not own_words and self.rng.random() < _IN_COMPANY):
            facts.add("company")
        return facts

    def _told(self, remark: Remark) -> TalkingPoint:
        is_quibble = remark.topic is Topic.SUBJECT and remark.opinion == -1 and self.stars >= 3
        stars = 3 if is_quibble else stars_with(remark.opinion, self.stars)
        return TalkingPoint(remark.topic, remark.name, stars, remark)

    def _main_point(self, dish: str | None) -> TalkingPoint:
        stars = 4 if self.stars == 3 and self.rng.random() < _CONTRAST else self.stars
        return TalkingPoint(Topic.DISH, dish, stars) if dish else TalkingPoint(Topic.FOOD, "food", stars)

    def _dishes(self) -> list[str]:
        """Those that the place's reviews bear out, or else a guess from its name and its cuisine."""
        dishes = self.menu.dishes[: self.menu.from_reviews]
        if not dishes and self.menu.typical != ANYWHERE and menu_is_guessable(self.place):
            dishes = self.menu.typical
        breakfasts = serves_breakfast_dishes(self.place)
        names = [
            dish.name
            for dish in dishes
            if dish.suits(self.diets) and (breakfasts or _course(dish.name) is not Course.BREAKFAST)
        ]
        if self.menu.from_reviews:  # those that suit its cuisine first
            typical = {stems(dish.name)[-1] for dish in self.menu.typical}
            return sorted(names, key=lambda name: stems(name)[-1] not in typical)
        return list(dict.fromkeys([*self._favourites(names), *names[:_COMMONEST]]))

    def _favourites(self, names: Sequence[str]) -> list[str]:
        """Those that the member has praised, or that the place is named or listed for."""
        signs = {stems(dish)[-1] for dish in self.liked_dishes}
        signs.update(stems(" ".join((self.place.name, *self.place.cuisines))))
        return [name for name in names if stems(name)[-1] in signs]

    def _main_dish(self) -> str | None:
        dishes = self._dishes()
        mains = [dish for dish in dishes if _course(dish) in (Course.MAIN, Course.BREAKFAST)]
        # At a bakery, the dish that it is known for is no main course.
        known_for = self.menu.dishes[0].name in dishes
        return self._draw(mains or dishes) if mains or known_for else None

    def _second_dish(self, first: TalkingPoint) -> TalkingPoint | None:
        """A side or a dessert. Two guessed main courses would be twice as likely to be wrong."""
        others = [
            dish
            for dish in self._dishes()
            if stems(dish)[-1] not in stems(first.name)
            and dish not in listed("broad_dishes")
            and form_of(dish) != form_of(first.name)
            and (self.menu.from_reviews or _course(dish) in (Course.SIDE, Course.DESSERT))
        ]
        if first.topic is not Topic.DISH or not others or self.rng.random() > _SECOND_DISH:
            return None
        return TalkingPoint(Topic.DISH, self._draw(others), self.stars)

    def _subjects(self, own_words: str, facts: set[str], covered: set[str]) -> Iterator[str]:
        """All that could be spoken of, in a random order that favours the member's own and the place's."""
        special = special_subjects(self.place)
        opinions = self.menu.praised if self.stars > 3 else self.menu.criticised
        possible = (*_USUAL_SUBJECTS, *special)
        weights = _SUBJECT_WEIGHTS | dict.fromkeys(special, _SPECIAL)
        weights |= {subject: _REVIEWED for subject in opinions if subject in ASPECTS}
        weights |= {subject: _OWN for subject in self.habits.aspects if subject in possible}
        barred = {"prices"} - set(self.habits.aspects) if not self.place.price else set()
        # Bad food in small portions is a joke, and not a complaint.
        barred |= {"portions"} if "fine" in facts or self.stars < 3 else set()
        barred |= {"wine", "beer", "drinks"} if Diet.HALAL in self.diets else set()
        barred |= {"cleanliness"} if self.stars <= 3 else set()
        barred |= set(ASPECTS) - set(_TAKEAWAY_SUBJECTS) if "eaten_elsewhere" in facts else set()
        keys = {subject: self.rng.expovariate(weight) for subject, weight in weights.items()}
        groups = {_GROUP_OF.get(subject, subject) for subject in covered | subjects_in(own_words)}
        for subject in sorted(keys.keys() - barred, key=keys.__getitem__):
            if (group := _GROUP_OF.get(subject, subject)) not in groups:
                groups.add(group)
                yield subject

    def _stars_for(self, subject: str, earlier: Sequence[TalkingPoint], may_differ: bool) -> int:
        """Three stars have some of each side. Four may end on a quibble, and two on a concession."""
        if self.stars == 3:
            liked = [point.stars > 3 for point in earlier]
            return 2 if all(liked) else 3 if any(liked) else 4
        contrast = may_differ and len(earlier) > 1 and self.rng.random() < _CONTRAST
        if contrast and subject not in ("prices", *self.menu.praised, *self.menu.criticised):
            return {4: 3, 2: 4}.get(self.stars, self.stars)
        return self.stars

    def _meal(self, own_words: str, points: Sequence[TalkingPoint]) -> str | None:
        said = [meal for meal in ("breakfast", "brunch", "lunch", "dinner") if meal in spelled(own_words)]
        if own_words:  # a meal that they do not name is not ours to invent
            return said[0] if said else None
        dishes = [point.name for point in points if point.topic is Topic.DISH]
        is_breakfast = any(_course(dish) is Course.BREAKFAST for dish in dishes)
        meals = [meal for meal in meals_at(self.place) if (meal == "breakfast") == is_breakfast]
        return self.rng.choice(meals) if meals else None

    def _draw(self, dishes: Sequence[str]) -> str:
        """The best known is likeliest, and more so if it is a favourite or the place's reviews name it."""
        opinions = self.menu.praised if self.stars >= 3 else self.menu.criticised
        favoured = {*opinions, *self._favourites(dishes)}
        weights = [(_FAVOURED if dish in favoured else 1) / (1 + rank) for rank, dish in enumerate(dishes)]
        return self.rng.choices(dishes, weights)[0]


def stars_with(opinion: int | None, stars: int) -> int:
    """The nearest to these that agree with the opinion."""
    return {None: stars, 1: max(4, stars), 0: 3, -1: min(2, stars)}[opinion]


def _course(dish: str) -> Course:
    return form_of(dish).course
