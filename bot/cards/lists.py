"""Numbered places, as every list and ballot shows them on a phone."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from datetime import datetime
from enum import IntEnum, auto

from bot.cards import places
from bot.framework.card import Button, Entry, Panel, panel
from bot.framework.text import dotted, phone_lines, starred
from core.places.hours import Point
from core.places.place import Diet, Place
from core.places.server_catalog import ServerCatalog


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
    WHERE = auto()  # all of those, with diets, and its hours if it is shut
    REASON = auto()
    HOURS = auto()  # on a line of their own, if they need one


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
) -> Panel:
    """Return a page of a list. `button` makes an entry's from its number and place id."""
    texts = entries(catalog, items, first=first, at=at, origin=origin, diets=diets)
    buttons = [button(item.number or number, item.place.id) for number, item in enumerate(items, first)]
    return panel(
        title,
        *(f"-# {line}" for line in lines if line),
        entries=list(map(Entry, texts, buttons)),
        footer=places.credit(item.place for item in items),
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
    figures = {item.stars and stars_figure(item.stars, item.rough, "") for item in items}
    return any(figures) and (len(figures) > 1 or len(items) == 1)


def map_key(catalog: ServerCatalog, pinned: Mapping[int, Place]) -> Panel:
    """Return the words that go with a map: each number's name, as a link to directions."""
    key = (
        f"**{number}.** [{places.name(place)}](<{places.maps_url(place)}>)"
        + ("" if place.point else " (not on the map)")
        for number, place in pinned.items()
    )
    stations = " Blue squares are stations." if catalog.surroundings.landmarks else ""
    legend = f"-# Dots are other places to eat.{stations}"
    return panel("Map", *key, legend, footer=places.credit(pinned.values()))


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
    mark = "  ".join(filter(None, [item.mark, forecast])).replace(" ", "\xa0")
    head = f"**{number}. {places.name(place, 40)}**" + (f"  {mark}" if mark else "")
    what, where = places.what(place), places.whereabouts(catalog, place, origin)
    suits = [places.diet(place, diet) for diet in sorted(diets)]
    hours = None if item.warning else places.hours(catalog, place, at)
    shut = hours if hours and "closed" in hours.lower() else None
    small = _small([*where, shut, *suits])
    with_hours = _small([*where, hours, *suits])
    if len(with_hours) == len(small):
        small = with_hours
    why = _small([item.why])
    below = {
        _Detail.NAME: [],
        _Detail.ONE_LINE: _small([*what, *where])[:1],
        _Detail.WHERE: [dotted(what), *small],
        _Detail.REASON: [dotted(what), *small, *why],
        _Detail.HOURS: [dotted(what), *with_hours, *why],
    }
    return {detail: "\n".join(filter(None, [head, *rest, item.warning])) for detail, rest in below.items()}


def _small(facts: Iterable[str | None]) -> list[str]:
    """Set facts in small print, on lines that break between two facts and not inside one."""
    lines: list[str] = []
    for fact in filter(None, facts):
        if lines and phone_lines(longer := dotted([lines[-1], fact])) == 1:
            lines[-1] = longer
        else:
            lines.append(f"-# {fact}")
    return lines
