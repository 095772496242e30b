"""The listed word that a misspelt one stands for."""

import re
from collections import defaultdict
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.text.meanings import Kind, key_of, meanings, phrase_table

# In letters.
_SHORTEST, _ONE_WRONG_LETTER, _TWO_EDITS = 4, 6, 9
_SHORTEST_FILLER = 7  # a shorter one is too close to other words

_STRETCHED = re.compile(r"([a-z])\1{2,}")  # "pizzzza"
_TIME_WORDS = """monday tuesday wednesday thursday friday saturday sunday weekend today tonight tomorrow
    morning afternoon evening lunch dinner"""


def corrected(word: str) -> str | None:
    """For a folded word that is known to be no ordinary one. The first letter must be right."""
    if _STRETCHED.search(word):
        shorter = (_STRETCHED.sub(r"\1" * times, word) for times in (2, 1))
        return next((meant for meant in shorter if key_of(meant) in phrase_table()), None)
    if len(word) < _SHORTEST or not word.isalpha() or word in (spellings := _spellings().get(word[0], [])):
        return None
    edits = 2 if len(word) >= _TWO_EDITS else 1
    for meant, _, _ in process.extract(word, spellings, scorer=OSA.distance, score_cutoff=edits):
        # In a short word, one wrong letter is as likely to make another word.
        if len(word) >= _ONE_WRONG_LETTER or len(meant) != len(word) or sorted(meant) == sorted(word):
            return meant
    return None


@cache
def _spellings() -> dict[str, list[str]]:
    """By first letter, the likeliest first."""
    foods = [word for key, meaning in phrase_table().items() if meaning.kind is Kind.FOOD for word in key]
    asking = [meaning for meaning in meanings().values() if meaning.name and meaning.kind is not Kind.OTHER]
    words = [*_TIME_WORDS.split(), *foods, *(f"{word}s" for word in foods)]
    words += [word for meaning in asking for said in meaning.says for word in said.split()]
    fillers = meanings()[Kind.FILLER, ""].says
    words += [word for word in fillers if len(word) >= _SHORTEST_FILLER and word.isalpha()]
    by_letter = defaultdict(list)
    for word in dict.fromkeys(words):
        by_letter[word[0]].append(word)
    return dict(by_letter)
