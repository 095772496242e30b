"""Small pieces of wording, and the escaping that keeps other people's text as text."""

import re
from collections.abc import Collection, Iterable
from datetime import datetime
from textwrap import wrap

# `discord.utils.escape_markdown` leaves a second masked link, `<#id>` and `<t:…>` alive.
_MARKUP = re.compile(r"[\\*_~|`\[\]<]|^[>#-]")
_LIVE = re.compile(r"@|:(?=//)|(?<=discord)\.(?=gg|com)", re.IGNORECASE)  # mentions, links and invites
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_UNSEEN = re.compile(r"<@\d+>|<t:\d+:R>|\]\(<\S+>\)|[*\\\u200b\u200e]")
_SHOWN_AS = {"<@": 6, "<t": 11}  # characters, for a usual name and for "in 14 hours"
_LINE, _SMALL_LINE = 32, 39  # characters across a card, on a screen 390 pixels wide


def escape(text: str, limit: int = 80) -> str:
    """One line that Discord shows as it was written, cut to `limit` before escaping."""
    text = clip(" ".join(_DIRECTION_MARKS.sub("", text).split()), limit)
    text = _LIVE.sub("\\g<0>\u200b", _MARKUP.sub(r"\\\g<0>", text))
    # Without these marks, the figures on either side of an Arabic or Hebrew name would change places.
    return f"\u200e{text}\u200e" if _RIGHT_TO_LEFT.search(text) else text


def phone_lines(*texts: str) -> int:
    """Estimate how many lines these take on a phone."""
    lines = _UNSEEN.sub(lambda found: "x" * _SHOWN_AS.get(found[0][:2], 0), "\n".join(texts)).splitlines()
    return sum(
        len(wrap(line.removeprefix("-# "), _SMALL_LINE if line[:3] == "-# " else _LINE)) for line in lines
    )


def length(text: str) -> int:
    """Discord counts in UTF-16 units, in which an emoji is two."""
    return len(text.encode("utf-16-le", "replace")) // 2


def clip(text: str, limit: int) -> str:
    if length(text) <= limit:
        return text
    return text.encode("utf-16-le", "replace")[: 2 * (limit - 1)].decode("utf-16-le", "ignore") + "…"


def star_row(stars: float) -> str:
    halves = int(stars * 2 + 0.5)
    return "★" * (halves // 2) + "½" * (halves % 2) + "☆" * (5 - (halves + 1) // 2)


def small(text: str) -> str:
    """Set each line in small print."""
    return "\n".join(f"-# {line}" for line in text.splitlines())


def small_lines(facts: Iterable[str | None]) -> list[str]:
    """Set facts in small print, on lines that break between two facts and not inside one."""
    lines: list[str] = []
    for fact in filter(None, facts):
        if lines and phone_lines(longer := dotted([lines[-1], fact])) == 1:
            lines[-1] = longer
        else:
            lines.append(small(fact))
    return lines


def unbroken(text: str) -> str:
    """Make a text go to the next line whole, if one line can hold it."""
    return text.replace(" ", "\xa0") if len(text) <= _LINE else text


def starred(figure: str) -> str:
    """Put a star before a figure, so that no line can break between them."""
    return unbroken(f"★ {figure}")


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def mention(member: int) -> str:
    return f"<@{member}>"


def mentions(members: Collection[int], limit: int = 40) -> str:
    return listed([mention(member) for member in members], limit)


def listed(items: Collection[str], limit: int) -> str:
    more = f" and {len(items) - limit} more" if len(items) > limit else ""
    return ", ".join(list(items)[:limit]) + more


def dotted(parts: Iterable[str | None]) -> str:
    return " · ".join(filter(None, parts))


def distance(km: float) -> str:
    return f"{round(km * 1000, -1):.0f} m" if km < 0.995 else f"{km:.1f}".removesuffix(".0") + " km"


def day_and_time(local: datetime) -> str:
    return f"{local:%a} {local.day} {local:%b, %H:%M}"
