"""Work out what is left of a request to rank by meaning, once its refusals and exact parts are out."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from core.language.entities import Line
from core.language.lexicon import content_words, means_any_restaurant
from core.language.patterns import Span
from core.language.stance import speaks_of_health_or_faith
from core.language.tagger import Stance, Tag
from core.text.listing_index import is_food

Spans = Sequence[Span[object]]

_CLAUSE_END = re.compile(r"[,.;!?]|(?<!thing)(?<!where) but | (?:so|and|because|that|which) ", re.IGNORECASE)
_NEGATION = re.compile(r"\b(?:no|not|non|never|nothing|nowhere|without|\w+n['’]t|dont)\b", re.IGNORECASE)


def other_runs(line: Line, read: Spans) -> Iterator[tuple[Span[None], Stance]]:
    """Yield the words that are in no entity, joined where they stand together and have one stance."""
    runs: list[list[Span[str]]] = []
    for word in (word for word in line.other_words if not any(map(word.overlaps, read))):
        gap = Span(runs[-1][-1].end if runs else 0, word.start, None)
        in_one_tag = any(tag.start < gap.start and word.start < tag.end for tag in line.tagged.spans)
        if not runs or any(map(gap.overlaps, line.entities)) or not (in_one_tag or gap.end - gap.start == 1):
            runs.append([])
        runs[-1].append(word)
    for run in runs:
        for stance, same in groupby(run, line.stance):
            first, *rest = same
            yield Span(first.start, (rest or [first])[-1].end, None), stance


def is_negation(word: str) -> bool:
    return bool(_NEGATION.fullmatch(word))


def is_negated(line: Line, span: Span[object]) -> bool:
    """Tell whether only stop words part it from a negation: "not too loud", but not "not at my desk"."""
    before = [line.typed(word) for word in content_words(line.text) if word.end <= span.start]
    return bool(before) and is_negation(before[-1]) and not line.follows_determiner(span)


def refusal_scope(line: Line, refused: Span[object], wanted: Spans) -> Span[None]:
    """Find the words that go with a refusal: its clause, as far as the nearest wish on each side.

    A quality, such as "loud", takes only the words from its negation on.
    """
    wishes = [*wanted, *(tag for tag in line.tagged.spans if tag.value is Tag.WANTED)]
    stops = [found.span() for found in _CLAUSE_END.finditer(line.text)]
    stops += [(wish.start, wish.end) for wish in wishes]
    start = max([0, *(end for _, end in stops if end <= refused.start)])
    end = min([len(line.text), *(start for start, _ in stops if start >= refused.end)])
    negation = _NEGATION.search(line.text, start, refused.start)
    if negation and not (is_food(line.typed(refused)) or speaks_of_health_or_faith(line.text)):
        return Span(negation.start(), refused.end, None)
    return Span(start, end, None)


def description(line: Line, cut: Spans, context: Spans) -> str:
    """Return the line less the `cut` spans, or nothing if only `context` is left that asks for anything."""
    words = {word.value for word in content_words(_without(line.text, [*cut, *context]))}
    words -= {"lunch", "night", "open"}
    if all(word.isdigit() or means_any_restaurant(word) for word in words):
        return ""
    return _without(line.text, cut)


def _without(text: str, spans: Spans) -> str:
    letters = list(text)
    for span in spans:
        letters[span.start : span.end] = " " * (span.end - span.start)
    return " ".join("".join(letters).split()).replace(" ,", ",").strip(" ,")
