"""Tips: a line about a place, which a member gives to their friends."""

from collections.abc import Collection
from dataclasses import replace

from core.diner import Tip
from core.services.app import ServerContext
from core.store import tips


async def seen_by(
    context: ServerContext, readers: Collection[int], *, private: bool, places: Collection[int] | None = None
) -> dict[int, list[Tip]]:
    """Return the tips of these members and their friends, by place, newest first and one for each writer.

    private: only the readers will see the answer. Otherwise it has only the tips that the server may see, so
        it depends on nothing private.
    places: only the tips on these.
    """
    entries = None if places is None else context.entries_of(places)
    found: dict[int, dict[int, Tip]] = {}
    private = private and not context.for_channel
    for tip in await tips.seen_by(context.db, readers, context.server, entries, private):
        place = context.catalog.redirect(tip.place)
        found.setdefault(place, {}).setdefault(tip.member, replace(tip, place=place))
    return {place: list(by_writer.values()) for place, by_writer in found.items()}
