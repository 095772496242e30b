"""Which of the readers a member's file or pasted text is for. Only its content tells."""

from dataclasses import replace

from core.errors import DinecastError
from core.importers import takeout
from core.language.stars import MAX_WORDS
from core.places.server_catalog import ServerCatalog
from core.spreadsheets import text_lists
from core.spreadsheets.member_ratings import read_own_ratings
from core.spreadsheets.own_history import OwnHistory
from core.spreadsheets.reader import NoHeaderError


def read_upload(catalog: ServerCatalog, data: bytes, top_mark: int | None = None) -> OwnHistory:
    """Read Takeout's files, a map, a sheet or a list. `top_mark` is a sheet's scale, if it was stated."""
    if takeout.is_zip(data):
        return _with_short_notes(takeout.read_zip(data))
    if takeout.is_json(data) or takeout.is_map(data):
        return _with_short_notes(takeout.read_file(data))
    if data.startswith(b"\x1f\x8b"):
        raise DinecastError("That is a .tgz or .gz file. Unpack it, or export from Takeout as a .zip.")
    if text_lists.has_bullets(data):
        return read_list(catalog, data)
    try:
        found = read_own_ratings(data, top_mark)
    except NoHeaderError:
        if not text_lists.is_table(data):
            return read_list(catalog, data)
        if not takeout.has_links(data):
            raise
        return takeout.read_file(data)
    if takeout.is_saved_list(data) and not any(row.stars or row.address for row in found.rows):
        return takeout.read_file(data)
    if not (found.rows or found.skipped):
        raise DinecastError("The file has a header, but no rows.")
    return found


def read_list(catalog: ServerCatalog, data: bytes) -> OwnHistory:
    return text_lists.read_list(data, lambda name: len(catalog.names.exact(name).places))


def _with_short_notes(found: OwnHistory) -> OwnHistory:
    """A published review is often longer than a note, and Google still has all of it."""
    long = {row for row in found.rows if len(row.note or "") > MAX_WORDS}
    rows = (replace(r, note=f"{(r.note or '')[: MAX_WORDS - 1]}…") if r in long else r for r in found.rows)
    warning = f"Reviews cut to a note's {MAX_WORDS} characters: {len(long):,}." if long else None
    return OwnHistory(tuple(rows), found.skipped, warning)
