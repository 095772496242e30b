"""Read CSV as people and spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TextIO

import polars as pl

from core.errors import DinecastError
from core.places.spelling import fold
from core.spreadsheets.records import LONGEST_ROW, Record, open_text, read_line, read_records

HEADER_WITHIN = 30  # lines, since a title or notes may come first
MOST_COLUMNS = 16_384  # as many as Excel has
_BATCH = 50_000  # rows held as Python strings at once
_DELIMITERS = ",;\t|"
_REMARK = re.compile(r"\(.*\)|\[.*\]|(/|\bout of\b|\b\d+\s*(-|–|to))\s*\d+.*", re.IGNORECASE)


class NoHeaderError(DinecastError):
    """No line names the required columns."""


@dataclass(frozen=True)
class Skipped:
    line: int
    reason: str


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: pl.DataFrame
    """`line`, then each column asked for as trimmed text. A blank cell or an absent column is null."""
    skipped: tuple[Skipped, ...]
    """Rows whose cells do not line up with the header."""
    headings: Mapping[str, str]
    """As written, for each column that is there."""


def read_sheet(
    source: Path | bytes,
    required: Sequence[str],
    optional: Sequence[str] = (),
    synonyms: Mapping[str, Sequence[str]] = {},
    most_rows: int | None = None,
) -> Sheet:
    """Read the named columns of a UTF-8 file, whatever its delimiter and however its header spells them."""
    name = source.name if isinstance(source, Path) else "The file"
    if isinstance(source, Path) and not source.exists():
        raise DinecastError(f"There is no file at {source}.")
    spellings = {column: (column, *synonyms.get(column, ())) for column in (*required, *optional)}
    with open_text(source.open("rb") if isinstance(source, Path) else io.BytesIO(source), name) as file:
        line, delimiter, header = _find_header(name, file, required, spellings)
        positions, plain = _positions(header, spellings), [_plain(cell) for cell in header]
        for column, position in positions.items():
            if plain.count(plain[position]) > 1:
                raise DinecastError(f"{name} has two columns named {column}. Remove or rename one.")
        skipped: list[Skipped] = []
        records = read_records(file, name, delimiter, line)
        records = _at_most(most_rows, records, name) if most_rows else records
        rows = _chosen_cells(records, header, list(positions.values()), delimiter, skipped)
        frame = _table(rows, list(positions))
    absent = (pl.lit(None, pl.String).alias(column) for column in spellings if column not in positions)
    frame = frame.with_columns(absent).select("line", *spellings)
    filled = frame.filter(pl.any_horizontal(pl.col(*spellings).is_not_null()))
    headings = {column: header[position].strip() for column, position in positions.items()}
    return Sheet(name, filled, tuple(skipped), headings)


def _find_header(
    name: str, file: TextIO, required: Sequence[str], spellings: Mapping[str, Sequence[str]]
) -> tuple[int, str, list[str]]:
    """Read up to the first line that names every required column. Give its number, delimiter and cells."""
    first = None
    for number in range(1, HEADER_WITHIN + 1):
        line = read_line(file)
        first = first or line.strip() or None
        for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True):
            try:
                [cells] = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
            except csv.Error:
                continue
            if len(cells) > MOST_COLUMNS or len(line) > LONGEST_ROW:
                raise DinecastError(f"{name}, line {number}: it is wider than {MOST_COLUMNS:,} columns.")
            if _positions(cells, spellings).keys() >= set(required):
                return number, delimiter, cells
    if first is None:
        raise DinecastError(f"{name} is empty.")
    if "\0" in first:
        raise DinecastError(f'{name} is not UTF-8 text. Save it as "CSV UTF-8".')
    raise NoHeaderError(
        f"{name} needs a header that names {' and '.join(required)}. Its first line is {first[:80]!r}."
    )


def _positions(header: Sequence[str], spellings: Mapping[str, Sequence[str]]) -> dict[str, int]:
    cells = [_plain(cell) for cell in header]
    found = {
        column: [cells.index(plain) for plain in map(_plain, names) if plain in cells]
        for column, names in spellings.items()
    }
    return {column: positions[0] for column, positions in found.items() if positions}


def _plain(heading: str) -> str:
    """ "User ID", "user_id" and "userId (required)" are all "userid", and "Score /10" is "score"."""
    return fold(_REMARK.sub("", heading[:100])).replace(" ", "") or heading.strip()


def _chosen_cells(
    records: Iterator[Record], header: list[str], positions: list[int], delimiter: str, skipped: list[Skipped]
) -> Iterator[Record]:
    """Keep each row's cells at these positions. A row that is wider than the header goes to `skipped`."""
    for line, cells in records:
        if len(cells) > len(header) and any(map(str.strip, cells[len(header) :])):
            skipped.append(Skipped(line, f"more cells than the header; quote any that holds {delimiter!r}"))
        elif cells != header:  # joined files repeat it
            yield line, [cells[position] if position < len(cells) else "" for position in positions]


def _at_most(count: int, records: Iterator[Record], name: str) -> Iterator[Record]:
    yield from islice(records, count)
    if next(records, None):
        raise DinecastError(f"{name} has too many rows: the most is {count:,}. Split it.")


def _table(rows: Iterator[Record], columns: Sequence[str]) -> pl.DataFrame:
    batches = []
    while True:
        batch = list(islice(rows, _BATCH))
        series = [pl.Series("line", [line for line, _ in batch], pl.Int64)]
        for position, column in enumerate(columns):
            cells = pl.Series(column, [row[position] for _, row in batch], pl.String)
            series.append(cells.str.strip_chars().replace("", None))
        batches.append(pl.DataFrame(series))
        if len(batch) < _BATCH:
            return pl.concat(batches)
