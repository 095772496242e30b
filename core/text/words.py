"""Cut text into words. Reviews, notes and cravings all start here."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import polars as pl

from core.places.spelling import fold, stem

LONGEST_TEXT = 5000  # characters, as on Yelp; the rest is not read

# What punctuation, and the words that work like it, are read as.
NOT, PAUSE, STOP = "not", ",", "."

_TOKEN = r"\w+(?:['’]\w+)?|[.!?;\n]+|[,:()/&]"
_CONTRASTS = frozenset({"but", "however", "although", "though", "except"})
NEGATIONS = """not no non never nothing without hardly barely nor neither cannot cant dont doesnt didnt isnt
    wasnt arent werent wont wouldnt couldnt shouldnt havent hasnt hadnt aint"""
_SPELLINGS = {
    **dict.fromkeys(NEGATIONS.split(), NOT),
    **dict.fromkeys(_CONTRASTS, STOP),
    **dict.fromkeys(",:()/", PAUSE),
    "n": "and",
}


def split(texts: pl.Series) -> pl.Series:
    """Each text's words and punctuation, in lower case."""
    return texts.str.head(LONGEST_TEXT).str.to_lowercase().str.extract_all(_TOKEN)


@lru_cache(maxsize=1 << 16)
def spell(token: str) -> str:
    """The plain spelling of what `split` found: "café" is "cafe", "wasn’t" is NOT and "but" is STOP."""
    if token[0] in ".!?;\n":
        return STOP
    plain = fold(token).replace(" ", "") or token
    return _SPELLINGS.get(plain, plain)


@dataclass(frozen=True, slots=True)
class Word:
    typed: str  # in lower case
    text: str  # as `spell` gives it
    stem: str


def words_of(text: str) -> list[Word]:
    """Cut one text as `split` does, without the millisecond that a call of Polars takes."""
    tokens = re.findall(_TOKEN, unicodedata.normalize("NFC", text[:LONGEST_TEXT]).lower())
    return [Word(token, spell(token), stem(spell(token))) for token in tokens]
