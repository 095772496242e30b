"""Tidy a line before it is read: write out its signs and emoji, and correct its misspelt words."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.language.lexicon import Food, entries, look_up, means_any_restaurant
from core.language.patterns import PRICE_WORDS
from core.places.spelling import fold
from core.text.stop_words import STOP_WORDS

# In letters.
_SHORTEST, _ONE_WRONG_LETTER, _TWO_EDITS = 4, 6, 9
_SHORTEST_STOP_WORD = 7  # a shorter one is too close to other words

_SIGNS = {
    re.compile(r"\bw/o\b|(?<!\S)-(?=[^\W\d])", re.IGNORECASE): "without ",
    re.compile(r"\b([ap])\.? m\b(?![&'’])", re.IGNORECASE): r"\1m",  # dictated: "10 p m"
    re.compile(r"\b(\d\d?) ([0-5]\d)(?= ?[ap]m\b)", re.IGNORECASE): r"\1:\2",  # "7 30 pm"
    re.compile(r"(?<=\d) (th|nd|rd)\b", re.IGNORECASE): r"\1",  # "5 th"
    re.compile(r"(?<=\w) ?[🚫❌⛔👎](?=\W*$| ?,|[^,.]*[👍✅❤😍])"): " yuck, ",  # "sushi 👎 tacos 👍"
    re.compile("[🚫❌⛔👎]"): " no ",
    re.compile("[🤮🤢]"): " yuck ",
    re.compile("[\u200d\ufe0f*_~]"): " ",
}
_STRETCHED = re.compile(r"([a-z])\1{2,}")  # "pizzzza"
_TIME_WORDS = """monday tuesday wednesday thursday friday saturday sunday weekend today tonight tomorrow
    morning afternoon evening lunch dinner"""


def in_words(line: str) -> str:
    """Write out signs of refusal and emoji of foods, drop all other emoji, and join dictated times."""
    for pattern, meant in _SIGNS.items():
        line = pattern.sub(meant, line)
    return " ".join("".join(map(_letter_or_food, unicodedata.normalize("NFC", line))).split())


def corrected(word: str, among: Iterable[str] = ()) -> str | None:
    """Find the word that a folded one is a misspelling of. The first letter must be right.

    `among` takes the place of the words of a request.
    """
    spellings = [one for one in among if one[:1] == word[:1]] if among else _spellings().get(word[:1], [])
    if _STRETCHED.search(word):
        shorter = (_STRETCHED.sub(r"\1" * times, word) for times in (2, 1))
        return next((meant for meant in shorter if meant in spellings), None)
    if len(word) < _SHORTEST or not word.isalpha() or word in spellings:
        return None
    edits = 2 if len(word) >= _TWO_EDITS else 1
    for meant, _, _ in process.extract(word, spellings, scorer=OSA.distance, score_cutoff=edits):
        if len(meant) < _SHORTEST:  # too many words are one letter from it
            continue
        # In a short word, one wrong letter is as likely to make another word.
        if len(word) >= _ONE_WRONG_LETTER or len(meant) != len(word) or sorted(meant) == sorted(word):
            return meant
    return None


def is_compound(word: str, is_everyday: Callable[[str], bool]) -> bool:
    """Tell whether a word is an everyday one joined to a word for a place, and so no slip: "hotspot"."""
    halves = ((word[:at], word[at:]) for at in range(_SHORTEST - 1, len(word) - _SHORTEST + 1))
    return any(
        is_everyday(first) and (last in STOP_WORDS or means_any_restaurant(last)) for first, last in halves
    )


def _letter_or_food(letter: str) -> str:
    if unicodedata.category(letter) not in ("So", "Sk"):
        return letter
    if letter in "´`":
        return "'"
    return f" {fold(letter)} " if isinstance(look_up(letter), Food) else " "


@cache
def _spellings() -> dict[str, list[str]]:
    """The words to correct to, by first letter, the likeliest first."""
    listed = [key[0] for key in entries() if len(key) == 1]
    words = [*_TIME_WORDS.split(), *PRICE_WORDS, *listed, *(f"{word}s" for word in listed)]
    words += sorted(word for word in STOP_WORDS if len(word) >= _SHORTEST_STOP_WORD)
    by_letter = defaultdict(list)
    for word in dict.fromkeys(words):
        by_letter[word[0]].append(word)
    return dict(by_letter)
