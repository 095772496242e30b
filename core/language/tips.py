"""Lines about a tip: `place | words`, where the bar may be missing, and requests to change one."""

import re
from dataclasses import dataclass

from core.errors import DinecastError
from core.language.links import split_link
from core.language.stars import MAX_NAME, MAX_WORDS
from core.places.confidence import Confidence
from core.places.server_catalog import ServerCatalog

_GAP = re.compile(r"\s*[,:;–—]\s*|\s+(?:-\s+)?")
_EDIT = re.compile(
    r"(?:please |(?:can|could) you )?"
    r"(?:(?P<withdraw>remove|delete|withdraw|erase|drop|take (?:back|down|off))|change|edit|update)"
    r" (?:my|the|that) (?:\S+ ){0,5}?tip\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class ParsedTip:
    name: str
    words: str | None = None
    is_guess: bool = False
    """No bar said where the name ends."""


def read_tip(catalog: ServerCatalog, line: str, words: str | None = None) -> ParsedTip:
    """Split a line at its bar, or else after the longest exact name. A form gives `words` apart."""
    link, rest = split_link(line)
    name, bar, tail = (link, "|", rest.strip().removeprefix("|")) if link else rest.partition("|")
    said = ParsedTip(" ".join(name.split()), " ".join((words or tail).split()) or None)
    if not said.name:
        raise DinecastError("Which place? Give its name, a | and your tip.")
    if not (bar or said.words) and catalog.find(said.name[:MAX_NAME]).confidence < Confidence.SURE:
        for gap in reversed(list(_GAP.finditer(said.name, 0, MAX_NAME))):
            if catalog.names.exact(start := said.name[: gap.start()]).places:
                said = ParsedTip(start, said.name[gap.end() :] or None, is_guess=True)
                break
    if said.words:
        check_tip(said.words)
    return said


def asks_to_edit(line: str) -> bool:
    """Tell whether a line asks to change or withdraw a tip, which the tagger has no intent for."""
    return bool(_EDIT.match(line))


def asks_to_withdraw(line: str) -> bool:
    found = _EDIT.match(line)
    return bool(found and found["withdraw"])


def check_tip(words: str) -> str:
    """Return the words as one line, if they are a tip's length."""
    line = " ".join(words.split())
    if not 0 < len(line) <= MAX_WORDS:
        raise DinecastError(f"A tip has 1 to {MAX_WORDS} characters, and that has {len(line):,}.")
    return line
