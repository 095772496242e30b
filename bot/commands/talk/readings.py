"""Choosing a line's intent. The tagger sees the line alone, so its odds are weighed here by the thread."""

import math
import re
from collections import defaultdict

from bot.commands.talk.intents import TABLE, Needs
from bot.commands.talk.turns import Turn
from core.filters import Part
from core.language.lexicon import look_up
from core.language.positions import read_position
from core.language.requests import KEYS
from core.language.tagger import Intent, Tag
from core.picks.state import UNDECIDED
from core.services import conversations

# What an intent's odds are multiplied by.
_OUT_OF_PLACE = 0.05  # something that it needs is missing
_ASKS_NOTHING = 0.25  # it would be a new request for no kind of place, when there is a thread to follow
_LEFT_BEHIND = 0.5  # it is about a pick, and they have since turned to a list
_FITS_THREAD = 2  # for each of: what it needs was just shown, it repeats the last, it counts in a ballot

_REQUEST_KEY = re.compile(rf"\b(?:{'|'.join(KEYS)}|by):\S")
_ON_A_PLACE = {intent for intent, row in TABLE.items() if row.needs is Needs.PLACE and row.label}
_ON_A_PLACE |= {Intent.VOTE, Intent.SUGGEST, Intent.BLOCK}
_ON_A_PICK = {Intent.PICK, *(intent for intent, row in TABLE.items() if row.needs is Needs.PICK)}


def weigh(turn: Turn) -> dict[Intent, float]:
    """Return each intent's probability, the likeliest first, given what there is to refer to."""
    if exact := _exact_intent(turn):
        return {exact: 1}
    odds: dict[Intent, float] = defaultdict(float)
    for intent, chance in turn.sentence.tagged.intents.items():
        if intent in TABLE:
            meant = _in_thread(turn, intent)
            odds[meant] += chance * _weight(turn, meant)
    total = sum(odds.values())
    likeliest_first = sorted(odds, key=lambda intent: -odds[intent])
    return {intent: odds[intent] / total for intent in likeliest_first} or {Intent.FIND: 1}


def is_at_hand(turn: Turn, needs: Needs) -> bool:
    said = turn.sentence
    return {
        Needs.NOTHING: True,
        Needs.LIST: bool(turn.searched),
        Needs.PLACE: bool(said.names or said.everyday_names or said.link or turn.place or turn.listed),
        Needs.PICK: bool(turn.picks),
    }[needs]


def _exact_intent(turn: Turn) -> Intent | None:
    """Tell the intent of a line that has a request's key, or is only a position, a name or an intent."""
    words = re.sub(r"[\s?!.]+$", "", turn.heard.text)
    if words.lower() in TABLE:
        return Intent(words.lower())
    if _REQUEST_KEY.search(words):
        return Intent.FIND
    if read_position(words) and (turn.listed or _corrects_stars(turn)):
        return (
            Intent.VOTE
            if turn.shows_ballot and not _corrects_stars(turn)
            else _repeated(turn) or Intent.ABOUT
        )
    is_name = any(name.value == words for name in turn.sentence.names) and not look_up(words)
    if is_name and turn.request.context.catalog.names.exact(words).places:
        return _repeated(turn) or Intent.ABOUT
    return None


def _in_thread(turn: Turn, intent: Intent) -> Intent:
    """Return what an intent comes to here. "Sunday instead" changes whatever was last spoken of."""
    said = turn.sentence
    if intent is Intent.VOTE and not turn.picks and turn.searched and said.points_to_list:
        return Intent.PICK
    if intent is Intent.MOVE and not turn.picks and turn.searched:
        return Intent.CHANGE
    if intent in (Intent.FIND, Intent.CHANGE) and _only_names_places(turn):
        if meant := _repeated(turn):
            return meant
        if _is_about_pick(turn) and any(pick.stage in UNDECIDED for pick in turn.picks):
            return Intent.SUGGEST
    if intent is not Intent.CHANGE:
        return intent
    if _corrects_stars(turn):
        return Intent.RATE
    if said.positions and not _asks_for(turn) and (meant := _repeated(turn)):
        return meant
    if said.new_times and _asks_for(turn) <= {Part.WHEN}:
        if turn.last_intent is Intent.ASK_HOURS and turn.place:
            return Intent.ASK_HOURS
        if _is_about_pick(turn):
            return Intent.MOVE
    return Intent.CHANGE if turn.searched else Intent.FIND  # "without sushi" is then a request


def _repeated(turn: Turn) -> Intent | None:
    """Return their last intent, if it can be done again with another place. A want list goes either way."""
    chances = turn.sentence.tagged.intents
    if turn.last_intent in (Intent.WANTS, Intent.UNSAVE) and turn.sentence.points_back:
        return max(Intent.SAVE, Intent.UNSAVE, key=lambda intent: chances.get(intent, 0))
    return turn.last_intent if turn.last_intent in _ON_A_PLACE else None


def _weight(turn: Turn, intent: Intent) -> float:
    needs, said = TABLE[intent].needs, turn.sentence
    if not (is_at_hand(turn, needs) and _has_its_parts(turn, intent)):
        return _OUT_OF_PLACE
    if intent is Intent.FIND:
        in_thread = turn.topic or _is_just_shown(turn, Needs.LIST)
        return _ASKS_NOTHING if in_thread and not _asks_for(turn) else 1
    if needs is Needs.PICK and _is_just_shown(turn, Needs.LIST) and not _is_about_pick(turn):
        return _LEFT_BEHIND
    is_repeated = intent is turn.last_intent and intent in _ON_A_PLACE and said.has_subject
    on_ballot = intent is Intent.VOTE and turn.shows_ballot and said.positions
    signs = (_is_just_shown(turn, needs), is_repeated, on_ballot)
    return math.prod(_FITS_THREAD for sign in signs if sign)


def _has_its_parts(turn: Turn, intent: Intent) -> bool:
    said = turn.sentence
    has_subject = said.has_subject or said.points_back
    match intent:
        case Intent.RATE:
            return has_subject or said.rating()[0] is not None
        case Intent.NOT_THAT:
            return (has_subject or bool(said.marked(Tag.REFUSED))) and not turn.shows_ballot
        case Intent.INVITE:
            return bool(said.people or said.marked(Tag.PERSON))
    return True


def _is_just_shown(turn: Turn, needs: Needs) -> bool:
    if needs is Needs.PICK:
        replied = turn.heard.replied.messages if turn.heard.replied else ()
        return turn.last_intent in _ON_A_PICK or any(pick.message in replied for pick in turn.picks)
    counted_in = turn.listed if turn.sentence.positions else None
    shown = {Needs.LIST: turn.searched, Needs.PLACE: turn.place or counted_in}.get(needs)
    return bool(shown and turn.request.now - shown.at < conversations.QUESTION_LASTS)


def _is_about_pick(turn: Turn) -> bool:
    return bool(turn.picks) and (_is_just_shown(turn, Needs.PICK) or turn.pick_is_newest)


def _corrects_stars(turn: Turn) -> bool:
    """Tell whether the line has stars, just after a rating."""
    is_after_rating = turn.last_intent is Intent.RATE and turn.place
    return bool(is_after_rating and not _asks_for(turn) - {Part.WHEN} and turn.sentence.rating()[0])


def _only_names_places(turn: Turn) -> bool:
    if turn.asked.names_restaurants:
        return _asks_for(turn) == {Part.WANTED}
    return bool(turn.sentence.names) and not _asks_for(turn)


def _asks_for(turn: Turn) -> set[Part]:
    """Return the parts of the line as a request. Words that are merely left over ask for nothing."""
    return {part for part in turn.asked.parts if part is not Part.MOODS or turn.asked.moods}
