from contextlib import suppress
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import DinecastError
from core.language.time_words import TIME_WORDS
from core.language.times import MAX_AHEAD, next_meal, read_move, read_time, split_move

ZONE = ZoneInfo("Europe/Copenhagen")
MONDAY = datetime(2027, 3, 1, 16, tzinfo=ZONE)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("now", "Mon 01 16:00"),
        ("in 45 min", "Mon 01 16:45"),
        ("in an hour", "Mon 01 17:00"),
        ("tonight", "Mon 01 19:00"),
        ("tonight at 8", "Mon 01 20:00"),
        ("7", "Mon 01 19:00"),
        ("19.30", "Mon 01 19:30"),
        ("07:30", "Tue 02 07:30"),
        ("lunch", "Tue 02 12:30"),
        ("12am", "Tue 02 00:00"),
        ("tomorrow", "Tue 02 19:00"),
        ("Friday 7 PM", "Fri 05 19:00"),
        ("sat breakfast at 9", "Sat 06 09:00"),
        ("monday", "Mon 01 19:00"),
        ("next monday", "Mon 08 19:00"),
        ("mon lunch", "Mon 08 12:30"),
        ("2027-03-10 18:15", "Wed 10 18:15"),
        ("5:30 p.m.", "Mon 01 17:30"),
        ("7p", "Mon 01 19:00"),
        ("730pm", "Mon 01 19:30"),
        ("at 1930", "Mon 01 19:30"),
        ("19h", "Mon 01 19:00"),
        ("7ish", "Mon 01 19:00"),
        ("around seven", "Mon 01 19:00"),
        ("8 o'clock", "Mon 01 20:00"),
        ("half past 7", "Mon 01 19:30"),
        ("quarter to eight", "Mon 01 19:45"),
        ("10 past 6", "Mon 01 18:10"),
        ("10", "Mon 01 22:00"),
        ("midnight", "Tue 02 00:00"),
        ("24:00", "Tue 02 00:00"),
        ("friday midnight", "Sat 06 00:00"),
        ("tomorrow 12 noon", "Tue 02 12:00"),
        ("tomorrow at 12", "Tue 02 12:00"),
        ("tomorrow night at 12", "Wed 03 00:00"),
        ("tonight 00:30", "Tue 02 00:30"),
        ("tonight at 1", "Tue 02 01:00"),
        ("saturday night 2am", "Sun 07 02:00"),
        ("saturday night", "Sat 06 19:00"),
        ("dinner tonight at 5", "Mon 01 17:00"),
        ("tomorrow morning", "Tue 02 09:00"),
        ("tmrw 8 in the morning", "Tue 02 08:00"),
        ("this afternoon", "Mon 01 16:00"),
        ("this evening", "Mon 01 19:00"),
        ("late", "Mon 01 22:00"),
        ("late lunch on weds", "Wed 03 14:00"),
        ("brunch sunday", "Sun 07 11:00"),
        ("sunday brunch at 1", "Sun 07 13:00"),
        ("this weekend", "Sat 06 19:00"),
        ("next weekend", "Sat 13 19:00"),
        ("day after tomorrow", "Wed 03 19:00"),
        ("next week friday", "Fri 12 19:00"),
        ("this fri, 8pm!", "Fri 05 20:00"),
        ("5 march", "Fri 05 19:00"),
        ("mar 5 7pm", "Fri 05 19:00"),
        ("Friday 5th of March 2027", "Fri 05 19:00"),
        ("on the 9th", "Tue 09 19:00"),
        ("in half an hour", "Mon 01 16:30"),
        ("in an hour and a half", "Mon 01 17:30"),
        ("in 1h15", "Mon 01 17:15"),
        ("in 2 hours 10 min", "Mon 01 18:10"),
        ("in two days at 8", "Wed 03 20:00"),
        ("seven thirty", "Mon 01 19:30"),
        ("thursday this week", "Thu 04 19:00"),
        ("later tonight at 9", "Mon 01 21:00"),
        ("in a week", "Mon 08 16:00"),
        ("saturday 12-2pm", "Sat 06 12:00"),
        ("sat 11-1pm", "Sat 06 11:00"),
        ("fri 9-11am", "Fri 05 09:00"),
        ("fri 10-11pm", "Fri 05 22:00"),
        ("fri from 7 to 9", "Fri 05 19:00"),
        ("fri between 7 and 8", "Fri 05 19:00"),
        ("friday in two weeks", "Fri 19 19:00"),
        ("tuesday in a fortnight", "Tue 16 19:00"),
        ("a week on friday", "Fri 12 19:00"),
        ("two weeks from tomorrow", "Tue 16 19:00"),
        ("friday the week after next", "Fri 19 19:00"),
        ("15/3", "Mon 15 19:00"),
        ("3/15", "Mon 15 19:00"),
        ("03/04/2027", "Sat 03 19:00"),
        ("15.3.2027 noon", "Mon 15 12:00"),
        ("friday 19:00 UTC", "Fri 05 20:00"),
        ("friday 7pm London time", "Fri 05 20:00"),
        ("friday 1pm new york time", "Fri 05 19:00"),
        ("friday 1pm EST", "Fri 05 19:00"),
        ("friday 19:00 utc+5:30", "Fri 05 14:30"),
        ("friday 7pm Europe/London", "Fri 05 20:00"),
    ],
)
def test_a_time_reads_as_a_diner_means_it(text, expected):
    assert f"{read_time(text, MONDAY):%a %d %H:%M}" == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("soonish", "cannot read"),
        ("31/4", "not a real"),
        ("7pm europe/atlantis", "time zone"),
        ("25:00", "not a real"),
        ("2027-02-30", "not a real"),
        ("today 12:00", "already passed"),
        ("friday saturday", "more than one"),
        ("now 19:00", "more than one"),
        ("this morning", "already passed"),
        ("20 feb", "already passed"),
        ("31 april", "not a real"),
        ("saturday 5 march", "is a Friday"),
        ("next week", "Which day"),
        ("half 7", "cannot read"),
        ("2028-01-01", "60 days"),
    ],
)
def test_a_bad_time_names_its_cause(text, cause):
    with pytest.raises(DinecastError, match=cause):
        read_time(text, MONDAY)


@pytest.mark.parametrize(("zone", "day"), [("America/Chicago", "4 March"), ("Europe/Dublin", "3 April")])
def test_a_date_in_figures_follows_the_areas_custom(zone, day):
    moment = read_time("3/4", MONDAY.astimezone(ZoneInfo(zone)))
    assert f"{moment.day} {moment:%B}" == day


def test_a_delay_is_elapsed_time_when_the_clocks_change():
    night = datetime(2027, 3, 28, 1, tzinfo=ZONE)
    assert read_time("in 2h", night).hour == 4


@pytest.mark.parametrize(
    ("now", "text", "expected"),
    [
        ("2027-10-31T02:30+02:00", "in 45 min", "2027-10-31T02:15+01:00"),
        ("2027-10-31T02:30+02:00", "02:15", "2027-10-31T02:15+01:00"),
        ("2027-10-31T02:30+01:00", "02:45", "2027-10-31T02:45+01:00"),
        ("2027-03-27T20:00+01:00", "tonight 2:30", "2027-03-28T03:30+02:00"),
        ("2027-03-07T00:10+01:00", "tonight 00:30", "2027-03-07T00:30+01:00"),
        ("2027-03-07T00:10+01:00", "saturday night at 1", "2027-03-07T01:00+01:00"),
        ("2027-03-06T20:00+01:00", "saturday night", "2027-03-06T20:00+01:00"),
        ("2027-03-07T10:00+01:00", "this weekend", "2027-03-07T19:00+01:00"),
        ("2027-12-20T10:00+01:00", "jan 3", "2028-01-03T19:00+01:00"),
    ],
)
def test_a_time_near_midnight_or_a_clock_change_is_the_coming_one(now, text, expected):
    assert read_time(text, datetime.fromisoformat(now).astimezone(ZONE)).isoformat("T", "minutes") == expected


@pytest.mark.parametrize(
    ("request_", "times"),
    [
        ("thai for 4 tomorrow, at 7", ["tomorrow", "at 7"]),
        ("sushi for 7pm", ["for 7pm"]),
        ("pizza under 12.50", []),
        ("about 15 euros or $ 12 or 9.50 €", []),
        ("6 people, top 10, 4 stars", []),
        ("open 24/7, 4/5 stars, 4-6 people, 10-15 min", []),
        ("five guys may do a latte", []),
        ("afternoon tea or a night market", []),
        ("pho 88 on the 5th floor", []),
    ],
)
def test_only_times_are_taken_from_a_request(request_, times):
    assert [found[0] for found in TIME_WORDS.finditer(request_)] == times


# Changes of an hour, of half an hour, and at midnight; and a zone with none.
CLOCK_CHANGES = {
    "Europe/Copenhagen": ("2027-03-28T01:00Z", "2027-10-31T01:00Z"),
    "America/New_York": ("2027-03-14T07:00Z", "2027-11-07T06:00Z"),
    "Australia/Lord_Howe": ("2027-04-03T15:00Z", "2027-10-02T15:30Z"),
    "America/Santiago": ("2027-04-04T03:00Z", "2027-09-05T04:00Z"),
    "Asia/Kathmandu": ("2027-12-31T18:15Z",),
}
moments = st.builds(
    lambda change, minutes: (change[1] + timedelta(minutes=minutes)).astimezone(change[0]),
    st.sampled_from(
        [(ZoneInfo(z), datetime.fromisoformat(t)) for z, ts in CLOCK_CHANGES.items() for t in ts]
    ),
    st.integers(-90, 90) | st.integers(-3000, 3000),
)
words = st.from_regex(
    "now|in|2h|at|7|19:00|pm|next|fri|today|tomorrow|lunch|9999-12-31|0|99|days|tonight|midnight|late|week|weekend|this|half|past|the|31st|mar|0001-01-01",
    fullmatch=True,
)


@given(st.lists(words, max_size=4).map(" ".join), moments)
def test_any_words_give_a_coming_time_or_a_clear_error(text, now):
    try:
        moment = read_time(text, now)
    except DinecastError:
        return
    assert timedelta() <= elapsed(now, moment) <= MAX_AHEAD


def elapsed(start, end):
    return end.astimezone(UTC) - start.astimezone(UTC)


@given(st.integers(0, 2000), moments)
def test_a_delay_is_that_long_in_any_zone(minutes, now):
    assert elapsed(now, read_time(f"in {minutes} min", now)) == timedelta(minutes=minutes)


@given(st.times().map(lambda t: t.replace(hour=t.hour % 10)), moments)
def test_a_clock_time_is_the_next_at_which_clocks_show_it_or_have_just_skipped_it(clock, now):
    moment = read_time(f"{clock:%H:%M}", now)
    assert timedelta() <= elapsed(now, moment) < timedelta(hours=25)
    before = (moment.astimezone(UTC) - timedelta(hours=1)).astimezone(now.tzinfo)
    skipped = moment.utcoffset() - before.utcoffset()
    assert f"{clock:%H:%M}" in (f"{moment:%H:%M}", f"{moment - skipped:%H:%M}")


@given(moments)
def test_tomorrow_night_at_twelve_is_when_tomorrow_ends(now):
    moment = read_time("tomorrow night at 12", now)
    assert (moment.date() - now.date()).days == 2 and moment.hour <= 1


@given(moments)
def test_the_next_meal_is_soon_and_at_a_time_when_people_eat(now):
    meal = next_meal(now)
    assert timedelta() < elapsed(now, meal) <= timedelta(hours=16) and 11 <= meal.hour < 22


@pytest.mark.parametrize(
    ("meal", "typed", "moved"),
    [
        ("03-05 19:00", "8pm", "03-05 20:00"),
        ("03-05 19:00", "to 8", "03-05 20:00"),
        ("03-05 19:00", "lunch", "03-05 12:30"),
        ("03-05 19:00", "saturday", "03-06 19:00"),
        ("03-05 19:00", "tomorrow 6pm", "03-02 18:00"),
        ("03-05 19:00", "tonight", "03-01 19:00"),
        ("03-05 19:00", "in 45 min", "03-01 16:45"),
        ("03-05 19:00", "30 min later", "03-05 19:30"),
        ("03-05 19:00", "an hour earlier", "03-05 18:00"),
        ("03-26 19:00", "a week later", "04-02 19:00"),  # over a change of the clocks
        ("03-05 08:30", "9", "03-05 09:00"),
        ("03-05 08:30", "sunday", "03-07 08:30"),
        ("03-05 12:30", "1", "03-05 13:00"),
        ("03-05 23:00", "00:30", "03-06 00:30"),
        ("03-06 00:30", "11pm", "03-05 23:00"),
        ("03-05 19:00", "next week", "03-12 19:00"),
        ("03-05 19:00", "from 7 to 8", "03-05 20:00"),
        ("03-05 19:00", "19:00 utc", "03-05 20:00"),
    ],
)
def test_a_move_keeps_what_it_does_not_name(meal, typed, moved):
    meal_at = datetime.fromisoformat(f"2027-{meal}").replace(tzinfo=ZONE)
    _, typed = split_move(typed)
    assert f"{read_move(typed, meal_at, datetime(2027, 3, 1, 16, tzinfo=ZONE)):%m-%d %H:%M}" == moved


@pytest.mark.parametrize(
    ("typed", "moved"),
    [
        ("monday", "Mon 08 19:00"),
        ("tuesday", "Tue 09 19:00"),
        ("by 30 min", "Tue 02 19:30"),
        ("a week", "Tue 09 19:00"),
    ],
)
def test_to_postpone_is_to_move_past_the_meal(typed, moved):
    assert f"{read_move(typed, MONDAY.replace(day=2, hour=19), MONDAY, later=True):%a %d %H:%M}" == moved


WORDS = "fri sun day 25:99 8 pm later earlier hour a tomorrow now late to this next week 0 utc 7-9 1/4"


@given(st.lists(st.sampled_from(WORDS.split())))
def test_any_words_give_a_move_or_a_refusal_and_never_postpone_to_earlier(words):
    now = datetime(2027, 3, 27, 23, tzinfo=ZONE)
    meal = now + timedelta(hours=20)
    with suppress(DinecastError):
        assert read_move(" ".join(words), meal, now) >= now
    with suppress(DinecastError):
        assert read_move(" ".join(words), meal, now, later=True) >= meal


@pytest.mark.parametrize(
    ("typed", "which", "time"),
    [
        ("Friday to 8pm", "friday", "8pm"),
        ("it to quarter to 8", "it", "quarter to 8"),
        ("the dinner to ten to 9", "the dinner", "ten to 9"),
    ],
)
def test_a_move_may_say_which_meal(typed, which, time):
    assert split_move(typed) == (which, time)
