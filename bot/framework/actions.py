"""Actions: what a command or a button does.

An action is an async function from a `Request` and typed arguments to a `Card`. Calling it does not run it,
but gives an `ActionCall`, which a request can run now, or a button can carry as text through restarts.
"""

import inspect
import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from types import GenericAlias
from typing import Any, Concatenate, Generic, ParamSpec

import discord
from pydantic import ConfigDict, TypeAdapter

from bot.framework.card import ActionCall, Button, Card, Form
from bot.framework.client import Client
from core.errors import DinecastError
from core.services import privacy
from core.services.app import ServerContext
from core.services.conversations import NumberedList, Topic
from core.services.privacy import Private

P = ParamSpec("P")
State = Callable[..., Awaitable[object]]
"""Takes an action's request and arguments, and reads what it would change. Values are compared by `repr`."""


@dataclass
class Effects:
    """What a request has done and shown so far, which the member's next line may refer to."""

    listed: NumberedList | None = None
    place: int | None = None
    """The place that its card is about."""
    topic: Topic | None = None
    changed: bool = False
    undo: ActionCall | None = None
    """What takes its change back, if its card has no Undo button."""
    may_undo: bool = True
    private: bool = False
    """The channel has not been told what it did."""


@dataclass(frozen=True)
class Request:
    """Who is asking, and where."""

    bot: Client
    context: ServerContext
    user: discord.User | discord.Member
    channel: discord.PartialMessageable
    prefix: str
    """What to put before a command's name when suggesting it."""
    private: bool
    """Only they will see the reply."""
    manages_server: bool
    chosen: tuple[str, ...] = ()
    """In the menu that they used."""
    typed: str = ""
    """In the action's form."""
    interaction: discord.Interaction | None = None
    """None for a `!` command."""
    only_shows: bool = False
    """They pressed Show, so an action that changes something is offered and not run."""
    pressed_share: bool = False
    """They have read the answer in private, and asked for it to be posted."""
    spoken: bool = False
    """A model read what they meant, so a proposal is always asked about."""
    effects: Effects = field(default_factory=Effects)

    @property
    def member(self) -> int:
        return self.user.id

    @property
    def name(self) -> str:
        return self.user.display_name

    @property
    def now(self) -> datetime:
        return self.context.app.now()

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

    async def run(self, call: ActionCall) -> Card | None:
        """Privacy is checked first, since an error such as "no place fits" can tell as much as a card."""
        called, request = action_of(call), self
        if not self.private and (called.private or await self._withholds(called.draws_on)):
            raise NotForChannel(call)
        if not self.private and called.draws_on:
            seen = replace(self.context, for_channel=True, own_private=self.pressed_share)
            request = replace(self, context=seen)
        if called.changes and self.only_shows:
            yes = Button("Yes, go ahead", call, discord.ButtonStyle.primary)
            return Card("**Show** changes nothing. Shall I do what you asked?", rows=[[yes]])
        is_change = bool(called.changes) and not called.declines
        try:
            card = await called.function(request, *call.args)
        except NotForChannel:  # it has acted, and only its answer is withheld
            self.effects.changed |= is_change
            raise
        self.effects.changed |= is_change
        return card

    def share_buttons(self, call: ActionCall) -> list[Button]:
        """For a private card: the button that posts the answer to `call`, if there is a channel for it."""
        return [Button("Share", call, shares=True)] if self.private and self.context.server else []

    async def left_out(self) -> Private:
        """Return which of their notes and their home the answer leaves out, since it is for a channel."""
        if self.context.own_private:
            return Private.NOTHING
        return await privacy.held(self.context, self.member) & (Private.NOTES | Private.HOME)

    async def _withholds(self, kinds: Private) -> bool:
        if not kinds or self.pressed_share:
            return False
        return await privacy.withholds(self.context, self.member, kinds)


class Action(Generic[P]):
    def __init__(
        self,
        name: str,
        function: Callable[Concatenate[Request, P], Awaitable[Card | None]],
        secret: bool,
        private: bool,
        draws_on: Private,
        form: Form | None,
        changes: State | None,
        declines: bool,
    ) -> None:
        self.name, self.secret, self.private, self.draws_on = name, secret, private, draws_on
        self.form, self.changes, self.declines = form, changes, declines
        self.function: Callable[..., Awaitable[Card | None]] = function
        _, *self._parameters = inspect.signature(function).parameters.values()
        assert name not in _ACTIONS, name
        _ACTIONS[name] = self

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> ActionCall:
        bound = inspect.Signature(self._parameters).bind(*args, **kwargs)
        bound.apply_defaults()
        return ActionCall(self.name, bound.args)

    def decode(self, text: str) -> ActionCall:
        """A button that is older than a parameter gets that parameter's default."""
        given = json.loads(text)
        defaults = [p.default for p in self._parameters[len(given) :] if p.default is not p.empty]
        return ActionCall(self.name, self.codec.validate_json(json.dumps([*given, *defaults])))

    @cached_property
    def codec(self) -> TypeAdapter[tuple[Any, ...]]:
        shape: Any = GenericAlias(tuple, tuple(parameter.annotation for parameter in self._parameters))
        return TypeAdapter(shape, config=ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))


_ACTIONS: dict[str, Action[...]] = {}


def action(
    name: str,
    *,
    secret: bool = False,
    private: bool = False,
    draws_on: Private = Private.NOTHING,
    form: Form | None = None,
    changes: State | None = None,
    declines: bool = False,
) -> Callable[[Callable[Concatenate[Request, P], Awaitable[Card | None]]], Action[P]]:
    """Register an action.

    name: what its buttons carry. Never change it: they stay in Discord for good.
    secret: its arguments stay in the store, since anyone who sees a button can read what it carries.
    private: its answer, or error, is never for a channel.
    draws_on: its answer depends on these. In a channel it runs without what is private there, or not at all.
    form: its button opens this first, and `Request.typed` is what they entered. Its arguments must be short.
    changes: it saves, deletes or notifies. Its buttons act once, and only while this state is as it was.
    declines: all that it changes is to use up a question's buttons.
    """
    return lambda function: Action(name, function, secret, private, draws_on, form, changes, declines)


async def no_state(request: Request, *args: object) -> None:
    """Stand as the `changes` of an action whose buttons stay good whatever else happens."""


class NotForChannel(Exception):
    """A call was not run, since the channel would have seen its answer."""

    def __init__(self, call: ActionCall) -> None:
        self.call = call


def action_of(call: ActionCall) -> Action[...]:
    return _ACTIONS[call.name]


def form_of(encoded: str) -> Form | None:
    found = _ACTIONS.get(encoded.partition(":")[0])
    return found.form if found else None


def encode(call: ActionCall) -> str:
    return f"{call.name}:{action_of(call).codec.dump_json(call.args).decode()}"


def decode(text: str) -> ActionCall:
    name, _, args = text.partition(":")
    try:
        return _ACTIONS[name].decode(args)
    except (KeyError, ValueError):
        raise DinecastError("That button has expired. Run the command again.") from None
