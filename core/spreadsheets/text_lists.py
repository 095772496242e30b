"""Read a list of places as people paste it, or keep it in Markdown: a place to a line, among other things."""

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from itertools import islice
from textwrap import shorten

from markdown_it import MarkdownIt

from core.errors import DinecastError
from core.places.fields import tidy
from core.places.map_links import URL, Description, read_url
from core.places.spelling import spell
from core.runtime.background import paced
from core.spreadsheets.own_history import LARGEST_TEXT_BYTES, MOST_ROWS, OwnHistory, OwnPlace, Unread
from core.spreadsheets.records import open_text

Branches = Callable[[str], int]
"""Counts the places that have exactly this name."""

LONGEST_LINE = 2000  # characters
_MOST_WORDS = 8  # in a name that the map lacks
_SAMPLE_LINES = 50  # that tell a list from a table

_MARKER = r"(?:[-*+–—](?=\s)|-(?=[^\W\d])|[•◦▪‣·●○■]|\(?\d{1,4}[.)](?!\d)|\d️?⃣)"
_ITEM = re.compile(
    rf"(?P<indent>\s*)(?:>\s*)*(?P<marker>{_MARKER})?\s*(?P<box>\[[ xX]?\](?!\()|[☐☑☒✅✓✔]️?)?\s*"
)
_OPEN_BOXES = ("[ ]", "[]", "☐")
_ANY_URL = re.compile(rf"https?://[^\s<>]+|www\.[^\s<>]+|{URL.pattern}", URL.flags)
# What ends a name: a dash, a colon, a bracket, a comma, or a mark such as "4/5".
_SEPARATOR = re.compile(
    r"\s[-–|·/@=>→]+\s|-\s|[—\t(\[]|[:,;.!]\s|\s(?=\d(?:[.,]\d)?\s?(?:/\s?\d|[★⭐*]|stars?\b))|\s[★⭐$€£]"
)
_CELL_BORDER = re.compile(r'[,;](?=\S)|\t|^\s*\||", ')
_MARKDOWN = MarkdownIt("commonmark", {"html": False, "maxNesting": 4}).enable("strikethrough")


@dataclass(frozen=True)
class _Line:
    number: int
    text: str
    """Without its bullet, its Markdown and its links."""
    link: Description | None
    depth: int | None
    """The indent of its bullet, if it has one."""
    is_done: bool
    is_heading: bool


def has_bullets(data: bytes) -> bool:
    """Tell whether a text begins as a list with bullets, numbers or checkboxes does, and so is no sheet."""
    lines = _sample(data)
    marked = [item for item in map(_ITEM.match, lines) if item and (item["marker"] or item["box"])]
    return 4 * len(marked) > len(lines) and not any(
        re.match(r"\W*\d*\W*[,;]", item.string) for item in marked
    )


def is_table(data: bytes) -> bool:
    """Tell whether most lines of a text have cells, as a sheet without a header does."""
    lines = [_ANY_URL.sub("link", line) for line in _sample(data)]
    return 2 * sum(bool(_CELL_BORDER.search(line)) for line in lines) > len(lines)


def read_list(data: bytes, branches: Branches) -> OwnHistory:
    """Read each item as a place to try. The map's names tell a name from a heading or a remark."""
    if len(data) > LARGEST_TEXT_BYTES:
        raise DinecastError(f"The file is over {LARGEST_TEXT_BYTES >> 20} MB. Split it.")
    with open_text(io.BytesIO(data), "The file") as file:
        written = list(islice(((n, line) for n, line in enumerate(file, 1) if line.strip()), MOST_ROWS + 1))
    if len(written) == 1 and (first := _ITEM.match(written[0][1])) and first["marker"]:
        # A slash command's option has spaces for its line breaks.
        written = [(written[0][0], item) for item in re.split(rf"\s(?={_MARKER}\s)", written[0][1])]
    if len(written) > MOST_ROWS:
        raise DinecastError(f"That list has over {MOST_ROWS:,} lines. Split it.")
    parsed = (_parse(*line) for line in paced(_with_plain_numbers(written)))
    lines = _with_links_joined(list(filter(None, parsed)), branches)
    entries = list(islice(paced(_entries(lines, branches)), MOST_ROWS + 1))
    if len(entries) > MOST_ROWS:
        raise DinecastError(f"That list has over {MOST_ROWS:,} places. Split it.")
    rows = tuple(entry for entry in entries if isinstance(entry, OwnPlace))
    warning = "A place to try holds no remark, so I keep only the names."
    return OwnHistory(
        tuple(replace(row, note=None) for row in rows),
        tuple(entry for entry in entries if isinstance(entry, Unread)),
        warning if any(row.note for row in rows) else None,
    )


def _sample(data: bytes) -> list[str]:
    lines = data[: _SAMPLE_LINES * LONGEST_LINE].decode("utf-8-sig", "replace").splitlines()
    return [line[:LONGEST_LINE] for line in lines if line.strip()][:_SAMPLE_LINES]


def _with_plain_numbers(written: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Write "1 Mother" as "1. Mother" where the lines count up. A name may begin with a number too."""
    counted, count = [], 1
    for number, line in written:
        line, is_next = re.subn(rf"^\s*#?{count}[.):]?\s", f"{count}. ", line)
        counted.append((number, line))
        count += is_next
    return counted if count > 2 else written


def _parse(number: int, written: str) -> _Line | None:
    """Return None for a line with no word and no map link, such as a rule or a code fence."""
    item = _ITEM.match(written := written[:LONGEST_LINE].rstrip())
    assert item
    rest, words, links = written[item.end() :], [], []
    for token in _MARKDOWN.parseInline(rest.lstrip("# "))[0].children or []:
        links.append(str(token.attrs.get("href", "")))
        is_end_of_name = token.type in ("strong_close", "link_close")
        words.append("\t" if is_end_of_name else token.content * (token.type != "image"))
    link = read_url(" ".join([*links, *words]))
    text = _ANY_URL.sub("\t", "".join(words)).strip()
    if rest.startswith("```") or not (link or re.search(r"\w", text)):
        return None
    return _Line(
        number,
        text,
        link,
        len(item["indent"].expandtabs(4)) if item["marker"] or item["box"] else None,
        is_done=rest.startswith("~~") or bool(item["box"] and item["box"] not in _OPEN_BOXES),
        is_heading=bool(re.match(r"#+\s", rest)) or (text.endswith(":") and not link),
    )


def _with_links_joined(lines: list[_Line], branches: Branches) -> list[_Line]:
    """Join a link that has a line to itself to its name. A phone shares a name, an address and a link."""
    joined: list[_Line] = []
    for line in lines:
        above = joined[-1] if joined and joined[-1].number == line.number - 1 else None
        if above and not above.text and above.link == Description() and line.text and not line.link:
            joined[-1] = line
        elif (
            line.text
            or not (line.link and above and above.text)
            or above.link
            or (line.link.name and not spell(above.text).startswith(spell(line.link.name)))
        ):
            joined.append(line)
        elif _is_address(above, joined[-2] if joined[1:] else None, branches):
            joined[-2:] = [replace(joined[-2], link=replace(line.link, address=tidy(above.text)))]
        else:
            joined[-1] = replace(above, link=line.link)
    return joined


def _is_address(line: _Line, above: _Line | None, branches: Branches) -> bool:
    follows_name = above and above.number == line.number - 1 and not (above.link or above.is_heading)
    return bool(
        follows_name and line.depth is None and re.search(r"\d", line.text) and not branches(line.text)
    )


def _entries(lines: list[_Line], branches: Branches) -> Iterator[OwnPlace | Unread]:
    """Yield each line's places. Among bullets, a bare line is one only if the map or a link says so."""
    bulleted = 2 * sum(line.depth is not None for line in lines) >= len(lines)
    named = [[_place(line, text, branches) for text in _items(line.text, branches)] for line in paced(lines)]
    known = [
        bool(line.link) or any(branches(place.name) for place in places)
        for line, places in zip(lines, named, strict=True)
    ]
    item_depth = None  # of the place that deeper bullets would be remarks on
    for at, (line, places) in enumerate(zip(lines, named, strict=True)):
        where, depth, quoted = (
            f"Line {line.number}",
            line.depth,
            repr(shorten(line.text, 40, placeholder="…")),
        )
        is_remark = item_depth is not None and depth is not None and depth > item_depth
        if not known[at] and (is_remark or (bulleted and depth is None and not line.is_heading)):
            yield Unread(where, f"I took {quoted} for a remark")
            continue
        if _is_heading(lines, known, at):
            item_depth = None
            yield Unread(where, f"I took {quoted} for a heading")
            continue
        item_depth = -1 if line.is_heading else depth
        for place in places:
            if line.is_done:
                yield Unread(where, f"{place.name[:40]} is ticked off")
            elif not (place.name or place.point or place.osm_id):
                yield Unread(where, "a link with no name, and I never open links")
            elif not known[at] and len(place.name.split()) > _MOST_WORDS:
                yield Unread(where, f"I took {quoted} for a remark")
            else:
                yield place


def _is_heading(lines: list[_Line], known: list[bool], at: int) -> bool:
    """A district or a cuisine may head places as a bullet does, and a restaurant may head its own remarks."""
    line, below = lines[at], lines[at + 1] if lines[at + 1 : at + 2] else None
    heads_place = bool(below and below.depth is not None and known[at + 1])
    if line.is_heading:
        return heads_place or not known[at]
    is_parent = below and below.depth is not None and (line.depth is None or below.depth > line.depth)
    return bool(is_parent and heads_place and not known[at])


def _items(text: str, branches: Branches) -> list[str]:
    """Split a line that names several places, as "Pizza: Mother, Bæst and Luca" does."""
    label, colon, rest = text.partition(": ")
    has_label = bool(colon) and not branches(label)
    *items, last = re.split(r"[,;]\s*", rest if has_label else text)
    items += [last] if branches(last) else re.split(r"(?:^| )(?:and|&) ", last, maxsplit=1)
    enough = 1 if has_label else 2
    is_several = not branches(text) and sum(bool(branches(item)) for item in items) >= enough
    return [item for item in items if item.strip()] if is_several else [text]


def _place(line: _Line, text: str, branches: Branches) -> OwnPlace:
    """Take the longest start of the text that is a name on the map, or else its first part."""
    text = re.sub(r"^[^\w&'’]+", "", text)
    ends = [*islice((found.start() for found in _SEPARATOR.finditer(text)), 4), len(text)]
    end = next((end for end in reversed(ends) if branches(text[:end])), ends[0])
    name = tidy(re.sub(r"[^\w'’+̀-෿]+$", "", text[:end]), LONGEST_LINE) or ""
    remark = next(filter(None, (tidy(part.strip(" )]")) for part in _SEPARATOR.split(text[end:]))), None)
    link = line.link or Description()
    if link.name and not branches(name):
        name = link.name
    # A remark may be a street, which settles a branch or goes with a place that is to be added.
    is_address = branches(name) > 1 or (
        not branches(name) and re.fullmatch(r"\D+ \d+\w?|\d+\w? \D+", remark or "")
    )
    address = link.address or (remark if is_address else None)
    described = asdict(replace(link, name=name, address=address))
    return OwnPlace(
        where=f"Line {line.number}", note=None if is_address else remark, serves_food=True, **described
    )
