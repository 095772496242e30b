"""What a `pick` line asks to have done, where that is not a new pick: "cancel friday", "move 8pm"."""

import re
from enum import Enum

from core.language.time_words import TIME_WORDS

FILLER = frozenset(
    [
        "it",
        "this",
        "that",
        "the",
        "our",
        "my",
        "a",
        "pick",
        "picks",
        "vote",
        "meal",
        "meals",
        "one",
        "please",
        "pls",
        "for",
        "on",
        "at",
        "of",
        "to",
        "in",
        "from",
        "next",
        "just",
        "only",
        "repeating",
        "series",
    ]
)
"""Words that do not help to tell one pick from another."""


class Verb(Enum):
    """Each is a pattern for the words that a line begins with. The first that fits is taken."""

    HISTORY = r"history$"
    REPEATS = r"(?:every|repeats|schedules?)$"
    HELP = r"help$"
    STOP = r"stop|every (?:stop|off)$"
    CALL_OFF = r"cancel|call(?: it| this| that)? off|call(?= .* off$)"
    SKIP = r"skip|off"
    POSTPONE = r"postpone|delay|(?:push|put|move)(?: it)? (?:back|off)|push"
    MOVE = r"move|reschedule|change"
    INVITE = r"add|invite|include"
    REMIND = r"remind(?:er)?|nudge|ping"
    STATUS = (
        r"status|who(?:['’]?s| is| else is)? (?:coming|going|joining|invited|in)"
        r"|(?:when|where|what time)(?: is|['’]s| are we (?:going|eating|meeting))"
    )
    BUTTON = r"join(?: me)?|leave|close|votes?|veto|new list"


# These also begin requests, such as "skip sushi", "close to the station" and "who's in for pizza".
_ONLY_ALONE = {Verb.SKIP, Verb.STATUS, Verb.BUTTON}
_WHOM = re.compile(
    r"(?i)\b(?:every(?:one|body)|all|us|them|people|(?:the )?(?:group|others)|to (?:vote|join))\b"
)


def read_verb(line: str) -> tuple[Verb, str] | None:
    """Return the line's verb and the words after it, or None if the line asks for a new pick."""
    line = re.sub(r"(?i)^(?:please|pls|(?:can|could) (?:you|we)) ", "", " ".join(line.split()).strip("?!."))
    for verb in Verb:
        if found := re.match(rf"(?i)(?:{verb.value})(?![^\s,:])", line):
            rest = line[found.end() :].strip(" ,:")
            rest = rest.removesuffix(" off") if verb is Verb.CALL_OFF else rest
            if verb not in _ONLY_ALONE or FILLER.issuperset(TIME_WORDS.sub("", rest).lower().split()):
                return verb, rest
    return None


def read_reminder(words: str) -> tuple[str, str]:
    """Return which pick the words after "remind" are about, and any that ask for more, as "me at 6" does."""
    unread, *which = re.split(r"(?i)\b(?:about|of)\b", _WHOM.sub("", words), maxsplit=1)
    return "".join(which).strip(), " ".join(word for word in unread.split() if word.lower() not in FILLER)
