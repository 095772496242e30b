"""Changes to a member's preferences: "diet:vegan budget:2 cuisines:thai, pizza home:Valby allergies:none"."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from core.diner import Preferences
from core.errors import DinecastError
from core.food.taxonomy import spell_cuisine
from core.language.filters import read_cuisine, read_diets, read_keys
from core.language.patterns import read_distance, read_price
from core.places.addresses import abbreviated
from core.places.landmarks import Landmark, LandmarkKind
from core.places.server_catalog import ServerCatalog
from core.places.spelling import spelled_out

MAX_CUISINES = 25  # as many as a menu shows
MAX_ALLERGIES = 100  # characters
_KEYS = ("diet", "price", "cuisine", "within", "home", "allergies", "allergy")
_I_AM = re.compile(r"^\s*i(?:['’]?m| am)\s+", re.IGNORECASE)
_ALLERGIC = re.compile(r"^allergic to\b|(?:,|\band)\s+allergic to\b", re.IGNORECASE)
_BETWEEN_ITEMS = re.compile(r"[,;/&+]|\band\b", re.IGNORECASE)
_NOTHING = ("none", "any", "no", "-")


@dataclass(frozen=True)
class Change:
    preferences: Preferences
    guesses: tuple[tuple[str, str], ...] = ()
    """What was typed, and what it was taken for, wherever that is not certain."""


def read_preferences(
    line: str, own: Preferences, catalog: ServerCatalog, options: Mapping[str, str] | None = None
) -> Change:
    """Read a change, in which each key replaces that preference alone. Bare words are diets."""
    bare, keys = read_keys(_ALLERGIC.sub(" allergies:", _I_AM.sub("", line)), _KEYS, options)
    for key, more in ("diet", bare), ("allergies", keys.pop("allergy", "")):
        if both := list(filter(None, [keys.get(key), more])):
            keys[key] = ", ".join(part for part in both if part.lower() not in _NOTHING) or "none"
    guesses: list[tuple[str, str]] = []
    for key, typed in keys.items():
        given = typed.lower() not in _NOTHING
        match key:
            case "diet":  # "no halal" alone drops that one
                kept = read_diets(typed) if given else {}
                named = frozenset(diet for diet, keeps in kept.items() if keeps)
                own = replace(own, diets=own.diets.difference(kept) if kept and not named else named)
            case "price":
                own = replace(own, budget=read_price(typed, catalog.zone).most if given else None)
            case "within":
                own = replace(own, within_km=read_distance(typed) if given else None)
            case "home":
                own = replace(own, home=_read_home(typed, catalog) if given else None)
                if own.home and not _is_surely_home(typed, own.home, catalog):
                    guesses.append((typed, f"the {own.home.kind} {own.home.name}, as your home"))
            case "allergies":
                if len(typed) > MAX_ALLERGIES:
                    raise DinecastError(f"Name your allergies in {MAX_ALLERGIES} characters at most.")
                own = replace(own, allergies=" ".join(typed.split()) or None if given else None)
            case "cuisine":
                names = [name.strip() for name in typed.split(",") if given and name.strip()]
                if len(names) > MAX_CUISINES:
                    raise DinecastError(f"Choose {MAX_CUISINES} cuisines at most.")
                liked = {
                    name: name if name in own.cuisines else read_cuisine(name, catalog) for name in names
                }
                guesses += [
                    (name, f"{cuisine} food")
                    for name, cuisine in liked.items()
                    if cuisine not in (name, spell_cuisine(name))
                ]
                own = replace(own, cuisines=frozenset(liked.values()))
    return Change(own, tuple(guesses))


def dropped(before: Preferences, after: Preferences) -> list[str]:
    """List the diets and allergies that a change drops."""
    return [*sorted(before.diets - after.diets), *_dropped_allergies(before, after)]


def with_dropped(before: Preferences, after: Preferences) -> Preferences:
    """Return the changed preferences with the diets and allergies that they had dropped."""
    allergies = ", ".join(filter(None, [after.allergies, *_dropped_allergies(before, after)]))
    return replace(after, diets=before.diets | after.diets, allergies=allergies or None)


def _dropped_allergies(before: Preferences, after: Preferences) -> list[str]:
    """Whole items are compared, since "peanuts" does not cover "nuts"."""
    old, new = (map(str.strip, _BETWEEN_ITEMS.split(own.allergies or "")) for own in (before, after))
    kept = {item.casefold() for item in new}
    return [item for item in old if item and item.casefold() not in kept]


def _read_home(typed: str, catalog: ServerCatalog) -> Landmark:
    if home := catalog.landmarks.find(typed):
        return home
    raise DinecastError(
        f'I know nowhere here called "{typed[:60]}". Try a district, station, main street or restaurant '
        "close by, or coordinates such as 55.68, 12.57."
    )


def _is_surely_home(typed: str, home: Landmark, catalog: ServerCatalog) -> bool:
    """A restaurant may only be named for the district that was meant, and a loose match leaves words over."""
    if home.kind is LandmarkKind.RESTAURANT:
        return False
    names = " ".join([home.name, *home.other_names, home.kind, "the"])
    known = abbreviated(f"{names} {spelled_out(names)}").split()
    name, *towns = typed.split(",")
    unknown = " ".join([name, *(town for town in towns if not catalog.landmarks.find(town))])
    return all(word in known or any(map(str.isdigit, word)) for word in abbreviated(unknown).split())
