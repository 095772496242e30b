"""Amounts of money as price bands, by what a cheap meal costs in each currency."""

import math
import tomllib
from dataclasses import dataclass
from datetime import tzinfo
from importlib.resources import files


@dataclass(frozen=True)
class Currency:
    code: str
    meal: float
    words: list[str]
    zones: list[str]

    def band(self, amount: float) -> int:
        """Return the price band, 1 to 4, for one person's meal. Each costs about twice the one below."""
        return min(1 + round(math.log2(max(amount / self.meal, 1))), 4)


_TABLE = tomllib.loads(files(__package__).joinpath("currencies.toml").read_text("utf-8"))
CURRENCIES = [Currency(code.lower(), **fields) for code, fields in _TABLE.items()]


def currency_of(word: str | None, zone: tzinfo) -> Currency | None:
    """Return the currency that a sign or word stands for in a time zone. With no word, the zone's own."""
    zones = [(start, one) for one in CURRENCIES for start in one.zones if str(zone).startswith(start)]
    local = [max(zones, key=lambda found: len(found[0]))[1]] if zones else []
    if word is None:
        return next(iter(local), None)
    forms = {word.lower(), word.lower().removesuffix("s")}
    return next((one for one in (*local, *CURRENCIES) if forms & {one.code, *one.words}), None)
