"""What one of the bot's cards is about, read from its buttons and words when someone replies to it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import discord

from bot.commands import lists, place_card
from bot.framework.card import ActionCall
from bot.framework.layout import call_of
from core.errors import DinecastError
from core.services.app import ServerContext
from core.services.conversations import NumberedList, Search

_BOLD = re.compile(r"\*\*(.+?)\*\*")
_MESSAGE_LINK = re.compile(r"https://discord\.com/channels/\d+/\d+/(\d+)")


@dataclass(frozen=True)
class Replied:
    listed: NumberedList | None = None
    place: int | None = None
    messages: tuple[int, ...] = ()
    """Its id and those that it links to, one of which may be a pick's card."""
    calls: tuple[str, ...] = ()
    """Its buttons' calls, as they are encoded."""


async def read_card(context: ServerContext, message: discord.Message) -> Replied:
    buttons = list(_buttons(message.components))
    calls: list[tuple[str, ActionCall]] = []
    for button in buttons:
        with suppress(DinecastError):  # it has expired
            if button.custom_id:
                calls.append((button.label or "", await call_of(context.app, button.custom_id)))
    entries = {
        int(n): call.args[0] for n, call in calls if n.isdecimal() and call.name == place_card.show.name
    }
    searches = (call.args[0] for _, call in calls if call.name in lists.OF_SEARCH)
    search: Search | None = next(searches, None)
    first = min(entries, default=1)
    search = search and replace(search, page=first // lists.PAGE)
    of_card = [call.args[0] for _, call in calls if call.name == place_card.show_details.name]
    links = (_MESSAGE_LINK.fullmatch(button.url or "") for button in buttons)
    return Replied(
        NumberedList(entries, first, search) if entries or search else None,
        of_card[0] if of_card else _place_in_bold(context, message.content),
        (message.id, *(int(link[1]) for link in links if link)),
        tuple(button.custom_id.split(":", 2)[-1] for button in buttons if button.custom_id),
    )


def _buttons(components: Iterable[Any]) -> Iterator[discord.Button]:
    for component in components:
        if isinstance(component, discord.Button):
            yield component
        yield from _buttons(getattr(component, "children", ()))


def _place_in_bold(context: ServerContext, text: str) -> int | None:
    """Find the first name in bold that is one place's alone."""
    named = (context.catalog.names.exact(name).places for name in _BOLD.findall(text)[:3])
    return next((places[0].id for places in named if len(places) == 1), None)
