"""The one card of a place, and the page of details behind it."""

from datetime import date, datetime

from bot.cards import hours
from bot.cards.lists import stars_figure
from bot.cards.places import average, contact, credit, facts, known_diets, name
from bot.framework.card import Panel, in_sections, panel, titled
from bot.framework.text import counted, escape, listed, small_lines, star_row
from core.places.place import Place
from core.places.server_catalog import ServerCatalog
from core.services.recommendations import Forecast
from core.text.menus import Menu

_MOST_LINES = 10  # of hours


def summary(
    catalog: ServerCatalog, place: Place, verdict: str, menu: Menu, now: datetime, known: str = ""
) -> Panel:
    """Say what it is, then the verdict, what they and their friends know of it, and how to get there."""
    praise = f"People praise: {escape(', '.join(menu.praised[:4]), 120)}" if menu.praised else None
    more = [praise, known_diets(place), average(place), contact(place)]
    return panel(
        name(place),
        facts(catalog, place, now),
        entries=in_sections([verdict], [known], more),
        footer=credit([place]),
    )


def verdict(who: str, found: Forecast) -> str:
    """Their own rating, or else their forecast and what stands behind it."""
    friends = f"{counted(found.friends, 'friend has', 'friends have')} been" if found.friends else None
    if found.own:
        stars = f"## {star_row(found.own)} {found.own:g}"
        return "\n".join([stars, f"{escape(who)}'s own rating", *small_lines([friends])])
    step = 10 if found.rough else 5
    chance = min(max(round(found.chance * 100 / step) * step, step), 100 - step)
    learned = f"Learned from {counted(found.ratings, 'rating')} of it" if found.ratings else None
    guess = "A guess, until more people rate it" if found.rough else None
    stars = f"## {star_row(found.stars)} {stars_figure(found.stars, found.rough)}"
    basis = small_lines([f"**{chance}%** chance of 4 stars or more", friends, learned, guess])
    return "\n".join([stars, f"The forecast for {escape(who)}", *basis])


def details(place: Place, menu: Menu, charted: bool, today: date) -> Panel:
    days = hours.week(place.hours, today, "\n").splitlines()[:_MOST_LINES] if place.hours else []
    texts = {
        "Features": ", ".join(place.features).capitalize(),
        "Also known as": listed([one for one in place.other_names if one not in place.former_names], 3),
        "People praise": ", ".join(menu.praised),
        "People complain of": ", ".join(menu.criticised),
    }
    return panel(
        name(place),
        None if charted or days or any(texts.values()) else "I know nothing more of it yet.",
        entries=titled(
            {"Hours": "\n".join(escape(line, 200) for line in days)}
            | {title: escape(text, 400) for title, text in texts.items()}
        ),
        footer=f"Wrong or missing? Use `/place fix`.\n{credit([place])}",
    )
