"""Members who share are answered in the channel, which still learns nothing that is private."""

import re

from tests.support import sample_places
from tests.support.chat import open_chat

ASKED = [
    *("!recommend", "[Closer]", "!recommend near me", "!recommend by:text", "!crave noodles", "!crave nduja"),
    *("!rate Pho 88", "!place Golden Lotus", "!top", "!history", "!history Siam Garden", "!want"),
    *("!want @ben", "!taste", "!taste @ben", "!prefs", "@Dinecast whats on my list", "!review Siam Garden"),
]


async def sharing_group(chat):
    """Ana and Ben share. Their friend Cho does not."""
    await chat.befriend("ana", "ben", "cho")
    await chat("ana: [Yes, it may]", "ben: [Yes, it may]", "cho: [Keep private]")


async def test_a_group_that_shares_meets_no_show_in_a_month_of_use(long_waits, prefix_chat):
    chat, said = prefix_chat, []
    await sharing_group(chat)
    await chat("ben: /prefs allergies:nuts home:Harbour Way", "cho: /rate Pho 88 1")
    told = [
        ["!prefs home:Mill Road within:3km", "!want Far Orchard", "!rate Siam Garden 5 | the green curry"],
        ["@Dinecast I'm vegetarian", "@Dinecast yes", "!prefs budget:3", "!undo"],
        ["@Dinecast never suggest steak", "@Dinecast yes", "!never Five Guys", "!undo"],
        ["!tip Siam Garden | sit outside", "!rate Siam Garden 4 yesterday | busy", "!untip Siam Garden"],
        ["!rate Golden Lotus 2", "!unrate Golden Lotus", "!unwant Far Orchard", "!never Pronto Pie"],
    ]
    for week, lines in enumerate(told):
        said += [await chat(f"ana: {line}") for line in [*lines, *ASKED[week % 2 * 9 :][:9]]]
        outing = ["ana: !pick @ben tomorrow 19:00", "ana: [1.]", "ben: [1.]", "wait 2d", "ana: [4 ★]"]
        said += [await chat(line) for line in [*outing, "ben: [5 ★]", "ben: !recommend", "wait 6d"]]
    assert not [replies for replies in said if "[Show]" in replies]
    assert sum("Where to eat next" in replies.public for replies in said) >= 10


async def test_the_public_answers_of_a_member_who_shares_tell_no_home_note_or_friends_secret(
    settings, tmp_path
):
    async def seen(folder, *secrets):
        own = settings.model_copy(update={"data_dir": tmp_path / folder})
        await sample_places.install(own)
        async with open_chat(own) as chat:
            await sharing_group(chat)
            await chat("ben: /rate Siam Garden 3", *secrets)
            said = [(await chat(f"ana: {line}")).public for line in ASKED]
            files = [chat.sim.download(file) for card in chat.sim.messages() for file in card.attachments]
        return [re.sub(r"(?m)^  > .*\n", "", text) for text in said], files  # a review's words are random

    one = await seen(
        "one",
        *("ana: /prefs home:Mill Road within:1km allergies:nuts", "cho: /rate Pho 88 5"),
        "cho: /tip Pho 88 | get the nduja",
        "ana: /rate Siam Garden 4 | lovely steak and nduja",
    )
    other = await seen(
        "other",
        *("ana: /prefs home:Harbour Way within:2km allergies:fish", "cho: /rate Golden Lotus 1"),
        "cho: /tip Golden Lotus | the noodles",
        "ana: /rate Siam Garden 4 | fine noodles",
    )
    assert one == other and all(one[0]) and one[1]


async def test_what_the_public_list_leaves_out_is_one_private_press_away(prefix_chat):
    chat = prefix_chat
    await sharing_group(chat)
    await chat("ana: /prefs home:Mill Road", "ana: /rate Siam Garden 5 | thai curry")
    assert "Your home stays out of the channel" in (await chat("ana: !recommend near me")).public
    assert "near home" in (await chat("ana: [Near home]")).private
    assert "your usual list" in (await chat("ana: !recommend by:text")).public
    assert "From your own words" in (await chat("ana: [From my notes]")).private


async def test_a_diet_or_a_block_said_aloud_is_answered_aloud_unless_they_keep_things_private(prefix_chat):
    chat = prefix_chat
    await chat("ana: /prefs diet:halal", "ben: /prefs", "ben: [Keep private]")
    said = [
        await chat(f"ana: @Dinecast {line}")
        for line in ("I'm vegetarian", "yes", "never suggest thai", "yes")
    ]
    assert (
        "vegetarian" in said[1].public and "May this server see" in said[1] and "all thai" in said[3].public
    )
    assert not any("[Show]" in replies or "halal" in replies for replies in said)
    assert "Diet: halal, vegetarian" in await chat("ana: /prefs")

    assert "[Show]" in await chat("ben: @Dinecast I'm vegan")
    assert not any("vegan" in m.content for m in chat.sim.messages() if not chat.sim.viewer(m))
