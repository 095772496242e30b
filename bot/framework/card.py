"""A reply, before it meets Discord."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, TypeVar

import discord

ANYONE = 0  # as the owner of a button


class Audience(Enum):
    SAME = auto()  # wherever they asked; a button's reply replaces its message
    PRIVATE = auto()  # only the one who asked
    CHANNEL = auto()  # a new message for everyone


@dataclass(frozen=True)
class ActionCall:
    """An action's id and its arguments. See `bot.framework.actions`."""

    name: str
    args: tuple[Any, ...]


@dataclass(frozen=True)
class Button:
    label: str
    call: ActionCall
    style: discord.ButtonStyle = discord.ButtonStyle.secondary
    owner: int | None = None
    """Who may press it. None is the one who asked."""
    ephemeral: bool = False
    """Its reply is a new message, for the presser alone."""
    shares: bool = False
    """Its reply goes to the channel. Its call must be the one that made this card."""
    only_shows: bool = False
    """As `ephemeral`, and it changes nothing however often it is pressed."""


@dataclass(frozen=True)
class Link:
    """A button that opens a page."""

    label: str
    url: str  # 512 characters at most


@dataclass(frozen=True)
class Form:
    """A dialog with one text field. A button opens it, if the button's action has one."""

    title: str  # 45 characters at most, as is the label
    label: str
    placeholder: str = ""
    max_length: int = 500


@dataclass(frozen=True)
class Choice:
    value: str
    label: str
    chosen: bool = False


@dataclass(frozen=True)
class SelectMenu:
    placeholder: str
    choices: Sequence[Choice]
    call: ActionCall
    several: bool = False


@dataclass(frozen=True)
class ButtonMenu:
    """Buttons that are seldom needed, folded into one menu. Choosing one is the same as pressing it."""

    placeholder: str
    buttons: Sequence[Button]


Row = Sequence[Button | Link] | SelectMenu | ButtonMenu


@dataclass(frozen=True)
class Entry:
    text: str
    button: Button | Link | None = None
    """The entries' buttons share a row under the panel: a phone would give each a line of its own."""


@dataclass(frozen=True)
class Panel:
    """The framed part of a card."""

    title: str
    body: str = ""
    entries: Sequence[Entry] = ()
    footer: str = ""


@dataclass(frozen=True)
class Card:
    """With a panel it holds 40 components: each entry, row and button is one."""

    text: str = ""
    panel: Panel | None = None
    rows: Sequence[Row] = ()
    audience: Audience = Audience.SAME
    files: Sequence[tuple[str, bytes]] = ()
    pings: Sequence[int] = ()
    """The only people whom a mention in `text` notifies."""

    @property
    def buttons(self) -> list[Button]:
        """Those of its entries and its rows, links aside."""
        entries = [entry.button for entry in self.panel.entries] if self.panel else []
        rows = [row.buttons if isinstance(row, ButtonMenu) else row for row in self.rows]
        below = [button for row in rows if not isinstance(row, SelectMenu) for button in row]
        return [button for button in (*entries, *below) if isinstance(button, Button)]

    def with_buttons(self, change: Callable[[Button], Button]) -> "Card":
        """Return the card with `change` applied to each of its `buttons`."""

        def changed(button: Button | Link) -> Button | Link:
            return change(button) if isinstance(button, Button) else button

        def changed_row(row: Row) -> Row:
            if isinstance(row, ButtonMenu):
                return replace(row, buttons=list(map(change, row.buttons)))
            return row if isinstance(row, SelectMenu) else list(map(changed, row))

        rows = list(map(changed_row, self.rows))
        if not self.panel:
            return replace(self, rows=rows)
        entries = [Entry(entry.text, entry.button and changed(entry.button)) for entry in self.panel.entries]
        return replace(self, rows=rows, panel=replace(self.panel, entries=entries))

    def followed_by(self, text: str, buttons: Sequence[Button]) -> "Card":
        return replace(self, text=f"{self.text}\n\n{text}".strip(), rows=[*self.rows, buttons])


def panel(title: str, *lines: str | None, entries: Sequence[Entry] = (), footer: str = "") -> Panel:
    """Without the lines that are None. Escape every text first."""
    return Panel(title, "\n".join(line for line in lines if line is not None).strip(), entries, footer)


def in_sections(*sections: Sequence[str | None]) -> list[Entry]:
    """Make an entry of each section's lines, less the lines and sections that are empty."""
    return [Entry("\n".join(filter(None, lines))) for lines in sections if any(lines)]


def titled(texts: Mapping[str, str]) -> list[Entry]:
    """An entry for each title that has a text."""
    return [Entry(f"**{title}**\n{text}") for title, text in texts.items() if text]


B = TypeVar("B", bound=Button | Link)


def in_rows(buttons: Sequence[B], width: int = 3) -> list[list[B]]:
    return [list(buttons[at : at + width]) for at in range(0, len(buttons), width)]
