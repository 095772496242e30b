"""A member's private ballot."""

from dataclasses import replace

from bot.cards.lists import Item, entries
from bot.commands.picks.cards.status import name
from bot.framework.card import Entry, Panel, panel
from bot.framework.text import escape, listed, unbroken
from core.picks.ballots import Ballot
from core.picks.state import Option, Stage
from core.services.app import ServerContext

CLOSED = panel("Your ballot", "-# This pick is over, or you have left it.")


def warnings(context: ServerContext, ballot: Ballot) -> str:
    """Say what the member should know before they vote or go, if anything."""
    misfits = [
        f"**{name(context, option.place)}** ({', '.join(ballot.broken[option.place])})"
        for option in ballot.options
        if option.place in ballot.broken
    ]
    lines = []
    if misfits:
        remedy = " You have one **Veto**." if ballot.pick.stage is Stage.VOTING else ""
        lines.append(f"⚠️ These break your limits: {listed(misfits, 8)}. Nobody else is told.{remedy}")
    if ballot.can_lift:
        lines.append(
            "⚠️ This outing is above your budget, which holds unless you lift it. Nobody else is told."
        )
    if ballot.unlikely:
        names = listed([f"**{name(context, place)}**" for place in ballot.unlikely], 8)
        lines.append(f"⚠️ Probably little for your diet at {names}. Nobody else is told.")
    if ballot.preferences.allergies and ballot.options:
        lines.append(
            f"⚠️ No listing tells of allergens. Ask about: {escape(ballot.preferences.allergies, 200)}"
        )
    return "\n".join(lines)


def summary(context: ServerContext, ballot: Ballot) -> Panel:
    backed = listed([name(context, option.place) for option in ballot.approved], 8)
    lines = [f"You back {backed}." if backed else "You back no place."]
    if ballot.pick.stage is Stage.DECIDED:
        lines.append("The vote is over.")
    else:
        lines.append("Press a number to change that." if ballot.options else "No place is on the list yet.")
    items = [_item(context, ballot, option) for option in ballot.options]
    texts = entries(context.catalog, items, at=ballot.pick.meal_at, diets=ballot.preferences.diets)
    return panel("Your ballot", f"-# {' '.join(lines)}", entries=list(map(Entry, texts)))


def _item(context: ServerContext, ballot: Ballot, option: Option) -> Item:
    own = ballot.ratings.get(option.place)
    item = Item(
        context.any_place(option.place), mark="✅" * (option in ballot.approved), number=option.number
    )
    if own:
        return replace(item, why=f"You gave it {unbroken(f'{own:g} ★')}")
    return replace(item, stars=ballot.forecasts[option.place], rough=ballot.rough[option.place])
