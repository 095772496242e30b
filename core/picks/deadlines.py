"""What picks do by themselves. All of it is read from the store, so a restart loses nothing."""

from datetime import datetime

from core.language.times import MAX_AHEAD
from core.picks import repeating, stages
from core.picks.schedule import Repeat
from core.services.app import App
from core.store import kv, listings, picks, repeats

_LISTINGS_SEEN = "listings that picks have seen"


async def due_repeats(app: App, now: datetime) -> list[Repeat]:
    return await repeats.due(app.db, now)


async def waiting_picks(app: App, now: datetime) -> list[int]:
    """Return the picks with a deadline that has come, or with a change that their channel has yet to see."""
    revision, seen = await listings.revision(app.db), await kv.read(app.db, _LISTINGS_SEEN)
    if revision != seen:  # an import, in any process, may have closed a place that is on a card
        if seen is not None and await listings.imported_since(app.db, seen):
            await picks.mark_outdated(app.db, None)
        await kv.write(app.db, _LISTINGS_SEEN, revision)
    return await picks.waiting(app.db, now)


async def next_deadline(app: App, after: datetime) -> datetime | None:
    return min(
        filter(None, [await store.next_due(app.db, after) for store in (picks, repeats)]), default=None
    )


async def recover_from_wrong_clock(app: App) -> None:
    """Undo what repeats did while the host's clock was ahead: picks for the far future, and missed meals."""
    for pick_id in await picks.posted_for_after(app.db, app.now() + MAX_AHEAD):
        await stages.withdraw(app, pick_id)
    await repeating.recover(app)
