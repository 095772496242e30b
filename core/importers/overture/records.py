"""Overture's places as its own tool writes them: GeoParquet, GeoJSON, or GeoJSON with a feature a line."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from core.errors import DinecastError
from core.places.fields import coordinates

LARGEST_JSON_BYTES = 256 << 20
MOST_PLACES = 100_000  # to eat or drink at, in one import
FOOD_AND_DRINK = "food_and_drink"  # the root of every category that is kept

UNREADABLE = pl.exceptions.PolarsError, pl.exceptions.PanicException  # Polars panics at a range cut short

_CHANGED = "Overture may have changed its format, and a newer Dinecast may read it."


class Names(msgspec.Struct):
    primary: str | None = None
    common: dict[str, str] | list[tuple[str, str] | dict[str, str]] | None = None
    """By language. Each writer has its own form for a map."""

    @property
    def translations(self) -> list[str]:
        """The English name comes first."""
        pairs = self.common.items() if isinstance(self.common, dict) else self.common or ()
        rows = (tuple(pair.values()) if isinstance(pair, dict) else pair for pair in pairs)
        return [row[-1] for row in sorted(filter(None, rows), key=lambda row: row[0] != "en")]


class Brand(msgspec.Struct):
    names: Names | None = None


class Taxonomy(msgspec.Struct):
    hierarchy: list[str] | None
    """From the broadest category to the place's own."""
    alternates: list[str] | None = None


class Address(msgspec.Struct):
    freeform: str | None = None
    locality: str | None = None


class Record(msgspec.Struct):
    """The fields of a place that Dinecast reads, under Overture's names."""

    id: str | None = None
    names: Names | None = None
    taxonomy: Taxonomy | None = None
    confidence: float | None = None  # that it exists, from 0 to 1
    operating_status: str | None = None
    brand: Brand | None = None
    addresses: list[Address] | None = None
    websites: list[str | None] | None = None
    phones: list[str | None] | None = None
    latitude: float | None = None
    longitude: float | None = None

    @property
    def hierarchy(self) -> list[str]:
        return (self.taxonomy and self.taxonomy.hierarchy) or []


class _Point(msgspec.Struct):
    coordinates: list[Any] = []


class _GeoJson(msgspec.Struct):
    """A feature, or a collection of them."""

    id: str | None = None
    properties: Record | None = None
    geometry: _Point | None = None
    features: "list[_GeoJson] | None" = None


def read_records(path: Path) -> list[Record]:
    """Read a file's places to eat or drink at. Its format is told by its content."""
    if not path.is_file():
        raise DinecastError(f"There is no file at {path}.")
    with path.open("rb") as file:
        is_parquet = file.read(4) == b"PAR1"
    try:
        records = _from_parquet(path) if is_parquet else _from_json(path)
    except msgspec.ValidationError as error:
        raise DinecastError(f"{path.name} does not hold Overture's places: {error}. {_CHANGED}") from error
    except (ValueError, RecursionError, *UNREADABLE) as error:
        why = str(error).partition("\n")[0][:200]
        raise DinecastError(f"{path.name} is not a whole GeoJSON or GeoParquet 1 file: {why}") from error
    check_size(len(records))
    for record in records:
        record.latitude, record.longitude = coordinates(record.latitude, record.longitude)
    return records


def food_and_drink(places: pl.LazyFrame, *, required: tuple[str, ...] = ()) -> pl.LazyFrame:
    """Narrow a scan of Overture's Parquet to the rows and columns that an import reads."""
    schema = places.collect_schema()
    found = {
        *schema,
        *(f"{name}.{f.name}" for name, of in schema.items() if isinstance(of, pl.Struct) for f in of.fields),
    }
    for name in ("id", "names.primary", "taxonomy.hierarchy", "bbox.xmin", "bbox.ymin", *required):
        if name not in found:
            raise DinecastError(f"Overture's places have no field {name}. {_CHANGED}")
    root = pl.col("taxonomy").struct.field("hierarchy").list.first()
    read = (name for name in (*Record.__struct_fields__, "bbox") if name in schema)
    return places.filter(root == FOOD_AND_DRINK).select(read)


def check_size(places: int) -> None:
    if places > MOST_PLACES:
        raise DinecastError(f"Overture lists over {MOST_PLACES:,} places to eat there. Take a smaller area.")


def _from_parquet(path: Path) -> list[Record]:
    corner = pl.col("bbox").struct.field  # a place is a point, so its box is a metre across
    places = food_and_drink(pl.scan_parquet(path, glob=False)).with_columns(
        latitude=corner("ymin").cast(pl.Float64).round(6), longitude=corner("xmin").cast(pl.Float64).round(6)
    )
    rows = places.head(MOST_PLACES + 1).collect(engine="streaming").iter_rows(named=True)
    return [msgspec.convert(row, Record) for row in rows]


def _from_json(path: Path) -> list[Record]:
    if path.stat().st_size > LARGEST_JSON_BYTES:
        raise DinecastError(f"{path.name} is over 256 MB. Download it as GeoParquet, or a smaller area.")
    text = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    records = list(_flattened(msgspec.json.Decoder(_GeoJson).decode_lines(text)))
    if not any(record.taxonomy for record in records):
        raise DinecastError(f"No place in {path.name} has Overture's field taxonomy.hierarchy. {_CHANGED}")
    return [record for record in records if record.hierarchy[:1] == [FOOD_AND_DRINK]]


def _flattened(features: list[_GeoJson]) -> Iterator[Record]:
    for feature in features:
        yield from _flattened(feature.features or [])
        if record := feature.properties:
            record.id = feature.id or record.id
            match feature.geometry and feature.geometry.coordinates:
                case [float() | int() as longitude, float() | int() as latitude, *_]:
                    record.latitude, record.longitude = latitude, longitude
            yield record
