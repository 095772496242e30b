"""What a `pick` line asks to have done, where that is not a new pick: "cancel friday", "move 8pm"."""

import re
from enum import Enum

from core.language.time_words import TIME_WORDS

_WHICH = r"(?: (?:it|this|that|the|our|me|pick|vote|meal|week|one|please))*"
_DAYS = "mon|tues|wednes|thurs|fri|satur|sun|week"


class Verb(Enum):
    """Each is a pattern for the whole line, less its times. So "skip sushi" and "close by" stay requests."""

    HISTORY = "history"
    REPEATS = "every|repeats"
    STOP = rf"stop(?: every| repeating)?{_WHICH}|every (?:stop|off)|(?:cancel|stop) every.*"
    CALL_OFF = rf"(?:cancel|call{_WHICH} off)(?: .*)?|(?:skip|off){_WHICH}"
    BUTTON = rf"(?:join|leave|close|vote|votes|veto|status|new list){_WHICH}"
    HELP = "help"
    MOVE = "(?:move|postpone|delay|reschedule)(?: .*)?"


def read_verb(line: str) -> Verb | None:
    words = " ".join(line.lower().split()).strip("?!.")
    if is_schedule(words) and TIME_WORDS.search(words):
        return None
    untimed = " ".join(TIME_WORDS.sub("", words).split())
    return next((verb for verb in Verb if re.fullmatch(verb.value, untimed)), None)


def is_schedule(line: str) -> bool:
    return bool(re.match(rf"(?i)(?:every|each|weekly|(?:on )?(?:{_DAYS})days)\b", line))
