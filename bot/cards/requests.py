"""How a request was read."""

from datetime import datetime

from bot.framework.text import clip, day_and_time, distance, dotted, escape, listed
from core.filters import Filters, Part, Term
from core.food.dishes import ingredient_named
from core.language.lexicon import content_words
from core.places.server_catalog import ServerCatalog


def reading(catalog: ServerCatalog, filters: Filters) -> str:
    """Say in one line what was asked for, corrected and left out. Empty for a request with nothing in it."""
    guesses = [f"“{escape(typed, 40)}” as {escape(meant, 60)}" for typed, meant in filters.guesses]
    left_out = [f"“{escape(words, 60)}”" for words in filters.left_out]
    ingredients = [escape(term.name, 30) for term in filters.avoided if ingredient_named(term.name)]
    return dotted(
        [
            *(escape(words, 300) for words in parts(catalog, filters).values()),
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
        Part.WANTED: " or ".join(" + ".join(map(_term, terms)) for terms in filters.wanted),
        Part.MOODS: ", ".join(filters.moods) or f"closest to “{clip(_gist(filters), 60)}”",
        Part.AVOIDED: ", ".join(f"not {_term(term)}" for term in filters.avoided),
        Part.DIETS: ", ".join(filters.diets),
        Part.FEATURES: ", ".join(filters.features),
        Part.PRICE: f"{filters.price_words} (roughly {price})" if filters.price_words else price,
        Part.WHERE: f"near {filters.near.name if filters.near else 'home'}",
        Part.RADIUS: f"within {distance(filters.within_km or 0)}",
        Part.WHEN: "open " + " ".join(f"{word}{_time(catalog, time)}" for word, time in times if time),
    }
    # Beside a food, a diet, a feature or a name, the rest of a sentence matters little.
    loose = (
        filters.wanted or filters.diets or filters.features or _is_by_name(filters)
    ) and not filters.moods
    return {part: said[part] for part in filters.parts if not (part is Part.MOODS and loose)}


def _gist(filters: Filters) -> str:
    """Return the description from its first content word to its last."""
    words = content_words(filters.description)
    return filters.description[words[0].start : words[-1].end] if words else ""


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
