"""The parts of a line of chat that an intent acts on: names, positions, stars, times, people and a note."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from core.language.lexicon import Food, content_words, find_entries, look_up, runs_in, words_in
from core.language.names import find_names
from core.language.patterns import Span, leftmost_longest
from core.language.positions import Position, find_positions, find_times
from core.language.stars import find_stars
from core.language.tagger import Intent, Stance, Tag, Tagged
from core.language.vocabulary import Vocabulary
from core.places.confidence import Confidence
from core.places.map_links import URL, Description, read_url
from core.places.place import Diet

MENTION = re.compile(r"<@!?(\d{1,18}|[1-8]\d{18})>")

T = TypeVar("T")

_MOST_NAMES = 8  # in one line, since each takes a search
_SOMEONE = "Sam"
_OF_ONE_PLACE = {Intent.ABOUT, *(intent for intent in Intent if intent.startswith("ask_"))}
_OR = re.compile(r"\bor\b", re.IGNORECASE)
_EVERY_BEFORE = re.compile(r"\b(?:every|each) $", re.IGNORECASE)
_POINTS_BACK = re.compile(r"\b(?:it|its|they|them|their|there|that|this)\b", re.IGNORECASE)
_POINTS_TO_PLACE = re.compile(r"\b(?:there|that one|that place)\b", re.IGNORECASE)
_LAST_CLAUSE = re.compile(r" ?[,.;:!|–—-]+ (\S+ .+)")
_TO = re.compile(r"\b(?:to|until|till)\b", re.IGNORECASE)
_DENIED_BEFORE = re.compile(
    r"(?:\b(?:not|no longer|instead of|rather than|except|any\w* but)|n['’]t) (?:(?:an?|on|at|for|\w+ly) )?$",
    re.IGNORECASE,
)
_SHIFT = re.compile(r"(?:half )?\w+ ?(?:hours?|hrs?|min(?:ute)?s?) (?:later|earlier)\b", re.IGNORECASE)
_POINTS_TO_LIST = re.compile(
    r"\b(?:these|those|th(?:e|is|at) (?:list|lot)|of (?:th)?em|^which (?:one|is)|^any (?:with|that))\b",
    re.IGNORECASE,
)
_COMPARED_WITH = re.compile(
    r"(?:(?<!\bi )(?<!\bwe )(?<!d )\blike|\b(?:similar|close|closer|next) to|\bnear|er than) ", re.IGNORECASE
)
_THAT_PLACE = re.compile(
    r"(?:that|this) (?:one|place)\b|(?:it|there|that|this)\b(?! (?!but\b|and\b)\w)", re.I
)

# A line that has only these words beside its places, with one of the first kind, carries on from the last.
_CARRYING_ON = frozenset(
    {"and", "or", "about", "abt", "same", "too", "also", "well", "no", "meant", "instead"}
)
_FILLING = frozenset(
    {"what", "how", "for", "as", "the", "one", "i", "ok", "hmm", "wait", "sorry", "actually"}
)
_STATES_A_NEED = re.compile(
    r"\W*(?:(?:oh|and|but|also|it|they)\W+)*(?:(?:has|have|needs?|got) to|gotta|must|should) (?:be|have)\b",
    re.IGNORECASE,
)
_ADDS = re.compile(
    r"^\W*(?:oh|and|but|also|plus|only|with(?:out)?|preferably|ideally)\b|\b(?:too|tho|though|as well)\W*$",
    re.IGNORECASE,
)
_ASKS_IN_FULL = re.compile(
    r"\b(?:where|find|recommend|suggest|restaurants?|places?|spots?|eat|food|ideas?|forget|new)\b",
    re.IGNORECASE,
)
_ONE = re.compile(r" (?:one|place|spot)\b", re.IGNORECASE)
_VISITED_BEFORE = re.compile(r"\b(?:(?:been|went) to|(?:ate|eaten|was|were) at|tried) $", re.IGNORECASE)
_BEFORE_STARS = re.compile(r"\b(?:an?|solid|easy|strong) $", re.IGNORECASE)


@dataclass(frozen=True)
class Sentence:
    """A line as it was read. Its names are as typed, and are yet to be looked up."""

    tagged: Tagged
    names: tuple[Span[str], ...]
    everyday_names: tuple[Span[str], ...]
    """Exact names that may be plain words, such as "mother", in a line with no "it" or "there"."""
    people: tuple[int, ...]
    """Those whom it mentions."""
    link: str

    @property
    def text(self) -> str:
        return self.tagged.text

    @property
    def points_back(self) -> bool:
        """Whether it has a word such as "it" or "there"."""
        return bool(_POINTS_BACK.search(self.text))

    @property
    def points_to_place(self) -> bool:
        """Whether it has words such as "that one", which unlike "it" cannot stand for a meal or a list."""
        return bool(_POINTS_TO_PLACE.search(self.text))

    @property
    def points_to_list(self) -> bool:
        return bool(_POINTS_TO_LIST.search(self.text))

    @property
    def has_subject(self) -> bool:
        """Whether it has a place's name, a link or a list position."""
        return bool(self.names or self.everyday_names or self.link or self.positions)

    @property
    def carries_on(self) -> bool:
        """Whether it gives only a place for the last line's verb, as "and 4?" and "what about Bæst" do."""
        subjects = [*(self.names or self.everyday_names), *self.positions]
        rest = {word.value for word in words_in(self.text) if _is_outside(word, subjects)} - _FILLING
        lists_several = len(subjects) > 1 and not re.match(r"(?i)and\b|\w+ about\b", self.text)  # "2 and 4"
        return bool(subjects and rest) and rest <= _CARRYING_ON and not lists_several

    @property
    def states_a_need(self) -> bool:
        """Whether it starts as "has to be" does, which leaves the thing itself unsaid."""
        return bool(_STATES_A_NEED.match(self.text))

    @property
    def adds(self) -> bool:
        """Whether it starts or ends with a word such as "also"."""
        return bool(_ADDS.search(self.text))

    @property
    def asks_in_full(self) -> bool:
        """Whether it has a request's own verb or noun, as "where can we eat outside" does."""
        return bool(_ASKS_IN_FULL.search(self.text))

    @property
    def described(self) -> list[str]:
        """The foods by which it points to an entry, as in "the thai one"."""
        foods = [span for span in find_entries(self.text) if isinstance(span.value, Food)]
        return [
            self._typed(span)
            for span in foods
            if self.text[: span.start].lower().endswith(("the ", "that ")) and _ONE.match(self.text, span.end)
        ]

    @property
    def compared_with(self) -> Span[Position | None] | None:
        """The words that stand for a place after "like" or "near": a position, or with None "that one".

        After a bare "similar" the span is empty.
        """
        for cue in _COMPARED_WITH.finditer(self.text):
            for span in self.positions:
                if span.start == cue.end() and not span.value.is_bare:
                    return span
            if found := _THAT_PLACE.match(self.text, cue.end()):
                return Span(*found.span(), None)
        similar = re.search(r"\bsimilar\b(?! to\b)", self.text, re.IGNORECASE)
        return Span(similar.end(), similar.end(), None) if similar else None

    def chosen(self, spans: Sequence[Span[T]]) -> list[Span[T]]:
        """Leave out what the line turns away from: the 2 of "from 2 to 3" and of "3, not 2"."""
        kept = [span for span in spans if not self._is_denied(span)]
        cues = [found for found in _TO.finditer(self.text) if _is_outside(Span(*found.span(), None), spans)]
        after = ([span for span in kept if span.start > cue.start()] for cue in reversed(cues))
        return next(filter(None, after), kept)

    def marked(self, *tags: Tag) -> list[str]:
        """Return the words of each span that has one of these tags."""
        return [self._typed(span) for span in self._spans(*tags)]

    @cached_property
    def positions(self) -> list[Span[Position]]:
        """The list positions outside names and notes. A bare number inside any span is none."""
        taken = [*self.names, *self._spans(Tag.NOTE)]
        return [
            span
            for span in find_positions(self.text)
            if _is_outside(span, taken)
            and (not span.value.is_bare or self._is_free_number(span))
            and not (self.names and not _is_outside(span, self._spans(Tag.TIME)))  # "Bæst on the 14th"
        ]

    def rating(self, *, plainly: bool = False) -> tuple[float | None, list[Position]]:
        """Return the stars and the positions, since in "give 2 a 4" one number is each.

        With `plainly`, only a number with a unit, such as "4 stars", is stars.
        """
        marked = [span for span in self.positions if not span.value.is_bare]
        numbers = [span for span in find_stars(self.text) if _is_outside(span, [*self.names, *marked])]
        if len(self.names) > 1:  # of "Mother 4 and Bæst 5", the first place's
            numbers = [span for span in numbers if span.start < self.names[1].start] or numbers
        plain = self.chosen([span for span in numbers if span.value[1]])
        loose = [span for span in numbers if span.value[0] <= 5 and self._is_free_number(span)]
        loose = self.chosen([span for span in loose if not _VISITED_BEFORE.search(self.text, 0, span.start)])
        cued = [span for span in loose if _BEFORE_STARS.search(self.text, 0, span.start)]
        # "one" is more often a pronoun than a verdict
        counted = [span for span in loose if self._typed(span).lower() != "one"]
        stars = (plain if plain or plainly else cued or counted[::-1])[:1]
        positions = [span.value for span in self.positions if _is_outside(span, stars)]
        return stars[0].value[0] if stars else None, positions

    @property
    def time_words(self) -> str:
        """The words of time that `core.language.times` can read."""
        return " ".join(map(self._typed, self._times))

    @property
    def meal_time(self) -> str:
        """All that it says of when to eat, as `pick` takes it: with any "or", and "every" first."""
        spans = sorted(leftmost_longest([*self._spans(Tag.TIME), *self._times]), key=lambda span: span.start)
        words = " ".join(
            "or " * bool(before and _OR.search(self.text, before.end, span.start))
            + "every " * bool(_EVERY_BEFORE.search(self.text, 0, span.start))
            + self._typed(span)
            for before, span in zip([None, *spans], spans, strict=False)
        )
        before, every, after = words.lower().partition("every ")
        return f"{every}{after} {before}".strip()

    @cached_property
    def _times(self) -> list[Span[None]]:
        """A bare number is a time only if the tagger says so."""
        marked, taken = self._spans(Tag.TIME), [*self.names, *self.positions, *self._spans(Tag.NOTE)]
        return [
            span
            for span in find_times(self.text)
            if _is_outside(span, taken)
            and not self._is_denied(span)
            and not (self._typed(span).isdecimal() and _is_outside(span, marked))
        ]

    @property
    def new_times(self) -> list[str]:
        """What may be the time that something moves to, the likeliest first.

        That is a shift such as "an hour later", or all its chosen words of time. In case those clash, fewer
        follow: the last ones, then the first.
        """
        both = [self.chosen(spans) for spans in (self._spans(Tag.TIME), self._times)]
        tails = [spans[at:] for spans in both for at in range(len(spans))]
        heads = [spans[:at] for spans in both for at in range(len(spans) - 1, 0, -1)]
        groups = [*sorted(tails, key=lambda spans: spans[0].start), *heads]
        times = (" ".join(map(self._typed, spans)) for spans in groups)
        return list(dict.fromkeys([*_SHIFT.findall(self.text), *times]))

    @cached_property
    def diets(self) -> dict[Diet, bool]:
        """Each diet that it names, and False for one that it refuses, as in "not vegan any more"."""
        entries = [span for span in find_entries(self.text) if _is_outside(span, self.names)]
        return {
            span.value: not self._is_denied(span)
            and ("free" in span.value or self.tagged.stance(span, entries) is not Stance.REFUSED)
            for span in entries
            if isinstance(span.value, Diet)
        }

    def foods(self, tag: Tag) -> list[str]:
        """Return the wanted or the refused words that are no diet."""
        diets = [span for span in find_entries(self.text) if isinstance(span.value, Diet)]
        return [self._typed(span) for span in self._spans(tag) if _is_outside(span, [*diets, *self.names])]

    def _is_denied(self, span: Span[object]) -> bool:
        return bool(_DENIED_BEFORE.search(self.text, 0, span.start))

    def _is_free_number(self, span: Span[object]) -> bool:
        after = self.text[span.end :]
        return _is_outside(span, self.tagged.spans) and not re.match(r" (?:of us|people)\b", after)

    def _spans(self, *tags: Tag) -> list[Span[Tag]]:
        """Return the spans with these tags. The stand-in for a mention is a person, whatever its tag."""
        return [
            span
            for span in self.tagged.spans
            if span.value in tags and (span.value is Tag.PERSON or {*self._typed(span).split()} != {_SOMEONE})
        ]

    def _typed(self, span: Span[object]) -> str:
        return self.text[span.start : span.end]


def read_sentence(line: str, vocabulary: Vocabulary) -> Sentence:
    """Tag a line and find its names. It belongs in a thread."""
    people = tuple(dict.fromkeys(map(int, MENTION.findall(line))))
    link = URL.search(line)
    tagged = vocabulary.tag(for_tagger(line))
    text, names = tagged.text, vocabulary.catalog.names
    exact = leftmost_longest(
        run
        for run in runs_in(text)
        if names.exact(run.value).places
        and content_words(run.value)
        and not re.search("[★⭐]", run.value)  # a name is looked up without them
        and not isinstance(look_up(run.value), Food)
    )
    everyday = () if _POINTS_BACK.search(text) else tuple(exact)
    named = tuple(_names(tagged, exact, vocabulary))
    if not (named or exact) and tagged.intent in _OF_ONE_PLACE:
        named = tuple(leftmost_longest(run for run in runs_in(text) if vocabulary.is_in_a_name(run.value)))
    is_useful = link and not (named and read_url(link[0]) == Description())  # a short link holds no name
    return Sentence(tagged, named, everyday, people, link[0] if link and is_useful else "")


def note_in(tagged: Tagged) -> str | None:
    """Return a rating's note: all that follows the stars and the place, or else the words marked as one."""
    text = tagged.text
    stars = next((span for span in find_stars(text) if span.value[1]), None)
    if stars and (clause := _LAST_CLAUSE.fullmatch(text, stars.end)):
        places = [span for span in tagged.spans if span.value is Tag.PLACE]
        if not places or places[0].start < stars.start:
            return clause[1]
    return marked_note(tagged)


def marked_note(tagged: Tagged) -> str | None:
    """Return the words of a note or a tip, with whatever stands between its parts, such as the place."""
    marked = [span for span in tagged.spans if span.value is Tag.NOTE]
    note = tagged.text[marked[0].start : marked[-1].end] if marked else ""
    return note if content_words(note) else None


def for_tagger(line: str) -> str:
    """Write mentions and links as the words that they stand for, which are all that the tagger has seen."""
    return " ".join(URL.sub("this place", MENTION.sub(_SOMEONE, line)).split())


def _names(tagged: Tagged, exact: list[Span[str]], vocabulary: Vocabulary) -> list[Span[str]]:
    """Find the names that the tagger marks, and the exact ones that cannot be everyday words."""
    text, catalog = tagged.text, vocabulary.catalog
    notes = [span for span in tagged.spans if span.value is Tag.NOTE]
    found = [span for span in find_names(tagged) if _is_outside(span, notes)][:_MOST_NAMES]
    marked = [Span(span.start, span.end, text[span.start : span.end]) for span in found]

    def is_name(run: Span[str]) -> bool:
        words = [word.value for word in content_words(run.value)]
        if run.value == _SOMEONE or (marked and not _is_outside(run, notes)):
            return False
        is_set_apart = run.value[0].isupper() or not run.value.isascii()  # "höst" is not "host"
        return len(words) > 1 or is_set_apart or not vocabulary.is_everyday(words[0])

    names = [run for run in exact if _is_outside(run, marked) and is_name(run)]
    for span in marked:
        inside = [run for run in exact if run.overlaps(span)]
        holds = [run for run in inside if run.start <= span.start and span.end <= run.end]
        if not holds and inside and catalog.find(span.value).confidence < Confidence.LIKELY:
            holds = list(filter(is_name, inside))
        is_position = any(p.start <= span.start and span.end <= p.end for p in find_positions(text))
        names += holds or [span] * bool(content_words(span.value) and not is_position)
    return sorted(set(names), key=lambda span: (_is_outside(span, marked), span.start))


def _is_outside(span: Span[object], others: Iterable[Span[object]]) -> bool:
    return not any(map(span.overlaps, others))
