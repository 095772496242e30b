"""Time each command, one at a time, in each form: python -m benchmarks.commands DATA_DIR

From the event's arrival to its answer, simcord's own work included.
"""

import argparse
import asyncio
import random
import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.crowd import gather, lines, spoken
from bot.demo import chat

SLOW = "review", "review, of a note", "place add"  # these get three rounds


async def main(data: Path, rounds: int) -> None:
    chance, seconds = random.Random(1), defaultdict(list)
    async with gather(data, server_count=3, members=108) as crowd:
        sim = crowd.sim

        def note(*key: str) -> None:
            timing = crowd.stopwatch.latest
            seconds[key].append(timing.answered - timing.began)

        for turn in range(rounds + 1):
            if turn == 1:
                seconds.clear()  # the first round loads what is loaded on first use
            server = crowd.servers[turn % len(crowd.servers)]
            person = sim.person(name := chance.choice(server.names), server.channel)
            admin = sim.person(server.names[0], server.channel)
            for form in "!/":
                for command, line in lines(server, name, chance).items():
                    if command == "place merge":
                        line = re.sub("duplicate:(.+) into:", r"\1 | ", line) if form == "!" else line
                    if command not in SLOW or turn < 4:
                        asker = admin if command == "place merge" else person
                        await chat.say(sim, asker, form + line, server.channel)
                        if sim.messages(server.channel)[-1].content.startswith("This is for"):
                            await sim.press(asker, "Show", server.channel)  # time the answer, not the button
                        note(command, form)
                    if command == "recommend":
                        await sim.press(person, "Map", server.channel)
                        note("a list's map", form)
                    if command == "pick for twelve":
                        await sim.press(person, "1.", server.channel)
                        note("a vote", form)
                    if command.startswith("pick"):
                        await sim.choose(person, "More", ["Call off"], server.channel)
                        await sim.press(person, "Yes, call it off", server.channel)
                await sim.app.context(server.channel.guild.id)
            for command, line in spoken(server, chance).items():
                await chat.say(sim, person, f"@Dinecast {line}", server.channel)
                note(command, "@")
            await person.autocomplete(server.channel, "rate", "place", chance.choice(server.places).name[:4])
            note("autocomplete", "/")
        for form in "!/":
            newcomers = sim.new_server(form)
            await chat.say(
                sim, sim.person(f"admin{ord(form)}", newcomers), f"{form}setup Copenhagen", newcomers
            )
            note("setup, for 800 places", form)

    print(f"Ready in {crowd.ready_s:.1f} s. Places in each server: {[len(s.places) for s in crowd.servers]}")
    print("| ms, median / 95th percentile | `!` | slash | mention |\n|---|---|---|---|")
    for command in dict.fromkeys(command for command, _ in seconds):
        cells = [
            "{:.0f} / {:.0f}".format(*np.percentile(times, [50, 95]) * 1000)
            if (times := seconds[command, form])
            else ""
            for form in "!/@"
        ]
        print(f"| {command} | {' | '.join(cells)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rounds", type=int, default=20)
    args = parser.parse_args()
    asyncio.run(main(args.data, args.rounds))
