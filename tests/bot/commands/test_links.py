"""A pasted map link stands wherever a place's name does."""

from urllib.parse import quote_plus

from core.places.place import Listing
from core.store import listings
from tests.support import sample_places


def link(name, km):
    spot = sample_places.at(km)
    return (
        f"https://www.google.com/maps/place/{quote_plus(name)}/@1,2,17z/data=!4m6!8m2"
        f"!3d{spot['latitude']:.6f}!4d{spot['longitude']}?entry=ttu&g_ep={'E' * 500}"
    )


async def test_name_and_coordinates_choose_the_branch(chat):
    assert "90 Harbour Way" in await chat(f"ana: %rate {link('Pronto Pie', 0.45)} 4")
    await chat(f"ana: %rate <{link('Restaurant Golden Lotus', 0.25)}> 5")
    assert await chat.stars("ana") == {"Pronto Pie": 4, "Golden Lotus": 5}


async def test_a_doubtful_match_is_asked_about(prefix_chat):
    question = await prefix_chat(f"ana: !rate {link('Lotus Flower', 0.2)} 4")
    assert "[Yes, Golden Lotus" in question and "[Add Lotus Flower]" in question
    assert await prefix_chat.stars("ana") == {}


async def test_a_missing_place_is_added_with_its_coordinates_and_then_rated(prefix_chat):
    assert "not on my map at that spot" in await prefix_chat(f"ana: !rate {link('Five Guys', 2)} 3")
    assert "Saved" in await prefix_chat("ana: [Add Five Guys]")
    await prefix_chat(f"ben: !rate {link('Five Guys', 2.01)} 5")
    context = await prefix_chat.sim.app.context(prefix_chat.sim.channel.guild.id)
    [ana], [ben] = [(await context.diner(prefix_chat.sim.person(who).id)).ratings for who in ("ana", "ben")]
    assert ana == ben == len(sample_places.SAMPLE_PLACES) + 1
    assert "here already" in await prefix_chat(f"ben: !place add {link('Five Guys', 2)}")
    assert "Added Five Guys" in await prefix_chat(f"ben: !place add {link('Five Guys', 3)} cuisine:burgers")


async def test_a_namesake_in_another_town_is_neither_rated_nor_added(prefix_chat):
    reply = await prefix_chat(f"ana: !rate {link('Five Guys', 300)} 3")
    assert "outside this server's area" in reply and "[Add" not in reply
    assert await prefix_chat.stars("ana") == {}


async def test_a_short_link_needs_the_name_that_was_shared_with_it(prefix_chat):
    assert "Type the place's name" in await prefix_chat("ana: !rate https://maps.app.goo.gl/Ab1 4")
    await prefix_chat("ana: !rate Pho 88\nhttps://maps.app.goo.gl/Ab1 4")
    assert await prefix_chat.stars("ana") == {"Pho 88": 4}


async def test_an_openstreetmap_link_names_its_place_by_id(prefix_chat):
    new = [Listing(outside_id="way/7", name="Alba", **sample_places.at(1))]
    await listings.commit_import(prefix_chat.sim.app.db, "osm", listings.Changes(new=new), None, None)
    await prefix_chat("ana: !rate https://www.openstreetmap.org/way/7 2")
    assert await prefix_chat.stars("ana") == {"Alba": 2}
    assert "Type the name" in await prefix_chat("ana: !rate https://www.openstreetmap.org/way/8 2")
