"""The invented town's restaurants, with their names, prices and hours, and its districts."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from core.corpus.yelp_hours import DAYS, opening_hours
from core.places.fields import diets_named
from core.places.landmarks import Landmark, LandmarkKind
from core.places.place import Diet, Listing

TOWN_NAME = "Inventon (invented)"


@dataclass(frozen=True)
class Kitchen:
    """What is true of one cuisine in the town. The taxonomy's odds only guess at such figures."""

    cuisine: str
    share: float  # of the town's places, relative to the others
    price: float  # the usual level
    vegetarian: float  # the chance that a vegetarian eats well
    firsts: str  # a name is one of these, then one of `lasts`
    lasts: str


# fmt: off
KITCHENS = tuple(Kitchen(*row) for row in (
    ("italian", 9, 2.5, 0.8, "Trattoria, Osteria, Cucina, Casa",
     "Velluto, Fiorella, del Faro, Nebbia, Lucciola"),
    ("pizza", 8, 1.5, 0.9, "Nino's, Ember, Crooked Crust, Forno Blu", "Pizza, Pizzeria, Slices"),
    ("mexican", 8, 1.5, 0.7, "Taquería, Cantina, Fonda, Cocina",
     "El Farol, La Cigüeña, Doña Inés, Azul, Limón"),
    ("burgers", 7, 1.4, 0.4, "Big Otto's, Flat Top, Dockside, Hattie's", "Burgers, Burger Shack, Patties"),
    ("chinese", 7, 1.7, 0.6, "Jade, Lucky, Plum, Copper", "Lantern, Wok, Pagoda, Heron"),
    ("thai", 6, 1.9, 0.85, "Baan, Krua, Little, Soi", "Orchid, Lemongrass, Mali, Tamarind"),
    ("indian", 6, 1.9, 1.0, "Saffron, Monsoon, Cardamom, Marigold", "House, Dhaba, Tandoor, Tiffin"),
    ("sushi", 6, 2.8, 0.35, "Kamome, Yūgen, Blue Tide, Hoshi", "Sushi, Sushi Bar, Omakase"),
    ("ramen", 3, 1.9, 0.5, "Tanuki, Midnight, Kumo, Red Fox", "Ramen, Noodle Bar"),
    ("vietnamese", 4, 1.4, 0.6, "Phở, Bếp, Quán", "88, 54, Sen, Cô Ba, Lá Me"),
    ("korean", 3, 2.2, 0.5, "Dalbit, Stone Pot, Hanok, Sonamu", "Kitchen, Table, Pocha"),
    ("french", 3, 3.3, 0.3, "Chez, Bistro, Maison", "Odile, Hélène, L'Hirondelle, Théo"),
    ("greek", 3, 2.0, 0.8, "Taverna, Ouzeri", "Meltemi, Thalassa, Kyma, Elia"),
    ("middle eastern", 4, 1.5, 1.0, "Za'atar, Cedar, Sumac, Pomegranate", "Corner, Mezze, Garden"),
    ("steak", 3, 3.5, 0.05, "O'Dwyer's, Iron Gate, Drover's", "Steakhouse, Chophouse"),
    ("seafood", 4, 3.0, 0.15, "Salty, Silver, Low Tide, Pier", "Oyster, Herring, Catch, 9"),
    ("barbecue", 3, 2.0, 0.1, "Smokey Jo's, Hickory, Slow Burn", "Barbecue, Pit, Smokehouse"),
    ("breakfast", 6, 1.6, 0.9, "Early Bird, Café Sørine, Sunny Side, Maple", "Pantry, Porch, Griddle"),
    ("vegan", 3, 2.0, 1.0, "Green, Wild, Humble", "Sprout, Fig, Root, Radish"),
))
# fmt: on
_CHAINS = (("Three Spoons Burgers", "burgers"), ("Pronto Pie", "pizza"), ("Señor Pico's", "mexican"))
_CHAIN_SHARE = 0.06
_STREETS = (
    "Alder",
    "Beacon",
    "Canal",
    "Dyer",
    "Ferry",
    "Garnet",
    "Harbour",
    "Juniper",
    "Kiln",
    "Larch",
    "Mill",
)
_DISTRICTS = {  # each with its station
    "Southmere": "Weir Lane",
    "Ropewalk": "Tollgate",
    "Old Town": "Inventon Central",
    "Glassworks": "Foundry",
    "Highfield": "Observatory",
    "Northgate": "Wren Park",
}
_FEATURES = ("outdoor seating", "takeaway", "reservations", "good for groups", "quiet", "romantic")
# Opening and closing times, and the days of the week that are off.
_SHIFTS = (
    ("11:0-22:0", ()),
    ("11:30-21:30", ("Sunday",)),
    ("17:0-23:0", ("Monday",)),
    ("12:0-23:0", ()),
    ("17:30-1:0", ("Monday", "Tuesday")),
    ("7:0-15:0", ()),
)
_WEEKS = ({day: span for day in DAYS if day not in off} for span, off in _SHIFTS)
HOURS = {opening_hours(week): week for week in _WEEKS}
"""Yelp's form of each of the town's opening hours."""


def invent_places(rng: np.random.Generator, spots: np.ndarray) -> tuple[list[Listing], np.ndarray]:
    """A listing at each pair of latitude and longitude, and the position of its kitchen in `KITCHENS`."""
    shares = np.array([kitchen.share for kitchen in KITCHENS])
    kitchens = rng.choice(len(KITCHENS), len(spots), p=shares / shares.sum())
    cuisines = [kitchen.cuisine for kitchen in KITCHENS]
    hours = list(HOURS)
    used: Counter[str] = Counter()
    listings = []
    for number, (latitude, longitude) in enumerate(spots.round(6).tolist()):
        street = _STREETS[rng.integers(len(_STREETS))]
        is_branch = number < _CHAIN_SHARE * len(spots)
        if is_branch:
            name, cuisine = _CHAINS[number // 4 % len(_CHAINS)]
            kitchens[number] = cuisines.index(cuisine)
        kitchen = KITCHENS[kitchens[number]]
        if not is_branch:
            name = _name(rng, kitchen, street, used)
        price = 1 if is_branch else int(np.clip(round(rng.normal(kitchen.price, 0.55)), 1, 4))
        serves, lacks = _diets(rng, kitchen)
        week = -1 if kitchen.cuisine == "breakfast" else rng.integers(len(hours) - 1)
        listings.append(
            Listing(
                outside_id=f"p{number}",
                name=name,
                cuisines=(kitchen.cuisine,),
                features=tuple(feature for feature in _FEATURES if rng.random() < 0.3),
                address=f"{rng.integers(1, 200)} {street} Street",
                city=TOWN_NAME,
                latitude=latitude,
                longitude=longitude,
                price=price if rng.random() < 0.92 else None,
                hours=hours[week] if rng.random() < 0.9 else None,
                serves=serves,
                lacks=lacks,
                closed=rng.random() < 0.08 and " on " in name,  # the docs' examples have plain names
            )
        )
    return listings, kitchens


def invent_landmarks(centres: np.ndarray) -> list[Landmark]:
    """Name the first districts, and put a station a short walk from the middle of each."""
    landmarks = []
    for (district, station), (latitude, longitude) in zip(_DISTRICTS.items(), centres.tolist(), strict=False):
        landmarks.append(Landmark(district, latitude, longitude, LandmarkKind.DISTRICT))
        landmarks.append(Landmark(station, latitude - 0.003, longitude + 0.003, LandmarkKind.STATION))
    return landmarks


def _name(rng: np.random.Generator, kitchen: Kitchen, street: str, used: Counter[str]) -> str:
    """A name that no other place has."""
    firsts, lasts = kitchen.firsts.split(", "), kitchen.lasts.split(", ")
    for suffix in ("", "", "", f" on {street}"):
        name = f"{firsts[rng.integers(len(firsts))]} {lasts[rng.integers(len(lasts))]}{suffix}"
        if name not in used:
            break
    used[name] += 1
    return name if used[name] == 1 else f"{name} {used[name]}"


def _diets(rng: np.random.Generator, kitchen: Kitchen) -> tuple[frozenset[Diet], frozenset[Diet]]:
    """What the place is known to serve and to lack. As on a real map, much is unknown."""
    serves, lacks = {kitchen.cuisine}, set()
    if rng.random() < 0.75:
        if rng.random() >= kitchen.vegetarian:
            lacks |= {Diet.VEGETARIAN, Diet.VEGAN}
        else:
            serves.add(Diet.VEGAN if rng.random() < 0.45 else Diet.VEGETARIAN)
    halal = 0.6 if kitchen.cuisine in ("middle eastern", "indian") else 0.04
    for diet, chance in ((Diet.HALAL, halal), (Diet.GLUTEN_FREE, 0.25), (Diet.KOSHER, 0.03)):
        if rng.random() < chance:
            serves.add(diet)
    return diets_named(serves), frozenset(lacks)
