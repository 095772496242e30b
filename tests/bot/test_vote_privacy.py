"""In a group of three, the channel cannot work out whose a vote, a veto or a limit was."""

import re

import pytest

from tests.support import sample_places
from tests.support.chat import open_chat
from tests.support.picks import own_card

NAMED = "ana: !pick @ben @cho Pho 88 or Golden Lotus or Five Guys tomorrow"
CLOSE = "ana: [Close the vote]"
FORGET = ("ben: /mydata forget", "ben: [Forget me]")

# A list in a story holds two ways that the step may have gone. Nothing else differs between its two chats.
# The winner must follow the votes of those who go, so each story has the same one either way.
STORIES = {
    "a veto of the others' only choice": [
        NAMED,
        ["ana: [2.]", "ben: [2.]"],
        "cho: [2.]",
        ["ben: [1.]", "ana: [1.]"],
        ["ben: [Veto]", "ana: [Veto]"],
        ["ben: [Veto 2.]", "ana: [Veto 2.]"],
        CLOSE,
    ],
    "leaving an open vote": [
        *(NAMED, "ana: [1.]", ["ben: [1.]", "cho: [1.]"], ["cho: [2.]", "ben: [2.]"], "ben: [Leave]"),
        *("ana: [New list]", "cho: [3.]", "ana: [3.]", "ana: [1.]", CLOSE, "ana: !pick history"),
    ],
    "leaving without having voted": [NAMED, ["ben: [1.]", "cho: [1.]"], "ben: [Leave]", "ana: !pick remind"],
    "being forgotten in an open vote": [
        NAMED,
        ["ben: [1.]", "cho: [1.]"],
        ["cho: [2.]", "ben: [2.]"],
        *FORGET,
    ],
    "being forgotten after the close": [
        *(NAMED, "ana: [1.]", ["ben: [1.]", "cho: [1.]"], ["cho: [2.]", "ben: [2.]"], CLOSE, *FORGET),
        *("ana: !pick history", "ana: [Choose again]", "ana: [Yes, choose again]"),
    ],
    "a budget, and Leave then Undo": [
        ["ben: /prefs budget:1", "ben: /prefs budget:4"],
        *("ana: !pick tomorrow", "ben: [Join]", "cho: [Join]", "ben: [Leave]", "ana: [Start the vote]"),
        *("ana: [1.]", "cho: [2.]", "ana: [2.]", "ben: [Undo]", "ana: [New list]", CLOSE),
    ],
}


async def seen_by_channel(settings, lines):
    await sample_places.install(settings)
    async with open_chat(settings) as chat:
        await chat.befriend("ana", "ben", "cho")
        seen = [(await chat(line)).public for line in lines] + [await own_card(chat)]
        sent = (request.json for request in chat.sim.backend.http_requests if isinstance(request.json, dict))
        notified = [(body.get("allowed_mentions") or {}).get("users") for body in sent]
        names = [[chat.sim.name_of(int(user)) for user in users] for users in notified if users]
    return [re.sub(r"\d{17,}|SEQUENCE.*|DTSTAMP.*", "", text) for text in seen], names


@pytest.mark.parametrize("story", STORIES)
async def test_chats_that_differ_in_who_did_what_look_the_same_in_the_channel(settings, tmp_path, story):
    one, other = [
        await seen_by_channel(
            settings.model_copy(update={"data_dir": tmp_path / str(way)}),
            [step[way] if isinstance(step, list) else step for step in STORIES[story]],
        )
        for way in (0, 1)
    ]
    for mine, theirs in zip([*one[0], one[1]], [*other[0], other[1]], strict=True):
        assert mine == theirs
    assert any("👍" in text for text in one[0])
