"""The channel cannot work out anything private."""

import asyncio
import random
import re

import discord
import pytest

from core.training.train import train
from tests.support import sample_places
from tests.support.chat import open_chat

PLACES = ["Pho 88", "Golden Lotus", "Five Guys", "Siam Garden", "Ember Grill"]
SECRETS = {
    "stars": ["/rate Pho 88 1", "/rate Pho 88 4.5", "/rate Pho 88 5", "/rate Five Guys 2"],
    "note": ["!rate Pho 88 4 | grim broth", "!rate Pho 88 4 | a lovely steak", "!rate Pho 88 4 | thai curry"],
    "diet": ["/prefs diet:vegan", "/prefs diet:halal", "/prefs diet:vegetarian"],
    "want": ["/want Pho 88", "/want Five Guys", "/want Iron Skillet"],
    "budget": ["!prefs budget:1", "!prefs budget:2", "!prefs budget:4"],
    "home": ["!prefs home:Mill Road", "!prefs home:Harbour Way"],
    "allergy": ["!prefs allergies:peanuts", "!prefs allergies:shellfish"],
    "block": ["!never Golden Lotus", "!never Pronto Pie, Mill Road", "!never Ember Grill"],
}
# These follow a visit and a tip that Ben typed in the channel. A semicolon parts two lines.
RECORD_SECRETS = {
    "visit": [
        "/rate Pho 88 1 | grim nduja; /rate Pho 88 2 day:friday; /rate Five Guys 2",
        "/rate Golden Lotus 5 | lovely steak day:last week; /rate Golden Lotus 4; /rate Ember Grill 5",
    ],
    "tip": [
        "/tip Pho 88 | get the nduja; /tip Five Guys | the steak",
        "/tip Golden Lotus | the noodles; /tip Ember Grill | go early",
    ],
}
COMMANDS = [
    *("rate {}", "place {}", "review {}", "review {} 4 | The steak was", "recommend", "recommend steak"),
    *("recommend by:gems", "recommend by:text", "crave noodles", "taste", "taste @ben", "top", "history"),
    *("want", "want @ben", "prefs", "start", "status", "help", "friend list", "mydata export", "unrate {}"),
]
RECORD_COMMANDS = [
    *(
        "place {}",
        "history {}",
        "history last week",
        "top",
        "top steak",
        "recommend",
        "crave nduja",
        "review {}",
    ),
    *("tip {}", "pick {} tonight", "rate {} 3", "history {}", "untip {}", "unrate {}"),
]


def script(chance, commands):
    """Every command by Ben, his friend Ana and a stranger. The other two share whatever they can."""
    lines = [
        f"{name}: !rate {place} {chance.randint(1, 5)}" for name in ("ana", "cho") for place in PLACES[3:]
    ]
    lines.append("cho: !place Siam Garden")
    for command in commands:
        for name in ("ana", "ben", "cho"):
            typed = command.format(chance.choice(PLACES[:3]) if name == "ben" else "Pho 88")
            lines.append(f"{name}: {chance.choice('!!/') if name != 'ben' else '!'}{typed}")
    return lines


async def seen_by_channel(settings, secret, lines):
    await sample_places.install(settings)
    async with open_chat(settings) as chat:
        await chat.befriend("ana", "ben")
        seen = [(await chat(*(f"ben: {line}" for line in secret.split("; ")))).public]
        for position, line in enumerate(lines):
            if position == 4:
                await asyncio.to_thread(train, settings)
            name, replies = line.partition(":")[0], await chat(line)
            seen.append(replies.public)
            if name != "ben" and " place " in line.replace("!", " ").replace("/", " "):
                seen.append(await chat(f"{name}: [Details]"))  # the same for every member
            if name != "ben" and "[Show]" in replies:
                seen.append((replies := await chat(f"{name}: [Show]")).public)
            if name != "ben" and "[Share]" in replies:
                if "You can share this one" in (replies := await chat(f"{name}: [Share]")):
                    replies = await chat(f"{name}: [Share]")
                seen.append(replies.public)
        public = [message for message in chat.sim.messages() if not chat.sim.viewer(message)]
        typed = [message.content for message in public if message.author_id == chat.sim.person("ben").id]
        files = [file for message in chat.sim.messages() for file in message.attachments]
        pictures = [chat.sim.download(file) for file in files if file["filename"] == "stars.png"]
    # A review's words are drawn at random, and each private press takes a second.
    *seen, typed = (re.sub(r"(?m)^  (> |DTSTAMP).*\n|\d{15,}", "", text) for text in (*seen, str(typed)))
    return seen, typed, pictures


async def seen_alike(settings, tmp_path, secrets, lines):
    one, other = [
        await seen_by_channel(settings.model_copy(update={"data_dir": tmp_path / str(at)}), secret, lines)
        for at, secret in enumerate(secrets)
    ]
    for mine, theirs in zip(one, other, strict=True):
        assert mine == theirs
    return one


@pytest.mark.parametrize("kind", SECRETS)
async def test_chats_that_differ_in_one_private_thing_look_the_same_in_the_channel(settings, tmp_path, kind):
    chance = random.Random(kind)
    lines, secrets = script(chance, COMMANDS), chance.sample(SECRETS[kind], 2)
    seen, _, pictures = await seen_alike(settings, tmp_path, secrets, lines)
    assert sum("Where to eat next" in text for text in seen) >= 4 and pictures


@pytest.mark.parametrize("kind", RECORD_SECRETS)
async def test_chats_that_differ_in_private_visits_or_tips_look_the_same_too(settings, tmp_path, kind):
    in_public = "!rate Pho 88 4 on thursday; !tip Siam Garden | sit outside"
    secrets = [f"{in_public}; {secret}" for secret in RECORD_SECRETS[kind]]
    lines = [*script(random.Random(kind), RECORD_COMMANDS), "ana: !place Siam Garden"]
    seen, _, _ = await seen_alike(settings, tmp_path, secrets, lines)
    assert any("4 ★ from @ben" in text for text in seen) and "@ben: sit outside" in "".join(seen[-4:])


def forecast(replies):
    return float(re.search(r"[★½☆]{5} (?:about )?(\d(?:\.\d)?)", replies)[1])


async def test_a_friends_private_rating_counts_in_private_and_is_left_out_of_what_is_shared(prefix_chat):
    await prefix_chat.befriend("ana", "ben")
    before = forecast((await prefix_chat("ana: !rate Pho 88")).public)
    await prefix_chat("ben: /rate Pho 88 1")
    assert forecast((await prefix_chat.shown("ana: !rate Pho 88")).private) < before
    assert forecast((await prefix_chat("ana: [Share]")).public) == before


async def test_an_open_group_gets_plain_public_answers_until_someone_takes_it_back(prefix_chat):
    assert "May this server see" in await prefix_chat("ana: !friend add @ben", "ben: [Accept]")
    await prefix_chat(
        "ana: [Yes, it may]", "ben: [Yes, it may]", "ana: /prefs diet:vegan", "ben: /rate Pho 88 5"
    )
    assert "1 friend has been" in (await prefix_chat("ana: !rate Pho 88")).public
    assert "Pho 88" in (await prefix_chat("ana: !recommend")).public
    assert "May this server see" not in await prefix_chat("ana: !friend circle")
    await prefix_chat("ben: /prefs", "ben: [Keep private]")
    assert "friend" not in (await prefix_chat("ana: !recommend")).public


async def test_stars_typed_in_the_channel_are_public_only_in_that_server(prefix_chat):
    await prefix_chat.befriend("ana", "ben")
    assert "1 friend has been" in (await prefix_chat("ben: !rate Pho 88 5", "ana: !rate Pho 88")).public
    assert "stars.png" in await prefix_chat("ana: !place Pho 88", "ana: [Details]")
    elsewhere = prefix_chat.sim.new_server("Work")
    assert "[Show]" in await prefix_chat("ana: !rate Pho 88", channel=elsewhere)
    assert "stars.png" not in await prefix_chat("ana: !place Pho 88", "ana: [Details]", channel=elsewhere)


async def test_a_public_list_goes_on_in_private_once_something_is_at_stake(prefix_chat):
    more = await prefix_chat("ana: !recommend", "ana: /prefs diet:vegetarian", "ana: [More]")
    assert more.numbered and not more.public


async def test_the_model_learns_only_from_stars_that_are_private_nowhere(prefix_chat, settings):
    async def learned():
        return (await asyncio.to_thread(train, settings)).model.member_ratings

    await prefix_chat("ana: !rate Pho 88 4", "ben: /rate Pho 88 2", "ben: /rate Five Guys 2")
    assert await learned() == 1
    await prefix_chat("ben: /prefs", "ben: [Yes, it may]")
    assert await learned() == 3
    await prefix_chat("ben: /prefs", "ben: [Keep private]", channel=prefix_chat.sim.new_server("Work"))
    assert await prefix_chat.sim.app.retraining.unseen() == [3, 2]  # which makes a training due
    assert await learned() == 1


async def test_a_note_leaves_the_channel_and_is_not_lost_if_the_rating_fails(prefix_chat):
    failed = await prefix_chat("ana: !rate Zzyzx 2 | soggy quinces")
    assert "did not work" in failed and "quinces" not in str([m.content for m in prefix_chat.sim.messages()])
    assert "soggy quinces" in (await prefix_chat("ana: [Show]")).private


async def test_where_the_bot_may_not_delete_a_private_message_it_says_so(prefix_chat):
    channel = prefix_chat.sim.bot.get_channel(prefix_chat.sim.channel.id)
    await channel.set_permissions(
        channel.guild.me, overwrite=discord.PermissionOverwrite(manage_messages=False)
    )
    assert "until you delete it" in await prefix_chat("ana: !rate Pho 88 2 | soggy")


async def test_a_latecomers_limits_change_nothing_on_the_card_until_they_ask(prefix_chat):
    options = (await prefix_chat("ben: /prefs diet:vegetarian budget:1", "ana: !pick @ana tonight")).numbered
    joined = await prefix_chat("ben: [Join]")
    assert "Off the list" not in joined.public and all(name in joined.public for name in options)
    assert "break your limits" in joined.private
    assert "Off the list" not in await prefix_chat("ana: [1.]", "ben: [Leave]", "ben: [Join]")
    assert "Off the list" in (await prefix_chat("ben: [Take them off]")).public


async def test_a_latecomers_limits_do_not_change_the_result_either(prefix_chat):
    [first, _] = (await prefix_chat("ben: /prefs diet:vegetarian", "ana: !pick @ana tonight steak")).numbered
    assert f"Locked in: {first}" in await prefix_chat("ben: [Join]", "ana: [1.]", "ana: [Close the vote]")


async def test_share_posts_nothing_that_its_card_did_not_show(prefix_chat):
    changed = await prefix_chat("ana: /rate Pho 88", "ana: [1 ★]", "ana: [Share]")
    assert not changed.public and "own rating" in changed.private
    assert "own rating" in (await prefix_chat("ana: [Share]")).public
    assert not (await prefix_chat("ana: /recommend", "ana: /want Far Orchard", "ana: [Share]")).public
    assert not (await prefix_chat("ana: /want", "ana: /want Iron Skillet", "ana: [Share]")).public


async def test_a_question_about_the_place_does_not_repeat_the_note(prefix_chat):
    assert "siam garden" not in await prefix_chat("ana: !rate Qq 2 siam garden")


async def test_a_refused_upload_leaves_the_channel_too(prefix_chat, tmp_path):
    (sheet := tmp_path / "mine.csv").write_text("place,stars\nPho 88,1\n")
    await prefix_chat(f"ana: !mydata import my ratings file:{sheet}", f"ana: !mydata upload file:{sheet}")
    assert not any(message.attachments for message in prefix_chat.sim.messages())
