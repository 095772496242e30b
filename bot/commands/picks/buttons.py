"""A pick's messages, with their buttons."""

from dataclasses import replace

from discord import ButtonStyle

from bot.cards.places import maps_url
from bot.cards.visits import tip_line
from bot.commands.maps import map_button
from bot.commands.picks import booking, budgets, days, managing, repeating, voting
from bot.commands.picks.cards import ballot as ballot_cards
from bot.commands.picks.cards import news as news_cards
from bot.commands.picks.cards import status
from bot.commands.stars import star_buttons
from bot.framework.card import Button, ButtonMenu, Card, Link, Row, in_rows
from bot.framework.layout import ROW
from core.picks import ballots, reasons, suitability
from core.picks.days import still_open
from core.picks.state import UNDECIDED, News, Notice, Pick, Stage
from core.services import tips
from core.services.app import ServerContext

DAYS_A_ROW = 4
TIPS_SHOWN = 2


async def own_card(context: ServerContext, pick: Pick) -> Card:
    """Draw the pick's card. It notifies nobody, since Discord shows no text for a ping in such a message."""
    why = await reasons.of(context, pick) if pick.stage in UNDECIDED else {}
    return Card(
        status.roll_call(pick),
        status.summary(context, pick, why, await _tips(context, pick)),
        _buttons(context, pick),
    )


async def news_card(context: ServerContext, pick: Pick, notice: Notice) -> Card | None:
    news = notice.news
    if (people := news_cards.audience(context, pick, news)) is None:
        return None
    card_url = status.url(pick)
    rows: list[list[Button | Link]] = []
    if news is News.RATE:
        rows = [
            [*star_buttons(lambda stars: voting.rate(pick.id, stars))],
            [Button("I didn't go", voting.leave(pick.id))],
        ]
    elif news is News.PAUSED:
        rows = [[*repeating.paused_buttons(pick.repeat)]] if pick.repeat else []
    elif pick.place and pick.due_at:
        place = context.any_place(pick.place)
        again = [_choose_again(pick)] if suitability.winner_in_doubt(context, pick) else []
        booked = [_booked(pick)] if status.booking_line(context, pick) and not pick.is_booked else []
        calendar = [_calendar(pick)] if news in (News.DECIDED, News.MOVED) else []
        rows = [[*booked, *again, Link("Map", maps_url(place)), *calendar, Link("Open the card", card_url)]]
    elif pick.due_at:
        rows = [
            [
                Link(
                    "Open the ballot" if pick.stage is Stage.VOTING and pick.live else "Open the card",
                    card_url,
                )
            ]
        ]
    advice = await _tips(context, pick) if news is News.DECIDED else []
    return Card(
        "\n".join([news_cards.words(context, pick, notice, people), *advice]),
        rows=rows,
        pings=people,
    )


async def ballot_card(context: ServerContext, pick: Pick, member: int) -> Card:
    """Draw a member's private ballot, whose text is its warnings alone."""
    if (ballot := await ballots.of(context, pick, member)) is None:
        return Card(panel=ballot_cards.CLOSED)
    buttons = [
        Button(
            f"{option.number}.{' ✓' * (option in ballot.approved)}",
            voting.approve(pick.id, option.place, option not in ballot.approved),
            ButtonStyle.success if option in ballot.approved else ButtonStyle.secondary,
        )
        for option in ballot.options
        if ballot.pick.stage in UNDECIDED
    ]
    strike = [Button("Take them off", voting.apply_limits(pick.id))] if ballot.can_strike else []
    lift = [Button(budgets.LIFT, budgets.lift_budget(pick.id, True))] if ballot.can_lift else []
    rows = [buttons[:ROW], buttons[ROW:], strike + lift]
    return Card(ballot_cards.warnings(context, ballot), ballot_cards.summary(context, ballot), rows)


async def _tips(context: ServerContext, pick: Pick) -> list[str]:
    """Word the tips on the winner that the whole server may see."""
    if pick.stage is not Stage.DECIDED or not pick.place:
        return []
    found = await tips.seen_by(context, pick.going, private=False, places=[pick.place])
    return [tip_line(tip) for tip in found.get(pick.place, [])[:TIPS_SHOWN]]


def _buttons(context: ServerContext, pick: Pick) -> list[Row]:
    """Return the stage's votes, the few buttons that most people need, and a menu of the rest."""
    votes = [Button(f"{o.number}.", voting.approve(pick.id, o.place), ButtonStyle.primary) for o in pick.live]
    join = Button("Join", voting.join(pick.id), ButtonStyle.success)
    leave = Button("Leave", voting.leave(pick.id))
    mine = Button("My votes", voting.my_votes(pick.id))
    suggest = Button("Suggest", voting.ask_suggestion(pick.id), ephemeral=True)
    onward = Button(
        "Close the vote" if pick.stage is Stage.VOTING else "Start the vote",
        managing.end_stage(pick.id, pick.stage),
    )
    budget = Button("My budget", budgets.my_budget(pick.id), ephemeral=True)
    on_map = [map_button({option.number: option.place for option in pick.live})] if pick.live else []
    match pick.stage:
        case Stage.SCHEDULING:
            labels = status.day_labels(context, pick, short=True)
            marks = [
                Button(labels[day], days.toggle_day(pick.id, day), ButtonStyle.primary)
                for day in still_open(pick, context.app.now())
            ]
            answers = [
                replace(join, label="Join any day"),
                Button("Can't make it", days.mark_days(pick.id, []), ephemeral=True),
            ]
            rows, rest = [*in_rows(marks, DAYS_A_ROW), answers], [suggest, budget, onward]
        case Stage.GATHERING:
            rows = [*in_rows(votes, ROW), [join, suggest, onward]]
            rest = [*([mine] if votes else []), *on_map, budget, leave]
        case Stage.VOTING:
            veto, new_list = (
                Button("Veto", voting.offer_veto(pick.id)),
                Button("New list", voting.new_list(pick.id)),
            )
            rows = [*in_rows(votes, ROW), [join, mine, veto, *on_map] if votes else [join, suggest]]
            rest = [*([suggest] if votes else [mine]), new_list, budget, leave, onward]
        case Stage.DECIDED:
            rows = [[join, leave] if pick.is_booked else [_booked(pick), join, leave]]
            unbook = [Button("Not booked after all", booking.unbook(pick.id))] if pick.is_booked else []
            rest = [_calendar(pick), mine, *unbook, _choose_again(pick)]
        case _:
            return []
    return [*rows, ButtonMenu("More", [*rest, Button("Call off", managing.confirm_call_off(pick.id))])]


def _booked(pick: Pick) -> Button:
    assert pick.place
    return Button("I've booked", booking.book(pick.id, pick.place), ButtonStyle.primary)


def _calendar(pick: Pick) -> Button:
    return Button("Add to calendar", booking.calendar(pick.id), only_shows=True)


def _choose_again(pick: Pick) -> Button:
    return Button("Choose again", managing.choose_again(pick.id))
