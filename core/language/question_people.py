"""Find whom a question on the record speaks of."""

import re
from collections.abc import Collection, Mapping, Sequence

from core.errors import DinecastError
from core.language import question_cues as cues
from core.language.labels import Tag
from core.language.lexicon import content_words, look_up, runs_in
from core.language.patterns import Span, leftmost_longest
from core.language.sentences import MENTION, Sentence
from core.places.spelling import fold
from core.text.stop_words import STOP_WORDS

Names = Mapping[int, Collection[str]]
"""What the asker and each of their friends are called."""

US, FRIENDS = -1, -2  # stand for a group among members' ids

_STAND_IN = re.compile(r"\bSam(?:'s)?\b")  # for a mention


def may_name_people(line: str) -> bool:
    """Tell whether a line has a word that might be someone's name, so that names are worth fetching."""
    words = content_words(MENTION.sub("", line))
    return any(not (word.value in cues.PLAIN_WORDS or look_up(word.value)) for word in words)


def find_people(
    line: str, said: Sentence, asker: int, names: Names, earlier: Sequence[int]
) -> list[Span[int]]:
    """Find the mentions, the friends' names, and the words such as "I" and "we".

    `earlier` are the people of the last question, one of whom "he" or "she" may be.
    """
    marked = [span for span in said.tagged.spans if span.value is Tag.PERSON]
    mentioned = zip(_STAND_IN.finditer(said.text), MENTION.findall(line), strict=False)
    found = [Span(*match.span(), int(who)) for match, who in mentioned]
    for run in runs_in(said.text):
        is_marked = any(map(run.overlaps, marked))
        if not any(map(run.overlaps, found)) and (members := _called(run.value, names, is_marked)):
            if len(members) > 1:
                raise DinecastError(f'Several of your friends are called "{run.value}". Mention the one.')
            found.append(Span(run.start, run.end, members[0]))
    others = [who for who in earlier if who != asker]
    pronouns = [(cues.HE_OR_SHE, others[0])] if len(others) == 1 and not found else []
    for pattern, who in ((cues.FRIENDS, FRIENDS), (cues.US, US), (cues.ME, asker), *pronouns):
        found += [Span(*match.span(), who) for match in pattern.finditer(said.text)]
    return leftmost_longest(found)


def first_name(name: str) -> str:
    return re.split(r"[ \d]", fold(name))[0]


def _called(typed: str, names: Names, is_marked: bool) -> list[int]:
    """Find who has this name, or else this first name. A plain word needs the tagger's mark."""
    name = fold(typed)
    if not name or (not is_marked and (name in STOP_WORDS or name in cues.PLAIN_WORDS or look_up(name))):
        return []
    for meant in (name, name.removesuffix("s")):
        for spelling in (fold, first_name):
            if found := [who for who, called in names.items() if meant in map(spelling, called)]:
                return found
    return []
