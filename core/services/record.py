"""Answer a question from the record of a member and their friends."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from core.errors import DinecastError
from core.language.question_people import Names
from core.language.questions import about, parse_question
from core.question import Company, Question, Sort, Subject
from core.services import mentions
from core.services.app import ServerContext
from core.services.mentions import Mention, Mentions
from core.services.record_answers import Answer
from core.services.record_places import Fit, fit, has_words, named_by
from core.services.record_query import MOST_NAMED, Query
from core.services.requests import vocabulary_of
from core.store import friends, sharing
from core.store.record import Scope

_CLOSE = 0.3  # the cosine from which a note or a tip is quoted as a guess
_MOST_EMBEDDED = 20  # texts for one answer, at 2 ms each


async def read(
    context: ServerContext, line: str, asked: Question, member: int, names: Names, earlier: Sequence[int] = ()
) -> Question:
    def parse() -> Question:
        return parse_question(line, asked, member, names, vocabulary_of(context), context.app.now(), earlier)

    return await asyncio.to_thread(parse) if line.strip() else asked


async def answer(context: ServerContext, member: int, channel: int, question: Question, page: int) -> Answer:
    """Answer from what the member may see, or if the context is `for_channel`, from what the server may."""
    circle = [member, *sorted((await friends.of(context.db, member)).accepted)]
    lists = (*(question.wanted_by or ()), *question.not_wanted_by)
    if {*question.people, *(question.not_been or ()), *lists}.difference(circle):
        raise DinecastError("You can see an accepted friend's record. Ask them with /friend add.")
    sharers = await sharing.sharers(context.db, context.server) if context.server else set()
    hidden = [who for who in circle if who not in sharers and (who != member or not context.own_private)]
    scope = Scope(
        reader=member,
        server=context.server,
        channel=channel,
        private=not context.for_channel,
        visible=circle,
        unshared=hidden if context.for_channel else (),
        people=circle,
    )
    texts = await mentions.of_member(context, member) if has_words(question) else Mentions()
    fitting = await _fit(context, question, texts)
    question, fitting = await _with_names(context, question, scope, hidden, fitting)
    found = nearest = await Query(context, question, scope, hidden, fitting).answer(page)
    while not nearest.count and (wider := _wider(nearest.question, fitting)):
        nearest = await Query(context, wider, scope, hidden, fitting).answer(page)
    found = replace(nearest, instead_of=question) if nearest.count and not found.count else found
    if fitting and fitting.left_out and not (fitting.mentioned or question.places or page):
        theirs = [text for text in texts if (text.writer or member) in found.people]
        return replace(found, closest=await asyncio.to_thread(_closest, context, fitting, theirs))
    return found


async def _fit(context: ServerContext, question: Question, texts: Mentions) -> Fit | None:
    """Find the places that the question is about. None stands for all."""
    if question.places:
        return Fit(set(), left_out=(*question.sought, *question.other_words))
    if not (has_words(question) or question.filters.parts or question.among):
        return None
    return await asyncio.to_thread(fit, context.catalog, question, texts)


async def _with_names(
    context: ServerContext, question: Question, circle: Scope, hidden: list[int], fitting: Fit | None
) -> tuple[Question, Fit | None]:
    """Take words that no note or tip has for part of a name, if the record has a place of that name."""
    words = [*question.sought, *fitting.left_out] if fitting and not fitting.mentioned else []
    named = named_by(context.catalog, list(dict.fromkeys(words)))
    known = await Query(context, Question(), circle, hidden, None).on_record(named) if named else []
    most = max((len(named[place]) for place in known), default=0)
    meant = [place for place in known if len(named[place]) == most]
    if not (question.places or 0 < len({context.any_place(place).name for place in meant}) <= MOST_NAMED):
        return question, fitting
    unknown = tuple(word for word in question.sought if not any(word in named[place] for place in meant))
    question = replace(about(question, [*question.places, *meant]), sought=(), other_words=())
    return question, Fit(set(map(context.catalog.redirect, question.places)), left_out=unknown)


def _closest(context: ServerContext, fitting: Fit, texts: Sequence[Mention]) -> Mention | None:
    """Find which of the latest notes, and then tips, is closest in meaning to the words that none has."""
    by_words: dict[str, Mention] = {}
    for text in sorted(texts, key=lambda text: text.writer is not None):
        if text.place in fitting.listed:
            by_words.setdefault(text.words, text)
    latest = list(by_words)[:_MOST_EMBEDDED]
    words = context.app.language.closest_of_own(" ".join(fitting.left_out), latest, _CLOSE)
    return by_words[words] if words else None


def _wider(question: Question, fitting: Fit | None) -> Question | None:
    """Return the nearest question that may have an answer: any meal for an outing, most people for all."""
    if question.everyone and (question.subject is Subject.WANTS or not question.people):
        sort = Sort.SHARED if question.subject is Subject.PLACES else question.sort
        return replace(question, everyone=False, sort=sort)
    if question.company is Company.OUTINGS and question.not_been is None and not question.with_whom:
        return replace(question, company=Company.ANY, everyone=False)
    if question.times and fitting and fitting.mentioned:  # "ordered twice" may be of the dish
        return replace(question, times=None)
    if question.subject in (Subject.VISITS, Subject.TIPS) and fitting and fitting.mentioned:
        return replace(question, subject=Subject.PLACES, sort=Sort.BEST)  # as where only a tip has the words
    return None
