"""Lines that ask for a list, or follow up on the last one."""

import asyncio
from dataclasses import replace

from bot.commands import lists
from bot.commands.talk.turns import Turn
from bot.framework.card import Card
from core.errors import DinecastError
from core.filters import Filters, Part
from core.places.confidence import Confidence
from core.places.place import Place
from core.services import follow_ups
from core.services.conversations import NumberedList, Search
from core.services.recommendations import Order
from core.services.requests import read_request


async def find(turn: Turn) -> Card | None:
    return await turn.request.run(lists.show(_words(turn), 0))


async def change(turn: Turn) -> Card | None:
    search, _ = _last(turn)
    if lifted := follow_ups.lifted(turn.heard.words):
        filters = await _changed(turn, search, Part.MOODS, *lifted)
        return await _show(turn, search, filters.without(*lifted))
    return await _show(turn, search, await _changed(turn, search))


async def cheaper(turn: Turn) -> Card | None:
    search, shown = _last(turn)
    filters = await _changed(turn, search, Part.MOODS, Part.PRICE)
    asked = await _read(turn)
    if asked.max_price and any(map(str.isdigit, asked.price_words)):  # "cheaper, under 100 kr"
        return await _show(turn, search, filters.merged(asked.only(Part.PRICE)))
    return await turn.request.run(lists.cheaper(replace(search, filters=filters), [p.id for p in shown]))


async def fancier(turn: Turn) -> Card | None:
    search, shown = _last(turn)
    filters = await _changed(turn, search, Part.MOODS, Part.PRICE)
    return await _show(turn, search, follow_ups.fancier(filters, shown))


async def closer(turn: Turn) -> Card | None:
    search, shown = _last(turn)
    filters = await _changed(turn, search, Part.MOODS)
    moved = (filters.near, filters.within_km) != (search.filters.near, search.filters.within_km)
    if turn.asked.unmapped or moved:  # it says where
        return await _show(turn, search, filters)
    return await turn.request.run(lists.closer(replace(search, filters=filters), [p.id for p in shown]))


async def more(turn: Turn) -> Card | None:
    search, shown = _last(turn)
    filters = await _changed(turn, search, Part.MOODS)
    if filters.only(*Part) != search.filters.only(*Part):  # "more, but vegan"
        return await _show(turn, search, filters)
    return await turn.request.run(lists.browse(replace(search, page=search.page + bool(shown))))


async def not_that(turn: Turn) -> Card | None:
    """Drop the entries that the line points to, or else the one that was opened last, or else the first."""
    if turn.shows_ballot:
        raise DinecastError("To take a place off the ballot, press Veto on its card.")
    search, shown = _last(turn)
    listed = turn.use(turn.searched) if turn.searched else NumberedList({})
    context = turn.request.context
    places = [context.any_place(listed.place_at(span.value)) for span in turn.sentence.positions if shown]
    for name in turn.sentence.names:
        match = await asyncio.to_thread(context.catalog.find, name.value)
        fitting = [place for place in match.places if place.id in listed.places.values()]
        places += fitting[:1] or match.places[: match.confidence >= Confidence.LIKELY]
    if not places and turn.sentence.tagged.spans:  # "not the thai one"
        filters = await _changed(turn, search, Part.MOODS, Part.WANTED)
        if filters.avoided != search.filters.avoided:
            return await _show(turn, search, filters)
    if not places and turn.place:
        places = [context.any_place(turn.use(turn.place))]
    filters = follow_ups.without(search.filters, places or shown[:1])
    return await turn.request.run(lists.browse(replace(search, filters=filters)))


def _last(turn: Turn) -> tuple[Search, list[Place]]:
    """Return the last request and the entries on its page. With none, a follow-up starts from anything."""
    if not turn.searched:
        return Search(Order.TASTE, Filters()), []
    listed = turn.use(turn.searched)
    assert listed.search
    return listed.search, list(map(turn.request.context.any_place, listed.on_page.values()))


def _words(turn: Turn) -> str:
    """Return the line as a request, with the place's name for "like the second" or "near there"."""
    text, span = turn.sentence.text, turn.sentence.compared_with
    if not span or text != turn.heard.words:
        return turn.heard.words
    places = turn.places_at([span.value]) if span.value else [turn.use(turn.place)] if turn.place else []
    names = [turn.request.context.any_place(place).name for place in places]
    lead = " to " if span.start == span.end else ""
    return f"{text[: span.start]}{lead}{names[0]}{text[span.end :]}" if names else text


async def _read(turn: Turn) -> Filters:
    return await read_request(turn.request.context, _words(turn))


async def _changed(turn: Turn, search: Search, *ignored: Part) -> Filters:
    """Apply the line to the request, but for the parts that only say which follow-up it is."""
    later = await _read(turn)
    if ignored:
        kept = later.only(*set(Part).difference(ignored))
        later = replace(kept, unmapped=later.unmapped, besides=later.besides)
    return follow_ups.changed(turn.request.context, search.filters, later, turn.sentence.time_words)


async def _show(turn: Turn, search: Search, filters: Filters) -> Card | None:
    return await turn.request.run(lists.browse(Search(search.order, filters)))
