"""Find words in a member's own notes and in the tips that they may see."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

import numpy as np

from core.filters import Filters, Term
from core.food.profile import SIDELINE
from core.food.taxonomy import concept
from core.language.lexicon import words_in
from core.language.stance import first_negation, phrase_of
from core.places.catalog import Catalog
from core.places.spelling import fold, stems
from core.services import tips
from core.services.app import ServerContext
from core.store import record
from core.text.listing_index import is_dish, stated


class Mention(NamedTuple):
    """A tip, or a note of the reader's own."""

    place: int
    words: str
    writer: int | None = None
    """None for a note, which only its writer may be shown."""


@dataclass(frozen=True)
class Told:
    """What notes and tips say in answer to a request, by place."""

    foods: Mapping[int, Mention] = field(default_factory=dict)
    """The place has what is wanted, though its listing does not say so."""
    wishes: Mapping[int, Mention] = field(default_factory=dict)
    """It has something else that was asked for, such as a corner table."""

    @property
    def all(self) -> dict[int, Mention]:
        return {**self.wishes, **self.foods}


class Mentions:
    """All the notes and tips that may count in one member's answer, tips first. Use it in a thread."""

    def __init__(self, texts: Iterable[Mention] = ()) -> None:
        self._texts = list(texts)
        self._plain = [
            text.words.lower() if text.words.isascii() else fold(text.words) for text in self._texts
        ]

    def __iter__(self) -> Iterator[Mention]:
        return iter(self._texts)

    def of(self, phrase: str) -> list[Mention]:
        """Find those that have the phrase as whole words, in the singular or the plural."""
        if not (key := stems(phrase)):
            return []
        start, whole = max(key, key=len)[:-1], f" {' '.join(key)} "
        likely = [text for text, plain in zip(self._texts, self._plain, strict=True) if start in plain]
        fits = {words: whole in f" {' '.join(stems(words))} " for words in {text.words for text in likely}}
        return [text for text in likely if fits[text.words]]

    def told(self, places: Catalog, filters: Filters) -> Told:
        """Find where they answer a request. "Skip the tiramisu" is no answer to "tiramisu"."""
        foods: dict[int, Mention] = {}
        for terms in filters.wanted:
            said = [self._in_favour(term.name) if may_be_told(term) else {} for term in terms]
            listed = [set(places.ids[stated(places, term.name) >= np.float32(SIDELINE)]) for term in terms]
            for place, mention in (pair for its in said for pair in its.items()):
                has_all = all(place in its or place in sure for its, sure in zip(said, listed, strict=True))
                if has_all and not all(place in sure for sure in listed):
                    foods.setdefault(place, mention)
        wishes = [*filters.moods, *filters.features, *filters.gist.split(", "), filters.unmapped]
        return Told(foods, {place: one for wish in wishes for place, one in self._in_favour(wish).items()})

    def _in_favour(self, phrase: str) -> dict[int, Mention]:
        found: dict[int, Mention] = {}
        for text in self.of(phrase):
            if text.place not in found and not _warns_of(text.words, phrase):
                found[text.place] = text
        return found


def may_be_told(term: Term) -> bool:
    """Tell a dish, which a note or a tip can vouch for, from a cuisine or a restaurant, which it cannot."""
    return not (term.strict or term.restaurant or term.like) and (
        is_dish(term.name) or not concept(term.name)
    )


def may_answer(filters: Filters) -> bool:
    """Tell whether a request has words that a note or a tip could have."""
    terms = (term for terms in filters.wanted for term in terms)
    return bool(any(map(may_be_told, terms)) or filters.moods or filters.features or filters.gist)


async def of_member(context: ServerContext, member: int) -> Mentions:
    """Gather them. An answer for a channel has only the tips that the server may see, and no notes."""
    notes = [] if context.for_channel else await record.notes(context.db, member)
    seen = await tips.words_seen_by(context, member)
    redirect = context.catalog.redirect
    tipped = (Mention(redirect(place), words, writer) for place, words, writer in seen)
    noted = (Mention(redirect(place), words) for place, words in notes)
    return await asyncio.to_thread(Mentions, chain(tipped, noted))


def _warns_of(text: str, phrase: str) -> bool:
    first = stems(phrase)[:1]
    word = next((word for word in words_in(text) if stems(word.value)[:1] == first), None)
    return bool(word and first_negation(text, phrase_of(text, word).start, word.start))
