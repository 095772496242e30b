"""What happens by itself: picks' deadlines, retraining and tidying. All of it is read from the store,
so a restart loses nothing."""

import asyncio
import logging
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from core.club import picking
from core.store import drafts, friends, picks

if TYPE_CHECKING:
    from bot.app import Dinecast

log = logging.getLogger(__name__)

CHORES_EVERY = timedelta(minutes=15)
RETRY = timedelta(seconds=30)  # also the wait before the first chores, which leaves start-up to the members
KEEP_DRAFTS = timedelta(days=7)


class Clockwork:
    def __init__(self, bot: "Dinecast") -> None:
        self._bot, self._club = bot, bot.club
        self._alarm: asyncio.TimerHandle | None = None
        self._alarm_at: datetime | None = None
        self._chores_at = self._club.now() + RETRY
        self._ticking = asyncio.Lock()

    def start(self) -> None:
        self._bot.spawn(self._tick())

    def stop(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm = self._alarm_at = None

    def wake_by(self, moment: datetime) -> None:
        if self._alarm_at is None or moment < self._alarm_at:
            self.stop()
            delay = (moment - self._club.now()).total_seconds()
            self._alarm, self._alarm_at = asyncio.get_running_loop().call_later(delay, self.start), moment

    def retry_soon(self) -> None:
        self.wake_by(self._club.now() + RETRY)

    def do_chores_soon(self) -> None:
        self._chores_at = min(self._chores_at, self._club.now() + RETRY)
        self.wake_by(self._chores_at)

    async def _tick(self) -> None:
        async with self._ticking:
            self.stop()
            try:
                began = self._club.now()
                await asyncio.gather(*map(self._advance, await picks.waiting(self._club.db, began)))
                if self._chores_at <= began:
                    self._chores_at = began + CHORES_EVERY
                    await self._chores(began)
                self.wake_by(min(filter(None, [await picks.next_due(self._club.db, began), self._chores_at])))
            except Exception:
                log.exception("Timed work failed, and will be tried again.")
                self.retry_soon()

    async def _advance(self, pick_id: int) -> None:
        try:
            await picking.advance(self._club, pick_id)
            await self._bot.board.show(pick_id)
        except Exception:  # one pick's trouble must not hold up the others
            log.exception("Pick %d is stuck, and will be tried again.", pick_id)
            self.retry_soon()

    async def _chores(self, now: datetime) -> None:
        await drafts.sweep(self._club.db, now - KEEP_DRAFTS)
        await friends.sweep_circles(self._club.db, now - friends.CIRCLE_LASTS)
        await self._club.trainer.start_if_due()
