"""A card as a Discord message, within Discord's limits."""

import io
import re
import zlib
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import discord
from discord import ui

from bot.framework.actions import action_of, decode, encode
from bot.framework.card import ActionCall, Button, ButtonMenu, Card, Link, Panel, Row, SelectMenu, in_rows
from bot.framework.text import clip, length, small
from core.services.app import App
from core.store import button_state

COLOUR = discord.Colour(0xE8833A)
MAX_CONTENT, MAX_LAYOUT_TEXT, MAX_CUSTOM_ID = 2000, 4000, 100  # characters
ROW = 5  # buttons
MAX_COMPONENTS = 40

# The second number keeps ids distinct. The letter after it stands for `Button.ephemeral` (a),
# `only_shows` (v) or `shares` (s), which adds the digest of its card. A call of "#" and a number is kept in
# the store.
CUSTOM_ID = re.compile(r"(?P<owner>\d+):\d+(?P<mode>a|v|s[0-9a-f]{8}|):(?P<call>.+)")
BUTTON_MENU = "buttons:"  # begins the id of a `ButtonMenu`, whose values are its buttons' ids


async def render(
    app: App, card: Card, asker: int, *, may_attach: bool = True, as_layout: bool = False
) -> dict[str, Any]:
    """The arguments for `send`.

    A card with a panel takes Components V2. Any other is an ordinary message, whose text shows in a
    notification, unless `as_layout` is set: Discord cannot edit a V2 message back into an ordinary one.
    """
    if card.files and not may_attach:
        text = f"{card.text}\n-# I need the Attach Files permission to show the rest."
        card = replace(card, text=text, files=())
    controls = _Controls(app, asker, digest(card))
    view: ui.View | ui.LayoutView
    if card.panel or as_layout:
        view, content = await _layout(card, controls), None
    else:
        view, content = ui.View(timeout=None), clip(card.text, MAX_CONTENT) or None
        for position, row in enumerate(filter(None, card.rows)):
            for item in await controls.row(row):
                item.row = position
                view.add_item(item)
    view.stop()  # presses come back by their ids, so discord.py need not keep this view
    return {
        "content": content,
        "files": [discord.File(io.BytesIO(data), name) for name, data in card.files],
        "view": view,
        "allowed_mentions": discord.AllowedMentions(
            everyone=False, roles=False, replied_user=False, users=[discord.Object(id_) for id_ in card.pings]
        ),
    }


async def call_of(app: App, custom_id: str) -> ActionCall:
    """Return the call that a button of ours carries, or that the store keeps for its owner."""
    found = CUSTOM_ID.fullmatch(custom_id)
    text = found["call"] if found else ""
    if found and text.startswith("#"):
        text = await button_state.read(app.db, int(text[1:]), int(found["owner"])) or "swept away"
    return decode(text)


def as_edit(message: dict[str, Any]) -> dict[str, Any]:
    """The arguments for `send`, as those for `edit`. They clear the embed of an older release's message."""
    return {"embeds": []} | {
        "attachments" if key == "files" else key: value for key, value in message.items()
    }


def digest(card: Card) -> str:
    """Of what the card's panel says."""
    panel = card.panel or Panel("")
    said = "\n".join([panel.title, panel.body, *(entry.text for entry in panel.entries)])
    return f"{zlib.crc32(said.encode(errors='replace')):08x}"


def fitted(texts: Sequence[str], limit: int) -> list[str]:
    """Cut the longest texts, as little as it takes for all to fit the limit together."""
    lengths, room = sorted(map(length, texts)), limit
    for position, size in enumerate(lengths):
        share = room // (len(lengths) - position)
        if size > share:
            return [clip(text, share) for text in texts]
        room -= size
    return list(texts)


async def _layout(card: Card, controls: "_Controls") -> ui.LayoutView:
    panel = card.panel or Panel("")
    head = "\n".join(filter(None, [panel.title and f"### {panel.title}", panel.body]))
    texts = [card.text, head, small(panel.footer), *(entry.text for entry in panel.entries)]
    text, head, footer, *entries = fitted(texts, MAX_LAYOUT_TEXT)

    items: list[ui.Item[Any]] = [ui.TextDisplay(words) for words in (head, *entries) if words]
    for name, _ in card.files:
        url = f"attachment://{name}"
        items.append(
            ui.MediaGallery(discord.MediaGalleryItem(url)) if name.endswith(".png") else ui.File(url)
        )
    items += [ui.TextDisplay(footer)] if footer else []

    view = ui.LayoutView(timeout=None)
    if text:
        view.add_item(ui.TextDisplay(text))
    buttons = [entry.button for entry in panel.entries if entry.button]
    rows = [await controls.row(row) for row in filter(None, [*in_rows(buttons, ROW), *card.rows])]
    if items:
        spare = MAX_COMPONENTS - bool(text) - 1 - len(items) - sum(1 + len(row) for row in rows)
        spaced = _spaced(items) if entries and spare >= len(items) - 1 else items
        view.add_item(ui.Container(*spaced, accent_colour=COLOUR))
    for row in rows:
        view.add_item(ui.ActionRow(*row))
    return view


def _spaced(items: Sequence[ui.Item[Any]]) -> list[ui.Item[Any]]:
    """Put a rule between each part of a panel and the next."""
    return [part for item in items for part in (ui.Separator(), item)][1:]


class _Controls:
    """Makes one message's buttons and menus."""

    def __init__(self, app: App, asker: int, card_digest: str) -> None:
        self._app, self._asker, self._digest, self._positions = app, asker, card_digest, count()

    async def row(self, controls: Row) -> list[ui.Item[Any]]:
        if isinstance(controls, ButtonMenu):
            return [await self._button_menu(controls)]
        if not isinstance(controls, SelectMenu):
            return [await self.button(button) for button in controls]
        choices = controls.choices[:25]
        menu: ui.Select[Any] = ui.Select(
            custom_id=await self._custom_id(controls.call, self._asker),
            placeholder=controls.placeholder,
            options=[
                discord.SelectOption(label=clip(c.label, 100), value=c.value, default=c.chosen)
                for c in choices
            ],
            min_values=0 if controls.several else 1,
            max_values=len(choices) if controls.several else 1,
            required=not controls.several,  # Discord rejects a required menu that may be left empty
        )
        return [menu]

    async def button(self, button: Button | Link) -> ui.Item[Any]:
        if isinstance(button, Link):
            return ui.Button(label=clip(button.label, 80), url=button.url)
        return ui.Button(
            label=clip(button.label, 80), style=button.style, custom_id=await self._id_of(button)
        )

    async def _button_menu(self, menu: ButtonMenu) -> ui.Item[Any]:
        """Discord goes on showing a choice, so it may be cleared, and then made again."""
        return ui.Select(
            custom_id=f"{BUTTON_MENU}{next(self._positions)}",
            placeholder=menu.placeholder,
            options=[discord.SelectOption(label=b.label, value=await self._id_of(b)) for b in menu.buttons],
            min_values=0,
            required=False,
        )

    async def _id_of(self, button: Button) -> str:
        owner = self._asker if button.owner is None else button.owner
        mode = f"s{self._digest}" if button.shares else "v" if button.only_shows else "a" * button.ephemeral
        return await self._custom_id(button.call, owner, mode)

    async def _custom_id(self, call: ActionCall, owner: int, mode: str = "") -> str:
        head, text = f"{owner}:{next(self._positions)}{mode}:", encode(call)
        if action_of(call).secret or not text.isascii() or len(head + text) > MAX_CUSTOM_ID:
            text = f"#{await button_state.keep(self._app.db, owner, text, self._app.now())}"
        return head + text
