"""A line that approves a whole ballot, with any exceptions: "all of them", "anything but 3"."""

import re

from core.language.lexicon import words_in

_ALL = r"all|any|each|either|both|every ?one"
_WHOLE = re.compile(
    rf"""\b(?:(?:{_ALL})\ (?:(?:one\ )?of\ )?(?:th?em|these|those|the\ (?:above|places|options))
        |all\ (?:[2-8]|three|four|five|six|seven|eight)
        |(?:they|these|those|them)(?:['’]re|\ are)?\ (?:all|both)
        |everything|anything|anywhere|whichever|(?:{_ALL})$)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_EXCEPT = re.compile(r"\b(?:but(?: not)?|except(?: for)?|apart from|other than|just not)\b", re.IGNORECASE)
_APPROVING = re.compile(
    r"i|im|id|ill|me|my|is|are|be|would|will|for|with|by|to|on|it|honestly|really|tbh|please|vote|back|like"
    r"|love|take|go|do|(?:look|sound|work|suit)s?|happy|fine|good|great|ok|okay"
)


def approves_all(line: str) -> int | None:
    """Return where the line's exceptions begin, or its length if it has none.

    A line that says anything else gives None, as "not all of them" and "are they all open?" do.
    """
    cue = _EXCEPT.search(line)
    head = line[: cue.start() if cue else None].rstrip(" ,.!")
    if "?" in line or not _WHOLE.search(head):
        return None
    rest = words_in(re.sub("['’]", "", _WHOLE.sub(" ", head)))
    if not all(_APPROVING.fullmatch(word.value) for word in rest):
        return None
    return cue.end() if cue else len(line)
