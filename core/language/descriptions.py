"""Work out what is left of a request to rank by meaning, once its refusals and exact parts are out."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from core.language.entities import Line
from core.language.lexicon import content_words, means_any_restaurant
from core.language.patterns import Span
from core.language.stance import first_negation, phrase_of, speaks_of_health_or_faith
from core.language.tagger import Stance, Tag
from core.text.listing_index import is_food

Spans = Sequence[Span[object]]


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


def refusal_scope(line: Line, refused: Span[object], wanted: Spans) -> Span[None]:
    """Find the words that go with a refusal: its clause, as far as the nearest wish on each side.

    A quality, such as "loud", takes only the words from its negation on.
    """
    wishes = [*wanted, *(tag for tag in line.tagged.spans if tag.value is Tag.WANTED)]
    phrase = phrase_of(line.text, refused)
    start = max([phrase.start, *(wish.end for wish in wishes if wish.end <= refused.start)])
    end = min([phrase.end, *(wish.start for wish in wishes if wish.start >= refused.end)])
    negation = first_negation(line.text, start, refused.start)
    if negation and not (is_food(line.typed(refused)) or speaks_of_health_or_faith(line.text)):
        return Span(negation.start, refused.end, None)
    return Span(start, end, None)


def description(line: Line, cut: Spans, context: Spans) -> str:
    """Return the line less the `cut` spans, or nothing if only `context` is left that asks for anything."""
    words = {word.value for word in content_words(_without(line.text, [*cut, *context]))}
    words -= {"lunch", "night", "open"}
    if all(word.isdigit() or means_any_restaurant(word) for word in words):
        return ""
    return _without(line.text, cut)


def unread_wishes(line: Line, refused: Spans) -> list[str]:
    """List what is surely wanted and holds nothing that was read, such as a dish that the taxonomy lacks."""
    read = [*line.entities, *refused]
    return [line.typed(wish) for wish in line.sure_wishes if not any(map(wish.overlaps, read))]


def _without(text: str, spans: Spans) -> str:
    letters = list(text)
    for span in spans:
        letters[span.start : span.end] = " " * (span.end - span.start)
    return " ".join("".join(letters).split()).replace(" ,", ",").strip(" ,")
