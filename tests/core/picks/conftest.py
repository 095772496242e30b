from contextlib import asynccontextmanager
from datetime import UTC, datetime

import pytest

from core.picks import organising, stages
from core.picks.organising import Plan
from core.services import friendships
from core.services.app import open_app
from core.services.requests import read_request

SERVER, CHANNEL = 1, 2


class Server:
    """One server's picks with no Discord, on a clock that the test moves."""

    now = datetime(2027, 3, 1, 15, tzinfo=UTC)

    async def context(self):
        return await self.app.context(SERVER)

    async def start(self, line, people):
        """With the vote open."""
        context = await self.context()
        plan = Plan(await read_request(context, line), people=people)
        for member in people[1:]:
            await friendships.ask(context, member, people[0])
            await friendships.ask(context, people[0], member)
        return await organising.start(context, people[0], CHANNEL, plan)

    async def places(self, pick):
        context = await self.context()
        return [context.catalog.place(option.place) for option in pick.live]

    async def run_to_deadline(self, pick):
        self.now = pick.due_at
        return await stages.catch_up(self.app, pick.id)


@pytest.fixture
def open_server(settings):
    @asynccontextmanager
    async def opened():
        server = Server()
        async with open_app(settings, lambda: server.now) as server.app:
            yield server

    return opened
