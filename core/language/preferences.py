"""Changes to a member's preferences: "diet:vegan budget:2 cuisines:thai, pizza home:Valby allergies:none"."""

import re
from collections.abc import Mapping
from dataclasses import replace

from core.diner import Preferences
from core.errors import DinecastError
from core.language.filters import read_cuisine, read_diets, read_keys
from core.language.patterns import read_distance, read_price
from core.places.landmarks import Landmark
from core.places.server_catalog import ServerCatalog

MAX_CUISINES = 25  # as many as a menu shows
MAX_ALLERGIES = 100  # characters
_KEYS = ("diet", "price", "cuisine", "within", "home", "allergies", "allergy")
_I_AM = re.compile(r"^\s*i(?:['’]?m| am)\s+", re.IGNORECASE)
_ALLERGIC = re.compile(r"^allergic to\b|(?:,|\band)\s+allergic to\b", re.IGNORECASE)
_NOTHING = ("none", "any", "no", "-")


def read_preferences(
    line: str, own: Preferences, catalog: ServerCatalog, options: Mapping[str, str] | None = None
) -> Preferences:
    """Each key replaces that preference alone. Bare words are a diet, and "no halal" drops one."""
    bare, keys = read_keys(_ALLERGIC.sub(" allergies:", _I_AM.sub("", line)), _KEYS, options)
    for key, typed in [*([("diet", bare)] if bare else []), *keys.items()]:
        given = typed.lower() not in _NOTHING
        match key:
            case "diet":
                kept = read_diets(typed) if given else {}
                named = frozenset(diet for diet, keeps in kept.items() if keeps)
                own = replace(own, diets=own.diets.difference(kept) if kept and not named else named)
            case "price":
                own = replace(own, budget=read_price(typed, catalog.zone).most if given else None)
            case "within":
                own = replace(own, within_km=read_distance(typed) if given else None)
            case "home":
                own = replace(own, home=_read_home(typed, catalog) if given else None)
            case "allergies" | "allergy":
                if len(typed) > MAX_ALLERGIES:
                    raise DinecastError(f"Name your allergies in {MAX_ALLERGIES} characters at most.")
                own = replace(own, allergies=" ".join(typed.split()) or None if given else None)
            case "cuisine":
                names = [name.strip() for name in typed.split(",") if given and name.strip()]
                if len(names) > MAX_CUISINES:
                    raise DinecastError(f"Choose {MAX_CUISINES} cuisines at most.")
                liked = (name if name in own.cuisines else read_cuisine(name, catalog) for name in names)
                own = replace(own, cuisines=frozenset(liked))
    return own


def _read_home(typed: str, catalog: ServerCatalog) -> Landmark:
    if home := catalog.landmarks.find(typed):
        return home
    raise DinecastError(
        f'I know nowhere here called "{typed[:60]}". Try a district, station, main street or restaurant '
        "close by, or coordinates such as 55.68, 12.57."
    )
