"""Choose the corpus reviews to tune on. Members' notes are not in the corpus, so they never come near."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice

import polars as pl

from core.corpus.corpus import Corpus
from core.errors import DinecastError
from core.places.catalog import Catalog
from core.reviews.brief import describe, whole_stars
from core.reviews.checks import Fault, offence_in, presentable
from core.reviews.examples import Lesson, read_examples

STARS = range(1, 6)
HELD_OUT = (pl.col("place") + pl.col("text").str.len_bytes()) % 16 == 0
"""The same reviews in every run, so that no model is ever tested on what an earlier one studied."""

FEWEST_REVIEWS = 100
_EXAM = 160  # held-out reviews
_BYTES = 80, 560  # about 15 to 100 words, the lengths that the writer is asked for
_ENGLISH = re.compile(r"\b(?:the|and|is)\b")
_MOST_REPEATS = 3  # of a real review, to fill up scarce stars
_EXAMPLE_SHARE = 0.2  # of a full share, for stars that the corpus lacks
_CANDIDATES = 2  # read for each one wanted, since some fail a check


@dataclass(frozen=True)
class Syllabus:
    lessons: list[Lesson]
    exam: list[Lesson]
    """Held out, and chosen by length alone."""


def choose(corpus: Corpus, catalog: Catalog, each: int) -> Syllabus:
    """Up to `each` lessons for every number of stars."""
    sample = _sample(corpus, _CANDIDATES * each)
    pools = [list(islice(_reviews(sample, catalog, stars, held_out=False), each)) for stars in STARS]
    held = [list(_reviews(sample, catalog, stars, held_out=True)) for stars in STARS]
    exam = [pool[rank] for rank in range(_EXAM) for pool in held if rank < len(pool)][:_EXAM]
    found = sum(map(len, pools))
    if found < min(FEWEST_REVIEWS, each) or not exam:
        raise DinecastError(
            f"Tuning needs at least {FEWEST_REVIEWS} short reviews in English, and the imports have {found} "
            "that it can use. Reviews are written without tuning, too."
        )
    present = [len(pool) for pool in pools if _is_enough(pool, pools)]
    share = min(max(present), _MOST_REPEATS * min(present))
    lessons: list[Lesson] = []
    for stars, pool in zip(STARS, pools, strict=True):
        if _is_enough(pool, pools):
            lessons += islice(cycle(pool), share)
        else:
            lessons += [*pool, *islice(_examples(stars), round(_EXAMPLE_SHARE * share))]
    return Syllabus(lessons, exam)


def _is_enough(pool: list[Lesson], pools: list[list[Lesson]]) -> bool:
    return 20 * len(pool) >= max(map(len, pools))


def _sample(corpus: Corpus, each: int) -> pl.DataFrame:
    """In a shuffled order. Two scans, so that only the chosen reviews' text is ever in memory."""
    ratings = corpus.ratings().select("place", "stars", "text").with_row_index("row")
    fitting = (
        ratings.filter(pl.col("text").str.len_bytes().is_between(*_BYTES))
        .select("row", "stars", held_out=HELD_OUT)
        .collect(engine="streaming")
        .sample(fraction=1, shuffle=True, seed=0)
    )
    levels = {stars: whole_stars(stars) for stars in fitting["stars"].unique()}
    chosen = fitting.select(
        "row", "held_out", level=pl.col("stars").replace_strict(levels, return_dtype=pl.Int8)
    ).filter(
        pl.int_range(pl.len()).over("level", "held_out") < pl.when("held_out").then(_EXAM).otherwise(each)
    )
    texts = ratings.filter(pl.col("row").is_in(chosen["row"].implode())).collect(engine="streaming")
    return chosen.join(texts, on="row", maintain_order="left")


def _reviews(sample: pl.DataFrame, catalog: Catalog, stars: int, *, held_out: bool) -> Iterator[Lesson]:
    """Reviews with what no review may say are not learned from. The exam is not sifted."""
    for place, written in sample.filter(level=stars, held_out=held_out).select("place", "text").iter_rows():
        text = " ".join(written.split())
        if held_out or (_ENGLISH.search(text) and offence_in(text) in (None, Fault.SYMBOL)):
            yield Lesson(describe(presentable(catalog[place]), stars, text), text)


def _examples(stars: int) -> Iterator[Lesson]:
    for seed in range(10):
        yield from (
            Lesson(each.brief, each.text) for each in read_examples(seed) if each.brief.stars == stars
        )
