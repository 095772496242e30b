"""Weigh a first start and a month of use under a cap, on Linux: python -m benchmarks.small_host CITY.geojson

The bot starts on an empty data folder with nothing exported, sets up the city from a simulated Overpass, and
serves twelve friends for four weeks, retraining by itself. Then it refreshes the map while it retrains.

A watchdog enforces the cap on the sum of the running processes' own peaks, which is never less than what they
hold together. It includes the simulated Discord and map services. To have the kernel enforce it as well:
    systemd-run --user --scope -p MemoryMax=1500M -p MemorySwapMax=0 python -m benchmarks.small_host FILE
"""

import argparse
import asyncio
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from typing import Any

import psutil

from benchmarks.memory import megabytes

NAMES = ["ana", "ben", "cho", "dev", "eli", "fay", "gus", "hal", "ida", "jon", "kim", "lou"]
REQUESTS = ["", "cheap thai tonight", "something warm and spicy", "a cosy place for a date", "pizza"]
SAMPLE_EVERY_S = 0.1


def read_city(path: Path) -> list[dict[str, Any]]:
    """Its points, as Overpass would give them."""
    points = [f for f in json.loads(path.read_bytes())["features"] if f["geometry"]["type"] == "Point"]
    return [
        {"type": "node", "id": number, "tags": {"amenity": "restaurant"} | point["properties"]}
        | dict(zip(("lon", "lat"), point["geometry"]["coordinates"], strict=False))
        for number, point in enumerate(points, 1)
    ]


async def use(city: Path, work: Path) -> None:
    """Writes the name of each phase to a file as it begins."""
    from bot.demo import chat
    from bot.demo.simulator import Simulator
    from bot.demo.transcript import Transcript
    from core.settings import Settings
    from tests.support.fake_osm import hit, serve_maps

    async def say(*lines: str, expecting: str = "") -> None:
        for line in lines:
            await chat.act(sim, line)
        said = "\n".join(transcript.news())
        if expecting not in said or "went wrong" in said:
            sys.exit(f"After {lines}, the bot said:\n{said}")

    elements, chance, begin = read_city(city), random.Random(0), (work / "phase").write_text
    centre = [median(element[axis] for element in elements) for axis in ("lat", "lon")]
    async with serve_maps(elements=elements, cities={"city": [hit("City", *centre)]}) as maps:
        settings = maps.pointed_at(Settings(_env_file=None, data_dir=work / "data"))
        async with Simulator(settings).running(datetime(2027, 3, 1, 12, tzinfo=UTC)) as sim:
            transcript = Transcript(sim)
            await say("ana: !setup City 25km", expecting="places within")
            await sim.app.reviewer.ready()
            assert await asyncio.to_thread(sim.app.language.get, 600)

            begin("A month of use and retraining")
            ids = (await sim.app.context(sim.channel.guild.id)).catalog.places.ids.tolist()
            print(f"{len(ids):,} places", flush=True)
            await say("ana: !friend circle", *(f"{name}: [Count me in]" for name in NAMES[1:]))
            for _ in range(4):
                for name in NAMES:
                    for place in chance.sample(ids[:150], 6):
                        await say(f"{name}: !rate dinecast#{place} {chance.randint(2, 5)}")
                    await say(f"{name}: /recommend {chance.choice(REQUESTS)}", f"{name}: /taste")
                for name in chance.sample(NAMES, 3):
                    await say(f"{name}: /review dinecast#{chance.choice(ids)}", expecting="AI-written")
                await say("ana: !crave spicy noodles", "ana: !pick friday 19:00")
                await say(*(f"{name}: [Join]" for name in NAMES[1:]), "ana: [Start the vote]")
                await say("wait 7d", "ana: !status", expecting="Trained")

            begin("A map refresh during a retraining")
            sim.backend.advance_clock(settings.map_refresh_days * 86400)
            asked, training = len(maps.requests), await sim.app.retraining.request()
            await say("wait 20m")
            await training
            assert len(maps.requests) > asked


def watch(city: Path, cap_mb: int, work: Path) -> None:
    (work / "phase").write_text("First start and setup")
    command = [sys.executable, "-m", "benchmarks.small_host", str(city), "--inside", str(work)]
    bot = psutil.Popen(
        command, env=os.environ | {"HF_ASSETS_CACHE": str(work / "assets")}, stdin=subprocess.DEVNULL
    )
    peaks: dict[str, tuple[int, ...]] = {}
    while bot.poll() is None:
        time.sleep(SAMPLE_EVERY_S)
        with suppress(psutil.Error, OSError, ValueError):  # a process has just ended
            # Until it starts its own program, a child is reported with its parent's memory.
            family = [bot, *(child for child in bot.children(recursive=True) if child.cmdline() != command)]
            held, private, own_peaks = (
                [megabytes(one.pid, field) for one in family] for field in ("VmRSS", "RssAnon", "VmHWM")
            )
            now, phase = (held[0], sum(private), sum(own_peaks)), (work / "phase").read_text()
            if phase:  # it is empty while it is being written
                peaks[phase] = tuple(map(max, peaks.get(phase, now), now))
            if sum(own_peaks) > cap_mb:
                bot.kill()
                print(f"Killed: over {cap_mb} MB.")
    print("| MB | the bot | all, less mapped files | all, at most |\n|---|---|---|---|")
    for phase, figures in peaks.items():
        print(f"| {phase}", *figures, sep=" | ", end=" |\n")
    sys.exit(bot.returncode != 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("city", type=Path)
    parser.add_argument("--cap-mb", type=int, default=1500)
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.inside:
        asyncio.run(use(args.city, args.inside))
    else:
        with tempfile.TemporaryDirectory() as folder:
            watch(args.city, args.cap_mb, Path(folder))
