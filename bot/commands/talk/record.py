"""Lines that ask about the record: favourites, visits, what was said, and want-to-try lists."""

from dataclasses import replace

from bot.commands import record
from bot.commands.talk.turns import Turn, with_subject
from bot.framework.card import Card
from core.language import question_cues as cues
from core.language import question_signs as signs
from core.language.question_follow_ups import amended, frame_of, stepped
from core.language.questions import about
from core.language.tagger import Intent, Tag
from core.question import Question, Sort, Subject
from core.services.record_query import PAGE

ASKED = {
    Intent.HISTORY: record.VISITS,
    Intent.TOP: record.TOP,
    Intent.SAID: Question(subject=Subject.TIPS, sort=Sort.LATEST, notes=True),
    Intent.WANTS: record.WANTS,
}
"""What each intent asks by itself."""

# What the tagger makes of a fragment, which it sees without the question before it.
_FRAGMENTS = {*ASKED, Intent.FIND, Intent.CHANGE, Intent.MORE, Intent.NOT_THAT, Intent.ABOUT, Intent.CHAT}
_FRAGMENTS |= {Intent.INVITE, Intent.SUGGEST, Intent.MOVE, Intent.VOTE, Intent.OPINION}
_UNSURE, _SOME_CHANCE = 0.5, 0.1


def is_asked(turn: Turn) -> bool:
    """Tell whether a line is on the record, by its grammar or by the question before it."""
    said, is_fragment = turn.sentence, _may_be_fragment(turn)
    if _before(turn) and not turn.picks and cues.WHO_CAME.search(said.text):
        return True
    is_of_those = _before(turn) and is_fragment and signs.THOSE.search(said.text)
    is_short = is_fragment and signs.lacks_its_place(said.text)
    looks_back = _before(turn) and not turn.picks and (signs.IN_THE_PAST.match(said.text) or is_short)
    has_friends = said.marked(Tag.PERSON) or cues.FRIENDS.search(said.text)
    asks_opinions = said.tagged.intent is Intent.ABOUT and has_friends
    return signs.asks_of_record(said) or _amends(turn) or bool(is_of_those or looks_back or asks_opinions)


async def ask(turn: Turn, intent: Intent) -> Card | None:
    request, line, before = turn.request, turn.heard.text, _before(turn)
    is_of_those = bool(turn.listed and signs.THOSE.search(line) and not turn.sentence.names)
    is_whole = any(cue.search(line) for cue in (cues.HAS_TRIED, cues.LISTS))
    if turn.topic and before and (_amends(turn) or (is_of_those and not is_whole)):
        turn.use(turn.topic)
        if not (question := stepped(before, line, PAGE[before.subject])):
            question = amended(
                before, await record.understood(request, line, frame_of(before), before.people)
            )
        return await request.run(record.shown(question))

    asked = record.TOP if is_of_those else ASKED[intent]
    if asked is record.WANTS:  # where grammar chose the record, the tagger's choice within it is a poor one
        is_meant = turn.sentence.tagged.intents.get(intent, 0) >= _SOME_CHANCE
        asked = replace(asked, people=(request.member,)) if is_meant else record.VISITS
    earlier = turn.use(turn.topic).question if turn.topic and cues.HE_OR_SHE.search(line) else None
    question = await record.understood(request, line, asked, earlier.people if earlier else ())
    if turn.listed and is_of_those:
        question = replace(question, among=tuple(turn.use(turn.listed).on_page.values()))
    elif not (question.places or question.sought) and _refers_back(turn, intent, question):
        if places := _last_answered(turn):
            return await request.run(record.shown(about(question, places)))
        return await with_subject(turn, lambda place: record.shown(about(question, [place])))
    return await request.run(record.shown(question))


def _before(turn: Turn) -> Question | None:
    return turn.topic.value.question if turn.topic else None


def _last_answered(turn: Turn) -> list[int]:
    """Return what "it" means after an answer from the record: the places that it named, or its first."""
    if not (turn.topic and (before := _before(turn))) or turn.has_it or turn.sentence.has_subject:
        return []
    if before.places:
        turn.use(turn.topic)
        return list(before.places)
    return [*turn.use(turn.listed).on_page.values()][:1] if turn.listed else []


def _amends(turn: Turn) -> bool:
    return bool(_before(turn) and _may_be_fragment(turn) and signs.only_amends(turn.sentence))


def _may_be_fragment(turn: Turn) -> bool:
    tagged = turn.sentence.tagged
    return tagged.intent in _FRAGMENTS or tagged.confidence < _UNSURE


def _refers_back(turn: Turn, intent: Intent, question: Question) -> bool:
    """Tell whether the line is about a place that it does not name: "there", "the second", or a link."""
    said = turn.sentence
    is_timed = intent is not Intent.SAID and question.sort is Sort.EARLIEST
    if turn.listed and not is_timed and any(not (p.value.is_bare or p.value.is_last) for p in said.positions):
        return True
    is_open = not (question.filters.parts or question.period or cues.OF_MANY.search(said.text))
    is_elliptic = intent is Intent.SAID or cues.WHO_CAME.search(said.text) or said.points_back
    is_elliptic = is_elliptic or signs.lacks_its_place(said.text)
    points = cues.THERE.search(said.text) and not (question.filters.parts or question.other_words)
    is_in_view = turn.has_it or ((before := _before(turn)) and (turn.listed or before.places))
    return bool(
        said.link or (is_in_view and (points or (is_elliptic and is_open and not question.other_words[1:])))
    )
