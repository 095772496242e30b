"""The clauses that reviews are made of, from `data/bank`. Every word that the bot adds comes from there.

A pool holds one pattern to a line:

    [table !cheap] our server (knew|loved) the {dish}

`(a|b)` gives alternatives, and `{slot}` is filled in for each review. A line is left out where a slot has no
value, or where a fact in square brackets does not hold (with `!`, where it does). `~` stands for
"{subject} {was}". A line that ends with `.`, `!` or `?` is a sentence by itself, and any other may be joined
to its neighbours. "We" becomes "I" for someone who ate alone.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any

from core.food.dishes import Dish, dish_named
from core.reviews.wordlists import DATA, listed, themes

_LINE = re.compile(r"(?:\[(?P<facts>[^]]*)\] )?(?P<pattern>.+)")
_ALTERNATIVES = re.compile(r"\(([^()]*)\)")
_SLOT = re.compile(r"\{(\w+)\}")
_WORD = re.compile(r"[a-z']+")
_ALONE = {"we were": "I was", "we": "I", "us": "me", "our": "my"}
_TOGETHER = re.compile(rf"\b(?:{'|'.join(_ALONE)})\b")


@dataclass(frozen=True, slots=True)
class Clause:
    """One expansion of a line, with its slots still open."""

    text: str
    line: str
    weight: float
    """A line's expansions add up to 1, so that one with many alternatives is no likelier than the rest."""
    needs: frozenset[str]
    """Facts that must hold."""
    unless: frozenset[str]
    slots: frozenset[str]
    words: frozenset[str]
    """As `key_words` gives them."""

    def fill(self, facts: Set[str], slots: Mapping[str, str]) -> str | None:
        """None where the clause does not apply."""
        if not (self.needs <= facts and self.unless.isdisjoint(facts) and self.slots <= slots.keys()):
            return None
        text = self.text if "company" in facts else _TOGETHER.sub(lambda we: _ALONE[we[0]], self.text)
        return text.format_map(slots)


Pool = tuple[Clause, ...]


@cache
def table(file: str) -> dict[str, Any]:
    return tomllib.loads((DATA / "bank" / f"{file}.toml").read_text("utf-8"))


def pool(file: str, name: str, key: str | int) -> Pool:
    """Empty where the bank has no such pool."""
    return parse(table(file).get(name, {}).get(str(key), ""))


@cache
def parse(lines: str) -> Pool:
    return tuple(clause for line in lines.strip().splitlines() for clause in _expand(line))


def side(stars: int) -> str:
    """The key of a pool that tells only three sides apart."""
    return "good" if stars > 3 else "okay" if stars == 3 else "bad"


def key_words(text: str) -> frozenset[str]:
    """The words and themes of a text that a review should not have twice."""
    words = set(_WORD.findall(text.lower()))
    marked = {word for word in words if len(word) > 3 and "'" not in word} - listed("function_words")
    return frozenset(marked.union(f"#{theme}" for theme, own in themes().items() if own & words))


@cache
def ingredients(clause: Clause) -> Dish:
    """The foods that a clause's own words mention, as one dish."""
    return dish_named(_SLOT.sub("", clause.text))


def _expand(line: str) -> Iterator[Clause]:
    match = _LINE.fullmatch(line)
    assert match
    facts = (match["facts"] or "").split()
    parts = _ALTERNATIVES.split(match["pattern"].replace("~", "{subject} {was}"))
    texts = ["".join(choice) for choice in product(*(part.split("|") for part in parts))]
    for text in texts:
        bare = _SLOT.sub("", text)
        unless = {fact[1:] for fact in facts if fact[0] == "!"}
        if not listed("dining_in").isdisjoint(_WORD.findall(bare)):
            unless.add("eaten_elsewhere")
        yield Clause(
            text,
            line,
            weight=1 / len(texts),
            needs=frozenset(fact for fact in facts if fact[0] != "!"),
            unless=frozenset(unless),
            slots=frozenset(_SLOT.findall(text)),
            words=key_words(bare),
        )
