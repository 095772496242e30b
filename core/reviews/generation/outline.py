"""Turn a plan into steps: which pools of the bank each clause is drawn from, and in what order."""

import random
from collections.abc import Collection, Iterator

from core.food.dishes import form_of
from core.reviews.generation.bank import Pool, pool, side
from core.reviews.generation.draft import Step
from core.reviews.generation.joins import Relation
from core.reviews.generation.plan import ReviewPlan, TalkingPoint
from core.reviews.generation.remarks import Topic
from core.reviews.wordlists import listed

_DETAILED = 56  # words, from which a review lingers on its dish
# How a review begins, and how it first names its dish, as weights.
_BEGINNINGS = {"opening": 5, "visit": 3, None: 2}
_NO_CLOSING = 0.3  # of reviews that have already given their verdict
_NAMINGS = {"verdict": 5, "order": 3, "description": 2}
_SUBJECT_POOLS = {5: ("great", "good"), 4: ("good",), 3: ("quibble",), 2: ("bad",), 1: ("bad",)}
_SINGULAR = ("ss", "us", "fish and chips", "frites", "and meatballs", "and waffles")


def outline(
    plan: ReviewPlan, rng: random.Random, *, begun: bool, noted: bool, spoken_of: Collection[str]
) -> Iterator[Step]:
    """`begun` by the member's opening, which has already judged the points that are `spoken_of`."""
    beginning = None if begun else _draw(_BEGINNINGS, rng)
    if noted and beginning == "visit":  # how a real visit came about is not ours to invent
        beginning = "opening"
    if beginning == "visit":
        yield Step(Relation.NEW, [pool("verdicts", "visit", "any")])
    elif beginning or (not begun and plan.points[0].topic is Topic.SUBJECT):
        yield Step(Relation.NEW, [pool("verdicts", "opening", plan.stars)])
    complaints = [point for point in plan.points if point.stars <= 3]
    for at, point in enumerate(plan.points):
        earlier = plan.points[at - 1] if at else None
        only = {"only_complaint"} if plan.stars > 3 and complaints == [point] and at else set()
        writer = _PointSteps(plan, point, frozenset(only), rng)
        if point.name in spoken_of:
            yield from writer.after_the_opening() if not at and len(spoken_of) == 1 else ()
        else:
            yield from writer.steps(
                earlier, first_dish=not any(p.topic is Topic.DISH for p in plan.points[:at])
            )
    if (
        beginning != "opening"
        or "unmixed" not in plan.facts
        or len(plan.points) < 3
        or rng.random() > _NO_CLOSING
    ):
        yield Step(Relation.CLOSING, [pool("verdicts", "closing", plan.stars)], stars=plan.stars)


def noun_slots(noun: str) -> dict[str, str]:
    """The noun, and the words that must agree with it."""
    shown = " ".join(word.title() if word in listed("nationalities") else word for word in noun.split())
    head = noun.split(" al ")[0].split(" de ")[0]  # "tacos al pastor"
    if noun == "staff" or (head.endswith("s") and not head.endswith(_SINGULAR)):
        return {"dish": shown, "was": "were", "is": "are", "it": "they", "them": "them", "subject": "they"}
    return {"dish": shown, "was": "was", "is": "is", "it": "it", "them": "it", "subject": "it"}


def descriptions(dish: str, stars: int) -> Pool:
    """The clauses on its kind that begin "it was"."""
    clauses = pool("dishes", form_of(dish).name, side(stars))
    return tuple(clause for clause in clauses if "subject" in clause.slots)


class _PointSteps:
    def __init__(
        self, plan: ReviewPlan, point: TalkingPoint, facts: frozenset[str], rng: random.Random
    ) -> None:
        self._plan, self._point, self._rng = plan, point, rng
        remark = point.remark
        self._slots = noun_slots((remark and remark.noun) or point.name)
        self._facts = facts | ({"plural"} if self._slots["was"] == "were" else set())
        self._own_words: list[Pool] = []
        if remark and remark.said:
            self._slots["said"] = remark.said
            self._own_words = [pool("food", "own_words", "any")]
        # Where the member has described the food, a description of ours might disagree.
        self._may_describe = "described" not in plan.facts

    def steps(self, earlier: TalkingPoint | None, first_dish: bool) -> Iterator[Step]:
        point = self._point
        if point.topic is Topic.SUBJECT:
            clauses = sum((pool("subjects", point.name, key) for key in _SUBJECT_POOLS[point.stars]), ())
            yield self._step(Relation.NEXT_SUBJECT, *self._own_words, clauses)
        elif point.topic is Topic.THING:
            yield self._step(Relation.NEXT_DISH, *self._own_words, pool("food", "thing", point.stars))
        elif point.topic is Topic.FOOD:
            yield self._step(Relation.NEXT_DISH, *self._own_words, pool("food", "food", point.stars))
            yield from self._details(Relation.EXPLAINS, self._count())
        elif first_dish:
            yield from self._first_dish(is_first_point=earlier is None)
        else:
            alike = earlier and earlier.topic is Topic.DISH and side(earlier.stars) == side(point.stars)
            also = [pool("food", "also", point.stars)] if alike else []
            yield self._step(Relation.NEXT_DISH, *self._own_words, *also, pool("food", "dish", point.stars))
            yield from self._details(Relation.EXPLAINS, self._count() - 1)

    def after_the_opening(self) -> Iterator[Step]:
        if self._point.topic in (Topic.DISH, Topic.FOOD):
            yield from self._details(Relation.NEW, 1)

    def _first_dish(self, is_first_point: bool) -> Iterator[Step]:
        point = self._point
        verdicts = pool("food", "dish", point.stars)
        described = descriptions(point.name, point.stars)
        free = is_first_point and described and self._may_describe and not point.remark
        naming = _draw(_NAMINGS, self._rng) if free else "verdict"
        if naming == "order":
            yield Step(Relation.NEW, [pool("food", "order", "any")], self._slots)
            yield self._step(Relation.AND, described, pool("food", "detail", point.stars))
            yield from self._details(Relation.NEW, point.stars != 3, described=True)
        elif naming == "description":
            named = self._slots | {"subject": f"the {self._slots['dish']}"}
            pools = [described, verdicts]
            yield Step(Relation.NEXT_DISH, pools, named, point.stars, self._facts)
            yield from self._details(Relation.NEW, 1, described=True)
        else:
            yield self._step(Relation.NEXT_DISH, *self._own_words, verdicts)
            yield from self._details(Relation.EXPLAINS, self._count())

    def _details(self, link: Relation, count: int, described: bool = False) -> Iterator[Step]:
        """Only the first may begin "it was", and none if the dish is `described` so already.

        A dish is given one fault, since two could disagree: "dry" and "drowned in dressing".
        """
        point = self._point
        if point.topic is Topic.FOOD:
            pools = [pool("food", "food_detail", side(point.stars))]
        else:
            pools = [pool("dishes", form_of(point.name).name, side(point.stars))]
            pools += [pool("food", "detail", point.stars)]
        # There is only so much to say of a dish that was just okay.
        for at in range(min(count, 1 if point.stars == 3 else count) if self._may_describe else 0):
            if at or described:
                pools = pools if point.stars > 3 else pools[1:]
                pools = [tuple(clause for clause in each if "subject" not in clause.slots) for each in pools]
            yield self._step(Relation.NEW if at else link, *pools)

    def _count(self) -> int:
        """Of details."""
        return 2 if self._plan.words >= _DETAILED and self._plan.stars != 3 else 1

    def _step(self, link: Relation, *pools: Pool) -> Step:
        return Step(link, pools, self._slots, self._point.stars, self._facts)


def _draw(weights: dict[str | None, int] | dict[str, int], rng: random.Random) -> str | None:
    return rng.choices(list(weights), list(weights.values()))[0]
