"""One alarm for all that happens by itself: the jobs that commands add, retraining and clean-up."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from datetime import datetime, timedelta
from typing import Any

from core.services import conversations
from core.services.app import App
from core.store import button_state, friends

log = logging.getLogger(__name__)

MAINTAIN_EVERY = timedelta(minutes=15)
RETRY = timedelta(seconds=30)  # also the wait before the first maintenance, which leaves start-up to members
KEEP_BUTTON_STATE = timedelta(days=7)


Job = Callable[[datetime], Awaitable[datetime | None]]
"""Does what is due at the given time, and returns when it is next due."""


class Scheduler:
    def __init__(self, app: App, spawn: Callable[[Coroutine[Any, Any, None]], None]) -> None:
        self._app, self._spawn = app, spawn
        self.jobs: list[Job] = []
        self.chores: list[Callable[[App], Awaitable[None]]] = []
        """Run with each maintenance, before the jobs."""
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

    async def guarded(self, name: str, work: Awaitable[object]) -> None:
        """Await some work, and have it tried again if it fails, so that it holds up no other."""
        try:
            await work
        except Exception:
            log.exception("%s is stuck, and will be tried again.", name)
            self.retry_soon()

    async def _tick(self) -> None:
        async with self._ticking:
            self.stop()
            try:
                began = self._app.now()
                clock_set_back = self._maintain_at > began + MAINTAIN_EVERY
                maintains = self._maintain_at <= began or clock_set_back
                for chore in self.chores if maintains else ():
                    await self.guarded(chore.__name__, chore(self._app))
                due = [await job(began) for job in self.jobs]
                if maintains:
                    self._maintain_at = began + MAINTAIN_EVERY
                    await self._maintain(began)
                self.wake_by(min(filter(None, [*due, self._maintain_at])))
            except Exception:
                log.exception("Timed work failed, and will be tried again.")
                self.retry_soon()

    async def _maintain(self, now: datetime) -> None:
        await button_state.sweep(self._app.db, now - KEEP_BUTTON_STATE)
        await conversations.sweep(self._app)
        await friends.sweep_circles(self._app.db, now - friends.CIRCLE_LASTS)
        await self._app.retraining.start_if_due()
        await self._app.map_refresh.start_if_due()
