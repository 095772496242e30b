"""The lists in `data/wordlists.toml`."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from core.places.spelling import fold

DATA = Path(__file__).with_name("data")


@cache
def listed(*names: str) -> frozenset[str]:
    """The entries of these lists together."""
    return frozenset(entry for name in names for entry in _lists()[name].split())


@cache
def pattern(*names: str) -> re.Pattern[str]:
    """Matches any entry of these lists in text that has been through `spelled`."""
    entries = "|".join(sorted(listed(*names), key=lambda entry: (-len(entry), entry)))
    return re.compile(r"\b(?:" + entries.replace("_", "[ '’]").replace("*", r"\w*") + r")\b")


def says(text: str, *names: str) -> bool:
    """Whether the text holds an entry of these lists."""
    return bool(pattern(*names).search(spelled(text)))


def spelled(text: str) -> str:
    """Folded, with "I'll" kept apart from "ill"."""
    return fold(re.sub("['’]", " ", text))


@cache
def _lists() -> dict[str, Any]:
    return tomllib.loads((DATA / "wordlists.toml").read_text("utf-8"))
