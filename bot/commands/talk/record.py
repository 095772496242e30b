"""Lines that ask about the record: favourites, visits, what was said, and want-to-try lists."""

import re
from dataclasses import replace

from bot.commands import record
from bot.commands.talk.turns import Turn, with_subject
from bot.framework.card import Card
from core.language.questions import about
from core.language.tagger import Intent
from core.question import Question, Sort, Subject

_THERE = re.compile(
    r"(?<!\bis )(?<!\bare )\bthere\b(?!['’]s| is| are| any)|\b(?:to|like|rated?|is) it\b", re.I
)
_OF_MANY = re.compile(r"\b(?:where|which places?|all|places|tips (?:has|have|did))\b", re.IGNORECASE)
_ASKED = {
    Intent.TOP: record.TOP,
    Intent.HISTORY: record.VISITS,
    Intent.SAID: Question(subject=Subject.TIPS, sort=Sort.LATEST, notes=True),
    Intent.WANTS: record.WANTS,
}


async def ask(turn: Turn, intent: Intent) -> Card | None:
    asked = _ASKED[intent]
    if intent is Intent.WANTS:
        asked = replace(asked, people=(turn.request.member,))
    question = await record.understood(turn.request, turn.heard.text, asked)
    if not (question.places or question.sought) and _refers_back(turn, intent, question):
        return await with_subject(turn, lambda place: record.shown(about(question, [place])))
    return await turn.request.run(record.shown(question))


def _refers_back(turn: Turn, intent: Intent, question: Question) -> bool:
    """Tell whether the line is about a place that it does not name: "there", "the second", or a link."""
    said = turn.sentence
    is_timed = intent is not Intent.SAID and question.sort is Sort.EARLIEST
    if turn.listed and not is_timed and any(not (p.value.is_bare or p.value.is_last) for p in said.positions):
        return True
    is_open = not (question.filters.wanted or question.period or _OF_MANY.search(said.text))
    return bool(
        said.link or (turn.has_it and (_THERE.search(said.text) or (intent is Intent.SAID and is_open)))
    )
