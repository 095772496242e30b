"""One spelling for all the ways that people type a name."""

import re

from anyascii import anyascii

_APOSTROPHES = re.compile(r"['`.]")
_WORDS = re.compile(r"[a-z0-9]+")


def fold(name: str) -> str:
    """Drop case, accents, apostrophes and punctuation: "Joe’s Café & Bar" is "joes cafe and bar"."""
    plain = _APOSTROPHES.sub("", anyascii(name).lower()).replace("&", " and ")
    return " ".join(_WORDS.findall(plain))
