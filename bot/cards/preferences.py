"""A member's own preferences."""

from bot.framework.card import Button, Choice, Entry, Panel, panel
from bot.framework.text import distance, escape
from core.diner import Preferences
from core.language.blocks import Group, GroupKind
from core.language.preferences import MAX_ALLERGIES
from core.places.place import Diet
from core.places.server_catalog import ServerCatalog

_DISTANCES_KM = (1, 2, 3, 5, 10, 20)


def for_channel(name: str, own: Preferences) -> Panel:
    """Without their home, the distance from it and their allergies."""
    return panel(f"{escape(name, 30)}'s preferences", *_tastes(own))


def summary(own: Preferences, set_home: Button, set_allergies: Button) -> Panel:
    origin = "home" if own.home else "the centre"
    home = escape(own.home.name) if own.home else "not set"
    allergies = escape(own.allergies, 5 * MAX_ALLERGIES) if own.allergies else "none noted"
    return panel(
        "Your preferences",
        *_tastes(own),
        f"**Distance from {origin}:** {'up to ' + distance(own.within_km) if own.within_km else 'any'}",
        entries=[
            Entry(f"**Home:** {home}\n-# Closer places come first. It is always private.", set_home),
            Entry(
                f"**Allergies:** {allergies}\n-# I remind you to ask. I cannot tell which places are safe.",
                set_allergies,
            ),
        ],
        footer="Each choice is saved at once. A pick honours your limits, and never says whose they are.",
    )


def _tastes(own: Preferences) -> list[str]:
    return [
        f"**Diet:** {', '.join(sorted(own.diets)) or 'anything'}",
        f"**Budget:** {'up to ' + '$' * own.budget if own.budget else 'any'}",
        f"**Cuisines that you like:** {escape(', '.join(sorted(own.cuisines)), 800) or 'none chosen'}",
    ]


def group_label(group: Group) -> str:
    """Unescaped, as a button takes it."""
    return f"every {group.name}" if group.kind is GroupKind.CHAIN else f"all {group.name} places"


def menus(catalog: ServerCatalog, own: Preferences) -> list[tuple[str, str, list[Choice], bool]]:
    """For each preference: its key, its placeholder, its choices, and whether it takes several."""
    cuisines = dict.fromkeys([*sorted(own.cuisines), *catalog.places.cuisines])
    offered = sorted([name for name in cuisines if len(name) <= 30 and not {",", ":"} & set(name)][:25])
    budgets = [Choice(str(price), f"Up to {'$' * price}", price == own.budget) for price in range(1, 5)]
    distances = [Choice(str(km), f"Up to {km} km", km == own.within_km) for km in _DISTANCES_KM]
    return [
        ("diet", "Diet", [Choice(diet, diet.capitalize(), diet in own.diets) for diet in Diet], True),
        ("budget", "Budget", [Choice("any", "Any price"), *budgets], False),
        (
            "cuisines",
            "Cuisines",
            [Choice(name, name.capitalize(), name in own.cuisines) for name in offered],
            True,
        ),
        ("within", "Distance", [Choice("any", "Any distance"), *distances], False),
    ]
