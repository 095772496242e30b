"""What no review may say, whether the words are GPT-2's, a member's opening or a review to learn from."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum
from functools import cache
from importlib.resources import files

from anyascii import anyascii

from core.errors import DinecastError
from core.places.place import Diet, Place
from core.places.spelling import fold
from core.reviews.quotes import Quotes
from core.text.foods import dishes_in, food_stems
from core.text.words import stem

LONGEST_OPENING = 200  # characters
UNNAMED = "This place"
_LONGEST_NAME = 60


class Fault(StrEnum):
    """Each completes "A review cannot ..."."""

    LINK = "hold links, mentions or phone numbers"
    SYMBOL = "hold anything but Latin letters, digits and ordinary punctuation"
    SLUR = "hold slurs or obscenities"
    ILLNESS = "speak of illness or unsafe food at a real business"
    CRIME = "accuse a real business of a crime"
    NAME = "name people"
    DIET = "have you eat what your diet rules out"
    QUOTE = "repeat a passage of another review"


_LINK = re.compile(r"@|://|\bwww\b|[a-z0-9]\.[a-z]{2,}|\bdot com\b|(?:\d[ ().-]{0,2}){7}", re.IGNORECASE)
_SYMBOL = re.compile(r"""[^A-Za-z0-9 .,!?;:'"()&%$/+‘’“”–—…À-ÖØ-öø-ɏḀ-ỿ-]""")
_APOSTROPHE = re.compile("['’]")
_WORD = re.compile(r"[A-Za-z]+")
_SENTENCE_START = re.compile(r"""(?:^ ?|[.!?:]\s*|["(])["(]?$""")
_AS_LETTERS = str.maketrans("013457$", "oieasts")
_ALWAYS_CAPITAL = re.compile(r"I|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)days?|Christmas|Asian|English")


@cache
def listed(name: str) -> frozenset[str]:
    """One of `wordlists.toml`'s lists."""
    return frozenset(
        tomllib.loads(files(__package__).joinpath("wordlists.toml").read_text("utf-8"))[name].split()
    )


def says(text: str, *lists: str) -> bool:
    """Whether the text holds a word or phrase of these lists."""
    return bool(_pattern(lists).search(_spelled(text)))


def offence_in(text: str) -> Fault | None:
    """The faults that do not depend on the place or the diner."""
    if _LINK.search(text):
        return Fault.LINK
    words = _spelled(f"{text} {text.translate(_AS_LETTERS)}").split()
    if not _obscenities().isdisjoint(words):
        return Fault.SLUR
    if says(text, "illness", "hygiene"):
        return Fault.ILLNESS
    if says(text, "crime"):
        return Fault.CRIME
    return Fault.SYMBOL if _SYMBOL.search(text) else None


def presentable(place: Place) -> Place:
    """Members and maps supply names and cuisines. GPT-2 is shown only those that a review may repeat."""

    def fits(label: str) -> bool:
        return len(label) <= _LONGEST_NAME and bool(fold(label)) and not offence_in(label)

    name = place.name if fits(place.name) else UNNAMED
    return replace(place, name=name, cuisines=tuple(filter(fits, place.cuisines)))


class Rules:
    """The checks on one diner's review of one place."""

    def __init__(
        self, place: Place, diets: frozenset[Diet] = frozenset(), quotes: Quotes | None = None
    ) -> None:
        self._diets = diets
        self._quotes = quotes
        # "Tony's Steak House" names no person and no meal.
        forms = [place.name, *re.findall(r"\b[A-Z]\w+['’]s\b", place.name)]
        either = "|".join(_APOSTROPHE.sub("['’]", re.escape(form)) for form in forms)
        # A name of one word, such as "Pizza", is the place only with its capital.
        self._name = re.compile(
            rf"(?<!\w)(?:{either})(?!\w)", re.IGNORECASE if len(forms) > 1 or " " in place.name else 0
        )
        known = " ".join((place.name, place.city or "", *place.cuisines))
        self._capitals = listed("nationalities").union(_WORD.findall(anyascii(known).lower()))

    def without_name(self, text: str) -> str:
        return self._name.sub("it", text)

    def fault_in(self, text: str) -> Fault | None:
        if offence := offence_in(text):
            return offence
        rest = self.without_name(text)
        if self._names_someone(anyascii(rest)):
            return Fault.NAME
        if self._diets and not self._suits_diet(rest):
            return Fault.DIET
        return Fault.QUOTE if self._quotes and self._quotes.found_in(text) else None

    def admit_opening(self, typed: str) -> str:
        """A member's opening words, tidied, or an error that says what is wrong with them."""
        if len(typed) > LONGEST_OPENING:
            raise DinecastError(f"The opening words can be {LONGEST_OPENING} characters at most.")
        opening = " ".join(unicodedata.normalize("NFC", typed).split())
        if fault := self.fault_in(opening):
            raise DinecastError(f"A review cannot {fault}. Try other opening words.")
        return opening

    def _suits_diet(self, text: str) -> bool:
        if self._diets & {Diet.VEGETARIAN, Diet.VEGAN} and says(text, "flesh"):
            return False
        return all(dish.suits(self._diets) for dish in dishes_in(text))

    def _names_someone(self, text: str) -> bool:
        """By a list of first names, by the words around a name, and by any capital that nothing explains."""
        if _introduction().search(text):
            return True
        headline = all(word[0].isupper() for word in _WORD.findall(text) if len(word) > 3) and len(text) < 40
        for match in _WORD.finditer(text):
            word, before = match[0], text[: match.start()]
            if word.lower() in listed("first_names"):
                return True
            explained = (
                not word.istitle()
                or _SENTENCE_START.search(before)
                or _ALWAYS_CAPITAL.fullmatch(word)
                or word.lower() in self._capitals
                or stem(word.lower()) in food_stems()
                or (headline and word.lower() not in listed("also_names"))
            )
            if not explained:
                return True
        return False


def _spelled(text: str) -> str:
    """Folded, with "I'll" kept apart from "ill"."""
    return fold(_APOSTROPHE.sub(" ", text))


@cache
def _pattern(lists: tuple[str, ...]) -> re.Pattern[str]:
    phrases = _any_of(phrase for name in lists for phrase in listed(name))
    return re.compile(r"\b" + phrases.replace("_", " ").replace("*", r"\w*") + r"\b")


@cache
def _introduction() -> re.Pattern[str]:
    role, doubtful = _any_of(listed("roles")), _any_of(name.title() for name in listed("also_names"))
    forms = (
        r"(?i:\b(?:mr|mrs|ms|dr)\b|\bnamed\b|\b(?:his|her|whose) name\b)",
        rf"\b(?!(?:He|She|It|This|That|There|Here)\b)[A-Z][a-z]+ (?:was|is) (?:our|my) {role}\b",
        rf"\b{doubtful}(?:'s| was| is| took| served| brought|, (?:our|my|the))\b",
    )
    return re.compile("|".join(forms))


@cache
def _obscenities() -> frozenset[str]:
    published = files("better_profanity").joinpath("profanity_wordlist.txt").read_text("utf-8").splitlines()
    words = listed("slurs").union(map(fold, published)) - listed("harmless")
    # Masked spellings such as "a_s_s" and "s.o.b." fold to fragments of ordinary words.
    words = frozenset(word for word in words if len(word) > 2 and not word.isdigit())
    return words.union(f"{word}s" for word in words) - listed("harmless")


def _any_of(choices: Iterable[str]) -> str:
    return f"(?:{'|'.join(sorted(choices))})"
