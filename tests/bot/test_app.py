import discord
import pytest

from bot.commands.help import SECTIONS
from bot.framework.card import Card
from bot.framework.layout import render
from core.places.place import Diet
from tests.support import sample_places
from tests.support.chat import open_chat

HOSTILE = ["@everyone", "[a](https://x.example) [b](https://x.example)", "=1+1 <#1> <t:1> **", "🍕" * 500]


async def test_help_lists_every_command_and_explains_each(chat):
    listed = await chat("ana: %help")
    assert {name.split()[0] for names in SECTIONS.values() for name in names} == {
        *chat.sim.bot.all_commands
    } - {"help"}
    assert listed.count(f"\n  `{chat.form}") == 3 and "setup" not in listed
    assert "`/rate` See the stars" in await chat("ana: [Eat]")
    assert "`/setup`" in await chat("ana: [For admins]")
    assert "note: Only you see it" in await chat("ana: %help rate")
    assert f"{chat.form}friend circle" in await chat("ana: %help friend")
    assert "no command" in await chat("ana: %help dance")


async def test_a_bare_mention_gets_the_help(prefix_chat):
    assert "I forecast the stars" in await prefix_chat("ana: @Dinecast")


async def test_a_slip_in_a_command_gets_plain_words(prefix_chat):
    assert "Did you mean `!recommend`" in await prefix_chat("ana: !recomend")
    assert await prefix_chat("ana: !play some music") == ""
    assert "needs the place as well. Like this: `!rate <place>" in await prefix_chat("ana: !rate")
    assert "add, remove, list, circle" in await prefix_chat("ana: !friend")
    assert "Attach the file" in await prefix_chat("ana: !mydata import")
    assert "Saved" in await prefix_chat("ana: ! RATE pho 88 4")


async def test_with_the_intent_off_slash_and_mentions_work_and_status_says_how_to_turn_it_on(settings):
    await sample_places.install(settings)
    async with open_chat(settings, message_content=False) as chat:
        assert await chat("ana: !rate Pho 88 4") == ""
        assert "Saved" in await chat("ana: @Dinecast rate Pho 88 4")
        assert "Message Content Intent" in await chat("ana: /status")


async def test_in_a_direct_message_private_answers_need_no_button(prefix_chat):
    ana = prefix_chat.sim.person("ana").user
    await ana.send_dm("!rate Pho 88 4")
    await ana.send_dm("!history")
    assert prefix_chat.news(ana.dm_channel).numbered == ["Pho 88"]
    await ana.send_dm("!pick")
    assert "works in a server" in prefix_chat.news(ana.dm_channel)


async def test_commands_are_uploaded_only_when_they_have_changed(prefix_chat):
    await prefix_chat("restart")
    assert [request.method for request in prefix_chat.sim.backend.http_requests].count("PUT") == 1


def texts(components):
    """What Discord reads as markdown, which a button's label is not."""
    return [part.get("content") or texts(part.get("components", ())) for part in components]


def channel_without(chat, **denied):
    server = chat.sim.channel.guild
    return server.create_text_channel("strict", overwrites={server.me: discord.PermissionOverwrite(**denied)})


async def test_cards_need_no_embed_links_and_say_when_a_picture_cannot_be_attached(prefix_chat):
    channel = channel_without(prefix_chat, embed_links=False, attach_files=False)
    assert len((await prefix_chat("ana: !recommend", channel=channel)).numbered) == 5
    assert len((await prefix_chat("ana: !pick @ana", channel=channel)).numbered) == 5
    message = await render(prefix_chat.sim.app, Card(files=[("a.png", b"")]), 0, may_attach=False)
    assert "Attach Files" in message["content"] and not message["files"]


async def test_a_pick_is_refused_where_the_bot_may_not_post(prefix_chat):
    prefix_chat.expected_errors.append("out of reach")
    channel = channel_without(prefix_chat, send_messages=False)
    assert "post in this channel" in await prefix_chat("ana: /pick", channel=channel)


@pytest.mark.parametrize("name", HOSTILE, ids=range(len(HOSTILE)))
async def test_a_hostile_name_stays_text_on_every_card(settings, name, tmp_path):
    entries = [
        sample_places.entry(f"{name}{n}", name, address=name, city=name, serves=frozenset(Diet))
        for n in range(6)
    ]
    await sample_places.install(settings, entries, source="list")
    (sheet := tmp_path / "mine.csv").write_text(f'place,stars\n"{name[:150]}1",4\n', "utf-8")
    async with open_chat(settings) as chat:
        await chat.befriend("ana", "ben")
        for line in (
            *(
                "ben: /rate dinecast#1 3",
                "ana: !rate dinecast#1",
                "ana: [Friends]",
                "ana: [Details]",
                "ana: [Report closed]",
                f"ben: /rate dinecast#2 4 | {name}",
                f"ben: !tip dinecast#2 | {name[:100]}",
            ),
            *(
                "ben: /history",
                "ana: /top",
                "ana: !recommend",
                "ana: !place dinecast#2",
                "ben: /taste",
                "ben: /prefs",
            ),
            *(f"ana: /rate place:{name}", f"ana: /crave words:{name}", f"ana: /mydata import file:{sheet}"),
            *(
                "ana: !pick @ben",
                "ana: [Veto]",
                "ana: [Veto 1]",
                "ana: [2.]",
                "wait 7h",
                "ben: /mydata export",
            ),
        ):
            await chat(line)
        await chat.sim.person("ana").autocomplete(chat.sim.channel, "rate", "place", "")
        sent = [message for message in chat.sim.messages() if message.author_id == chat.sim.bot.user.id]
    shown = "".join(f"{message.content} {texts(message.components)}" for message in sent).replace(
        "\\\\", "\\"
    )
    assert len(sent) > 15
    for live in ("@everyone", "https://x.example", " <#1>", " <t:1>"):
        assert live not in shown


async def test_a_flood_from_one_member_is_cut_short_and_others_are_served(prefix_chat):
    await prefix_chat("ana: !rate Pho 88", "ben: hello")
    replies = await prefix_chat.at_once([("ana", "4 ★")] * 20 + [("ben", "5 ★")])
    assert "still working" in replies and replies.count("Saved") < 15
    assert await prefix_chat.stars("ben") == {"Pho 88": 5}


async def test_a_full_disk_is_explained_and_loses_nothing_that_was_saved(prefix_chat):
    prefix_chat.expected_errors.append("disk is full")
    await prefix_chat("ana: !rate Pho 88 4")
    await prefix_chat.sim.app.db.write("PRAGMA max_page_count = 1")  # SQLite then stops growing the file
    for place in range(3, 17):
        if "disk is full" in (replies := await prefix_chat(f"ana: !rate dinecast#{place} 3 | {'x' * 500}")):
            break
    assert "disk is full" in replies
    await prefix_chat("restart")
    assert (await prefix_chat.stars("ana"))["Pho 88"] == 4


async def test_a_reply_that_discord_fails_keeps_the_rating_and_says_so(prefix_chat):
    prefix_chat.expected_errors.append("Discord failed")
    prefix_chat.sim.env.inject_error("POST", "/channels/*/messages", status=502)
    assert "is saved" in await prefix_chat("ana: !rate Pho 88 4")
    assert await prefix_chat.stars("ana") == {"Pho 88": 4}


async def test_a_reply_whose_placeholder_was_deleted_is_no_unexpected_error(prefix_chat):
    prefix_chat.expected_errors.append("no longer has it")
    prefix_chat.sim.env.inject_error("PATCH", "/webhooks/*", status=404)
    assert "has been deleted" in await prefix_chat("ana: /rate Pho 88 4")
    assert await prefix_chat.stars("ana") == {"Pho 88": 4}


async def test_an_old_button_says_that_it_has_expired(prefix_chat):
    await prefix_chat("ana: !rate Pho 88 4")
    await prefix_chat.sim.restart(down_for=8 * 86400)
    assert "expired" in await prefix_chat("wait 1m", "ana: [Undo]")


async def test_commands_are_offered_only_where_they_work(prefix_chat):
    [upload] = [request.json for request in prefix_chat.sim.backend.http_requests if request.method == "PUT"]
    contexts = {command["name"]: command["contexts"] for command in upload}
    assert contexts["pick"] == contexts["setup"] == [0] and contexts["rate"] == [0, 1]


async def test_a_friend_request_notifies_the_other_person_in_a_new_message(chat):
    await chat("ana: %friend add @ben")
    [sent] = [r for r in chat.sim.backend.http_requests if "would like to be" in str(r.json)]
    assert sent.method == "POST" and sent.json["allowed_mentions"]["users"] == [chat.sim.person("ben").id]


@pytest.mark.parametrize("parent", ["text", "forum"])
async def test_commands_work_in_a_thread_and_in_a_forum_post(chat, parent):
    server = chat.sim.bot.get_guild(chat.sim.channel.guild.id)
    if parent == "text":
        made = await server.get_channel(chat.sim.channel.id).create_thread(
            name="Friday", type=discord.ChannelType.public_thread
        )
    else:
        made, _ = await (await server.create_forum("food")).create_thread(name="Friday", content="Where?")
    thread = type(chat.sim.channel)(
        chat.sim.env, chat.sim.channel.guild, chat.sim.backend.get_channel(made.id)
    )
    assert "Saved" in await chat("ana: %rate Pho 88 4 | quinces", channel=thread)
    assert not any("quinces" in message.content for message in chat.sim.messages(thread))
    assert len((await chat("ben: %recommend", channel=thread)).numbered) == 5
    assert "are friends" in await chat("ana: %friend add @ben", "ben: [Accept]", channel=thread)
    assert (await chat("ana: %pick @ben tonight", channel=thread)).numbered
    assert "Locked in" in await chat("ana: [Close the vote]", channel=thread)
