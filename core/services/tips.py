"""Tips: a line about a place, which a member gives to their friends."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from core.diner import Tip
from core.language.tips import check_tip
from core.places.place import Place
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
    for tip in await tips.seen_by(
        context.db, readers, context.server, entries, _is_private(context, private)
    ):
        place = context.catalog.redirect(tip.place)
        found.setdefault(place, {}).setdefault(
            tip.member, tip if tip.place == place else replace(tip, place=place)
        )
    return {place: list(by_writer.values()) for place, by_writer in found.items()}


async def words_seen_by(context: ServerContext, reader: int) -> list[tuple[int, str, int]]:
    """As `seen_by`, with only each tip's entry, words and writer, which is quicker for a search of all."""
    return await tips.words_seen_by(context.db, reader, context.server, _is_private(context, True))


def _is_private(context: ServerContext, only_readers_see: bool) -> bool:
    return only_readers_see and not context.for_channel


async def own(context: ServerContext, member: int, place: Place) -> Tip | None:
    """Return the member's tip on a place, wherever they wrote it."""
    entries = context.entries(place)
    return next((tip for tip in await tips.of(context.db, member) if tip.place in entries), None)


async def give(context: ServerContext, member: int, place: Place, words: str, *, public: bool) -> Tip:
    """Save a tip in place of their last on the place. A `public` one was typed in the server's channel."""
    words, server = check_tip(words), context.server
    tip = Tip(member, place.id, words, context.app.now(), server, server if public else None)
    await put(context, member, place, tip)
    return tip


async def put(context: ServerContext, member: int, place: Place, tip: Tip | None) -> None:
    """Make this the member's tip on the place. With None, withdraw theirs."""
    async with context.app.outdating_picks_of(member):
        await tips.save(context.db, member, context.entries(place), tip, context.app.now())


async def tipped(context: ServerContext, member: int) -> set[int]:
    """Return the places that the member has a tip on."""
    return {context.catalog.redirect(tip.place) for tip in await tips.of(context.db, member)}


async def restore(context: ServerContext, member: int, words: Mapping[int, str]) -> int:
    """Save an export's tips, by place, except where the member has one. Return how many that was."""
    held, now = await tipped(context, member), context.app.now()
    new = [
        Tip(member, place, text, now, context.server)
        for place, text in words.items()
        if context.catalog.redirect(place) not in held
    ]
    await tips.save_all(context.db, member, [], new, now)
    return len(new)


async def any_unseen(context: ServerContext, member: int) -> bool:
    """Say whether the member's friends have a tip, on any place, that this server's channels may not see."""
    return await tips.any_unseen(context.db, member, context.required_server)
