"""No name is taken for sure as another place's. The names are model-written."""

import random

import pytest

from core.errors import DinecastError
from core.language.stars import read_line
from core.places.confidence import Confidence
from core.places.place import Correction
from core.places.server_catalog import Listed, ServerCatalog, reference
from tests.support import sample_places

NEIGHBOURS = [
    ("福龍", "福隆"),
    ("ร้านข้าวมัน", "ร้านขาวมัน"),
    ("कमल भोजनालय", "कमाल भोजनालय"),
    ("かきや", "かぎや"),
    ("Cơm Tấm Bà Tư", "Cơm Tấm Bà Tú"),
    ("Koko Japanese Kitchen", "Toko Japanese Kitchen"),
    ("Nina's Mexican Food", "Nino's Mexican Food"),
    ("Gilberto's Tacos", "Giliberto's Tacos"),
    ("Francesco's Trattoria", "Francisco's Trattoria"),
    ("Olive Bar", "Olive"),
]


def catalog(*entries, **corrections):
    entries = [{"name": entry} if isinstance(entry, str) else entry for entry in entries]
    return ServerCatalog(Listed(sample_places.catalog(entries), None), **corrections)


@pytest.mark.parametrize(("listed", "typed"), NEIGHBOURS)
def test_a_neighbouring_name_is_offered_and_never_taken(listed, typed):
    match = catalog(listed).find(typed)
    assert match.confidence < Confidence.SURE and match.places[0].name == listed
    assert catalog(listed, typed).find(typed).only(Confidence.CERTAIN).name == typed


@pytest.mark.parametrize(
    ("listed", "typed"),
    [
        ("Cơm Tấm Bà Tư", "com tam ba tu"),
        ("Phở Hoà", "phở hòa"),
        ("Cafe Sol™", "Café Sol"),
        ("ﾗｰﾒﾝ２", "ラーメン2"),
        ("مَطعم الأمير", "مطعم الامير"),
        ("Ταβέρνα Νίκος", "ΤΑΒΕΡΝΑ ΝΙΚΟΣ"),
    ],
)
def test_what_does_not_change_a_name_is_ignored(listed, typed):
    assert catalog(listed).find(typed).confidence is Confidence.CERTAIN


@pytest.mark.parametrize(
    ("typed", "confidence"),
    [
        ("river noodles", Confidence.CERTAIN),  # its card shows this name
        ("kawabe", Confidence.LIKELY),
        ("川辺", Confidence.LIKELY),
        ("製麺", Confidence.LIKELY),
        ("Old Pharmacy", Confidence.POSSIBLE),
    ],
)
def test_other_names_and_parts_find_the_place_and_only_a_shown_name_is_certain(typed, confidence):
    names = {"other_names": ("River Noodles", "Kawabe", "Old Pharmacy"), "former_names": ("Old Pharmacy",)}
    match = catalog({"name": "元祖川辺製麺所", **names}, "Other").find(typed)
    assert (match.confidence, [place.id for place in match.places]) == (confidence, [1])


@pytest.mark.parametrize(
    ("listed", "typed"), [("Пельмени", "pelmeni"), ("Superburger", "burger"), ("Five Guys", "fiev guys")]
)
def test_a_transliteration_or_a_piece_is_offered(listed, typed):
    assert catalog(listed, "Other").find(typed).places[0].name == listed


def test_a_list_number_is_refused_unless_a_place_is_called_so():
    here = catalog("Alba", "#2", "35")
    with pytest.raises(DinecastError, match="Type the place's name"):
        read_line(here, "#3 5")
    assert read_line(here, "#2 5").match.only(Confidence.CERTAIN).name == "#2"
    assert read_line(here, f"{reference(1)} 5").match.only(Confidence.CERTAIN).name == "Alba"


def test_a_search_among_given_places_hides_no_closed_branch():
    branches = {"name": "Pronto", "closed": True, "address": "2 Mill Road"}, "Pronto", "Pronto Due"
    here = catalog(*branches, corrections={3: Correction(merged_into=2)})
    assert here.find("pronto").only(Confidence.CERTAIN).id == 2
    assert here.find("pronto, mill rd").only(Confidence.CERTAIN).id == 1
    assert here.find("pronto", among=[1]).only(Confidence.CERTAIN).id == 1
    assert [place.id for place in here.find("pronto", among=[1, 3]).places] == [1, 2]
    assert not here.find(reference(2), among=[1]).places


def test_no_name_held_out_is_saved_on_another_and_its_typos_are_offered():
    chance = random.Random(0)
    words = [
        "".join(chance.choices("mnrt", k=1) + chance.choices(["ano", "ino", "ina", "anio"]))
        for _ in range(30)
    ]
    kinds = ("", " Cafe", " Mexican Food", " Restaurant")
    names = sorted({word + chance.choice(kinds) for word in words * 2})
    whole = catalog(*names)
    for name in names:
        assert read_line(catalog(*set(names) - {name}), f"{name} 4").match.confidence < Confidence.SURE, name
        at = chance.randrange(1, 4)
        assert name in [place.name for place in whole.find(name[: at + 1] + name[at:]).varied(5)]


def test_only_a_branch_stands_in_for_a_closed_place():
    here = catalog({"name": "Olivo", "closed": True}, {"name": "Staff Canteen", "other_names": ("Olivo",)})
    assert len(here.find("olivo").places) == 2


def test_a_duplicates_names_lead_to_the_kept_place_and_are_no_surer_than_they_were():
    duplicate = {"name": "Quay Room", "other_names": ("Old Pharmacy",), "former_names": ("Old Pharmacy",)}
    here = catalog("Harbour House", duplicate, corrections={2: Correction(merged_into=1)})
    found = [here.find(name, among) for name in ("Quay Room", "Old Pharmacy") for among in (None, [1])]
    assert [(match.confidence, match.places) for match in found] == [
        (confidence, (here.place(1),))
        for confidence in (Confidence.CERTAIN, Confidence.CERTAIN, Confidence.POSSIBLE, Confidence.POSSIBLE)
    ]
