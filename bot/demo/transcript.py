"""The bot's messages as plain text."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from discord import ComponentType

from bot.demo.simulator import Channel, Message, Simulator
from bot.framework.layout import BUTTON_MENU

SHOWN_OF_FILE = 3000  # characters
_MARKUP = re.compile(
    r"\\(.)|\[((?:[^\]\\]|\\.)+)\]\(<?(\S+?)>?\)"
    r"|<@!?(\d+)>|<t:(\d+):\w>|\*+|^(?:-#|##+) |[\u200b\u200e]",
    re.MULTILINE,
)


class Transcript:
    def __init__(self, sim: Simulator, channel: Channel | None = None) -> None:
        self._sim, self._channel = sim, channel
        self._told: dict[int, object] = {}

    def news(self) -> list[str]:
        """Each message that the bot has sent or changed since the last call."""
        assert self._sim.bot.user
        told = []
        direct = [] if self._channel else self._sim.direct_messages()
        for message in self._sim.messages(self._channel) + direct:
            state = message.content, message.components, message.edited_timestamp
            if message.author_id == self._sim.bot.user.id and self._told.get(message.id) != state:
                viewer = self._sim.viewer(message)
                marks = [f"only {self._sim.name_of(viewer)} sees this"] if viewer else []
                marks += ["edited"] if message.id in self._told else []
                body = "".join(f"\n  {line}".rstrip() for line in self.text(message).splitlines())
                told.append(f"Dinecast{''.join(f' ({mark})' for mark in marks)}:{body}")
                self._told[message.id] = state
        return told

    def text(self, message: Message) -> str:
        lines = [_MARKUP.sub(self._as_shown, message.content)] if message.content else []
        lines += [line for component in message.components for line in self._lines(component)]
        for attachment in message.attachments:
            content = self._sim.download(attachment)
            lines.append(f"(file {attachment['filename']}, {len(content):,} bytes)")
            if not attachment["content_type"].startswith("image/"):
                lines.append(content.decode("utf-8-sig")[:SHOWN_OF_FILE])
        return "\n".join(lines).replace("\xa0", " ")

    def _lines(self, component: dict[str, Any]) -> Iterator[str]:
        if component["type"] == ComponentType.action_row.value:
            yield " ".join(map(_control, component["components"]))
            return
        if "content" in component:
            yield _MARKUP.sub(self._as_shown, component["content"])
        for inner in component.get("components", ()):
            yield from self._lines(inner)
        if "accessory" in component:
            yield _control(component["accessory"])

    def _as_shown(self, markup: re.Match[str]) -> str:
        escaped, label, link, user, timestamp = markup.groups()
        if user:
            return f"@{self._sim.name_of(int(user))}"
        if timestamp:
            minutes = round(
                (datetime.fromtimestamp(int(timestamp), UTC) - self._sim.now()).total_seconds() / 60
            )
            span = f"{abs(minutes)} min" if abs(minutes) < 120 else f"{abs(minutes) / 60:.0f} hours"
            return f"in {span}" if minutes > 0 else f"{span} ago"
        return f"{_MARKUP.sub(self._as_shown, label)}: {link}" if link else escaped or ""


def _control(control: dict[str, Any]) -> str:
    if "url" in control:
        return f"[{control['label']}: {control['url']}]"
    if "label" in control:
        return f"[{control['label']}]"
    if control["custom_id"].startswith(BUTTON_MENU):
        return f"{{{control['placeholder']}}} {' '.join(map(_control, control['options']))}"
    choices = (("✓ " if option.get("default") else "") + option["label"] for option in control["options"])
    return f"{{{control['placeholder']}}} {', '.join(choices)}"
