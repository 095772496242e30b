"""How a question on the record was read."""

from collections.abc import Sequence
from datetime import date, timedelta

from bot.cards import requests
from bot.framework.text import dotted, escape, listed, mention
from core.places.server_catalog import ServerCatalog
from core.question import Company, Period, Question, Sort, Subject
from core.services.record_answers import Answer

_ORDERS = {
    Sort.BEST: "best first",
    Sort.WORST: "lowest first",
    Sort.DISPUTED: "widest disagreement first",
    Sort.MOST: "most visits first",
    Sort.FEWEST: "fewest visits first",
    Sort.SHARED: "most of you first",
    Sort.LATEST: "latest first",
    Sort.EARLIEST: "earliest first",
}
_COMPANY = {Company.OUTINGS: "outings only", Company.APART: "not on outings"}


def reading(catalog: ServerCatalog, answer: Answer, today: date) -> str:
    """Say in one line whose record was read, and which part of it."""
    question, filters = answer.question, answer.question.filters
    words = [*question.sought, *(word for word in question.other_words if word not in answer.left_out)]
    owners = question.wanted_by
    return dotted(
        [
            _whose(question),
            "of the places shown" if question.among else None,
            _COMPANY.get(question.company),
            f"with {names(question.with_whom)}" if question.with_whom else None,
            *(escape(said, 100) for said in requests.parts(catalog, filters).values()),
            f"with {_quoted(words)} in a name, tip or note" if words else None,
            _stars(*question.stars) if question.stars else None,
            _times(*question.times) if question.times else None,
            _heads(*question.heads) if question.heads else None,
            days(question.period, today) if question.period else None,
            _absence(question, today),
            None if owners is None else f"on the list of {names(owners, 'or') or 'any of you'}",
            f"not on the list of {names(question.not_wanted_by, 'or')}" if question.not_wanted_by else None,
            _order(answer),
            *(f"I read {_quoted([typed])} as {escape(meant, 60)}" for typed, meant in filters.guesses[:3]),
        ]
    )


def left_out(answer: Answer) -> str | None:
    words = [*answer.left_out, *answer.question.filters.left_out]
    return f"**Not understood, and left out:** {_quoted(words)}" if words else None


def _whose(question: Question) -> str:
    if len(question.people) > 1 and question.everyone:
        return f"Each of {names(question.people)}"
    group = "you and your friends" if question.with_asker else "your friends"
    return names(question.people) or (f"Each of {group}" if question.everyone else group.capitalize())


def _quoted(words: Sequence[str]) -> str:
    return listed([f"“{escape(each, 40)}”" for each in words], 5)


def names(people: Sequence[int], joined_by: str = "and") -> str:
    *others, last = map(mention, people) if people else [""]
    return f"{listed(others, 8)} {joined_by} {last}" if others else last


def day(when: date, today: date) -> str:
    return f"{when:%a} {when.day} {when:%b}" + (f" {when.year}" if when.year != today.year else "")


def days(period: Period, today: date) -> str:
    first, last = period.first, period.last
    if not (first and last):
        return f"since {day(first, today)}" if first else f"up to {day(last or today, today)}"
    if first.day == (last + timedelta(1)).day == 1 and (first.year, first.month) == (last.year, last.month):
        return f"{first:%B %Y}"
    return day(first, today) if first == last else f"{day(first, today)} to {day(last, today)}"


def _order(answer: Answer) -> str | None:
    question, is_alone = answer.question, len(answer.people) == 1
    if answer.count < 2 or question.places or (question.subject is Subject.WANTS and is_alone):
        return None
    if question.sort is Sort.SHARED and answer.totals:
        return "most places first"
    is_damped = question.sort is Sort.BEST and answer.entries and not is_alone
    order = "best first, with weight for more ratings" if is_damped else _ORDERS[question.sort]
    return f"{order}, by latest stars" if answer.entries and question.sort is Sort.WORST else order


def _absence(question: Question, today: date) -> str | None:
    if question.not_been is None:
        return None
    is_rest = question.people and question.subject is not Subject.WANTS
    who = names(question.not_been, "or") or ("anyone else" if is_rest else "any of you")
    during = question.not_been_in
    if question.company is Company.OUTINGS:
        return f"without {who}"
    if during and question.period:
        return "no visit before"
    return f"no visit by {who} {days(during, today)}" if during else f"no visit by {who}"


def _stars(least: float, most: float) -> str:
    bound = most if least == 1 else least
    figure = f"{round(bound, 1):g}\xa0★"
    if bound != round(bound, 1):
        return f"given {'over' if most == 5 else 'under'} {figure}"
    return f"given {figure}" + ("" if least == most else " or more" if most == 5 else " or less")


def _times(least: int, most: int | None) -> str:
    if most and most > least:
        return f"{least} to {most} visits"
    return f"{least} visit{'s' * (least > 1)}" + ("" if most else " or more")


def _heads(least: int, most: int | None) -> str:
    return f"{'only' if most else 'at least'} {least} of you"
