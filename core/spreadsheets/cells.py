"""Read the numbers, stars and dates in a sheet's cells. What cannot be read becomes null."""

import re

import polars as pl

from core.errors import DinecastError
from core.spreadsheets.reader import Sheet

_DAYS = ("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%d %B %Y", "%d-%B-%Y", "%B %d %Y")
_CLOCK = r"(?i)[T ]\s*(\d{1,2}):(\d\d)(?::(\d\d))?(?:[.,]\d+)?\s*([ap]m)?\s*(?:Z|UTC|[+-]\d\d:?(?:\d\d)?)?$"
_NUMERIC_DAY = r"^(\d{1,2})([./-])(\d{1,2})[./-](\d{4}|\d\d)$"
_TOPS = (5, 10, 20, 100)
_TOPS_IN_WORDS = {r"\bten\b": 10, r"\btwenty\b": 20, r"%|per ?cent|\bhundred\b": 100}
_LOW_IS_GOOD = r"\b[01]\W*(is |being )?(the )?(best|top|great)|low\w*\W*(is )?(better|best)"
_DIGITS = {digit: str(int(digit)) for digit in map(chr, range(0x80, 0x2000)) if digit.isdecimal()} | {
    "٫": "."
}
_SPREADSHEET_EPOCH = pl.date(1899, 12, 30)


def _plain(cell: pl.Expr) -> pl.Expr:
    """With the digits of any script as 0 to 9."""
    return cell.str.normalize("NFKC").str.replace_many(_DIGITS)


def number(cell: pl.Expr) -> pl.Expr:
    """With a decimal point or a decimal comma. No column that we read is large enough for thousands."""
    plain = _plain(cell).str.strip_prefix("'").str.replace_many([",", "−"], [".", "-"])
    value = plain.cast(pl.Float64, strict=False)
    return pl.when(value.is_finite()).then(value)


def read_top_mark(typed: str) -> int:
    """From "10" or "out of 10"."""
    if (found := re.fullmatch(r"(?:\D*1\D)?\D*(\d{1,3})", typed.strip())) and int(found[1]) in _TOPS:
        return int(found[1])
    raise DinecastError(f'I read marks out of 5, 10, 20 or 100, and "{typed[:40]}" is none of those.')


def top_mark(sheet: Sheet) -> int:
    """The best mark on the scale that the heading states, or else every mark as in "7/10", or else 5."""
    heading = sheet.headings["stars"]
    said = re.sub(r"\b\d{4}\b", "", heading.lower())  # a year says nothing of the scale
    tops = {float(top.replace(",", ".")) for top in re.findall(r"\d+(?:[.,]\d+)?", said)} - {0, 0.5, 1}
    tops |= {top for words, top in _TOPS_IN_WORDS.items() if re.search(words, said)}
    in_cells = sheet.rows["stars"].drop_nulls().str.extract(r"(?i)(?:/|out of)\s*(10|20|100)$").unique()
    [top, *others] = tops or {float(in_cells[0] or 5) if len(in_cells) == 1 else 5}
    if others or top not in _TOPS or re.search(_LOW_IS_GOOD, said):
        raise DinecastError(
            f"{sheet.name} has the heading {heading[:40]!r}, and I cannot tell what stars its marks are. "
            "I read marks out of 5, 10, 20 or 100, with the highest the best."
        )
    marks = sheet.rows.select(number(pl.col("stars"))).to_series().drop_nulls()
    if top == 100 and len(marks) and (marks <= 5).all():
        raise DinecastError(
            f"{sheet.name} has the heading {heading[:40]!r}, but no mark is over 5. "
            "Write 80% as 80, or head the column stars."
        )
    return int(top)


def stars(cell: pl.Expr, top: int = 5) -> pl.Expr:
    """From "4", "4,5", "4½", "4/5", "4 stars" or "★★★★☆", if that is from 1 to 5.

    A mark out of a higher `top` becomes the nearest half star, and at least 1.
    """
    cell = _plain(cell.str.replace_all("\ufe0f", "").str.replace(r"\s*(½| 1/2)", ".5"))
    if top != 5:
        mark = number(cell.str.replace(rf"(?i)\s*((/|out of|of)\s*{top}{'|%' * (top == 100)})$", ""))
        return pl.when(mark.is_between(0, top)).then(((mark * 10 / top + 0.5).floor() / 2).clip(1))
    written = number(cell.str.replace(r"(?i)\s*((/|out of|of)\s*5([.,]0)?)?\s*(stars?|[★⭐*])?$", ""))
    drawn = cell.str.count_matches("[★⭐*]") + cell.str.contains(".5", literal=True) / 2
    value = pl.when(cell.str.contains(r"^[★⭐*]+(\.5)?☆*$")).then(drawn).otherwise(written)
    return pl.when(value.is_between(1, 5)).then(value)


def degrees(cell: pl.Expr, limit: int) -> pl.Expr:
    """From "-12.5", "12,5°" or "12.5° W", if that is within the limit."""
    value = number(cell.str.replace(r"\s*°?\s*[NESW]?$", ""))
    value = pl.when(cell.str.contains("[SW]$")).then(-value.abs()).otherwise(value)
    return pl.when(value.abs() <= limit).then(value)


def reference(cell: pl.Expr, ids: pl.Series) -> pl.Expr:
    """An id as another file spells it. An export writes 12 as 12.0 if its column has a blank."""
    known, whole = ids.implode(), cell.str.replace(r"^(\d+)\.0$", "$1")
    spellings = (pl.when(spelling.is_in(known)).then(spelling) for spelling in (cell, whole, cell + ".0"))
    return pl.coalesce(*spellings, cell)


def price(cell: pl.Expr) -> pl.Expr:
    """From 1 to 4, or as many currency signs."""
    level = pl.when(cell.str.contains(r"^\p{Sc}+$")).then(cell.str.len_chars()).otherwise(number(cell))
    return pl.when(level.is_in([1.0, 2.0, 3.0, 4.0])).then(level.cast(pl.Int8, strict=False))


def times(rows: pl.DataFrame, column: str) -> tuple[pl.Series, str | None]:
    """A column's dates, with any time of day, and a warning if some had to be left out.

    01/02/2024 is read only if the column's other dates show whether the day or the month comes first.
    """
    cells = rows.select(cell=column).unique().drop_nulls()
    cell = _plain(pl.col("cell"))
    day = cell.str.replace(_CLOCK, "").str.replace_all(r"(\d)(st|nd|rd|th)\b|,", "$1").str.strip_chars()
    day = day.str.replace(r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\s+", "")
    day = day.str.replace(r"^(\d{1,2}-[A-Za-z]+-)(\d\d)$", "${1}20${2}")
    parts = day.str.extract_groups(_NUMERIC_DAY).struct
    year = parts[3].str.replace(r"^(\d\d)$", "20$1")
    serial = day.str.extract(r"^([345]\d{4})(?:[.,]\d+)?$").cast(pl.Int64)
    read = cells.with_columns(
        plain=pl.coalesce(
            *(_plausible(day.str.to_date(form, strict=False)) for form in _DAYS),
            _SPREADSHEET_EPOCH + pl.duration(days=serial),
        ),
        day_first=pl.concat_str(year, parts[2], parts[0], separator="-").str.to_date("%F", strict=False),
        month_first=pl.when(parts[1] != ".").then(
            pl.concat_str(year, parts[0], parts[2], separator="-").str.to_date("%F", strict=False)
        ),
    )
    day_first, month_first = pl.col("day_first"), pl.col("month_first")
    shows_day = (day_first.is_not_null() & month_first.is_null()).any()
    shows_month = (month_first.is_not_null() & day_first.is_null()).any()
    numeric = (
        pl.when(month_first.is_null() | (day_first == month_first) | (shows_day & ~shows_month))
        .then(day_first)
        .when(day_first.is_null() | (shows_month & ~shows_day))
        .then(month_first)
    )
    read = read.select(
        "cell",
        time=pl.coalesce("plain", numeric).cast(pl.Datetime("ms")) + _time_of_day(cell),
        unclear=day_first.is_not_null(),
    )
    found = rows.select("line", cell=column).join(read, on="cell", how="left", maintain_order="left")
    lost = found.filter(cell.is_not_null() & pl.col("time").is_null())
    if lost.is_empty():
        return found["time"], None
    line, text, _, unclear = lost.row(0)
    why = "could have the day or the month first" if unclear else "is not a date"
    return found["time"], (
        f"Dates left out: {len(lost):,}. On line {line}, {text[:40]!r} {why}. Write dates as 2024-12-31."
    )


def _plausible(day: pl.Expr) -> pl.Expr:
    return pl.when(day.dt.year().is_between(1900, 2200)).then(day)  # %Y also reads the 01 of 01/02/24


def _time_of_day(cell: pl.Expr) -> pl.Expr:
    clock = cell.str.extract_groups(_CLOCK).struct
    hour, minute, second = (clock[part].cast(pl.Int64, strict=False).fill_null(0) for part in range(3))
    half = clock[3].str.to_lowercase()
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "pm"))
    return pl.duration(hours=hour, minutes=minute, seconds=second, time_unit="ms")


def refuse_other_scale(rows: pl.DataFrame, name: str, other_way: str = "") -> None:
    """In marks out of ten, a 4 is a bad meal. A few stars above 5 are slips; many are another scale."""
    high = rows.filter(number(pl.col("stars")) > 5)
    if len(high) > max(1, len(rows) / 10):
        raise DinecastError(
            f"{name} seems to use another scale: line {high['line'][0]} gives {high['stars'][0][:20]} stars, "
            f"and {len(high):,} rows give over 5. State it in the heading, as in stars (out of 10)."
            + other_way
        )
