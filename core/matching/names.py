"""What two places' names and cuisines say about their being one restaurant.

Names are compared word by word, since most of "Pizzeria Luca" is also in "Pizzeria Roma". If each name has a
word that the other lacks, they are different.
"""

import re
from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product

from rapidfuzz.distance import OSA

from core.food.cues import place_words, tags_in_name
from core.food.taxonomy import concept, related
from core.places.confidence import Evidence
from core.places.place import Details
from core.places.spelling import accents_differ, spell

_LONGEST_NAME, _MOST_WORDS = 100, 12  # that are compared
_MOST_ADDED = 3  # words, as in "at the Old Harbour Steps"
_SHORT_NAME = 5  # letters, so few that they may begin a neighbour's name by chance
_LONG_NAME = 8  # letters, so many that they are not inside a neighbour's name by chance
_SLIP_FROM = 7  # letters in a word; in a shorter one, another letter makes another name: Maria, Mario

_STOP_WORDS = """
    the and of la le les el los las il lo de del di da du der die das den det het og und et en co company inc
"""
# Many restaurants share these, so alone they prove nothing.
_COMMON_WORDS = (
    "house haus hus casa chez shop hotel corner garden palace place street fast food foods cuisine"
)
# A name that ends or begins with one of these, and says nothing of food, is not a restaurant's.
_VENUE_WORDS = """
    hotel hostel motel inn museum museet musee museo gallery galleri centre center theatre theater
    cinema library church cathedral station airport park zoo stadium mall school university hospital
"""
_STOP, _COMMON, _VENUES = (frozenset(words.split()) for words in (_STOP_WORDS, _COMMON_WORDS, _VENUE_WORDS))
_ARTICLE = re.compile(r"^the\s+", re.IGNORECASE)
_VARIANTS = (
    ("ph", "f"),
    ("k", "c"),
    ("y", "i"),
    ("(?<=[aou])e", ""),
    (r"([a-z])\1", r"\1"),
    ("(?<=...)s$", ""),
)


@dataclass(frozen=True, slots=True)
class _Name:
    letters: str
    words: tuple[str, ...]
    """Without stop words and kinds of place, and with one spelling for "pizza" and "pizzeria"."""
    kinds: tuple[str, ...]
    is_generic: bool
    """Whether it has no word of its own, as "Thai Garden" has none."""


def name_evidence(name: str, other: str) -> Evidence:
    """Say how two names are related."""
    if name == other:
        return Evidence.SAME_NAME
    shorter, longer = sorted((_parse(name), _parse(other)), key=lambda parsed: len(parsed.words))
    found = _relation(shorter, longer)
    return Evidence.OTHER_NAME if found is Evidence.OTHER_NAME or _accents_differ(name, other) else found


def cuisine_evidence(one: Details, other: Details) -> Evidence | None:
    """Compare what two places serve. A food that is new in a name counts alone, since tags go stale."""
    named, other_named = (_foods(tags_in_name(place.name[:_LONGEST_NAME])) for place in (one, other))
    ours, theirs = named | _foods(one.cuisines), other_named | _foods(other.cuisines)
    new, old = named - other_named, other_named - named
    for foods, others in ((ours, theirs), (new, theirs), (old, ours), (new, old)):
        if foods and others and not any(related(*pair) for pair in product(foods, others)):
            return Evidence.OTHER_CUISINE
    return Evidence.SAME_CUISINE if _foods(one.cuisines) & _foods(other.cuisines) else None


def telling_words(name: str) -> tuple[str, ...]:
    """Give the words of a name that tell it from others: those of "The Dax Restaurant" are just "dax"."""
    return _parse(name).words


def name_keys(place: Details) -> set[str]:
    """Give keys of which any two places with like names share one, so that few pairs need comparing."""
    names = list(map(_parse, (place.name, *place.other_names)))
    own = (_plain(word) for name in names for word in name.words if name.is_generic or not _is_generic(word))
    start, end = _letters(place.name)[: _SHORT_NAME + 1], _plain("".join(names[0].words))[-_LONG_NAME:]
    return {*own, start, f"{end}$" if end else start}


def shares_rare_words(name: str, other: str, rare: Set[str], *, one_will_do: bool) -> bool:
    """Tell whether the `rare` words of one name, as `name_keys` spells them, are all in the other.

    With `one_will_do`, a single long one is enough.
    """
    ours, theirs = sorted(
        ({_plain(word) for word in telling_words(one)} & rare for one in (name, other)), key=len
    )
    if one_will_do and any(len(word) > _SHORT_NAME for word in ours & theirs):
        return True
    return len("".join(ours)) >= _SHORT_NAME - 1 and ours <= theirs


def is_part_of(name: str, other: str) -> bool:
    """Tell whether one name is within the other, however spaced: "Boathouse", "The Boat House at Pier 9"."""
    shorter, longer = sorted((name, other), key=len)
    part, whole = _letters(shorter), _letters(longer)
    within = part in whole if len(part) >= _LONG_NAME else whole.startswith(part)
    return len(part) > _SHORT_NAME and within and not _parse(shorter).is_generic


def says_food(name: str) -> bool:
    """Tell whether a name has a word for a food or for a place to eat."""
    parsed = _parse(name)
    return bool(parsed.kinds) or any(map(concept, parsed.words))


def is_other_venue(name: str) -> bool:
    """Tell whether a name is that of a hotel, a museum or the like."""
    words = _parse(name).words
    return not _VENUES.isdisjoint(words[:1] + words[-1:]) and not says_food(name)


def _letters(name: str) -> str:
    return _plain(_parse(_ARTICLE.sub("", name)).letters)


def _relation(shorter: _Name, longer: _Name) -> Evidence:
    if shorter.letters and shorter.letters == longer.letters:
        return Evidence.SAME_NAME
    lost, gained = set(shorter.kinds) - set(longer.kinds), set(longer.kinds) - set(shorter.kinds)
    if shorter.words == longer.words and (len(shorter.words) > 1 or not shorter.is_generic):
        return Evidence.KIND_WORD_CHANGED if lost and gained else Evidence.KIND_WORD_ADDED
    if shorter.is_generic or longer.is_generic:
        extended = shorter.words and longer.is_generic and set(shorter.words) <= set(longer.words)
        return Evidence.GENERIC_NAME_EXTENDED if extended and not (lost and gained) else Evidence.OTHER_NAME
    added, dropped = _unpaired(longer.words, shorter.words), _unpaired(shorter.words, longer.words)
    if not (added or dropped) or _plain("".join(shorter.words)) == _plain("".join(longer.words)):
        return Evidence.KIND_WORD_CHANGED if lost and gained else Evidence.RESPELLED
    # The more words a name gains, the less the shorter one says that it is the same.
    extended = not dropped and len(added) <= (1 if lost else _MOST_ADDED)
    if extended and all(map(_is_food_word, added)):
        return Evidence.KIND_WORD_CHANGED if lost else Evidence.FOOD_WORD_ADDED
    own = [word for word in shorter.words if word in longer.words and not _is_generic(word)]
    if extended and longer.words[: len(shorter.words)] == shorter.words and not any(map(str.isdigit, added)):
        return Evidence.WORDS_ADDED if len("".join(own)) > _SHORT_NAME else Evidence.SHORT_NAME_EXTENDED
    # One word in common means little between two long names.
    differing = [word for word in added + dropped if not _is_generic(word)]
    return Evidence.SHARED_WORD if own and len(differing) <= 2 * len(own) else Evidence.OTHER_NAME


@lru_cache(maxsize=4096)
def _parse(name: str) -> _Name:
    spelled = spell(name[:_LONGEST_NAME])[:_LONGEST_NAME]
    kinds = tuple(_kind_words().findall(spelled))
    rest = _kind_words().sub(" ", spelled).split()[:_MOST_WORDS]
    words = tuple(found.name if (found := concept(word)) else word for word in rest if word not in _STOP)
    return _Name(spelled.replace(" ", ""), words, kinds[:_MOST_WORDS], all(map(_is_generic, words)))


@cache
def _kind_words() -> re.Pattern[str]:
    """Match the words for a kind of place. In scripts that leave no spaces, they are joined to the name."""
    words = sorted(place_words(), key=len, reverse=True)
    spaced = "|".join(word for word in words if word < "\u0e00")
    return re.compile(
        "|".join([rf"(?<!\S)(?:{spaced})(?!\S)", *(word for word in words if word >= "\u0e00")])
    )


def _accents_differ(name: str, other: str) -> bool:
    """Tell whether a word of both names has other accents in each, as in Bà Tư and Bà Tú."""
    if name.isascii() or other.isascii():
        return False
    shared = set(spell(name).split()) & set(spell(other).split())
    ours, theirs = (" ".join(word for word in one.split() if spell(word) in shared) for one in (name, other))
    return accents_differ(ours, theirs)


def _is_generic(word: str) -> bool:
    return word in _COMMON or concept(word) is not None


def _is_food_word(word: str) -> bool:
    return _is_generic(word) or bool(tags_in_name(word))


@lru_cache(maxsize=4096)
def _foods(labels: tuple[str, ...]) -> frozenset[str]:
    return frozenset(found.name for found in map(concept, labels) if found and found.is_food)


def _unpaired(words: Iterable[str], others: tuple[str, ...]) -> list[str]:
    return [word for word in words if not any(_respells(word, other) for other in others)]


def _respells(word: str, other: str) -> bool:
    """Tell whether two words are one in two spellings. Numbers and other scripts must agree exactly."""
    if _plain(word) == _plain(other):
        return True
    both = word + other
    if not (both.isascii() and both.isalpha()) or OSA.distance(word, other, score_cutoff=1) > 1:
        return False
    shortest = min(len(word), len(other))
    if sorted(word) == sorted(other):
        return shortest >= 5
    # Names that differ at either end are other names: Filiberto and Riliberto, Giovanni and Giovanna.
    return shortest >= _SLIP_FROM and word[:3] == other[:3] and _plain(word)[:-1] != _plain(other)[:-1]


@lru_cache(maxsize=4096)
def _plain(word: str) -> str:
    """Give one form for the usual variants: Luca, Lucca and Luka's; Müller and Mueller."""
    for pattern, plain in _VARIANTS if len(word) > 3 else ():
        word = re.sub(pattern, plain, word)
    return word
