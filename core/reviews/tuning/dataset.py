"""Choose the corpus reviews to tune on. Members' notes are not in the corpus, so they never come near."""

import re
from collections.abc import Iterator
from itertools import cycle, islice

import msgspec
import polars as pl

from core.corpus.corpus import Corpus
from core.errors import DinecastError
from core.food.dishes import Role, find_foods, foods
from core.places.catalog import Catalog
from core.places.place import Place
from core.places.spelling import stems
from core.reviews.examples import read_examples
from core.reviews.prompt import Example, Prompt, whole_stars
from core.reviews.safety import offence_in, presentable
from core.text.aspects import aspects_in
from core.text.menus import dishes_in

STARS = range(1, 6)
HELD_OUT = (pl.col("place") + pl.col("text").str.len_bytes()) % 16 == 0
"""The same reviews in every run, so that no model is ever tested on what an earlier one was tuned on."""

FEWEST_REVIEWS = 100
_VALIDATION = 160  # held-out reviews
_BYTES = 80, 560  # about 15 to 100 words, the lengths that the writer is asked for
_ENGLISH = re.compile(r"\b(?:the|and|is)\b")
_CONTRAST = re.compile(r"\b(?:but|however|unfortunately|though)\b", re.IGNORECASE)
_SCARCE = 1 / 20  # of the commonest stars' reviews, below which model-written ones are added
_MOST_REPEATS = 3  # of a real review, to fill up scarce stars
_EXAMPLE_SHARE = 0.2  # of a full share, for stars that the corpus lacks
_CANDIDATES = 2  # read for each one wanted, since some fail a check


class TuningSet(msgspec.Struct, frozen=True, rename={"train": "lessons", "validation": "exam"}):
    """An unfinished run stores it under the names given here."""

    train: list[Example]
    validation: list[Example]
    """Held out, and chosen by length alone."""


def choose(corpus: Corpus, catalog: Catalog, each: int) -> TuningSet:
    """Up to `each` examples for every number of stars."""
    sample = _sample(corpus, _CANDIDATES * each)
    pools = [list(islice(_reviews(sample, catalog, stars, held_out=False), each)) for stars in STARS]
    held = [list(_reviews(sample, catalog, stars, held_out=True)) for stars in STARS]
    in_turn = [pool[rank] for rank in range(_VALIDATION) for pool in held if rank < len(pool)]
    validation = in_turn[:_VALIDATION]
    found = sum(map(len, pools))
    if found < min(FEWEST_REVIEWS, each) or not validation:
        raise DinecastError(
            f"Tuning needs at least {FEWEST_REVIEWS} short reviews in English, and the imports have {found} "
            "that it can use. Reviews are written without tuning, too."
        )
    present = [len(pool) for pool in pools if _is_enough(pool, pools)]
    share = min(max(present), _MOST_REPEATS * min(present))
    examples: list[Example] = []
    for stars, pool in zip(STARS, pools, strict=True):
        if _is_enough(pool, pools):
            examples += islice(cycle(pool), share)
        else:
            examples += [*pool, *islice(_examples(stars), round(_EXAMPLE_SHARE * share))]
    return TuningSet(examples, validation)


def prompt_for(place: Place, stars: int, text: str) -> Prompt:
    """The one that would have asked for this review. In a mixed review, complaints follow the first "but"."""
    contrast = _CONTRAST.search(text)
    cut = len(text) if stars > 3 else 0 if stars < 3 else contrast.start() if contrast else len(text) // 2
    liked = _topics(text[:cut])
    disliked = tuple(topic for topic in _topics(text[cut:]) if topic not in liked)
    cuisine = place.cuisines[0] if place.cuisines else None
    return Prompt(place.name, cuisine, stars, liked, disliked, len(text.split()))


def _topics(text: str) -> tuple[str, ...]:
    names = dict.fromkeys(dish.name for dish in dishes_in(text) if not _is_ingredient(dish.name))
    fullest = [name for name in names if not any(name in other and name != other for other in names)]
    return (*fullest, *aspects_in(text)[:2])


def _is_ingredient(name: str) -> bool:
    """Such as "cheese" or "chicken", which no menu lists by itself."""
    found = [food for _, _, food in find_foods(stems(name))]
    return len(found) == 1 and foods()[found[0]].role is not Role.DISH


def _is_enough(pool: list[Example], pools: list[list[Example]]) -> bool:
    return len(pool) >= _SCARCE * max(map(len, pools))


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
        pl.int_range(pl.len()).over("level", "held_out")
        < pl.when("held_out").then(_VALIDATION).otherwise(each)
    )
    texts = ratings.filter(pl.col("row").is_in(chosen["row"].implode())).collect(engine="streaming")
    return chosen.join(texts, on="row", maintain_order="left")


def _reviews(sample: pl.DataFrame, catalog: Catalog, stars: int, *, held_out: bool) -> Iterator[Example]:
    """Training leaves out reviews with what no review may say. Validation takes them all."""
    for place, written in sample.filter(level=stars, held_out=held_out).select("place", "text").iter_rows():
        text = " ".join(written.split())
        if held_out or (_ENGLISH.search(text) and not offence_in(text)):
            yield Example(prompt_for(presentable(catalog[place]), stars, text), text)


def _examples(stars: int) -> Iterator[Example]:
    for seed in range(10):
        yield from (example for example in read_examples(seed) if example.prompt.stars == stars)
