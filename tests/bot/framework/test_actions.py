"""Buttons stay in Discord for good, so what they carry must keep its meaning."""

from pathlib import Path

import discord
import pytest

from bot.framework.actions import _ACTIONS

RELEASED = (Path(__file__).parent / "released_actions.txt").read_text("utf-8").split()
RETIRED = {"preferences.quiz", "preferences.quiz_answer"}  # only private messages had their buttons


def test_every_released_action_keeps_its_id():
    assert set(RELEASED) - set(_ACTIONS) == RETIRED


@pytest.mark.parametrize(
    ("custom_id", "expected"),
    [
        ('0:0:lists.show:["cuisine:steak",0]', "Ember Grill"),
        ("0:7a:ratings.record_stars:[2,4.0]", "4 for Pho 88"),
        ("0:2:places.set_closed:[2,true]", "Pho 88 has closed"),
        ('0:0:places.add:["Blue Door cuisine:thai"]', "Blue Door"),
        ("0:0:preferences.panel:[true]", "[Name places you love]"),
        ("0:0:preferences.quiz:[0,[]]", "has expired. Run the command again"),
    ],
)
async def test_a_button_of_the_first_release_still_works(prefix_chat, custom_id, expected):
    view = discord.ui.View().add_item(discord.ui.Button(label="Old", custom_id=custom_id))
    view.stop()
    await prefix_chat.sim.bot.get_partial_messageable(prefix_chat.sim.channel.id).send(view=view)
    assert expected in await prefix_chat("ana: [Old]")
