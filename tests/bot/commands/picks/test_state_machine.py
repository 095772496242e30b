"""Seeded play of days, invitations, votes and bookings, with closures, merges, forgetting and restarts."""

import json
import random
import re
import sqlite3
from collections import Counter
from contextlib import closing
from unittest.mock import AsyncMock

import pytest

from core.picks.state import UNDECIDED, Stage
from core.services.retraining import RetrainScheduler
from core.store import picks
from tests.support.picks import context_of, own_card, tally
from tests.support.sample_places import SAMPLE_PLACES

NAMES = ["ana", "ben", "cho", "dev"]
STEPS = 110
ENDS = ("eaten", "nowhere", "cancelled")
LAST_WORDS = {
    "rate": "How was",
    "nowhere": "No place fits everyone, so",
    "no day": "Nobody marked",
    "called off": "is called off. ",
}
LOG = """
    CREATE TABLE stage_log (pick_id, old, new);
    CREATE TRIGGER log_stage AFTER UPDATE OF stage ON picks WHEN OLD.stage != NEW.stage
        BEGIN INSERT INTO stage_log VALUES (NEW.id, OLD.stage, NEW.stage); END;
    CREATE TABLE news_log (pick_id, news);
    CREATE TRIGGER log_news AFTER INSERT ON notices
        BEGIN INSERT INTO news_log VALUES (NEW.pick_id, NEW.news); END"""
COUNTED = """FROM approvals JOIN attendees USING (pick_id, member_id) JOIN options USING (pick_id, place_id)
             WHERE pick_id = ? AND standing = 'going' AND status = 'live'"""


def named(card, start):
    return {
        name for line in card.splitlines() if line.startswith(start) for name in re.findall(r"@(\w+)", line)
    }


class Play:
    def __init__(self, chat, seed):
        self.chat, self.sim, self.chance, self.pressed = chat, chat.sim, random.Random(seed), set()

    async def step(self):
        moves = {self.press: 26, self.command: 6, self.edit_place: 4, self.wait: 2, self.upset: 1}
        live = await self.under_way()
        [move] = self.chance.choices(list(moves), list(moves.values())) if live else [self.start]
        await move(self.chance.choice(NAMES))
        await self.sim.settle()

    async def under_way(self):
        return await picks.under_way(self.sim.app.db, self.sim.channel.guild.id)

    def place(self):
        return f"dinecast#{self.chance.randint(1, len(SAMPLE_PLACES))}"

    async def start(self, name):
        ways = [
            "",
            "@ben @cho",
            "@ana @dev steak",
            "thai",
            self.place(),
            f"@ana {self.place()} or {self.place()}",
        ]
        when = self.chance.choice(["in 5 hours", "tomorrow or the day after tomorrow"])
        await self.chat(f"{name}: {self.chance.choice('!/')}pick {self.chance.choice(ways)} {when}")

    async def command(self, name):
        lines = [f"suggest {self.place()}"] * 2 + [
            "pick move 2 hours later",
            "pick move in 20 min",
            "pick history",
            *(f"pick invite @{other}" for other in NAMES[2:]),
        ]
        lines += ["pick every day lunch", "pick stop", "prefs diet:vegetarian", f"never {self.place()}"]
        if line := self.chance.choice([*lines, None, None]):
            await self.chat(f"{name}: /{line}")
        else:
            await self.start(name)

    async def press(self, name):
        """Any of a pick's buttons that they can see, stale ones too. Those not pressed yet come first."""
        person, by_action = self.sim.person(name), {}
        for message, control in self.sim.controls(person):
            if found := re.search(r":(?:picks|confirming)\.(\w+):", control["custom_id"]):
                by_action.setdefault(found[1], []).append((message, control))
        if not by_action:
            return
        weights = [
            {"approve": 8, "toggle_day": 8, "join": 3, "hurry": 3, "book": 8}.get(one, 1)
            * (1 if one in self.pressed else 4)
            for one in by_action
        ]
        [action] = self.chance.choices(list(by_action), weights)
        message, control = self.chance.choice(by_action[action][:8])
        self.pressed.add(action)
        result = await self.sim.click(person, message, control)
        if result.modal:
            await self.sim.do(lambda: person.submit_modal(result, {"text": self.place()}))

    async def edit_place(self, name):
        context = await context_of(self.chat)
        listed = [option.place for pick in await self.under_way() for option in pick.options] or [1]
        place = context.catalog.place(self.chance.choice(listed))
        other = context.catalog.place(self.chance.choice([*listed, *range(1, 6)]))
        if len(context.catalog.merged) > 2:
            await self.chat(f"ana: !place unmerge dinecast#{next(iter(context.catalog.merged)).id}")
        elif self.chance.random() < 0.4:
            await self.chat(f"ana: !place merge dinecast#{place.id} | dinecast#{other.id}")
        else:
            report = "It's open again" if place.closed else "Report closed"
            await self.chat(f"{name}: /rate dinecast#{place.id}", f"{name}: [Details]", f"{name}: [{report}]")

    async def wait(self, name):
        await self.sim.wait(self.chance.choice([600, 3600, 3 * 3600]))

    async def upset(self, name):
        if self.chance.random() < 0.5:
            await self.sim.restart(self.chance.choice([0, 2 * 3600]))
        else:
            await self.chat(f"{name}: /mydata forget", f"{name}: [Forget me]")

    async def check_cards(self):
        """Against the store's rows, and not the code that reads them."""
        db, context = self.sim.app.db, await context_of(self.chat)
        for pick in await self.under_way():
            card = await own_card(self.chat, pick)
            zone, rows = (
                context.catalog.zone,
                await db.all("SELECT * FROM attendees WHERE pick_id = ?", pick.id),
            )
            people = {self.sim.name_of(row["member_id"]): row for row in rows}
            going = {name for name, row in people.items() if row["standing"] == "going"}
            invited = {name for name, row in people.items() if row["standing"] == "invited"}
            assert (
                8 <= pick.due_at.astimezone(zone).hour < 23
                or not 8 <= pick.meal_at.astimezone(zone).hour < 23
            )
            if pick.stage is Stage.SCHEDULING:
                marks = {name: json.loads(people[name]["can_make"]) for name in going}
                assert named(card, "Yet to answer") == invited | {name for name in going if not marks[name]}
                for label, count in re.findall(r"^\w+ (\d+) \w+  👍.(\d+)", card, re.MULTILINE):
                    day = [at.astimezone(zone).day for at in pick.days].index(int(label))
                    assert int(count) == sum(day in own for own in marks.values())
                continue
            assert (named(card, "Going"), named(card, "Invited")) == (going, invited)
            if pick.stage not in UNDECIDED:
                [(meal,)] = await db.all("SELECT meal_at FROM picks WHERE id = ?", pick.id)
                booked = {name for name, row in people.items() if row["booked_for"] == meal}
                assert named(card, "✅ Booked by") == booked and len(booked) <= 1
                assert ("Closed for good" in card) == context.any_place(pick.place).closed
                continue
            [(hidden,)] = await db.all("SELECT counts_hidden FROM picks WHERE id = ?", pick.id)
            counted = [] if hidden else await db.all(f"SELECT place_id {COUNTED}", pick.id)
            counts = Counter(place for (place,) in counted)
            sql = "SELECT place_id FROM options WHERE pick_id = ? AND status = 'live' ORDER BY number"
            live = [context.catalog.places[place] for (place,) in await db.all(sql, pick.id)]
            assert await tally(self.chat, pick) == [(place.name, counts[place.id]) for place in live]
            [(voted,)] = await db.all(f"SELECT count(DISTINCT member_id) {COUNTED}", pick.id)
            assert (
                not live or ("Counts are hidden" if hidden else f"{voted} of {len(going)} have voted") in card
            )
            assert not any(place.closed for place in live) and len({o.number for o in pick.live}) == len(live)


@pytest.mark.parametrize("seed", [1, 2])
async def test_cards_match_the_store_and_each_pick_ends_once(prefix_chat, seed, settings, monkeypatch):
    monkeypatch.setattr(RetrainScheduler, "start_if_due", AsyncMock())  # each would take seconds
    chat, play = prefix_chat, Play(prefix_chat, seed)
    await chat.befriend(*NAMES[:3])
    with closing(sqlite3.connect(settings.folder.store)) as store:
        store.executescript(LOG)
    await chat("ana: !pick @dev Pho 88 saturday", "ben: !pick @ana @cho thursday or friday")
    for _ in range(STEPS):
        await play.step()
        await play.check_cards()
    if "[Stop repeating]" in await chat("ana: !pick stop"):
        await chat("ana: [Stop repeating]")
    await chat.sim.restart(4 * 3600)
    while await play.under_way():
        await chat("wait 3h")

    db = chat.sim.app.db
    made = [pick_id for (pick_id,) in await db.all("SELECT id FROM picks")]
    changes = await db.all("SELECT * FROM stage_log")
    assert sorted(pick_id for pick_id, _, new in changes if new in ENDS) == made and len(made) > 1
    assert not [old for _, old, _ in changes if old in ENDS]
    last = [(pick_id, news) for pick_id, news in await db.all("SELECT * FROM news_log") if news in LAST_WORDS]
    assert len(last) == len(dict(last)) and not await db.all("SELECT * FROM notices")
    said = [message.content + " " for message in chat.sim.messages() if not chat.sim.viewer(message)]
    for news, words in LAST_WORDS.items():
        sent = [text for text in said if words in text and not text.startswith("It is")]
        assert len(sent) == list(dict(last).values()).count(news)
    for pick_id in made:
        assert "[" not in await own_card(chat, await picks.load(db, pick_id))  # no button is left
    assert len(play.pressed) >= 10 and {"toggle_day", "book", "join"} <= play.pressed
    assert {"invited", "day chosen", "booked"} <= {news for _, news in await db.all("SELECT * FROM news_log")}
