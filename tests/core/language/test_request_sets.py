"""Every labelled request is read, so that no change to the reader loses many unseen."""

import pytest

from core.language.requests import parse_request
from core.language.tagger import tag
from core.language.vocabulary import Vocabulary
from core.places.catalog import Catalog
from core.places.place import Place
from core.places.server_catalog import ServerCatalog
from tests.support.request_sets import LANDMARKS, NOW, cases, faults

PLACES = {"Noma": "nordic", "Bæst": "pizza", "Mother": "pizza", "Burger King": "burgers", "Siam": "thai"}
CITY = ServerCatalog.of(
    Catalog(
        Place(id=number, name=name, cuisines=(cuisine,), latitude=55.68, longitude=12.55 + number / 100)
        for number, (name, cuisine) in enumerate(PLACES.items(), 1)
    ),
    LANDMARKS,
)


@pytest.mark.parametrize("name", ["requests_dev", "requests_test", "requests_more"])
def test_the_labelled_requests_are_read_as_labelled(name):
    read = {
        case["text"]: faults(parse_request(case["text"], None, Vocabulary(CITY, tag=tag), NOW), case)
        for case in cases(name)
    }
    wrong = {text: parts for text, parts in read.items() if parts}
    assert len(wrong) <= 0.1 * len(read), wrong
