"""Which country a time zone lies in. Few places have a country tag, and their coordinates tell their zone."""

from functools import cache
from importlib.resources import files


@cache
def countries_by_zone() -> dict[str, str]:
    """Return the two-letter code for each zone's name, such as DK for Europe/Copenhagen."""
    table = files("tzdata").joinpath("zoneinfo/zone.tab").read_text("utf-8")
    rows = (line.split("\t") for line in table.splitlines() if not line.startswith("#"))
    return {zone: country for country, _, zone, *_ in rows}
