"""The bot's and the command line's way to a review: it readies the writer, and queues for it."""

import asyncio
import logging
import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Self, TypeVar

from core.errors import DinecastError
from core.progress import Progress, silent
from core.reviews.artifact import ExportedModel
from core.reviews.backend.engine import Engine
from core.reviews.generation.generator import write_review
from core.reviews.generation.request import Review, ReviewRequest
from core.reviews.queue import FairQueue
from core.runtime.jobs import run_job
from core.settings import Settings
from core.text.menus import Menus

T = TypeVar("T")

RETRY_AFTER = 60  # seconds before a request tries again to ready a writer that failed
LONGEST_WAIT = 5  # seconds that a request waits for a writer that is being readied

log = logging.getLogger(__name__)


class ReviewService:
    """`async with` starts it in the background, exporting GPT-2 in a child process if need be."""

    def __init__(self, settings: Settings, progress: Progress = silent) -> None:
        self._settings = settings
        self._progress = progress
        self._queue = FairQueue(settings.review_workers, settings.review_queue)
        self._pool = ThreadPoolExecutor(settings.review_workers, "review", initializer=_lower_priority)
        self._loaded: tuple[ExportedModel, Engine] | None = None
        self._loading: asyncio.Task[None] | None = None
        self._step = "Starting"
        self._failed_at = 0.0
        self.failure: str | None = None
        """Why the last attempt to ready a writer failed. It may name paths, so it is for the operator."""

    async def __aenter__(self) -> Self:
        self._start()
        return self

    async def __aexit__(self, *exception: object) -> None:
        if self._loading:
            self._loading.cancel()
            await asyncio.wait([self._loading])
        self._pool.shutdown(wait=False, cancel_futures=True)

    @property
    def state(self) -> str:
        """In plain words."""
        if self._loaded:
            return f"Ready ({self._loaded[0]})"
        return "Not available. The log says why" if self.failure else f"Getting ready. {self._step}"

    async def ready(self) -> None:
        """Wait until it can write, or has a `failure`."""
        if self._loading:
            await asyncio.shield(self._loading)

    async def reload(self) -> None:
        """Take up what a tuning has left. Until then, and if that fails, the old writer serves."""
        self._start()
        if self._loaded:
            await self.ready()

    async def write(self, request: ReviewRequest, menus: Menus) -> Review:
        """Raises `DinecastError` if it is not ready, is full or refuses."""
        if not self._loaded:
            await self._wait_briefly()
        if not self._loaded:
            if self.failure:
                raise DinecastError("The review writer could not start. The operator's log says why.")
            raise DinecastError("The review writer is still getting ready. Try again in a minute.")
        async with self._queue.take(request.author):
            return await self._in_pool(write_review, self._loaded[1], request, menus)

    async def _in_pool(self, work: Callable[..., T], *arguments: object) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._pool, work, *arguments)

    async def _wait_briefly(self) -> None:
        if self.failure and time.monotonic() - self._failed_at >= RETRY_AFTER:
            self._start()
        if self._loading:
            await asyncio.wait([self._loading], timeout=LONGEST_WAIT)

    def _start(self) -> None:
        self.failure = None
        self._loading = asyncio.create_task(self._load(after=self._loading))

    async def _load(self, after: "asyncio.Task[None] | None") -> None:
        if after:
            await after
        try:
            model = await self._exported_model()
            if not self._loaded or self._loaded[0] != model:
                self._step = "Loading the model"
                with model.reading():
                    self._loaded = model, await self._in_pool(Engine, model.folder)
            self.failure = None
        except (DinecastError, OSError) as error:
            log.error("The review writer could not start: %s", error)
            self._failed_at, self.failure = time.monotonic(), str(error)

    async def _exported_model(self) -> ExportedModel:
        versions = self._settings.folder.writer
        model = await asyncio.to_thread(ExportedModel.on, versions)
        if not model or not await asyncio.to_thread(model.serves, self._settings.base_model):
            await run_job("core.reviews.backend.install:install", self._settings, self._report)
            model = await asyncio.to_thread(ExportedModel.on, versions)
        assert model
        return model

    def _report(self, step: str, done: float) -> None:
        self._step = step
        self._progress(step, done)


def _lower_priority() -> None:
    """Let quicker commands have the cores first. ONNX Runtime's threads inherit this from the pool's."""
    if sys.platform == "linux":  # elsewhere a priority is the whole process's
        os.nice(10)
