"""What a `pick` line asks to have done, where that is not a new pick: "cancel friday", "move 8pm"."""

import re
from datetime import UTC, tzinfo
from enum import Enum

from core.language.open_days import without_stretch
from core.language.patterns import Price, find_patterns, leftmost_longest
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

_WHO_GOES = (
    r"(?:who(?:['’]?s| is| else is)?|(?:is )?(?:any|no) ?(?:one|body) else)"
    r" (?:coming|going|joining|invited|in)"
    r"|(?:(?:is it|it['’]?s) (?:just|only) (?:me|us|the \w+ of us)|am i (?:the only one|alone|on my own))"
    r"(?: (?:going|coming|left|now|then|so far))*"
)


class Verb(Enum):
    """Each is a pattern for the words that a line begins with. The first that fits is taken."""

    HISTORY = r"history$"
    REPEATS = r"(?:every|repeats|schedules?)$"
    HELP = r"help$"
    STOP = r"stop|every (?:stop|off)$"
    CALL_OFF = r"cancel|call(?: it| this| that)? off|call(?= .* off$)"
    SKIP = r"skip|off"
    OWN_BUDGET = r"(?:(?:lift|ignore|drop|forget|raise|waive|keep|restore) )?my (?:own )?budget"
    BUDGET = r"(?:(?:set|change|raise|lower) )?(?:the )?budget(?: (?:is|of|to))?|(?:make|keep) it(?: an?)?"
    BOOKED = r"(?:(?:i|we|it|(?:the )?table)(?:['’]?(?:ve|s)| have| is)? )?booked(?: a table)?"
    CHOOSE_AGAIN = r"(?:choose|vote|pick) again|reopen"
    POSTPONE = r"postpone|delay|(?:push|put|move)(?: it)? (?:back|off)|push"
    MOVE = r"move|reschedule|change|make it(?= (?:at )?\d)"
    INVITE = r"add|invite|include"
    REMIND = r"remind(?:er)?|nudge|ping"
    STATUS = (
        rf"status|{_WHO_GOES}"
        r"|(?:when|where|what time)(?: is|['’]s| are we (?:going|eating|meeting))"
    )
    BUTTON = r"join(?: me)?|leave|close|votes?|veto|new list"


# These also begin requests, such as "skip sushi", "close to the station" and "who's in for pizza".
_ONLY_ALONE = {Verb.SKIP, Verb.STATUS, Verb.BUTTON, Verb.OWN_BUDGET, Verb.CHOOSE_AGAIN}
_POLITE = re.compile(r"(?i)^(?:please|pls|let['’]?s|(?:can|could) (?:you|we)) ")
_WHOM = re.compile(
    r"(?i)\b(?:every(?:one|body)|all|us|them|people|(?:the )?(?:group|others)|to (?:vote|join))\b"
)


def read_verb(line: str) -> tuple[Verb, str] | None:
    """Return the line's verb and the words after it, or None if the line asks for a new pick."""
    line = _POLITE.sub("", " ".join(line.split()).strip("?!."))
    for verb in Verb:
        if found := re.match(rf"(?i)(?:{verb.value})(?![^\s,:])", line):
            rest = line[found.end() :].strip(" ,:")
            rest = rest.removesuffix(" off") if verb is Verb.CALL_OFF else rest
            if verb is Verb.BUDGET and not read_outing_price(rest):
                continue
            which = without_stretch(rest) if verb is Verb.SKIP else rest
            if verb not in _ONLY_ALONE or names_only_a_meal(which):
                return verb, rest
    return None


def asks_who_goes(line: str) -> bool:
    """Tell whether the whole line asks who is going, as "who's in" and "is it just me now" do."""
    return bool(re.fullmatch(rf"(?i)(?:(?:so|wait),? )?(?:{_WHO_GOES})\W*", " ".join(line.split())))


def names_only_a_meal(words: str) -> bool:
    """Tell whether words have nothing but times and filler, as "next tuesday's lunch" has."""
    return FILLER.issuperset(TIME_WORDS.sub("", re.sub(r"['’]s\b", "", words)).lower().split())


def read_outing_price(words: str, zone: tzinfo = UTC) -> tuple[Price, str] | None:
    """Return the one price among the words after "budget", and those that say which meal it is for."""
    prices = [span for span in leftmost_longest(find_patterns(words, zone)) if isinstance(span.value, Price)]
    if len(prices) != 1 or not isinstance(price := prices[0].value, Price):
        return None
    which = re.sub(r"(?i)^\s*(?:night|evening)\b", "", words[: prices[0].start] + words[prices[0].end :])
    return (price, which.strip()) if names_only_a_meal(which) else None


def read_reminder(words: str) -> tuple[str, str]:
    """Return which pick the words after "remind" are about, and any that ask for more, as "me at 6" does."""
    unread, *which = re.split(r"(?i)\b(?:about|of)\b", _WHOM.sub("", words), maxsplit=1)
    return "".join(which).strip(), " ".join(word for word in unread.split() if word.lower() not in FILLER)
