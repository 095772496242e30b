"""Judge the writer on held-out pairs of diner and place, balanced across stars.

    python -m benchmarks.reviews DATA_DIR [--no-corpus] [--pairs 200] [--save reviews.jsonl]

DATA_DIR holds an import with review text and a trained model. With --no-corpus it only supplies the pairs:
the writer is the starter, and knows no more of a place than its name and cuisines, and nothing of the diner.
"""

import argparse
import json
import tempfile
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl

from core.diner import Diner
from core.places.spelling import fold
from core.progress import silent
from core.reviews.brief import is_ingredient
from core.reviews.checks import Rules
from core.reviews.edition import Edition
from core.reviews.install import install
from core.reviews.syllabus import HELD_OUT, STARS
from core.reviews.writer import LABEL, ReviewRequest, Writer
from core.settings import Settings
from core.snapshot import Snapshot, take_snapshot
from core.text.foods import dishes_in
from core.text.menus import Menus
from core.text.typical import ANYWHERE
from core.text.words import stems

JUDGE = "nlptown/bert-base-multilingual-uncased-sentiment"  # the product never loads it
MANY = 30  # reviews; where there are fewer, that none names a dish says little


def held_out_pairs(snapshot: Snapshot, count: int, seed: int) -> pl.DataFrame:
    """Stars that nobody gave are asked of other pairs."""
    held = snapshot.corpus.ratings().filter(HELD_OUT).collect().sample(fraction=1, shuffle=True, seed=seed)
    each = count // len(STARS)
    parts = [held.filter(stars=stars).head(each) for stars in STARS]
    return pl.concat(
        part if len(part) == each else held.tail(each).with_columns(stars=pl.lit(stars, pl.Float32))
        for stars, part in zip(STARS, parts, strict=True)
    )


def judged_stars(texts: list[str]) -> np.ndarray:
    from transformers import pipeline

    verdicts = pipeline("text-classification", JUDGE)(texts, truncation=True, max_length=256)
    return np.array([int(verdict["label"][0]) for verdict in verdicts])


def right_side(asked: np.ndarray, judged: np.ndarray) -> str:
    """A verdict of 3 counts as wrong."""
    right = (np.sign(asked - 3) == np.sign(judged - 3))[asked != 3]
    return f"{right.mean():.1%} ({right.sum()} of {len(right)})"


def distinct_bigrams(texts: list[list[str]]) -> float:
    bigrams = [pair for words in texts for pair in pairwise(words)]
    return len(set(bigrams)) / len(bigrams)


def grounding(named: list[list[str]], sources: list[list[str]]) -> str:
    """A dish belongs to a place if one of these texts about the place has all its words."""
    verdicts = []
    for dishes, texts in zip(named, sources, strict=True):
        known = [set(stems(text)) for text in texts]
        verdicts.append({any(set(stems(dish)) <= words for words in known) for dish in dishes})
    belongs, strays = (np.mean([verdict in found for found in verdicts]) for verdict in (True, False))
    return f"{belongs:.1%} name one that belongs, {strays:.1%} one that does not"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--no-corpus", action="store_true")
    parser.add_argument("--pairs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0, help="draws the pairs; choose settings on another")
    parser.add_argument("--save", type=Path)
    options = parser.parse_args()

    snapshot = take_snapshot(Settings(data_dir=options.data_dir).folder)
    pairs = held_out_pairs(snapshot, options.pairs, options.seed)
    places = [snapshot.catalog[place] for place in pairs["place"]]
    with tempfile.TemporaryDirectory() as empty:
        settings = Settings(data_dir=empty if options.no_corpus else options.data_dir)
        if not Edition.on(settings.folder.writer):
            install(settings, silent)
        edition = Edition.on(settings.folder.writer)
        writer, menus = Writer(edition.folder), Menus.open(settings.folder)
        texts, seconds = [], []
        for seed, (place, pair) in enumerate(zip(places, pairs.iter_rows(named=True), strict=True)):
            began = time.perf_counter()
            text = writer.write(
                ReviewRequest(place, pair["stars"], Diner(alias=pair["diner"]), seed=seed), menus
            )
            seconds.append(time.perf_counter() - began)
            texts.append(text.removesuffix(LABEL).strip())
        print(edition)

    asked, judged = pairs["stars"].to_numpy(), judged_stars(texts)
    print(f"Right side of 3 stars: {right_side(asked, judged)}")
    for stars in STARS:
        verdicts = Counter(judged[asked == stars].tolist())
        print(f"  asked for {stars}, judged 1 to 5: {[verdicts[verdict] for verdict in STARS]}")

    bare = [Rules(place).without_name(text) for place, text in zip(places, texts, strict=True)]
    named = [
        [dish.name for dish in dishes_in(text) if not is_ingredient(dish.name)]
        + [cuisine for cuisine in place.cuisines if f" {fold(cuisine)} " in f" {fold(text)} "]
        for place, text in zip(places, bare, strict=True)
    ]
    listed = [[place.name, *place.cuisines] for place in places]
    on_menu = [  # the dishes of restaurants anywhere belong to no place
        [dish.name for dish in menu.dishes if menu.from_reviews or menu.typical != ANYWHERE]
        for menu in map(menus.of, places)
    ]
    written = snapshot.corpus.ratings().filter(pl.col("place").is_in(pairs["place"].implode())).collect()
    reviewed = [written.filter(place=place.id)["text"].drop_nulls().to_list() for place in places]
    everywhere, well_known = range(len(places)), [at for at, own in enumerate(reviewed) if len(own) >= MANY]
    for source, facts, chosen in (
        ("the writer's menu", on_menu, everywhere),
        ("the place's real reviews", reviewed, everywhere),
        (f"real reviews, at the {len(well_known)} places with {MANY} or more", reviewed, well_known),
    ):
        verdict = grounding([named[at] for at in chosen], [listed[at] + facts[at] for at in chosen])
        print(f"Dishes and cuisines, by {source}: {verdict}")

    ours = [fold(text).split() for text in texts]
    # The share of distinct bigrams falls as a sample grows, so real reviews are cut to the length of ours.
    real = [fold(text).split()[: len(words)] for text, words in zip(pairs["text"], ours, strict=True)]
    variety, real_variety = distinct_bigrams(ours), distinct_bigrams(real)
    print(f"Distinct bigrams: {variety:.3f}, real reviews {real_variety:.3f}, {variety / real_variety:.2f}x")
    print(f"Words: median {np.median([len(words) for words in ours]):.0f}")
    print(f"Seconds: median {np.median(seconds):.2f}, 95th percentile {np.percentile(seconds, 95):.2f}")
    if options.save:
        rows = zip(places, asked.tolist(), judged.tolist(), texts, strict=True)
        lines = [json.dumps({"place": p.name, "stars": s, "judged": j, "text": t}) for p, s, j, t in rows]
        options.save.write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main()
