"""Friends and their stars. These are a message's own text: in an embed, a mention can show as a bare id."""

from collections.abc import Sequence

from bot.framework.text import escape, listed, mention, mentions
from core.diner import Friends
from core.services.favourites import Favourite

FAVOURITES_A_PAGE = 6  # with six friends each, they fit in a message


def favourites(shown: Sequence[Favourite], has_friends: bool, prefix: str) -> str:
    lines = [
        f"**{escape(found.place.name, 40)}**  ★ {found.mean:.1f}{' (closed)' if found.place.closed else ''}\n"
        f"-# {listed([f'{mention(friend)} {stars:g}' for friend, stars in found.stars.items()], 6)}"
        for found in shown
    ]
    empty = (
        "None of your friends has given a place here 3.5 stars or more yet."
        if has_friends
        else f"Nothing yet. Add friends with `{prefix}friend add`, and eat out."
    )
    return "\n".join(["### Your friends' favourites", *(lines or [empty])])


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
