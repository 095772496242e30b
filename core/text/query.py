"""Parse a craving or a note into clauses of wanted and unwanted terms. It needs no model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from core.food.dishes import find_foods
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
_WIDE_NEGATIONS = frozenset(
    {"no", "without", "nothing", "nor", "neither", "except"}
)  # "no raw fish" negates both
_EXCEPTIONS = frozenset((what, "but") for what in ("anything", "anywhere", "everything"))


@dataclass(frozen=True)
class QueryTerm:
    """One word, or several that name one thing, such as "hot dog" and "happy hour"."""

    words: tuple[Word, ...]

    @property
    def key(self) -> str:
        return " ".join(word.stem for word in self.words)

    @property
    def typed(self) -> str:
        return " ".join(word.typed for word in self.words)


@dataclass(frozen=True)
class QueryClause:
    """Terms that belong together, such as "spicy" and "noodles"."""

    terms: tuple[QueryTerm, ...]
    wanted: bool


def parse_query(text: str) -> list[QueryClause]:
    """Parse "spicy noodles, but no pork" as two clauses. "Not too spicy noodles" negates only the spice."""
    clauses: list[QueryClause] = []
    terms: list[QueryTerm] = []
    negation, previous = None, ""

    def close() -> None:
        if terms:
            clauses.append(QueryClause(tuple(terms), negation is None))
            terms.clear()

    for term in _query_terms(words_of(text)):
        word, exception = term.key, (previous, term.typed) in _EXCEPTIONS or term.typed == "except"
        if word == NOT or exception:
            close()
            negation = "except" if exception else term.typed
        elif word in _JOINERS:
            # "No pork or beef" goes on negating, and so does "not in the mood for pork".
            goes_on = word == "or" or (not terms and word not in (PAUSE, STOP))
            close()
            negation = negation if goes_on else None
        elif _is_content(term):
            if terms and negation is not None and negation not in _WIDE_NEGATIONS:
                close()
                negation = None
            terms.append(term)
        previous = term.typed
    close()
    return clauses


def _query_terms(words: Sequence[Word]) -> Iterator[QueryTerm]:
    stems = [word.stem for word in words]
    ends = {start: end for start, end, _ in find_foods(stems)}
    ends |= {start: start + 2 for start, pair in enumerate(pairwise(stems)) if pair in _IDIOMS}
    start = 0
    while start < len(words):
        end = ends.get(start, start + 1)
        yield QueryTerm(tuple(words[start:end]))
        start = end


def _is_content(term: QueryTerm) -> bool:
    first = term.words[0].text
    return len(term.words) > 1 or not (first in FILLERS or first.isdigit() or len(first) < 2)
