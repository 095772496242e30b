"""What a member's upload would save."""

from collections.abc import Sequence

from bot.cards.places import label
from bot.framework.card import Panel, panel
from bot.framework.text import clip, counted, escape, listed
from core.diner import Ratings
from core.runtime.background import paced
from core.services.app import ServerContext
from core.services.place_matching import Outcome
from core.services.uploads import Row, Saved, Upload
from core.spreadsheets.own_history import OwnPlace

WHO_SEES_ADDED = "Everyone in this server can find an added place. I do not say who added it."
SHOWN = 3  # examples of each kind
_EXAMPLES_WIDTH = 72  # characters


def preview(context: ServerContext, upload: Upload, rated: Ratings) -> tuple[Panel, str]:
    """A card that fits a phone, and every row as text for a file, unless the card says it all."""

    def described(row: Row) -> str:
        entry, text = row.entry, f"{row.entry.where}: {given(row)}"
        if row.outcome is Outcome.BRANCHES:
            names = dict.fromkeys(context.any_place(id_).name for id_ in row.places[:SHOWN])
            return f"{text}, which may be any of {counted(len(row.places), 'place')} ({', '.join(names)})"
        if row.outcome not in (Outcome.SURE, Outcome.GUESS):
            return ", ".join(filter(None, [text, entry.address, entry.city]))
        place = context.any_place(row.places[0])
        replaces = f" (replaces your {rated[place.id]:g})" if row.changes_rating and place.id in rated else ""
        return f"{text} → {label(context.catalog, place)}{replaces}"

    kinds = {
        "Matched": upload.of(Outcome.SURE),
        "Only guessed": upload.of(Outcome.GUESS),
        "Which branch?": upload.of(Outcome.BRANCHES),
        "Not on my map": upload.of(Outcome.MISSING),
        "Outside this area": upload.of(Outcome.OUTSIDE),
    }
    has_stars = any(row.entry.stars or row.entry.tip for row in upload.rows)

    def example(row: Row) -> str:
        if row.outcome is Outcome.GUESS:
            return f"{clip(name_of(row.entry), 35)} → {clip(context.any_place(row.places[0]).name, 35)}"
        return given(row) if has_stars else clip(name_of(row.entry), 40)

    lines = [_kind(kind, list(map(example, rows[:SHOWN])), len(rows)) for kind, rows in kinds.items() if rows]
    unread = [f"{row.where}: {row.reason}" for row in upload.left_out]
    if unread:
        lines.append(_kind("Left out", unread[:2], len(unread)))
    if replaced := sum(row.changes_rating for row in kinds["Matched"]):
        lines.append(f"Saving replaces {counted(replaced, 'rating')} of yours. Visits on other days stay.")
    sections = {kind: list(map(described, paced(rows))) for kind, rows in kinds.items()} | {
        "Left out": unread
    }
    usable = len(upload.rows) > len(kinds["Outside this area"])
    shown = panel(
        "Nothing is saved yet" if usable else "I found nothing to save",
        *lines,
        upload.warning and escape(upload.warning, 400),
    )
    if not (has_stars or unread) and len(upload.rows) == len(kinds["Matched"]) <= SHOWN:
        return shown, ""
    return shown, "\n\n".join("\n".join([kind, *texts]) for kind, texts in sections.items() if texts)


def name_of(entry: OwnPlace) -> str:
    return entry.name or "A pin with no name"


def given(row: Row) -> str:
    """Give a row's name and stars, unescaped."""
    entry = row.entry
    said = f"{entry.stars:g} ★" if entry.stars else "a tip" if entry.tip else "to try"
    visits = f", {len(entry.other_visits) + 1:,} visits" if entry.other_visits else ""
    return f"{clip(name_of(entry), 40)} ({said}{visits})"


def amounts(saved: Saved) -> str:
    """Such as "3 ratings and 1 place to try"."""
    parts = (
        saved.ratings and counted(saved.ratings, "rating"),
        saved.wants and f"{counted(saved.wants, 'place')} to try",
        saved.tips and f"{counted(saved.tips, 'tip')} for friends",
    )
    return " and ".join(part for part in parts if part) or "nothing new"


def missing(rows: Sequence[Row], later: int) -> Panel:
    eateries = [escape(row.entry.name, 30) for row in rows if row.is_eatery]
    others = [escape(row.entry.name, 30) for row in rows if not row.is_eatery]
    return panel(
        "Add what my map lacks?",
        f"**Places to eat:** {', '.join(eateries)}" if eateries else None,
        f"**Not sure that these serve food:** {listed(others, 8)}" if others else None,
        f"{later:,} more after these." if later else None,
        footer=WHO_SEES_ADDED,
    )


def _kind(kind: str, examples: Sequence[str], count: int) -> str:
    """The count, over as many examples as fit two lines of a phone."""
    while len(examples) > 1 and len(", ".join(examples)) > _EXAMPLES_WIDTH:
        examples = examples[:-1]
    more = ", …" if count > len(examples) else ""
    heading = f"{kind}{'' if kind.endswith('?') else ':'} {count:,}"
    return f"**{heading}**\n-# {escape(', '.join(examples), 110)}{more}"
