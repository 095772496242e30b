"""Check the words that do not come from the bank: members' own, a place's name, a review to tune on."""

import re
import unicodedata
from dataclasses import replace
from enum import StrEnum
from functools import cache
from importlib.resources import files

from core.errors import DinecastError
from core.places.place import Place
from core.places.spelling import fold
from core.reviews.wordlists import listed, pattern, spelled

LONGEST_OPENING = 200  # characters
UNNAMED = "This place"
EMOJI = "\u2600-\u27bf\u2b50\ufe0f\U0001f300-\U0001faff"  # for a character class
_LONGEST_NAME = 60  # characters


class Fault(StrEnum):
    """Each completes "A review cannot ..."."""

    LINK = "hold links, mentions or phone numbers"
    SYMBOL = "hold anything but Latin letters, digits, emoji and ordinary punctuation"
    SLUR = "hold slurs or obscenities"
    ILLNESS = "speak of illness or unsafe food at a real business"
    CRIME = "accuse a real business of a crime"
    NAME = "name the people who work at a place"
    GROUP = "describe the staff by their origin, faith or looks"


_LINK = re.compile(r"@|://|\bwww\b|[a-z0-9]\.[a-z]{2,}|\bdot com\b|(?:\d[ ().-]{0,2}){7}", re.IGNORECASE)
_SYMBOL = re.compile(rf"""[^A-Za-z0-9 .,!?;:'"()&%$€£¥/+=‘’“”–—…À-ÖØ-öø-ɏḀ-ỿ{EMOJI}-]""")
_AS_LETTERS = str.maketrans("013457$", "oieasts")
# A first name in such company is a friend's, or part of a street's or a dish's name.
_COMPANION = (
    r"\b(?:with|took|brought|met|friend|wife|husband|sister|brother|in|near|from|st|saint|san|santa|bloody)"
)
_DINED = "had the|got the|ordered|ate|loved|liked|hated"


def offence_in(text: str) -> Fault | None:
    """What no text may hold, whoever wrote it."""
    if _LINK.search(text):
        return Fault.LINK
    if not _obscenities().isdisjoint(spelled(f"{text} {text.translate(_AS_LETTERS)}").split()):
        return Fault.SLUR
    literal = pattern("idioms").sub("", spelled(text))
    if pattern("illness", "hygiene").search(literal):
        return Fault.ILLNESS
    return Fault.CRIME if pattern("crime").search(literal) else None


def fault_in(text: str) -> Fault | None:
    """Find what a review may not repeat of a member's words, which should be `without_name`."""
    return offence_in(text) or _person_in(text)


def one_line(text: str) -> str:
    """Drop what cannot be printed, which could hide a word from the checks, and tidy the spaces."""
    return " ".join("".join(each for each in text if each.isprintable() or each.isspace()).split())


def presentable(place: Place) -> Place:
    """Members and maps supply names and cuisines. Only those that a review may repeat are kept."""

    def fits(label: str) -> bool:
        plain = label.isprintable() and bool(fold(label)) and len(label) <= _LONGEST_NAME
        return plain and not offence_in(label)

    name = place.name if fits(place.name) else UNNAMED
    return replace(place, name=name, cuisines=tuple(filter(fits, place.cuisines)))


def admit_opening(typed: str, place: Place) -> str:
    """A member's opening words, tidied, or an error that says what is wrong with them."""
    if len(typed) > LONGEST_OPENING:
        raise DinecastError(f"The opening words can be {LONGEST_OPENING} characters at most.")
    opening = " ".join(unicodedata.normalize("NFC", typed).split())
    rest = without_name(opening, presentable(place))
    if fault := fault_in(rest) or (Fault.SYMBOL if _SYMBOL.search(rest) else None):
        raise DinecastError(f"A review cannot {fault}. Try other opening words.")
    return opening


def without_name(text: str, place: Place) -> str:
    """With "this place" for its name, since "Tony's Steak House" names no person and no dish."""
    forms = [place.name, *re.findall(r"\b[A-Z]\w+['’]s\b", place.name)]
    either = "|".join(re.sub("['’]", "['’]", re.escape(form)) for form in forms)
    # A name of one word, such as "Pizza", is the place only with its capital.
    flags = re.IGNORECASE if len(forms) > 1 or " " in place.name else re.NOFLAG
    return re.sub(rf"(?<!\w)(?:{either})(?!\w)", "this place", text, flags=flags)


def _person_in(text: str) -> Fault | None:
    staff, group = pattern("staff").pattern, pattern("nationalities", "groups").pattern
    words = spelled(re.sub(r"(?<=\w)['’-]ed\b", "ed", text))  # "BBQ-ed" names no Ed
    if re.search(rf"{group} {staff}|{staff} (?:was|is|were|are)(?: all| an?)? {group}(?! food)", words):
        return Fault.GROUP
    name = pattern("first_names").pattern
    strangers = re.sub(rf"{_COMPANION} {name}(?: and {name})?|{name} (?:and i|and me|{_DINED})\b", "", words)
    introduced = (
        rf"\b(?i:mr|mrs|ms)\b|(?i:{staff},? named|\b(?:his|her|whose) name\b)|(?i:{staff}),? [A-Z][a-z]"
        rf"|\b(?!(?:He|She|It|This|That|There|Here|So)\b)[A-Z][a-z]+(?: was| is|,) (?:our|my) {staff}"
    )
    return Fault.NAME if re.search(name, strangers) or re.search(introduced, text) else None


@cache
def _obscenities() -> frozenset[str]:
    published = files("better_profanity").joinpath("profanity_wordlist.txt").read_text("utf-8").splitlines()
    words = listed("slurs").union(map(fold, published)) - listed("harmless")
    # Masked spellings such as "a_s_s" and "s.o.b." fold to fragments of ordinary words.
    words = frozenset(word for word in words if len(word) > 2 and not word.isdigit())
    return words.union(f"{word}s" for word in words) - listed("harmless")
