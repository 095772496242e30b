"""A data folder that the demo may change as it likes."""

import asyncio
import shutil
from pathlib import Path

from bot.demo import town_cache
from core.files.folder import DataFolder
from core.progress import Progress
from core.ranking.model import is_outdated
from core.runtime.jobs import run_job
from core.services.retraining import TRAIN
from core.settings import OFF, Settings
from core.store import backups, listings
from core.store.database import open_database

INVENT = "core.services.invented_town:install_and_train"
_MAP_SERVICES = {"nominatim_url", "overpass_url", "overture_url"}


async def prepare(settings: Settings, scratch: Path, progress: Progress) -> Settings:
    """Copy the store and link to the rest. With no places there, take the invented town.

    An outdated model is trained again, in the copy alone. The map is never refreshed, and a map service is
    asked only if the operator has set its address.
    """
    real = settings.folder
    unset = dict.fromkeys(_MAP_SERVICES - settings.model_fields_set, OFF)
    settings = settings.model_copy(update={"data_dir": scratch, "map_refresh_days": 0, **unset})
    folder = settings.folder
    if await _copy_store(real, folder):
        await asyncio.to_thread(_link, real, folder, real.corpus, real.lexicon.root, real.model.root)
        if await asyncio.to_thread(is_outdated, folder):
            await run_job(TRAIN, settings, progress)
    elif not await asyncio.to_thread(town_cache.unpack_cached, folder):
        await run_job(INVENT, settings, progress)
        await asyncio.to_thread(town_cache.cache, folder)
    await asyncio.to_thread(_link, real, folder, real.writer.root)
    return settings


async def _copy_store(real: DataFolder, scratch: DataFolder) -> bool:
    """Only one that has places."""
    if not real.store.exists():
        return False
    await asyncio.to_thread(backups.copy_store, real.store, scratch.store)
    async with open_database(scratch) as db:
        has_places = bool(await listings.revision(db))
    if not has_places:
        await asyncio.to_thread(shutil.rmtree, scratch.root)
    elif real.forgotten.exists():
        scratch.forgotten.write_bytes(real.forgotten.read_bytes())
    return has_places


def _link(real: DataFolder, scratch: DataFolder, *folders: Path) -> None:
    """Versions are never changed, only replaced, and replacing a link leaves what it points to alone."""
    for folder in folders:
        for entry in folder.glob("*"):
            copy = scratch.root / entry.relative_to(real.root)
            copy.parent.mkdir(exist_ok=True)
            if entry.is_dir():
                copy.symlink_to(entry.resolve(), target_is_directory=True)
            else:
                copy.write_bytes(entry.read_bytes())
