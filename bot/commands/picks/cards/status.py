"""A pick's own card at each stage. It is public: it has counts, and nobody's forecast, limit or veto."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import pairwise

from discord.utils import format_dt

from bot.cards import places
from bot.cards.lists import Item, entries
from bot.cards.places import contact, credit, facts
from bot.cards.requests import parts, reading
from bot.commands.picks.cards import reasons as reason_cards
from bot.framework.card import Entry, Panel, in_sections, panel
from bot.framework.text import counted, day_and_time, dotted, escape, mention, mentions, phone_lines, small
from core.picks import booking, days, suitability
from core.picks.reasons import Reason
from core.picks.schedule import PARTY, is_party
from core.picks.state import Option, Pick, Stage, Status
from core.services.app import ServerContext

NAMES_SHOWN = 12  # of those going, and of those invited
NAMES_A_DAY = 6
SCREEN_LINES = 32  # that fit 750 pixels. A row of buttons takes two
COUNTS_HIDDEN = "Counts are hidden, so that nobody can tell the votes of someone who left"
TIE_BREAK = "A tie goes to the place whose backers have lost out most lately, then to the group's best fit."

_OFF_THE_LIST = {
    Status.STRUCK: "",
    Status.CLOSED: " (closed for good)",
    Status.SHUT: " (shut then)",
    Status.MERGED: " (a duplicate; its votes moved)",
    Status.FULL: " (fully booked)",
    Status.GIVEN_UP: " (given up)",
}


def roll_call(pick: Pick) -> str:
    if pick.stage is Stage.SCHEDULING:
        awaited = days.awaited(pick)
        return f"**Yet to answer:** {mentions(awaited, NAMES_SHOWN)}" if awaited else ""
    invited = pick.invited if pick.due_at else []
    going = (
        f"**Going:** {mentions(pick.going, NAMES_SHOWN) or 'nobody yet'}" if pick.going or pick.due_at else ""
    )
    return going + (f"\n**Invited:** {mentions(invited, NAMES_SHOWN)}" if invited else "")


def attendance(context: ServerContext, pick: Pick) -> str:
    """Say who is going, or while the day is put to the vote, who can make which."""
    tally = day_tally(context, pick) if pick.stage is Stage.SCHEDULING else []
    return "\n".join([*tally, roll_call(pick)]).strip()


def summary(
    context: ServerContext, pick: Pick, reasons: Mapping[int, Reason | None], tips: Sequence[str]
) -> Panel:
    match pick.stage:
        case Stage.SCHEDULING:
            return _days(context, pick)
        case Stage.GATHERING | Stage.VOTING:
            return _ballot(context, pick, reasons)
        case Stage.DECIDED | Stage.EATEN:
            return _decided(context, pick, tips)
        case Stage.NOWHERE:
            hint = "Try another time, cuisine or price, or name the places yourselves."
            return panel(
                "No place fits everyone", _heading(context, pick), _off_the_list(context, pick), hint
            )
        case Stage.CANCELLED:
            title = "This pick was called off" if pick.going else "Nobody was going, so this pick is off"
            return panel(title, _heading(context, pick))


def url(pick: Pick) -> str:
    """Return the link to a pick's card."""
    return f"https://discord.com/channels/{pick.server}/{pick.channel}/{pick.message}"


def when(context: ServerContext, pick: Pick) -> str:
    """Return the time of the meal, or the choice of them while none is chosen."""
    times = pick.days if len(pick.days) > 1 else [pick.meal_at]
    return times_in_words([at.astimezone(context.catalog.zone) for at in times])


def times_in_words(local: Sequence[datetime]) -> str:
    """Word one time, or a choice of several: "Thu 4 or Fri 5 Mar, 19:00", "Mon 8 to Sun 14 Mar, 19:00"."""
    first, *others = local
    if not others:
        return day_and_time(first)
    last = others[-1]
    same_time = len({at.time() for at in local}) == 1
    if not same_time:
        return " or ".join(map(day_and_time, local))
    earlier = [f"{at:%a} {at.day}" + f" {at:%b}" * (at.month != last.month) for at in local[:-1]]
    if len(local) > 2 and all(b.toordinal() - a.toordinal() == 1 for a, b in pairwise(local)):
        return f"{earlier[0]} to {day_and_time(last)}"
    return f"{', '.join(earlier)} or {day_and_time(last)}"


def day_labels(context: ServerContext, pick: Pick, *, short: bool = False) -> list[str]:
    """Name each day of the vote, with its time if those differ. `short` is for buttons."""
    local = [at.astimezone(context.catalog.zone) for at in pick.days]
    same_time = len({at.time() for at in local}) == 1
    return [
        f"{at:%a} {at.day}" + f" {at:%b}" * (not short) if same_time else day_and_time(at) for at in local
    ]


def day_tally(context: ServerContext, pick: Pick) -> list[str]:
    """Say who can make each day that anyone has chosen. Those whom any day suits are named once."""
    labels, coming = day_labels(context, pick), days.still_open(pick, context.app.now())
    flexible = [member for member in pick.going if pick.marked_by(member).issuperset(coming)]
    lines = [
        f"**{labels[day]}**  👍\xa0{len(pick.free_on(day))}\n-# {mentions(chose, NAMES_A_DAY)}"
        for day in coming
        if (chose := [member for member in pick.free_on(day) if member not in flexible])
    ]
    return lines + [f"**Any day**\n-# {mentions(flexible, NAMES_A_DAY)}"] * bool(flexible)


def booking_line(context: ServerContext, pick: Pick) -> str | None:
    """Say who has booked, or ask someone to."""
    if pick.booker:
        moved = f"⚠️ {mention(pick.booker)} booked for another time. Change it, then press **I've booked**."
        return f"✅ Booked by {mention(pick.booker)}." if pick.is_booked else moved
    if not booking.is_wanted(context, pick):
        return None
    fewest = PARTY if is_party(0, pick.filters) else 2  # with "for ten", not all of them are counted yet
    size = f" for {len(pick.going)}" if len(pick.going) >= fewest else ""
    return f"Could one of you book a table{size}, and then press **I've booked**?"


def name(context: ServerContext, place: int) -> str:
    return places.name(context.any_place(place), 40)


def warning(context: ServerContext, pick: Pick, place: int) -> str | None:
    if context.any_place(place).closed:
        return "⚠️ It has been reported closed for good."
    return "⚠️ By the map's hours it will be shut then." if suitability.is_shut(context, pick, place) else None


def _days(context: ServerContext, pick: Pick) -> Panel:
    assert pick.due_at
    lines = day_tally(context, pick)
    names = " or ".join(name(context, option.place) for option in pick.live)
    return panel(
        "When shall we eat?",
        _heading(context, pick),
        f"-# {'At' if pick.own_list else 'On the ballot:'} {names}" if names else None,
        f"-# Press every day that you can make. Closes {format_dt(pick.due_at, 'R')}.",
        _treat(pick),
        entries=[Entry("\n".join(lines))] if lines else [],
    )


def _ballot(context: ServerContext, pick: Pick, reasons: Mapping[int, Reason | None]) -> Panel:
    assert pick.due_at
    due = format_dt(pick.due_at, "R")
    tally = COUNTS_HIDDEN if pick.counts_hidden else f"{len(pick.voters)} of {len(pick.going)} have voted"
    if pick.stage is Stage.GATHERING:
        title = "Who's eating?"
        state = f"Press **Join** to have your taste and limits counted. Voting opens {due}."
        state += f" Early votes count. {tally}." if pick.live else ""
    elif pick.live:
        title, state = "Where shall we eat?", f"Press every number that you like. {tally}. Closes {due}."
    else:
        title = "No place fits everyone"
        state = f"I looked across the whole area. Press **Suggest**, or move the time. This ends {due}."
    head = panel(
        title,
        _heading(context, pick),
        f"-# {state}",
        _treat(pick),
        "-# Too little fitted nearby, so I looked further out." if pick.widened else None,
        _off_the_list(context, pick),
        footer=credit(context.any_place(option.place) for option in pick.live),
    )
    button_rows = math.ceil(len(pick.live) / 5) + 1  # the menu below them may be off the screen
    room = (
        SCREEN_LINES - 2 * button_rows - phone_lines(roll_call(pick), title, head.body, f"-# {head.footer}")
    )
    near = pick.filters.near  # and never the middle of the homes, which is private
    texts = entries(
        context.catalog,
        [_item(context, pick, option, reasons.get(option.place)) for option in pick.live],
        at=pick.meal_at,
        origin=(near.latitude, near.longitude) if near else None,
        lines=room,
    )
    return replace(head, entries=[Entry(text) for text in texts])


def _treat(pick: Pick) -> str | None:
    is_ahead = pick.filters.min_price and pick.stage is not Stage.VOTING
    return "-# Budgets still hold. Lift yours under **More**, **My budget**." if is_ahead else None


def _item(context: ServerContext, pick: Pick, option: Option, reason: Reason | None) -> Item:
    votes = pick.shown_votes(option.place)
    return Item(
        context.any_place(option.place),
        why=reason_cards.words(context, reason),
        mark=f"👍 {votes}" if votes else "",
        warning="⚠️ Shut at that time" if suitability.is_shut(context, pick, option.place) else None,
        number=option.number,
    )


def _decided(context: ServerContext, pick: Pick, tips: Sequence[str]) -> Panel:
    assert pick.place
    place = context.any_place(pick.place)
    others = sorted((o.place for o in pick.live if o.place != place.id), key=pick.shown_votes, reverse=True)
    also = dotted(
        f"{name(context, other)}: {pick.shown_votes(other)}" for other in others if pick.shown_votes(other)
    )
    is_ahead = pick.stage is Stage.DECIDED
    sections = (
        [facts(context.catalog, place, pick.meal_at), *tips],
        [
            warning(context, pick, place.id) if is_ahead and not place.closed else None,
            booking_line(context, pick) if is_ahead else None,
            contact(place),
        ],
        [_how_it_won(pick, others), small(also), _off_the_list(context, pick)],
    )
    return panel(
        f"{'Closed for good' if place.closed else 'Locked in'}: {places.name(place)}",
        _heading(context, pick),
        entries=in_sections(*sections),
        footer=credit([place]),
    )


def _how_it_won(pick: Pick, others: list[int]) -> str | None:
    assert pick.place
    if votes := pick.shown_votes(pick.place):
        tied = f"\n-# {TIE_BREAK}" if others and pick.shown_votes(others[0]) == votes else ""
        return f"It won with {counted(votes, 'vote')}.{tied}"
    if len(pick.options) == 1 and pick.own_list:
        return None
    if all(option.votes is None for option in pick.options):
        return f"-# {COUNTS_HIDDEN}." if pick.counts_hidden else None
    if any(option.votes for option in pick.options):
        return "It has no vote. Those that were cast went to places that are off the list."
    return "Nobody voted, so it is the first on the list."


def _off_the_list(context: ServerContext, pick: Pick) -> str | None:
    def why(option: Option) -> str:
        unlisted = option.status is Status.CLOSED and not context.any_place(option.place).closed
        return " (no longer listed here)" if unlisted else _OFF_THE_LIST[option.status]

    gone = [
        f"~~{name(context, option.place)}~~{why(option)}"
        for option in pick.having(*_OFF_THE_LIST)
        if option.place != pick.place
    ]
    return f"-# Off the list: {', '.join(gone[-3:])}" if gone else None


def _heading(context: ServerContext, pick: Pick) -> str:
    """Say when the meal is and what was asked for, and set apart any limit that the list does not keep."""
    unmet, asked = suitability.unmet(context, pick), parts(context.catalog, pick.filters)
    heading = dotted([f"**{when(context, pick)}**", reading(context.catalog, pick.filters.without(*unmet))])
    if not unmet:
        return heading
    return f"{heading}\n-# Asked for, but may not hold here: {dotted(escape(asked[part]) for part in unmet)}"
