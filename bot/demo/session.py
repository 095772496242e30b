"""Running the demo."""

import asyncio
import sys
import tempfile
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import nullcontext
from datetime import UTC, datetime
from pathlib import Path

from bot.console import console, progress_bar
from bot.demo import chat, history, scratch
from bot.demo.browser import open_preview
from bot.demo.simulator import Refusal, Simulator
from bot.demo.transcript import Transcript
from core.errors import DinecastError
from core.settings import Settings

_ENCODER_WAIT_S = 45


async def run_demo(settings: Settings, *, browser: bool) -> None:
    with tempfile.TemporaryDirectory(prefix="dinecast-demo-") as folder:
        with progress_bar() as progress:
            settings = await scratch.prepare(settings, Path(folder), progress)
        async with Simulator(settings).running(datetime.now(UTC)) as sim:
            places = (await sim.app.context(None)).catalog.places
            invented = " of an invented town" if any("town" in place.sources for place in places) else ""
            console.print(
                f"Dinecast demo, on {len(places):,} places{invented}. Nothing that you do here is kept."
            )
            if invented:
                await history.add(sim)
                console.print(history.INTRODUCTION)
            with console.status(
                "Getting the sentence encoder ready. The first time, that means a 23 MB download."
            ):
                await asyncio.to_thread(sim.app.language.get, _ENCODER_WAIT_S)
            if browser:
                await _in_browser(sim)
            else:
                async with sim.real_time() if sys.stdin.isatty() else nullcontext():
                    await _in_terminal(sim)


async def _in_terminal(sim: Simulator) -> None:
    typing = sys.stdin.isatty()
    if typing:
        console.print(f"Type lines like these, starting with `ana: !help`. Ctrl-D ends.\n\n{chat.GUIDE}\n")
    transcript = Transcript(sim)
    async for line in _lines():
        if line.strip() and not typing:
            print(line.strip(), flush=True)
        if "review" in line.lower():
            await _await_writer(sim)
        try:
            await chat.act(sim, line)
        except (DinecastError, OSError, *Refusal) as error:
            console.print(f"Demo: {error}")
        for reply in transcript.news():
            print(reply, end="\n\n", flush=True)


async def _in_browser(sim: Simulator) -> None:
    async with open_preview(sim, list(history.FRIENDS)) as preview:
        print(preview.url, flush=True)
        console.print("Open that address, which only this machine can reach. Ctrl-C ends.")
        console.print("Change member at the top of the page. Type `wait 2h` to let time pass.")
        await asyncio.to_thread(webbrowser.open, preview.url)
        await preview.wait_closed()


async def _await_writer(sim: Simulator) -> None:
    with console.status("Getting GPT-2 ready. The first time, that means a 550 MB download."):
        await sim.app.reviewer.ready()


async def _lines() -> AsyncIterator[str]:
    """From a daemon thread, since Ctrl-C cannot interrupt a read."""
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[str | None]()

    def read() -> None:
        with open(sys.stdin.fileno(), encoding="utf-8", errors="replace", closefd=False) as typed:
            for line in typed:
                loop.call_soon_threadsafe(lines.put_nowait, line)
        loop.call_soon_threadsafe(lines.put_nowait, None)

    threading.Thread(target=read, daemon=True).start()
    while (line := await lines.get()) is not None:
        yield line
