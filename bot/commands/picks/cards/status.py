"""A pick's own card at each stage. It is public: it has counts, and nobody's forecast, limit or veto."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from textwrap import wrap

from discord.utils import format_dt

from bot.cards.places import contact, credit, facts
from bot.cards.requests import parts, reading
from bot.commands.picks.cards import reasons as reason_cards
from bot.framework.card import Entry, Panel, panel
from bot.framework.text import counted, day_and_time, dotted, escape, mentions
from core.picks import suitability
from core.picks.reasons import Reason
from core.picks.state import Option, Pick, Stage, Standing, Status
from core.services.app import ServerContext

NAMES_SHOWN = 12  # of those going, and of those invited
SCREEN_LINES = 32  # that fit 750 pixels. A row of buttons takes two
COUNTS_HIDDEN = "Counts are hidden, so that nobody can tell the votes of someone who left"
TIE_BREAK = "A tie goes to the place whose backers have lost out most lately, then to the group's best fit."

_MARKUP = re.compile(r"<@\d+>|<t:\d+:R>|[*~\\]")
_SHOWN_AS = {"<@": 6, "<t": 11}  # characters, for a usual name and for "in 14 hours"
_OFF_THE_LIST = {
    Status.STRUCK: "",
    Status.CLOSED: " (closed for good)",
    Status.SHUT: " (shut then)",
    Status.MERGED: " (a duplicate; its votes moved)",
}


def roll_call(pick: Pick) -> str:
    invited = pick.who(Standing.INVITED) if pick.due_at else []
    going = (
        f"**Going:** {mentions(pick.going, NAMES_SHOWN) or 'nobody yet'}" if pick.going or pick.due_at else ""
    )
    return going + (f"\n**Invited:** {mentions(invited, NAMES_SHOWN)}" if invited else "")


def summary(context: ServerContext, pick: Pick, reasons: Mapping[int, Reason]) -> Panel:
    match pick.stage:
        case Stage.GATHERING | Stage.VOTING:
            return _ballot(context, pick, reasons)
        case Stage.DECIDED | Stage.EATEN:
            return _decided(context, pick)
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
    return day_and_time(pick.meal_at.astimezone(context.catalog.zone))


def name(context: ServerContext, place: int) -> str:
    return escape(context.any_place(place).name, 40)


def warning(context: ServerContext, pick: Pick, place: int) -> str | None:
    if context.any_place(place).closed:
        return "⚠️ It has been reported closed for good."
    return "⚠️ By the map's hours it will be shut then." if suitability.is_shut(context, pick, place) else None


def _ballot(context: ServerContext, pick: Pick, reasons: Mapping[int, Reason]) -> Panel:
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
        "-# Too little fitted nearby, so I looked further out." if pick.widened else None,
        _off_the_list(context, pick),
        footer=credit(context.any_place(option.place) for option in pick.live),
    )
    button_rows = math.ceil(len(pick.live) / 5) + 3
    room = (
        SCREEN_LINES - 2 * button_rows - phone_lines(roll_call(pick), title, head.body, f"-# {head.footer}")
    )
    wordings = zip(
        *(_wordings(context, pick, option, reasons[option.place]) for option in pick.live), strict=True
    )
    texts: Sequence[str] = ()
    for texts in wordings:
        if phone_lines(*texts) <= room:
            break
    return replace(head, entries=[Entry(text) for text in texts])


def _wordings(context: ServerContext, pick: Pick, option: Option, reason: Reason) -> list[str]:
    """Word an entry, from its fullest form to its shortest. My votes always has the facts."""
    votes = pick.shown_votes(option.place)
    head = f"**{option.number}. {name(context, option.place)}**" + (f"  👍 {votes}" if votes else "")
    shut = "⚠️ Shut at that time" if suitability.is_shut(context, pick, option.place) else ""
    near = pick.filters.near  # and never the middle of the homes, which is private
    origin = (near.latitude, near.longitude) if near else None
    what = facts(context.catalog, context.any_place(option.place), pick.meal_at, origin=origin)
    why = shut or reason_cards.words(context, reason)
    forms = [what, why], [dotted([why, what])], [why], [shut]
    return ["\n".join([head, *(f"-# {line}" for line in lines if line)]) for lines in forms]


def phone_lines(*texts: str) -> int:
    """About how many lines these take on a screen 390 pixels wide."""
    lines = _MARKUP.sub(lambda found: "x" * _SHOWN_AS.get(found[0][:2], 0), "\n".join(texts)).splitlines()
    return sum(len(wrap(line.removeprefix("-# "), 38 if line.startswith("-# ") else 31)) for line in lines)


def _decided(context: ServerContext, pick: Pick) -> Panel:
    assert pick.place
    place = context.any_place(pick.place)
    others = sorted((o.place for o in pick.live if o.place != place.id), key=pick.shown_votes, reverse=True)
    also = dotted(
        f"{name(context, other)}: {pick.shown_votes(other)}" for other in others if pick.shown_votes(other)
    )
    return panel(
        f"{'Closed for good' if place.closed else 'Locked in'}: {escape(place.name)}",
        _heading(context, pick),
        facts(context.catalog, place, pick.meal_at) or None,
        contact(place) or None,
        warning(context, pick, place.id) if pick.stage is Stage.DECIDED and not place.closed else None,
        _how_it_won(pick, others),
        f"-# {also}" if also else None,
        _off_the_list(context, pick),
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
