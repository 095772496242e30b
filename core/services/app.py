"""One running Dinecast, and one server's view of it."""

from collections.abc import AsyncIterator, Callable, Collection
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from datetime import datetime

from core.diner import Diner
from core.errors import DinecastError
from core.files.versioned_dir import dir_lock
from core.importers.osm.client import OpenStreetMap
from core.places.place import Place
from core.places.server_catalog import ServerCatalog
from core.reviews.service import ReviewService
from core.runtime.locks import KeyedLock
from core.runtime.process import prepare_to_serve
from core.services.language_models import LanguageLoader
from core.services.map_refresh import MapRefresh
from core.services.model_cache import LoadedModels, ModelCache
from core.services.retraining import RetrainScheduler
from core.settings import Settings
from core.store import members, personal, picks
from core.store.database import Database, open_database

Clock = Callable[[], datetime]


class App:
    def __init__(self, settings: Settings, db: Database, reviewer: ReviewService, clock: Clock) -> None:
        self.settings, self.db, self.reviewer, self.now = settings, db, reviewer, clock
        self.models = ModelCache(db, settings.folder, clock)
        self.retraining = RetrainScheduler(settings, db, self.models, clock)
        self.maps = OpenStreetMap(settings)
        self.map_refresh = MapRefresh(settings, db, self.maps, self.models, clock)
        self.language = LanguageLoader(settings.encoder)
        self.pick_locks = KeyedLock()
        self.on_picks_outdated: Callable[[], None] = lambda: None
        self._writer_folder = settings.folder.writer.current()

    async def current_reviewer(self) -> ReviewService:
        """With whatever a tuning, in any process, has left since the last call."""
        if (current := self.settings.folder.writer.current()) != self._writer_folder:
            self._writer_folder = current
            await self.reviewer.reload()
        return self.reviewer

    async def outdate_picks(self, server: int) -> None:
        """Call after a change to a server's places or members that a live card may show."""
        await picks.mark_outdated(self.db, server)
        self.on_picks_outdated()

    @asynccontextmanager
    async def outdating_picks_of(self, member: int) -> AsyncIterator[None]:
        """Have the live cards that may show a member or their tips drawn again, after a change to either."""
        servers = await picks.servers_showing(self.db, member)
        yield
        for server in servers:
            await self.outdate_picks(server)

    async def context(self, server: int | None) -> "ServerContext":
        return ServerContext(self, server, *await self.models.view(server))


@dataclass(frozen=True)
class ServerContext:
    """The app as one server sees it at one moment. Outside a server, as in a DM, it has every place."""

    app: App
    server: int | None
    loaded: LoadedModels
    catalog: ServerCatalog
    for_channel: bool = False
    """Leave out the ratings that friends keep from this server, since the answer will be posted in it."""
    own_private: bool = True
    """The member's notes and home count. In a channel they do only when the member has pressed Share."""

    @property
    def seen_by(self) -> int | None:
        """The server whose channel will see the answer, if one will."""
        return self.server if self.for_channel else None

    @property
    def db(self) -> Database:
        return self.app.db

    @property
    def required_server(self) -> int:
        if self.server is None:
            raise DinecastError("That works in a server, not in a direct message.")
        return self.server

    def any_place(self, place: int) -> Place:
        """A place from someone's past, which need not be one of this server's any more."""
        return self.catalog.places[place] if place in self.catalog.places else self.loaded.catalog[place]

    def entries(self, place: Place) -> list[int]:
        """Its id, and those of the duplicates that were merged into it."""
        return self.entries_of([place.id])

    def entries_of(self, places: Collection[int]) -> list[int]:
        """These ids, and those of the duplicates that were merged into them."""
        return [*places, *(old.id for old, into in self.catalog.merged.items() if into in places)]

    async def reloaded(self) -> "ServerContext":
        """Call after changing the server's area or corrections, so that the next to ask need not wait."""
        self.app.models.invalidate(self.required_server)
        await self.app.outdate_picks(self.required_server)
        return await self.app.context(self.required_server)

    async def diners(self, people: Collection[int]) -> dict[int, Diner]:
        found = await members.diners(self.db, people, self.seen_by)
        if not self.own_private:
            found = {member: replace(diner, notes={}) for member, diner in found.items()}
        return {member: self._with_merges(diner) for member, diner in found.items()}

    async def diner(self, member: int) -> Diner:
        return (await self.diners([member]))[member]

    def _with_merges(self, diner: Diner) -> Diner:
        friends = tuple(map(self.catalog.redirected, diner.friends))
        return replace(diner, ratings=self.catalog.redirected(diner.ratings), friends=friends)


@asynccontextmanager
async def open_app(settings: Settings, clock: Clock) -> AsyncIterator[App]:
    folder = settings.folder
    prepare_to_serve()
    async with AsyncExitStack() as stack:
        stack.enter_context(dir_lock(folder.root, f"Another Dinecast is already running on {folder.root}."))
        db = await stack.enter_async_context(open_database(folder))
        await personal.erase_forgotten(db, folder)
        app = App(settings, db, await stack.enter_async_context(ReviewService(settings)), clock)
        stack.push_async_callback(app.retraining.stop)
        stack.push_async_callback(app.map_refresh.stop)
        stack.callback(app.language.stop)
        app.language.start((await app.context(None)).catalog.places)
        yield app
