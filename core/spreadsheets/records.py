"""Split CSV text into rows of cells, within limits that keep a small file from filling the memory."""

import csv
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, TextIO

from core.errors import DinecastError

LONGEST_ROW = 300_000  # characters, which is room for the widest sheet that Excel saves

Record = tuple[int, list[str]]
"""The line that a row starts on, and its cells."""


@contextmanager
def open_text(binary: IO[bytes], name: str) -> Iterator[TextIO]:
    """Read a file as UTF-8, and refuse it by name if it is not."""
    with io.TextIOWrapper(binary, "utf-8-sig", newline="") as file:
        try:
            yield file
        except UnicodeDecodeError:
            raise DinecastError(f'{name} is not UTF-8 text. Save it as "CSV UTF-8".') from None


def read_line(file: TextIO) -> str:
    """Read the next line, or as much of it as shows that it is too long."""
    return file.readline(LONGEST_ROW + 1)


def read_records(file: TextIO, name: str, delimiter: str, above: int = 0) -> Iterator[Record]:
    """Yield each row that is not blank. `above` lines were read already."""
    start, length = above + 1, 0

    def lines() -> Iterator[str]:
        nonlocal length
        while line := read_line(file):
            if (length := length + len(line)) > LONGEST_ROW:
                raise DinecastError(f"{name}, line {start}: the row is over {LONGEST_ROW:,} characters long.")
            yield line

    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            if any(map(str.strip, cells)) and cells != ["```"]:  # chat fences a table
                yield start, cells
            start, length = above + reader.line_num + 1, 0
    except csv.Error as error:
        raise DinecastError(
            f"{name}, line {start}: a quotation mark is not closed properly ({error})."
        ) from None
