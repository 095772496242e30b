"""What happens by itself: picks' deadlines and repeats, retraining and clean-up. All of it is read from
the store, so a restart loses nothing."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from datetime import datetime, timedelta
from typing import Any

from core.picks import repeating
from core.services.app import App
from core.store import button_state, friends, kv, listings, picks, repeats

log = logging.getLogger(__name__)

MAINTAIN_EVERY = timedelta(minutes=15)
RETRY = timedelta(seconds=30)  # also the wait before the first maintenance, which leaves start-up to members
KEEP_BUTTON_STATE = timedelta(days=7)
_LISTINGS_SEEN = "listings that picks have seen"


class Scheduler:
    def __init__(
        self,
        app: App,
        spawn: Callable[[Coroutine[Any, Any, None]], None],
        show_pick: Callable[[int], Awaitable[object]],
    ) -> None:
        self._app, self._spawn, self._show_pick = app, spawn, show_pick
        self._alarm: asyncio.TimerHandle | None = None
        self._alarm_at: datetime | None = None
        self._maintain_at = self._app.now() + RETRY
        self._ticking = asyncio.Lock()
        app.on_picks_outdated = self.start

    def start(self) -> None:
        self._spawn(self._tick())

    def stop(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm = self._alarm_at = None

    def wake_by(self, moment: datetime) -> None:
        if self._alarm_at is None or moment < self._alarm_at:
            self.stop()
            delay = (moment - self._app.now()).total_seconds()
            self._alarm, self._alarm_at = asyncio.get_running_loop().call_later(delay, self.start), moment

    def retry_soon(self) -> None:
        self.wake_by(self._app.now() + RETRY)

    def maintain_soon(self) -> None:
        self._maintain_at = min(self._maintain_at, self._app.now() + RETRY)
        self.wake_by(self._maintain_at)

    async def _tick(self) -> None:
        async with self._ticking:
            self.stop()
            try:
                began = self._app.now()
                await self._notice_new_listings()
                for repeat in await repeats.due(self._app.db, began):
                    await self._guarded(f"Repeat {repeat.id}", repeating.post(self._app, repeat))
                waiting = await picks.waiting(self._app.db, began)
                await asyncio.gather(*(self._guarded(f"Pick {id_}", self._show_pick(id_)) for id_ in waiting))
                if self._maintain_at <= began:
                    self._maintain_at = began + MAINTAIN_EVERY
                    await self._maintain(began)
                due = [await store.next_due(self._app.db, began) for store in (picks, repeats)]
                self.wake_by(min(filter(None, [*due, self._maintain_at])))
            except Exception:
                log.exception("Timed work failed, and will be tried again.")
                self.retry_soon()

    async def _notice_new_listings(self) -> None:
        """An import, in any process, may have closed a place that is on a card."""
        db = self._app.db
        revision, seen = await listings.revision(db), await kv.read(db, _LISTINGS_SEEN)
        if revision != seen:
            if seen is not None and await listings.imported_since(db, seen):
                await picks.mark_outdated(db, None)
            await kv.write(db, _LISTINGS_SEEN, revision)

    async def _guarded(self, name: str, work: Awaitable[object]) -> None:
        try:
            await work
        except Exception:  # one pick's trouble must not hold up the others
            log.exception("%s is stuck, and will be tried again.", name)
            self.retry_soon()

    async def _maintain(self, now: datetime) -> None:
        await button_state.sweep(self._app.db, now - KEEP_BUTTON_STATE)
        await friends.sweep_circles(self._app.db, now - friends.CIRCLE_LASTS)
        await self._app.retraining.start_if_due()
        await self._app.map_refresh.start_if_due()
