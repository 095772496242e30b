"""`mydata`: import, export and forget."""

import os
from pathlib import Path

import discord
from discord import app_commands
from discord.ext import commands

from bot.commands import uploads
from bot.framework.actions import Request, action, no_state
from bot.framework.card import Audience, Card
from bot.framework.confirming import Proposal, ask
from bot.framework.options import list_subcommands
from bot.framework.replies import CommandContext, Commands, answer, delete_command_message
from bot.framework.text import counted, escape
from core.services import forgetting, own_data

LEFTOVERS_SHOWN = 6  # more are given as a file


@commands.hybrid_group(case_insensitive=True, invoke_without_command=True)
async def mydata(ctx: CommandContext) -> None:
    """Bring your ratings in, take everything out, or be forgotten."""
    if ctx.message.attachments:
        await delete_command_message(ctx)
    list_subcommands(ctx)


# discord.py's types take a second positional parameter for a method's context.
@mydata.command("import", usage="<attach a file> [out_of:10]")  # type: ignore[arg-type]
@app_commands.describe(
    file="Google Takeout's files, My Maps' KML or KMZ, a list as .txt or .md, or a CSV of places and stars",
    out_of="For a sheet whose best mark is not 5: 10, 20 or 100",
)
async def mydata_import(ctx: CommandContext, file: discord.Attachment, *, out_of: str | None = None) -> None:
    """Bring ratings and saved places from Google Maps, a sheet or a list. You see the matches first."""
    await uploads.answer_file(ctx, file, out_of)


@mydata.command("export")
async def mydata_export(ctx: CommandContext) -> None:
    """Get everything that I hold on you, privately."""
    await answer(ctx, export(), private=True)


@mydata.command("forget")
async def mydata_forget(ctx: CommandContext) -> None:
    """Erase everything that I hold on you. I ask first."""
    await answer(ctx, confirm_forget(), private=True)


COMMANDS: Commands = [mydata]


@action("mydata.export", private=True)
async def export(request: Request) -> Card:
    files = await own_data.export(request.context, request.member)
    text = "`dinecast.json` is all that I hold on you. `ratings.csv` is your visits and tips as a sheet."
    return Card(text, files=list(files.items()), audience=Audience.PRIVATE)


@action("mydata.confirm_forget")
async def confirm_forget(request: Request) -> Card:
    text = (
        "This erases your visits, notes, tips, preferences, friendships, votes and Yelp link, in every "
        f"server that I am in. It cannot be undone. `{request.prefix}mydata export` gives you a copy first."
    )
    return ask(Proposal(forget(), "forget you", [text], yes="Yes, forget me"))


@action("mydata.forget", changes=no_state)
async def forget(request: Request) -> Card:
    app = request.context.app
    leftovers = await forgetting.forget(app, request.member)
    request.bot.scheduler.maintain_soon()
    afterwards = (
        "The model is about to be retrained without your stars. I cannot reach copies that the operator "
        "keeps elsewhere, but I keep a hash of your id, so that restoring one erases you again."
    )
    if not leftovers:
        return Card(f"Done: you are erased from my store and its backups. {afterwards}")
    root = app.settings.folder.root
    left = [(_file_name(leftover.file, root), leftover.reason) for leftover in leftovers]
    lines = [
        f"You are erased from my store, but I could not clear {counted(len(left), 'file')}:",
        *(f"- {escape(name, 80)} {reason}." for name, reason in left[:LEFTOVERS_SHOWN]),
        f"Ask the operator, whose log has the same list. {afterwards}",
    ]
    full = "".join(f"{name} {reason}.\n" for name, reason in left).encode()
    return Card("\n".join(lines), files=[("not-erased.txt", full)] if len(left) > LEFTOVERS_SHOWN else [])


def _file_name(file: Path, root: Path) -> str:
    """Where the operator keeps things outside the data folder is not for members to see."""
    name = file.relative_to(root) if file.is_relative_to(root) else file.name
    return os.fsencode(name).decode(errors="replace")
