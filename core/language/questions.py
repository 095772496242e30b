"""Read a question on the record, such as "which thai places has ben been to that I haven't?".

Names, people, a period and the cues below each claim their words in turn. What is left is a request, which
`parse_request` reads, and what that leaves is kept to be looked for in notes and tips.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import reduce
from typing import Any, TypeVar

from core.diner import LIKED
from core.errors import DinecastError
from core.filters import Filters, Part
from core.language import question_cues as cues
from core.language.entities import Vocabulary
from core.language.lexicon import content_words, find_entries, look_up, runs_in, words_in
from core.language.patterns import Span, leftmost_longest
from core.language.periods import find_period
from core.language.requests import parse_request
from core.language.sentences import MENTION, Sentence, read_sentence
from core.language.tagger import Tag
from core.language.time_words import NUMBERS
from core.places.confidence import Confidence
from core.places.landmarks import LandmarkKind
from core.places.spelling import fold
from core.question import Company, Period, Question, Sort, Subject
from core.text.stop_words import STOP_WORDS

Names = Mapping[int, Collection[str]]
"""What the asker and each of their friends are called."""

T = TypeVar("T")

_US, _FRIENDS = -1, -2  # stand for a group among members' ids
_GAP = "\0"  # stands for each character that has been read
_A_WHILE = timedelta(days=30)
_NEAR_KM, _NEAR_TOWN_KM = 1.0, 10.0  # since the record is counted, "near" needs an edge
_TOWNS = (LandmarkKind.TOWN, LandmarkKind.POSTAL_TOWN, LandmarkKind.REGION)
_SURE_PERSON = 0.8  # the tagger's chance, from which a name that is no friend's is refused


def parse_question(
    line: str, asked: Question, asker: int, names: Names, vocabulary: Vocabulary, now: datetime
) -> Question:
    """Read a line. Where it is silent, `asked` stands: what its command or intent asks by itself."""
    return _QuestionReader(line, asked, asker, names, vocabulary, now).read()


def about(question: Question, places: Sequence[int]) -> Question:
    """Put a question to named places. Their answer holds all that there is, so it needs no other filter."""
    kept = {name: getattr(question, name) for name in ("subject", "sort", "period", "with_asker", "notes")}
    people = question.people if question.not_been is None or question.places else ()
    return Question(places=tuple(places), people=people, **kept)


def may_name_people(line: str) -> bool:
    """Tell whether a line has a word that might be someone's name, so that names are worth fetching."""
    words = content_words(MENTION.sub("", line))
    return any(not (word.value in cues.PLAIN_WORDS or look_up(word.value)) for word in words)


@dataclass
class _Roles:
    """What a line says of each person in it."""

    been: list[int] = field(default_factory=list)
    absent: list[int] = field(default_factory=list)
    owners: list[int] = field(default_factory=list)  # of the want-to-try lists that are meant
    not_owners: list[int] = field(default_factory=list)


class _QuestionReader:
    def __init__(
        self, line: str, asked: Question, asker: int, names: Names, vocabulary: Vocabulary, now: datetime
    ) -> None:
        self._asked, self._asker, self._names, self._vocabulary = asked, asker, names, vocabulary
        self._catalog, self._now = vocabulary.catalog, now.astimezone(vocabulary.catalog.zone)
        self._sentence: Sentence = read_sentence(line, vocabulary)
        self._text = self._sentence.text.replace("’", "'")
        self._mentioned = list(map(int, MENTION.findall(line)))
        self._foods = find_entries(self._text)
        self._claimed: list[Span[object]] = []
        self._exact: list[Span[object]] = []  # the names and figures, in which no cue is looked for
        self._question = asked

    def read(self) -> Question:
        people = self._find_people()
        self._read_places(people)
        people = list(filter(self._is_free, people))
        names = len(self._claimed)
        self._set(period=self._read_period(), stars=self._read_stars(), times=self._read_times())
        self._exact, self._figures = list(self._claimed), self._claimed[names:]
        self._cue(cues.FILLER)
        lists = self._cue(cues.LISTS)
        roles = self._roles(people, lists)
        self._claimed += people
        self._read_subject(roles, bool(lists))
        self._read_people(roles)
        self._read_request()
        question = self._question
        return about(question, question.places) if question.places else question

    def _find_people(self) -> list[Span[int]]:
        """Find the mentions, the friends' names, and the words such as "I" and "we"."""
        marked = [span for span in self._sentence.tagged.spans if span.value is Tag.PERSON]
        stand_ins = [Span(*found.span(), None) for found in re.finditer(r"\bSam(?:'s)?\b", self._text)]
        found = [Span(at.start, at.end, who) for at, who in zip(stand_ins, self._mentioned, strict=False)]
        for run in runs_in(self._text):
            is_marked = any(map(run.overlaps, marked))
            if not any(map(run.overlaps, found)) and (members := self._called(run.value, is_marked)):
                if len(members) > 1:
                    raise DinecastError(f'Several of your friends are called "{run.value}". Mention the one.')
                found.append(Span(run.start, run.end, members[0]))
        for pattern, who in ((cues.FRIENDS, _FRIENDS), (cues.US, _US), (cues.ME, self._asker)):
            found += [Span(*match.span(), who) for match in pattern.finditer(self._text)]
        asides = [Span(*match.span(), None) for match in cues.ASIDE.finditer(self._text)]
        self._strangers = [span for span in marked if not any(map(span.overlaps, found))]
        self._claimed += asides
        return leftmost_longest(span for span in found if not any(map(span.overlaps, asides)))

    def _called(self, typed: str, is_marked: bool) -> list[int]:
        """Find who has this name, or else this first name. A plain word needs the tagger's mark."""
        name = fold(typed)
        if not name or (not is_marked and (name in STOP_WORDS or name in cues.PLAIN_WORDS or look_up(name))):
            return []
        spelled = {who: [fold(one) for one in called] for who, called in self._names.items()}
        for meant in (name, name.removesuffix("s")):
            whole = [who for who, called in spelled.items() if meant in called]
            first = [who for who, called in spelled.items() if meant in map(_first_name, called)]
            if whole or first:
                return whole or first
        return []

    def _read_places(self, people: Sequence[Span[int]]) -> None:
        said, places, sought = self._sentence, list[int](), list[str]()
        is_one_name = self._catalog.names.exact(self._text).places and not look_up(self._text)
        whole = [Span(0, len(self._text), self._text)] if is_one_name else []
        cued = [  # such as "mother", which is a name only where one is due
            run
            for run in runs_in(self._text)
            if cues.BEFORE_NAME.search(self._text, 0, run.start)
            and self._catalog.names.exact(run.value).places
            and not look_up(run.value)
        ]
        for name in leftmost_longest([*whole, *said.names, *cued]):
            if any(_holds(span, name) for span in people):
                continue
            if cues.BEFORE_SPOT.search(self._text, 0, name.start) or _is_plain(name.value):
                continue
            match = self._catalog.names.find(name.value)
            if match.confidence >= Confidence.LIKELY:
                places += [place.id for place in match.places]
            elif self._catalog.landmarks.exact(name.value) or any(map(name.overlaps, people)):
                continue
            else:
                sought.append(name.value)
            self._claimed.append(name)
        self._set(places=tuple(dict.fromkeys(places)), sought=tuple(sought))
        for span in filter(self._is_free, self._strangers):
            if said.tagged.chance(span) >= _SURE_PERSON and not _is_plain(typed := self._typed(span)):
                raise DinecastError(
                    f'I know no friend of yours called "{typed[:40]}". I can tell you only of your own '
                    "friends: mention one, or ask them with /friend add."
                )

    def _read_period(self) -> Period:
        centre = self._catalog.centre
        text = reduce(_blank, (food for food in self._foods if " " in self._typed(food)), self._unclaimed())
        found = find_period(text, self._now.date(), south=bool(centre and centre[0] < 0))
        is_ahead = found and cues.MAY_BE_AHEAD.fullmatch(self._typed(found))
        if not found or (
            is_ahead and self._asked.subject is not Subject.VISITS and not cues.PAST.search(self._text)
        ):
            return Period()
        self._claimed.append(found)
        return found.value

    def _read_stars(self) -> tuple[float, float] | None:
        marked = (
            found
            for found in cues.STARS.finditer(self._unclaimed())
            if sum(map(bool, found.groups())) > 1 or cues.BEFORE_STARS.search(self._text, 0, found.start())
        )
        if not (found := next(marked, None)):
            return None
        number = found["number"].lower().replace(",", ".")
        stars = NUMBERS.get(number) or float(number)
        self._claimed.append(Span(*found.span(), None))
        step = 0.01  # finer than any stars
        least = stars + step if found["over"] else stars if found["least"] or found["up"] else None
        most = stars - step if found["under"] else stars if found["most"] or found["down"] else None
        return (least or 1, most or 5) if least or most else (stars, stars)

    def _read_times(self) -> tuple[int, int | None] | None:
        if not (found := cues.TIMES.search(self._unclaimed())):
            return None
        self._claimed.append(Span(*found.span(), None))
        word = (found["count"] or found["word"] or "twice").lower()
        count = int({"once": 1, "twice": 2, **NUMBERS}.get(word) or word) + bool(found["over"])
        return count, count if found["only"] or count == 1 else None

    def _roles(self, people: Sequence[Span[int]], lists: Span[None] | None) -> _Roles:
        roles, has_tried = _Roles(), bool(cues.HAS_TRIED.search(self._text))
        only_lists = (lists or self._asked.subject is Subject.WANTS) and not has_tried
        for group in self._groups(people):
            owns = only_lists or (lists and cues.BEFORE_LIST.fullmatch(self._text, group.end, lists.start))
            if self._is_negated(group):
                role = roles.not_owners if owns and group.value != [_US] else roles.absent
            else:
                role = roles.owners if owns else roles.been
            role += group.value
        if (lists or self._asked.subject is Subject.WANTS) and not roles.owners:
            roles.owners, roles.been = roles.been, []
        return roles

    def _read_subject(self, roles: _Roles, lists: bool) -> None:
        """Tell what the lines of the answer are, in what order, and whether only outings count."""
        asked, question = self._asked, self._question
        subject, sort, company = map(self._first_cue, (cues.SUBJECTS, cues.SORTS, cues.COMPANY))
        notes = asked.notes or bool(cues.SAYS.search(self._text))
        if not sort and (question.times or question.stars):
            sort = Sort.WORST if question.stars and question.stars[1] <= 3 else Sort.BEST
            sort = Sort.MOST if question.times else sort
        is_dated = sort in (Sort.LATEST, Sort.EARLIEST) or bool(cues.ONE_MEAL.search(self._text))
        in_time = Sort.EARLIEST if sort is Sort.EARLIEST else Sort.LATEST
        is_distinct = bool(cues.DISTINCT.search(self._text))

        if (lists or asked.subject is Subject.WANTS) and not roles.been:
            subject, sort, company = (
                Subject.WANTS,
                Sort.EARLIEST if sort is Sort.EARLIEST else Sort.SHARED,
                None,
            )
        elif subject in (Subject.PEOPLE, Subject.CUISINES):
            sort = sort if sort and not is_dated else Sort.MOST
            sort = Sort.SHARED if sort is Sort.MOST and is_distinct else sort
        elif subject:
            sort = in_time
        elif question.times or (sort and not is_dated):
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
        is_shared = roles.been == [_US] or len(set(roles.been)) > 1
        if subject is Subject.VISITS and is_shared and not (company or cues.ANYONE.search(self._text)):
            company = Company.OUTINGS  # "where did we go?"
        self._set(subject=subject, sort=sort or asked.sort, company=company or Company.ANY, notes=notes)

    def _read_people(self, roles: _Roles) -> None:
        question, asker = self._question, self._asker
        is_outing, is_list = question.company is Company.OUTINGS, question.subject is Subject.WANTS
        whose = roles.owners if is_list else roles.been
        if question.places:  # their answer says who has been, who has not, and who wants to
            whose = [*roles.been, *roles.absent, *roles.owners, *roles.not_owners]
        named = _named(whose)
        if (_FRIENDS in whose and named == (asker,)) or (question.places and _US in whose):
            named, whose = (), [_US]
        elif question.subject is Subject.PEOPLE and is_outing and len(named) == 1:  # "who do I eat with?"
            self._set(with_whom=named)
            named, whose = (), [_FRIENDS if named == (asker,) else _US]
        elif named and is_outing and cues.WITH_US.search(self._text):
            named = _named([*named, asker])
        is_joined = len(named) > 1 and not cues.EITHER.search(self._text)
        everyone = bool(self._cue(cues.EVERYONE)) and (len(named) != 1 or not whose)
        everyone |= is_joined and question.subject in (Subject.PLACES, Subject.VISITS)
        if whose or everyone or (roles.absent and not is_list) or roles.not_owners:
            self._set(people=named, with_asker=_FRIENDS not in whose)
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
                self._set(people=question.not_been, not_been_in=during, period=Period())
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
        """Read the words that are left, less those that any question has, as a request."""
        text = self._unclaimed()
        for word in words_in(text):
            is_plain = word.value in cues.PLAIN_WORDS or word.value in NUMBERS
            if is_plain and not any(map(word.overlaps, self._foods)):
                text = _blank(text, word)
        pieces = [piece.strip(" ,.?!") for piece in text.split(_GAP)]
        rest = " ".join(filter(None, map(_trimmed, pieces)))
        filters = parse_request(rest, None, self._vocabulary, self._now) if rest else Filters()
        loose = " ".join([*filters.moods, *filters.unread, *filters.left_out])
        others = [loose[word.start : word.end] for word in content_words(loose)]
        filters = replace(filters.without(Part.MOODS), unread=(), left_out=())
        if filters.near_home:  # the record is read without anyone's home
            filters = replace(filters.without(Part.WHERE, Part.RADIUS), left_out=("near home",))
        elif filters.near and not filters.within_km:
            spot = self._catalog.landmarks.exact(filters.near.name)
            filters = replace(filters, within_km=_NEAR_TOWN_KM if spot and spot.kind in _TOWNS else _NEAR_KM)
        self._set(filters=filters, other_words=tuple(dict.fromkeys(others)))
        question = self._question
        if question.subject in (Subject.WANTS, Subject.TIPS):  # which have no stars, and a list no dates
            period = question.period if question.subject is Subject.TIPS else Period()
            unused = self._figures[bool(period) :]
            filters = replace(filters, left_out=(*filters.left_out, *map(self._typed, unused)))
            self._set(filters=filters, period=period, stars=None, times=None)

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
        return reduce(_blank, self._claimed, self._text)

    def _typed(self, span: Span[object]) -> str:
        return self._text[span.start : span.end]


def _named(people: Iterable[int]) -> tuple[int, ...]:
    return tuple(who for who in dict.fromkeys(people) if who > 0)


def _holds(whole: Span[object], part: Span[object]) -> bool:
    return whole.start <= part.start and part.end <= whole.end


def _blank(text: str, span: Span[object]) -> str:
    return text[: span.start] + _GAP * (span.end - span.start) + text[span.end :]


def _trimmed(piece: str) -> str:
    """Drop a piece with nothing to read in it, and the empty words at the ends of any other."""
    words = [word for word in words_in(piece) if not word.value.isdecimal() or len(word.value) > 2]
    entries = find_entries(piece)
    kept = [*(word for word in words if word.value not in STOP_WORDS), *entries]
    if "$" in piece or ":" in piece:
        return piece
    if not kept:
        return ""
    lead = cues.PREPOSITION.search(piece, 0, start := min(span.start for span in kept))
    return piece[lead.start() if lead else start : max(span.end for span in kept)]


def _is_plain(words: str) -> bool:
    return all(word.value in cues.PLAIN_WORDS for word in content_words(words))


def _first_name(name: str) -> str:
    return re.split(r"[ \d]", name)[0]
