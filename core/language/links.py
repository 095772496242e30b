"""A map link in a member's line, with the name that a phone's Share button puts before it."""

import re
from dataclasses import replace

from core.errors import DinecastError
from core.places.fields import tidy
from core.places.map_links import URL, Description, read_url

MAX_LINK = 2000  # characters, with the name before it


def split_link(line: str) -> tuple[str, str]:
    """The line up to the end of its map link, and the rest. A link in a note, after a `|`, does not count."""
    if not (url := URL.search(line.partition("|")[0])):
        return "", line
    end = url.end() + line.startswith(">", url.end())
    if end > MAX_LINK:
        raise DinecastError(f"That link has {end:,} characters, and the most is {MAX_LINK:,}.")
    return line[:end], line[end:]


def read_link(line: str, *, prefer_typed: bool = False) -> Description | None:
    """None if the line has no map link. One that says nothing of a place is refused.

    The words before it name the place if the link does not, or with `prefer_typed`.
    """
    pasted, _ = split_link(line)
    if not (link := read_url(pasted)):
        return None
    before = URL.split(pasted)[0].rstrip("<:,-–—· \n").strip()
    name, address, *_ = [*map(tidy, re.split(r"\s*\n\s*| · ", before)), None]
    if name and (prefer_typed or not link.name):
        link = replace(link, name=name, address=link.address or address)
    if not (link.name or link.point or link.osm_id):
        raise DinecastError(
            "That link holds no name, and I never open links. Type the place's name, or open the link in a "
            "browser and paste the long one from the address bar."
        )
    return link
