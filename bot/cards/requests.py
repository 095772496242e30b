"""How a request was read."""

from bot.framework.text import day_and_time, distance, dotted, escape, listed
from core.filters import Filters, Part, Term
from core.places.server_catalog import ServerCatalog

_NO_LANDMARK = "I cannot find that on my map. Try a restaurant's name, or ask an admin to run `/setup`"


def reading(catalog: ServerCatalog, filters: Filters) -> str:
    """One line of what was asked for, guessed at and left out. Empty for a request with nothing in it."""
    guesses = [f"“{escape(typed, 40)}” as {escape(meant, 60)}" for typed, meant in filters.guesses]
    left_out = [f"“{escape(words, 60)}”" for words in filters.left_out]
    return dotted(
        [
            *(escape(words, 300) for words in parts(catalog, filters).values()),
            f"I read {listed(guesses, 5)}" if guesses else None,
            f"**Left out:** {listed(left_out, 5)}" if left_out else None,
            _NO_LANDMARK if filters.landmark_unknown else None,
        ]
    )


def parts(catalog: ServerCatalog, filters: Filters) -> dict[Part, str]:
    """What was asked for, in words that are not escaped."""
    price = _price(filters.min_price, filters.max_price)
    said = {
        Part.WANTED: " or ".join(" + ".join(map(_term, terms)) for terms in filters.wanted),
        Part.AVOIDED: ", ".join(f"not {_term(term)}" for term in filters.avoided),
        Part.DIETS: ", ".join(filters.diets),
        Part.MOODS: ", ".join(filters.moods),
        Part.FEATURES: ", ".join(filters.features),
        Part.PRICE: f"{filters.money} (roughly {price})" if filters.money else price,
        Part.WHERE: f"near {filters.near.name if filters.near else 'home'}",
        Part.RADIUS: f"within {distance(filters.within_km or 0)}",
        Part.WHEN: f"open {day_and_time(filters.at.astimezone(catalog.zone))}" if filters.at else "",
    }
    return {part: said[part] for part in filters.parts}


def _term(term: Term) -> str:
    return term.name + (f" (maybe {', '.join(term.like)})" if term.like else "")


def _price(least: int | None, most: int | None) -> str:
    if least and most:
        return "$" * most if least == most else f"{'$' * least} to {'$' * most}"
    return f"{'$' * least} and up" if least else f"up to {'$' * most}" if most else ""
