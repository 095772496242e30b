"""The steps that every import shares: write a corpus folder aside, then make it live with its places.

One store transaction is the commit point. A folder that the store does not name is left over from an import
that failed or was replaced, and is swept away.
"""

import asyncio
import json
import shutil
import tempfile
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from core.corpus.corpus import FORMAT, file_sizes, scan_stored_ratings
from core.corpus.diner_ids import DinerIds
from core.corpus.matching import Coverage, outline, reconcile
from core.corpus.report import ImportReport
from core.errors import DinecastError
from core.files.folder import DataFolder
from core.files.versioned_dir import dir_lock, fsync
from core.places.area import Area
from core.places.place import Listing
from core.store import listings
from core.store.database import Database, open_database
from core.store.listings import Changes, StoredListing

T = TypeVar("T")

STORED = pl.Schema(
    {
        "diner": pl.String(),
        "place": pl.String(),
        "stars": pl.Float32(),
        "time": pl.Datetime("ms"),
        "text": pl.String(),
    }
)


class ImportSession:
    """An import under way. Add ratings, then friendships, then commit."""

    def __init__(self, folder: DataFolder, source: str, staged: Path, replaces: Path | None) -> None:
        self.report = ImportReport(source)
        self.latest: date | None = None
        """The day of the newest rating, once the ratings are settled."""
        self._folder, self._source, self._staged = folder, source, staged
        self._replaces = replaces
        self._files = 0
        self._friendships: list[NDArray[np.int64]] = []

    def add_ratings(self, ratings: pl.DataFrame) -> None:
        """Write rows with the columns of `STORED`. Their places must be among the listings committed."""
        if len(ratings):
            self._write(ratings.select(STORED.names()).cast(STORED), f"ratings-{self._files:06}")
            self._files += 1

    def settle_ratings(self) -> DinerIds:
        """Keep the latest rating of each pair (the last read, among equals), and list who rated."""
        if not self._files:
            return DinerIds([])
        stored = scan_stored_ratings(self._staged)
        keys = stored.select("row", "time", pl.col("diner", "place").hash()).collect(engine="streaming")
        repeated = keys.filter(pl.struct("diner", "place").is_duplicated()).sort("time", "row")
        superseded = repeated.filter(~pl.struct("diner", "place").is_last_distinct()).select("row")
        self._write(superseded.sort("row"), "superseded")
        raters = stored.select(pl.col("diner").unique()).collect(engine="streaming")["diner"].sort()
        self.latest = keys.select(pl.col("time").max().dt.date()).item()
        self.report.ratings, self.report.diners = len(keys) - len(superseded), len(raters)
        self.report.skip("ratings: the diner rated the place again later", len(superseded))
        return DinerIds(raters)

    def share_of_raters_lost(self, diners: DinerIds) -> float:
        """Of those with ratings in the import that this one would replace."""
        if self._replaces is None:
            return 0
        try:
            earlier = scan_stored_ratings(self._replaces).select(pl.col("diner").unique()).collect()["diner"]
        except (pl.exceptions.PolarsError, OSError):  # it is damaged, so there is nothing to lose
            return 0
        return float(np.mean(diners.find_raters(earlier) < 0))

    def add_friendships(self, diners: NDArray[np.int64], friends: NDArray[np.int64]) -> None:
        """Pair up positions on the roll, in either order and as often as the source repeats them."""
        pairs = np.minimum(diners, friends) << 32 | np.maximum(diners, friends)
        self._friendships.append(pairs[diners != friends])

    @cached_property
    def known(self) -> list[StoredListing]:
        """Every listing in the store."""
        return self._read(listings.known_listings)

    def check(self, places: Sequence[Listing], covers: Coverage | None = None) -> Changes:
        """What committing these listings would do to the places. See `reconcile`."""
        return reconcile(self._source, places, self.known, covers, self._read(listings.server_areas))

    def check_area(self, places: Sequence[Listing], area: Area | None) -> Changes:
        """As `check`, for all of an area's listings, or else for a file that covers what it surrounds."""
        changes = self.check(places, area.holds if area else outline(places))
        if not area and len(changes.dropped) > len(changes.matched):
            # The file is a selection, such as one cuisine, and says nothing of what it leaves out.
            return replace(changes, dropped=[])
        return changes

    def commit(self, changes: Changes, as_of: date | None, diners: DinerIds | None = None) -> ImportReport:
        corpus = None
        if diners is not None and self._files:
            self._seal(diners)
            corpus = self._staged.name

        async def write() -> None:
            async with open_database(self._folder) as db:
                await listings.commit_import(db, self._source, changes, as_of, corpus)

        asyncio.run(write())
        self.report.places = len(changes.new) + len(changes.matched)
        self.report.new_places, self.report.dropped_places = len(changes.new), len(changes.dropped)
        return self.report

    def _read(self, query: Callable[[Database], Awaitable[T]]) -> T:
        async def read() -> T:
            async with open_database(self._folder) as db:
                return await query(db)

        return asyncio.run(read())

    def _seal(self, diners: DinerIds) -> None:
        pairs = pl.Series(np.concatenate([np.empty(0, np.int64), *self._friendships])).unique().sort()
        friends = pl.DataFrame({"diner": pairs // 2**32, "friend": pairs % 2**32}).cast(pl.UInt32)
        self.report.friendships = len(friends)
        self._write(friends, "friends")
        self._write(diners.ids.to_frame("diner"), "diners")
        manifest = {"format": FORMAT, "sizes": file_sizes(self._staged)}
        (self._staged / "corpus.json").write_text(json.dumps(manifest), "utf-8")
        fsync(*self._staged.iterdir())

    def _write(self, frame: pl.DataFrame, name: str) -> None:
        try:
            frame.write_parquet(self._staged / f"{name}.parquet", compression_level=1, statistics=False)
        except pl.exceptions.PolarsError as error:  # such as a full disk
            raise DinecastError(f"The corpus cannot be written in {self._folder.corpus}: {error}") from error


@contextmanager
def staging(folder: DataFolder, source: str) -> Iterator[ImportSession]:
    """Begin an import. Unless it is committed, it leaves nothing behind."""
    folder.root.mkdir(mode=0o700, parents=True, exist_ok=True)
    with dir_lock(folder.corpus, "Another import is running. Try again when it has finished."):
        live = asyncio.run(_sweep(folder))
        try:
            staged = Path(tempfile.mkdtemp(prefix=f"{source}-", dir=folder.corpus))
            yield ImportSession(
                folder, source, staged, folder.corpus / live[source] if source in live else None
            )
        finally:
            asyncio.run(_sweep(folder))


async def _sweep(folder: DataFolder) -> dict[str, str]:
    """Remove the corpus folders that are not live, and name those that are, by source."""
    async with open_database(folder) as db:
        live = await listings.live_corpus_folders(db)
    for path in folder.corpus.iterdir():
        if path.is_dir() and path.name not in live.values():
            shutil.rmtree(path, ignore_errors=True)
    return live
