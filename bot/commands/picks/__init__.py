"""`pick` and `suggest`, with all of a pick's actions, cards and messages.

`starting` and `verbs` read a line. `days`, `voting`, `inviting`, `booking`, `managing` and `repeating` are
the actions. `cards` has the words and `buttons` the buttons. `messages` and `private_ballots` keep Discord
in step with the store.
"""

from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot.commands.picks import buttons, starting
from bot.commands.picks.messages import PickMessages
from bot.commands.picks.private_ballots import PrivateBallots
from bot.commands.place_lookup import complete_cuisine, complete_place
from bot.framework.client import Client
from bot.framework.options import given
from bot.framework.replies import CommandContext, Commands, answer
from core.language.schedules import find_schedule
from core.picks import deadlines


@commands.hybrid_command(
    usage="[@people] [when] [a request, or <place> or <place>] | move <time> | every <day and time> | history"
)
@commands.guild_only()
@app_commands.describe(
    people="Mention who is going, or leave out and let people join. A request can follow",
    when="Such as tonight or friday 19:30. Several days, such as next week, are put to the vote",
    cuisine="Only this cuisine, or a request such as: cheap thai or indian",
    price="At most this: 1 to 4, or $ to $$$$",
    within="How far to go, such as 2km",
    near="A district, street, station or restaurant",
    places="Your own ballot, such as: Bæst or Mother. One place alone is where you are going",
    every="Repeat it, such as: friday lunch",
    move="Give the pick that is under way a new time, such as 8pm",
    show="Past outings, or the picks that repeat",
)
@app_commands.autocomplete(cuisine=complete_cuisine)
async def pick(
    ctx: CommandContext,
    *,
    people: str = "",
    when: str | None = None,
    cuisine: str | None = None,
    price: str | None = None,
    within: str | None = None,
    near: str | None = None,
    places: str | None = None,
    every: str | None = None,
    move: str | None = None,
    show: Literal["history", "repeats"] | None = None,
) -> None:
    """Settle where a group eats: a fair shortlist or your own, then a vote."""
    options = given(when=when, cuisine=cuisine, price=price, within=within, near=near, places=places)
    if every:
        people = f"{every} {people}" if find_schedule(every) else f"every {every} {people}"
    line = show or (move and f"move {move}") or people
    await answer(ctx, starting.start(line, options), private=True, slow=True)


@commands.hybrid_command(usage="<place>")
@commands.guild_only()
@app_commands.describe(place="The place's name, or a map link")
@app_commands.autocomplete(place=complete_place)
async def suggest(ctx: CommandContext, *, place: str) -> None:
    """Put a place on the ballot of the pick that is under way."""
    await answer(ctx, starting.suggest_here(place), private=True)


async def set_up(bot: Client) -> None:
    """Have the bot keep picks' messages up to date, and meet their deadlines."""
    ballots = PrivateBallots(bot.app, buttons.ballot_card)
    messages = PickMessages(bot, buttons.own_card, buttons.news_card, ballots)
    await bot.add_cog(messages)
    bot.scheduler.jobs.append(messages.run_due)
    bot.scheduler.chores.append(deadlines.recover_from_wrong_clock)


COMMANDS: Commands = [pick, suggest]
