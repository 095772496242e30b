"""Numbered places, as every list and ballot shows them on a phone."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from datetime import datetime
from enum import IntEnum, auto

from bot.cards import hours, places
from bot.framework.card import Button, Entry, Panel, panel
from bot.framework.text import dotted, phone_lines, small_lines, starred, unbroken
from core.places.hours import Point
from core.places.landmarks import LandmarkKind
from core.places.place import Diet, Place
from core.places.server_catalog import ServerCatalog

_ROUGH_STEP = 0.25  # stars. Guesses that are closer differ only by how they were rounded


@dataclass(frozen=True)
class Item:
    """One entry. Its texts are already escaped."""

    place: Place
    stars: float | None = None  # the forecast
    rough: bool = False  # little stands behind the forecast
    why: str | None = None  # one reason
    _: KW_ONLY
    mark: str = ""  # beside the name, such as its votes
    warning: str | None = None  # never left out. It stands for the hours
    number: int | None = None  # where it is not the next in turn


class _Detail(IntEnum):
    """How much an entry says. Each level adds to the one before it."""

    NAME = auto()
    ONE_LINE = auto()  # of cuisine, price and where
    FACTS = auto()  # all of those, with diets, and its hours if it is shut or they need no line more
    REASON = auto()  # or its hours, where it has none


def numbered(
    catalog: ServerCatalog,
    title: str,
    lines: Sequence[str | None],
    items: Sequence[Item],
    button: Callable[[int, int], Button],
    *,
    first: int,
    at: datetime,
    origin: Point | None = None,
    diets: Collection[Diet] = (),
    key: str = "",
) -> Panel:
    """Return a page of a list. `button` makes an entry's from its number and place id. `key` goes below."""
    texts = entries(catalog, items, first=first, at=at, origin=origin, diets=diets)
    buttons = [button(item.number or number, item.place.id) for number, item in enumerate(items, first)]
    return panel(
        title,
        *(f"-# {line}" for line in lines if line),
        entries=list(map(Entry, texts, buttons)),
        footer="\n".join(filter(None, [key, places.credit(item.place for item in items)])),
    )


def entries(
    catalog: ServerCatalog,
    items: Sequence[Item],
    *,
    first: int = 1,
    at: datetime,
    origin: Point | None = None,
    diets: Collection[Diet] = (),
    lines: int | None = None,
) -> list[str]:
    """Word each item, as fully as `lines` lines of a phone allow for all of them.

    `origin` is where to measure from, and `diets` are those to speak of. Either can be private.
    """
    if not forecasts_differ(items):
        items = [replace(item, stars=None) for item in items]
    wordings = [
        _wordings(catalog, item, item.number or number, at, origin, diets)
        for number, item in enumerate(items, first)
    ]
    pages = [[wording[detail] for wording in wordings] for detail in reversed(_Detail)]
    return next((page for page in pages if lines is None or phone_lines(*page) <= lines), pages[-1])


def forecasts_differ(items: Sequence[Item]) -> bool:
    """Tell whether the forecasts are worth showing, which one figure on every row is not."""
    stars = [item.stars for item in items if item.stars]
    if len(stars) < 2:
        return bool(stars)
    least = _ROUGH_STEP if all(item.rough for item in items if item.stars) else 0
    figures = {stars_figure(item.stars, item.rough, "") for item in items if item.stars}
    return len(figures) > 1 and max(stars) - min(stars) >= least


def map_key(catalog: ServerCatalog, pinned: Mapping[int, Place]) -> Panel:
    """Return the words that go with a map: each number's name, as a link to directions."""
    key = (
        f"**{number}.** [{places.name(place)}](<{places.maps_url(place)}>)"
        + ("" if place.point else " (not on the map)")
        for number, place in pinned.items()
    )
    has_stations = any(one.kind is LandmarkKind.STATION for one in catalog.surroundings.landmarks)
    legend = dotted(["Blue: stations" if has_stations else None, "Dots: other places"])
    return panel("Map", entries=[Entry("\n".join(key))], footer=f"{legend}\n{places.credit(pinned.values())}")


def stars_figure(stars: float, rough: bool, about: str = "about ") -> str:
    """With no more precision than there is."""
    return f"{about}{int(stars * 2 + 0.5) / 2:g}" if rough else f"{stars:.1f}"


def _wordings(
    catalog: ServerCatalog,
    item: Item,
    number: int,
    at: datetime,
    origin: Point | None,
    diets: Collection[Diet],
) -> dict[_Detail, str]:
    place = item.place
    forecast = starred(stars_figure(item.stars, item.rough, "~")) if item.stars else ""
    mark = unbroken("  ".join(filter(None, [item.mark, forecast])))
    title = f"**{number}. {places.name(place, 40)}**"
    head = f"{title}  {mark}".rstrip()
    what, where = places.what(place), places.whereabouts(catalog, place, origin)
    top = [head, dotted(what)]
    if phone_lines(f"{head} ....") > phone_lines(title):  # in bold, the mark would have a line to itself
        top = [title, dotted([mark, *what])]
    suits = [places.diet(place, diet) for diet in sorted(diets)]
    opening = None if item.warning else hours.at_moment(catalog, place, at)
    shut = opening if opening and "closed" in opening.lower() else None
    needed, full = small_lines([*where, shut, *suits]), small_lines([*where, opening, *suits])
    brief = full if len(full) == len(needed) else needed
    forms = {
        _Detail.NAME: [head],
        _Detail.ONE_LINE: [head, *small_lines([*what, *where])[:1]],
        _Detail.FACTS: [*top, *brief],
        _Detail.REASON: [*top, *brief, f"-# {item.why}"] if item.why else [*top, *full],
    }
    return {detail: "\n".join(filter(None, [*lines, item.warning])) for detail, lines in forms.items()}
