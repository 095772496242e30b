"""`top` and `history`, and every other question on the record."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import discord
from discord import app_commands
from discord.ext import commands

from bot.cards import lists
from bot.cards.record import Wording
from bot.commands.maps import map_button
from bot.commands.place_lookup import choice_rows, complete_place, listed_place, open_button
from bot.framework.actions import NotForChannel, Request, action, no_state
from bot.framework.card import ActionCall, Audience, Button, Card
from bot.framework.paging import page_of
from bot.framework.replies import CommandContext, Commands, answer
from bot.framework.text import mention
from core.errors import DinecastError
from core.language.filters import MAX_LINE
from core.language.labels import Intent
from core.language.question_people import Names, may_name_people
from core.language.questions import about
from core.places.server_catalog import referred_to
from core.question import Company, Question, Sort, Subject
from core.services import friendships, record
from core.services.conversations import NumberedList, Topic
from core.services.privacy import Private
from core.services.record_answers import Answer
from core.services.record_places import has_words
from core.services.record_query import PAGE

TOP = Question()
VISITS = Question(subject=Subject.VISITS, sort=Sort.LATEST)
WANTS = Question(subject=Subject.WANTS, sort=Sort.SHARED)

_MOST_NAMES = 100  # Discord's limit for one request
_MOST_FETCHED = 10  # friends outside the server, since each takes a request
_NAMES_WAIT_S = 2


@commands.hybrid_command(usage="[a place, or any question]")
@app_commands.describe(place="A place, or a question such as: thai with ben last month")
@app_commands.autocomplete(place=complete_place)
async def history(ctx: CommandContext, *, place: str = "") -> None:
    """See your visits and notes, or ask about anyone's."""
    await answer(ctx, read(place, replace(VISITS, people=(ctx.author.id,))), private=True)


@commands.hybrid_command(usage="[what you are after]")
@app_commands.describe(request="In your own words, such as: pizza near the station that I have not tried")
async def top(ctx: CommandContext, *, request: str = "") -> None:
    """See the places that you and your friends like best."""
    await answer(ctx, read(request, TOP), private=True)


COMMANDS: Commands = [history, top]


@action("record.read", secret=True)
async def read(request: Request, line: str, asked: Question) -> Card | None:
    """Answer a command's words. `asked` is what the command asks by itself."""
    if len(line) > MAX_LINE:
        raise DinecastError(f"That has {len(line)} characters, and I read {MAX_LINE} at most.")
    place = referred_to(line.strip())
    if asked.subject is Subject.VISITS and line and (listed := await listed_place(request, line)):
        if listed.private and not request.private:
            raise NotForChannel(read(line, asked))
        place = listed.value
    if place is not None:
        return await request.run(shown(replace(asked, places=(request.context.catalog.place(place).id,))))
    return await request.run(shown(await understood(request, line, asked)))


async def understood(request: Request, line: str, asked: Question, earlier: Sequence[int] = ()) -> Question:
    names = await _names(request) if may_name_people(line) else {}
    return await record.read(request.context, line, asked, request.member, names, earlier)


def shown(question: Question, page: int = 0) -> ActionCall:
    """Return the call that shows a page of a question's answer."""
    return (show_lists if question.subject is Subject.WANTS else show)(question, page)


@action("record.show", secret=True, draws_on=Private.FORECAST)
async def show(request: Request, question: Question, page: int) -> Card:
    return await _card(request, question, page)


@action("record.show_lists", secret=True, draws_on=Private.WANTS)
async def show_lists(request: Request, question: Question, page: int) -> Card:
    return await _card(request, question, page)


@action("record.show_privately", secret=True, private=True)
async def show_privately(request: Request, question: Question, page: int) -> Card:
    """Show again what the channel has seen asked, so that their next line is still answered there."""
    card = await _card(request, question, page)
    request.effects.place = request.effects.topic = None
    return card


@action("record.of_place")
async def of_place(request: Request, place_id: int) -> Card | None:
    """Show the member's own visits to a place."""
    place = request.context.catalog.place(place_id)
    return await request.run(show(replace(VISITS, people=(request.member,), places=(place.id,)), 0))


@action("ratings.show_history")
async def show_history(request: Request, page: int) -> Card | None:
    return await request.run(show(replace(VISITS, people=(request.member,)), page))


@action("ratings.show_top")
async def show_top(request: Request, page: int) -> Card | None:
    return await request.run(show(TOP, page))


@action("wants.show")
async def show_wants(request: Request, page: int) -> Card | None:
    return await request.run(show_wants_of(request.member, page))


@action("wants.show_friends", secret=True)
async def show_wants_of(request: Request, friend: int, page: int) -> Card | None:
    return await request.run(show_lists(replace(WANTS, people=(friend,)), page))


@action("wants.post", secret=True, changes=no_state)
async def post_wants(request: Request, places: list[int], page: int) -> Card:
    """Post one page of their own list, as the Share button of release 0.3.0 does."""
    catalog, first = request.context.catalog, page * PAGE[Subject.WANTS] + 1
    items, head = [lists.Item(catalog.place(place)) for place in places], [f"From {mention(request.member)}"]
    listed = lists.numbered(catalog, "Want to try", head, items, open_button, first=first, at=request.now)
    return Card(panel=listed, audience=Audience.CHANNEL)


async def _card(request: Request, question: Question, page: int) -> Card:
    context = request.context
    found = await record.answer(context, request.member, request.channel.id, question, page)
    first = question.skip + page * found.page_size
    if first and first >= found.count:
        return replace(await _card(request, replace(question, skip=0), 0), text="There is no more than this.")
    request.effects.topic = Topic(Intent.HISTORY, question=replace(found.question, skip=first))
    hides_notes = _could_use_notes(found, request.member) and not request.private
    hides_notes = hides_notes and Private.NOTES in await request.left_out()
    wording = Wording(context, found, request.member, page, hides_notes=hides_notes)
    _, buttons = page_of(
        range(question.skip, found.count), page, found.page_size, lambda page: shown(question, page)
    )
    if numbered := wording.numbered:
        request.effects.listed = NumberedList(numbered, min(numbered))
        pinned = {number: place for number, place in numbered.items() if place in context.catalog.places}
        buttons += [map_button(pinned)] if pinned else []
    elif len(found.entries) == 1:
        request.effects.place = found.entries[0].place.id
        buttons.append(replace(open_button(0, request.effects.place), label="More about it"))
    if found.count or found.entries:
        buttons += request.share_buttons(shown(question, page))
    is_partial = found.unshared and not request.private and question.subject is not Subject.WANTS
    if hides_notes or is_partial:
        label = "My notes" if hides_notes else "Just for me"
        buttons.append(Button(label, show_privately(question, page), ephemeral=True))
    is_narrow = found.count and found.question.company is Company.OUTINGS
    if is_narrow and not question.with_whom and question.not_been is None:
        buttons.append(Button("All visits", shown(replace(question, company=Company.ANY, everyone=False))))
    guesses = await _guesses(request, found)
    next_step = "Did you mean one of these?" if guesses else _next_step(request, found)
    return Card(
        panel=wording.panel(open_button, None if found.count else next_step), rows=[buttons, *guesses]
    )


def _could_use_notes(found: Answer, member: int) -> bool:
    question = found.question
    shows_meals = question.subject is Subject.VISITS or bool(question.places)
    is_own = found.people == [member] or (question.notes and member in found.people)
    return has_words(question) or (shows_meals and is_own)


def _next_step(request: Request, found: Answer) -> str | None:
    question, prefix = found.question, request.prefix
    if question.sought:
        return "I know no place by that name either."
    if question.subject is Subject.WANTS and found.people == [request.member]:
        return f"To add a place, press **Save** on its card, or give `{prefix}want` a name, link or list."
    if question.subject is Subject.TIPS:
        return f"Leave one with `{prefix}tip`. A friend's notes are private to them."
    if not question.people and len(found.people) <= question.with_asker:
        return f"Add friends with `{prefix}friend add`, and eat out."
    is_plain = not (has_words(question) or question.subject is Subject.WANTS)
    return f"-# A meal is on record once it has stars: `{prefix}rate`." if is_plain else None


async def _guesses(request: Request, found: Answer) -> list[list[Button]]:
    """Offer the places that a name which found nothing may have meant."""
    question = found.question
    if found.count or not (typed := " ".join(question.sought or found.left_out)):
        return []
    match = await asyncio.to_thread(request.context.catalog.names.find, typed)
    return choice_rows(request, match.varied(3), lambda place: shown(about(question, [place])))


async def _names(request: Request) -> Names:
    """Ask Discord what the member's friends are called, since the store keeps no names."""
    friends = sorted((await friendships.of(request.context, request.member)).accepted)[:_MOST_NAMES]
    known: list[discord.User | discord.Member] = [request.user]
    guild = request.bot.get_guild(request.context.server or 0)
    with suppress(TimeoutError, discord.DiscordException):
        async with asyncio.timeout(_NAMES_WAIT_S):
            if guild and friends:
                known += await guild.query_members(user_ids=friends, limit=_MOST_NAMES, cache=False)
            elsewhere = sorted(set(friends) - {one.id for one in known})  # as all are, in a direct message
            for friend in elsewhere[:_MOST_FETCHED]:
                known.append(request.bot.get_user(friend) or await request.bot.fetch_user(friend))
    return {one.id: {one.display_name, one.name, one.global_name or one.name} for one in known}
