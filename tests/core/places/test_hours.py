from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from core.places.hours import Opening, opening

DAYS = ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"]
MONDAY = datetime(2027, 3, 1, tzinfo=UTC)


def at(text):
    day, hour, minute = text.replace(":", " ").split()
    return MONDAY + timedelta(days=DAYS.index(day), hours=int(hour), minutes=int(minute))


def week(hours):
    return [opening(hours, None, MONDAY + timedelta(hours=hour)) for hour in range(7 * 24)]


@pytest.mark.parametrize(
    ("hours", "moment", "is_open", "until"),
    [
        ("Su-Th 12:00-22:00; Fr,Sa 12:00-03:00", "Sa 23:30", True, "Sun 03:00"),
        ("Su-Th 12:00-22:00; Fr,Sa 12:00-03:00", "Su 01:00", True, "Sun 03:00"),
        ("Mo-Sa 18:00-02:00; Su off", "Su 01:00", True, "Sun 02:00"),
        ("Mo-Su 18:00-02:00; Su off", "Mo 01:00", False, "Mon 18:00"),
        ("Mo-Su 18:00-02:00; Tu 18:00-22:00", "We 01:00", False, "Wed 18:00"),
        ("Mo-Su 18:00-02:00; Mar 02 off", "Tu 01:00", True, "Tue 02:00"),
        ("Fr 18:00-26:00+; Sa 12:00+", "Fr 23:00", True, "Sat 02:00"),
        ("Fr 18:00-23:59; Sa 00:00-04:00", "Fr 23:00", True, "Sat 04:00"),
        ("Fr 18:00-06:00; Sa 06:00-15:00", "Fr 23:00", True, "Sat 15:00"),
        ("Mo-Su 06:00-06:00", "Fr 23:00", True, None),
        ("Mo-Su 00:00-23:59", "Fr 23:00", True, None),
    ],
)
def test_a_night_belongs_to_the_day_on_which_it_began(hours, moment, is_open, until):
    state = opening(hours, None, at(moment))
    assert (state.open, state.until and f"{state.until:%a %H:%M}") == (is_open, until)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Mon - Sat 11am-9.30pm", "Mo-Sa 11:00-21:30"),
        ("Tuesday to Sunday: 6-10 p.m.", "Tu-Su 18:00-22:00"),
        ("11-3 pm", "11:00-15:00"),
        ("daily 12pm–12am;", "12:00-24:00"),
        ("Mo-Do 11-14 & 17-22 Uhr; Fr-So geschlossen", "Mo-Th 11:00-14:00,17:00-22:00"),
        ("Mo 09:00-17:00 ,Tu-We09:00- 18:00", "Mo 09:00-17:00; Tu-We 09:00-18:00"),
        ("Mo 11h30-14h Tu 24/7", "Mo 11:30-14:00; Tu 00:00-24:00"),
        ("１１:００～２２:００", "11:00-22:00"),
        ("We, Th 18:00-21:00; Fr, Sa 18:00-23:00", "We-Th 18:00-21:00; Fr-Sa 18:00-23:00"),
        ("10:00-20:00; Mar 02, Mar 04 off", "10:00-20:00; Tu,Th off"),
        ("Mo-Fr 12:00-14:00; Mo-Fr 18:00-22:00", "Mo-Fr 12:00-14:00,18:00-22:00"),
        ("Mo 12:00-14:00; 18:00-22:00; Tu 12:00-15:00", "Mo 12:00-14:00,18:00-22:00; Tu 12:00-15:00"),
        ("Mo 12:00-20:00; Mo 13:00-18:00", "Mo 13:00-18:00"),
    ],
)
def test_a_slip_with_one_reading_is_repaired(typed, meant):
    # Only the first days, since "until" looks a week ahead and two cases name dates.
    assert week(typed)[: 6 * 24] == week(meant)[: 6 * 24] and None not in week(typed)


@pytest.mark.parametrize(
    "hours",
    [
        "9-5",
        "Mo-Su 11:00-10:00",
        "Mo-Fr 9.00-5.00",
        "6-2am",
        "Sa-Do 12:00-22:00",
        "closed Mondays",
        "Lunch 12:00-14:00",
        "Mo 10:00",
    ],
)
def test_hours_with_two_readings_or_none_stay_unknown(hours):
    assert opening(hours, None, MONDAY) is None


@pytest.mark.parametrize("hours", ["Su off", "Su,PH closed", "Jul-Aug off; Su off", "Sonntag Ruhetag"])
def test_hours_that_name_only_closures_leave_the_other_days_unknown(hours):
    assert opening(hours, None, at("We 12:00")) is None
    assert not opening(hours, None, at("Su 12:00")).open


@pytest.mark.parametrize("hours", ["off", "closed", "Mo-Su off"])
def test_a_place_that_is_off_every_day_is_closed(hours):
    assert set(week(hours)) == {Opening(False, None)}


spans = st.none() | st.tuples(st.integers(0, 23), st.integers(1, 23)).filter(lambda span: sum(span) <= 32)
rules = st.lists(st.tuples(st.frozensets(st.integers(0, 6), min_size=1), spans), min_size=1, max_size=4)


@given(rules.map(dict), st.integers(0, 7 * 24 - 1))
def test_each_day_keeps_the_whole_span_of_its_last_rule(rules, hour):
    text = "; ".join(
        ",".join(DAYS[day] for day in days) + (f" {span[0]:02}:00-{sum(span) % 24:02}:00" if span else " off")
        for days, span in rules.items()
    )
    assume(any(rules.values()))
    last = {day: span for days, span in rules.items() for day in days}
    served = {(day * 24 + h) % 168 for day, span in last.items() if span for h in range(span[0], sum(span))}
    change = next((h for h in range(hour, hour + 169) if (h % 168 in served) != (hour in served)), None)
    state = opening(text, None, MONDAY + timedelta(hours=hour))
    assert (state.open, state.until) == (hour in served, change and MONDAY + timedelta(hours=change))


pieces = st.sampled_from(
    [*'-,; +"', "; ", " || ", "Mo", "Sun", "PH", "Dec 24", "24/7", "off", "unknown", '"ask"', "sunset", "9",
     "pm", "24:00", "48:00", "10:00-02:00", "00:00-00:00", "12:00-14:00", "23:59-23:59", "10:00-48:00"]
)  # fmt: skip


@given(st.lists(pieces, max_size=8).map("".join))
def test_any_text_is_unknown_or_lasts_beyond_now(hours):
    state = opening(hours, None, MONDAY)
    assert state is None or state.until is None or state.until > MONDAY
