"""Answers in words to questions about one place: its hours, address, price, diets, features and contact."""

from collections.abc import Collection, Sequence
from datetime import date, datetime

from bot.cards import hours, places
from bot.cards.places import IN_THE_CENTRE, contact, from_centre
from bot.framework.text import day_and_time, escape, listed
from core.food.odds import Verdict, likely_diet, likely_price
from core.places.place import Diet, Place
from core.places.server_catalog import ServerCatalog

_BANDS = {1: "cheap", 2: "moderately priced", 3: "expensive", 4: "very expensive"}
_DIET_ANSWERS = {
    Verdict.YES: "{place} is listed as having {diet} food.",
    Verdict.PROBABLY: "{place} probably has {diet} food, going by its kind.",
    Verdict.PROBABLY_NOT: "{place} probably has little {diet} food, going by its kind.",
    Verdict.NO: "{place} is listed as having no {diet} food.",
}


def about_hours(
    catalog: ServerCatalog, place: Place, now: datetime, days: Sequence[date], moment: datetime | None
) -> str:
    """Say whether it is open at a moment, if one was asked about, and give its hours on each day."""
    name = _name(place)
    if place.closed:
        return f"{name} has closed for good."
    if place.may_have_closed:
        return f"{name} may have closed: only Overture lists it. Its page on the map may say."
    if not place.hours:
        return f"I do not know the hours of {name}. Its page on the map may have them."
    lines = []
    if moment and (state := catalog.opening(place, moment)):
        when = "now" if moment == now else f"on {day_and_time(moment.astimezone(catalog.zone))}"
        lines.append(f"{name} is {'open' if state.open else 'closed'} {when}.")
    for day in days:
        spells = catalog.open_spells(place, day)
        said = (
            "may be open" if spells is None else f"is open {hours.of_day(spells)}" if spells else "is closed"
        )
        lines.append(f"{'It' if lines else name} {said.replace('–', ' to ')} on {day:%A} {day.day} {day:%b}.")
    return "\n".join([*lines, f"-# {escape(hours.week(place.hours, now.date()), 300)}"])


def about_location(catalog: ServerCatalog, place: Place) -> str:
    address = ", ".join(filter(None, [place.address, place.city]))
    side = from_centre(catalog, place)
    side = side and (side if side == IN_THE_CENTRE else f"{side} of the centre")
    near = places.landmark_near(catalog, place)
    side = ", ".join(filter(None, [near and f"near {escape(near)}", side]))
    if place.address:
        return f"{_name(place)} is at {escape(address, 150)}{f', {side}' if side else ''}."
    if side:
        return f"{_name(place)} is {side}. I have no address, but **Maps** shows the spot."
    return f"I have no address for {_name(place)}. **Maps** may find it."


def about_price(place: Place) -> str:
    if not (likely := likely_price(place)):
        return f"I do not know what {_name(place)} costs. Its page on the map may say."
    band = f"{_BANDS[likely.price]} ({'$' * likely.price})"
    if likely.known:
        return f"{_name(place)} is {band}."
    return f"{_name(place)} is probably {band}, going by its kind. I have no prices for it."


def about_diets(place: Place, diets: Collection[Diet], foods: Sequence[str]) -> str:
    """Answer for each diet and food that was asked about, or else give the diets that are known."""
    if not (diets or foods):
        foods = ["allergens"]
        diets = [diet for diet in Diet if likely_diet(place, diet) in _DIET_ANSWERS]
    unknown = "I do not know whether {place} has {diet} food, so ask them."
    lines = [
        _DIET_ANSWERS.get(likely_diet(place, diet), unknown).format(place=_name(place), diet=diet)
        for diet in diets
    ]
    if foods:
        about = escape(listed(foods, 5), 120)
        lines.append(f"I have no menu for {_name(place)}, so ask them about {about}.")
    return "\n".join([*lines, *([f"-# {contact(place)}"] if place.phone or place.website else [])])


def about_features(place: Place, features: Sequence[str]) -> str:
    has = [feature for feature in features if feature in place.features]
    unknown = [feature for feature in features if feature not in has]
    lines = [f"{_name(place)} is listed with: {listed(has, 5)}."] if has else []
    if unknown:
        lines.append(f"The listing of {_name(place)} does not mention {listed(unknown, 5)}, so ask them.")
    return "\n".join([*lines, *([f"-# {contact(place)}"] if unknown and contact(place) else [])])


def about_contact(place: Place) -> str:
    missing = [what for what, has in (("phone number", place.phone), ("website", place.website)) if not has]
    lacking = f" I have no {' or '.join(missing)} for it." if missing else ""
    return (
        f"{_name(place)}: {contact(place) or 'try its page on the map'}.{lacking}\n-# I cannot book for you."
    )


def _name(place: Place) -> str:
    return f"**{places.name(place)}**"
