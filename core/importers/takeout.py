"""Google Takeout's reviews, saved places and saved lists, and the maps of My Maps.

Takeout translates the names of files, folders and columns, so each file is known by its content.
"""

import codecs
import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import PurePosixPath
from typing import Any

import msgspec
from pydantic import AliasChoices, BaseModel, Field, ValidationError

from core.errors import DinecastError
from core.importers import kml
from core.places.fields import coordinates, tidy
from core.places.map_links import URL, Description, read_url
from core.runtime.background import paced
from core.spreadsheets.own_history import LONGEST_NOTE, MOST_ROWS, OwnHistory, OwnPlace, Unread
from core.spreadsheets.records import open_text, read_records

MOST_FILES = 10_000  # in a zip, photos included
LARGEST_UNPACKED_BYTES = 16 << 20  # of the files that hold places, together
MOST_COMMAS = 600_000  # in a JSON file, where one precedes each value; an entry has some 20
LARGEST_ENTRY_BYTES = 64 << 10  # Google allows a review 4,096 characters

_LARGEST_DIRECTORY_BYTES = 3 << 20  # a zip's list of its files
_CHUNK_BYTES = 1 << 16
_HEAD_BYTES = 8192  # enough of a file to tell what it is
_MEAL_QUESTIONS = {"Food", "Meal type", "Price per person"}
_WHAT_TO_EXPORT = 'At takeout.google.com, export just "Maps (your places)" and "Saved".'


def _either(new: str, old: str) -> Any:
    return Field(None, validation_alias=AliasChoices(new, old))


class _TakeoutLocation(BaseModel):
    name: str | None = _either("name", "Business Name")
    address: str | None = _either("address", "Address")


class _Question(BaseModel):
    question: str = ""


class _Properties(BaseModel):
    """Under their newer and their older names."""

    url: str | None = _either("google_maps_url", "Google Maps URL")
    location: _TakeoutLocation | None = _either("location", "Location")
    title: str | None = _either("title", "Title")
    stars: float | None = _either("five_star_rating_published", "Star Rating")
    review: str | None = _either("review_text_published", "Review Comment")
    at: datetime | None = _either("date", "Published")
    questions: list[_Question] = Field(default=[], fail_fast=True)


class _TakeoutGeometry(BaseModel):
    coordinates: list[float] = Field(default=[], fail_fast=True)  # longitude first


class _TakeoutFeature(BaseModel):
    properties: _Properties
    geometry: _TakeoutGeometry | None = None


class _Collection(msgspec.Struct):
    features: list[msgspec.Raw] = []  # left as bytes, so that one entry is built at a time


class _ZipBytes(io.BytesIO):
    """Refuses a huge directory, which `ZipFile` reads in one piece and then turns into far larger objects."""

    def read(self, size: int | None = -1) -> bytes:
        if (size or 0) > _LARGEST_DIRECTORY_BYTES:
            raise DinecastError(f"That zip's list of files is too long. {_WHAT_TO_EXPORT}")
        return super().read(size)


def is_zip(data: bytes) -> bool:
    return data.startswith(b"PK")


def is_json(data: bytes) -> bool:
    return bool(re.match(r'\s*(\{\s*["}]|\[\s*[]{])', _head(data)))


def is_map(data: bytes) -> bool:
    return kml.is_kml(_head(data))


def is_saved_list(data: bytes) -> bool:
    """Tell whether a sheet has the English headings of a saved list."""
    return bool(re.search(r"\btitle\W+note\W+url\b", _head(data), re.IGNORECASE))


def has_links(data: bytes) -> bool:
    return bool(URL.search(_head(data)))


def read_zip(data: bytes) -> OwnHistory:
    # Counted before opening, since listing a huge archive is itself slow.
    if data.count(b"PK\x01\x02") > MOST_FILES:
        raise DinecastError(f"That zip holds over {MOST_FILES:,} files. {_WHAT_TO_EXPORT}")
    try:
        with zipfile.ZipFile(_ZipBytes(data)) as archive:
            if "[Content_Types].xml" in archive.namelist() or "mimetype" in archive.namelist():
                raise DinecastError('That is a workbook or a document. Save the sheet as "CSV UTF-8".')
            found = _history(entry for name, content in _unpack(archive) for entry in _read(content, name))
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError):
        raise DinecastError("That zip is damaged or incomplete. Download it again.") from None
    if not (found.rows or found.skipped):
        raise DinecastError(f"That zip holds no reviews, saved places or lists. {_WHAT_TO_EXPORT}")
    return found


def read_file(data: bytes) -> OwnHistory:
    if len(data) > LARGEST_UNPACKED_BYTES:
        raise DinecastError(f"That file is over {LARGEST_UNPACKED_BYTES >> 20} MB.")
    found = _history(_read(data, ""))
    if not (found.rows or found.skipped):
        raise DinecastError(f"That file holds no reviews or saved places. {_WHAT_TO_EXPORT}")
    return found


def _unpack(archive: zipfile.ZipFile) -> Iterator[tuple[str, bytes]]:
    """The files that hold places. Each read is bounded, since a zip can lie about its sizes."""
    room = LARGEST_UNPACKED_BYTES
    for member in archive.infolist():
        path = PurePosixPath(member.filename)
        if path.suffix.lower() not in (".json", ".geojson", ".csv", ".kml"):
            continue
        # The other methods unpack a whole block at once, whatever its size.
        if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise DinecastError("That zip has a password or an unusual packing. Send it as Google gave it.")
        with archive.open(member) as file:
            head = file.read(_HEAD_BYTES)
            if not (b'"features"' in head if is_json(head) else is_map(head) or has_links(head)):
                continue
            if (room := room - member.file_size) < 0:
                raise DinecastError(
                    f"That zip's places unpack to over {LARGEST_UNPACKED_BYTES >> 20} MB. {_WHAT_TO_EXPORT}"
                )
            rest = iter(partial(file.read, _CHUNK_BYTES), b"")
            yield path.name[:40], b"".join([head, *rest])


def _history(entries: Iterable[OwnPlace | Unread]) -> OwnHistory:
    rows: list[OwnPlace] = []
    skipped: list[Unread] = []
    for count, entry in enumerate(paced(entries)):
        if count == MOST_ROWS:
            raise DinecastError(f"That holds over {MOST_ROWS:,} places. Send its files one at a time.")
        if isinstance(entry, OwnPlace):
            rows.append(entry)
        else:
            skipped.append(entry)
    return OwnHistory(tuple(rows), tuple(skipped))


def _read(data: bytes, name: str) -> Iterator[OwnPlace | Unread]:
    if is_map(data):
        return iter(kml.read_pins(data, "" if name == "doc.kml" else name))  # which is a KMZ's one map
    return _features(data, name) if is_json(data) else _saved_list(data, name)


def _features(data: bytes, name: str) -> Iterator[OwnPlace | Unread]:
    """Read reviews or saved places. A file of labels, such as Home, holds neither and gives nothing."""
    if not re.search(rb'"(?:google_maps_url|Google Maps URL|[Ll]ocation)"', data):
        return
    for number, entry in enumerate(_entries(data, name or "The file"), 1):
        where = f"{name}, entry {number}" if name else f"Entry {number}"
        if len(entry) > LARGEST_ENTRY_BYTES:
            yield Unread(where, f"it is over {LARGEST_ENTRY_BYTES >> 10} KB long")
            continue
        try:
            written = json.loads(bytes(entry), object_hook=_without_blanks)
            yield _place(_TakeoutFeature.model_validate(written), where)
        except ValidationError as error:
            keys = [key for key in error.errors()[0]["loc"] if isinstance(key, str)]
            yield Unread(where, f"I cannot read its {keys[-1] if keys else 'content'}")
        except UnicodeDecodeError:
            raise DinecastError(
                f"{name or 'The file'} is not UTF-8 text. Send it as Google gave it."
            ) from None
        except (ValueError, RecursionError):
            yield Unread(where, "I cannot read its content")


def _entries(data: bytes, name: str) -> list[msgspec.Raw]:
    if data.count(b",") > MOST_COMMAS:
        raise DinecastError(f"{name} holds far more than {MOST_ROWS:,} places would. {_WHAT_TO_EXPORT}")
    start = len(codecs.BOM_UTF8) if data.startswith(codecs.BOM_UTF8) else 0
    try:
        return msgspec.json.decode(memoryview(data)[start:], type=_Collection).features
    except msgspec.ValidationError:
        return []
    except RecursionError:
        raise DinecastError(f"{name} is nested too deeply. Send it as Google gave it.") from None
    except ValueError as error:
        raise DinecastError(f"{name} is damaged or incomplete JSON ({error}).") from None


def _without_blanks(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value not in ("", None)}


def _place(feature: _TakeoutFeature, where: str) -> OwnPlace | Unread:
    said, location = feature.properties, feature.properties.location or _TakeoutLocation()
    link = read_url(said.url or "") or Description()
    longitude, latitude, *_ = [*(feature.geometry or _TakeoutGeometry()).coordinates, None, None]
    point = coordinates(latitude, longitude)
    # An older saved address has itself for a title.
    title = None if said.title in (location.address, said.url) else said.title
    name, spot = tidy(location.name or title or link.name) or "", link.point if point[0] is None else point
    if not name and (location.address or not spot):  # a saved address is more likely a home than a restaurant
        return Unread(where, "Google gives no name for it")
    if said.stars is not None and said.stars not in range(1, 6):
        return Unread(where, f"{name[:40]} has {said.stars:g} stars, and they go from 1 to 5")
    if said.review and said.stars is None:
        return Unread(where, f"the review of {name[:40]} has no stars")
    at = said.at and said.at.replace(tzinfo=said.at.tzinfo or UTC)
    return OwnPlace(
        where=where,
        name=name,
        address=tidy(location.address) or link.address,
        point=spot,
        near=link.near,
        stars=said.stars,
        note=tidy(said.review, LONGEST_NOTE),
        date=at.date() if at else None,
        time=at.timetz() if at else None,
        serves_food=any(asked.question in _MEAL_QUESTIONS for asked in said.questions),
    )


def _saved_list(data: bytes, name: str) -> Iterator[OwnPlace | Unread]:
    """Read rows of a title and a link. A description and a header may come first, in any language."""
    before_link = re.search(rb'([,;\t|]) ?"?https?://', data)
    delimiter, begun = before_link[1].decode() if before_link else ",", False
    with open_text(io.BytesIO(data), name or "The file") as file:
        for line, cells in paced(read_records(file, name or "The file", delimiter)):
            # The last, since a note, which comes before it, can be a link too.
            url = next((cell for cell in reversed(cells) if URL.match(cell.strip())), "")
            if url or begun:
                where = f"{name}, line {line}" if name else f"Line {line}"
                yield _listed(where, None if cells[0] == url else tidy(cells[0]), url)
            begun = begun or bool(url) or any(cells[1:])


def _listed(where: str, title: str | None, url: str) -> OwnPlace | Unread:
    link = read_url(url) or Description()
    name = link.name or (None if link.point else title) or ""
    if not (name or link.point):
        return Unread(where, "no name")
    return OwnPlace(where=where, **asdict(replace(link, name=name)))


def _head(data: bytes) -> str:
    return data[:_HEAD_BYTES].decode("utf-8-sig", "replace")
