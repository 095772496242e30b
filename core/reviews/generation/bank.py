"""The clauses in `data/bank`. Every word that the bot adds to a review comes from there.

A pool holds one pattern to a line, such as `I'd (try|go for) the {dish}`. `(a|b)` gives alternatives, and
`{slot}` is filled in for each review. A line is left out where one of its slots has no value.
"""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from itertools import product
from typing import Any

from core.reviews.prompt import half_stars
from core.reviews.wordlists import DATA, listed

Pool = Mapping[str, float]
"""Texts with their weights. Those of a line add up to 1, however many alternatives it has."""

_ALTERNATIVES = re.compile(r"\(([^()]*)\)")
_SLOT = re.compile(r"\{(\w+)\}")
_SINGULAR = ("ss", "us", "fish and chips", "frites", "mac and cheese", "and meatballs", "and waffles")
_STARS = ("one", "two", "three", "four", "five")


@cache
def table(file: str) -> dict[str, Any]:
    return tomllib.loads((DATA / "bank" / f"{file}.toml").read_text("utf-8"))


def pool(lines: str, **slots: str | None) -> Pool:
    """Expand these lines of the bank, and fill their slots."""
    found: dict[str, float] = {}
    for line in lines.strip().splitlines():
        if all(slots.get(slot) is not None for slot in _SLOT.findall(line)):
            texts = list(product(*(part.split("|") for part in _ALTERNATIVES.split(line))))
            found |= {"".join(text).format_map(slots): 1 / len(texts) for text in texts}
    return found


def side(stars: int) -> str:
    """Give the key of a pool that tells only three sides apart."""
    return "good" if stars > 3 else "okay" if stars == 3 else "bad"


def noun_slots(noun: str) -> dict[str, str]:
    """Give a noun as it is written in a sentence, with the words that must agree with it."""
    shown = " ".join(word.title() if word in listed("nationalities") else word for word in noun.split())
    head = re.split(" (?:al|de|of|with) ", noun.lower())[0]  # "tacos al pastor"
    is_plural = head.endswith(("s", "staff", "people")) or " and " in head
    if is_plural and (not head.endswith(_SINGULAR) or (" and " in head and head.endswith(("ss", "us")))):
        return {"noun": shown, "was": "were", "is": "are", "it": "they", "them": "them"}
    return {"noun": shown, "was": "was", "is": "is", "it": "it", "them": "it"}


def stars_in_words(stars: float) -> str:
    """Spell out stars, as in "three and a half stars"."""
    whole, half = divmod(int(2 * half_stars(stars)), 2)
    return f"{_STARS[whole - 1]}{' and a half' * half} star{'s' * (whole + half > 1)}"
