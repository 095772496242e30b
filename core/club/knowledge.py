"""The places and the model in memory, kept in step with the data folder while the bot runs."""

import asyncio
import logging
from dataclasses import dataclass
from pathlib import Path

from async_lru import alru_cache

from core.errors import DinecastError
from core.folder import DataFolder
from core.places.catalog import Catalog
from core.places.scene import Scene
from core.ranking.guide import Guide
from core.ranking.text import TextGuide
from core.store import listings, servers
from core.store.database import Database
from core.text.menus import Menus
from core.text.model import TextModel

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Edition:
    """A catalog, and the model as it was opened on that catalog."""

    revision: int
    model_folder: Path | None
    catalog: Catalog
    guide: Guide
    words: TextGuide
    menus: Menus
    fault: str | None
    """Why the model on disk is not in use."""


class Knowledge:
    def __init__(self, db: Database, folder: DataFolder) -> None:
        self._db, self._folder = db, folder
        self._edition: Edition | None = None
        self._loading = asyncio.Lock()
        self._scenes = alru_cache(maxsize=128)(self._draw)

    async def edition(self) -> Edition:
        """The latest. An import or a training in another process shows here at the next call."""
        if (
            self._edition
            and self._loading.locked()
            and self._edition.revision == await listings.revision(self._db)
        ):
            return self._edition  # only the model is changing, and the old one serves meanwhile
        stamp = await self._stamp()
        if self._edition is None or stamp != (self._edition.revision, self._edition.model_folder):
            async with self._loading:
                return await self._load()
        return self._edition

    async def scene(self, edition: Edition, server: int | None) -> Scene:
        return await self._scenes(edition.catalog, server)

    def redraw(self, server: int) -> None:
        """Call after changing a server's area or corrections."""
        if self._edition:
            self._scenes.cache_invalidate(self._edition.catalog, server)

    async def _stamp(self) -> tuple[int, Path | None]:
        return await listings.revision(self._db), self._folder.model.current()

    async def _load(self) -> Edition:
        old, (revision, model_folder) = self._edition, await self._stamp()
        if old and (old.revision, old.model_folder) == (revision, model_folder):
            return old
        catalog = old.catalog if old and old.revision == revision else await listings.load_catalog(self._db)
        self._edition = await asyncio.to_thread(self._open, revision, model_folder, catalog)
        if old and old.catalog is not catalog:
            self._scenes.cache_clear()
        return self._edition

    def _open(self, revision: int, model_folder: Path | None, catalog: Catalog) -> Edition:
        try:
            guide, text, fault = Guide.open(self._folder, catalog), TextModel.open(self._folder), None
        except DinecastError as error:
            log.error("Guessing until the next training. %s", error)
            guide, text, fault = Guide.untrained(catalog), None, str(error)
        return Edition(revision, model_folder, catalog, guide, TextGuide(catalog, text), Menus(text), fault)

    async def _draw(self, catalog: Catalog, server: int | None) -> Scene:
        if server is None:
            return await asyncio.to_thread(Scene, catalog)
        area = await servers.area(self._db, server)
        corrections = await servers.corrections(self._db, server)
        if area or corrections or await servers.additions(self._db, server):
            return await asyncio.to_thread(Scene, catalog, server, area, corrections)
        return await self._scenes(catalog, None)  # servers that have changed nothing share one
