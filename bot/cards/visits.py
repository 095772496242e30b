"""What a member and their friends know of a place: visits, stars and tips."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime

from bot.cards.places import named
from bot.framework.text import counted, dotted, escape, mention, mentions, star_row
from core.diner import MealDay, Rating, Tip, Visit
from core.language.stars import MAX_WORDS
from core.places.place import Place
from core.services.same_visit import Report

SHOWN = 3  # visits, and tips, on a place's card
FRIENDS_SHOWN = 4  # for each number of stars there
TIP_WIDTH = 200  # characters of a tip there


def tip_line(tip: Tip, limit: int = TIP_WIDTH) -> str:
    return f"💡 {mention(tip.member)}: {escape(tip.words, limit)}"


def day(rating: Rating, local_now: datetime) -> str | None:
    """Return the day of a visit, if it has one."""
    return _date(rating.rated_at.astimezone(local_now.tzinfo).date(), local_now) if rating.dated else None


def visit_line(visit: Visit, local_now: datetime) -> str:
    """Return a visit with its whole note, which only its member may read."""
    rating, company = visit.rating, f"with {mentions(visit.company, 4)}" if visit.company else None
    line = dotted([f"{rating.stars:g} ★", day(rating, local_now), company])
    return f"{line}\n> {escape(rating.note, 2 * MAX_WORDS)}" if rating.note else line


def on_card(
    stars: Mapping[int, float], tips: Sequence[Tip], own: Sequence[Visit], local_now: datetime
) -> str:
    """Return the lines of a place's card on its friends' stars, its tips and the member's own visits."""
    title = "Your visit" if len(own) == 1 else f"Your {counted(len(own), 'visit')}"
    mine = [f"**{title}**", *(visit_line(visit, local_now) for visit in own[:SHOWN])] if own else []
    theirs = [*_friends_lines(stars, FRIENDS_SHOWN), *map(tip_line, tips[:SHOWN])]
    return "\n\n".join("\n".join(lines) for lines in (theirs, mine) if lines)


def fit_on_card(stars: Mapping[int, float], tips: Sequence[Tip]) -> bool:
    """Say whether `on_card` shows every friend, and every tip whole."""
    given = list(stars.values())
    few_friends = all(given.count(each) <= FRIENDS_SHOWN for each in given)
    return few_friends and len(tips) <= SHOWN and all(len(tip.words) <= TIP_WIDTH for tip in tips)


def from_friends(stars: Mapping[int, float], tips: Sequence[Tip]) -> list[str]:
    """Return the lines behind the Friends button."""
    lines = [*_friends_lines(stars, 25), *(tip_line(tip, MAX_WORDS) for tip in tips)]
    return lines or ["None of your friends has rated it or left a tip yet."]


def on_day(said: MealDay | None, local_now: datetime) -> str:
    """Return the words that follow a place's name to say when a member went."""
    if said and not said.exact:
        return " on an earlier day"
    return f" on {_date(said.date, local_now)}" if said and said.date != local_now.date() else ""


def saved(place: Place, report: Report, local_now: datetime, *, private: bool) -> str:
    """Say what was saved. In a channel, that is no more than they have just typed."""
    given, said = report.given, report.day
    if private and given.pick:  # it may be another server's
        said = MealDay(given.rated_at.astimezone(local_now.tzinfo).date())
    rest = f"{on_day(said, local_now)}{', with your note' if given.note else ''}"
    return f"Saved: {star_row(given.stars)} {given.stars:g} for {named(place)}{rest}."


def beside_previous(report: Report, local_now: datetime, *, private: bool) -> str:
    """Say whether a rating was taken for a new visit or a correction, and what became of the one before."""
    previous, given = report.previous, report.given
    assert previous
    then = day(previous, local_now)
    if not report.corrects:
        stands = " Your latest visit sets your rating." if previous.rated_at > given.rated_at else ""
        return (
            f" That is another visit, beside your {previous.stars:g}{f' of {then}' if then else ''}.{stands}"
        )
    which = f" That corrects your visit on {then}." if then and then != day(given, local_now) else ""
    was = which + (f" It was {previous.stars:g}." if previous.stars != given.stars else "")
    if private and previous.note:
        was += " It replaces your earlier note." if given.note else " Your note stays."
    return was


def _friends_lines(stars: Mapping[int, float], limit: int) -> list[str]:
    return [
        f"{given:g} ★ from {mentions([who for who in stars if stars[who] == given], limit)}"
        for given in sorted(set(stars.values()), reverse=True)
    ]


def _date(shown: date, local_now: datetime) -> str:
    return f"{shown:%a} {shown.day} {shown:%b}{f' {shown.year}' if shown.year != local_now.year else ''}"
