"""Play threads of chat through the real bot, and print each reply for someone to judge.

    DINECAST_DATA_DIR=... python benchmarks/conversation.py threads.txt

The file holds the demo's lines, with an empty line between threads. Each thread has a new server and new
people, and the first begins on a Monday evening. A line that starts with # is printed and not played. The
data folder is copied, and stays as it is.
"""

import asyncio
import re
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from bot.console import progress_bar
from bot.demo import chat, scratch
from bot.demo.simulator import Refusal, Simulator
from bot.demo.transcript import Transcript
from core.errors import DinecastError
from core.settings import Settings

MONDAY_EVENING = datetime(2027, 3, 1, 17, tzinfo=UTC)
ENCODER_WAIT_S = 120


async def play(sim: Simulator, thread: str) -> None:
    await sim.start_afresh()
    transcript = Transcript(sim)
    transcript.news()  # earlier threads' direct messages
    for line in thread.splitlines():
        print(line)
        try:
            await chat.act(sim, line)
        except (DinecastError, *Refusal) as error:
            print(f"    Demo: {error}")
            continue
        replies = transcript.news() or ["(no reply)"] * (not line.startswith("#"))
        for reply in replies:
            print(re.sub(r"(?m)^", "    ", reply), flush=True)


async def main(threads: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        with progress_bar() as progress:
            settings = await scratch.prepare(Settings(), Path(folder), progress)
        async with Simulator(settings).running(MONDAY_EVENING) as sim:
            await asyncio.to_thread(sim.app.language.get, ENCODER_WAIT_S)
            for number, thread in enumerate(re.split(r"\n\s*\n", threads.strip()), 1):
                print(f"\n=== Thread {number}")
                await play(sim, thread)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]).read_text("utf-8")))
