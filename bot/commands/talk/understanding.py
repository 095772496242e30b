"""The actions that act on a line of talk, or ask what it meant."""

from dataclasses import replace

from bot.commands import lists as list_actions
from bot.commands.talk.intents import TABLE, Needs
from bot.commands.talk.personal import is_secret
from bot.commands.talk.places import topic_of
from bot.commands.talk.readings import is_at_hand, weigh
from bot.commands.talk.turns import Heard, Turn, read_turn, remember_topic
from bot.framework.actions import NotForChannel, Request, action, decode
from bot.framework.card import ActionCall, Button, Card, in_rows
from bot.framework.confirming import dismiss
from bot.framework.memory import run_privately
from core.errors import DinecastError
from core.language.answers import label_meant
from core.language.tagger import Intent
from core.services import conversations
from core.services.conversations import Recalled

ENOUGH = 0.5  # the probability from which a line is acted on. Whatever saves or notifies still asks first
SURE = 0.8  # from which a line that may be for someone else is answered
_FOLLOWS_UP = 0.6  # from which the words after `recommend` are no new request
_WORTH_OFFERING = 0.15
_LISTS = {Intent.FIND, *(intent for intent, row in TABLE.items() if row.needs is Needs.LIST)}


@action("talk.understand", secret=True)
async def understand(request: Request, heard: Heard) -> Card | None:
    """Act on a line's likeliest intent, or offer the likely ones. A remark between friends gets no reply."""
    question = await conversations.open_question(request.context, request.member, request.channel.id)
    if answered := _answer_to(question, heard):
        return await (run_privately(request, answered[0]) if answered[1] else request.run(answered[0]))
    turn = await read_turn(request, heard)
    readings = weigh(turn)
    (intent, chance), *rest = readings.items()
    # Where the doubt is only about which list, it is quicker to show the likeliest than to ask.
    support = sum(readings.get(each, 0) for each in _LISTS) if intent in _LISTS else chance
    if not heard.addressed and not _is_for_bot(turn, intent, support):
        return None
    if intent is Intent.UNDO and question and "No" in question.value:  # it is not done yet
        return await request.run(decode(question.value["No"]))
    likely = [other for other, its in rest[:2] if its >= _WORTH_OFFERING]
    others = [other for other in likely if TABLE[other].label and is_at_hand(turn, TABLE[other].needs)]
    if support < ENOUGH and others:
        buttons = _offers(heard, [intent] * bool(TABLE[intent].label) + others)
        rows = in_rows([*buttons, Button("None of these", dismiss())], 2)
        return Card("I am not sure what you meant. Is it one of these?", rows=rows)
    card = await _handle(turn, intent)
    if card and others and intent is not Intent.THANKS:
        return replace(card, rows=[*card.rows, _offers(heard, others[:1], "Or: ")])
    return card


@action("talk.act_on", secret=True)
async def act_on(request: Request, heard: Heard, intent: Intent) -> Card | None:
    return await _handle(await read_turn(request, heard), intent)


@action("talk.follow_up_or_list", secret=True)
async def follow_up_or_list(request: Request, words: str, craving: bool = False) -> Card | None:
    """Take the words after `recommend` or `crave` for a follow-up to their own list, if they surely are."""
    afresh = list_actions.show_craving(words, 0) if craving else list_actions.show(words, 0)
    if not await conversations.has_list(request.context, request.member, request.channel.id):
        return await request.run(afresh)
    turn = await read_turn(request, Heard(words))
    intent, chance = next(iter(weigh(turn, is_request=True).items()))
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
        intent, chance = next(iter(weigh(turn).items()))
        word, needs, said = line.split()[0].lower(), TABLE[intent].needs, turn.sentence
        names_place = any(request.context.catalog.names.exact(name.value).places for name in said.names)
        if word in intent.split("_"):
            counts = turn.shows_ballot if intent is Intent.VOTE else needs is Needs.PLACE and turn.listed
            is_ours = names_place or bool(
                (said.positions and counts) or (needs is Needs.LIST and turn.searched)
            )
        else:
            is_ours = names_place and needs is Needs.PLACE and intent is not Intent.ABOUT and chance >= SURE
    except DinecastError:
        return None
    return await _handle(turn, intent) if is_ours else None


def _is_for_bot(turn: Turn, intent: Intent, chance: float) -> bool:
    """Tell whether a reply to a card, with no mention of the bot, asks something of it."""
    if turn.sentence.people and intent not in (Intent.INVITE, Intent.PICK):
        return False
    is_remark = intent is Intent.CHAT or turn.sentence.tagged.intent in (Intent.OPINION, None)
    enough = SURE if intent is Intent.THANKS else ENOUGH  # "nice one" may be for whoever asked
    return chance >= enough and not is_remark and is_at_hand(turn, TABLE[intent].needs)


async def _handle(turn: Turn, intent: Intent) -> Card | None:
    again = act_on(turn.heard, intent)
    if not turn.request.context.server and (intent is Intent.PICK or TABLE[intent].needs is Needs.PICK):
        raise DinecastError("A pick belongs to a server, so say that to me in its channel.")
    may_be_secret = TABLE[intent].private and not turn.request.private
    if may_be_secret and await is_secret(turn.request.context, turn.request.member, turn.sentence):
        raise NotForChannel(again)
    turn = replace(turn, again=again)
    await remember_topic(turn, topic_of(turn, intent))
    return await TABLE[intent].handle(turn)


def _offers(heard: Heard, intents: list[Intent], before: str = "") -> list[Button]:
    return [Button(before + TABLE[intent].label, act_on(heard, intent)) for intent in intents]


def _answer_to(question: Recalled[dict[str, str]] | None, heard: Heard) -> tuple[ActionCall, bool] | None:
    """Return the button that a typed "yes", "no" or "4" stands for, and whether its question was private."""
    if not (question and (label := label_meant(heard.text, question.value))):
        return None
    if heard.replied and question.value[label] not in heard.replied.calls and not question.private:
        return None
    return decode(question.value[label]), question.private
