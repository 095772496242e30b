"""One line that was said to the bot, with all that it may refer to."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeVar

from discord.utils import snowflake_time

from bot.commands import place_lookup
from bot.commands.talk.replied import Replied
from bot.framework.actions import NotForChannel, Request
from bot.framework.card import ActionCall, Button, Card, in_rows
from bot.framework.confirming import dismiss
from core.errors import DinecastError
from core.filters import Filters
from core.food.profile import profile_of
from core.food.taxonomy import concept
from core.language.filters import MAX_LINE
from core.language.positions import Position
from core.language.sentences import MENTION, Sentence, read_sentence
from core.language.tagger import Intent, Tag
from core.picks import organising
from core.picks.state import UNDER_WAY, Pick
from core.places.confidence import Confidence
from core.places.server_catalog import reference
from core.services import conversations
from core.services.conversations import NumberedList, Recalled, Topic
from core.services.requests import read_request, vocabulary_of

T = TypeVar("T")

ON_RECORD = (Intent.HISTORY, Intent.TOP, Intent.SAID, Intent.WANTS)


@dataclass(frozen=True)
class Heard:
    """A message, less the bot's mention. A button can carry it."""

    text: str
    replied: Replied | None = None
    addressed: bool = True
    """False for a reply with no mention, which may be one friend's remark to another."""

    @property
    def words(self) -> str:
        """The text without anyone's mention."""
        return MENTION.sub("", self.text).strip()


@dataclass(frozen=True)
class Turn:
    request: Request
    heard: Heard
    sentence: Sentence
    listed: Recalled[NumberedList] | None
    """What a position counts in."""
    searched: Recalled[NumberedList] | None
    """What a follow-up changes."""
    place: Recalled[int] | None
    """What "it" means."""
    picks: list[Pick]
    """Those that it may be about."""
    topic: Recalled[Topic] | None
    """What their last line asked for, if that was just now."""
    asked: Filters
    """The line as a request."""
    again: ActionCall | None = None
    """The call that acts on this line with the intent that was chosen."""

    @property
    def last_intent(self) -> Intent | None:
        return self.topic.value.intent if self.topic else None

    @property
    def has_it(self) -> bool:
        """Whether "it" stands for a place, or for a name that is yet to be placed."""
        return bool(self.place or (self.topic and self.topic.value.name))

    @property
    def shows_ballot(self) -> bool:
        """Whether a position counts in a ballot."""
        return any(self.listed and self.listed.value == place_lookup.ballot_of(pick) for pick in self.picks)

    @property
    def pick_is_newest(self) -> bool:
        """Whether a pick was posted in this channel since their last search."""
        here = (pick for pick in self.picks if pick.channel == self.request.channel.id)
        posted = [snowflake_time(pick.message) for pick in here if pick.message]
        return any(not self.searched or at > self.searched.at for at in posted)

    def use(self, recalled: Recalled[T]) -> T:
        """Return what was recalled. If the channel has not seen it, the line is answered behind Show."""
        if recalled.private and not self.request.private:
            assert self.again
            raise NotForChannel(self.again)
        return recalled.value

    def places_at(self, positions: list[Position]) -> list[int]:
        return [self.use(self.listed).place_at(position) for position in positions] if self.listed else []

    def entries_serving(self, foods: list[str]) -> list[int]:
        """Return the entries on the page that are of one of these cuisines."""
        tags = {found.name for found in map(concept, foods) if found}
        shown = self.use(self.listed).on_page.values() if self.listed and tags else ()
        return [place for place in shown if tags & {*profile_of(self.request.context.any_place(place)).tags}]

    def rating(self) -> tuple[float | None, list[Position]]:
        """Return the stars and the positions. With no other place in view, "been to 4" counts in the list."""
        said = self.sentence
        stars, positions = said.rating()
        has_place = (
            positions or said.names or said.everyday_names or said.link or said.described or self.has_it
        )
        is_entry = self.listed and any(span.value.number == stars for span in said.positions)
        return (
            (None, [span.value for span in said.positions])
            if is_entry and not has_place
            else (stars, positions)
        )


async def read_turn(request: Request, heard: Heard) -> Turn:
    """Read a line. The card that it replies to takes the place of what the member saw last."""
    if len(heard.text) > MAX_LINE:
        raise DinecastError(f"That has {len(heard.text)} characters, and I read {MAX_LINE} at most.")
    context, who = request.context, (request.member, request.channel.id)
    sentence = await asyncio.to_thread(lambda: read_sentence(heard.text, vocabulary_of(context)))
    in_reach = await organising.in_reach(context, who[1], who[0], *UNDER_WAY) if context.server else []
    picks = organising.likeliest(in_reach, who[1], who[0])
    listed, place = await place_lookup.last_list(request), await conversations.last_place(context, *who)
    searched = await conversations.last_list(context, *who)
    topic = None if heard.replied and heard.replied.listed else await conversations.last_topic(context, *who)

    def seen(value: T) -> Recalled[T]:
        return Recalled(value, False, request.now)

    replied = heard.replied or Replied()
    if of_card := [pick for pick in in_reach if pick.message and pick.message in replied.messages]:
        picks, listed, searched = of_card, seen(place_lookup.ballot_of(of_card[0])), None
        place = seen(of_card[0].place) if of_card[0].place else None
    elif replied.listed:
        place = place if place and place.value in replied.listed.places.values() else None
        listed = searched = seen(replied.listed)
    elif replied.place:
        place = seen(replied.place)
    elif not (place or listed) and len(picks) == 1 and picks[0].place and picks[0].channel == who[1]:
        place = seen(picks[0].place)
    if place and listed and listed.at > place.at and not replied.listed:
        place = None
    if place and topic and topic.value.name and topic.at > place.at:
        place = None
    searched = searched if searched and searched.value.search else None
    asked = Filters()
    with suppress(DinecastError):  # a handler that takes it for a request will say so
        asked = await read_request(context, heard.words)
    return Turn(replace(request, spoken=True), heard, sentence, listed, searched, place, picks, topic, asked)


async def remember_topic(turn: Turn, topic: Topic) -> None:
    """Keep what the line asks for, and the one place that it names, whatever becomes of its answer."""
    request, names = turn.request, turn.sentence.names
    named = [place.id for name in names for place in request.context.catalog.names.exact(name.value).places]
    place = named[0] if len(named) == 1 else None
    private = request.private
    if names and not place:
        topic = replace(topic, name=names[0].value)
    elif turn.topic and turn.topic.value.name and not (turn.place or turn.sentence.has_subject):
        topic, private = replace(topic, name=turn.topic.value.name), private or turn.topic.private
    if turn.topic and turn.topic.value.question and topic.intent in ON_RECORD:  # Show reads the line again
        topic, private = replace(topic, question=turn.topic.value.question), private or turn.topic.private
    exchange = conversations.Exchange(private, place=place, topic=topic)
    await conversations.remember(request.context.app, request.member, request.channel.id, exchange)


async def name_meant(turn: Turn, positions: list[Position] | None = None) -> str | None:
    """Return the place that the line names, counts to or calls "it", in a form that `with_place` takes."""
    sentence = turn.sentence
    if sentence.link:
        return sentence.link
    positions = [span.value for span in sentence.positions] if positions is None else positions
    if names := sentence.names or (() if positions else sentence.everyday_names):
        name, catalog = names[0].value, turn.request.context.catalog
        for where in sentence.marked(Tag.LOCATION)[:1]:  # it may tell a chain's branches apart
            if (await asyncio.to_thread(catalog.find, f"{name}, {where}")).only(Confidence.SURE):
                return f"{name}, {where}"
        return await _among_those_shown(turn, name) or name
    if counted := turn.places_at(sorted(positions, key=lambda position: position.is_bare)[:1]):
        return reference(counted[0])
    if described := turn.entries_serving(sentence.described):
        return reference(described[0]) if len(described) == 1 else None
    if all(position.is_bare for position in positions):
        if turn.place:
            return reference(turn.use(turn.place))
        if turn.topic and turn.topic.value.name:
            return turn.use(turn.topic).name
    if turn.listed and len(turn.listed.value.on_page) == 1:
        return reference(*turn.use(turn.listed).on_page.values())
    return None


async def several_meant(turn: Turn) -> list[int]:
    """Return the places of "1 and 3" or "these". It is empty unless there are several, and each is plain."""
    said, catalog = turn.sentence, turn.request.context.catalog
    if turn.listed and said.points_to_list and not said.has_subject:
        return list(turn.use(turn.listed).on_page.values())
    names, positions = said.chosen(said.names), said.chosen(said.positions)
    if len(names) + len(positions) < 2:
        return []
    named = [(await asyncio.to_thread(catalog.find, name.value)).only(Confidence.SURE) for name in names]
    places = [*(place.id for place in named if place), *turn.places_at([span.value for span in positions])]
    return list(dict.fromkeys(places)) if all(named) and len(set(places)) > 1 else []


async def with_subject(
    turn: Turn, then: Callable[[int], ActionCall], would: str = "", positions: list[Position] | None = None
) -> Card | None:
    """Run `then` on the place that the line is about. With `would`, as for `with_place`, ask first."""
    if name := await name_meant(turn, positions):
        sure = Confidence.SURE if would else Confidence.LIKELY
        return await place_lookup.with_place(turn.request, name, then, sure=sure, would=would)
    if not turn.listed:
        raise DinecastError("Which place? Say that again with its name.")
    context, entries = turn.request.context, turn.use(turn.listed).on_page
    buttons = [Button(f"{n}. {context.any_place(place).name}", then(place)) for n, place in entries.items()]
    question = (
        f"Which one? I will {would.replace('{}', 'the one that you choose')}." if would else "Which one?"
    )
    return Card(question, rows=in_rows([*buttons, Button("None of these", dismiss())]))


async def _among_those_shown(turn: Turn, name: str) -> str | None:
    """Take a chain's name, or part of a name, for the one such place that the member has just seen."""
    catalog = turn.request.context.catalog
    seen: list[int] = []
    if turn.listed and (turn.request.private or not turn.listed.private):
        seen += turn.listed.value.places.values()
    if turn.place and (turn.request.private or not turn.place.private):
        seen.append(turn.place.value)
    match = await asyncio.to_thread(catalog.find, name)
    shown = [place.id for place in match.places if place.id in seen]
    return reference(shown[0]) if len(shown) == 1 and match.confidence >= Confidence.LIKELY else None
