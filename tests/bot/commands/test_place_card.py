from dataclasses import replace
from urllib.parse import unquote

from bot.cards.places import contact, maps_url
from core.diner import Preferences
from core.places.place import Place
from core.store import members
from tests.support import sample_places
from tests.support.chat import open_chat


async def test_rate_and_place_show_one_card_with_no_word_of_what_is_unknown(chat):
    card = await chat("ana: %rate Siam Garden")
    assert card == await chat("ana: %place Siam Garden")
    assert "unknown" not in card and "centre" not in card and "Report closed" not in card
    assert "Report closed" in (await chat("ana: [Details]")).private


async def test_the_card_has_the_website_the_phone_and_a_published_average(settings):
    more = {"website": "https://www.inn.example/menu", "phone": "+45 12 34", "average_stars": 4.4}
    await sample_places.install(
        settings, [sample_places.entry("Inn", "thai", rating_count=1200, **more)], "guide"
    )
    async with open_chat(settings) as chat:
        card = await chat("ana: !rate Inn")
    assert "inn.example: https://www.inn.example/menu · +45 12 34" in card
    assert "Averages 4.4 from 1,200 ratings in “guide”" in card


async def test_a_private_forecast_leaves_the_rest_of_the_card_in_the_channel(prefix_chat):
    card = await prefix_chat("ana: /rate Pho 88 2", "ana: !rate Pho 88")
    assert "Open until 23:00" in card.public and "☆" not in card and "own rating" not in card
    assert "own rating" in (await prefix_chat("ana: [Show]")).private


async def test_a_likelihood_is_marked_as_one_and_an_allergy_is_recalled_only_in_private(prefix_chat):
    await prefix_chat("ana: !place add Tiffin Box cuisine:indian")
    assert "probably fine for vegetarians" in await prefix_chat("ana: !rate Tiffin Box")
    assert "vegetarian ✓" in await prefix_chat("ana: !rate Pho 88")
    ana = prefix_chat.sim.person("ana").id
    await members.save_preferences(
        prefix_chat.sim.app.db, ana, Preferences(allergies="peanuts"), prefix_chat.sim.now()
    )
    assert "Ask them about: peanuts" in await prefix_chat("ana: /rate Pho 88")
    assert "peanuts" not in await prefix_chat("ana: [Share]") + await prefix_chat("ana: !rate Pho 88")


async def test_a_note_can_follow_its_stars_and_stars_their_note(prefix_chat):
    await prefix_chat("ana: !rate Pho 88 4", "ana: [Add a note] fragrant broth")
    assert "nothing is saved yet" in await prefix_chat("ana: !rate Five Guys | soggy")
    history = await prefix_chat("ana: [2 ★]", "ana: /history")
    assert "fragrant broth" in history and "soggy" in history
    assert await prefix_chat.stars("ana") == {"Pho 88": 4, "Five Guys": 2}


def test_links_name_the_place_and_stay_links_whatever_its_text():
    here = {"id": 1, "latitude": 55.1, "longitude": 12.2}
    in_town = Place(name="Bæst", address="Mill Road 4", city="Inventon", **here)
    assert unquote(maps_url(in_town)).endswith("Bæst,+Mill+Road+4,+Inventon")
    assert maps_url(replace(in_town, address="4 Long Road " * 9)).endswith("Inventon")
    assert maps_url(replace(in_town, city=None)).endswith("/@55.10000,12.20000,18z")
    assert maps_url(Place(name="A/B", **here)).endswith("/A%2FB/@55.10000,12.20000,18z")
    assert len(maps_url(Place(name="寿" * 300, address="4" + "寿" * 300, city="寿" * 99, **here))) <= 512
    link = contact(Place(name="Inn", website="https://a.example/x) [b](https://b.example", **here))
    assert link.startswith("[a.example](") and link.count(")") == 1
