"""Reading and pressing a pick's messages in a `Chat`."""

import re

from bot.demo.transcript import Transcript
from core.store import picks


async def latest(chat):
    [(pick_id,)] = await chat.sim.app.db.all("SELECT max(id) FROM picks")
    return await picks.load(chat.sim.app.db, pick_id)


async def context_of(chat):
    return await chat.sim.app.context(chat.sim.channel.guild.id)


def message_of(chat, pick):
    return chat.sim.backend.messages[pick.channel][pick.message]


async def own_card(chat, pick=None):
    """As the channel sees it now."""
    return Transcript(chat.sim).text(message_of(chat, pick or await latest(chat)))


async def tally(chat, pick=None):
    """The name and the votes of each entry on the card."""
    entries = re.findall(r"^\d+\. (.+?)(?:  👍 (\d+))?$", await own_card(chat, pick), re.MULTILINE)
    return [(name, int(count or 0)) for name, count in entries]


async def options(chat):
    return [name for name, _ in await tally(chat)]


async def votes(chat):
    return [count for _, count in await tally(chat)]


def announcements(chat, start):
    return [message for message in chat.sim.messages() if message.content.startswith(start)]


def pinged(chat, start):
    """Whom the latest new message that starts so was allowed to notify."""
    posts = (request.json for request in chat.sim.backend.http_requests if request.method == "POST")
    *_, last = (
        body for body in posts if isinstance(body, dict) and (body.get("content") or "").startswith(start)
    )
    return [chat.sim.name_of(int(user)) for user in last["allowed_mentions"].get("users", ())]


async def press_on(chat, message, name, label):
    person = chat.sim.person(name)
    button = next(c for m, c in chat.sim.controls(person) if m.id == message.id and c.get("label") == label)
    await chat.sim.click(person, message, button)
    return chat.news()


async def press_on_card(chat, name, label):
    """Where a newer private ballot has a button with the same label."""
    return await press_on(chat, message_of(chat, await latest(chat)), name, label)


def report_closed(name, place):
    return f"{name}: /rate {place}", f"{name}: [Details]", f"{name}: [Report closed]"
