"""A pick's messages, with their buttons."""

from discord import ButtonStyle

from bot.cards.places import maps_url
from bot.commands.picks import managing, repeating, voting
from bot.commands.picks.cards import ballot as ballot_cards
from bot.commands.picks.cards import news as news_cards
from bot.commands.picks.cards import status
from bot.commands.stars import star_buttons
from bot.framework.card import Button, Card, Link
from bot.framework.layout import ROW
from core.picks import ballots, reasons, suitability
from core.picks.calendar_file import calendar_file
from core.picks.state import UNDECIDED, News, Pick, Stage
from core.services.app import ServerContext


async def own_card(context: ServerContext, pick: Pick) -> Card:
    """Draw the pick's card. It notifies nobody, since Discord shows no text for a ping in such a message."""
    why = await reasons.of(context, pick) if pick.stage in UNDECIDED else {}
    return Card(status.roll_call(pick), status.summary(context, pick, why), _buttons(pick))


def news_card(context: ServerContext, pick: Pick, news: News) -> Card | None:
    if (people := news_cards.audience(pick, news)) is None:
        return None
    card_url = status.url(pick)
    rows: list[list[Button | Link]] = []
    files = []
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
        rows = [[Link("Map", maps_url(place)), Link("Open the card", card_url), *again]]
        if news in (News.DECIDED, News.MOVED):
            files = [("meal.ics", calendar_file(pick, place, maps_url(place), context.app.now()))]
    elif pick.due_at:
        rows = [[Link("Open the ballot" if pick.live else "Open the card", card_url)]]
    return Card(news_cards.words(context, pick, news, people), rows=rows, files=files, pings=people)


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
    rows = [buttons[:ROW], buttons[ROW:], strike]
    return Card(ballot_cards.warnings(context, ballot), ballot_cards.summary(context, ballot), rows)


def _buttons(pick: Pick) -> list[list[Button]]:
    votes = [Button(f"{o.number}.", voting.approve(pick.id, o.place), ButtonStyle.primary) for o in pick.live]
    join, leave = (
        Button("Join", voting.join(pick.id), ButtonStyle.success),
        Button("Leave", voting.leave(pick.id)),
    )
    mine = Button("My votes", voting.my_votes(pick.id))
    suggest = Button("Suggest", voting.ask_suggestion(pick.id), ephemeral=True)
    call_off, onward = (
        Button("Call off", managing.confirm_call_off(pick.id)),
        managing.end_stage(pick.id, pick.stage),
    )
    match pick.stage:
        case Stage.GATHERING:
            start = Button("Start the vote", onward, ButtonStyle.primary)
            return [
                votes[:ROW],
                votes[ROW:],
                [join, leave, suggest],
                [start, call_off, *([mine] if votes else [])],
            ]
        case Stage.VOTING:
            steer = [mine, suggest, Button("New list", voting.new_list(pick.id))]
            veto = Button("Veto", voting.offer_veto(pick.id))
            return [
                votes[:ROW],
                votes[ROW:],
                steer,
                [join, leave, veto],
                [Button("Close the vote", onward), call_off],
            ]
        case Stage.DECIDED:
            return [[join, leave, mine], [_choose_again(pick), call_off]]
    return []


def _choose_again(pick: Pick) -> Button:
    return Button("Choose again", managing.choose_again(pick.id))
