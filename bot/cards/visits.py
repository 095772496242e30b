"""What a member and their friends know of a place: visits, stars and tips."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from bot.framework.text import counted, dotted, escape, mention, mentions, star_row
from core.diner import Rating, Tip, Visit
from core.language.stars import MAX_WORDS

SHOWN = 3  # visits, and tips, on a place's card
FRIENDS_SHOWN = 4  # for each number of stars there


def tip_line(tip: Tip, limit: int = 200) -> str:
    return f"💡 {mention(tip.member)}: {escape(tip.words, limit)}"


def day(rating: Rating, local_now: datetime) -> str | None:
    """Return the day of a visit, if it has one, with the year only if that is not this one."""
    at = rating.rated_at.astimezone(local_now.tzinfo)
    year = f" {at.year}" if at.year != local_now.year else ""
    return f"{at:%a} {at.day} {at:%b}{year}" if rating.dated else None


def visit_line(visit: Visit, local_now: datetime) -> str:
    """Return a visit with its whole note, which only its member may read."""
    rating, company = visit.rating, f"with {mentions(visit.company, 4)}" if visit.company else None
    line = dotted([f"{rating.stars:g} ★", day(rating, local_now), company])
    return f"{line}\n> {escape(rating.note, 2 * MAX_WORDS)}" if rating.note else line


def friends_lines(stars: Mapping[int, float], limit: int) -> list[str]:
    """Return a line for each number of stars, with up to `limit` of the friends who gave it."""
    return [
        f"{star_row(given)} {given:g} from {mentions([who for who in stars if stars[who] == given], limit)}"
        for given in sorted(set(stars.values()), reverse=True)
    ]


def own_visits(visits: Sequence[Visit], local_now: datetime) -> list[str]:
    if not visits:
        return []
    title = "Your visit" if len(visits) == 1 else f"Your {counted(len(visits), 'visit')}"
    return [f"**{title}**", *(visit_line(visit, local_now) for visit in visits[:SHOWN])]
