"""Retraining from inside the bot: one child process at a time for the whole host."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from datetime import datetime, timedelta
from math import ceil
from typing import Any

from core.errors import DinecastError
from core.ranking.model import is_outdated
from core.runtime.jobs import run_job
from core.services.model_cache import ModelCache
from core.settings import Settings
from core.store import kv, listings
from core.store.database import Database

log = logging.getLogger(__name__)

TRAIN, TUNE = "core.training.train:train", "core.reviews.tuning.job:tune"
REST = 10  # left to itself, the host rests this many times as long as it trained
RETRY = timedelta(hours=1)  # after a failure

_COUNTERS = (kv.RATINGS_GIVEN, kv.MEMBERS_FORGOTTEN)
_SEEN, _STARTED, _RESTING = "counters at last training", "last training started", "no training until"
_FAILED = "last training failed"


class RetrainScheduler:
    def __init__(
        self,
        settings: Settings,
        db: Database,
        models: ModelCache,
        clock: Callable[[], datetime],
    ) -> None:
        self._settings, self._db, self._now = settings, db, clock
        self._models = models
        self._job: asyncio.Task[str] | None = None
        self.progress: tuple[str, float] = ("Starting", 0)
        self._moved = asyncio.Event()

    @property
    def running(self) -> bool:
        return self._job is not None and not self._job.done()

    async def request(self, tune_minutes: int | None = None) -> asyncio.Task[str]:
        """Train, or tune, for an admin. The task gives the summary, and is cancelled by `start_over`."""
        cooldown = timedelta(minutes=self._settings.retrain_cooldown_minutes)
        started = await kv.read_time(self._db, _STARTED)
        if self.running:
            raise DinecastError(f"A retraining is under way, and {self.progress[1]:.0%} done.")
        if started and (wait := started + cooldown - self._now()) > timedelta(0):
            raise DinecastError(f"I retrained just now. Try again in {ceil(wait.total_seconds() / 60)} min.")
        return self._start(TUNE, {"minutes": tune_minutes}) if tune_minutes else self._start_training()

    async def start_if_due(self) -> None:
        """After enough new ratings, after someone was forgotten, or for a corpus with no usable model."""
        new_ratings, forgotten = await self.unseen()
        loaded = await self._models.loaded()
        untrained = loaded.recommender.info is None and bool(await listings.live_corpus_folders(self._db))
        due = new_ratings >= self._settings.retrain_after or forgotten or untrained or loaded.fault
        if due and not await self._resting() and not self.running:
            self._start_training()

    async def model_is_outdated(self) -> bool:
        """Whether the saved model is an older release's, as opposed to sound or damaged."""
        faulty = bool((await self._models.loaded()).fault)
        return faulty and await asyncio.to_thread(is_outdated, self._settings.folder)

    async def start_over(self) -> None:
        """Drop a training that may have read data which is now gone, and make the next one due at once."""
        if self._job and self._job.get_name() == TRAIN:
            await self.stop()
        for key in (_RESTING, _FAILED):
            await kv.write_time(self._db, key, None)

    async def follow(self, job: asyncio.Task[str]) -> AsyncIterator[tuple[str, float]]:
        """The job's progress until it ends. A slow reader skips to the latest."""
        while not job.done():
            self._moved.clear()
            yield self.progress
            await self._moved.wait()

    async def unseen(self) -> list[int]:
        """How many ratings were given, and how many members forgotten, since the last training began."""
        seen = await kv.read(self._db, _SEEN, [0, 0])
        return [now - then for now, then in zip(await self._counters(), seen, strict=True)]

    async def stop(self) -> None:
        if self._job:
            self._job.cancel()
            await asyncio.wait([self._job])

    def _start_training(self) -> asyncio.Task[str]:
        return self._start(TRAIN, {"at": self._now().isoformat()})

    def _start(self, task: str, options: dict[str, Any]) -> asyncio.Task[str]:
        self.progress = ("Starting", 0)
        self._job = asyncio.create_task(self._run(task, options), name=task)
        self._job.add_done_callback(_log_outcome)
        self._job.add_done_callback(lambda _: self._moved.set())
        return self._job

    async def _run(self, task: str, options: dict[str, Any]) -> str:
        started, counters = self._now(), await self._counters()
        await kv.write_time(self._db, _STARTED, started)
        try:
            summary = await run_job(task, self._settings, self._note, **options)
        except DinecastError:
            await kv.write_time(self._db, _FAILED, self._now())
            raise
        if task == TRAIN:
            rest = max(
                REST * (self._now() - started), timedelta(minutes=self._settings.retrain_cooldown_minutes)
            )
            await kv.write(self._db, _SEEN, counters)
            await kv.write_time(self._db, _RESTING, self._now() + rest)
        await self._models.latest()
        return summary

    def _note(self, step: str, done: float) -> None:
        if step != self.progress[0] or done >= self.progress[1] + 0.05:
            self.progress = step, done
            self._moved.set()

    async def _counters(self) -> list[int]:
        return [await kv.read(self._db, counter, 0) for counter in _COUNTERS]

    async def _resting(self) -> bool:
        """An upgrade cuts short the rest after a training, but not the wait after a failure."""
        failed, until = [await kv.read_time(self._db, key) for key in (_FAILED, _RESTING)]
        if failed and self._now() < failed + RETRY:
            return True
        return until is not None and self._now() < until and not await self.model_is_outdated()


def _log_outcome(job: asyncio.Task[str]) -> None:
    if job.cancelled():
        log.info("Retraining was stopped.")
    elif error := job.exception():
        log.warning("Retraining failed, and the old model stays: %s", error)
    else:
        log.info("%s", job.result())
