from datetime import UTC, date, datetime

import pytest

from core.errors import DinecastError
from core.filters import Filters, Term
from core.language.question_follow_ups import amended, frame_of, stepped
from core.language.question_signs import asks_of_record
from core.language.questions import parse_question
from core.language.sentences import read_sentence
from core.language.vocabulary import Vocabulary
from core.places.server_catalog import ServerCatalog
from core.question import Company, Period, Question, Sort, Subject
from tests.support import sample_places

ANA, BEN, CHO = 1, 2, 3
NAMES = {ANA: ["ana"], BEN: ["Ben Adler"], CHO: ["cho"]}
VOCABULARY = Vocabulary(ServerCatalog.of(sample_places.catalog()))
NOW = datetime(2027, 3, 17, 17, tzinfo=UTC)
FEBRUARY = Period(date(2027, 2, 1), date(2027, 2, 28))
VISITS = Question(subject=Subject.VISITS, sort=Sort.LATEST)
THAI = Filters(wanted=((Term("thai"),),))


def read(line, asked=VISITS, names=NAMES):
    return parse_question(line, asked, ANA, names, VOCABULARY, NOW)


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("where did we go last month?", {"company": Company.OUTINGS, "period": FEBRUARY, "people": ()}),
        ("our best thai", {"subject": Subject.PLACES, "sort": Sort.BEST, "filters": THAI}),
        ("where has ben been that I haven't?", {"people": (BEN,), "not_been": (ANA,)}),
        ("what's on all our lists?", {"subject": Subject.WANTS, "everyone": True}),
        ("whats on bens list that isnt on mine", {"people": (BEN,), "not_wanted_by": (ANA,)}),
        ("which group dinners did i miss", {"company": Company.OUTINGS, "not_been": (ANA,)}),
        ("what did I rate 3 or lower", {"stars": (1, 3), "sort": Sort.WORST}),
        ("places I have been to more than once", {"times": (2, None), "heads": None}),
        ("where has only one of us been", {"heads": (1, 1), "subject": Subject.PLACES}),
        ("what do at least three of us want to try", {"heads": (3, None), "subject": Subject.WANTS}),
        ("where have I never been back to", {"times": (1, 1), "people": (ANA,), "not_been": None}),
        ("I want to go back to the thai I liked", {"wanted_by": None, "people": (ANA,), "filters": THAI}),
        ("dinner with ben, any places we both wanna try?", {"people": (BEN, ANA), "everyone": True}),
        ("where has one of us been", {"heads": None}),
        ("where have all 3 of us been", {"heads": None, "everyone": True}),
        ("who eats out the most", {"subject": Subject.PEOPLE, "sort": Sort.MOST}),
        ("when did cho last come out with us", {"people": (CHO,), "company": Company.OUTINGS}),
        ("what did I order at Golden Lotus", {"places": (sample_places.place_id("Golden Lotus"),)}),
        ("where did i get thai on my bday", {"filters": THAI, "other_words": ("bday",)}),
        ("our best except thai", {"filters": Filters(avoided=(Term("thai"),)), "other_words": ()}),
    ],
)
def test_a_question_is_read(line, meant):
    question = read(line)
    assert {name: getattr(question, name) for name in meant} == meant


def test_a_name_that_two_friends_have_is_not_guessed():
    with pytest.raises(DinecastError, match="Several of your friends"):
        read("where has ben been", names=NAMES | {4: ["Ben Okoro"]})


def test_a_follow_up_changes_only_what_it_says():
    before = read("where did ben have thai last month")
    after = amended(before, read("and cho?", frame_of(before)))
    assert (after.people, after.period, after.filters) == ((CHO,), FEBRUARY, THAI)
    assert stepped(before, "and the month before?", 5).period == Period(date(2027, 1, 1), date(2027, 1, 31))


@pytest.mark.parametrize(
    ("line", "is_asked"),
    [
        ("lowest score ive ever given", True),
        ("where does <@2> like to eat sushi", True),
        ("somewhere i went in december, mexican i think?", True),
        ("did someone say Golden Lotus is cash only?", True),
        ("who else wants Golden Lotus?", True),
        ("did someone say pizza?", False),
        ("we had pizza yesterday, where should we go", False),
        ("somewhere like the place we went to", False),
        ("cheap thai for my best friend", False),
    ],
)
def test_grammar_tells_a_question_on_the_record_from_a_request(line, is_asked):
    assert asks_of_record(read_sentence(line, VOCABULARY)) is is_asked
