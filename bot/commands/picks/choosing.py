"""Finding the pick that a command means, and asking where that is not certain."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from bot.cards.requests import parts
from bot.commands.picks.cards import news
from bot.commands.picks.cards.status import name, when
from bot.framework.actions import Request
from bot.framework.card import ActionCall, Button, Card, in_rows
from bot.framework.confirming import Proposal, act_or_ask, dismiss
from bot.framework.text import dotted, escape
from core.errors import DinecastError
from core.picks import organising, targets
from core.picks.state import UNDER_WAY, Pick, Stage
from core.picks.targets import Meant

MAX_CHOICES = 9  # five rows of three also hold five series and a way out


async def picks_meant(request: Request, words: str, among: Collection[Stage] = UNDER_WAY) -> Meant[Pick]:
    found = await organising.in_reach(request.context, request.channel.id, request.member, *among)
    meant = targets.picks_meant(request.context, found, words)
    return replace(
        meant, candidates=organising.likeliest(meant.candidates, request.channel.id, request.member)
    )


async def with_pick(request: Request, words: str, propose: Callable[[Pick], Proposal]) -> Card | None:
    """Act on the pick that the words point to, or ask if they fit several or none."""
    meant = await picks_meant(request, words)
    if not meant.candidates:
        raise no_pick(request, words)
    return await act_on_one(request, meant.candidates, propose, unmatched(meant.unmatched))


async def act_on_one(
    request: Request,
    candidates: Sequence[Pick],
    propose: Callable[[Pick], Proposal],
    doubts: Sequence[str] = (),
) -> Card | None:
    """Act on the only candidate, or ask which of those that allow it is meant."""
    offers, refusals = [], []
    for pick in candidates:
        try:
            offers.append((pick, propose(pick)))
        except DinecastError as refusal:
            refusals.append(refusal)
    if not offers:
        raise refusals[0]
    doubts = [*doubts, *offers[0][1].doubts]
    if len(candidates) == 1:
        return await act_or_ask(request, replace(offers[0][1], doubts=doubts))
    return which_meal(request, [(pick, proposal.call) for pick, proposal in offers], doubts)


def which_meal(
    request: Request,
    offers: Sequence[tuple[Pick, ActionCall]],
    doubts: Sequence[str] = (),
    others: Sequence[Button] = (),
) -> Card:
    named = labels(request, [pick for pick, _ in offers])
    buttons = [Button(label, call) for label, (_, call) in zip(named, offers, strict=False)]
    return Card(
        "\n".join([*doubts, "Which meal?"]),
        rows=in_rows([*buttons, *others, Button("None of these", dismiss())]),
    )


def labels(request: Request, found: Sequence[Pick]) -> list[str]:
    """Return a different label for each. What another channel's pick is about is not for this one to see."""
    context, texts = request.context, []
    for pick in found[:MAX_CHOICES]:
        asked = parts(context.catalog, pick.filters).values()
        about = context.any_place(pick.place).name if pick.place else next(iter(asked), None)
        texts.append(dotted([when(context, pick), about if pick.channel == request.channel.id else None]))
    numbered = len(set(texts)) < len(texts)  # then the earlier card has the lower number
    return [f"{at}. " * numbered + text for at, text in enumerate(texts, 1)]


def meal(request: Request, pick: Pick) -> str:
    """Name a pick in a question, such as "**Mother** on Fri 5 Mar, 19:00"."""
    place = pick.place if pick.channel == request.channel.id else None
    return (
        f"{f'**{name(request.context, place)}**' if place else 'the meal'} on {when(request.context, pick)}"
    )


def unmatched(words: str) -> list[str]:
    """Return the doubt about words that point to no pick, or no doubt if there are none."""
    return [f"No pick here goes by **{escape(words, 60)}**."] if words else []


def no_pick(request: Request, words: str) -> DinecastError:
    if not (days := targets.days_in(request.context, words)):
        return DinecastError(f"No pick is under way here. Start one with {request.prefix}pick.")
    until = f" to {news.day(days[-1])}" if len(days) > 2 else ""
    return DinecastError(f"No pick here is for {news.day(days[0])}{until}.")
