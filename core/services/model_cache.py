"""The places and the model in memory, kept in step with the data folder while the bot runs."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from async_lru import alru_cache

from core.errors import DinecastError
from core.files.array_store import OutdatedModelError
from core.files.folder import DataFolder
from core.places.area import Area
from core.places.catalog import Catalog
from core.places.columns import MAY_HAVE_CLOSED
from core.places.landmarks import Landmark
from core.places.place import Place
from core.places.server_catalog import Listed, ServerCatalog, added_by
from core.ranking.recommender import Recommender
from core.ranking.text_recommender import TextRecommender
from core.runtime.process import release_memory
from core.store import landmarks, listings, servers
from core.store.database import Database
from core.text.menus import Menus
from core.text.model import TextModel

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LoadedModels:
    """A catalog, and the model as it was opened on that catalog."""

    revision: int
    model_folder: Path | None
    catalog: Catalog
    recommender: Recommender
    text_model: TextModel | None
    text_recommender: TextRecommender
    menus: Menus
    fault: str | None
    """Why the model on disk is not in use. The bot then trains again."""

    @property
    def version(self) -> tuple[int, Path | None]:
        return self.revision, self.model_folder


class ModelCache:
    def __init__(
        self, db: Database, folder: DataFolder, clock: Callable[[], datetime] = lambda: datetime.now(UTC)
    ) -> None:
        self._db, self._folder, self._now = db, folder, clock
        self._loaded: LoadedModels | None = None
        self._landmarks: list[Landmark] = []
        self._loading = asyncio.Lock()
        self._catalogs = alru_cache(maxsize=128)(self._build_catalog)
        self._listed = alru_cache(maxsize=128)(self._build_listed)
        self._redescribed: dict[int | None, tuple[Place, ...]] = {}  # by a server's corrections
        self._corrected = alru_cache(maxsize=128)(self._open_corrected)

    async def loaded(self) -> LoadedModels:
        """An import or a training in another process shows here at the next call.

        That call waits for it to load. Meanwhile all others get the models from before.
        """
        if self._loaded and (await self._version() == self._loaded.version or self._loading.locked()):
            return self._loaded
        return await self.latest()

    async def latest(self) -> LoadedModels:
        """For one who has just changed the places, and must see the change."""
        async with self._loading:
            return await self._load()

    async def view(self, server: int | None) -> tuple[LoadedModels, ServerCatalog]:
        """The models are taken last. Places are never removed, so they then cover the server's catalog."""
        await self.loaded()
        catalog = await self.catalog(server)
        if catalog.vouched != await self._vouched(server):
            self.invalidate(server)
            catalog = await self.catalog(server)
        assert self._loaded
        if places := self._redescribed.get(server):
            return await self._corrected(self._loaded.version, places), catalog
        return self._loaded, catalog

    async def catalog(self, server: int | None) -> ServerCatalog:
        """As last built, with no look at the disk: autocomplete cannot ask Discord for more time."""
        return await self._catalogs(server)

    def invalidate(self, server: int | None) -> None:
        """Call after changing a server's area or corrections."""
        self._catalogs.cache_invalidate(server)

    async def _vouched(self, server: int | None) -> frozenset[int]:
        """It is read for each request, since many kinds of change vouch for a place or take that back."""
        if server is None or not (self._loaded and self._loaded.catalog.column(MAY_HAVE_CLOSED).any()):
            return frozenset()
        return await servers.vouched(self._db, server, self._now())

    async def _version(self) -> tuple[int, Path | None]:
        return await listings.revision(self._db), self._folder.model.current()

    async def _load(self) -> LoadedModels:
        old, (revision, model_folder) = self._loaded, await self._version()
        if old and old.version == (revision, model_folder):
            return old
        added = None
        if old is None or await listings.imported_since(self._db, old.revision):
            catalog = await listings.load_catalog(self._db)
            await asyncio.to_thread(catalog.prepare)
            self._landmarks = await landmarks.load_landmarks(self._db)
        else:
            added = await listings.load_catalog(self._db, after=int(old.catalog.ids.max(initial=0)))
            catalog = await asyncio.to_thread(old.catalog.edited, added) if len(added) else old.catalog
        self._loaded = await asyncio.to_thread(self._open, revision, model_folder, catalog)
        self._corrected.cache_clear()
        if added is None:
            self._listed.cache_clear()
            self._catalogs.cache_clear()
        for place in added or ():
            self.invalidate(place.server_id)
        await asyncio.to_thread(release_memory)
        return self._loaded

    def _open(self, revision: int, model_folder: Path | None, catalog: Catalog) -> LoadedModels:
        old, fault = self._loaded, None
        try:
            if old and old.model_folder == model_folder and not old.fault:
                recommender, text_model = old.recommender.with_catalog(catalog), old.text_model
            else:
                recommender, text_model = (
                    Recommender.open(self._folder, catalog),
                    TextModel.open(self._folder),
                )
        except DinecastError as error:
            level = logging.INFO if isinstance(error, OutdatedModelError) else logging.ERROR
            log.log(level, "Guessing until the next training. %s", error)
            recommender, text_model, fault = Recommender.untrained(catalog), None, str(error)
        text_recommender = TextRecommender(catalog, text_model)
        return LoadedModels(
            revision,
            model_folder,
            catalog,
            recommender,
            text_model,
            text_recommender,
            Menus(text_model),
            fault,
        )

    async def _open_corrected(self, version: object, places: tuple[Place, ...]) -> LoadedModels:
        """The models on a server's own names and cuisines. `version` only keys the cache."""
        loaded = self._loaded
        assert loaded

        def reopen() -> LoadedModels:
            catalog = loaded.catalog.edited(places)
            words = TextRecommender(catalog, loaded.text_model)
            return replace(
                loaded, recommender=loaded.recommender.with_catalog(catalog), text_recommender=words
            )

        return await asyncio.to_thread(reopen)

    async def _build_catalog(self, server: int | None) -> ServerCatalog:
        area, corrections, vouched = None, {}, await self._vouched(server)
        if server is not None:
            area = await servers.area(self._db, server)
            corrections = await servers.corrections(self._db, server)
            if not (area or corrections or vouched or await servers.additions(self._db, server)):
                return await self._catalogs(None)  # servers that have changed nothing share one
        listed = await self._listed(area)
        assert self._loaded
        catalog = self._loaded.catalog
        built = await asyncio.to_thread(
            lambda: ServerCatalog(listed, added_by(server, catalog), corrections, self._landmarks, vouched)
        )
        changed = [id_ for id_, said in corrections.items() if said.names or said.cuisines is not None]
        self._redescribed[server] = tuple(built.places[id_] for id_ in changed if id_ in built.places)
        return built

    async def _build_listed(self, area: Area | None) -> Listed:
        return await asyncio.to_thread(Listed, (self._loaded or await self.latest()).catalog, area)
