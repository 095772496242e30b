"""What every command that names a place shares: autocomplete, and asking which place was meant."""

import asyncio
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from discord import ButtonStyle, app_commands
from discord.utils import snowflake_time

from bot.cards.places import labels, named
from bot.framework.actions import NotForChannel, Request, action, action_of, decode, encode, no_state
from bot.framework.card import ANYONE, ActionCall, Button, Card, in_rows
from bot.framework.confirming import Proposal, act_or_ask, ask, dismiss
from bot.framework.memory import run_privately
from bot.framework.replies import Interaction
from bot.framework.text import distance, escape
from core.errors import DinecastError
from core.language.links import read_link
from core.language.positions import read_position
from core.language.stars import MAX_NAME
from core.picks import organising
from core.picks.state import UNDECIDED, Pick
from core.places.area import distance_km
from core.places.confidence import Confidence
from core.places.map_links import URL, Description
from core.places.place import Details, Place
from core.places.search import Match
from core.places.server_catalog import ONE_AREA_KM, reference
from core.places.spelling import fold
from core.services import conversations, place_edits
from core.services.conversations import NumberedList, Recalled
from core.services.place_matching import Found, Outcome, match_link

MAX_BRANCHES, MAX_GUESSES = 10, 5
_FITS = {Outcome.SURE: Confidence.CERTAIN, Outcome.BRANCHES: Confidence.CERTAIN}
_NEW_PLACE = -1  # stands for the id of a place that is yet to be added


async def complete_place(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    if URL.search(typed):  # choosing a suggestion would replace the link
        return []
    catalog = await interaction.client.app.models.catalog(interaction.guild_id)
    places = await asyncio.to_thread(catalog.names.complete, typed[:MAX_NAME])
    return [
        app_commands.Choice(name=text, value=reference(place.id))
        for text, place in zip(labels(catalog, places), places, strict=True)
    ]


async def complete_cuisine(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    catalog = await interaction.client.app.models.catalog(interaction.guild_id)
    cuisines, start = catalog.places.cuisines, f" {fold(typed)}"
    fitting = [cuisine for cuisine in cuisines if len(cuisine) <= 50 and start in f" {fold(cuisine)}"]
    return [app_commands.Choice(name=cuisine, value=cuisine) for cuisine in fitting[:25]]


async def find(request: Request, name: str, among: Collection[int] | None = None) -> Match:
    """`name` may be a pasted map link."""
    if link := read_link(name):
        return _as_match(await match_link(request.context, link), among)
    return await asyncio.to_thread(request.context.catalog.find, name[:MAX_NAME], among)


async def listed_place(request: Request, name: str) -> Recalled[int] | None:
    """Return the entry of the member's last list that `name` means, unless a place is so named."""
    catalog = request.context.catalog
    if not (position := read_position(name)) or any(p.name == name for p in catalog.names.exact(name).places):
        return None
    if listed := await last_list(request):
        return Recalled(listed.value.place_at(position), listed.private, listed.at)
    if catalog.names.exact(name).places:
        return None
    raise DinecastError(
        f"I have shown you no list here lately, so {name} means nothing. Type the place's name."
    )


async def last_list(request: Request) -> Recalled[NumberedList] | None:
    """Return the numbered list that the member saw last in this channel, which may be a ballot."""
    context, channel = request.context, request.channel.id
    found = [await conversations.last_list(context, request.member, channel)]
    for pick in (
        await organising.in_reach(context, channel, request.member, *UNDECIDED) if context.server else []
    ):
        if pick.channel == channel and pick.live and pick.message:
            found.append(Recalled(ballot_of(pick), False, snowflake_time(pick.message)))
    return max(filter(None, found), key=lambda listed: listed.at, default=None)


def ballot_of(pick: Pick) -> NumberedList:
    return NumberedList({option.number: option.place for option in pick.live})


async def with_place(
    request: Request,
    name: str,
    then: Callable[[int], ActionCall],
    *,
    match: Match | None = None,
    sure: Confidence = Confidence.SURE,
    would: str = "",
    doubts: Sequence[str] = (),
    among: Collection[int] | None = None,
    missing: str | None = None,
    may_add: bool = True,
) -> Card | None:
    """Run `then` if `name` means one place at least as surely as `sure`, and otherwise ask.

    `would` says what `then` does, with {} for the place: "block {}". `doubts` are other reasons to ask first.
    `name` may be a number from their last list. It may be a pasted map link, whose place is then offered for
    adding if it is missing and `may_add`.
    With `among`, only those places are searched, closed or not. `missing` is the refusal if none is like it.
    """
    offer: list[Button] = []
    if listed := await listed_place(request, name):
        place = request.context.catalog.place(listed.value)
        if listed.private and not request.private:
            if doubts:
                raise NotForChannel(then(place.id))
            return await run_privately(request, then(place.id))
        return await _propose(request, place, then, would, doubts)
    if link := read_link(name):
        found, name = await match_link(request.context, link), link.name or "that link"
        match = _as_match(found, among)
        if may_add and not missing and among is None and not match.only(sure):
            offer = _offer_to_add(request, link, then)
            if found.outcome in (Outcome.MISSING, Outcome.OUTSIDE):
                return _not_here(request, link, found, then, offer)
    match = match or await find(request, name, among)
    if only := match.only(sure):
        return await _propose(request, only, then, would, doubts)
    require_places(request)
    if match.confidence <= Confidence.POSSIBLE and not (link or missing) and among is None:
        inside = await asyncio.to_thread(request.context.catalog.names.inside, name[:MAX_NAME])
        match = Match(
            Confidence.POSSIBLE, tuple(dict.fromkeys(match.places[:3] + inside.places + match.places))
        )
    if not match.places:
        raise DinecastError(
            missing
            or f'I know no place here like "{name[:80]}". You can add it with {request.prefix}place add.'
        )

    closest, alone = match.places[0], len(match.places) == 1
    if would and alone and action_of(then(closest.id)).changes:
        # The question names the place in full, so only a distant name needs a word more.
        unknown = "I am not sure of that link." if link else f"I know no place called **{escape(name)}**."
        distant = [unknown] * (match.confidence < Confidence.LIKELY)
        return ask(_proposal(request, closest, then, would, [*distant, *doubts], offer))
    chain = match.confidence >= Confidence.SURE
    shown = match.places[:MAX_BRANCHES] if chain else match.varied(MAX_GUESSES)
    if alone:
        question = f"Do you mean {named(closest)}?"
    elif chain:
        question = f"Which **{escape(closest.name)}**?"
    else:
        question = f"Several names are like **{escape(name)}**. Is it one of these?"
    if would:
        question += f" I will {would.replace('{}', 'the one that you choose')}."
    question = "\n".join([*doubts, question])
    if len(match.places) > len(shown):
        question += "\n-# There are more. Narrow it down with a comma and the street or town."
    return Card(question, rows=choice_rows(request, shown, then, *offer, Button("None of these", dismiss())))


async def _propose(
    request: Request, place: Place, then: Callable[[int], ActionCall], would: str, doubts: Sequence[str]
) -> Card | None:
    call, request.effects.place = then(place.id), place.id
    if not (would and action_of(call).changes):
        return await request.run(call)
    return await act_or_ask(request, _proposal(request, place, then, would, doubts))


def _proposal(
    request: Request,
    place: Place,
    then: Callable[[int], ActionCall],
    would: str,
    doubts: Sequence[str],
    others: Sequence[Button] = (),
) -> Proposal:
    request.effects.place = place.id
    [label] = labels(request.context.catalog, [place])
    return Proposal(then(place.id), would.replace("{}", named(place)), doubts, others, f"Yes, {label}")


def choice_rows(
    request: Request, places: Sequence[Place], then: Callable[[int], ActionCall], *others: Button
) -> list[list[Button]]:
    """A button for each place, and then the others."""
    texts = labels(request.context.catalog, places)
    buttons = [Button(text, then(place.id)) for text, place in zip(texts, places, strict=True)]
    return in_rows([*buttons, *others])


def open_button(number: int, place_id: int) -> Button:
    """For an entry of any list. Whoever presses it gets the place's card with their own forecast."""
    # By its id, since that card's module imports this one.
    return Button(str(number), ActionCall("ratings.forecast", (place_id,)), owner=ANYONE, ephemeral=True)


def _as_match(found: Found, among: Collection[int] | None) -> Match:
    places = tuple(place for place in found.places if among is None or place.id in among)
    certain = len(places) == len(found.places)
    return (
        Match(_FITS.get(found.outcome, Confidence.POSSIBLE) if certain else Confidence.POSSIBLE, places)
        if places
        else Match()
    )


def _km_from_centre(request: Request, link: Description) -> float:
    centre, point = request.context.catalog.centre, link.point or link.near
    return float(distance_km(*centre, *point)) if centre and point else 0


def _offer_to_add(request: Request, link: Description, then: Callable[[int], ActionCall]) -> list[Button]:
    too_far = request.context.catalog.single_area and _km_from_centre(request, link) > ONE_AREA_KM
    if not link.name or too_far or request.context.server is None:
        return []
    call = then(_NEW_PLACE)
    adding = add_then(place_edits.details_of(link), encode(call), call.args.index(_NEW_PLACE))
    return [Button(f"Add {link.name}", adding, ButtonStyle.primary)]


def _not_here(
    request: Request, link: Description, found: Found, then: Callable[[int], ActionCall], offer: list[Button]
) -> Card:
    name = f"**{escape(link.name)}**" if link.name else "That place"
    if found.outcome is Outcome.OUTSIDE:
        km = _km_from_centre(request, link)
        text = f"{name} is outside this server's area{f', about {distance(km)} away' if km else ''}."
    elif link.name:
        text = f"{name} is not on my map{' at that spot' if found.places else ''}."
    else:
        raise DinecastError("I know no place at that link, and it holds no name. Type the name before it.")
    if offer:
        text += " Shall I add it, for everyone in this server?"
    rows = choice_rows(request, found.places[:2], then, *offer, Button("Cancel", dismiss()))
    return Card(text, rows=rows if offer or found.places else [])


@action("finding.add_then", secret=True, changes=no_state)
async def add_then(request: Request, details: Details, encoded: str, position: int) -> Card | None:
    """Add a place, and go on with what they had asked for. `position` is that of its id in the call."""
    [place_id] = await place_edits.add(request.context, request.member, [details])
    call, context = decode(encoded), await request.context.app.context(request.context.server)
    call = replace(call, args=(*call.args[:position], place_id, *call.args[position + 1 :]))
    return await replace(request, context=context).run(call)


def require_places(request: Request) -> None:
    if not len(request.context.catalog.places):
        raise DinecastError(
            f"I know no restaurants here yet. An admin can load them with {request.prefix}setup and a city."
        )
