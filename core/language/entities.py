"""Find the exact parts of a line: its patterns, its words of the lexicon, its restaurants and landmarks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from core.errors import DinecastError
from core.language.lexicon import (
    Cue,
    Entry,
    Feature,
    Food,
    content_words,
    describing_words,
    find_entries,
    follows_determiner,
    is_common_noun,
    runs_in,
    words_in,
)
from core.language.names import find_names
from core.language.patterns import Distance, Party, Price, Span, Time, find_patterns, leftmost_longest
from core.language.spelling import corrected, in_words, is_compound
from core.language.stance import first_negation, speaks_of_health_or_faith
from core.language.tagger import Intent, Stance, Tag, Tagged
from core.language.vocabulary import Vocabulary
from core.places.confidence import Confidence
from core.places.landmarks import Landmark, LandmarkKind
from core.places.place import Diet, Place
from core.places.spelling import fold
from core.text.listing_index import is_food, named, stated
from core.text.stop_words import STOP_WORDS

MAX_ENTITIES = 40  # in a line. The time to read one grows with their cube

_MOST_SEARCHES = 8  # in one line, for misspelt words or loose names, since each takes a pass over a table
# The least chances at which the tagger alone makes words a location, a wish, and a name of known words only.
_SURE_LOCATION, _SURE_WISH, _SURE_NAME = 0.6, 0.8, 0.8

_PUNCTUATION = re.compile(r"[?!;()\[\]\"“”|…—–]|(?<![ap]\.m)\.(?!\S)|:(?!\d)")
_ALSO_NO_TIME, _UNTIL = ("night", "morning", "afternoon", "evening", "late", "sun"), ("until", "till")
_NEAR = r"""(?:near(?:by|er|est)?|close(?:r|st)?|next)\s+to|near(?:er)?|nr|opposite
    |(?:not\s+(?:too\s+)?far|distance|walk(?:able)?|corner|\d\s?k?m|km|miles?)\s+(?:from|of|to)"""
_LOCATION_CUE = re.compile(
    rf"(?<![a-z])(?:(?P<near>{_NEAR})|(?P<around>a?round|by)|nearby|in|at|on|off)\s+", re.I | re.X
)
_NEAREST_TO = re.compile(r"\b(?:near|clos)est(?: \w+){1,3}? (?P<near>to|from) ", re.IGNORECASE)
_HOME = re.compile(
    r"(?:(?:my|our) (?:place|home|house|flat|apartment|area|neighbou?rhood)|home|me|us|here"
    r"|where (?:i|we) (?:live|am|are))\b",
    re.IGNORECASE,
)
_NOT_FAR = re.compile(r"\b(?:not|nothing|nowhere|\w+n['’]?t) (?:(?!mind|care)\w+ ){0,4}far\b(?! from)", re.I)
_COMPARISON = re.compile(
    r"""(?:(?P<cheaper>cheaper|less\ (?:expensive|pricey))|(?P<fancier>fancier|posher|pricier|nicer))\ than\ $
    |(?:(?<!\bi\ )(?<!\bwe\ )(?<!['’il]d\ )(?<!feel\ )\blike|similar\ to)\ $""",
    re.IGNORECASE | re.VERBOSE,
)
_OPEN_SOMETHING = re.compile(
    r" (?!(?:at|on|in|until|till?|for|now|rn|near|to(?:day|night|morrow))\b)\w", re.I
)
_ASKS_WHEN = re.compile(
    r"\b(?:(?:what|which) (?:time|hours|days)|when (?:do(?:es)?|is|are|will)|how (?:late|early|long))\b", re.I
)
_BARE_NUMBER = re.compile(r"(?!at )(?:[a-z]+ )?\d+(?:(?: ?- ?| to | and )\d+)?", re.IGNORECASE)
_PAYS_WITH = re.compile(r"\b(?:(?:accept|tak)(?:e?s?|ing)|pay (?:with|by)) $", re.IGNORECASE)


@dataclass(frozen=True)
class Restaurant:
    place: Place
    comparison: str = ""
    """How the request compares others with it: "like", "cheaper" or "fancier"."""


@dataclass(frozen=True)
class Location:
    typed: str
    landmark: Landmark | None
    """None for somewhere that is not on the server's map."""


Entity = Price | Distance | Party | Time | Entry | Restaurant | Location


@dataclass(frozen=True)
class Line:
    """A line with its spelling corrected, its tags, and its entities from left to right."""

    text: str
    tagged: Tagged
    entities: Sequence[Span[Entity]]
    unknown_names: Sequence[Span[float]]
    """What the tagger takes for a restaurant that the map lacks. Its words name no food, price or time."""
    corrections: Sequence[tuple[str, str]]

    @property
    def other_words(self) -> list[Span[str]]:
        """The content words that are in no entity."""
        return [word for word in content_words(self.text) if not any(map(word.overlaps, self.entities))]

    @cached_property
    def sure_wishes(self) -> list[Span[Tag]]:
        """What is surely wanted, and is no fragment of a name or of a longer phrase: "locally" sourced."""
        unmarked = [word for word in self.other_words if not any(map(word.overlaps, self.tagged.spans))]
        goes_on = {word.start - 1 for word in unmarked if not first_negation(self.typed(word))}
        return [
            tag
            for tag in self.tagged.spans
            if tag.value is Tag.WANTED
            and (self.tagged.chance(tag) >= _SURE_WISH or _is_listed(self.typed(tag)))
            and content_words(self.typed(tag))
            and not (tag.end in goes_on or any(map(tag.overlaps, self.unknown_names)))
        ]

    def typed(self, span: Span[object]) -> str:
        return self.text[span.start : span.end]

    def stance(self, span: Span[object]) -> Stance:
        if (bounds := (span.start, span.end)) not in self._stances:
            self._stances[bounds] = self.tagged.stance(span, self.entities)
        return self._stances[bounds]

    @cached_property
    def _stances(self) -> dict[tuple[int, int], Stance]:
        return {}


def read_line(line: str, vocabulary: Vocabulary) -> Line:
    """Find a line's entities. The words that are left over are corrected, and the line is read again."""
    first = _Finder(in_words(line), vocabulary).line()
    if len(first.entities) > MAX_ENTITIES:
        raise DinecastError(f"That names {len(first.entities)} things, and the most is {MAX_ENTITIES}.")
    text, corrections = first.text, []
    for word in reversed(first.other_words[: _MOST_SEARCHES * 2]):
        in_name = any(name.overlaps(word) and " " in first.typed(name) for name in first.unknown_names)
        if not (in_name or _is_passed_over(first, word, vocabulary)) and (
            meant := _correction(first.typed(word), vocabulary)
        ):
            text = f"{text[: word.start]}{meant}{text[word.end :]}"
            corrections += [(first.typed(word), meant)] * (meant not in STOP_WORDS)
    return first if text == first.text else _Finder(text, vocabulary).line(corrections[::-1])


def _is_passed_over(line: Line, word: Span[str], vocabulary: Vocabulary) -> bool:
    """Tell whether the tagger leaves a word unmarked, when no dictionary can tell "works" from a slip."""
    if vocabulary.is_word or not line.tagged.prediction or speaks_of_health_or_faith(line.text):
        return False
    is_alone = len(content_words(line.text)) == 1  # it must then be what is asked for
    return not (is_alone or any(map(word.overlaps, line.tagged.spans)))


def _correction(typed: str, vocabulary: Vocabulary) -> str | None:
    word = fold(typed)
    if (
        not re.fullmatch("[A-Za-z]+", typed)
        or speaks_of_health_or_faith(typed)
        or not (meant := corrected(word))
    ):
        return None
    inflected = vocabulary.is_word and vocabulary.is_word(re.sub("(?:s|y|ing|ed)$", "", word))
    everyday = inflected or vocabulary.is_everyday(word) or f"{word}s" in describing_words()
    attested = vocabulary.is_reviewed(typed) or named(vocabulary.catalog.places, typed).sum() > 1
    return None if everyday or attested or is_compound(word, vocabulary.is_everyday) else meant


class _Finder:
    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self._text, self._vocabulary, self._catalog = text, vocabulary, vocabulary.catalog
        self._words, self._runs, self._tagged = words_in(text), list(runs_in(text)), vocabulary.tag(text)
        # The patterns take a comma for the end of a phrase, and need a space before the next.
        with_commas = re.sub(r",(?=[^\s\d])", " ", _PUNCTUATION.sub(",", text))
        self._found: list[Span[Entity]] = [
            *find_patterns(with_commas, self._catalog.zone),
            *find_entries(text),
        ]
        self._plain = leftmost_longest(filter(self._is_meant, self._found))
        self._names = find_names(self._tagged)[:_MOST_SEARCHES]
        self._searches = iter(range(_MOST_SEARCHES))

    def line(self, corrections: Sequence[tuple[str, str]] = ()) -> Line:
        located, restaurants = list(self._locations()), list(self._restaurants())
        uncued = list(self._uncued_locations())
        names = [
            name
            for name in self._names
            if self._is_unknown(name, name.value)
            and not any(map(name.overlaps, (*located, *restaurants)))
            and not any(_covers(spot, name) for spot in uncued)
        ]
        spots = [  # "across from the French embassy"
            tag
            for tag in self._tags(None, Tag.LOCATION)[:_MOST_SEARCHES]
            if self._tagged.chance(tag) >= _SURE_LOCATION and self._is_unknown(tag)
        ]
        loose = [
            span
            for span in (*self._plain, *uncued)
            if isinstance(span.value, Diet)
            or not (
                any(map(span.overlaps, names))
                or (isinstance(span.value, Food) and any(_covers(spot, span) for spot in spots))
            )
        ]
        entities = leftmost_longest([*located, *restaurants, *loose])
        return Line(self._text, self._tagged, entities, names, corrections)

    def _is_unknown(self, name: Span[object], chance: float = 0) -> bool:
        """Tell whether a name is more than a food or a listing's words, and hides no allergy."""
        typed = self._text[name.start : name.end]
        words = [word for word in self._words if word.overlaps(name) and word.value != "the"]
        is_one_thing = any(all(map(span.overlaps, words)) for span in self._plain) or len(words) < 2
        return (
            (self._has_other_word(name) or (chance >= _SURE_NAME and not is_one_thing))
            and not stated(self._catalog.places, typed).any()
            and not speaks_of_health_or_faith(self._text)
        )

    def _is_meant(self, span: Span[Entity]) -> bool:
        """Tell an entity from its look-alikes: "my gf", "open kitchen", "2 kids", "date night"."""
        before = [word for word in self._words if word.end == span.start - 1]
        after = [word for word in self._words if word.start == span.end + 1]
        match span.value:
            case Cue.OPEN_NOW | Time("late") if _ASKS_WHEN.search(self._text, 0, span.end):
                return False
            case Cue.OPEN_NOW:
                return self._are_known(before) and not _OPEN_SOMETHING.match(self._text, span.end)
            case Diet.GLUTEN_FREE if span.end - span.start == len("gf"):
                return not follows_determiner(self._text, span)
            case Price() if self._tagged.intent is Intent.ASK_PRICE:  # "how expensive is Mother?"
                return not self._tags(None, Tag.PLACE)
            case Food() if _PAYS_WITH.search(self._text, 0, span.start):  # "takes American Express"
                return self._are_known(after)
            case Time(words) if _BARE_NUMBER.fullmatch(words):
                is_time = any(self._tagged.chance(tag) >= 0.5 for tag in self._tags(span, Tag.TIME))
                return is_time if self._tagged.prediction else self._are_known(after)
            case Time("late") if self._tags(span, Tag.TIME):
                return True
            case Time(words) if words.lower() in _ALSO_NO_TIME:
                return self._are_known([*before, *after]) and all(word.value != "the" for word in before)
        return True

    def _are_known(self, words: Sequence[Span[str]]) -> bool:
        """Tell whether the words beside a bare "7" or "night" leave it a time. A feature may be counted."""
        known = [span for span in self._found if not isinstance(span.value, Feature)]
        return all(
            word.value in STOP_WORDS or word.value in _UNTIL or any(map(word.overlaps, known))
            for word in words
        )

    def _restaurants(self) -> Iterator[Span[Entity]]:
        for run in self._runs:
            if (places := self._catalog.names.exact(run.value).places) and self._names_restaurant(run):
                yield self._restaurant(run, places[0])
        for name in self._names:
            typed = self._text[name.start : name.end]
            if self._has_other_word(name) and (found := self._catalog.names.find(typed)).places:
                one_name = len({place.name for place in found.places}) == 1
                if found.confidence >= Confidence.LIKELY and one_name:
                    yield self._restaurant(name, found.places[0])

    def _restaurant(self, span: Span[object], place: Place) -> Span[Entity]:
        if cue := _COMPARISON.search(self._text, 0, span.start):
            return Span(cue.start(), span.end, Restaurant(place, cue.lastgroup or "like"))
        return Span(span.start, span.end, Restaurant(place))

    def _names_restaurant(self, run: Span[str]) -> bool:
        """Tell whether an exact name is meant as one. Places are called "Pizza", "Mother" and "Good Food"."""
        words = fold(run.value).split()
        if any(_covers(span, run) for span in self._plain):
            return False
        unusual = not all(map(self._vocabulary.is_everyday, words))
        if (names := list(filter(run.overlaps, self._names))) and self._has_other_word(run):
            beside = [Span(names[0].start, run.start, None), Span(run.end, names[-1].end, None)]
            return unusual or not any(map(self._has_other_word, beside))  # "Bamboo Garden" is not Garden
        if follows_determiner(self._text, run) or not self._has_other_word(run):
            return False
        if _COMPARISON.search(self._text, 0, run.start):
            return True
        if unusual or all(map(run.overlaps, self._words)):
            return True
        things = self._tags(run, Tag.WANTED, Tag.REFUSED)
        is_cut = any((tag.start, tag.end) != (run.start, run.end) for tag in things)  # "yo, sushi spots"
        if is_cut or any(isinstance(span.value, Food) and span.end + 1 == run.start for span in self._plain):
            return False
        alone = all(word.overlaps(run) or self._is_plain(word) for word in content_words(self._text))
        return alone or (len(words) > 1 and not things)

    def _locations(self) -> Iterator[Span[Entity]]:
        """Yield what follows "near", "in" and the like."""
        yield from (Span(*found.span(), Cue.NEAR_HOME) for found in _NOT_FAR.finditer(self._text))
        for cue in (*_LOCATION_CUE.finditer(self._text), *_NEAREST_TO.finditer(self._text)):
            words = Span(*cue.span("near" if cue["near"] else 0), None)
            # The cue may begin inside a distance: "10 min walk from home".
            start = max([words.start, *(span.end + 1 for span in self._distances(words))])
            if home := _HOME.match(self._text, cue.end()):
                if cue["near"] or cue["around"]:
                    yield Span(start, home.end(), Cue.NEAR_HOME)
            elif found := self._location(cue):
                yield Span(start, found.end, found.value)

    def _location(self, cue: re.Match[str]) -> Span[Entity] | None:
        """Take the longest landmark after a cue, or else the words that surely mean somewhere."""
        exact, loose = self._exact_location(cue), self._loose_name(cue.end())
        if not loose or (exact and exact.end >= loose.end) or self._catalog.names.exact(loose.value).places:
            return exact
        is_spot = self._is_spot(cue, loose)
        everyday = all(map(self._vocabulary.is_everyday, fold(loose.value).split()))
        searched = (is_spot or not everyday) and next(self._searches, None) is not None
        landmark = self._catalog.landmarks.find(loose.value) if searched else None
        if landmark and landmark.kind is LandmarkKind.RESTAURANT and (everyday or not cue["near"]):
            landmark = None  # "the garden" is not Siam Garden
        is_town = loose.value.istitle() and cue[0].strip().lower() == "in"
        if landmark or (not exact and (is_spot or is_town)):
            return Span(loose.start, loose.end, Location(loose.value, landmark))
        return exact

    def _is_spot(self, cue: re.Match[str], name: Span[str]) -> bool:
        """Tell whether the words after a cue mean somewhere. "At the bar" and "on my street" do not."""
        if cue["near"]:
            is_own = name.value.lower().startswith(("my ", "our "))
            return bool(is_own or not self._tagged.prediction or self._tags(name, Tag.LOCATION, Tag.PLACE))
        return not is_common_noun(name.value) and any(
            self._tagged.chance(tag) >= _SURE_LOCATION for tag in self._tags(name, Tag.LOCATION)
        )

    def _exact_location(self, cue: re.Match[str]) -> Span[Entity] | None:
        for run in reversed([run for run in self._runs if run.start == cue.end()]):
            if landmark := self._catalog.landmarks.exact(run.value):
                is_destination = landmark.kind is LandmarkKind.RESTAURANT and cue.lastgroup != "around"
                is_name = self._has_other_word(run) and not is_common_noun(run.value)
                if cue["near"] or (is_name and not is_destination):  # as in "at Mother"
                    return Span(run.start, run.end, Location(run.value, landmark))
        return None

    def _loose_name(self, start: int) -> Span[str] | None:
        """Find what may be a name from here: what the tagger marks, or else the unknown words."""
        reach = max((run.end for run in self._runs if run.start == start), default=start)
        words = [word for word in self._words if start <= word.start < reach]
        unknown = list(takewhile(lambda w: w.value in ("the", "my", "our") or self._has_other_word(w), words))
        end = unknown[-1].end if unknown else start + 1
        end = max((tag.end for tag in self._tags(Span(start, end, None), Tag.LOCATION)), default=end)
        name = Span(start, end, self._text[start:end])
        return name if self._has_other_word(name) else None

    def _uncued_locations(self) -> Iterator[Span[Entity]]:
        """Yield the districts, stations and streets that stand alone: "thai vesterbro"."""
        for run in self._runs:
            landmark = self._has_other_word(run) and self._catalog.landmarks.exact(run.value)
            if landmark and landmark.kind is not LandmarkKind.RESTAURANT:
                words = fold(run.value).split()
                everyday = len(words) == 1 and self._vocabulary.is_everyday(words[0])
                if not is_common_noun(run.value) and (not everyday or self._tags(run, Tag.LOCATION)):
                    yield Span(run.start, run.end, Location(run.value, landmark))

    def _tags(self, span: Span[object] | None, *tags: Tag) -> list[Span[Tag]]:
        return [tag for tag in self._tagged.spans if tag.value in tags and (not span or tag.overlaps(span))]

    def _distances(self, span: Span[object]) -> list[Span[Entity]]:
        return [each for each in self._plain if isinstance(each.value, Distance) and each.overlaps(span)]

    def _is_plain(self, word: Span[str]) -> bool:
        return word.value in STOP_WORDS or any(map(word.overlaps, self._plain))

    def _has_other_word(self, span: Span[object]) -> bool:
        """Tell whether any of its words is neither a stop word nor in a pattern or the lexicon."""
        return any(word.overlaps(span) and not self._is_plain(word) for word in self._words)


def _is_listed(words: str) -> bool:
    return is_food(words) or (words.lower() in describing_words() and words.lower() not in STOP_WORDS)


def _covers(whole: Span[object], part: Span[object]) -> bool:
    return whole.start <= part.start and part.end <= whole.end
