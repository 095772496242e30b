"""Time and weigh `dinecast run` itself, with Discord on loopback: python -m benchmarks.start_up DATA_DIR

It starts twice. The first start compiles all its bytecode, which `scripts/setup` otherwise does.
"""

import argparse
import asyncio
import os
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.memory import megabytes
from bot.demo import scratch
from core.progress import silent
from core.settings import Settings
from tests.support.fake_discord import TOKEN, serve_discord

LINES = (
    "!recommend",
    "!review dinecast#1",
    "!crave spicy noodles",
    "!rate dinecast#1 4 | fresh noodles",
    "!recommend by:text",
)


async def main(data: Path, work: Path) -> None:
    await scratch.prepare(Settings(data_dir=data), work / "data", silent)
    for title in ("With no bytecode", "As usual"):
        print(f"{title}:")
        await start(work)


async def start(work: Path) -> None:
    bytecode = {"PYTHONPYCACHEPREFIX": str(work / "bytecode"), "PYTHONDONTWRITEBYTECODE": ""}
    async with serve_discord() as wire:
        began = time.perf_counter()
        bot = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "tests.support.killable_tasks", "run", work / "data", wire.url),
            env=os.environ | bytecode | {"DISCORD_TOKEN": TOKEN},
            stdout=asyncio.subprocess.DEVNULL,
            stderr=asyncio.subprocess.DEVNULL,
        )
        try:
            await wire.online.wait()
            print(f"{time.perf_counter() - began:.1f} s: connected")
            for line in LINES:
                await wire.say(1, line)
                reply = await wire.reply()
                print(f"{time.perf_counter() - began:.1f} s: {line} -> {reply[:60]}")
            print("Peak MB:", megabytes(bot.pid, "VmHWM"))
        finally:
            bot.terminate()
            await bot.wait()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    with tempfile.TemporaryDirectory() as work:
        asyncio.run(main(parser.parse_args().data, Path(work)))
