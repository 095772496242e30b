"""A map link in a member's line, with the name that a phone's Share button puts before or after it."""

import re
from dataclasses import replace

from core.errors import DinecastError
from core.places.fields import tidy
from core.places.map_links import URL, Description, read_url

MAX_LINK = 2000  # characters, with the name before it
_AROUND_NAME = "<:,-–—· \n"
_STARS = re.compile(r"[1-5](?:[.,]\d)?(?:\s|$)")


def split_link(line: str) -> tuple[str, str]:
    """The line up to the end of its map link, and the rest. A link in a note, after a `|`, does not count."""
    if not (url := URL.search(line.partition("|")[0])):
        return "", line
    end = url.end() + line.startswith(">", url.end())
    if end > MAX_LINK:
        raise DinecastError(f"That link has {end:,} characters, and the most is {MAX_LINK:,}.")
    return line[:end], line[end:]


def without_empty_link(line: str) -> str:
    """Drop a link that says nothing and begins the line, if a name follows it."""
    link, rest = split_link(line)
    name = rest.lstrip(_AROUND_NAME)
    is_empty = URL.match(link.lstrip("< \n")) and read_url(link) == Description()
    return name if is_empty and not _STARS.match(name) and name[:1].isalnum() else line


def read_link(line: str, *, prefer_typed: bool = False) -> Description | None:
    """None if the line has no map link. One that says nothing of a place is refused.

    The words before it, or else after it, name the place if the link does not, or with `prefer_typed`.
    """
    pasted, after = split_link(line)
    if not (link := read_url(pasted)):
        return None
    words = URL.split(pasted)[0].strip(_AROUND_NAME)
    if not (words or link.name or link.point or link.osm_id or _STARS.match(after.lstrip())):
        words = after.partition("|")[0].strip(_AROUND_NAME)
    name, address, *_ = [*map(tidy, re.split(r"\s*\n\s*| · ", words)), None]
    if name and (prefer_typed or not link.name):
        link = replace(link, name=name, address=link.address or address)
    if not (link.name or link.point or link.osm_id):
        raise DinecastError(
            "That link holds no name, and I never open links. Type the place's name, or open the link in a "
            "browser and paste the long one from the address bar."
        )
    return link
