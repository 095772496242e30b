"""What a member's next line may refer to: their last list, place, topic, question and change."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter

from core.errors import DinecastError
from core.filters import Filters
from core.language.labels import Intent
from core.language.positions import Position
from core.places.place import Diet
from core.question import Question
from core.services.app import App, ServerContext
from core.services.recommendations import Order
from core.store import conversations
from core.store.conversations import Kind, Row

LASTS = timedelta(days=1)
QUESTION_LASTS = timedelta(minutes=15)  # a later "yes" is likelier to be about something else

T = TypeVar("T")


@dataclass(frozen=True)
class Search:
    """A request for a list as it now stands, with all its follow-ups."""

    order: Order
    filters: Filters
    page: int = 0


@dataclass(frozen=True)
class NumberedList:
    places: dict[int, int]
    """Each entry's place id by its number, earlier pages included."""
    first: int = 1
    """The first number on the page that was shown."""
    search: Search | None = None
    """None for a list that no request made, such as a ballot."""

    @property
    def on_page(self) -> dict[int, int]:
        return {number: place for number, place in self.places.items() if number >= self.first}

    def place_at(self, position: Position) -> int:
        """Return the place that is meant. On the page of 6 to 10, "the second" is 7 and "number 2" is 2."""
        page = list(self.on_page.values())
        if position.is_ordinal and page and position.number <= len(page) and self.first > 1:
            return page[position.number - 1]
        if page and position.is_last:
            return page[-1]
        if position.number not in self.places:
            raise DinecastError(f"That list has no number {position.number}.")
        return self.places[position.number]


@dataclass(frozen=True)
class Topic:
    """What a line asked for, apart from the place: all that "and Bæst?" repeats."""

    intent: Intent
    time_words: str = ""
    diets: tuple[Diet, ...] = ()
    foods: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()
    """The features that it asks about, or the rest of a proposed pick's request, as `pick` takes it."""
    places: tuple[str, ...] = ()
    people: tuple[int, ...] = ()
    name: str = ""
    """A place as it was typed, where that is no one place's name. "It" stands for this until one is shown."""
    question: Question | None = None
    """As it was read, if it was one on the record."""


@dataclass(frozen=True)
class Undo:
    call: str
    """The encoded action that takes the change back."""
    server: int | None


@dataclass(frozen=True)
class Recalled(Generic[T]):
    value: T
    private: bool
    """The channel did not see it, and so may not see an answer that rests on it."""
    at: datetime


@dataclass(frozen=True)
class Exchange:
    """What one command, line or press has left to refer to."""

    private: bool
    listed: NumberedList | None = None
    place: int | None = None
    answers: dict[str, str] | None = None
    """If it asked a question: each button's encoded action, by its label."""
    changed: bool = False
    undo: Undo | None = None
    topic: Topic | None = None


_CODECS: dict[Kind, TypeAdapter[Any]] = {
    Kind.LIST: TypeAdapter(NumberedList),
    Kind.PLACE: TypeAdapter(int),
    Kind.QUESTION: TypeAdapter(dict[str, str]),
    Kind.TOPIC: TypeAdapter(Topic),
    Kind.UNDO: TypeAdapter(Undo),
}


async def remember(app: App, member: int, channel: int, exchange: Exchange) -> None:
    """Keep an exchange. It ends the last question.

    A list or an unknown name also ends the last place, a search the last topic, and a change the last undo.
    """
    values: dict[Kind, object] = {}
    since = app.now() - QUESTION_LASTS
    if exchange.answers or await conversations.own(app.db, member, channel, Kind.QUESTION, since):
        values[Kind.QUESTION] = exchange.answers
    if exchange.listed:
        values[Kind.LIST] = exchange.listed
    if exchange.listed or exchange.place or (exchange.topic and exchange.topic.name):
        values[Kind.PLACE] = exchange.place
    if exchange.topic or (exchange.listed and exchange.listed.search):
        values[Kind.TOPIC] = exchange.topic
    if exchange.changed:
        values[Kind.UNDO] = exchange.undo
    contents = {kind: _CODECS[kind].dump_json(one).decode() if one else None for kind, one in values.items()}
    if contents:  # or a command that only reads would wait for the store's writer
        await conversations.update(app.db, member, channel, contents, exchange.private, app.now())


async def last_list(context: ServerContext, member: int, channel: int) -> Recalled[NumberedList] | None:
    """Return the member's last list in a channel, or if they have none, the last that was posted there."""
    return await _own_or_public(context, member, channel, Kind.LIST)


async def has_list(context: ServerContext, member: int, channel: int) -> bool:
    """Tell whether the member has a list of their own in a channel."""
    since = context.app.now() - LASTS
    return bool(await conversations.own(context.db, member, channel, Kind.LIST, since))


async def last_place(context: ServerContext, member: int, channel: int) -> Recalled[int] | None:
    """Return the member's last place in a channel, or else the last that was posted there."""
    return await _own_or_public(context, member, channel, Kind.PLACE)


async def open_question(context: ServerContext, member: int, channel: int) -> Recalled[dict[str, str]] | None:
    return await _own_and_recent(context, member, channel, Kind.QUESTION)


async def last_topic(context: ServerContext, member: int, channel: int) -> Recalled[Topic] | None:
    return await _own_and_recent(context, member, channel, Kind.TOPIC)


async def last_change(context: ServerContext, member: int, channel: int) -> Recalled[Undo] | None:
    """Return how to undo the member's last change. It counts as private in any channel but its own."""
    row = await conversations.own(context.db, member, None, Kind.UNDO, context.app.now() - LASTS)
    found = _recalled(Kind.UNDO, row)
    return Recalled(found.value, found.private or row.channel != channel, found.at) if row and found else None


async def sweep(app: App) -> None:
    await conversations.sweep(app.db, app.now() - LASTS)


async def _own_and_recent(
    context: ServerContext, member: int, channel: int, kind: Kind
) -> Recalled[Any] | None:
    since = context.app.now() - QUESTION_LASTS
    return _recalled(kind, await conversations.own(context.db, member, channel, kind, since))


async def _own_or_public(
    context: ServerContext, member: int, channel: int, kind: Kind
) -> Recalled[Any] | None:
    since = context.app.now() - LASTS
    row = await conversations.own(context.db, member, channel, kind, since)
    return _recalled(kind, row or await conversations.public(context.db, channel, kind, since))


def _recalled(kind: Kind, row: Row | None) -> Recalled[Any] | None:
    return Recalled(_CODECS[kind].validate_json(row.content), row.private, row.made_at) if row else None
