"""The demo's chat lines, acted out in the simulator."""

import re
from functools import partial
from pathlib import Path
from typing import Any

import discord
from discord import app_commands

from bot.demo.simulator import Channel, Person, Simulator, User
from core.errors import DinecastError

GUIDE = """\
ana: !rate Chez Théo 5          a message from "ana", made on first use; the first member is an admin
ana: /recommend cuisine:thai    a slash command
ana: !friend add @ben           a mention
ben: [Accept]                   presses the newest button with that label, or that starts so
ana: [Add a note] great broth   presses a button and fills in its form
ana: {Diet} Vegan, Halal        chooses in the newest menu of that name
ana: !mydata import file:a.csv  attaches a file
ana: hey @Dinecast, thai?       talks to the bot
ana (reply): where is it?       replies to the bot's last card; (reply to ben) to ben's last message
ana (dm): im vegan              a direct message; buttons there are pressed likewise
wait 2h                         lets time pass: s, m, h or d
restart                         restarts the bot"""

_SPOKEN = re.compile(
    r"(?P<name>[\w.-]{1,32})(?: \((?:(?P<dm>dm)|(?P<reply>reply)(?: to (?P<to>[\w.-]+))?)\))?:"
    r"\s*(?P<said>.+)",
    re.DOTALL,
)
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


async def act(sim: Simulator, line: str, channel: Channel | None = None) -> None:
    line = line.strip()
    if not line or line.startswith("#"):
        return
    if line == "restart":
        await sim.restart()
    elif (seconds := read_wait(line)) is not None:
        await sim.wait(seconds)
    elif spoken := _SPOKEN.fullmatch(line):
        person = sim.person(spoken["name"], channel)
        if spoken["dm"]:
            await say(sim, person.user, spoken["said"], person.user.dm_channel)
        elif spoken["reply"]:
            await _reply(sim, person, spoken["said"], channel or sim.channel, spoken["to"])
        else:
            await say(sim, person, spoken["said"], channel)
    else:
        raise DinecastError(f"I cannot read that line. Lines look like these:\n{GUIDE}")


def read_wait(line: str) -> float | None:
    """The seconds in a line such as `wait 2h`."""
    found = re.fullmatch(r"wait\s+(\d{1,4}(?:\.\d+)?)\s*([smhd])[a-z]*", line)
    return float(found[1]) * _SECONDS[found[2]] if found else None


async def say(sim: Simulator, person: Person | User, said: str, channel: Channel | None = None) -> None:
    channel = channel or sim.channel
    if button := re.fullmatch(r"\[(.+?)\](?: (.+))?", said):
        await sim.press(person, button[1], channel, button[2] or "")
    elif menu := re.fullmatch(r"\{(.+?)\}(.*)", said):
        await sim.choose(
            person, menu[1], [label.strip() for label in menu[2].split(",") if label.strip()], channel
        )
    elif said.startswith("/"):
        name, options = read_slash(sim, said[1:], channel)
        slash = partial(person.slash, channel) if isinstance(person, Person) else person.slash
        await sim.do(partial(slash, name, **options))
    elif isinstance(person, User):
        await sim.do(partial(person.send_dm, with_mentions(sim, said, sim.channel)))
    else:
        text, _, path = with_mentions(sim, said, channel).partition(" file:")
        await sim.do(partial(person.send, channel, text, attachments=[_upload(path)] if path else []))


async def _reply(sim: Simulator, person: Person, said: str, channel: Channel, to: str | None) -> None:
    assert sim.bot.user
    author = sim.person(to, channel).id if to else sim.bot.user.id
    theirs = [one for one in sim.messages(channel) if one.author_id == author and not sim.viewer(one)]
    if not theirs:
        raise DinecastError(f"{to or 'The bot'} has posted nothing to reply to.")
    text = with_mentions(sim, said, channel)
    await sim.do(partial(person.send, channel, text, reply_to=sim.handle(theirs[-1])))


def with_mentions(sim: Simulator, said: str, channel: Channel) -> str:
    def mention(name: re.Match[str]) -> str:
        assert sim.bot.user
        return sim.bot.user.mention if name[1].lower() == "dinecast" else sim.person(name[1], channel).mention

    return re.sub(r"(?<![\w</])@(?!everyone|here)([\w.-]*\w)", mention, said)


def read_slash(sim: Simulator, line: str, channel: Channel) -> tuple[str, dict[str, Any]]:
    """Words before any `option:` go to the first option, as they do in Discord's own client."""
    name, _, rest = with_mentions(sim, line, channel).partition(" ")
    command = sim.bot.tree.get_command(name)
    if isinstance(command, app_commands.Group):
        subcommand, _, after = rest.partition(" ")
        named = command.get_command(subcommand)
        command, rest = (named, after) if named else (command.get_command("show"), rest)
    if not isinstance(command, app_commands.Command):
        raise DinecastError(f"There is no slash command /{line}. Try /help.")

    kinds = {option.name: option.type for option in command.parameters}
    bare, *pieces = re.split(rf"(?<!\S)({'|'.join(kinds)}):", rest) if kinds else [""]
    typed = dict(zip([*list(kinds)[:1], *pieces[::2]], [bare, *pieces[1::2]], strict=False))
    return command.qualified_name, {
        option: _value(sim, kinds[option], text.strip(), channel)
        for option, text in typed.items()
        if text.strip()
    }


def _value(sim: Simulator, kind: discord.AppCommandOptionType, text: str, channel: Channel) -> Any:
    match kind:
        case discord.AppCommandOptionType.number if re.fullmatch(r"-?\d+(\.\d+)?", text):
            return float(text)
        case discord.AppCommandOptionType.user:
            return sim.person(
                sim.name_of(int(text[2:-1])) if re.fullmatch(r"<@\d+>", text) else text, channel
            )
        case discord.AppCommandOptionType.attachment:
            return _upload(text)
    return text


def _upload(path: str) -> tuple[str, bytes]:
    file = Path(path.strip())
    return file.name, file.read_bytes()
