"""The fixture must catch what simcord lets pass, or every test that relies on it proves less."""

import asyncio
import logging
import time

import discord
import pytest
from discord import app_commands

from tests.support import chat as harness
from tests.support.chat import open_chat


async def late(interaction):
    time.sleep(0.2)
    await interaction.response.send_message("hello")


async def silent(interaction):
    await interaction.response.defer()


async def logging_only(interaction):
    logging.getLogger("discord.ui").error("Ignoring exception")
    await interaction.response.send_message("hello")


async def loud(interaction):
    await interaction.response.send_message("@everyone", allowed_mentions=discord.AllowedMentions.all())


async def embedding(interaction):
    await interaction.response.send_message("hello")
    await interaction.channel.send(embed=discord.Embed(title="hello"))


async def unfurling(interaction):
    await interaction.response.send_message("[their site](https://example.com)")


async def required_menu(interaction):
    menu = discord.ui.Select(options=[discord.SelectOption(label="a")], min_values=0, placeholder="Diet")
    await interaction.response.send_message(view=discord.ui.View(timeout=None).add_item(menu))


async def test_silence_at_a_mention_of_the_bots_role_fails_the_test(settings, monkeypatch):
    monkeypatch.setattr("bot.commands.talk.listening.hear", lambda bot, message: asyncio.sleep(0))
    with pytest.raises(AssertionError, match="role was never answered"):
        async with open_chat(settings) as chat:
            chat.sim.person("ana")
            await chat(f"ana: ask {chat.own_role()} about it")


@pytest.mark.parametrize(
    ("callback", "fault"),
    [
        (late, "too late"),
        (silent, "never answered"),
        (logging_only, "Ignoring exception"),
        (loud, "notify anyone"),
        (embedding, "permission"),
        (unfurling, "would unfurl"),
        (required_menu, "is required"),
    ],
)
async def test_a_broken_rule_fails_the_test(settings, monkeypatch, callback, fault):
    monkeypatch.setattr(harness, "FIRST_RESPONSE_S", 0.1)
    with pytest.raises(AssertionError, match=fault):
        async with open_chat(settings) as chat:
            chat.sim.bot.tree.add_command(app_commands.Command(name="x", description="x", callback=callback))
            await chat.sim.bot.tree.sync()
            server = chat.sim.channel.guild
            overwrites = {server.me: discord.PermissionOverwrite(embed_links=False)}
            await chat("ana: /x", channel=server.create_text_channel("strict", overwrites=overwrites))


async def test_too_many_choices_fail_the_test(settings):
    with pytest.raises(AssertionError, match="too many choices"):
        async with open_chat(settings) as chat:

            @chat.sim.bot.tree.command()
            async def x(interaction, word: str):
                """Offers too much."""

            @x.autocomplete("word")
            async def many(interaction, typed):
                return [app_commands.Choice(name=str(n), value=str(n)) for n in range(26)]

            await chat.sim.bot.tree.sync()
            await chat.sim.person("ana").autocomplete(chat.sim.channel, "x", "word", "")


def test_discords_specification_rejects_what_discord_would(shared_data):
    validator = harness._validator("/channels/{channel_id}/messages", "post")
    button = {"type": 2, "style": 1, "custom_id": "a", "label": "Yes"}
    assert validator.is_valid({"components": [{"type": 1, "components": [button] * 5}]})
    assert not validator.is_valid({"components": [{"type": 1, "components": [button] * 6}]})
