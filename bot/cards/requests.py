"""How a request was read."""

from datetime import datetime

from bot.framework.text import clip, day_and_time, distance, dotted, escape, listed, unbroken
from core.filters import Filters, Part, Term
from core.food.dishes import ingredient_named
from core.language.lexicon import look_up
from core.places.server_catalog import ServerCatalog
from core.text.listing_index import is_food


def reading(catalog: ServerCatalog, filters: Filters) -> str:
    """Say in one line what was asked for, corrected and left out. Empty for a request with nothing in it."""
    guesses = [f"“{escape(typed, 40)}” as {escape(meant, 60)}" for typed, meant in filters.guesses]
    left_out = [f"“{escape(words, 60)}”" for words in filters.left_out]
    ingredients = [escape(term.name, 30) for term in filters.avoided if ingredient_named(term.name)]
    return dotted(
        [
            *(unbroken(escape(words, 300)) for words in parts(catalog, filters).values()),
            f"I read {listed(guesses, 5)}" if guesses else None,
            f"I have no menus, so ask about {listed(ingredients, 5)}" if ingredients else None,
            f"**Left out:** {listed(left_out, 5)}" if left_out else None,
            _unmapped(catalog, filters) if filters.unmapped else None,
        ]
    )


def parts(catalog: ServerCatalog, filters: Filters) -> dict[Part, str]:
    """Put each part of the request into words, which are not escaped."""
    price = _price(filters.min_price, filters.max_price)
    times = [("", filters.at), ("until ", filters.until)]
    said = {
        Part.WANTED: " or ".join(map(_together, filters.wanted)),
        Part.MOODS: ", ".join(filters.moods) or _gist(filters),
        Part.AVOIDED: ", ".join(f"not {_term(term)}" for term in filters.avoided),
        Part.DIETS: ", ".join(filters.diets),
        Part.FEATURES: ", ".join(filters.features),
        Part.PRICE: f"{filters.price_words} (roughly {price})" if filters.price_words else price,
        Part.WHERE: f"near {filters.near.name if filters.near else 'home'}",
        Part.RADIUS: f"within {distance(filters.within_km or 0)}",
        Part.WHEN: "open " + " ".join(f"{word}{_time(catalog, time)}" for word, time in times if time),
    }
    return {part: said[part] for part in filters.parts if said[part]}


def _together(terms: tuple[Term, ...]) -> str:
    """Join foods with a plus, and a describing word straight to its food: "spicy noodles + tacos"."""
    things = (
        bool(term.restaurant or term.like or is_food(term.name) or look_up(term.name)) for term in terms
    )
    words = (_term(term) + " +" * is_thing for term, is_thing in zip(terms, things, strict=True))
    return " ".join(words).removesuffix(" +")


def _gist(filters: Filters) -> str:
    return f"closest to “{clip(filters.gist, 60)}”" if filters.gist else ""


def _is_by_name(filters: Filters) -> bool:
    """Tell whether places are ordered by the meaning of a name that the map lacks."""
    return bool(filters.unmapped) and filters.unmapped in filters.description


def _unmapped(catalog: ServerCatalog, filters: Filters) -> str:
    said = f"**“{escape(filters.unmapped, 60)}” is not on my map**"
    if _is_by_name(filters):
        return f"{said}, so I looked for something like it"
    return (
        f"{said}, which covers {escape(catalog.area.name, 40)}"
        if catalog.area
        else f"{said}, so I left it out"
    )


def _time(catalog: ServerCatalog, time: datetime) -> str:
    return day_and_time(time.astimezone(catalog.zone))


def _term(term: Term) -> str:
    return term.name + (f" ({', '.join(term.like)})" if term.like else "")


def _price(least: int | None, most: int | None) -> str:
    most = most or (4 if least == 4 else None)
    if least and most:
        return "$" * most if least == most else f"{'$' * least} to {'$' * most}"
    return f"{'$' * least} and up" if least else f"up to {'$' * most}" if most else ""
