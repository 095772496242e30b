"""Choosing a line's intent. The tagger sees the line alone, so its odds are weighed here by the thread."""

import math
import re
from collections import defaultdict

from bot.commands.talk import picks, record, votes
from bot.commands.talk.intents import TABLE, Needs
from bot.commands.talk.turns import Turn
from core.filters import Part
from core.language.lexicon import look_up
from core.language.pick_verbs import asks_who_goes
from core.language.positions import read_position
from core.language.requests import KEYS
from core.language.stance import speaks_of_health_or_faith
from core.language.tagger import Intent, Tag
from core.language.tips import asks_to_edit
from core.picks.state import UNDECIDED
from core.services import conversations, follow_ups

# What an intent's odds are multiplied by.
_OUT_OF_PLACE = 0.05  # something that it needs is missing
_ASKS_NOTHING = 0.25  # it would be a new request for no kind of place, when there is a thread to follow
_LEFT_BEHIND = 0.5  # it is about a pick, and they have since turned to a list
_FITS_THREAD = 2  # for each of: what it needs was just shown, it repeats the last, it counts in a ballot

# Shares of the odds that the thread moves. The rest leaves the tagger's reading to be offered as a button.
_CARRIED_ON = 0.8  # of all, where the line has only another place for the last intent, or asks of the record
_NARROWS = 0.65  # of a request's, to a change of the last list, where it only adds a condition
_MAY_NARROW = 0.1  # likewise, where it names no food and yet reads as a whole request
_AS_LIKELY = 0.5  # of the odds of asking about a place, from which a question on its record takes them all

_REQUEST_KEY = re.compile(rf"\b(?:{'|'.join(KEYS)}|by):\S")
_LASTING = re.compile(r"\b(?:live|home|moved|always|usual\w*|budget|remember|set|from now)\b", re.IGNORECASE)
_ON_A_PLACE = {intent for intent, row in TABLE.items() if row.needs is Needs.PLACE and row.label}
_ON_A_PLACE |= {Intent.VOTE, Intent.SUGGEST, Intent.BLOCK}
_AMENDING = {Intent.CHANGE, Intent.MOVE, Intent.INVITE}
_QUESTION_OF = {Part.WHEN: Intent.ASK_HOURS, Part.DIETS: Intent.ASK_DIET}
_ON_A_PICK = {Intent.PICK, *(intent for intent, row in TABLE.items() if row.needs is Needs.PICK)}


def weigh(turn: Turn, *, is_request: bool = False) -> dict[Intent, float]:
    """Return each intent's probability, the likeliest first, given what there is to refer to.

    `is_request` says that a command asked for a list, so the line is not presumed to narrow the last one.
    """
    if exact := _exact_intent(turn):
        return {exact: 1}
    odds: dict[Intent, float] = defaultdict(float)
    for intent, chance in turn.sentence.tagged.intents.items():
        if intent in TABLE:
            odds[_in_thread(turn, intent)] += chance
    if Intent.FIND in odds and not is_request:
        moved = odds[Intent.FIND] * _narrowing(turn)
        odds[Intent.FIND] -= moved
        odds[Intent.CHANGE] += moved
    odds = {intent: chance * _weight(turn, intent) for intent, chance in odds.items()}
    of_record = max(record.ASKED, key=lambda intent: turn.sentence.tagged.intents.get(intent, 0))
    if odds:  # one handler reads all of these, so doubt between them is none
        odds[of_record] = sum(odds.pop(intent, 0) for intent in record.ASKED)
    if (
        odds.get(of_record, 0) > odds.get(Intent.ABOUT, 1) * _AS_LIKELY
    ):  # its answer leads to the place's card
        odds[of_record] += odds.pop(Intent.ABOUT, 0)
    if record.is_asked(turn) and not is_request:
        odds[of_record] = odds.get(of_record, 0) + (sum(odds.values()) or 1) * _CARRIED_ON / (1 - _CARRIED_ON)
    elif odds and (carried_on := _carried_on(turn)):
        odds[carried_on] = odds.get(carried_on, 0) + sum(odds.values()) * _CARRIED_ON / (1 - _CARRIED_ON)
    total = sum(odds.values())
    likeliest_first = sorted(odds, key=lambda intent: -odds[intent])
    return {intent: odds[intent] / total for intent in likeliest_first} or {Intent.FIND: 1}


def is_at_hand(turn: Turn, needs: Needs) -> bool:
    said = turn.sentence
    return {
        Needs.NOTHING: True,
        Needs.LIST: bool(turn.searched),
        Needs.PLACE: bool(said.names or said.everyday_names or said.link or turn.has_it or turn.listed),
        Needs.PICK: bool(turn.picks),
    }[needs]


def _exact_intent(turn: Turn) -> Intent | None:
    """Tell the intent of a line whose form leaves no doubt, such as one with a key or only a position."""
    words = re.sub(r"[\s?!.]+$", "", turn.heard.text)
    if words.lower() in TABLE:
        return Intent(words.lower())
    if _REQUEST_KEY.search(words):
        return Intent.FIND
    if picks.gives_order(turn) or picks.offers_days(turn):
        return Intent.PICK
    if votes.backs_whole_ballot(turn):
        return Intent.VOTE
    if turn.picks and asks_who_goes(words):
        return Intent.PICK_STATUS
    if asks_to_edit(words):
        return Intent.TIP
    if _lifts_a_limit(turn):
        return Intent.CHANGE
    if read_position(words) and (turn.listed or _corrects_stars(turn)):
        return _of_entry(turn)
    is_name = any(name.value == words for name in turn.sentence.names) and not look_up(words)
    if is_name and turn.request.context.catalog.names.exact(words).places:
        return _repeated(turn) or Intent.ABOUT
    return None


def _lifts_a_limit(turn: Turn) -> bool:
    if not (turn.searched and _is_just_shown(turn, Needs.LIST)) or _is_about_pick(turn):
        return False
    lifted = follow_ups.lifted(turn.heard.words)
    return bool(lifted) and not turn.sentence.names and Part.WANTED not in _asks_for(turn) - {*lifted}


def _carried_on(turn: Turn) -> Intent | None:
    """Tell what "and 4?" or "what about Bæst" asks: the same as the last line, or else about the place."""
    said = turn.sentence
    if not said.carries_on or (said.positions and not turn.listed):
        return None
    meant = _repeated(turn)
    if said.positions and turn.shows_ballot:  # it needs no suggesting
        return None if meant is Intent.SUGGEST else meant
    if meant is Intent.VOTE:  # it may not be on the ballot
        return None
    if said.tagged.intent is Intent.NOT_THAT and not (meant and said.positions):  # "no Mother"
        return None
    return meant or (None if turn.picks else Intent.ABOUT)


def _narrowing(turn: Turn) -> float:
    """Return the share of a request's odds that goes to changing the list which was just shown."""
    said, parts = turn.sentence, _asks_for(turn)
    if not _is_just_shown(turn, Needs.LIST) or Part.WANTED in parts or _is_about_pick(turn):
        return 0
    has_only_limits = 0 < len(parts) <= 2 and Part.MOODS not in parts
    if said.states_a_need or (
        not said.asks_in_full and (has_only_limits or (said.adds and turn.asked.parts))
    ):
        return _NARROWS
    return _MAY_NARROW if parts or not said.asks_in_full else 0


def _in_thread(turn: Turn, intent: Intent) -> Intent:
    """Return what an intent comes to, given what has just been shown."""
    said = turn.sentence
    if intent in _AMENDING and picks.amends_proposal(turn):
        return Intent.PICK
    if _answers_day_vote(turn, intent):
        return Intent.JOIN
    if TABLE[intent].needs is Needs.PICK and not turn.picks:
        return _with_no_pick(turn, intent)
    if intent is Intent.VOTE and said.names and not any(pick.live or pick.place for pick in turn.picks):
        return Intent.SUGGEST
    if intent in (Intent.FIND, Intent.PREFS) and (meant := _of_statement(turn, intent)):
        return meant
    if intent is Intent.RATE and _counts_in_ballot(turn):
        return Intent.VOTE
    is_on_ballot = turn.shows_ballot and said.positions and not (said.names or turn.searched)
    if intent is Intent.SUGGEST and is_on_ballot:
        return Intent.ABOUT
    if intent is Intent.ASK_WHERE and _is_about_pick(turn) and not (turn.has_it or said.has_subject):
        return intent if said.described else Intent.PICK_STATUS  # "it" is the meal, which has no place yet
    if intent in _QUESTION_OF.values() and _asks_of_list(turn):
        return Intent.CHANGE
    if intent is Intent.ASK_DIET and _asks_for(turn) == {Part.FEATURES}:  # its card has those
        return Intent.ABOUT
    if intent in (Intent.FIND, Intent.CHANGE) and _only_describes_entry(turn):
        return _of_entry(turn)
    if intent in (Intent.FIND, Intent.CHANGE) and _only_names_places(turn):
        if meant := _repeated(turn):
            return meant
        if _is_about_pick(turn) and any(pick.stage in UNDECIDED for pick in turn.picks):
            return Intent.SUGGEST
    return _of_change(turn) if intent is Intent.CHANGE else intent


def _of_statement(turn: Turn, intent: Intent) -> Intent | None:
    """Tell what a line that asks for nothing is for: "I'm allergic to nuts", or "I only have 120 kr"."""
    said, parts = turn.sentence, _asks_for(turn) - {Part.MOODS}
    if said.asks_in_full or not parts:
        return None
    if _is_just_shown(turn, Needs.LIST):
        is_for_now = parts <= {Part.PRICE, Part.WHERE} and not _LASTING.search(said.text)
        return Intent.CHANGE if intent is Intent.PREFS and is_for_now else None
    is_limit = parts <= {Part.AVOIDED, Part.DIETS} and speaks_of_health_or_faith(said.text)
    return Intent.PREFS if is_limit and not said.marked(Tag.WANTED) else None


def _answers_day_vote(turn: Turn, intent: Intent) -> bool:
    """Tell whether a line with this intent only says which days suit: "I vote thursday", "none of those"."""
    if intent is Intent.FIND or TABLE[intent].needs is Needs.LIST:
        may_answer = _is_about_pick(turn) and _asks_for(turn) <= {Part.WHEN, Part.MOODS}
    else:
        is_unsure = intent in (Intent.MOVE, Intent.PICK) and intent is not turn.sentence.tagged.intent
        may_answer = is_unsure or intent in (Intent.VOTE, Intent.LEAVE)
    return may_answer and picks.tells_days(turn)


def _of_change(turn: Turn) -> Intent:
    """Return what a line such as "Sunday instead" changes: whatever was last spoken of."""
    said = turn.sentence
    if _corrects_stars(turn):
        return Intent.RATE
    if said.positions and not _asks_for(turn) and (meant := _repeated(turn)):
        return meant
    parts = _asks_for(turn) | ({Part.WHEN} if said.new_times else set())
    if turn.has_it and turn.last_intent and [_QUESTION_OF.get(part) for part in parts] == [turn.last_intent]:
        return turn.last_intent
    if said.new_times and parts == {Part.WHEN} and _is_about_pick(turn):
        return Intent.MOVE
    return Intent.FIND if parts and not turn.searched else Intent.CHANGE  # "without sushi" is then a request


def _with_no_pick(turn: Turn, intent: Intent) -> Intent:
    """Return what words for a pick come to where none is under way."""
    said = turn.sentence
    if intent is Intent.VOTE and turn.searched and said.points_to_list:
        return Intent.PICK
    if intent is Intent.VOTE and _corrects_stars(turn):
        return Intent.RATE
    if (
        intent is Intent.MOVE
        and said.new_times
        and (said.has_subject or (turn.place and said.points_to_place))
    ):
        return Intent.PICK
    if intent is Intent.MOVE and (turn.searched or turn.last_intent is Intent.ASK_HOURS):
        return _of_change(turn)
    if intent is Intent.VOTE and said.positions and turn.listed:  # "2 sounds good"
        return Intent.ABOUT
    return intent


def _counts_in_ballot(turn: Turn) -> bool:
    """Tell whether the line's only place is a number, which with a ballot in view is no rating."""
    said = turn.sentence
    stars, positions = said.rating()
    is_bare = stars is not None and not (
        positions or said.names or said.points_back or said.rating(plainly=True)[0]
    )
    return bool(turn.shows_ballot and said.positions and is_bare and not _corrects_stars(turn))


def _asks_of_list(turn: Turn) -> bool:
    """Tell whether a question has no one place, and so narrows a list: "which of these is open late"."""
    said = turn.sentence
    if not _is_just_shown(turn, Needs.LIST) or said.described or not _asks_for(turn) & set(_QUESTION_OF):
        return False
    if said.names or any(not span.value.is_bare for span in said.positions):
        return False
    return (
        said.states_a_need or said.points_to_list or not (turn.has_it or said.has_subject or said.points_back)
    )


def _of_entry(turn: Turn) -> Intent:
    """Return what a line asks that only points to an entry, as "2" and "the thai one" do."""
    return Intent.VOTE if turn.shows_ballot and not _corrects_stars(turn) else _repeated(turn) or Intent.ABOUT


def _repeated(turn: Turn) -> Intent | None:
    """Return their last intent, if it can be done again with another place. A want list goes either way."""
    said = turn.sentence
    chances = said.tagged.intents
    says_more = said.points_back or (Part.MOODS in turn.asked.parts and not said.carries_on)
    if turn.last_intent in (Intent.WANTS, Intent.UNSAVE) and says_more:
        return max(Intent.SAVE, Intent.UNSAVE, key=lambda intent: chances.get(intent, 0))
    return turn.last_intent if turn.last_intent in _ON_A_PLACE else None


def _weight(turn: Turn, intent: Intent) -> float:
    needs, said = TABLE[intent].needs, turn.sentence
    if intent is Intent.NOT_THAT and turn.shows_ballot:  # it is a veto, unless it chooses another: "not 2, 3"
        chooses = 0 < len(said.chosen(said.positions)) < len(said.positions)
        return _FITS_THREAD**2 if said.has_subject and not chooses else _OUT_OF_PLACE
    if not (is_at_hand(turn, needs) and _has_its_parts(turn, intent)):
        return _OUT_OF_PLACE
    if intent is Intent.FIND and said.compared_with and is_at_hand(turn, Needs.PLACE):
        return _FITS_THREAD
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
            return has_subject or bool(said.marked(Tag.REFUSED))
        case Intent.VOTE:
            return not said.positions or bool(said.chosen(said.positions))
        case Intent.INVITE:
            return bool(said.people or said.marked(Tag.PERSON))
    return True


def _is_just_shown(turn: Turn, needs: Needs) -> bool:
    if needs is Needs.PICK:
        replied = turn.heard.replied.messages if turn.heard.replied else ()
        return turn.last_intent in _ON_A_PICK or any(pick.message in replied for pick in turn.picks)
    counted_in = turn.listed if turn.sentence.positions else None
    shown = {
        Needs.LIST: turn.searched,
        Needs.PLACE: turn.place or (turn.topic if turn.has_it else counted_in),
    }.get(needs)
    return bool(shown and turn.request.now - shown.at < conversations.QUESTION_LASTS)


def _is_about_pick(turn: Turn) -> bool:
    return bool(turn.picks) and (_is_just_shown(turn, Needs.PICK) or turn.pick_is_newest)


def _corrects_stars(turn: Turn) -> bool:
    """Tell whether the line has stars, just after a rating."""
    is_after_rating = turn.last_intent is Intent.RATE and turn.has_it
    return bool(is_after_rating and not _asks_for(turn) - {Part.WHEN} and turn.sentence.rating()[0])


def _only_describes_entry(turn: Turn) -> bool:
    return bool(turn.listed and turn.sentence.described) and _asks_for(turn) == {Part.WANTED}


def _only_names_places(turn: Turn) -> bool:
    if turn.asked.names_restaurants:
        return _asks_for(turn) == {Part.WANTED}
    return bool(turn.sentence.names) and not _asks_for(turn)


def _asks_for(turn: Turn) -> set[Part]:
    """Return the parts of the line as a request. Words that are merely left over ask for nothing."""
    return {part for part in turn.asked.parts if part is not Part.MOODS or turn.asked.moods}
