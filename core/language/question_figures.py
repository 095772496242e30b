"""Find the figures of a question on the record: "4 stars or more", "twice", "only one of us"."""

import re
from collections.abc import Callable
from functools import partial

from core.language import question_cues as cues
from core.language.patterns import Span
from core.language.time_words import NUMBERS

_STEP = 0.01  # finer than any stars
_SEVERAL = 2
_COUNTS = {**NUMBERS, "once": 1}


def _find_stars(text: str) -> Span[tuple[float, float]] | None:
    """Find the least and the most stars. A bare number needs a verb such as "gave" before it."""
    marked = (
        found
        for found in cues.STARS.finditer(text)
        if sum(map(bool, found.groups())) > 1 or cues.BEFORE_STARS.search(text, 0, found.start())
    )
    if not (found := next(marked, None)):
        return None
    number = found["number"].lower().replace(",", ".")
    stars = NUMBERS.get(number) or float(number)
    least = stars + _STEP if found["over"] else stars if found["least"] or found["up"] else None
    most = stars - _STEP if found["under"] else stars if found["most"] or found["down"] else None
    return Span(*found.span(), (least or 1, most or 5) if least or most else (stars, stars))


def _find_count(pattern: re.Pattern[str], text: str) -> Span[tuple[int, int | None]] | None:
    """Find the least and the most of something. "Twice" allows more, and "only twice" or "once" does not."""
    if not (found := pattern.search(text)):
        return None
    word = (found["count"] or found.groupdict().get("word") or "").lower()
    count = int(word if word.isdecimal() else _COUNTS.get(word, _SEVERAL)) + bool(found["over"])
    is_exact = found["only"] or found[0].lower() == "once"
    return Span(*found.span(), (count, count if is_exact else None))


FIGURES: dict[str, Callable[[str], Span[object] | None]] = {
    "stars": _find_stars,
    "times": partial(_find_count, cues.TIMES),
    "heads": partial(_find_count, cues.HEADS),
}
"""What finds each of these fields of a `Question`."""
