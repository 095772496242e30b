"""A member's own data: taking it out."""

import asyncio
import csv
import io
import json
from collections.abc import Sequence

from core.diner import Rating
from core.places.server_catalog import reference
from core.services.app import ServerContext
from core.store import personal, ratings, tips

_HEADINGS = (
    *("place", "stars", "note", "date", "address", "city"),
    *("latitude", "longitude", "reference", "tip for friends"),
)


async def export(context: ServerContext, member: int) -> dict[str, bytes]:
    """Files by name: all that is held, and their visits and tips as a sheet that `mydata import` reads."""
    held = await personal.everything(context.db, member)
    visits = [visit.rating for visit in reversed(await ratings.visits(context.db, member))]
    words = {tip.place: tip.words for tip in await tips.of(context.db, member)}
    sheet = await asyncio.to_thread(_sheet, context, visits, words)
    return {
        "dinecast.json": (await asyncio.to_thread(json.dumps, held, indent=2, ensure_ascii=False)).encode(),
        "ratings.csv": sheet.encode("utf-8-sig"),  # Excel needs the mark to read accents
    }


def _sheet(context: ServerContext, visits: Sequence[Rating], tip_on: dict[int, str]) -> str:
    """Return a row for each visit. A tip is on its place's first row, or else on a row of its own."""
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(_HEADINGS)

    def write(place_id: int, said: Sequence[str] = ("", "", "")) -> None:
        place, tip = context.any_place(place_id), tip_on.pop(place_id, None)
        where = [_text(place.address), _text(place.city), place.latitude, place.longitude]
        writer.writerow([_text(place.name), *said, *where, reference(place.id), _text(tip)])

    for visit in visits:
        at = f"{visit.rated_at.astimezone(context.catalog.zone):%Y-%m-%d %H:%M:%S}" if visit.dated else ""
        write(visit.place, (f"{visit.stars:g}", _text(visit.note), at))
    for place_id in list(tip_on):
        write(place_id)
    return sheet.getvalue()


def _text(cell: str | None) -> str:
    """Spreadsheets run a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if cell and cell.lstrip("'").startswith(tuple("=+-@\t\r")) else cell or ""
