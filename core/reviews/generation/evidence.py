"""What is known before a visit: friends' tips, imported reviews, the listing and the member's own notes."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass

from core.diner import DISLIKED, LIKED, Diner
from core.food.dishes import Role, dish_named, find_foods, foods
from core.food.profile import profile_of
from core.language.opinions import opinions_in
from core.language.patterns import Span
from core.language.stance import first_negation
from core.places.place import Diet
from core.places.spelling import stems
from core.reviews.generation.own_record import name_of, subjects_in, subjects_of
from core.reviews.generation.request import ReviewRequest
from core.reviews.safety import fault_in, one_line, without_name
from core.reviews.wordlists import says
from core.text.aspects import ASPECTS
from core.text.menus import MOST_NOTES, Menus, dishes_in

_MOST_TAGGED = 6  # notes, and as many tips, since each takes some milliseconds
_LONGEST_TIP = 160  # characters that a review quotes
_ORDERED = re.compile(r"\b(?:get|order|try) the $", re.IGNORECASE)


@dataclass(frozen=True)
class Evidence:
    """Each list has its strongest entry first, and only dishes that suit the member's diet."""

    tips: Sequence[str]
    """Those that a review may quote."""
    tipped: Sequence[str]
    """The dishes that tips praise."""
    praised: Sequence[str]
    """The dishes and subjects that imported reviews praise."""
    faulted: Sequence[str]
    stars: Sequence[int]
    """How many imported ratings gave it 1, 2, 3, 4 and 5 stars."""
    typical: Sequence[str]
    """The dishes that the listing makes likely."""
    usual: Sequence[str]
    """The dishes that the member has liked elsewhere, and that this place may well have."""
    elsewhere: Sequence[str]
    """The others that they have liked."""
    avoided: Sequence[str]
    """The dishes that they have faulted elsewhere, and that this place may well have."""
    had_at: Mapping[str, str | None]
    """The name of the place where they had each of those three kinds of dish."""
    minded: Sequence[str]
    """The subjects that they write about."""
    habits: Sequence[str]
    """Those that they write about most, in imported reviews too."""
    words: int
    """The length of what they usually write."""

    @property
    def praised_dishes(self) -> list[str]:
        return [name for name in self.praised if name not in ASPECTS]


def gather(request: ReviewRequest, menus: Menus) -> Evidence:
    place, diner, diets, tips = request.place, request.diner, request.diets, request.tips
    menu, profile, habits = menus.of(place), profile_of(place), menus.habits(diner)
    diets |= {diet for diet in Diet if diet in " ".join((place.name, *place.cuisines[:1])).lower()}
    tips = [tip for tip in map(one_line, tips[:_MOST_TAGGED]) if not fault_in(without_name(tip, place))]
    in_tips = [found for tip in tips for found in _dishes_judged(tip, only_known=bool(diets))]
    tipped = [dish for dish, side in in_tips if side > 0 and (dish, -1) not in in_tips]
    telling = [each for each in profile.food if each.dishes and not each.broad]
    typical = [dish.name for dish in profile.dishes] if telling and (place.price or 0) < 4 else []
    reviewed = [dish.name for dish in menu.dishes]
    served = {kind for dish in (*typical, *tipped, *reviewed) for kind in kinds_of(dish)}
    notes = dict(list(diner.notes.items())[-MOST_NOTES:])
    own, had_at = _own_dishes(notes, diner, served)
    warned_of = {dish for dish, side in in_tips if side < 0} | set(menu.criticised)
    minded = list(dict.fromkeys([*subjects_of(list(notes.values())), *habits.aspects]))
    if "vegetables" in minded[:2] and all(dish_named(dish).suits([Diet.VEGETARIAN]) for dish in own):
        diets |= {Diet.VEGETARIAN}
    avoided = [dish for dish, score in own.items() if score < 0 and kinds_of(dish) & served]

    def to_eat(dishes: Sequence[str]) -> list[str]:
        return [
            dish for dish in dict.fromkeys(dishes) if dish_named(dish).suits(diets) and dish not in avoided
        ]

    liked = to_eat([dish for dish, score in own.most_common() if score > 0])
    return Evidence(
        tips=[tip for tip in tips if 0 < len(tip) <= _LONGEST_TIP],
        tipped=to_eat(tipped),
        praised=to_eat(menu.praised),
        faulted=[name for name in menu.criticised if name != "cleanliness"],
        stars=menus.stars(place.id),
        typical=[dish for dish in to_eat(typical) if not any(dish in other for other in warned_of)],
        usual=[dish for dish in liked if kinds_of(dish) & served and dish not in warned_of],
        elsewhere=[dish for dish in liked if not kinds_of(dish) & served],
        avoided=avoided,
        had_at={dish: name_of(had_at[dish, score > 0], request) for dish, score in own.items() if score},
        minded=minded,
        habits=habits.aspects,
        words=habits.words,
    )


def kinds_of(dish: str) -> set[str]:
    """Give what two names of one kind of dish share: "fish tacos" and "tacos" are both a taco."""
    return {name for _, _, name in find_foods(stems(dish)) if foods()[name].role is Role.DISH} or {dish}


def _own_dishes(
    notes: dict[int, str], diner: Diner, served: Set[str]
) -> tuple[Counter[str], dict[tuple[str, bool], int]]:
    """Count each dish's praise less its complaints, and give a place where it was liked (True) or not.

    The notes on dishes that may be served are read first.
    """
    named = {place: [dish.name for dish in dishes_in(note)] for place, note in reversed(notes.items())}
    telling = sorted(
        filter(named.get, named), key=lambda at: not any(kinds_of(d) & served for d in named[at])
    )
    scores: Counter[str] = Counter()
    had_at: dict[tuple[str, bool], int] = {}
    for place in telling[:_MOST_TAGGED]:
        stars = diner.ratings.get(place, DISLIKED)
        is_liked = stars >= LIKED and not first_negation(notes[place])
        for dish, side in _dishes_judged(notes[place], only_known=False):
            if score := (side or is_liked) if stars >= DISLIKED else min(side, 0):
                scores[dish] += score
                had_at.setdefault((dish, score > 0), place)
    return scores, had_at


def _dishes_judged(text: str, only_known: bool) -> Iterator[tuple[str, int]]:
    """Yield each dish with its side, or 0. One that the taxonomy lacks counts only after "get the"."""
    opinions, lower = opinions_in(text), text.lower()
    for dish in dishes_in(text):
        start = lower.find(dish.name)
        if start >= 0 and not says(dish.name.split()[-1], "parts"):
            is_advised = _ORDERED.search(text, 0, start) and not first_negation(text, 0, start)
            named = Span(start, start + len(dish.name), 1 if is_advised else 0)
            judged = next(filter(named.overlaps, opinions), named)
            judged = Span(min(start, judged.start), max(named.end, judged.end), judged.value)
            fuller = lower[judged.start : judged.end]  # "nduja pizza", of which the taxonomy knows "pizza"
            is_name = fuller.endswith(dish.name) and not says(fuller, "function_words", "judgements", "cost")
            yield fuller if is_name and not only_known else dish.name, judged.value
    for each in () if only_known else opinions:
        words = lower[each.start : each.end]
        is_other = dishes_in(words) or says(words, "things", "food") or any(subjects_in(words))
        if _ORDERED.search(text, 0, each.start) and not is_other:
            yield words, each.value
