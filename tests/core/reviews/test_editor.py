import pytest

from core.places.place import Place
from core.reviews.brief import Brief
from core.reviews.checks import Rules
from core.reviews.editor import Editor, Sentence

PLACE = Place(id=1, name="Burger Lotus", cuisines=("thai",))


def editor(stars, *kept):
    brief = Brief(PLACE.name, "thai", stars, ("green curry",), ("service",), 40)
    editor = Editor(PLACE, brief, ["green curry", "chicken satay"], Rules(PLACE), opening="")
    editor.kept += [Sentence(text, tone) for text, tone in kept]
    return editor


@pytest.mark.parametrize(
    ("text", "stands"),
    [
        (" The curry was great.", True),
        (" Their grilled chicken satay is great Thai food.", True),
        (" I love Burger Lotus.", True),
        (" The red curry was great.", False),
        (" The pizza was great.", False),
        (" The duck was great.", False),
        (" It is great mexican food.", False),
        (" My wife loved it.", False),
        (" It earns five stars.", False),
        (" It was good and good.", False),
        (" I had the green curry was great.", False),
        (" I had the green curry and it was great.", True),
        (" It has closed for good.", False),
        (" and so on.", False),
        (" We loved our server Kevin.", False),
    ],
)
def test_a_sentence_stands_only_if_it_makes_nothing_up(text, stands):
    assert (editor(5).choose([Sentence(text, 0.9)]) == 0) == stands


@pytest.mark.parametrize(("stars", "tone"), [(5, -0.4), (4, -0.4), (2, 0.4), (1, 0.4)])
def test_a_sentence_on_the_wrong_side_is_struck_out(stars, tone):
    wrong, right = Sentence(" It was something.", tone, familiarity=1), Sentence(" It was something.", -tone)
    assert editor(stars).choose([wrong]) is None
    assert editor(stars).choose([wrong, right]) == 1


def test_unfortunately_may_only_bring_a_complaint_after_praise():
    praised = editor(3, (" The green curry was good.", 0.5))
    assert praised.choose([Sentence(" Unfortunately it was kind.", 0.4)]) is None
    assert praised.choose([Sentence(" Unfortunately it was slow.", -0.4)]) == 0
    assert editor(1).choose([Sentence(" Unfortunately it was slow.", -0.4)]) is None


def test_three_stars_need_both_praise_and_a_complaint():
    praised = editor(3, (" The green curry was good.", 0.5))
    assert not praised.has_said_enough
    assert praised.choose([Sentence(" So it went.", tone) for tone in (0.5, 0, -0.5)]) == 2
    assert editor(3, (" The green curry was good.", 0.5), (" Service was slow.", -0.5)).has_said_enough
