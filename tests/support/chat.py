"""The real bot in simcord, held to the rules of Discord that simcord lets pass."""

import json
import logging
import re
import time
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import discord
import jsonschema_rs

from bot.demo.chat import act
from bot.demo.simulator import Simulator
from bot.demo.transcript import Transcript
from tests.support.tiny_gpt import install_tiny_writer

MONDAY_AFTERNOON = datetime(2027, 3, 1, 15, tzinfo=UTC)
FIRST_RESPONSE_S = 3
GROUP_CHAT = 2  # among an interaction's contexts
LAYOUT, NO_EMBEDS = 1 << 15, 1 << 2  # the flags of Components V2, and of suppressed embeds
UNFURLS = re.compile(r"(?<!<)\bhttps?://(?!discord\.com/channels/)")
SPEC = Path(__file__).parents[3] / "shared" / "data" / "discord-openapi.json"
ROUTES = {
    r"POST /channels/\d+/messages": "/channels/{channel_id}/messages",
    r"PATCH /channels/\d+/messages/\d+": "/channels/{channel_id}/messages/{message_id}",
    r"POST /interactions/.+/callback": "/interactions/{interaction_id}/{interaction_token}/callback",
    r"POST /webhooks/[^/]+/[^/]+": "/webhooks/{webhook_id}/{webhook_token}",
    r"PATCH /webhooks/.+/messages/.+": "/webhooks/{webhook_id}/{webhook_token}/messages/@original",
    r"PUT /applications/\d+/commands": "/applications/{application_id}/commands",
}


class Replies(str):
    """All that the bot said in answer to one line, as the demo prints it."""

    def __new__(cls, messages):
        replies = super().__new__(cls, "\n".join(messages))
        replies.public = "\n".join(text for text in messages if not text.startswith("Dinecast (only"))
        replies.private = "\n".join(text for text in messages if text.startswith("Dinecast (only"))
        replies.numbered = re.findall(r"^  \d+\. (.+?)(?:  .*)?$", replies, re.MULTILINE)
        return replies


class Chat:
    """Call it with the demo's chat lines. In them `%` stands for the form under test, `!` or `/`."""

    def __init__(self, sim, form):
        self.sim, self.form = sim, form
        self.expected_errors = []  # patterns of log messages that this test provokes
        self.allowed_errors = []  # of those that it may
        self._transcripts = {}

    async def __call__(self, *lines, channel=None):
        """The replies to the last line."""
        for line in lines:
            await act(self.sim, line.replace(": %", f": {self.form}", 1), channel)
            replies = self.news(channel)
        return replies

    def news(self, channel=None):
        key = channel and channel.id
        return Replies(self._transcripts.setdefault(key, Transcript(self.sim, channel)).news())

    async def privately(self, line):
        """A command whose answer is private, which in the `!` form lies behind a button."""
        replies = await self(line)
        if line.replace("%", self.form, 1).partition(": ")[2].startswith("!"):
            name = line.partition(":")[0]
            assert replies == f"Dinecast:\n  This is for @{name} alone.\n  [Show]"
            replies = await self(f"{name}: [Show]")
        assert not replies.public
        return replies

    async def shown(self, *lines):
        """The replies to the last line, with its Show button pressed if it has one."""
        replies = await self(*lines)
        return await self(f"{lines[-1].partition(':')[0]}: [Show]") if "[Show]" in replies else replies

    def own_role(self):
        """A mention of the bot's managed role. simcord leaves out the tag that says whose it is."""
        guild = self.sim.bot.get_guild(self.sim.channel.guild.id)
        [role] = [role for role in guild.me.roles if role.managed]
        role.tags = discord.RoleTags({"bot_id": guild.me.id})
        return role.mention

    async def befriend(self, first, *others):
        await self(f"{first}: !friend circle", *(f"{name}: [Count me in]" for name in others))

    async def stars(self, name):
        """Their ratings in the store, by the place's name."""
        context = await self.sim.app.context(self.sim.channel.guild.id)
        diner = await context.diner(self.sim.person(name).id)
        return {context.any_place(place).name: stars for place, stars in diner.ratings.items()}

    async def at_once(self, presses):
        """Every (name, label) arrives before the bot has answered any."""
        backend, held = self.sim.backend, []
        listeners, backend.subscribers[:] = list(backend.subscribers), [lambda *event: held.append(event)]
        for name, label in presses:
            await self.sim.press(self.sim.person(name), label)
        backend.subscribers[:] = listeners
        for record in list(backend.interactions.values())[-len(held) :]:
            record.initial_response_deadline = None  # the presses above let simulated time pass
        for event in held:
            backend.emit(*event)
        await self.sim.settle()
        return self.news()


class Inspector(logging.Handler):
    """Stands in for simcord's request log, and so sees each request as it is made."""

    def __init__(self, sim):
        super().__init__(logging.WARNING)
        self.sim, self.requests, self.faults, self.logged, self._arrivals = sim, [], [], [], {}
        self._unanswered = set()  # channels in which the bot's role was mentioned

    def emit(self, record):
        if record.name.startswith(("bot", "core")) or record.levelno >= logging.ERROR:
            self.logged.append(self.format(record))

    def __iter__(self):
        return iter(self.requests)

    def __len__(self):
        return len(self.requests)

    def arrive(self, event, payload):
        if event == "INTERACTION_CREATE":
            self._arrivals[str(payload["id"])] = time.perf_counter()  # simcord stops the other clocks
        if event == "MESSAGE_CREATE" and (guild := self.sim.bot.get_guild(int(payload.get("guild_id") or 0))):
            if payload["author"]["id"] == str(guild.me.id):
                self._unanswered.discard(payload["channel_id"])
            elif guild.self_role and str(guild.self_role.id) in payload["mention_roles"]:
                self._unanswered.add(payload["channel_id"])

    def append(self, request):
        self.requests.append(request)
        self.faults += [f"{request.method} {request.path}: {fault}" for fault in self._inspect(request)]

    def _inspect(self, request):
        _, resource, first_id, *_ = [*request.path.split("/"), ""]
        body = request.json if isinstance(request.json, dict) else {}
        if resource == "interactions":
            body = body.get("data") or {}
            if time.perf_counter() - self._arrivals[first_id] > FIRST_RESPONSE_S:
                yield "the first response came too late"
        if request.method == "PATCH" and (body.get("allowed_mentions") or {}).get("users"):
            yield "an edit notifies nobody"
        if (request.method, resource) == ("POST", "webhooks") and any(
            record.loading and record.token in request.path
            for record in self.sim.backend.interactions.values()
        ):
            yield "a follow-up answered a deferred command, which Discord deprecates"
        for command in request.json if request.method == "PUT" and resource == "applications" else ():
            if command.get("integration_types") != [0] or GROUP_CHAT in (
                command.get("contexts") or [GROUP_CHAT]
            ):
                yield f"{command['name']} would be offered where the bot is not a member"
        choices = body.get("choices", [])
        if len(choices) > 25 or any(not 1 <= len(choice["name"]) <= 100 for choice in choices):
            yield "too many choices, or too long a one"
        mentions = body.get("allowed_mentions", {"parse": ["everyone"]})
        if (body.get("content") or (body.get("flags") or 0) & LAYOUT) and (
            mentions.get("parse") or mentions.get("roles")
        ):
            yield "its text could notify anyone"
        flags = body.get("flags") or 0
        if UNFURLS.search(body.get("content") or "") and not flags & NO_EMBEDS:
            yield "a link would unfurl"
        for row in body.get("components") or ():
            for menu in row.get("components", ()):
                if menu.get("min_values") == 0 and menu.get("required", True):
                    yield "a menu that may be left empty is required"
        if (body.get("flags") or 0) & LAYOUT and mentions.get("users"):
            yield "a ping in Components V2 is an empty notification"
        channel = resource == "channels" and self.sim.bot.get_channel(int(first_id))
        if getattr(channel, "guild", None):
            allowed = channel.permissions_for(channel.guild.me)
            if (body.get("embeds") and not allowed.embed_links) or (
                body.get("attachments") and not allowed.attach_files
            ):
                yield "it needs a permission that the bot lacks"
        for pattern, route in ROUTES.items() if SPEC.exists() else ():
            if re.fullmatch(pattern, f"{request.method} {request.path}"):
                errors = _validator(route, request.method.lower()).iter_errors(_as_sent(request.json))
                yield from (f"{error.instance_path}: {error.message[-300:]}" for error in errors)

    def verdict(self, expected_errors, allowed_errors):
        hanging = [
            f"interaction {record.command_name or record.type} was never answered"
            for record in self.sim.backend.interactions.values()
            if not record.responded or record.loading
        ]
        hanging += ["a mention of the bot's role was never answered" for _ in self._unanswered]
        patterns = expected_errors + allowed_errors
        unexpected = [line for line in self.logged if not any(re.search(p, line) for p in patterns)]
        missing = [p for p in expected_errors if not any(re.search(p, line) for line in self.logged)]
        return self.faults + hanging + unexpected + [f"never logged: {pattern}" for pattern in missing]


@cache
def _spec():
    return json.loads(SPEC.read_text("utf-8"))


@cache
def _validator(route, method):
    body = _spec()["paths"][route][method]["requestBody"]["content"]["application/json"]["schema"]
    return jsonschema_rs.Draft202012Validator({**body, "components": _spec()["components"]})


def _as_sent(value, key=None):
    """The specification has ids as strings only, while Discord takes the numbers that discord.py sends."""
    if isinstance(value, dict):
        return {name: _as_sent(inner, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [_as_sent(inner, key) for inner in value]
    return str(value) if key in ("users", "id") and isinstance(value, int) else value


@asynccontextmanager
async def open_chat(settings, form="!", *, writer=True, **options):
    if writer:
        install_tiny_writer(settings)
    sim = Simulator(settings, **options)
    sim.backend.http_requests = inspector = Inspector(sim)
    sim.backend.subscribers.append(inspector.arrive)
    chat = Chat(sim, form)
    logging.getLogger().addHandler(inspector)
    try:
        async with sim.running(MONDAY_AFTERNOON):
            yield chat
    finally:
        logging.getLogger().removeHandler(inspector)
    faults = inspector.verdict(chat.expected_errors, chat.allowed_errors)
    assert not faults, "\n".join(faults)
