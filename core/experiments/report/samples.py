"""What the report shows of the corpus. None of it is a diner's id, or a sentence of a review."""

from collections import deque
from dataclasses import dataclass

import numpy as np
import polars as pl

from core.corpus.corpus import Corpus
from core.text.stop_words import STOP_WORDS
from core.text.words import NOT, spell, split

GRAPH_DINERS = 100
CLOUD_REVIEWS = 10_000  # for each number of stars
_FRIENDS_FOLLOWED = 4  # from each diner, so that one sociable diner does not fill the sample


@dataclass(frozen=True)
class FriendSample:
    friendships: list[tuple[int, int]]
    """Between diners numbered in the order that they were drawn."""
    degrees: list[int]
    """Each one's friends in the whole corpus."""
    all_friendships: int


def whole_stars(stars: pl.Expr) -> pl.Expr:
    return (stars + 0.5).floor().cast(pl.Int8)


def sample_friends(corpus: Corpus, rng: np.random.Generator) -> FriendSample | None:
    """Diners reached by following friendships from a random one, with every friendship among them.

    A plain random sample of a large corpus would hold hardly any two friends.
    """
    links = corpus.friends().select(pl.all().hash()).collect(engine="streaming").to_numpy()
    if not len(links):
        return None
    ends = np.concatenate([links, links[:, ::-1]])
    diners, friends = np.ascontiguousarray(ends[np.argsort(ends[:, 0], kind="stable")].T)

    def friends_of(diner: np.uint64) -> np.ndarray:
        return np.asarray(friends[diners.searchsorted(diner) : diners.searchsorted(diner, "right")])

    numbers: dict[np.uint64, int] = {}
    for start in rng.choice(diners, GRAPH_DINERS):
        waiting = deque([start])
        while waiting and len(numbers) < GRAPH_DINERS:
            if (diner := waiting.popleft()) not in numbers:
                numbers[diner] = len(numbers)
                waiting.extend(rng.permutation(friends_of(diner))[:_FRIENDS_FOLLOWED])
    pairs = [(one, numbers.get(friend, -1)) for diner, one in numbers.items() for friend in friends_of(diner)]
    degrees = [len(friends_of(diner)) for diner in numbers]
    return FriendSample([(one, other) for one, other in pairs if one < other], degrees, len(links))


def words_by_stars(corpus: Corpus, counts: dict[int, int]) -> dict[int, dict[str, float]]:
    """Each word's weight in reviews with these stars: how common it is there, times how much more than
    elsewhere. `counts` is how many ratings give each."""
    strides = {stars: count // CLOUD_REVIEWS + 1 for stars, count in counts.items()}
    stars = whole_stars(pl.col("stars"))
    reviews = (
        corpus.ratings()
        .with_row_index()
        .filter(
            pl.col("index").hash() % stars.replace_strict(strides, default=1, return_dtype=pl.UInt64) == 0
        )
        .select(stars, "text")
        .drop_nulls()
        .collect(engine="streaming")
    )
    said = (
        reviews.select("stars", reviews=pl.len().over("stars"), word=split(reviews["text"]).list.unique())
        .explode("word")
        .filter(pl.col("word").str.contains(r"^\p{L}{3,}$"))
        .group_by("stars", "reviews", "word")
        .len()
        .filter(pl.col("len") > 1)
        .with_columns(share=pl.col("len") / pl.col("reviews"))
    )
    share, groups = pl.col("share"), reviews["stars"].n_unique()
    usual = share.sum().over("word") / groups
    weighed = said.with_columns(weight=share * (share / usual).log() if groups > 1 else share)
    clouds: dict[int, dict[str, float]] = {}
    for given, word, weight in weighed.sort("stars", "word").select("stars", "word", "weight").iter_rows():
        if weight > 0 and word not in STOP_WORDS and spell(word) not in (NOT, "."):
            clouds.setdefault(given, {})[word] = weight
    return clouds
