"""The messages that a pick sends, and its past and repeating ones in words."""

from calendar import day_name
from collections.abc import Sequence
from datetime import date

from discord.utils import format_dt

from bot.cards.places import contact
from bot.cards.requests import reading
from bot.commands.picks.cards.status import booking_line, name, warning, when
from bot.framework.text import counted, day_and_time, dotted, listed, mention, mentions
from core.picks import booking, suitability
from core.picks.schedule import Repeat, Schedule
from core.picks.state import UNDER_WAY, News, Notice, Pick, Stage, Standing, Status
from core.services.app import ServerContext

# News that waited for Discord is dropped if the pick has moved on meanwhile.
_TRUE_AT = {
    News.INVITED: UNDER_WAY,
    News.DAY_CHOSEN: (Stage.VOTING,),
    News.VOTE_OPEN: (Stage.VOTING,),
    News.REOPENED: (Stage.VOTING,),
    News.VOTE_AGAIN: (Stage.VOTING,),
    News.DECIDED: (Stage.DECIDED,),
    News.BOOKED: (Stage.DECIDED,),
    News.NOT_BOOKED: (Stage.DECIDED,),
    News.MOVED: UNDER_WAY,
    News.REMINDER: (Stage.DECIDED,),
    News.WINNER_CLOSED: (Stage.DECIDED,),
}
_FOR_INVITEES_TOO = (News.DAY_CHOSEN, News.VOTE_OPEN, News.DECIDED, News.MOVED, News.CALLED_OFF)
_WHY_GIVEN_UP = {
    Status.FULL: "is fully booked",
    Status.SHUT: "will be shut then",
    Status.CLOSED: "has closed for good",
}


def audience(context: ServerContext, pick: Pick, news: News) -> list[int] | None:
    """Return whom the news notifies, or None if it is no longer worth sending."""
    if pick.stage not in _TRUE_AT.get(news, Stage):
        return None
    match news:
        case News.INVITED:  # where the place is settled, its own news notifies those who are going
            counted_in = [member for member in pick.going if member != pick.organiser and not pick.place]
            return counted_in + pick.invited or None
        case News.PLEASE_BOOK:
            return pick.going if booking.is_wanted(context, pick) else None
        case News.BOOKED:
            return [member for member in pick.going if member != pick.booker] if pick.is_booked else None
    just_invited = any(notice.news is News.INVITED for notice in pick.notices)
    invited = pick.invited if news in _FOR_INVITEES_TOO and not just_invited else []
    return pick.going + invited + (_left_out(pick) if news in (News.DAY_CHOSEN, News.DECIDED) else [])


def words(context: ServerContext, pick: Pick, notice: Notice, people: list[int]) -> str:
    who, at, place = mentions(people), when(context, pick), pick.place and name(context, pick.place)
    match notice.news:
        case News.INVITED:
            return invitation(context, pick, people, None if pick.repeat else pick.organiser)
        case News.NO_DAY:
            return f"Nobody marked a day, so the pick for {at} has ended. {who}".strip()
        case News.VOTE_OPEN | News.DAY_CHOSEN if not pick.live:
            return f"No place fits everyone for {at}. Suggest one, or move the time: {who}"
        case News.VOTE_OPEN:
            return f"The vote is open, so cast yours: {who}"
        case News.DAY_CHOSEN:
            voters = mentions(pick.going + pick.invited)
            return f"The day is **{at}**. Now vote on where: {voters}{_unable(pick)}"
        case News.REOPENED:
            assert notice.place
            why = _given_up(context, pick, notice.place)
            return f"{why}, so the vote is open again: {who}{_to_cancel(pick)}"
        case News.VOTE_AGAIN:
            return f"{_lost(context, pick)} If you had voted for it, please vote again: {who}"
        case News.DECIDED:
            text = f"It's **{place}**, {at}. Enjoy, {mentions(pick.going)}!"
            if invited := [member for member in people if member in pick.invited]:
                text += f" You can still join, {mentions(invited)}."
            return _with_details(context, pick, text + _unable(pick))
        case News.PLEASE_BOOK:
            return _with_details(context, pick, f"**{place}**, {at}, is not booked yet: {who}")
        case News.BOOKED:
            assert pick.booker
            return f"{mention(pick.booker)} has booked **{place}** for {at}. {who}".strip()
        case News.NOT_BOOKED:
            return _with_details(context, pick, f"**{place}** is not booked after all: {who}")
        case News.MOVED if place:
            return _with_details(context, pick, f"**{place}** has moved to **{at}**: {who}")
        case News.MOVED:
            return f"The meal has moved to **{at}**, and all votes stand: {who}{_shut_then(context, pick)}"
        case News.REMINDER:
            return _with_details(
                context, pick, f"Reminder: **{place}**, {at} ({format_dt(pick.meal_at, 'R')}): {who}"
            )
        case News.WINNER_CLOSED:
            return f"⚠️ **{place}** has been reported closed for good, and it was your place for {at}: {who}"
        case News.RATE:
            return f"How was **{place}**, {who}? One tap tells me, with no word in the channel."
        case News.NOWHERE:
            return f"No place fits everyone, so the pick for {at} has ended: {who}"
        case News.CALLED_OFF:
            return (
                f"{f'**{place}**' if place else 'The meal'} on {at} is called off. {who}".strip()
                + _to_cancel(pick)
            )
        case News.PAUSED:
            return "Nobody joined the last two times, so I have paused this repeating pick."


def invitation(context: ServerContext, pick: Pick, people: Sequence[int], host: int | None) -> str:
    asks = f"{mention(host)} invites you" if host else "You are invited"
    where = f" at **{name(context, pick.place)}**" if pick.place else ""
    if pick.stage is Stage.SCHEDULING:
        step = "Press each day on the card that you can make."
    elif set(people) - set(pick.going):
        step = "Press **Join** on the card if you are in." + " The vote is open." * (
            pick.stage is Stage.VOTING
        )
    else:
        step = "Vote on the card."
    return f"{asks} to eat{where} on **{when(context, pick)}**: {mentions(people)}. {step}"


def outing(context: ServerContext, pick: Pick) -> str:
    assert pick.place
    coming, votes = pick.meal_at > context.app.now(), pick.shown_votes(pick.place)
    details = dotted([when(context, pick), counted(votes, "vote") if votes else None])
    people = f"{'Going' if coming else 'Went'}: {mentions(pick.going, 8)}"
    return f"**{name(context, pick.place)}**\n-# {details}\n-# {people}"


def schedule(rule: Schedule) -> str:
    """Put a schedule in words, such as "every Friday at 12:30" or "on the last Sunday of every month"."""
    spans: dict[tuple[int, ...], str] = {tuple(range(5)): "weekday", tuple(range(7)): "day", (): "day"}
    days = spans.get(rule.weekdays) or " and ".join(day_name[day] for day in rule.weekdays)
    days += " night" * (rule.minutes >= 24 * 60)
    every = {1: "every", 2: "every other"}.get(rule.interval) or f"every {_ordinal(rule.interval)}"
    days = f"on the {_ordinal(rule.nth)} {days} of {every} month" if rule.nth else f"{every} {days}"
    end = (
        f", until {day(rule.until)}"
        if rule.until
        else f", {counted(rule.count, 'time')}"
        if rule.count
        else ""
    )
    return f"{days} at {rule.time_of_day:%H:%M}{end}"


def day(on: date) -> str:
    return f"{on:%a} {on.day} {on:%b}"


def _ordinal(number: int) -> str:
    suffix = {1: "st", 2: "nd", 3: "rd"}.get(number if number < 20 else number % 10, "th")
    return "last" if number < 0 else f"{number}{suffix}"


def repeating(context: ServerContext, repeat: Repeat) -> str:
    places = listed([name(context, place) for place in repeat.places], 8)
    head = dotted(
        [f"**A pick {schedule(repeat.schedule)}**", places, reading(context.catalog, repeat.filters)]
    )
    if repeat.opens_at is None:
        return f"{head}\n-# {'It has no more meals' if repeat.is_over else 'Paused'}"
    meal, opens = (
        day_and_time(at.astimezone(context.catalog.zone)) for at in (repeat.meal_at, repeat.opens_at)
    )
    posted = "now" if repeat.opens_at <= context.app.now() else f"on {opens}"
    return f"{head}\n-# The next is for {meal}. I post it in <#{repeat.channel}> {posted}."


def _with_details(context: ServerContext, pick: Pick, text: str) -> str:
    assert pick.place
    details = (
        warning(context, pick, pick.place),
        booking_line(context, pick),
        contact(context.any_place(pick.place)),
    )
    return "\n".join([text, "", *filter(None, details)]).strip()


def _left_out(pick: Pick) -> list[int]:
    """Return those who cannot make the day, if it has only just been chosen."""
    one_place = pick.own_list and len(pick.options) == 1
    return pick.who(Standing.LEFT) if pick.days and (one_place or not pick.place) else []


def _unable(pick: Pick) -> str:
    people = _left_out(pick)
    return (
        f"\n-# Not counted in: {mentions(people)}. Press **Join** if you can come after all."
        if people
        else ""
    )


def _given_up(context: ServerContext, pick: Pick, place: int) -> str:
    option = pick.option(place)
    why = _WHY_GIVEN_UP.get(option.status) if option else None
    return f"**{name(context, place)}** {why or 'has been given up'}"


def _to_cancel(pick: Pick) -> str:
    return f"\n{mention(pick.booker)}, please cancel the table." if pick.booker else ""


def _lost(context: ServerContext, pick: Pick) -> str:
    """Name the places with votes that came off the list. Who cast those votes must make no difference."""
    off = pick.having(Status.STRUCK, Status.CLOSED)
    gone = [f"**{name(context, option.place)}**" for option in off if pick.was_backed(option.place)]
    return f"Off the list: {listed(gone, 5)}." if gone else "A place is off the list."


def _shut_then(context: ServerContext, pick: Pick) -> str:
    out = suitability.cannot_win(context, pick)
    return "".join(
        f"\n⚠️ **{name(context, option.place)}** will be shut then{', so it cannot win' * (option in out)}."
        for option in pick.live
        if suitability.is_shut(context, pick, option.place)
    )
