"""Score likely prices and diets on cities that the odds in core/food/taxonomy.toml were not fitted to.

    python -m benchmarks.likely_facts DATA/listings [--fitted]

The folder holds CITY/places.json (Overpass) with CITY/truth.csv (`place_id`, `price`), and
scandinavia-diets.csv (`name`, `city`, `cuisines`, `price`, `ratings`, and a 0 or 1 for each diet). Each
guess is held against always giving the scored city's own commonest answer. `--fitted` scores the cities that
the table was fitted to instead.
"""

import argparse
import csv
import json
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.stats import binomtest

from core.food.odds import Verdict, band_chances, chance_of, likely_diet, likely_price
from core.food.profile import profile_of
from core.food.taxonomy import spell_cuisines
from core.importers.osm.tags import to_listing
from core.places.place import Details, Diet

FITTED = ("Brussels", "Stockholm", "Oslo")
HELD_OUT = ("Amsterdam", "Copenhagen")
WELL_KNOWN = 50  # ratings; diners add the marks, so a place with fewer is often unmarked whatever it serves
DEAR = 3  # $$$ and $$$$ count as one band, since TripAdvisor's middle band spans $$ and $$$


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as source:
        return list(csv.DictReader(source))


def mapped(folder: Path) -> list[tuple[Details, int]]:
    elements = {f"node/{e['id']}": e for e in json.loads((folder / "places.json").read_bytes())["elements"]}
    priced = [(elements[row["place_id"]], row) for row in read_csv(folder / "truth.csv") if row["price"]]
    return [(to_listing("", e["tags"], e["lat"], e["lon"]), int(row["price"])) for e, row in priced]


def described(row: dict[str, str]) -> Details:
    """Less the labels that would give the answer away."""
    cuisines = spell_cuisines(row["cuisines"].split(";"))
    return Details(name=row["name"], cuisines=tuple(c for c in cuisines if c not in tuple(Diet)))


def compare(what: str, truth: list[int], guessed: list[int]) -> None:
    commonest = Counter(truth).most_common(1)[0][0]
    ours, usual = np.equal(truth, guessed), np.equal(truth, commonest)
    wins, losses = int(np.sum(ours & ~usual)), int(np.sum(~ours & usual))
    p = binomtest(wins, max(wins + losses, 1), alternative="greater").pvalue
    print(f"{what}: {len(truth)} places, {ours.mean():.1%} right, commonest {usual.mean():.1%} (p = {p:.2g})")


def score_prices(what: str, places: list[tuple[Details, int]]) -> None:
    truth = [min(price, DEAR) for _, price in places]
    chances = [band_chances(profile_of(place)) for place, _ in places]
    compare(f"{what}, price", truth, [int(np.argmax([a, b, c + d])) + 1 for a, b, c, d in chances])
    shown = [likely_price(place) for place, _ in places]
    for band in range(1, DEAR + 1):
        right = [true == band for true, said in zip(truth, shown, strict=True) if said and said.price == band]
        print(f'    "probably {"$" * band}": {sum(right)} of {len(right)}')


def score_diet(city: str, diet: Diet, rows: list[dict[str, str]]) -> None:
    places, truth = [described(row) for row in rows], [int(row[diet]) for row in rows]
    compare(f"{city}, {diet}", truth, [int(chance_of(diet, profile_of(place)) >= 0.5) for place in places])
    for verdict in (Verdict.PROBABLY, Verdict.PROBABLY_NOT):
        marked = [t for t, place in zip(truth, places, strict=True) if likely_diet(place, diet) is verdict]
        print(f"    {verdict.name}: {sum(marked)} of {len(marked)} are marked as suiting it")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("listings", type=Path)
    parser.add_argument("--fitted", action="store_true")
    options = parser.parse_args()
    guide = read_csv(options.listings / "scandinavia-diets.csv")
    for city in FITTED if options.fitted else HELD_OUT:
        if (folder := options.listings / city.lower()).is_dir():
            score_prices(f"{city}'s map", mapped(folder))
        if rows := [row for row in guide if row["city"] == city]:
            score_prices(
                f"{city}'s guide", [(described(row), int(row["price"])) for row in rows if row["price"]]
            )
            for diet in (Diet.VEGETARIAN, Diet.VEGAN):
                score_diet(f"{city}, well known", diet, [r for r in rows if int(r["ratings"]) >= WELL_KNOWN])
                score_diet(f"{city}, all", diet, rows)


if __name__ == "__main__":
    main()
