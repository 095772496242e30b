"""Find the words of a line that are one restaurant's name, whether or not the map has it."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby

from core.food.taxonomy import items, tables
from core.language.labels import WORD_LABELS, Tag
from core.language.lexicon import Food, find_entries, runs_in
from core.language.patterns import Span, leftmost_longest
from core.language.tagger import Tagged
from core.places.spelling import stems

# Bounds on the tagger's chance that a word is in a name. A name needs one word that is likely to be.
_LIKELY, _POSSIBLE = 0.5, 0.25
_NAME_LABELS = [WORD_LABELS.index(tag) for tag in (Tag.PLACE, Tag.REFUSED_PLACE)]


def find_names(tagged: Tagged) -> list[Span[float]]:
    """Find the worldwide chains and the names that the tagger marks, each with the chance that it is one."""
    spots = [tag for tag in tagged.spans if tag.value is Tag.LOCATION and tagged.chance(tag) >= _LIKELY]
    chains = (
        Span(run.start, run.end, 1.0)
        for run in runs_in(tagged.text)
        if stems(run.value) in _chains() and not any(map(run.overlaps, spots))  # "by the subway"
    )
    return leftmost_longest([*chains, *(_with_its_food(name, tagged.text) for name in _marked(tagged))])


def _marked(tagged: Tagged) -> Iterator[Span[float]]:
    """Yield each name whole, with the words in doubt that stand beside it."""
    if not tagged.prediction:
        return
    chances = tagged.prediction.labels[:, _NAME_LABELS].sum(1).tolist()
    words = [
        Span(word.start, word.end, 0.0 if word.value in ",;/" else chance)
        for word, chance in zip(tagged.prediction.words, chances, strict=True)
    ]
    for _, group in groupby(words, lambda word: word.value >= _POSSIBLE):
        run = list(group)
        if (chance := max(word.value for word in run)) >= _LIKELY:
            yield Span(run[0].start, run[-1].end, chance)


def _with_its_food(name: Span[float], text: str) -> Span[float]:
    """Carry an owner's name on over the food that follows it: "Luigi's Pizzeria"."""
    if text[name.end - 1] == "s" and text[name.end : name.end + 1] == " ":
        for entry in find_entries(text):
            if entry.start == name.end + 1 and isinstance(entry.value, Food):
                return Span(name.start, entry.end, name.value)
    return name


@cache
def _chains() -> frozenset[tuple[str, ...]]:
    return frozenset(map(stems, items(tables()["worldwide_chains"])))
