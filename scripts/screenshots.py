"""Photograph cards at a phone's width: python scripts/screenshots.py FOLDER < CHAT

CHAT holds the demo's lines, which are played on a scratch copy of the data folder. A line `=NAME [words]`
saves FOLDER/NAME.png: the message that changed last, of those that ana sees and that hold those words.
It needs `pip install playwright`, and Chromium on the PATH.
"""

import asyncio
import shutil
import sys
import tempfile
from datetime import UTC, datetime
from functools import partialmethod
from pathlib import Path

from PIL import Image
from playwright.async_api import BrowserType

from bot.demo import chat, history, scratch
from bot.demo.simulator import Simulator
from core.progress import silent
from core.settings import Settings

FRIDAY_AFTERNOON = datetime(2027, 3, 5, 15, tzinfo=UTC)
WIDTH, HEIGHT = 390, 1600  # pixels; tall enough to show how far a card overruns a screen of 750


def last_changed(sim: Simulator, words: str) -> int:
    seen = [
        message
        for message in reversed(sim.messages())
        if sim.viewer(message) in (None, sim.person("ana").id)
        and words in f"{message.content} {message.components}"
    ]
    return max(seen, key=lambda message: message.edited_timestamp or message.timestamp).id


async def main(folder: Path, lines: list[str], work: Path) -> None:
    settings = await scratch.prepare(Settings(), work, silent)
    async with Simulator(settings).running(FRIDAY_AFTERNOON) as sim:
        if any("town" in place.sources for place in (await sim.app.context(None)).catalog.places):
            await history.add(sim)
            for friend in history.FRIENDS:  # the preview names only the server's members
                sim.person(friend)
        if any("review" in line for line in lines):
            await sim.app.reviewer.ready()
        async with sim.env.preview(sim.channel, viewers=[sim.person("ana")]) as preview:
            for line in lines:
                if not line.startswith("="):
                    await chat.act(sim, line)
                    continue
                name, _, words = line[1:].partition(" ")
                file, target = folder / f"{name}.png", last_changed(sim, words)
                await preview.screenshot(file, target=target, viewport=(WIDTH, HEIGHT), allow_incomplete=True)
                print(name, "{} × {}".format(*Image.open(file).size))


if __name__ == "__main__":
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    BrowserType.launch = partialmethod(
        BrowserType.launch, executable_path=shutil.which("chromium"), args=quiet
    )
    with tempfile.TemporaryDirectory() as work:
        asyncio.run(main(Path(sys.argv[1]), sys.stdin.read().splitlines(), Path(work)))
