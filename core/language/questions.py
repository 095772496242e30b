"""Read a question on the record, such as "which thai places has ben been to that I haven't?".

Names, people, a period and the cues below each claim their words in turn. What is left is a request, which
`parse_request` reads, and what that leaves is kept to be looked for in notes and tips.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import reduce
from typing import Any, TypeVar

from core.diner import LIKED
from core.errors import DinecastError
from core.filters import Part
from core.language import question_cues as cues
from core.language.lexicon import content_words, find_entries, look_up, runs_in, words_in
from core.language.patterns import Span, leftmost_longest
from core.language.periods import find_period
from core.language.question_figures import FIGURES
from core.language.question_people import FRIENDS, US, Names, find_people, first_name
from core.language.question_rest import blanked, read_rest
from core.language.sentences import Sentence, read_sentence
from core.language.spelling import corrected
from core.language.stance import phrase_of
from core.language.tagger import Tag
from core.language.vocabulary import Vocabulary
from core.places.confidence import Confidence
from core.places.spelling import fold
from core.question import Company, Period, Question, Sort, Subject
from core.text.listing_index import named

T = TypeVar("T")

_KEPT_FOR_PLACES = ("subject", "sort", "period", "with_asker", "notes", "sought", "other_words")
_A_WHILE = timedelta(days=30)
_SURE_PERSON = 0.7  # the tagger's chance, from which a name that is no friend's is refused


def parse_question(
    line: str,
    asked: Question,
    asker: int,
    names: Names,
    vocabulary: Vocabulary,
    now: datetime,
    earlier: Sequence[int] = (),
) -> Question:
    """Read a line. Where it is silent, `asked` stands: what its command or intent asks by itself.

    `earlier` are the people of the last question.
    """
    line, slips = _corrected(cues.in_full(line), names, vocabulary)
    sentence = read_sentence(line, vocabulary)
    people = find_people(line, sentence, asker, names, earlier)
    found = _QuestionReader(sentence, asked, asker, vocabulary, now).read(people)
    return replace(found, filters=replace(found.filters, guesses=(*slips, *found.filters.guesses)))


def about(question: Question, places: Sequence[int]) -> Question:
    """Put a question to named places. Their answer holds all that there is, so it needs no other filter."""
    kept = {name: getattr(question, name) for name in _KEPT_FOR_PLACES}
    people = question.people if question.not_been is None or question.places else ()
    return Question(places=tuple(places), people=people, **kept)


@dataclass
class _Roles:
    """What a line says of each person in it."""

    been: list[int] = field(default_factory=list)
    absent: list[int] = field(default_factory=list)
    owners: list[int] = field(default_factory=list)  # of the want-to-try lists that are meant
    not_owners: list[int] = field(default_factory=list)


class _QuestionReader:
    def __init__(
        self, sentence: Sentence, asked: Question, asker: int, vocabulary: Vocabulary, now: datetime
    ) -> None:
        self._sentence, self._text, self._foods = sentence, sentence.text, find_entries(sentence.text)
        self._asked, self._asker, self._vocabulary = asked, asker, vocabulary
        self._catalog, self._now = vocabulary.catalog, now.astimezone(vocabulary.catalog.zone)
        self._claimed: list[Span[object]] = []
        self._exact: list[Span[object]] = []  # the names and figures, in which no cue is looked for
        self._figures: dict[str, Span[object]] = {}  # by the field of the question that each gives
        self._question = asked

    def read(self, people: list[Span[int]]) -> Question:
        self._cue(cues.ASIDE)
        self._read_places(people := list(filter(self._is_free, people)))
        people = list(filter(self._is_free, people))
        self._read_figures()
        self._exact = list(self._claimed)
        self._cue(cues.FILLER)
        lists = self._cue(cues.LISTS)
        roles = self._roles(people, lists)
        self._claimed += people
        self._read_subject(roles, bool(lists))
        self._read_people(roles)
        self._read_request()
        question = self._question
        return about(question, question.places) if question.places else question

    def _read_places(self, people: Sequence[Span[int]]) -> None:
        said, places, sought = self._sentence, list[int](), list[str]()
        is_one_name = self._catalog.names.exact(self._text).places and not look_up(self._text)
        whole = [Span(0, len(self._text), self._text)] if is_one_name else []
        cued = [  # such as "mother", which is a name only where one is due
            run
            for run in runs_in(self._text)
            if cues.BEFORE_NAME.search(self._text, 0, run.start)
            and not look_up(run.value)
            and (self._catalog.names.exact(run.value).places or self._vocabulary.is_in_a_name(run.value))
        ]
        for name in leftmost_longest([*whole, *said.names, *cued]):
            if any(_holds(span, name) for span in people):
                continue
            if cues.BEFORE_SPOT.search(self._text, 0, name.start) or _is_plain(name.value):
                continue
            match = self._catalog.names.find(name.value)
            is_one = len({fold(place.name) for place in match.places}) == 1  # else the record says which
            if match.confidence >= (Confidence.LIKELY if is_one else Confidence.SURE):
                places += [place.id for place in match.places]
            elif self._catalog.landmarks.exact(name.value) or any(map(name.overlaps, people)):
                continue
            else:
                words = content_words(name.value)
                sought.append(name.value[words[0].start : words[-1].end])
            self._claimed.append(name)
        self._set(places=tuple(dict.fromkeys(places)), sought=tuple(sought))
        strangers = [
            s for s in said.tagged.spans if s.value is Tag.PERSON and not any(map(s.overlaps, people))
        ]
        for span in filter(self._is_free, strangers):
            if said.tagged.chance(span) >= _SURE_PERSON and not _is_plain(typed := self._typed(span)):
                raise DinecastError(
                    f'I know no friend of yours called "{typed[:40]}". I can tell you only of your own '
                    "friends: mention one, or ask them with /friend add."
                )

    def _read_figures(self) -> None:
        for name, find in {"period": self._find_period, **FIGURES}.items():
            if found := find(self._unclaimed()):
                self._claimed.append(found)
                self._figures[name] = found
                self._set(**{name: found.value})

    def _find_period(self, unread: str) -> Span[Period] | None:
        centre = self._catalog.centre
        text = reduce(blanked, (food for food in self._foods if " " in self._typed(food)), unread)
        found = find_period(text, self._now.date(), south=bool(centre and centre[0] < 0))
        if not found:
            return None
        clause = phrase_of(self._text, found).value
        is_past = cues.PAST.search(clause) or (
            self._asked.subject is Subject.VISITS and not cues.ASKING.search(self._text)
        )
        return found if is_past or not cues.MAY_BE_AHEAD.fullmatch(self._typed(found)) else None

    def _roles(self, people: Sequence[Span[int]], lists: Span[None] | None) -> _Roles:
        roles, has_tried = _Roles(), bool(cues.HAS_TRIED.search(self._text))
        only_lists = (lists or self._asked.subject is Subject.WANTS) and not has_tried
        groups, asking = self._groups(people), cues.ASKING.search(self._text)
        clause = Span(*asking.span(), None) if asking else Span(0, len(self._text), None)
        for group in groups:
            is_remark = group.value == [self._asker] and not clause.overlaps(group)  # "I'm hungry, where did"
            if is_remark and any(map(clause.overlaps, groups)) and not self._is_negated(group):
                continue
            owns = only_lists or (lists and cues.BEFORE_LIST.fullmatch(self._text, group.end, lists.start))
            if self._is_negated(group):
                role = roles.not_owners if owns and group.value != [US] else roles.absent
            else:
                role = roles.owners if owns else roles.been
            role += group.value
            if role is roles.been and _named(role) and cues.ONLY.search(self._text, 0, group.start):
                roles.absent.append(FRIENDS)
        if (lists or self._asked.subject is Subject.WANTS) and not roles.owners:
            roles.owners, roles.been = roles.been, []
        return roles

    def _read_subject(self, roles: _Roles, lists: bool) -> None:
        """Tell what the lines of the answer are, in what order, and whether only outings count."""
        asked, question = self._asked, self._question
        subject, sort = self._first_cue(cues.SUBJECTS), self._first_cue(cues.SORTS)
        company = self._first_cue(cues.COMPANY)
        notes = asked.notes or bool(cues.SAYS.search(self._text))
        if not sort and question.heads:
            sort = Sort.SHARED
        elif not sort and (question.times or question.stars):
            sort = Sort.WORST if question.stars and question.stars[1] <= 3 else Sort.BEST
            sort = Sort.MOST if question.times else sort
        is_dated = sort in (Sort.LATEST, Sort.EARLIEST) or bool(cues.ONE_MEAL.search(self._text))
        in_time = Sort.EARLIEST if sort is Sort.EARLIEST else Sort.LATEST
        is_distinct = bool(cues.DISTINCT.search(self._text))
        is_told = (
            cues.TOLD.search(self._text) and self._asker not in roles.been and not (sort and not is_dated)
        )

        if (lists or asked.subject is Subject.WANTS) and not roles.been:
            subject, sort, company = (
                Subject.WANTS,
                Sort.EARLIEST if sort is Sort.EARLIEST else Sort.SHARED,
                None,
            )
        elif subject in (Subject.PEOPLE, Subject.CUISINES):
            sort = sort if sort and not is_dated else Sort.MOST
            sort = Sort.SHARED if sort is Sort.MOST and is_distinct else sort
        elif subject or is_told:
            subject, sort = Subject.TIPS, in_time
        elif question.times or question.heads or (sort and not is_dated):
            subject = Subject.PLACES
        elif is_dated or (company and asked.subject is not Subject.PLACES) or (company and roles.absent):
            subject, sort = Subject.VISITS, in_time
        elif roles.absent or roles.owners:
            subject, sort = Subject.PLACES, Sort.BEST
        elif asked.subject is Subject.VISITS and is_distinct and not (question.period or notes):
            subject = Subject.PLACES
        elif asked.subject is Subject.TIPS and (question.period or roles.been == [self._asker]):
            subject = Subject.VISITS
        subject = subject or asked.subject
        is_shared = roles.been == [US] or len(set(roles.been)) > 1
        is_any = cues.ANYONE.search(self._text) or (self._foods and not (is_dated or question.period))
        if subject is Subject.VISITS and is_shared and not (company or is_any):
            company = Company.OUTINGS  # "where did we go?"
        self._set(subject=subject, sort=sort or asked.sort, company=company or Company.ANY, notes=notes)

    def _read_people(self, roles: _Roles) -> None:
        question, asker = self._question, self._asker
        is_outing, is_list = question.company is Company.OUTINGS, question.subject is Subject.WANTS
        whose = roles.owners if is_list else roles.been
        if question.places:  # their answer says who has been, who has not, and who wants to
            whose = [*roles.been, *roles.absent, *roles.owners, *roles.not_owners]
        named = _named(whose)
        if (FRIENDS in whose and named == (asker,)) or (question.places and US in whose):
            named, whose = (), [US]
        elif question.subject is Subject.PEOPLE and is_outing and len(named) == 1:  # "who do I eat with?"
            self._set(with_whom=named)
            whose, named = [FRIENDS if asker in named else US], ()
        elif named and ((is_outing and cues.WE_WITH.search(self._text)) or cues.WE_BOTH.search(self._text)):
            named = _named([*named, asker])
        is_joined = len(named) > 1 and not cues.EITHER.search(self._text)
        everyone = bool(self._cue(cues.EVERYONE)) and (len(named) != 1 or not whose)
        everyone |= is_joined and question.subject in (Subject.PLACES, Subject.VISITS)
        if whose or everyone or (roles.absent and not is_list) or roles.not_owners:
            self._set(people=named, with_asker=FRIENDS not in whose)
        self._set(everyone=everyone, not_wanted_by=_named(roles.not_owners))
        if everyone and question.sort is Sort.BEST and cues.LIKES.search(self._text):
            self._set(stars=question.stars or (LIKED, 5))
        if roles.owners and not is_list:
            self._set(wanted_by=_named(roles.owners))
        if roles.absent:
            self._set(not_been=_named(roles.absent))
        self._read_when_absent(roles)

    def _read_when_absent(self, roles: _Roles) -> None:
        """Read "where haven't I been since May?" and "new places in May", which date an absence."""
        question, period = self._question, self._question.period
        if roles.absent and not roles.been and question.subject is Subject.PLACES:
            lately = self._cue(cues.A_WHILE) and Period(self._now.date() - _A_WHILE)
            if during := period or lately:
                self._set(people=question.not_been, not_been_in=during, period=Period(), times=None)
            elif question.times and question.times[0] > 1:  # "never been back"
                self._set(people=question.not_been, not_been=None, times=(1, question.times[0] - 1))
        elif period.first and not roles.absent and self._cue(cues.NEW):
            before = Period(last=period.first - timedelta(1))
            self._set(
                subject=Subject.PLACES, company=Company.ANY, not_been=question.people, not_been_in=before
            )

    def _groups(self, people: Sequence[Span[int]]) -> list[Span[list[int]]]:
        """Join the people who are named in one breath: "ben, cho and I"."""
        groups: list[Span[list[int]]] = []
        for span in people:
            if groups and cues.AND.fullmatch(self._text, groups[-1].end, span.start):
                is_clause = cues.HAS_NOT.match(self._text, span.end) and len(people) == 2
                if not is_clause:  # as in "ben has been to and I have not"
                    groups[-1] = Span(groups[-1].start, span.end, [*groups[-1].value, span.value])
                    continue
            groups.append(Span(span.start, span.end, [span.value]))
        return groups

    def _is_negated(self, group: Span[object]) -> bool:
        before = cues.NOT_BEFORE.search(self._text, 0, group.start)
        for found in (cues.HAS_NOT.match(self._text, group.end), before):
            if found and not cues.SORTS[Sort.WORST].match(self._text, found.start()):
                self._claimed.append(Span(*found.span(), None))
                return True
        return bool(cues.NOBODY.match(self._text, group.start))

    def _read_request(self) -> None:
        rest = read_rest(self._sentence, self._unclaimed(), self._vocabulary, self._now)
        question, filters = self._question, rest.filters
        if (question.period or question.subject is Subject.VISITS) and not cues.OPEN.search(self._text):
            filters = filters.without(Part.WHEN)
        if question.subject in (Subject.WANTS, Subject.TIPS):  # which have no stars, and a list no dates
            unused = ("stars", "times", "heads" if question.subject is Subject.TIPS else "period")
            typed = [self._typed(span) for name, span in self._figures.items() if name in unused]
            filters = replace(filters, left_out=(*filters.left_out, *typed))
            self._set(**{name: getattr(Question(), name) for name in unused})
        self._set(filters=filters, sought=(*question.sought, *rest.sought), other_words=rest.other_words)

    def _cue(self, pattern: re.Pattern[str]) -> Span[None] | None:
        """Claim every match that is no part of a name, a period or a longer food, and return the first."""
        matches = (Span(*match.span(), None) for match in pattern.finditer(self._text))
        wholes = [*self._exact, *(food for food in self._foods if " " in self._typed(food))]
        found = [span for span in matches if not any(_holds(whole, span) for whole in wholes)]
        self._claimed += found
        return next(iter(found), None)

    def _first_cue(self, patterns: Mapping[T, re.Pattern[str]]) -> T | None:
        return next(iter([meaning for meaning, pattern in patterns.items() if self._cue(pattern)]), None)

    def _set(self, **fields: Any) -> None:
        self._question = replace(self._question, **fields)

    def _is_free(self, span: Span[object]) -> bool:
        return not any(map(span.overlaps, self._claimed))

    def _unclaimed(self) -> str:
        return reduce(blanked, self._claimed, self._text)

    def _typed(self, span: Span[object]) -> str:
        return self._text[span.start : span.end]


def _named(people: Iterable[int]) -> tuple[int, ...]:
    return tuple(who for who in dict.fromkeys(people) if who > 0)


def _holds(whole: Span[object], part: Span[object]) -> bool:
    return whole.start <= part.start and part.end <= whole.end


def _is_plain(words: str) -> bool:
    return all(word.value in cues.PLAIN_WORDS for word in content_words(words))


def _corrected(line: str, names: Names, vocabulary: Vocabulary) -> tuple[str, list[tuple[str, str]]]:
    """Correct the slips in friends' names and in the words of such questions, and list them."""
    among = [*(first_name(name) for called in names.values() for name in called), *cues.KEY_WORDS]
    slips = []
    for word in reversed(words_in(line)):
        is_known = vocabulary.is_everyday(word.value) or named(vocabulary.catalog.places, word.value).any()
        if not (is_known or word.value.removesuffix("s") in among) and (
            meant := corrected(word.value, among)
        ):
            slips.append((line[word.start : word.end], meant))
            line = line[: word.start] + meant + line[word.end :]
    return line, slips
