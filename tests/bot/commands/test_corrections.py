"""What members say of a place counts everywhere in their server."""

import numpy as np

from bot.commands.places import confirm_facts
from bot.framework.card import Card
from bot.framework.layout import render
from core.store import ratings
from tests.support import sample_places


async def test_a_corrected_name_is_found_and_so_are_the_earlier_ones(chat):
    await chat("ben: %place fix Iron Skillet rename:Copper Pan")
    assert "Name: Tin Pot (was Copper Pan)" in await chat("ben: %place fix Copper Pan rename:Tin Pot")
    for name in ("tin pot", "Copper Pan", "Iron Skillet"):
        assert "Tin Pot" in await chat(f"ben: !rate {name}")
    assert "Tin Pot" in (await chat("ben: !recommend steak")).numbered
    assert "Tin Pot" not in await chat("eve: !rate Iron Skillet", channel=chat.sim.new_server("Strangers"))


async def test_cuisine_hours_and_address_reach_lists_cravings_and_searches(chat):
    await chat("ben: %place fix Siam Garden cuisine:sushi hours:tue-sun 5-10pm address:4 Dock Lane")
    assert "Siam Garden" not in (await chat("ben: !recommend thai")).numbered
    assert (await chat("ben: !recommend sushi")).numbered == ["Siam Garden"]
    assert "Siam Garden" not in (await chat("ben: !recommend now")).numbered
    assert (await chat("ben: !crave sashimi")).numbered[:1] == ["Siam Garden"]
    assert "Siam Garden" not in (await chat("ben: !crave pad thai")).numbered
    assert "Saved" in await chat("ben: !rate Siam Garden, Dock Lane 5")
    assert "as opening hours" in await chat("ben: %place fix Siam Garden hours:late")


async def test_a_corrected_cuisine_counts_in_that_servers_forecasts_alone(prefix_chat):
    sim, ids = prefix_chat.sim, np.array([sample_places.place_id("Lunch Hatch")])
    await prefix_chat("ben: !rate Golden Lotus 5", "ben: !rate Bangkok Corner 5", "ben: !rate Five Guys 1")

    async def forecast(server):
        context = await sim.app.context(server)
        return context.loaded.recommender.forecast(await context.diner(sim.person("ben").id), ids).stars[0]

    before = await forecast(sim.channel.guild.id)
    await prefix_chat("ben: !place fix Lunch Hatch cuisine:burgers")
    as_burgers = await forecast(sim.channel.guild.id)
    await prefix_chat("ben: !place fix Lunch Hatch cuisine:thai")
    assert await forecast(sim.channel.guild.id) > as_burgers and await forecast(None) == before


async def test_a_near_duplicate_is_asked_about(prefix_chat):
    for name in ("Golden Lotos", "Lotus Goldn", "Restaurant Golden Lotus", "Golden Lotus address:9 New Road"):
        assert "[Golden Lotus" in await prefix_chat(f"ben: !place add {name}")
    assert "Added Golden Lotus" in await prefix_chat("ben: [Yes, add it]")
    assert "Added Golden Gate" in await prefix_chat("ben: !place add Golden Gate")


async def test_only_its_adder_or_an_admin_removes_a_place_and_no_rating_is_lost(prefix_chat):
    chat = prefix_chat
    await chat("ana: hello", "ben: !place add Blue Door cuisine:danish", "cho: /rate Blue Door 5 | herring")
    assert "member who added" in await chat("cho: !place remove Blue Door")
    assert "from the map" in await chat("ana: !place remove Pho 88")
    assert "Removed" in await chat("ben: !place remove Blue Door")
    assert "no place here" in await chat("ben: !rate Blue Door")
    assert "Blue Door" not in (await chat("ben: !recommend danish")).numbered
    [kept] = await ratings.history(chat.sim.app.db, chat.sim.person("cho").id)
    assert (kept.stars, kept.note) == (5, "herring") and "Blue Door" in await chat("cho: /history")
    assert "is back" in await chat("ben: [Undo]")
    assert "Removed" in await chat("ana: !place remove Blue Door")
    assert "Removed your rating" in await chat("cho: /unrate Blue Door")


async def test_one_tap_confirms_a_price_or_a_diet(prefix_chat):
    sim, place_id = prefix_chat.sim, sample_places.place_id("Siam Garden")
    card = Card("How was it?", rows=[confirm_facts(sample_places.catalog()[place_id])])
    await sim.bot.get_partial_messageable(sim.channel.id).send(**await render(sim.app, card, 0))
    assert "Price: $$" in (await prefix_chat("ben: [$$]")).private
    assert "[Vegan food]" in (await prefix_chat("cho: [Vegetarian food]")).private
    place = (await sim.app.context(sim.channel.guild.id)).catalog.place(place_id)
    assert (place.price, place.serves) == (2, sample_places.VEG)
