"""Find words in a member's own notes and in the tips that they may see."""

import asyncio
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from core.diner import Tip
from core.places.spelling import fold, stems
from core.services import tips
from core.services.app import ServerContext
from core.store import record


@dataclass(frozen=True)
class Mention:
    """A tip, or a note of the reader's own."""

    place: int
    words: str
    writer: int | None = None
    """None for a note, which only its writer may be shown."""


class Mentions:
    """All the notes and tips that may count in one member's answer, tips first."""

    def __init__(self, notes: Iterable[tuple[int, str]], tips_by_place: Mapping[int, Sequence[Tip]]) -> None:
        self.tips = tips_by_place
        self._texts = [(tip.place, tip.words, tip.member) for its in tips_by_place.values() for tip in its]
        self._texts += [(place, words, None) for place, words in notes]  # type: ignore[misc]
        self._plain = [words.lower() if words.isascii() else fold(words) for _, words, _ in self._texts]

    def of(self, phrase: str) -> list[Mention]:
        """Find those that have the phrase as whole words, in the singular or the plural."""
        if not (key := stems(phrase)):
            return []
        start, whole = max(key, key=len)[:-1], f" {' '.join(key)} "
        likely = [text for text, plain in zip(self._texts, self._plain, strict=True) if start in plain]
        fits = {words: whole in f" {' '.join(stems(words))} " for words in {text[1] for text in likely}}
        return [Mention(*text) for text in likely if fits[text[1]]]


async def of_member(
    context: ServerContext, member: int, *, with_notes: bool = True, places: Collection[int] | None = None
) -> Mentions:
    """Gather them. An answer for a channel has only the tips that the server may see, and no notes."""
    notes = await record.notes(context.db, member) if with_notes and context.own_private else []
    seen = await tips.seen_by(context, [member], private=not context.for_channel, places=places)
    redirect = context.catalog.redirect
    return await asyncio.to_thread(Mentions, ((redirect(place), note) for place, note in notes), seen)
