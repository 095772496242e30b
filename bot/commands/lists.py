"""`recommend`, `crave`, and a question that mentions the bot."""

from collections.abc import Callable
from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot.cards import forecasts, lists, requests
from bot.commands.place_lookup import complete_cuisine, require_places
from bot.commands.wants import open_button
from bot.framework.actions import Request, action
from bot.framework.card import ActionCall, Button, Card
from bot.framework.options import Options, given
from bot.framework.paging import page_of
from bot.framework.replies import CommandContext, Commands, answer
from bot.framework.text import clip, dotted, escape, listed
from core.filters import Filters, Part
from core.language.filters import read_order
from core.ranking.limits import Limits
from core.services import preferences, recommendations
from core.services.privacy import Private
from core.services.recommendations import Order
from core.services.requests import read_request

PAGE, MAX_PAGES = 5, 10

Dropped = tuple[Part, ...]
"""The parts of a request that the member has let go of."""

_TITLES = {
    Order.TASTE: "Where to eat next",
    Order.GEMS: "Hidden gems",
    Order.TEXT: "From your own words",
    Order.CRAVING: "For your craving",
}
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
    await answer(ctx, show(words, 0, options), private=True)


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
    await answer(ctx, show_craving(words, 0, options), private=True)


COMMANDS: Commands = [recommend, crave]


@action("lists.show", draws_on=Private.LIST)
async def show(
    request: Request, line: str, page: int, options: Options = None, dropped: Dropped = ()
) -> Card | None:
    filters = dict(options or {})
    words, order = read_order(line, filters.pop("by", None))
    if order == Order.TEXT:
        return await request.run(show_by_text(words, page, filters, dropped))
    return await _list(
        request, Order(order), words, filters, page, dropped, lambda n, gone: show(line, n, options, gone)
    )


@action("lists.show_by_text", draws_on=Private.LIST | Private.NOTES)
async def show_by_text(request: Request, line: str, page: int, options: Options, dropped: Dropped) -> Card:
    return await _list(
        request,
        Order.TEXT,
        line,
        options,
        page,
        dropped,
        lambda n, gone: show_by_text(line, n, options, gone),
    )


@action("lists.show_craving", draws_on=Private.LIST)
async def show_craving(
    request: Request, line: str, page: int, options: Options = None, dropped: Dropped = ()
) -> Card:
    return await _list(
        request,
        Order.CRAVING,
        line,
        options,
        page,
        dropped,
        lambda n, gone: show_craving(line, n, options, gone),
    )


async def _list(
    request: Request,
    order: Order,
    line: str,
    options: Options,
    page: int,
    dropped: Dropped,
    again: Callable[[int, Dropped], ActionCall],
) -> Card:
    require_places(request)
    context = request.context
    filters = (await read_request(context, line, options)).without(*dropped)
    if order is Order.CRAVING and filters.not_understood and not filters.parts:
        return Card(
            "I could make nothing of that. Try a dish, a cuisine, a taste or a mood.\n"
            f"-# {requests.reading(context.catalog, filters)}",
            rows=[[Button("Show my usual list", show("", 0))]],
        )
    # One more than is shown, to learn whether there is another page.
    count = min((page + 1) * PAGE + 1, MAX_PAGES * PAGE)
    found, matches = await recommendations.recommend(context, request.member, filters, order, count)
    if not found:
        with_rated = show_craving(line, 0, options, dropped)
        return await _nothing_fits(
            request, filters, order, lambda *gone: again(0, dropped + gone), with_rated
        )
    limits, missing = matches.limits, matches.craving.missing
    # Five distances from home would tell a channel where that is.
    origin = limits.origin if request.private or filters.near else None
    page = min(page, (len(found) - 1) // PAGE)
    shown, buttons = page_of(found, page, PAGE, lambda page: again(page, dropped))
    notes = [f"I know of no place here for {escape(listed(missing, 4))}." if missing else None]
    if not limits.origin:
        notes.append(_no_home(request, filters))
        filters = filters.without(Part.WHERE)
    whys, shared_why = forecasts.reasons(shown, order, context.any_place)
    panel = lists.numbered(
        context.catalog,
        _TITLES[order],
        [
            requests.reading(context.catalog, filters),
            shared_why,
            await _key(request, limits, bool(origin and not filters.near)),
            *notes,
        ],
        [lists.Item(one.place, one.stars, one.rough, why) for one, why in zip(shown, whys, strict=True)],
        open_button,
        first=page * PAGE + 1,
        at=filters.at or request.now,
        origin=origin,
        diets=limits.diets,
    )
    return Card(panel=panel, rows=[[*buttons, *request.share_buttons(again(page, dropped))]])


async def _key(request: Request, limits: Limits, from_home: bool) -> str:
    """How to read the entries."""
    allergies = request.private and (await preferences.of(request.context, request.member)).allergies
    everywhere = not request.context.catalog.single_area and not limits.origin
    return dotted(
        [
            f"★ is {escape(request.name, 30)}'s forecast",
            "press a number to open",
            "distances are from home" if from_home else None,
            f"ask about {escape(allergies)}" if allergies else None,
            f"these are from every city that I know, until an admin runs `{request.prefix}setup`"
            if everywhere
            else None,
        ]
    )


def _no_home(request: Request, filters: Filters) -> str | None:
    if not (filters.near_home or filters.within_km):
        return None
    effect = "I measured from the centre" if filters.within_km else "these may be anywhere"
    return f"I do not know where you live, so {effect}. Set it with `/prefs home:`."


async def _nothing_fits(
    request: Request,
    filters: Filters,
    order: Order,
    without: Callable[..., ActionCall],
    with_rated: ActionCall,
) -> Card:
    catalog = request.context.catalog
    found = await recommendations.obstacles(request.context, request.member, filters, order)
    said = requests.parts(catalog, filters)
    buttons = [Button(f"Without “{clip(said[part], 40)}”", without(part)) for part in found.parts[::-1][:4]]
    advice = "Let go of one part, and something does." if buttons else None
    if found.rated:
        buttons.insert(0, Button("Show places I have rated", with_rated))
        advice = "You have rated every place that does."
    if not buttons and filters.parts:
        buttons = [Button("Show anything", without(*filters.parts))]
    own = "Your own limits rule some out: see `/prefs` and `/never`." if found.own_limits else None
    reading = requests.reading(catalog, filters)
    text = " ".join(filter(None, ["No place fits.", advice, own]))
    return Card(f"{text}\n-# {reading}" if reading else text, rows=[[button] for button in buttons])
