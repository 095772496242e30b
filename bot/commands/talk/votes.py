"""Votes that are cast, switched or taken back in words."""

import asyncio
import re

from bot.commands.picks import voting
from bot.commands.picks.cards import status
from bot.commands.talk.picks import with_pick
from bot.commands.talk.turns import Turn
from bot.framework.actions import Request, action, no_state
from bot.framework.card import Button, Card
from bot.framework.confirming import Proposal
from bot.framework.text import listed, mention
from core.errors import DinecastError
from core.language.approvals import approves_all
from core.language.patterns import Span
from core.language.positions import Position, find_positions
from core.language.tagger import Intent, Tag
from core.picks import stages
from core.picks import voting as ballots
from core.picks.state import MAX_LIVE, Pick, Stage
from core.places.confidence import Confidence

_INSTEAD = re.compile(r"\b(?:instead|rather|only|not|chang\w+|switch\w*|swap\w*)\b", re.IGNORECASE)
_WITHDRAWS = re.compile(r"\b(?:un-?vote|(?:take|remove|withdraw|drop)(?: back)? my vote)", re.IGNORECASE)
_AS_WELL = re.compile(r"^and\b|\b(?:also|too|as well|plus)\b", re.IGNORECASE)


def backs_whole_ballot(turn: Turn) -> bool:
    """Tell whether the line approves all the ballot in view, but for any entries that it ends with."""
    return _exceptions(turn) is not None


def _exceptions(turn: Turn) -> tuple[list[Span[str]], list[Span[Position]]] | None:
    said = turn.sentence
    if not turn.shows_ballot or (start := approves_all(said.text)) is None:
        return None
    names = [span for span in said.names or said.everyday_names if span.start >= start]
    numbers = (span for span in find_positions(said.text) if not any(map(span.overlaps, names)))
    positions = [span for span in numbers if span.start >= start]
    return (names, positions) if names or positions or start == len(said.text) else None


async def vote(turn: Turn) -> Card | None:
    """Propose a vote for each entry that the line names or counts to. A ballot's numbers are its own.

    A vote that corrects another takes the place of all of theirs, since naming those would show them.
    """
    context, said = turn.request.context, turn.sentence
    exceptions = _exceptions(turn)
    backs_all = exceptions is not None
    names, positions = exceptions or (
        said.chosen(said.names or said.everyday_names),
        said.chosen(said.positions),
    )
    corrects = turn.last_intent is Intent.VOTE or _INSTEAD.search(said.text)
    alone = bool(names or positions) if backs_all else bool(corrects and not _AS_WELL.search(said.text))
    named = [await asyncio.to_thread(context.catalog.find, name.value) for name in names]
    places = {p.id for match in named if match.confidence >= Confidence.POSSIBLE for p in match.places}
    if not (names or said.positions or backs_all):
        places = {*turn.entries_serving(said.foods(Tag.WANTED) or said.described)}
        places = places or ({turn.use(turn.place)} if turn.place else set())

    def propose(pick: Pick) -> Proposal:
        if pick.stage not in (Stage.GATHERING, Stage.VOTING) or not pick.live:
            raise DinecastError(
                "The vote is over." if pick.place else "There is no ballot yet. Join, and wait for it."
            )
        numbers = {pick.live[-1].number if span.value.is_last else span.value.number for span in positions}
        chosen = [o for o in pick.live if o.number in numbers or o.place in places]
        if backs_all:
            found_each = len(chosen) >= len(names) + len(numbers)
            chosen = [option for option in pick.live if found_each and option not in chosen]
        if not chosen:
            on_ballot = ", ".join(f"{o.number}. {context.any_place(o.place).name}" for o in pick.live)
            raise DinecastError(f"I could not tell which you vote for. The ballot has {on_ballot}.")
        entries = listed([f"**{o.number}. {status.name(context, o.place)}**" for o in chosen], MAX_LIVE)
        joining = "" if turn.request.member in pick.going else "count you in, and "
        ids = [option.place for option in chosen]
        if _WITHDRAWS.search(said.text) and len(ids) == 1 and not joining:
            return Proposal(take_back_vote(pick.id, ids[0]), f"take back your vote for {entries}")
        doubts = ["To take a place off the ballot for everyone, press Veto."] if backs_all and alone else []
        if alone and not joining:
            keep = Button("Keep my other votes too", cast_votes(pick.id, ids))
            would = f"switch your vote to {entries}, and no other"
            return Proposal(cast_votes(pick.id, ids, True), would, doubts, others=[keep], yes="Yes, switch")
        return Proposal(
            cast_votes(pick.id, ids), f"{joining}add your vote for {entries}", doubts, yes="Yes, vote"
        )

    return await with_pick(turn, propose)


@action("picks.cast_votes", changes=no_state)
async def cast_votes(request: Request, pick_id: int, places: list[int], alone: bool = False) -> Card:
    pick = await stages.load(request.context, pick_id)
    before = pick.attendees[request.member].approves if request.member in pick.going else frozenset()
    for place in places:
        await request.run(voting.join_and_approve(pick_id, place))
    dropped = [o.place for o in pick.live if alone and o.place in before and o.place not in places]
    await _approve(request, pick_id, dropped, False)
    request.effects.undo = withdraw_votes(pick_id, [p for p in places if p not in before], dropped)
    names = listed([f"**{status.name(request.context, place)}**" for place in places], MAX_LIVE)
    others = "They have no other vote." if alone else "Any other votes of theirs stand."
    return Card(f"{mention(request.member)} votes for {names}.\n-# {others}")


@action("picks.withdraw_votes", secret=True, changes=no_state)
async def withdraw_votes(request: Request, pick_id: int, places: list[int], restored: list[int]) -> Card:
    await _approve(request, pick_id, places, False)
    await _approve(request, pick_id, restored, True)
    return Card("Undone: your votes are as they were.")


@action("picks.take_back_vote", changes=no_state)
async def take_back_vote(request: Request, pick_id: int, place_id: int) -> Card:
    await _approve(request, pick_id, [place_id], False)
    return Card(f"{mention(request.member)} has no vote for **{status.name(request.context, place_id)}**.")


async def _approve(request: Request, pick_id: int, places: list[int], given: bool) -> None:
    for place in places:
        pick = await ballots.approve(request.context, pick_id, request.member, place, given)
        await voting.show(request, pick)
