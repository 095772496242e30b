"""`top` and `history`."""

from discord.ext import commands

from bot.cards import people
from bot.cards.places import named
from bot.framework.actions import Request, action
from bot.framework.card import Card, panel
from bot.framework.paging import page_of
from bot.framework.replies import CommandContext, Commands, answer
from bot.framework.text import counted, escape, star_row
from core.services import favourites, friendships, own_ratings


@commands.hybrid_command()
async def history(ctx: CommandContext) -> None:
    """List your ratings, privately."""
    await answer(ctx, show_history(0))


@commands.hybrid_command()
async def top(ctx: CommandContext) -> None:
    """See the favourites among your friends, privately."""
    await answer(ctx, show_top(0))


COMMANDS: Commands = [history, top]


@action("ratings.show_history", private=True)
async def show_history(request: Request, page: int) -> Card:
    given = await own_ratings.history(request.context, request.member)
    shown, buttons = page_of(given, page, 8, show_history)
    lines = [
        f"{star_row(rating.stars)} {named(request.context.any_place(rating.place))} · "
        f"{rating.rated_at.astimezone(request.context.catalog.zone):%d %b %Y}"
        + (f"\n*{escape(rating.note, 110)}*" if rating.note else "")
        for rating in shown
    ]
    empty = (
        None if given else f"Rate a place with `{request.prefix}rate`, or a few with `{request.prefix}start`."
    )
    return Card(
        panel=panel(f"Your {counted(len(given), 'rating')}", *lines, empty),
        rows=[buttons],
    )


@action("ratings.show_top", private=True)
async def show_top(request: Request, page: int) -> Card:
    liked = [
        found for found in await favourites.of_friends(request.context, request.member) if found.mean >= 3.5
    ]
    has_friends = bool((await friendships.of(request.context, request.member)).accepted)
    shown, buttons = page_of(liked, page, people.FAVOURITES_A_PAGE, show_top)
    return Card(people.favourites(shown, has_friends, request.prefix), rows=[buttons])
