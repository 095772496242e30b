import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.diner import Diner
from core.text.notes import favourite_words
from core.text.wishes import wishes_in


def read(text):
    return [
        "+-"[not wish.wanted] + "/".join(thing.typed for thing in wish.things) for wish in wishes_in(text)
    ]


@pytest.mark.parametrize(
    ("text", "wishes"),
    [
        ("I want spicy noodles and a quiet patio", ["+spicy/noodles", "+quiet/patio"]),
        ("fish and chips or a hot dog", ["+fish and chips", "+hot dog"]),
        ("Italian but no pizza", ["+italian", "-pizza"]),
        ("no raw fish or pork, tacos", ["-raw/fish", "-pork", "+tacos"]),
        ("no pizza and no burgers", ["-pizza", "-burgers"]),
        ("not too spicy noodles", ["-spicy", "+noodles"]),
        ("I’m not in the mood for sushi", ["-sushi"]),
        ("anything but sushi", ["-sushi"]),
        ("asian except sushi", ["+asian", "-sushi"]),
        ("curry without meat with a patio", ["+curry", "-meat", "+patio"]),
        ("middle eastern, no fast food", ["+middle eastern", "-fast food"]),
        ("Smørrebrød!", ["+smørrebrød"]),
        ("something good, please", []),
    ],
)
def test_a_craving_is_read_as_things_wanted_and_unwanted(text, wishes):
    assert read(text) == wishes


@given(
    st.text() | st.lists(st.sampled_from(["no", "not", "or", "but", ",", "hot", "dog", "é"])).map(" ".join)
)
def test_a_wish_holds_only_words_that_were_typed(text):
    for wish in wishes_in(text):
        assert wish.things
        assert all(word.typed in text.lower() for thing in wish.things for word in thing.words)


def test_favourite_words_count_notes_and_favour_foods():
    diner = Diner(
        notes={1: "Cosy, cosy, cosy. The pad thai wasn't greasy", 2: "Dumplings", 3: "one dumpling"}
    )
    assert list(favourite_words(diner)) == ["dumplings", "pad thai", "cosy"]
