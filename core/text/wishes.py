"""Read a craving or a note as a list of things wanted and unwanted. It needs no model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from core.text.foods import find_foods
from core.text.words import NOT, PAUSE, STOP, Word, words_of

# spaCy's stop words reach serving only inside a model, and these must go with none.
_FILLERS = """
a about after again all also always am amazing an and another any anything anywhere are around as at ate
awesome back be because been before being best better bit both by came can come could crave craving cuisine
decent delicious did do does each eat eaten eating eats else even ever every excellent feel few food for
from get give go going good got great had has have he her here him his how i id if ill im in into is it its
ive just kind like looking lot lots love loved made make maybe me mood more most much my near nearby need
nice now of off on one only or ordered other our out over place places please pretty quite rather really
restaurant restaurants said serve served serves she should so some something somewhere sort spot still such
tasty than that thats the their them then there these they thing things this those time to today tonight
too two up us very want was way we well went were what when where which while who will with would you your
yummy"""
FILLERS = frozenset(_FILLERS.split())

# These mean something other than their two words.
_PAIRS = """
middle eastern, latin american, new american, new mexican, tex mex, fast food, soul food, comfort food,
street food, food truck, fine dining, happy hour, live music, late night, sport bar, wine bar"""
_IDIOMS = frozenset(tuple(pair.split()) for pair in _PAIRS.split(","))
_JOINERS = frozenset({PAUSE, STOP, "and", "with", "plus", "on", "in", "at", "for", "of", "like", "or"})
_BLANKET = frozenset({"no", "without", "nothing", "nor", "neither", "except"})  # "no raw fish" denies both
_EXCEPTIONS = frozenset((what, "but") for what in ("anything", "anywhere", "everything"))


@dataclass(frozen=True)
class Thing:
    """One word, or several that name one thing, such as "hot dog" and "happy hour"."""

    words: tuple[Word, ...]

    @property
    def key(self) -> str:
        return " ".join(word.stem for word in self.words)

    @property
    def typed(self) -> str:
        return " ".join(word.typed for word in self.words)


@dataclass(frozen=True)
class Wish:
    """Things that belong together, such as "spicy" and "noodles"."""

    things: tuple[Thing, ...]
    wanted: bool


def wishes_in(text: str) -> list[Wish]:
    """ "Spicy noodles, but no pork" is two wishes. "Not too spicy noodles" denies only the spice."""
    wishes: list[Wish] = []
    things: list[Thing] = []
    denial, previous = None, ""

    def close() -> None:
        if things:
            wishes.append(Wish(tuple(things), denial is None))
            things.clear()

    for thing in _things(words_of(text)):
        word, exception = thing.key, (previous, thing.typed) in _EXCEPTIONS or thing.typed == "except"
        if word == NOT or exception:
            close()
            denial = "except" if exception else thing.typed
        elif word in _JOINERS:
            # "No pork or beef" goes on denying, and so does "not in the mood for pork".
            goes_on = word == "or" or (not things and word not in (PAUSE, STOP))
            close()
            denial = denial if goes_on else None
        elif _means_something(thing):
            if things and denial is not None and denial not in _BLANKET:
                close()
                denial = None
            things.append(thing)
        previous = thing.typed
    close()
    return wishes


def _things(words: Sequence[Word]) -> Iterator[Thing]:
    stems = [word.stem for word in words]
    ends = {start: end for start, end, _ in find_foods(stems)}
    ends |= {start: start + 2 for start, pair in enumerate(pairwise(stems)) if pair in _IDIOMS}
    start = 0
    while start < len(words):
        end = ends.get(start, start + 1)
        yield Thing(tuple(words[start:end]))
        start = end


def _means_something(thing: Thing) -> bool:
    first = thing.words[0].text
    return len(thing.words) > 1 or not (first in FILLERS or first.isdigit() or len(first) < 2)
