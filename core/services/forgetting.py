"""Forgetting a member: in the store, in its copies and in the model."""

import asyncio
import logging

from core.services.app import App
from core.store import copies, personal
from core.store.copies import Leftover, LeftoverCause

log = logging.getLogger(__name__)


async def forget(app: App, member: int) -> list[Leftover]:
    """Erase them wherever possible, and give back the files that still hold them, or may."""
    folder = app.settings.folder
    notes = await personal.notes(app.db, member)
    async with app.outdating_picks_of(member):
        compacted = await personal.erase(app.db, folder, member, app.now())
    await app.retraining.start_over()
    leftovers = [] if compacted else [Leftover(folder.store, LeftoverCause.NOT_COMPACTED)]
    leftovers += await asyncio.to_thread(copies.erase, folder, member, notes)
    for leftover in leftovers:
        log.warning('A member who asked to be forgotten was told: "%s %s."', leftover.file, leftover.reason)
    return leftovers
