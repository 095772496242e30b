"""`recommend` and `crave`. Their words are a new request, or a follow-up on the last list."""

from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot.commands.lists import show, show_craving
from bot.commands.place_lookup import complete_cuisine
from bot.commands.talk.understanding import follow_up_or_list
from bot.framework.options import given
from bot.framework.replies import CommandContext, Commands, answer

_FILTERS = {
    "price": "At most this: 1 to 4, or $ to $$$$",
    "within": "How far from home or from what you are near, such as 2km",
    "open": "Open at this time, such as now or friday 19:30",
    "near": "A district, street, station or restaurant, or home",
}


@commands.hybrid_command(usage="[what you are after] [by:gems|text]")
@app_commands.describe(
    words="In your own words, such as cheap thai near the station tonight",
    cuisine="Only this cuisine",
    by="gems: high forecasts that few have tried. text: from your notes alone",
    **_FILTERS,
)
@app_commands.autocomplete(cuisine=complete_cuisine)
async def recommend(
    ctx: CommandContext,
    *,
    words: str = "",
    cuisine: str | None = None,
    price: str | None = None,
    within: str | None = None,
    open: str | None = None,
    by: Literal["taste", "gems", "text"] | None = None,
    near: str | None = None,
) -> None:
    """Five places for you that you have not rated."""
    options = given(cuisine=cuisine, price=price, within=within, when=open, by=by, near=near)
    await answer(
        ctx, follow_up_or_list(words) if words and not options else show(words, 0, options), private=True
    )


@commands.hybrid_command(usage="<what you feel like>")
@app_commands.describe(words="What you feel like, such as spicy noodles and a quiet patio", **_FILTERS)
async def crave(
    ctx: CommandContext,
    *,
    words: str,
    price: str | None = None,
    within: str | None = None,
    open: str | None = None,
    near: str | None = None,
) -> None:
    """The places that best fit what you feel like, old favourites among them."""
    options = given(price=price, within=within, when=open, near=near)
    await answer(
        ctx, show_craving(words, 0, options) if options else follow_up_or_list(words, True), private=True
    )


COMMANDS: Commands = [recommend, crave]
