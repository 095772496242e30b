"""The table from each intent to its handler, and choosing the intent of a line."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial

from bot.commands import lists as list_actions
from bot.commands.help import show_help
from bot.commands.place_lookup import ballot_of
from bot.commands.talk import lists, personal, picks, places
from bot.commands.talk.turns import Heard, Turn, read_turn
from bot.framework.actions import NotForChannel, Request, action, decode
from bot.framework.card import ActionCall, Button, Card, in_rows
from bot.framework.confirming import dismiss
from bot.framework.memory import run_privately
from core.errors import DinecastError
from core.language.answers import label_meant
from core.language.lexicon import look_up
from core.language.positions import read_position
from core.language.requests import KEYS
from core.language.tagger import Intent
from core.services import conversations

ENOUGH = 0.5  # the probability from which a line is acted on. Whatever saves or notifies still asks first
SURE = 0.8  # from which no other reading is offered
_FOLLOWS_UP = 0.6  # from which the words after `recommend` are no new request
_WORTH_OFFERING = 0.15
_OUT_OF_PLACE = 0.15  # what is left of an intent's odds when the thing that it needs is missing

_JUST_SHOWN = 2  # what they are multiplied by when it has just been shown
_REQUEST_KEY = re.compile(rf"\b(?:{'|'.join(KEYS)}|by):\S")


class Needs(Enum):
    NOTHING = auto()
    LIST = auto()
    PLACE = auto()
    PICK = auto()


@dataclass(frozen=True)
class Row:
    label: str
    """For the button that offers this reading. An intent with none is never offered."""
    handle: Callable[[Turn], Awaitable[Card | None]]
    needs: Needs = Needs.NOTHING
    private: bool = False
    """The line is as private as the command would be: it is deleted, and answered behind Show."""


async def _help(turn: Turn) -> Card | None:
    return await turn.request.run(show_help(None))


async def _thanks(turn: Turn) -> Card:
    return Card("Any time.")


async def _chat(turn: Turn) -> Card:
    buttons = [Button("Where to eat", list_actions.show("", 0)), Button("What I can do", show_help(None))]
    return Card("Hello! I only know about eating out.", rows=[buttons])


TABLE = {
    Intent.FIND: Row("Find places", lists.find),
    Intent.CHANGE: Row("Change my list", lists.change, Needs.LIST),
    Intent.CHEAPER: Row("Cheaper places", lists.cheaper, Needs.LIST),
    Intent.FANCIER: Row("Fancier places", lists.fancier, Needs.LIST),
    Intent.CLOSER: Row("Closer places", lists.closer, Needs.LIST),
    Intent.MORE: Row("More places", lists.more, Needs.LIST),
    Intent.NOT_THAT: Row("Drop it from my list", lists.not_that, Needs.LIST),
    Intent.ABOUT: Row("About the place", places.about, Needs.PLACE),
    Intent.ASK_HOURS: Row("Its hours", partial(places.ask, intent=Intent.ASK_HOURS), Needs.PLACE),
    Intent.ASK_WHERE: Row("Where it is", partial(places.ask, intent=Intent.ASK_WHERE), Needs.PLACE),
    Intent.ASK_PRICE: Row("Its prices", partial(places.ask, intent=Intent.ASK_PRICE), Needs.PLACE),
    Intent.ASK_DIET: Row("Its diets", partial(places.ask, intent=Intent.ASK_DIET), Needs.PLACE),
    Intent.ASK_CONTACT: Row(
        "Its phone and site", partial(places.ask, intent=Intent.ASK_CONTACT), Needs.PLACE
    ),
    Intent.RATE: Row("Rate it", places.rate, Needs.PLACE),
    Intent.SAVE: Row("Save it to try", places.save, Needs.PLACE),
    Intent.UNSAVE: Row("Unsave it", places.unsave, Needs.PLACE),
    Intent.REVIEW: Row("Write my review", places.review, Needs.PLACE),
    Intent.SAID: Row("Friends' ratings of it", places.said, Needs.PLACE),
    Intent.TIP: Row("", places.tip, Needs.PLACE),
    Intent.BLOCK: Row("Never suggest it", personal.block, private=True),
    Intent.PREFS: Row("Remember that about me", personal.prefs, private=True),
    Intent.TOP: Row("Our favourites", personal.top),
    Intent.HISTORY: Row("Where I have been", personal.history),
    Intent.WANTS: Row("My want-to-try list", personal.want_list),
    Intent.UNDO: Row("Undo my last change", personal.undo),
    Intent.PICK: Row("Start a pick", picks.start),
    Intent.JOIN: Row("Join the meal", picks.join, Needs.PICK),
    Intent.LEAVE: Row("Leave the meal", picks.leave, Needs.PICK),
    Intent.VOTE: Row("Vote", picks.vote, Needs.PICK),
    Intent.SUGGEST: Row("Put it on the ballot", picks.suggest, Needs.PICK),
    Intent.INVITE: Row("Invite them", picks.invite, Needs.PICK),
    Intent.MOVE: Row("Move the meal", picks.move, Needs.PICK),
    Intent.CANCEL: Row("Call off the meal", picks.cancel, Needs.PICK),
    Intent.BOOKED: Row("", picks.booked, Needs.PICK),
    Intent.PICK_STATUS: Row("How the pick stands", picks.how_it_stands, Needs.PICK),
    Intent.HELP: Row("What I can do", _help),
    Intent.THANKS: Row("", _thanks),
    Intent.CHAT: Row("", _chat),
}
_LISTS = {Intent.FIND, *(intent for intent, row in TABLE.items() if row.needs is Needs.LIST)}


@action("talk.understand", secret=True)
async def understand(request: Request, heard: Heard) -> Card | None:
    """Act on a line's likeliest intent, or offer the likely ones. A remark between friends gets no reply."""
    if answered := await _answer_to_question(request, heard):
        return await (run_privately(request, answered[0]) if answered[1] else request.run(answered[0]))
    turn = await read_turn(request, heard)
    readings = _readings(turn)
    (intent, chance), *rest = readings.items()
    # Where the doubt is only about which list, it is quicker to show the likeliest than to ask.
    support = sum(readings.get(each, 0) for each in _LISTS) if intent in _LISTS else chance
    if not heard.addressed and not _is_for_bot(turn, intent, support):
        return None
    others = [other for other, its in rest[:2] if its >= _WORTH_OFFERING and TABLE[other].label]
    if support < ENOUGH and others:
        buttons = _offers(heard, [intent] * bool(TABLE[intent].label) + others)
        rows = in_rows([*buttons, Button("None of these", dismiss())], 2)
        return Card("I am not sure what you meant. Is it one of these?", rows=rows)
    card = await _handle(turn, intent)
    if card and chance < SURE and others and TABLE[intent].label:
        return replace(card, rows=[*card.rows, _offers(heard, others[:1], "Or: ")])
    return card


@action("talk.act_on", secret=True)
async def act_on(request: Request, heard: Heard, intent: Intent) -> Card | None:
    return await _handle(await read_turn(request, heard), intent)


@action("talk.follow_up_or_list", secret=True)
async def follow_up_or_list(request: Request, words: str, craving: bool = False) -> Card | None:
    """Take the words after `recommend` or `crave` for a follow-up, if they surely are one."""
    afresh = list_actions.show_craving(words, 0) if craving else list_actions.show(words, 0)
    if not await conversations.last_list(request.context, request.member, request.channel.id):
        return await request.run(afresh)
    turn = await read_turn(request, Heard(words))
    intent, chance = next(iter(_readings(turn).items()))
    needs = TABLE[intent].needs
    refers_back = needs is Needs.LIST or (needs is Needs.PLACE and turn.sentence.positions)
    if turn.searched and refers_back and chance >= _FOLLOWS_UP:
        return await _handle(turn, intent)
    return await request.run(afresh)


@action("talk.near_miss", secret=True)
async def near_miss(request: Request, line: str) -> Card | None:
    """Answer an unknown command, such as `!save Noma`, only if it surely is about something of this bot's."""
    try:
        turn = await read_turn(request, Heard(line))
        intent, chance = next(iter(_readings(turn).items()))
        word, needs, said = line.split()[0].lower(), TABLE[intent].needs, turn.sentence
        names_place = any(request.context.catalog.names.exact(name.value).places for name in said.names)
        if word in intent.split("_"):
            is_ours = names_place or (_is_at_hand(turn, needs) and needs in (Needs.LIST, Needs.PICK))
            is_ours |= bool(needs is Needs.PLACE and said.positions and turn.listed)
        else:
            is_ours = names_place and needs is Needs.PLACE and intent is not Intent.ABOUT and chance >= SURE
    except DinecastError:
        return None
    return await _handle(turn, intent) if is_ours else None


def _readings(turn: Turn) -> dict[Intent, float]:
    """Return each intent's probability, the likeliest first, given what there is to refer to."""
    if exact := _exact_intent(turn):
        return {exact: 1}
    chances = {intent: chance for intent, chance in turn.sentence.tagged.intents.items() if intent in TABLE}
    if not chances:
        return {Intent.FIND: 1}
    if not turn.searched:  # "without sushi" is then a request
        chances[Intent.FIND] += chances.pop(Intent.CHANGE)
    odds = {intent: chance * _weight(turn, TABLE[intent].needs) for intent, chance in chances.items()}
    total = sum(odds.values())
    return {intent: odds[intent] / total for intent in sorted(odds, key=lambda intent: -odds[intent])}


def _weight(turn: Turn, needs: Needs) -> float:
    """Weigh an intent by whether the thing that it needs is missing, at hand, or has just been shown."""
    if not _is_at_hand(turn, needs):
        return _OUT_OF_PLACE
    replied = turn.heard.replied
    shown = {Needs.LIST: turn.searched, Needs.PLACE: turn.place}.get(needs)
    is_fresh = shown and turn.request.now - shown.at < conversations.QUESTION_LASTS
    is_card = needs is Needs.PICK and replied and any(pick.message in replied.messages for pick in turn.picks)
    return _JUST_SHOWN if is_fresh or is_card else 1


def _exact_intent(turn: Turn) -> Intent | None:
    """Tell the intent of a line that has a request's key, or is only a position, a name or an intent."""
    words = re.sub(r"[\s?!.]+$", "", turn.heard.text)
    if words.lower() in TABLE:
        return Intent(words.lower())
    if _REQUEST_KEY.search(words):
        return Intent.FIND
    if read_position(words) and turn.listed:
        is_ballot = any(turn.listed.value == ballot_of(pick) for pick in turn.picks)
        return Intent.VOTE if is_ballot else Intent.ABOUT
    is_name = any(name.value == words for name in turn.sentence.names) and not look_up(words)
    return Intent.ABOUT if is_name and turn.request.context.catalog.names.exact(words).places else None


def _is_at_hand(turn: Turn, needs: Needs) -> bool:
    said = turn.sentence
    return {
        Needs.NOTHING: True,
        Needs.LIST: bool(turn.searched),
        Needs.PLACE: bool(said.names or said.everyday_names or said.link or turn.place or turn.listed),
        Needs.PICK: bool(turn.picks),
    }[needs]


def _is_for_bot(turn: Turn, intent: Intent, chance: float) -> bool:
    """Tell whether a reply to a card, with no mention of the bot, asks something of it."""
    if turn.sentence.people and intent not in (Intent.INVITE, Intent.PICK):
        return False
    is_remark = intent is Intent.CHAT or turn.sentence.tagged.intent in (Intent.OPINION, None)
    enough = SURE if intent is Intent.THANKS else ENOUGH  # "nice one" may be for whoever asked
    return chance >= enough and not is_remark and _is_at_hand(turn, TABLE[intent].needs)


async def _handle(turn: Turn, intent: Intent) -> Card | None:
    again = act_on(turn.heard, intent)
    if not turn.request.context.server and (intent is Intent.PICK or TABLE[intent].needs is Needs.PICK):
        raise DinecastError("A pick belongs to a server, so say that to me in its channel.")
    if TABLE[intent].private and not turn.request.private:
        raise NotForChannel(again)
    return await TABLE[intent].handle(replace(turn, again=again))


def _offers(heard: Heard, intents: list[Intent], before: str = "") -> list[Button]:
    return [Button(before + TABLE[intent].label, act_on(heard, intent)) for intent in intents]


async def _answer_to_question(request: Request, heard: Heard) -> tuple[ActionCall, bool] | None:
    """Return the button that a typed "yes", "no" or "4" stands for, and whether its question was private."""
    question = await conversations.open_question(request.context, request.member, request.channel.id)
    if not (question and (label := label_meant(heard.text, question.value))):
        return None
    if heard.replied and question.value[label] not in heard.replied.calls and not question.private:
        return None
    return decode(question.value[label]), question.private
