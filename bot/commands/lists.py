"""A member's list of places: its pages, and the buttons that change its request."""

from dataclasses import replace

from bot.cards import forecasts, lists, requests
from bot.commands.maps import map_button
from bot.commands.place_lookup import open_button, require_places
from bot.commands.preferences import HOME_FORM, change, save
from bot.framework.actions import Request, action
from bot.framework.card import ActionCall, Button, Card
from bot.framework.options import Options
from bot.framework.paging import page_of
from bot.framework.text import clip, dotted, escape, listed
from core.filters import Filters, Part
from core.language.filters import read_order
from core.ranking.limits import Limits
from core.services import conversations, follow_ups, mentions, preferences, recommendations
from core.services.conversations import NumberedList, Search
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


@action("lists.show", draws_on=Private.LIST)
async def show(
    request: Request, line: str, page: int, options: Options = None, dropped: Dropped = ()
) -> Card | None:
    keys = dict(options or {})
    words, order = read_order(line, keys.pop("by", None))
    return await _read(request, Order(order), words, page, keys, dropped)


@action("lists.show_by_text", draws_on=Private.LIST | Private.NOTES)
async def show_by_text(
    request: Request, line: str, page: int, options: Options, dropped: Dropped
) -> Card | None:
    return await _read(request, Order.TEXT, line, page, options, dropped)


@action("lists.show_craving", draws_on=Private.LIST)
async def show_craving(
    request: Request, line: str, page: int, options: Options = None, dropped: Dropped = ()
) -> Card | None:
    return await _read(request, Order.CRAVING, line, page, options, dropped)


@action("lists.browse", secret=True, draws_on=Private.LIST)
async def browse(request: Request, search: Search) -> Card | None:
    """Show a page of a request that has been read."""
    if search.order is Order.TEXT:
        return await request.run(browse_by_text(search))
    return await _list(request, search)


@action("lists.browse_by_text", secret=True, draws_on=Private.LIST | Private.NOTES)
async def browse_by_text(request: Request, search: Search) -> Card:
    return await _list(request, search)


@action("lists.cheaper", secret=True)
async def cheaper(request: Request, search: Search, shown: list[int]) -> Card | None:
    filters = follow_ups.cheaper(search.filters, list(map(request.context.any_place, shown)))
    card = await request.run(browse(Search(search.order, filters)))
    found = request.effects.listed.places.values() if request.effects.listed else ()
    own, band = (
        await preferences.of(request.context, request.member),
        f"up to {'$' * (filters.max_price or 1)}",
    )
    if card and found and not own.budget:
        always = Button(f"Always {band}", save(replace(own, budget=filters.max_price), band), ephemeral=True)
        card = replace(card, rows=[*card.rows, [always]])
    if card and search.filters.max_price == 1:
        return replace(card, text=f"These are in the cheapest band already.\n{card.text}".strip())
    if card and found and set(found) <= set(shown):
        return replace(card, text=f"I know of no lower prices than at these.\n{card.text}".strip())
    return card


@action("lists.closer", secret=True, draws_on=Private.LIST)
async def closer(request: Request, search: Search, shown: list[int]) -> Card | None:
    context = request.context
    filters = await follow_ups.closer(
        context, request.member, search.filters, list(map(context.any_place, shown))
    )
    return await request.run(browse(Search(search.order, filters)))


@action("lists.set_home", private=True, form=HOME_FORM)
async def set_home(request: Request) -> Card | None:
    """Save the home that their last list lacked, and show that list again."""
    asked = await request.run(change("", {"home": request.typed}))
    last = await conversations.last_list(request.context, request.member, request.channel.id)
    if request.effects.changed and last and last.value.search:
        return await request.run(browse(last.value.search))
    return asked


OF_SEARCH = {browse.name, cheaper.name, closer.name}
"""The actions whose first argument is the request of the card that has their button."""


async def _read(
    request: Request, order: Order, line: str, page: int, options: Options, dropped: Dropped
) -> Card | None:
    require_places(request)
    filters = (await read_request(request.context, line, options)).without(*dropped)
    if order is Order.CRAVING and filters.not_understood and not filters.parts:
        return Card(
            "I could make nothing of that. Try a dish, a cuisine, a taste or a mood.\n"
            f"-# {requests.reading(request.context.catalog, filters)}",
            rows=[[Button("Show my usual list", show("", 0))]],
        )
    return await request.run(browse(Search(order, filters, page)))


async def _list(request: Request, search: Search) -> Card:
    require_places(request)
    context, order, filters = request.context, search.order, search.filters
    left_out = await request.left_out()
    if order is Order.TEXT and Private.NOTES in left_out:
        order = Order.TASTE
    # One more than is shown, to learn whether there is another page.
    count = min((search.page + 1) * PAGE + 1, MAX_PAGES * PAGE)
    found, matches = await recommendations.recommend(context, request.member, filters, order, count)
    if not found:
        request.effects.listed = NumberedList({}, search=search)
        card = await _nothing_fits(request, replace(search, order=order))
        return replace(card, rows=[*card.rows, _in_private(search, left_out)])
    limits, missing = matches.limits, matches.craving.missing
    # Five distances from home would tell a channel where that is.
    origin = limits.origin if request.private or filters.near else None
    page = min(search.page, (len(found) - 1) // PAGE)
    shown, buttons = page_of(found, page, PAGE, lambda page: browse(replace(search, page=page)))
    numbers = {number: one.place.id for number, one in enumerate(found[: (page + 1) * PAGE], 1)}
    request.effects.listed = NumberedList(numbers, page * PAGE + 1, replace(search, page=page))
    buttons.insert(0, map_button(dict(list(numbers.items())[page * PAGE :])))
    if not page:  # a later page has Back, and a phone's row holds four
        places = [one.place.id for one in shown]
        buttons += [Button("Cheaper", cheaper(search, places))] if filters.max_price != 1 else []
        can_measure = limits.origin or (context.catalog.centre and context.catalog.single_area)
        buttons += [Button("Closer", closer(search, places))] if can_measure and len(shown) > 1 else []
    notes = [f"No listing here mentions {escape(listed(missing, 4))}." if missing else None]
    if order is not search.order:
        notes.append("Notes stay out of the channel, so this is your usual list.")
    lacks_home = not limits.origin and bool(filters.near_home or filters.within_km)
    if not limits.origin:
        notes.append(_no_home(filters, left_out) if lacks_home else None)
        filters = filters.without(Part.WHERE)
    whys, shared_why = forecasts.reasons(shown, order, context.any_place)
    items = [lists.Item(one.place, one.stars, one.rough, why) for one, why in zip(shown, whys, strict=True)]
    key = [
        f"★ is {escape(request.name, 30)}'s forecast" if lists.forecasts_differ(items) else None,
        "Distances are from home" if origin and not filters.near else None,
    ]
    panel = lists.numbered(
        context.catalog,
        _TITLES[order],
        [requests.reading(context.catalog, filters), shared_why, *notes, *await _cautions(request, limits)],
        items,
        open_button,
        first=page * PAGE + 1,
        at=filters.at or request.now,
        origin=origin,
        diets=limits.diets,
        key=dotted(key),
    )
    ended = "That is all that fits." if page < search.page else ""
    buttons += request.share_buttons(browse(replace(search, page=page))) or _in_private(search, left_out)
    asks_home = lacks_home and Private.HOME not in left_out
    return Card(ended, panel, [buttons, [Button("Set home", set_home(), ephemeral=True)] * asks_home])


def _in_private(search: Search, left_out: Private) -> list[Button]:
    """Offer the list again, to its owner alone, with what the channel's leaves out."""
    again, has_notes = browse(replace(search, page=0)), Private.NOTES in left_out
    if Private.HOME in left_out and not (search.filters.near or (has_notes and search.order is Order.TEXT)):
        return [Button("Near home", again, ephemeral=True)]
    if has_notes and (search.order is Order.TEXT or mentions.may_answer(search.filters)):
        return [Button("From my notes", again, ephemeral=True)]
    return []


async def _cautions(request: Request, limits: Limits) -> list[str | None]:
    allergies = request.private and (await preferences.of(request.context, request.member)).allergies
    everywhere = not request.context.catalog.single_area and not limits.origin
    return [
        f"⚠️ Ask about {escape(allergies)}" if allergies else None,
        f"These are from every city that I know, until an admin runs `{request.prefix}setup`."
        if everywhere
        else None,
    ]


def _no_home(filters: Filters, left_out: Private) -> str:
    effect = "I measured from the centre" if filters.within_km else "these may be anywhere"
    if Private.HOME in left_out:
        return f"Your home stays out of the channel, so {effect}. Press **Near home**."
    return f"I do not know where you live, so {effect}."


async def _nothing_fits(request: Request, search: Search) -> Card:
    order, filters = search.order, search.filters

    def without(*parts: Part) -> ActionCall:
        return browse(Search(order, filters.without(*parts)))

    catalog = request.context.catalog
    found = await recommendations.obstacles(request.context, request.member, filters, order)
    said = requests.parts(catalog, filters)
    buttons = [Button(f"Without “{clip(said[part], 40)}”", without(part)) for part in found.parts[::-1][:4]]
    advice = "Let go of one part, and something does." if buttons else None
    if found.rated:
        buttons.insert(0, Button("Show places I have rated", browse(Search(Order.CRAVING, filters))))
        advice = "You have rated every place that does."
    if not buttons and filters.parts:
        buttons = [Button("Show anything", without(*filters.parts))]
    own = "Your own limits rule some out: see `/prefs` and `/never`." if found.own_limits else None
    reading = requests.reading(catalog, filters)
    text = " ".join(filter(None, ["No place fits.", advice, own]))
    return Card(f"{text}\n-# {reading}" if reading else text, rows=[[button] for button in buttons])
