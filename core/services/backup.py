"""Backing up and restoring."""

import asyncio
from datetime import UTC, datetime
from pathlib import Path

from core.errors import DinecastError
from core.files.folder import DataFolder
from core.files.versioned_dir import dir_lock
from core.store import backups, personal
from core.store.database import migrations, open_database


def back_up(folder: DataFolder, target: Path | None = None) -> Path:
    """Copy the store to a new file, by default in the data folder's `backups/`, and return its path."""
    target = target or folder.backups / f"{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}.sqlite3"
    if target.exists():
        raise DinecastError(f"{target} exists already. Give a new file's name.")
    backups.check(folder.store)
    partial = target.with_name(f"{target.name}.part")
    backups.copy_store(folder.store, partial)
    if not target.resolve().is_relative_to(folder.root.resolve()) and target.parent != folder.backups:
        backups.note_written_elsewhere(folder, target)
    return partial.replace(target)


def restore(folder: DataFolder, backup: Path) -> str:
    """Put a backup in the store's place. The store that it replaces is kept, and nobody forgotten returns."""
    if backups.check(backup) > len(migrations()):
        raise DinecastError(f"{backup} is from a newer Dinecast. Upgrade first.")
    with dir_lock(folder.root, "The bot is running on this folder. Stop it, restore, and start it again."):
        notes, carried = [], backups.CarryOver()
        if folder.store.exists():
            try:
                notes.append(f"The store that it replaces is now {back_up(folder)}.")
                carried = backups.read_carry_over(folder.store)
            except backups.DamagedStoreError:
                notes.append(
                    f"The store that it replaces could not be read, and is now in {_set_aside(folder)}."
                )
        # The model may know places that the older store does not.
        folder.model.clear()
        backups.copy_store(backup, folder.store)
        lost = asyncio.run(_finish_restore(folder, carried))
    notes += [
        f'The ratings of the import "{source}" are not in a backup: import it again.' for source in lost
    ]
    return "\n".join([f"Restored {backup}.", *notes, "Run `dinecast train`, or let the bot do it."])


def _set_aside(folder: DataFolder) -> Path:
    aside = folder.backups / f"unreadable-{datetime.now(UTC):%Y-%m-%d-%H%M%S}"
    aside.mkdir(mode=0o700, parents=True)
    for file in filter(Path.exists, backups.with_journals(folder.store)):
        file.replace(aside / file.name)
    return aside


async def _finish_restore(folder: DataFolder, carried: backups.CarryOver) -> list[str]:
    async with open_database(folder) as db:
        await personal.erase_forgotten(db, folder)
        await backups.skip_ids(db, carried.last_ids)
        return await backups.point_at_corpus(db, folder, carried.corpus_folders)
