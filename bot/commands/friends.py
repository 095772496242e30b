"""`friend` and `yelp`: the people whose ratings shape yours."""

from dataclasses import replace

import discord
from discord import ButtonStyle, app_commands
from discord.ext import commands

from bot.cards import people
from bot.commands import sharing
from bot.framework.actions import Request, action, no_state
from bot.framework.card import ANYONE, Audience, Button, Card
from bot.framework.options import list_subcommands
from bot.framework.replies import CommandContext, Commands, answer, delete_command_message
from bot.framework.text import mention, mentions
from core.errors import DinecastError
from core.services import friendships

WHAT_FRIENDS_SEE = (
    "Friends see each other's stars and tips, never notes, and can count each other in to a pick."
)


@commands.hybrid_group(case_insensitive=True, invoke_without_command=True)
async def friend(ctx: CommandContext) -> None:
    """Friends' ratings shape your forecasts."""
    list_subcommands(ctx)


@friend.command("add", usage="<@person>")
@commands.guild_only()
@app_commands.describe(person="Who to ask")
async def friend_add(ctx: CommandContext, *, person: discord.Member) -> None:
    """Ask someone to be your friend. Nothing is shared until they accept."""
    if person.bot or person == ctx.author:
        raise DinecastError("A friend has to be another person.")
    await answer(ctx, ask_friend(person.id), private=True)


@friend.command("remove", usage="<@person>")
@app_commands.describe(person="Who to part from")
async def friend_remove(ctx: CommandContext, *, person: discord.User) -> None:
    """End a friendship, or take back a request."""
    await answer(ctx, part(person.id), secret=True)


@friend.command("list")
async def friend_list(ctx: CommandContext) -> None:
    """See your friends and open requests, privately."""
    await answer(ctx, show_friends())


@friend.command("circle")
@commands.guild_only()
async def friend_circle(ctx: CommandContext) -> None:
    """Post one button that makes friends of everyone who presses it."""
    await answer(ctx, open_circle(), private=True)


@commands.hybrid_group(case_insensitive=True, invoke_without_command=True)
async def yelp(ctx: CommandContext) -> None:
    """Let a Yelp account's ratings shape your forecasts."""
    await delete_command_message(ctx)
    list_subcommands(ctx)


@yelp.command("link", usage="<id or profile URL>")
@app_commands.describe(account="A Yelp user id, or the link to its profile")
async def yelp_link(ctx: CommandContext, *, account: str) -> None:
    """Let a Yelp account's ratings and friends shape your forecasts."""
    await answer(ctx, link(account), secret=True)


@yelp.command("unlink")
async def yelp_unlink(ctx: CommandContext) -> None:
    """Stop using your linked Yelp account."""
    await answer(ctx, unlink(), private=True)


@yelp.command("release", usage="<id or profile URL>")
@app_commands.describe(account="A Yelp user id, or the link to its profile")
async def yelp_release(ctx: CommandContext, *, account: str) -> None:
    """Operator: free a Yelp account that the wrong member has linked."""
    await answer(ctx, release(account), secret=True)


COMMANDS: Commands = [friend, yelp]


async def _standing_with(request: Request, other: int) -> object:
    known = await friendships.of(request.context, request.member)
    return other in known.accepted, other in known.asked, other in known.asking


@action("friends.request", changes=_standing_with)
async def ask_friend(request: Request, other: int) -> Card:
    before = await friendships.ask(request.context, request.member, other)
    if other in before.accepted | before.asking:
        return replace(await _now_friends(request, request.member, other), audience=Audience.CHANNEL)
    buttons = [
        Button("Accept", accept(request.member), ButtonStyle.success, owner=other),
        Button("Decline", decline(request.member), owner=other),
    ]
    text = f"{mention(other)}, {mention(request.member)} would like to be your friend.\n-# {WHAT_FRIENDS_SEE}"
    return Card(
        text, rows=[buttons], audience=Audience.CHANNEL, pings=[] if other in before.asked else [other]
    )


@action("friends.accept", changes=_standing_with)
async def accept(request: Request, asker: int) -> Card:
    await friendships.accept(request.context, request.member, asker)
    return await _now_friends(request, asker, request.member)


@action("friends.decline", changes=_standing_with)
async def decline(request: Request, asker: int) -> Card:
    await friendships.decline(request.context, request.member, asker)
    return Card("That request is closed.")


@action("friends.part", changes=_standing_with)
async def part(request: Request, other: int) -> Card:
    await friendships.end(request.context, request.member, other)
    return Card("Done: the two of you share nothing now.")


@action("friends.show_friends", private=True)
async def show_friends(request: Request) -> Card:
    known = await friendships.of(request.context, request.member)
    return Card(people.friend_list(known, request.prefix))


@action("friends.open_circle", changes=no_state)
async def open_circle(request: Request) -> Card:
    card = await _circle(request, friendships.new_circle(request.context))
    return replace(card, audience=Audience.CHANNEL)


@action("friends.join_circle", changes=no_state)
async def join_circle(request: Request, circle: str, closes: int) -> Card:
    return await _circle(request, friendships.Circle(circle, closes))


@action("friends.link", secret=True, changes=no_state)
async def link(request: Request, account: str) -> Card:
    if await friendships.link_yelp(request.context, request.member, account):
        return Card(
            "Linked. That account's ratings and Yelp friends now shape your forecasts. I never show them."
        )
    return Card("Linked, though my model has no ratings from that account, so it changes nothing for now.")


@action("friends.unlink", changes=no_state)
async def unlink(request: Request) -> Card:
    await friendships.unlink_yelp(request.context, request.member)
    return Card("No Yelp account shapes your forecasts now.")


@action("friends.release", secret=True, changes=no_state)
async def release(request: Request, account: str) -> Card:
    request.require_operator()
    held = await friendships.release_yelp(request.context, account)
    return Card("Released: it can be linked again." if held else "Nobody had linked that account.")


async def _circle(request: Request, circle: friendships.Circle) -> Card:
    joined = await friendships.join_circle(request.context, request.member, circle)
    text = (
        "### A circle of friends\n"
        "Press to be friends with everyone who presses, before you or after. "
        f"It closes <t:{circle.closes}:R>.\n"
        f"**In so far:** {mentions(joined, len(joined))}\n-# {WHAT_FRIENDS_SEE}"
    )
    card = Card(
        text,
        rows=[[Button("Count me in", join_circle(circle.id, circle.closes), ButtonStyle.success, ANYONE)]],
    )
    return await sharing.with_question(request, card, *joined)


async def _now_friends(request: Request, one: int, other: int) -> Card:
    return await sharing.with_question(
        request, Card(f"{mention(one)} and {mention(other)} are friends."), one, other
    )
