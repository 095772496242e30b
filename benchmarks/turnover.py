"""Simulate new tenants and renamed restaurants on real maps, and count who keeps whose ratings.

    python benchmarks/turnover.py MAP_FILE... [--rounds N] [--show]

Each round changes a tenth of a map's places in one way, and refreshes the map. No new tenant may inherit a
place, and a renamed restaurant should keep its own. A tenant is another real listing of the same map, and
takes over the old entry's id half of the time. A renamed entry is redrawn, with a new id and some metres off,
one time in five, and has a new phone number one time in ten.

The rows marked * are not in the totals, since the two cases that each holds look alike on a map.
"""

import argparse
import asyncio
import random
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from pathlib import Path

from rapidfuzz import fuzz, process

from core.corpus.matching import reconcile
from core.importers.osm.importer import import_osm
from core.places.place import Details, Listing
from core.places.spelling import fold
from core.settings import Settings
from core.store.database import open_database
from core.store.listings import StoredListing, known_listings

SHARE, METRES_A_DEGREE = 0.1, 111_000
KINDS = ("Restaurant", "Café", "Kitchen", "Bistro", "Bar")
FOODS = ("kebab", "pizza", "sushi", "burgers", "tacos", "thai")
DISTRICTS = ("Downtown", "Old Town", "Central", "Riverside", "Express")


class Town:
    """The ways in which a listing changes. Each gives None for a listing that it does not apply to."""

    def __init__(self, listings: Sequence[Listing], seed: int) -> None:
        self.listings, self.dice = listings, random.Random(seed)
        self.names = [fold(listing.name) for listing in listings]

    def any_tenant(self, old: Listing) -> Listing | None:
        return self._moved_in(self.dice.choice(self.listings), old)

    def tenant_under_stale_tags(self, old: Listing) -> Listing | None:
        """The mapper changes only the name."""
        tenant = self.dice.choice(self.listings)
        return None if one_business(tenant, old) else replace(old, name=tenant.name, other_names=())

    def tenant_with_the_likest_name(self, old: Listing) -> Listing | None:
        alike = process.extract(fold(old.name), self.names, scorer=fuzz.ratio, limit=30)
        return next(filter(None, (self._moved_in(self.listings[at], old) for _, _, at in alike)), None)

    def namesake_with_other_food(self, old: Listing) -> Listing | None:
        """Sakura Kebab opens at Sakura's door or on its block, as a new entry with its own phone."""
        food = self.dice.choice(FOODS)
        if food in f"{' '.join(old.cuisines)} {fold(old.name)}":
            return None
        name, phone = f"{old.name} {food.title()}", self._phone()
        new = replace(old, name=name, other_names=(), cuisines=(food,), phone=phone, website=None)
        if self.dice.random() < 0.5:
            return self._redrawn(new, 10)
        return replace(self._redrawn(new, 100), address="7 Other Street")

    def namesake_in_the_same_entry(self, old: Listing) -> Listing | None:
        new = self.namesake_with_other_food(old)
        return new and replace(old, name=new.name, cuisines=new.cuisines, phone=new.phone, website=None)

    def namesake_under_stale_tags(self, old: Listing) -> Listing | None:
        new = self.namesake_with_other_food(old)
        return new and replace(old, name=new.name)

    def kind_added_or_dropped(self, old: Listing) -> Listing | None:
        kind, words = self.dice.choice(KINDS), old.name.split()
        rest = [word for word in words if fold(word) not in map(fold, KINDS)]
        added = self.dice.choice([[kind, *words], [*words, kind]])
        return self._renamed(old, " ".join(rest if rest and rest != words else added))

    def own_food_added(self, old: Listing) -> Listing | None:
        food = next((food for food in old.cuisines if food != old.kind), None)
        if not food or fold(food) in fold(old.name):
            return None
        return self._renamed(old, f"{old.name} {food.title()}")

    def district_added(self, old: Listing) -> Listing | None:
        return self._renamed(old, f"{old.name} {self.dice.choice(DISTRICTS)}")

    def respelled(self, old: Listing) -> Listing | None:
        name, at = old.name, self.dice.randrange(len(old.name))
        forms = {name.upper(), name.replace(" ", "", 1), f"The {name}", f"{name}'s"}
        if name.isascii():
            forms.add(name[: at + 1] + name[at:])
        return self._renamed(old, self.dice.choice(sorted(forms - {name})))

    def translated(self, old: Listing) -> Listing | None:
        current = [name for name in old.other_names if name not in old.former_names]
        return self._renamed(replace(old, other_names=(old.name,)), current[0]) if current else None

    def wholly_new_name(self, old: Listing) -> Listing | None:
        """The mapper notes the old name, as mappers also do for a new tenant."""
        return self._renamed(replace(old, other_names=(old.name,), former_names=(old.name,)), "Quillon")

    def _moved_in(self, tenant: Listing, old: Listing) -> Listing | None:
        if one_business(tenant, old):
            return None
        premises = {
            key: getattr(old, key) for key in ("outside_id", "address", "city", "latitude", "longitude")
        }
        new = replace(tenant, **premises)
        return new if self.dice.random() < 0.5 else self._redrawn(new, 10)

    def _renamed(self, old: Listing, name: str) -> Listing:
        new = replace(old, name=name, phone=self._phone() if self.dice.random() < 0.1 else old.phone)
        return self._redrawn(new, 15) if self.dice.random() < 0.2 else new

    def _redrawn(self, old: Listing, metres: float) -> Listing:
        north = self.dice.uniform(-metres, metres) / METRES_A_DEGREE
        return replace(old, outside_id=f"new {old.outside_id}", latitude=(old.latitude or 0) + north)

    def _phone(self) -> str:
        return str(self.dice.randrange(10**7, 10**8))


Change = Callable[[Town, Listing], Listing | None]
TENANTS: list[Change] = [
    Town.any_tenant,
    Town.tenant_under_stale_tags,
    Town.namesake_with_other_food,
    Town.namesake_in_the_same_entry,
]
RENAMES: list[Change] = [
    Town.kind_added_or_dropped,
    Town.own_food_added,
    Town.district_added,
    Town.respelled,
    Town.translated,
]
AMBIGUOUS: list[Change] = [
    Town.tenant_with_the_likest_name,
    Town.namesake_under_stale_tags,
    Town.wholly_new_name,
]


def one_business(one: Listing, other: Listing) -> bool:
    """Tell a chain's branches by what they share, with none of the comparator's code."""

    def marks(listing: Listing) -> set[str]:
        names = (listing.name, *listing.other_names, listing.phone or "", listing.website or "")
        return {fold(name).replace(" ", "") for name in names} - {""}

    return not marks(one).isdisjoint(marks(other))


def read_map(path: Path) -> list[StoredListing]:
    async def read(settings: Settings) -> list[StoredListing]:
        async with open_database(settings.folder) as db:
            return await known_listings(db)

    with tempfile.TemporaryDirectory() as folder:
        import_osm(settings := Settings(data_dir=Path(folder)), lambda *_: None, path)
        return asyncio.run(read(settings))


def simulate(known: Sequence[StoredListing], change: Change, seed: int, show: bool = False) -> Counter[str]:
    """Count the changed listings, those that got the old place, and those that got its diet marks too."""
    details = [column.name for column in fields(Details)]
    listings = [
        Listing(outside_id=str(old.outside_id), **{key: getattr(old, key) for key in details})
        for old in known
    ]
    town = Town(listings, seed)
    chosen = town.dice.sample(range(len(known)), int(SHARE * len(known)))
    changed = {at: new for at in chosen if (new := change(town, listings[at]))}
    found = reconcile("osm", [changed.get(at, same) for at, same in enumerate(listings)], known)
    counts = Counter(changed=len(changed))
    for at, new in changed.items():
        kept = found.matched.get(known[at].place) is new
        counts.update(kept=kept, diets=kept and known[at].place not in found.uncertain)
        if show and kept != (change in RENAMES):
            print(f"  {change.__name__}: {known[at].name} {known[at].cuisines} → {new.name} {new.cuisines}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("maps", type=Path, nargs="+")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--show", action="store_true", help="print each tenant kept and each rename lost")
    args = parser.parse_args()
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for path in args.maps:
        known = read_map(path)
        for total, changes in (("new tenants", TENANTS), ("renamed", RENAMES), ("", AMBIGUOUS)):
            for change in changes:
                rounds = (simulate(known, change, seed, args.show) for seed in range(args.rounds))
                found = sum(rounds, Counter[str]())
                counts[change.__name__.replace("_", " ") + " *" * (not total)] += found
                for row in (f"~ {total}, {path.stem}", f"~ {total}, all") if total else ():
                    counts[row] += found
    print("| change | listings | kept the place | and its diet marks |\n|---|---|---|---|")
    for row, found in sorted(counts.items(), key=lambda item: item[0] if item[0][0] == "~" else ""):
        share = found["kept"] / max(found["changed"], 1)
        print(
            f"| {row.strip('~ ')} | {found['changed']} | {found['kept']} ({share:.1%}) | {found['diets']} |"
        )


if __name__ == "__main__":
    main()
