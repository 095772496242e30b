"""What each place is, by its listing and its name: its tags, dishes, meals and service."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import zip_longest

import numpy as np

from core.arrays import Floats, Mask
from core.food.cues import tags_in_name
from core.food.dishes import Dish, Role, dishes_of, find_foods, foods, ingredient_named
from core.food.taxonomy import Concept, Facet, Meal, Service, concept, concepts, lineage, spell_cuisine
from core.places.catalog import Catalog
from core.places.columns import Column, Index
from core.places.features import MICHELIN_GUIDE, MICHELIN_STAR
from core.places.place import BOOKING_ONLY, Details, Diet
from core.places.spelling import stems

# How surely a place has a tag, by where the tag comes from. Set by hand.
LISTED, NAMED = 1.0, 0.85
SIDELINE, _MAIN_CUISINES = 0.8, 2  # a burger bar that lists salad fifth is no salad bar
TYPICAL, _NEXT_DISH = 0.6, 0.92  # of the first typical dish; each is this much less sure than the one before
_PART = 0.6  # of that, for a part of a dish: "salad" in "papaya salad"
_TRAITS = frozenset({BOOKING_ONLY, MICHELIN_GUIDE, MICHELIN_STAR})  # the features that bear on the price
_MORNING_FEATURES = frozenset({"breakfast", "brunch"})


@dataclass(frozen=True, eq=False)
class Profile:
    """Places that are described alike share one profile, so each property is worked out once for them all."""

    listed: tuple[str, ...]
    """The tags that its listing gives: its cuisines in order, its kind and its traits."""
    named: tuple[str, ...]
    """The tags that its name points to."""
    tags: Mapping[str, float]
    """Both of those and all their ancestors, each with how sure it is, from 0 to 1."""
    has_waiters: bool = False
    """Whether the map calls it a restaurant, as against fast food."""
    lists_breakfast: bool = False

    @cached_property
    def concepts(self) -> tuple[Concept, ...]:
        """Its narrowest tags that the taxonomy knows, the listed ones first: sushi, and not also japanese."""
        own = [concepts()[tag] for tag in dict.fromkeys((*self.listed, *self.named)) if tag in concepts()]
        return tuple(each for each in own if not any(each.name in other.lineage[1:] for other in own))

    @cached_property
    def food(self) -> tuple[Concept, ...]:
        """Its cuisines and specialities. The name only narrows them, unless the listing gives none."""
        food = [each for each in self.concepts if each.is_food]
        listed = [each for each in food if not set(each.lineage).isdisjoint(self.listed)]
        return tuple(listed if _names_food(self.listed) else food)

    @cached_property
    def dishes(self) -> tuple[Dish, ...]:
        """What it probably serves, the likeliest first. Empty where nothing gives a hint."""
        menus = [menu for each in self.food if (menu := dishes_of(each.name))]
        menus = menus or [dishes_of(each.name) for each in self.concepts]
        return tuple(dict.fromkeys(dish for rank in zip_longest(*menus) for dish in rank if dish))

    @cached_property
    def contains(self) -> frozenset[str]:
        """The ingredients that most of its menu has."""
        return frozenset[str]().union(*(each.contains for each in self.concepts))

    @cached_property
    def foods(self) -> dict[str, float]:
        """How likely it is to serve each food and ingredient of its typical dishes, from 0 to `TYPICAL`."""
        likely: dict[str, float] = {}
        for rank, dish in enumerate(self.dishes):
            for food, share in _parts(dish).items():
                likely[food] = max(likely.get(food, 0), share * TYPICAL * _NEXT_DISH**rank)
        return likely | dict.fromkeys(self.contains, TYPICAL)

    @cached_property
    def meals(self) -> frozenset[Meal]:
        """The meals that such a place is for, whatever its hours."""
        listed = [each for each in self.concepts if each.name in self.listed and each.meals]
        meals = frozenset[Meal]().union(*(each.meals for each in listed or self.concepts))
        meals = meals or frozenset({Meal.LUNCH, Meal.DINNER})
        return meals | {Meal.BREAKFAST} if self.lists_breakfast else meals

    @cached_property
    def service(self) -> Service | None:
        """How it serves. Its kind says more than its food, and None means that neither tells."""
        kinds = {each.service for each in self.concepts if each.facet is Facet.KIND and each.service}
        if Service.FORMAL in kinds:
            return Service.FORMAL
        least = min(kinds or {each.service for each in self.food if each.service}, default=None)
        return max(least, Service.CASUAL) if least and self.has_waiters and not kinds else least

    @property
    def takes_orders_at_counter(self) -> bool:
        return self.service in (Service.STALL, Service.COUNTER)


def profile_of(place: Details) -> Profile:
    """Give a place's profile. For a whole catalog, use the `PROFILE` column."""
    traits = {
        "notable": place.notable,
        "serves vegetarians": Diet.VEGETARIAN in place.serves,
    }
    held = (*(trait for trait, holds in traits.items() if holds), *sorted(_TRAITS & {*place.features}))
    breakfast = not _MORNING_FEATURES.isdisjoint(place.features)
    named = tags_in_name(place.descriptive_name, hints=not _names_food(place.cuisines))
    return _profile(place.cuisines, place.kind, held, named, breakfast)


@lru_cache(maxsize=50_000)
def _names_food(labels: tuple[str, ...]) -> bool:
    """Tell whether any label says what is served, as "regional" and "fast food" do not."""
    return any(each and each.is_food and not each.broad for each in map(concept, labels))


@lru_cache(maxsize=50_000)
def _profile(
    cuisines: tuple[str, ...],
    kind: str | None,
    traits: tuple[str, ...],
    named: tuple[str, ...],
    breakfast: bool,
) -> Profile:
    has_waiters = kind == "restaurant"
    cuisines = tuple(map(spell_cuisine, cuisines))  # a stored place keeps the spelling of its import
    others = (spell_cuisine(kind), *traits) if kind and not has_waiters else traits
    main = (*cuisines[:_MAIN_CUISINES], *others)
    tags: dict[str, float] = {}
    for sureness, own in ((SIDELINE, cuisines), (NAMED, named), (LISTED, main)):  # the surest last
        tags |= {ancestor: sureness for tag in own for ancestor in lineage(tag)}
    return Profile(tuple(dict.fromkeys((*cuisines, *others))), named, tags, has_waiters, breakfast)


@lru_cache(maxsize=4096)
def _parts(dish: Dish) -> dict[str, float]:
    """Give a dish's foods and ingredients, and "noodle" for "drunken noodles" but no "dog" for "hot dog"."""
    names = {food for _, _, food in find_foods(stems(dish.name))}
    heads = {food.split()[-1] for food in names} & foods().keys()
    parts = dish.contains | names | {head for head in heads if foods()[head].role is not Role.MODIFIER}
    return dict.fromkeys(parts, _PART) | {" ".join(stems(dish.name)): 1.0}


PROFILE = Column(profile_of)
TAGS = Index(lambda place: profile_of(place).tags)
_FOODS = Index(lambda place: profile_of(place).foods)
_INGREDIENTS = Index(lambda place: profile_of(place).contains)


def tagged(catalog: Catalog, labels: Iterable[str]) -> Mask:
    """Tell which places are any of these or of their kinds, by their listing or by their name."""
    return catalog.having(TAGS, map(spell_cuisine, labels))


def sureness(catalog: Catalog, label: str) -> Floats:
    """Tell how surely each place is this or one of its kinds: `LISTED`, `NAMED`, `SIDELINE` or 0."""
    tag, found = spell_cuisine(label), np.zeros(len(catalog), np.float32)
    rows = catalog.rows_with(TAGS, tag)
    found[rows] = [profile.tags[tag] for profile in catalog.column(PROFILE)[rows]]
    return found


def may_serve(catalog: Catalog, food: str) -> Floats:
    """Guess from typical dishes how likely each place is to serve a dish or ingredient, up to `TYPICAL`."""
    key, found = " ".join(stems(food)), np.zeros(len(catalog), np.float32)
    for name in {key, ingredient_named(food) or key}:
        rows = catalog.rows_with(_FOODS, name)
        found[rows] = np.maximum(found[rows], [each.foods[name] for each in catalog.column(PROFILE)[rows]])
    return found


def ruled_out(catalog: Catalog, refused: Iterable[str]) -> Mask:
    """Tell which places to leave out for someone who refuses these cuisines, dishes or ingredients.

    An ingredient rules out the places where most of the menu has it: "fish" covers sushi and seafood.
    """
    labels = list(refused)
    return tagged(catalog, labels) | catalog.having(_INGREDIENTS, filter(None, map(ingredient_named, labels)))
