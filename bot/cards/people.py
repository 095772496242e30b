"""A list of friends. It is a message's own text: in an embed, a mention can show as a bare id."""

from bot.framework.text import mentions
from core.diner import Friends


def friend_list(known: Friends, prefix: str) -> str:
    none = f"none yet. Try `{prefix}friend add` or `{prefix}friend circle`."
    lines = [f"**Your friends:** {mentions(sorted(known.accepted), 55) or none}"]
    if known.asking:
        lines.append(
            f"**Waiting for you** to `{prefix}friend add` them: {mentions(sorted(known.asking), 10)}"
        )
    if known.asked:
        lines.append(f"**Waiting for them:** {mentions(sorted(known.asked), 10)}")
    return "\n".join(lines)
