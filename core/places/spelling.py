"""One spelling for all the ways that people type a name."""

import re
import sys
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from anyascii import anyascii

NAMES_CACHED = 200_000  # so that servers share the work on a name, and a correction does not repeat it

_APOSTROPHES = re.compile(r"['`.]")
_LATIN = re.compile("[A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ]")
_WORDS = re.compile(r"[a-z0-9]+")
# Vowel points in Hebrew and Arabic, Arabic's stretching stroke, and variation selectors.
_OPTIONAL = re.compile("[\u0591-\u05bd\u05bf-\u05c7\u0640\u064b-\u065f\u0670\ufe00-\ufe0f]")
_INTERCHANGED = str.maketrans("أإآىیةکёάέήίόύώϊϋ", "اااييهكеαεηιουωιυ")
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ø": "oe", "ü": "ue", "å": "aa"})


def fold(name: str) -> str:
    """Drop case, accents, apostrophes and punctuation: "Joe’s Café & Bar" is "joes cafe and bar"."""
    plain = _APOSTROPHES.sub("", anyascii(name).lower()).replace("&", " and ")
    return " ".join(_WORDS.findall(plain))


def spell(name: str) -> str:
    """As `fold` for the Latin alphabet, but other scripts stay as written, with their vowel and tone marks.

    `fold` transliterates them, which makes one name of 金隆 and 金龍.
    """
    if name.isascii():
        return fold(name)
    letters = "".join(map(_spell_letter, _lower(name).translate(_INTERCHANGED)))
    return " ".join(letters.split())


@lru_cache(maxsize=NAMES_CACHED)
def spell_name(name: str) -> str:
    """`spell`, for a place's name."""
    return sys.intern(spell(name))


@lru_cache(maxsize=10_000)
def chain_key(name: str) -> str:
    """Mappers write both "Sticks'n'Sushi" and "Sticks 'n' sushi"."""
    return spell(name).replace(" ", "")


def stem(word: str) -> str:
    """What a noun's singular and plural share. It need not be a word: "cookie" and "cookies" give "cooky"."""
    if len(word) > 4 and word.endswith(("ies", "ie")):
        return word.removesuffix("s").removesuffix("ie") + "y"
    if len(word) > 4 and word.endswith(("ches", "shes", "oes", "sses", "che")):
        return word.removesuffix("s").removesuffix("e")
    return word if len(word) < 4 or word.endswith(("ss", "us")) else word.removesuffix("s")


def stems(name: str) -> tuple[str, ...]:
    """The stems of a short name, such as a dish's, a cuisine's or a place's."""
    return tuple("and" if word == "n" else stem(word) for word in fold(name).split())


def spelled_out(name: str) -> str:
    """As a keyboard without these letters writes them: "Müller" is "mueller"."""
    return name.lower().translate(_SPELLED_OUT)


def in_latin(name: str, other_names: Iterable[str]) -> str:
    """Return a name if it has Latin letters, or else the first other name that has. English comes first."""
    return next((one for one in (name, *other_names) if _LATIN.search(one)), name)


def accents_differ(one: str, other: str) -> bool:
    """Anyone may leave all accents off, but Bà Tư and Bà Tú are two names."""
    first, second = _accents(one), _accents(other)
    return bool(first and second) and first != second


def _lower(name: str) -> str:
    """™ and its kin go first, since normalizing would make letters of them."""
    plain = "".join(" " if unicodedata.category(letter) == "So" else letter for letter in name)
    return unicodedata.normalize("NFKC", _OPTIONAL.sub("", plain.replace("´", "'"))).casefold()


@lru_cache(maxsize=20_000)
def _spell_letter(letter: str) -> str:
    kind, name = unicodedata.category(letter), unicodedata.name(letter, "")
    if kind[0] in "LM" and not name.startswith(("LATIN", "COMBINING", "MODIFIER")):
        return letter
    plain = _APOSTROPHES.sub("", anyascii(letter).lower())
    if kind[0] in "LMN":
        return "".join(_WORDS.findall(plain))
    return " and " if letter == "&" else " " if plain or kind[0] == "Z" else ""


def _accents(name: str) -> list[tuple[str, list[str]]]:
    """Each accented word with its marks, in any order: Vietnamese has both hoà and hòa."""
    words = re.findall(r"\w+", _lower(name))
    marks = (sorted(re.findall("[\u0300-\u036fđøł]", unicodedata.normalize("NFD", word))) for word in words)
    return [(fold(word), found) for word, found in zip(words, marks, strict=True) if found]
