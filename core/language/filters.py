"""The `key:value` pairs of a typed line, and the values that they take."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress

from core.errors import DinecastError
from core.food.taxonomy import find_cuisine
from core.language.lexicon import DIETS
from core.language.patterns import read_distance
from core.places.place import Diet
from core.places.server_catalog import ServerCatalog
from core.places.spelling import fold

MAX_LINE = 500  # characters

_KEY = re.compile(r"(?<!\S)([a-z]+)\s?[:=]", re.IGNORECASE)
_SAME_KEYS = {"budget": "price", "cuisines": "cuisine", "diets": "diet", "distance": "within"}
_SAME_KEYS |= {"open": "when", "at": "when", "time": "when"}
_ORDER = re.compile(r"(?<!\S)(?:by\s?[:=]\s*(\S+)|(?:hidden\s+)?gems?\b)", re.IGNORECASE)


def read_keys(
    line: str, allowed: Collection[str], options: Mapping[str, str] | None = None, *, named: bool = False
) -> tuple[str, dict[str, str]]:
    """The words before the first `key:`, and each key's value, which runs up to the next key.

    `options` are values that came apart from the line. A `named` line starts with a name, which may have a
    colon of its own.
    """
    values = {_SAME_KEYS.get(key, key): value.strip(" ,") for key, value in (options or {}).items()}
    if (length := sum(map(len, [line, *values.values()]))) > MAX_LINE:
        raise DinecastError(f"That line has {length} characters, and the most is {MAX_LINE}.")
    bare, *pieces = _KEY.split(line)
    in_name = named
    for typed, value in zip(pieces[::2], pieces[1::2], strict=True):
        key = _SAME_KEYS.get(typed.lower(), typed.lower())
        if key not in allowed and in_name:
            bare += f"{typed}:{value}"
        elif key not in allowed:
            raise DinecastError(f'I do not know "{typed}:" here. Try {", ".join(f"{k}:" for k in allowed)}')
        elif key in values or not value.strip(" ,"):
            raise DinecastError(f'Give "{typed}:" one value.')
        else:
            values[key], in_name = value.strip(" ,"), False
    return bare.strip(" |"), values


def read_order(line: str, by: str | None) -> tuple[str, str]:
    """The line less any "by:" and "gems", and what to order a list by."""
    typed = [found[1] or "gems" for found in _ORDER.finditer(line)]
    order = (by or next(iter(typed), "taste")).lower()
    if order not in ("taste", "gems", "text"):
        raise DinecastError(f'A list goes by taste, gems or text, and not by "{order[:60]}".')
    return _ORDER.sub(" ", line), order


def read_cuisine(typed: str, catalog: ServerCatalog) -> str:
    known = catalog.places.cuisines
    if cuisine := find_cuisine(typed, known):
        return cuisine
    common = f" The commonest are {', '.join(known[:6])}." if known else ""
    raise DinecastError(f'No place here is listed under "{typed[:60]}".{common}')


def read_diets(typed: str) -> dict[Diet, bool]:
    """ "vegan, no halal" says yes to the first and no to the second."""
    words = fold(typed)
    diets = {said: diet for diet, others in DIETS.items() for said in (fold(diet), *others)}
    named = re.compile(rf"\b(no |not )?({'|'.join(sorted(diets, key=len, reverse=True))})\b")
    if (rest := re.sub(r"\band\b", "", named.sub("", words)).strip()) or not words:
        raise DinecastError(f'I do not know the diet "{rest or typed}". I know {", ".join(Diet)}.')
    return {diets[diet]: not denied for denied, diet in named.findall(words)}


def read_area(line: str, max_km: float) -> tuple[str, float | None]:
    """`city or address [radius]`. A bare number over `max_km` is a house number or a postcode."""
    where, keys = read_keys(line, ["radius"], named=True)
    if "radius" in keys:
        return where, read_distance(keys["radius"])
    words = where.split()
    for start in range(1, len(words)):
        with suppress(DinecastError):
            km = read_distance(" ".join(words[start:]))
            if km <= max_km or not words[-1][-1].isdigit():
                return " ".join(words[:start]).strip(" ,"), km
    return where, None


def read_yelp_id(typed: str) -> str:
    """The id itself, or a profile's URL."""
    if found := re.fullmatch(r"<?(?:\S*[?&]userid=)?([\w-]{22})(?:[&#]\S*)?>?", typed.strip(), re.ASCII):
        return found[1]
    raise DinecastError("Give the 22 characters of a Yelp user id, or a profile link with userid= in it.")
