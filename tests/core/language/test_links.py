from contextlib import suppress
from urllib.parse import quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import DinecastError
from core.language.links import read_link
from core.language.stars import read_line
from core.places.area import distance_km
from core.places.map_links import Description
from core.places.server_catalog import ServerCatalog
from tests.support import sample_places

SPOT = (55.6761, 12.5683)
LONG = (
    "https://www.google.co.uk/maps/place/Caf%C3%A9+Alba/@55.1,12.1,12z/data=!4m6!3m5!1s0x0:0x1!8m2"
    f"!3d55.6761!4d12.5683!16s%2Fg%2F11?entry=ttu&g_ep={'E' * 200}%3D%3D"
)
ALBA = Description(name="Café Alba", point=SPOT)
IN_VEJLE = Description(name="Alba", address="Vejle")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (LONG, ALBA),
        (f"look at this <{LONG}>", ALBA),
        ("google.com/maps/place/Eat,+Drink/@55.6761,12.5683,17z", Description(name="Eat, Drink", near=SPOT)),
        ("https://maps.google.dk/?q=Alba,+Kaj+1,+Vejle", Description(name="Alba", address="Kaj 1, Vejle")),
        ("https://www.google.com/maps/search/?api=1&query=Alba", Description(name="Alba")),
        ("https://www.google.com/maps/search/55.6761,12.5683", Description(point=SPOT)),
        ("https://maps.apple.com/place?coordinate=55.6761%2C12.5683&name=Caf%C3%A9%20Alba", ALBA),
        ("https://maps.apple.com/?ll=55.6761,12.5683&q=Caf%C3%A9%20Alba&t=m", ALBA),
        (
            "https://www.openstreetmap.org/way/7#map=19/55.6761/12.5683",
            Description(near=SPOT, osm_id="way/7"),
        ),
        ("Café Alba https://osm.org/?mlat=55.6761&mlon=12.5683", ALBA),
        ("Pho 88\nKaj 1\nhttps://maps.app.goo.gl/Ab1?g_st=ic", Description(name="Pho 88", address="Kaj 1")),
        ("https://maps.google.com/maps?saddr=Home&daddr=Alba,+Vejle", IN_VEJLE),
        ("https://www.google.com/maps/dir/?api=1&destination=Alba", Description(name="Alba")),
        ("https://www.google.com/maps/dir/Home/Work/Alba,+Vejle/@55,12,9z/data=!4m2", IN_VEJLE),
        ("https://www.google.com/maps/dir//Alba/data=!4m2", Description(name="Alba")),
        (
            "https://www.google.com/maps/dir/Home/Caf%C3%A9+Alba/@55,12,9z/data=!4m13!1m5!1m1!1s0x0:0x1"
            "!2m2!1d12.1!2d55.1!1m5!1m1!1s0x0:0x2!2m2!1d12.5683!2d55.6761",
            ALBA,
        ),
        ("https://maps.apple.com/?daddr=Alba,%20Vejle", IN_VEJLE),
        ("geo:55.6761,12.5683;u=20", Description(point=SPOT)),
        ("geo:55.6761,12.5683?q=Alba", Description(name="Alba", near=SPOT)),
        ("geo:0,0?q=Alba,+Vejle", IN_VEJLE),
        ("geo:0,0?q=55.6761,12.5683(Caf%C3%A9+Alba)", ALBA),
        ("https://omaps.app/Ab1-dEfGhI/Caf%C3%A9_Alba", Description(name="Café Alba")),
        ("geo: the best tacos", None),
        ("Alba", None),
        ("https://example.org/maps.google.com/?q=Alba", None),
        ("https://maps.google.com.example.org/?q=Alba", None),
        (f"Alba 4 | next door to {LONG}", None),
    ],
)
def test_a_link_is_read_for_what_it_holds(line, expected):
    assert read_link(line) == expected


@pytest.mark.parametrize(
    "link", ["https://maps.app.goo.gl/Ab1", "http://maps.google.com/?cid=12", "https://maps.apple/p/Ab1"]
)
def test_a_link_with_no_name_is_refused_with_what_would_work(link):
    with pytest.raises(DinecastError, match="Type the place's name"):
        read_link(link)


@pytest.mark.parametrize(
    ("cell", "town"),
    [
        ("4652533c5c803d23", SPOT),
        ("89c2598c338f691d", (40.73, -74.0)),
        ("6b12ae665e892fdd", (-33.86, 151.21)),
        ("1dcc43998511fac3", (-33.98, 18.46)),
    ],
)
def test_googles_id_for_a_place_tells_its_town(cell, town):
    link = read_link(f"https://www.google.com/maps/place/Alba/data=!4m2!3m1!1s0x{cell}:0x1")
    assert distance_km(*link.near, *town) < 10


@pytest.mark.parametrize(
    ("line", "stars", "words"),
    [
        (LONG, None, None),
        (f"<{LONG}> 4.5 | good: very", 4.5, "good: very"),
        (f"Pho 88\n{LONG}\n3 stars nice soup", 3, "nice soup"),
        (f"4 {LONG}", 4, None),
        (f"Serendipity 3 {LONG}", None, None),
    ],
)
def test_stars_and_a_note_go_with_a_link(line, stars, words):
    said = read_line(ServerCatalog.of(sample_places.catalog()), line)
    assert (read_link(said.name), said.stars, said.words) == (ALBA, stars, words)


@given(st.text("aé金 &+/?#%|<'", min_size=1).map(lambda name: " ".join(name.split())).filter(bool))
def test_any_name_survives_a_link(name):
    assert read_link(f"https://www.google.com/maps/place/{quote_plus(name)}/data=!3d1!4d2").name == name


@given(
    st.sampled_from(["google.com/maps/", "maps.apple.com/?", "osm.org/?"]),
    st.lists(
        st.sampled_from([*"/@,%&#[9-.", "place/", "!3d", "!4d", "q=", "ll=", "mlat=", "f" * 16, "0x", ":"])
    ),
)
def test_a_broken_link_gives_valid_coordinates_or_a_plain_refusal(site, pieces):
    with suppress(DinecastError):
        link = read_link(site + "".join(pieces))
        assert all(abs(at[0]) <= 90 and abs(at[1]) <= 180 for at in (link.point, link.near) if at)
