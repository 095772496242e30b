"""Read what a question on the record says of the places, once its people, days and cues are taken out."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import reduce

from core.filters import Filters, Part
from core.language import question_cues as cues
from core.language.lexicon import content_words, find_entries, words_in
from core.language.patterns import Span
from core.language.requests import parse_request
from core.language.sentences import Sentence
from core.language.stance import first_negation
from core.language.tagger import Tag, tag_by_rules
from core.language.time_words import NUMBERS
from core.language.vocabulary import Vocabulary
from core.places.landmarks import LandmarkKind
from core.places.spelling import fold
from core.text.listing_index import is_food
from core.text.stop_words import STOP_WORDS

_GAP = "\0"  # stands for each character that has been read
_NEAR_KM, _NEAR_TOWN_KM = 1.0, 10.0  # since the record is counted, "near" needs an edge
_TOWNS = (LandmarkKind.TOWN, LandmarkKind.POSTAL_TOWN, LandmarkKind.REGION)
_TERSE = 8  # words, up to which a time to come asks for places that are open then


@dataclass(frozen=True)
class Rest:
    """Its fields are those of a `Question`."""

    filters: Filters
    sought: tuple[str, ...]
    other_words: tuple[str, ...]


def read_rest(said: Sentence, unread: str, vocabulary: Vocabulary, now: datetime) -> Rest:
    """Read `unread`, the line with all else `blanked`, as a request. Any question's words ask for nothing."""
    foods = find_entries(said.text)
    for word in words_in(unread):
        is_adverb = word.value.endswith("ly") and vocabulary.is_everyday(word.value[:-2])
        if (word.value in cues.PLAIN_WORDS or word.value in NUMBERS or is_adverb) and not any(
            map(word.overlaps, foods)
        ):
            unread = blanked(unread, word)
    filters, others = _as_request(unread, vocabulary, now)
    unknown = [word for word in others if not any(word in said.text[f.start : f.end] for f in foods)]
    if others != unknown and not said.marked(Tag.REFUSED):  # rules doubt a food beside any unknown word
        spans = (word for word in words_in(unread) if unread[word.start : word.end] in unknown)
        filters, others = _as_request(reduce(blanked, spans, unread), vocabulary, now)
        others += unknown
    marked = fold(" ".join(said.marked(Tag.WANTED, Tag.PLACE))).split()
    rare = [word for word in others if fold(word) in marked and not vocabulary.is_everyday(fold(word))]
    sought = tuple(filter(None, [*rare, filters.unmapped]))

    filters = replace(filters.without(Part.MOODS), unread=(), left_out=(), unmapped="")
    if len(said.text.split()) > _TERSE and not cues.OPEN.search(said.text):  # "my parents come on friday, so"
        filters = filters.without(Part.WHEN)
    if filters.near_home:  # the record is read without anyone's home
        filters = replace(filters.without(Part.WHERE, Part.RADIUS), left_out=("near home",))
    elif filters.near and not filters.within_km:
        spot = vocabulary.catalog.landmarks.exact(filters.near.name)
        filters = replace(filters, within_km=_NEAR_TOWN_KM if spot and spot.kind in _TOWNS else _NEAR_KM)
    return Rest(filters, sought, tuple(word for word in others if word not in rare))


def _as_request(unread: str, vocabulary: Vocabulary, now: datetime) -> tuple[Filters, list[str]]:
    """Return the filters, and the words that they do not stand for."""
    rest = ", ".join(filter(None, (_trimmed(piece.strip(" ,.?!")) for piece in unread.split(_GAP))))
    # The tagger would misjudge such scraps, as when it takes "beef pho cold" for a refusal.
    filters = parse_request(rest, None, replace(vocabulary, tag=tag_by_rules), now) if rest else Filters()
    avoided = tuple(term for term in filters.avoided if term.restaurant or is_food(term.name))
    loose = [*filters.moods, *filters.unread, *filters.left_out, filters.gist]
    loose += [term.name for term in filters.avoided if term not in avoided]
    words = (part[word.start : word.end] for part in loose for word in content_words(part))
    others = [word for word in dict.fromkeys(words) if not (avoided and first_negation(word, 0, len(word)))]
    return replace(filters, avoided=avoided), others


def blanked(text: str, span: Span[object]) -> str:
    return text[: span.start] + _GAP * (span.end - span.start) + text[span.end :]


def _trimmed(piece: str) -> str:
    """Drop a piece with nothing to read in it, and the empty words at the ends of any other."""
    words = [word for word in words_in(piece) if not word.value.isdecimal() or len(word.value) > 2]
    kept = [*(word for word in words if word.value not in STOP_WORDS), *find_entries(piece)]
    if "$" in piece or ":" in piece:
        return piece
    if not kept:
        return ""
    lead = cues.PREPOSITION.search(piece, 0, start := min(span.start for span in kept))
    return piece[lead.start() if lead else start : max(span.end for span in kept)]
