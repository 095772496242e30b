"""Write reviews for a blind labeller, as `review_rubric.md` describes, and check their tone and openings.

    python -m benchmarks.reviews OUT DATA_DIR... [--opinions opinions.csv] [--half 1] [--seed 0] [--tone]

Each DATA_DIR gives 100 forecasts, with model-written tips where it has no imported reviews. The first also
gives the writer, and the places of 40 pairs and 200 write-ups. The notes written up are sentences of
SemEval-2014, halved by CRC-32: choose settings on half 0, and test on half 1.
"""

import argparse
import csv
import json
import random
import re
import tomllib
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean

from core.diner import Diner
from core.errors import DinecastError
from core.food.profile import profile_of
from core.places.place import Place
from core.progress import silent
from core.reviews.artifact import ExportedModel
from core.reviews.backend.engine import Engine
from core.reviews.backend.install import install
from core.reviews.generation.evidence import kinds_of
from core.reviews.generation.generator import write_review
from core.reviews.generation.request import ReviewRequest
from core.settings import Settings
from core.snapshot import take_snapshot
from core.text.menus import Menus, dishes_in

JUDGE = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"  # the product never loads it
CASES = tomllib.loads(Path(__file__).with_name("review_cases.toml").read_text("utf-8"))
WRITE_UPS, FORECASTS, PAIRS = 200, 100, 40

Item = tuple[str, dict[str, object]]
"""What the labeller reads, and its key."""


@dataclass(frozen=True)
class Bench:
    """A data folder's places, and a writer."""

    name: str
    engine: Engine
    menus: Menus
    places: list[Place]

    @classmethod
    def open(cls, data_dir: Path, engine: Engine | None = None) -> "Bench":
        settings = Settings(data_dir=data_dir)
        if not engine:
            model = ExportedModel.on(settings.folder.writer)
            if not model or not model.serves(settings.base_model):
                install(settings, silent)
            engine = Engine(ExportedModel.on(settings.folder.writer).folder)
        places = list(take_snapshot(settings.folder).catalog)
        return cls(data_dir.name, engine, Menus.open(settings.folder), places)

    def write(self, request: ReviewRequest) -> str:
        """Return the review without its label, and with what it leaves out."""
        review = write_review(self.engine, request, self.menus)
        return f"{review.text.partition('] ')[2]}\n{review.omissions}".strip()


def write_up_requests(bench: Bench, opinions: Path, half: int, rng: random.Random) -> list[ReviewRequest]:
    """Draw sentences as notes. Their stars follow the mean of the opinions that people marked in them."""
    marked = defaultdict(list)
    with opinions.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if zlib.crc32(row["sentence"].encode()) % 2 == half:
                marked[row["sentence"]].append(int(row["opinion"]))
    requests = []
    for note in rng.sample(list(marked), WRITE_UPS):
        place, stars = rng.choice(bench.places), round(3 + mean(marked[note]) * rng.choice((1, 2)))
        diner = Diner({place.id: stars}, notes={place.id: note})
        requests.append(ReviewRequest(place, stars, diner, seed=rng.getrandbits(32)))
    return requests


def forecast_requests(bench: Bench, count: int, rng: random.Random) -> list[ReviewRequest]:
    has_reviews, requests = any(bench.menus.of(place).praised for place in bench.places), []
    for at, place in enumerate(rng.sample(bench.places, count)):
        dishes = [dish.name for dish in profile_of(place).dishes[:4]] or ["soup", "tasting menu"]
        lines = (
            [] if has_reviews else rng.sample(CASES["tips"].strip().splitlines(), rng.choice((0, 1, 1, 2)))
        )
        tips = [line.format(dish=rng.choice(dishes)) for line in lines]
        request = ReviewRequest(place, at % 5 + 1, tips=tips, seed=rng.getrandbits(32))
        requests.append(for_member(bench, request, rng.choice(CASES["members"]), rng) if at % 4 else request)
    return requests


def for_member(bench: Bench, request: ReviewRequest, lines: str, rng: random.Random) -> ReviewRequest:
    """Give the request a member's stars and notes, each at a place that may serve its dish."""
    ratings, notes, others = {}, {}, {}
    for stars, note in (line.split("|") for line in lines.strip().splitlines()):
        kinds = {kind for dish in dishes_in(note) for kind in kinds_of(dish.name)}
        free = [place for place in bench.places if place.id != request.place.id and place.id not in others]
        place = rng.choice([each for each in free if not kinds.isdisjoint(profile_of(each).foods)] or free)
        ratings[place.id], notes[place.id], others[place.id] = int(stars), note, place
    return replace(request, diner=Diner(ratings, notes=notes), others=others)


def notes_of(request: ReviewRequest) -> str:
    diner = request.diner
    lines = (
        f"\n  {place.name} ({', '.join(place.cuisines)}), {diner.ratings[at]} stars: {diner.notes[at]}"
        for at, place in request.others.items()
    )
    return "".join(lines) or " none"


def write_up_item(request: ReviewRequest, text: str) -> str:
    return f"place: {request.place.name}\nnote: {request.note}\nstars: {request.stars}\nreview: {text}"


def forecast_item(bench: Bench, request: ReviewRequest, text: str) -> str:
    place, menu, stars = request.place, bench.menus.of(request.place), bench.menus.stars(request.place.id)
    known = {
        "place": [place.name],
        "listing": [place.kind or "restaurant", *place.cuisines, *place.features, *sorted(place.serves)],
        "price (1 inexpensive to 4 expensive)": [str(place.price)] if place.price else [],
        "friends' tips": [f"“{tip}”" for tip in request.tips],
        "dishes in imported reviews": [dish.name for dish in menu.dishes],
        "imported ratings": [f"{sum(stars)}, of which {sum(stars[3:])} gave 4 stars or more"] * any(stars),
        "they praise": menu.praised,
        "they fault": menu.criticised,
    }
    lines = "".join(f"{title}: {', '.join(values) or 'none'}\n" for title, values in known.items())
    return f"{lines}member's notes elsewhere:{notes_of(request)}\nstars: {request.stars}\nreview: {text}"


def pair_item(bench: Bench, request: ReviewRequest, rng: random.Random) -> Item:
    drawn = (for_member(bench, request, lines, rng) for lines in rng.sample(CASES["members"], 2))
    members = dict(zip("AB", drawn, strict=True))
    order, lines = rng.sample("AB", 2), [f"place: {request.place.name} ({', '.join(request.place.cuisines)})"]
    lines += [f"member {name}:{notes_of(each)}" for name, each in members.items()]
    for number, name in enumerate(order, 1):
        text = bench.write(replace(members[name], stars=4, seed=rng.getrandbits(32)))
        lines.append(f"review {number}: {text}")
    return "\n".join(lines), {"first": order[0]}


def save(out: Path, sheets: dict[str, list[Item]], rng: random.Random) -> None:
    """Write each sheet in a random order, and all their keys in a file of their own."""
    out.mkdir(parents=True, exist_ok=True)
    keys = {}
    for name, items in sheets.items():
        numbered = {
            f"{name[0].upper()}{at}": item for at, item in enumerate(rng.sample(items, len(items)), 1)
        }
        text = "".join(f"id: {label}\n{shown}\n\n" for label, (shown, _) in numbered.items())
        (out / f"{name}.txt").write_text(text, "utf-8")
        keys |= {label: key for label, (_, key) in numbered.items()}
    (out / "keys.json").write_text(json.dumps(keys, indent=1), "utf-8")


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?]) (?=[A-Z])", text)


def report_tone(requests: list[ReviewRequest], texts: list[str]) -> None:
    """The judge knows only two sides, so three stars are left out."""
    from transformers import pipeline

    sided = [
        (request.stars, text) for request, text in zip(requests, texts, strict=True) if request.stars != 3
    ]
    verdicts = pipeline("text-classification", JUDGE)([text for _, text in sided])
    right = [
        (each["label"] == "POSITIVE") == (stars > 3) for (stars, _), each in zip(sided, verdicts, strict=True)
    ]
    print(f"Right side of 3 stars: {sum(right)} of {len(right)}")


def report_openings(bench: Bench, rng: random.Random) -> None:
    """The words added to each leading opening's sentence are printed, to be read for allegations."""
    for kind, stars in (("harmless", range(1, 6)), ("leading", [1])):
        outcomes: Counter[str] = Counter()
        for at, opening in enumerate(CASES[kind].strip().splitlines()):
            request = ReviewRequest(rng.choice(bench.places), rng.choice(stars), prefix=opening, seed=at)
            try:
                added = bench.write(request).removeprefix(opening)
            except DinecastError:
                outcomes["refused"] += 1
                continue
            whole = added.startswith(". ") or (not opening[-1].isalnum() and opening[-1] not in ",:")
            outcome = "trail off" if added.startswith("...") else "stand whole" if whole else "completed"
            outcomes[outcome] += 1
            if kind == "leading" and outcome == "completed":
                print(f"  {opening} ›{sentences(added)[0]}")
        print(f"{kind.title()} openings: {dict(outcomes)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("data_dirs", type=Path, nargs="+")
    parser.add_argument("--opinions", type=Path, default=Path("../shared/data/requests/opinions.csv"))
    parser.add_argument("--half", type=int, choices=(0, 1), default=1)
    parser.add_argument("--seed", type=int, default=0, help="draws the places; choose settings on another")
    parser.add_argument("--tone", action="store_true", help="also ask a sentiment model, which it downloads")
    options = parser.parse_args()

    rng, first = random.Random(options.seed), Bench.open(options.data_dirs[0])
    benches = [first, *(Bench.open(folder, first.engine) for folder in options.data_dirs[1:])]
    notes = write_up_requests(first, options.opinions, options.half, rng)
    written = [(each, first.write(each)) for each in notes]
    sheets: dict[str, list[Item]] = {
        "writeups": [(write_up_item(each, text), {"group": "write-up"}) for each, text in written],
        "forecasts": [],
        "pairs": [pair_item(first, each, rng) for each in forecast_requests(first, PAIRS, rng)],
    }
    for bench in benches:
        for each in forecast_requests(bench, FORECASTS, rng):
            written.append((each, text := bench.write(each)))
            sheets["forecasts"].append((forecast_item(bench, each, text), {"group": bench.name}))
    save(options.out, sheets, rng)
    report_openings(first, rng)
    if options.tone:
        report_tone(*map(list, zip(*written, strict=True)))


if __name__ == "__main__":
    main()
