"""The model here picks at random, so what holds in these tests holds for any model."""

import pytest

from core.diner import Diner
from core.places.place import Place
from core.reviews.generation.generator import write_review
from core.reviews.generation.request import ReviewRequest
from core.text.menus import Menus

TAQUERIA = Place(id=1, name="Casa Lola", cuisines=("mexican",))


@pytest.fixture
def takes(tiny_engine):
    """Several takes of one review, without their label."""

    def write(place=TAQUERIA, stars=5, count=4, menus=None, note=None, **more):
        if note is not None:
            more["diner"] = Diner({place.id: stars}, notes={place.id: note})
        requests = (ReviewRequest(place, stars, seed=seed, **more) for seed in range(count))
        return [
            write_review(tiny_engine, each, menus or Menus()).text.partition("] ")[2] for each in requests
        ]

    return write
