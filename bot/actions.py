"""Actions: what a command or a button does.

An action is an async function from an `Ask` and typed arguments to a `Card`. Calling it does not run it,
but gives a `Step`, which can be run now or be put on a button. A button carries its step as text, so it
still works after a restart; renaming an action makes its old buttons say that they have expired.
"""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from types import GenericAlias
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec

import discord
from pydantic import ConfigDict, TypeAdapter, ValidationError

from core.club.club import Table
from core.errors import DinecastError

if TYPE_CHECKING:
    from bot.app import Dinecast
    from bot.views.card import Card

P = ParamSpec("P")


@dataclass(frozen=True)
class Ask:
    """Who is asking, and where."""

    bot: "Dinecast"
    table: Table
    user: discord.User | discord.Member
    channel: discord.PartialMessageable
    prefix: str
    """What to put before a command's name when suggesting it."""
    private: bool
    """Only they will see the reply."""
    manages_server: bool
    chosen: tuple[str, ...] = ()
    """In the menu that they used."""

    @property
    def member(self) -> int:
        return self.user.id

    @property
    def name(self) -> str:
        return self.user.display_name

    @property
    def now(self) -> datetime:
        return self.table.club.now()

    @property
    def is_operator(self) -> bool:
        return self.member in self.bot.operators

    @property
    def is_admin(self) -> bool:
        return self.manages_server or self.is_operator

    def require_admin(self) -> None:
        if not self.is_admin:
            raise DinecastError("That is for admins: it takes the Manage Server permission.")

    def require_operator(self) -> None:
        if not self.is_operator:
            raise DinecastError("That is for the operator, who hosts this bot.")


class Action(Generic[P]):
    def __init__(
        self, function: Callable[Concatenate[Ask, P], Awaitable["Card | None"]], secret: bool
    ) -> None:
        self.name = f"{function.__module__.rpartition('.')[2]}.{function.__name__}"
        self.function: Callable[..., Awaitable[Card | None]] = function
        self.secret = secret
        _, *self._parameters = inspect.signature(function).parameters.values()
        _ACTIONS[self.name] = self

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> "Step":
        bound = inspect.Signature(self._parameters).bind(*args, **kwargs)
        bound.apply_defaults()
        return Step(self, bound.args)

    @cached_property
    def codec(self) -> TypeAdapter[tuple[Any, ...]]:
        shape: Any = GenericAlias(tuple, tuple(parameter.annotation for parameter in self._parameters))
        return TypeAdapter(shape, config=ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))


_ACTIONS: dict[str, Action[...]] = {}


def action(function: Callable[Concatenate[Ask, P], Awaitable["Card | None"]]) -> Action[P]:
    return Action(function, secret=False)


def secret_action(function: Callable[Concatenate[Ask, P], Awaitable["Card | None"]]) -> Action[P]:
    """One whose arguments stay in the store, since anyone who sees a button can read what it carries."""
    return Action(function, secret=True)


@dataclass(frozen=True)
class Step:
    action: Action[...]
    args: tuple[Any, ...]

    async def run(self, ask: Ask) -> "Card | None":
        return await self.action.function(ask, *self.args)

    def encode(self) -> str:
        return f"{self.action.name}:{self.action.codec.dump_json(self.args).decode()}"

    @classmethod
    def decode(cls, text: str) -> "Step":
        name, _, args = text.partition(":")
        try:
            return cls(_ACTIONS[name], _ACTIONS[name].codec.validate_json(args))
        except (KeyError, ValidationError):
            raise DinecastError("That button has expired. Run the command again.") from None
