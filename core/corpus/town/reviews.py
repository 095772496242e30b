"""The invented town's reviews, put together from phrases that follow the stars and the menu."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from core.corpus.town.places import KITCHENS
from core.food.dishes import dishes_of

# One row for each number of stars.
_OPENINGS = (
    ("A terrible meal.", "What a disappointment.", "Awful from start to finish.", "I regret coming here."),
    ("Not great.", "I wanted to like this place.", "A mediocre dinner.", "We left disappointed."),
    ("A decent spot.", "It was okay.", "Some hits and some misses.", "Fine for a quick bite."),
    ("A very good meal.", "We enjoyed this place.", "A solid choice.", "Glad we stopped by."),
    ("Absolutely wonderful!", "My favorite place in town.", "What a gem!", "We loved everything."),
)
_VERDICTS = (
    ("inedible", "cold and greasy", "disgusting", "stale and tasteless"),
    ("bland", "too salty", "lukewarm", "overpriced and dull"),
    ("fine", "average", "decent enough", "nothing special"),
    ("tasty", "fresh", "really good", "full of flavor"),
    ("delicious", "amazing", "perfect", "the best I have had"),
)
_ASIDES = (
    ("The staff were rude.", "We waited an hour.", "Our table was dirty.", "The prices are outrageous."),
    ("The service was slow.", "The room was noisy.", "The portions were tiny.", "The prices are too high."),
    ("The service was fine.", "The room was busy.", "The portions were average.", "The prices are normal."),
    ("The staff were friendly.", "The room was cozy.", "The portions were generous.", "The prices are fair."),
    (
        "The service was superb.",
        "The atmosphere was lovely.",
        "Our server was great.",
        "The value is excellent.",
    ),
)
_ENDINGS = (
    ("Never again.", "Avoid it.", "Save your money.", "We will not be back."),
    ("I doubt we will return.", "There are better options.", "Not worth the trip.", "I cannot recommend it."),
    (
        "We might come back.",
        "Worth a try if you are nearby.",
        "It does the job.",
        "I would not go far for it.",
    ),
    ("We will be back.", "Worth a visit.", "I recommend it.", "Good for a night out."),
    ("Highly recommended!", "I cannot wait to return.", "Do not miss it.", "We will be regulars."),
)
_PATIO = "We sat outside on the patio."


def write_reviews(
    rng: np.random.Generator, stars: np.ndarray, kitchens: np.ndarray, patios: np.ndarray
) -> pl.Series:
    """A text for each visit, given its stars, its position in `KITCHENS` and whether there is a patio."""
    count = len(stars)

    def phrase(table: Sequence[Sequence[str]], wobble: float = 0) -> pl.Series:
        row = np.clip(np.rint(stars - 1 + rng.normal(0, wobble, count)), 0, 4).astype(int)
        return pl.Series(np.ravel(table)).gather(
            row * len(table[0]) + rng.integers(len(table[0]), size=count)
        )

    def sometimes(chance: float | np.ndarray, sentence: pl.Series | str) -> pl.Expr:
        return pl.when(pl.Series(rng.random(count) < chance)).then(pl.lit(sentence))

    menus = [[dish.name for dish in dishes_of(kitchen.cuisine)] for kitchen in KITCHENS]
    sizes = np.array([len(menu) for menu in menus])
    dishes = pl.Series([dish for menu in menus for dish in menu])
    first = rng.integers(sizes[kitchens])
    second = (first + rng.integers(1, sizes[kitchens])) % sizes[kitchens]
    main, side = (dishes.gather((sizes.cumsum() - sizes)[kitchens] + at) for at in (first, second))
    verb = main.str.contains("[^u]s$").replace_strict({True: " were ", False: " was "})
    sentences = (
        phrase(_OPENINGS),
        "The " + main + verb + phrase(_VERDICTS, 0.3) + ".",
        sometimes(0.6, "I found the " + side + " " + phrase(_VERDICTS, 0.6) + "."),
        sometimes(0.4 * patios, _PATIO),
        sometimes(0.7, phrase(_ASIDES, 0.6)),
        sometimes(0.7, phrase(_ENDINGS)),
    )
    return pl.select(text=pl.concat_str(sentences, separator=" ", ignore_nulls=True))["text"]
