"""A typed answer to a question that has buttons."""

import re
from collections.abc import Collection

from core.language.stars import find_stars
from core.places.spelling import fold

_YES = re.compile(
    r"""(?:(?:y|ye+[sp]*|y[ae]a?h?|yup|ja|ok(?:ay)?|sure|correct|exactly|confirm(?:ed)?|of\ course
    |(?:(?:that\ ?s|sounds)\ )(?:right|good|it|the\ one)|do(?:\ it|\ that)?|go\ (?:ahead|on|for\ it)
    |(?<=\ )(?:(?:save|add)\ (?:it|that)|that\ one))(?:\ |$)){1,4}""",
    re.VERBOSE,
)
_NO = re.compile(r"(?:(?:no*|nope|nah|nej|cancel|don ?t|never ?mind|nvm|forget it|neither|none)(?: |$)){1,3}")
_POLITE = re.compile(r"\b(?:please|pls|thanks?(?: you)?|thx)\b")


def label_meant(line: str, labels: Collection[str]) -> str | None:
    """Return the label that a line stands for: by its own words, a yes, a no or a number."""
    words = " ".join(_POLITE.sub("", fold(line)).split())
    stars = [span.value[0] for span in find_stars(line) if not fold(line[: span.start] + line[span.end :])]
    for label in labels:
        if (
            (words and words == fold(label))
            or (label.startswith("Yes") and _YES.fullmatch(words))
            or (label in ("No", "None of these") and _NO.fullmatch(words))
            or (stars and label.startswith((f"{stars[0]:g} ★", f"{stars[0]:g}. ")))
        ):
            return label
    return None
