import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import DinecastError
from core.language.place_details import read_addition, read_correction, read_hours
from core.places.place import Correction, Diet
from core.places.timetables import split_at_midnight


def test_a_name_keeps_its_own_colon():
    place = read_addition("Re: Fuel diet:veggie, not gluten free")
    assert (place.name, place.serves, place.lacks) == ("Re: Fuel", {Diet.VEGETARIAN}, {Diet.GLUTEN_FREE})


def test_a_typed_name_goes_before_the_links_and_keys_follow_it():
    place = read_addition("Alba https://maps.apple.com/?q=Kaj+1&ll=55.5,12.5&address=Kaj%201 cuisine:thai")
    assert (place.name, place.address, place.point, place.cuisines) == (
        "Alba",
        "Kaj 1",
        (55.5, 12.5),
        ("thai",),
    )


def test_a_correction_can_hold_days_with_colons_and_erase_a_fact():
    assert read_correction("Alba hours:Mon-Fri: 11–22 Sat: 12-23 name:Alba Bar address:unknown") == (
        "Alba",
        Correction(names=("Alba Bar",), hours="Mo-Fr 11:00-22:00; Sa 12:00-23:00", address=""),
    )


@pytest.mark.parametrize(
    ("typed", "hours"),
    [
        ("mon-fri 11-22, sat 5pm-1am, closed sun", "Mo-Fr 11:00-22:00; Sa 17:00-01:00; Su off"),
        ("closed on Mondays, otherwise 12-22", None),
        ("closed mondays, daily noon to midnight", "Mo-Su 12:00-00:00; Mo off"),
        (
            "weekdays 11.30-14 and 17-22, weekends 10am-3pm",
            "Mo-Fr 11:30-14:00,17:00-22:00; Sa-Su 10:00-15:00",
        ),
        ("every day except monday 12-22", "Mo-Su 12:00-22:00; Mo off"),
        ("11-22 daily except sun and mon", "Mo-Su 11:00-22:00; Su,Mo off"),
        ("open 5-10pm tuesday through saturday", "Tu-Sa 17:00-22:00"),
        ("11-22 mon-fri, 12-23 sat", "Mo-Fr 11:00-22:00; Sa 12:00-23:00"),
        ("open 24 hours", "00:00-24:00"),
        ("24/7", "24/7"),
        ("Mo-Fr 11:00-22:00; PH off", "Mo-Fr 11:00-22:00; PH off"),
        *[(unclear, None) for unclear in ("9-5", "mon", "closed mondays", "whenever", "mon 25-61", "11-10")],
    ],
)
def test_hours_are_read_as_people_type_them_or_refused(typed, hours):
    if hours:
        assert read_hours(typed) == hours
    else:
        with pytest.raises(DinecastError, match="such as"):
            read_hours(typed)


@given(st.lists(st.sampled_from(["mon", "sat", "-", ",", "11-22", "5pm", "noon", "closed", "except", "to"])))
def test_accepted_hours_can_be_used_and_read_the_same_again(words):
    try:
        hours = read_hours(" ".join(words))
    except DinecastError:
        return
    assert split_at_midnight(hours) and read_hours(hours) == hours
