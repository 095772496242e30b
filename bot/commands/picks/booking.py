"""Once the place is chosen: telling the others whether the table is booked, and the calendar file."""

from bot.cards.places import maps_url
from bot.commands.picks import choosing
from bot.commands.picks.messages import PickMessages
from bot.framework.actions import Request, action, no_state
from bot.framework.card import Audience, Button, Card
from bot.framework.confirming import Proposal
from core.errors import DinecastError
from core.language.times import fits_time_of_day
from core.picks import booking, stages
from core.picks.calendar_file import calendar_file
from core.picks.state import Pick, Stage


def propose(request: Request, pick: Pick, words: str) -> Proposal:
    """Propose to tell of a booking. `words` may give the table's time."""
    if not pick.place:
        raise DinecastError("No place is chosen yet. To skip the vote, start a pick with one place's name.")
    on_time = fits_time_of_day(words, pick.meal_at.astimezone(request.context.catalog.zone).time())
    doubts = [] if on_time else [f"For a table at another time, use `{request.prefix}pick move` first."]
    would = f"tell the others that you have booked {choosing.meal(request, pick)}"
    return Proposal(book(pick.id, pick.place), would, doubts, yes="Yes, tell them")


@action("picks.book", changes=no_state)
async def book(request: Request, pick_id: int, place_id: int) -> Card:
    await booking.book(request.context, pick_id, request.member, place_id)
    await PickMessages.of(request).show(pick_id)
    return Card(
        "Thank you. I have told the others.",
        rows=[[Button("Undo", unbook(pick_id))]],
        audience=Audience.PRIVATE,
    )


@action("picks.unbook", changes=no_state)
async def unbook(request: Request, pick_id: int) -> Card:
    await booking.unbook(request.context, pick_id, request.member)
    await PickMessages.of(request).show(pick_id)
    return Card("I have told the others that there is no table.", audience=Audience.PRIVATE)


@action("picks.calendar", private=True)
async def calendar(request: Request, pick_id: int) -> Card:
    """Send the meal as it now stands. Discord previews the file as raw text, so the channel is spared it."""
    pick = await stages.load(request.context, pick_id)
    if pick.stage is not Stage.DECIDED or not pick.place:
        raise DinecastError("That pick has no meal coming up just now. Its card shows how it stands.")
    place = request.context.any_place(pick.place)
    return Card(
        f"Open this file to add {choosing.meal(request, pick)} to your calendar.",
        files=[("meal.ics", calendar_file(pick, place, maps_url(place), request.now))],
        audience=Audience.PRIVATE,
    )
