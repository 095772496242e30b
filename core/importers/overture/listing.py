"""What one of Overture's records says of a restaurant."""

from core.food.taxonomy import Meal, concept, kind_among, spell_cuisines
from core.importers.overture.records import Address, Names, Record
from core.places.fields import diets_named, phone, tidy, website
from core.places.place import Listing, Restriction

LIKELY_OPEN = 0.95  # the least confidence at which a place is suggested; `benchmarks/overture.py` chose it

_EATERIES = {"restaurant", "casual_eatery"}  # the branches of food and drink that are not for drinks alone
_GROUPS = {"non_alcoholic_beverage_venue", "diy_foods_restaurant"}  # categories that name no food or kind


def to_listing(record: Record) -> Listing:
    """The record must have an id. A category that the taxonomy lacks counts as its nearest known ancestor."""
    names, address = record.names or Names(), next(iter(record.addresses or ()), Address())
    alternates = (record.taxonomy and record.taxonomy.alternates) or []
    own = list(filter(concept, record.hierarchy))[-1:]
    cuisines = spell_cuisines([*own, *filter(concept, alternates)])
    name = tidy(names.primary) or ""
    others = (tidy(other.replace(";", " ")) for other in names.translations)
    status = record.operating_status or "open"
    serves_meals = _serves_meals(record.hierarchy) or any(one.endswith("restaurant") for one in alternates)
    return Listing(
        outside_id=record.id or "",
        name=name,
        other_names=tuple(dict.fromkeys([name, *filter(None, others)]))[1:],
        kind=kind_among(cuisines),
        brand=tidy(record.brand.names.primary if record.brand and record.brand.names else None),
        cuisines=cuisines,
        address=tidy(address.freeform),
        city=tidy(address.locality),
        latitude=record.latitude,
        longitude=record.longitude,
        serves=diets_named(cuisines),
        closed=status == "permanently_closed",
        may_have_closed=status != "open" or not (record.confidence or 0) >= LIKELY_OPEN,
        restriction=None if serves_meals else Restriction.NO_MEALS,
        website=next(filter(None, map(website, record.websites or ())), None),
        phone=next(filter(None, map(phone, record.phones or ())), None),
    )


def unknown_category(record: Record) -> str | None:
    """Give the broadest of a place's categories that Dinecast does not know, if there is one."""
    return next(
        (
            one
            for one in record.hierarchy
            if one not in _GROUPS and spell_cuisines([one]) and not concept(one)
        ),
        None,
    )


def _serves_meals(hierarchy: list[str]) -> bool:
    """As on the map, a bar, a coffee shop or a bakery is no place for a meal unless more is known."""
    if _EATERIES.isdisjoint(hierarchy):
        return False
    meals = next((found.meals for found in map(concept, reversed(hierarchy)) if found), None)
    return "restaurant" in hierarchy or not meals or not meals.isdisjoint({Meal.LUNCH, Meal.DINNER})
