import pytest

from core.places.place import Place
from core.reviews.brief import Brief
from core.reviews.checks import Rules
from core.reviews.editor import Editor, Sentence

PLACE = Place(id=1, name="Burger Lotus", cuisines=("thai",))


def editor(stars, *kept):
    brief = Brief(PLACE.name, "thai", stars, ("green curry",), ("service",), 40)
    editor = Editor(PLACE, brief, ["green curry", "chicken satay"], Rules(PLACE), opening="")
    editor.kept += [Sentence(text, tone, -1.5) for text, tone in kept]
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
        (" and so on.", False),
        (" We loved our server Kevin.", False),
    ],
)
def test_a_sentence_stands_only_if_it_makes_nothing_up(text, stands):
    assert (editor(5).worth(Sentence(text, 0.9, -1.5)) is not None) == stands


@pytest.mark.parametrize(("stars", "tone"), [(5, -0.4), (4, -0.4), (2, 0.4), (1, 0.4)])
def test_a_sentence_on_the_wrong_side_is_struck_out(stars, tone):
    assert editor(stars).worth(Sentence(" It was something.", tone, -1.5)) is None
    assert editor(stars).worth(Sentence(" It was something.", -tone, -1.5)) is not None


def test_three_stars_need_both_praise_and_a_complaint():
    praised = editor(3, (" The green curry was good.", 0.5))
    assert not praised.has_said_enough
    complaint, more_praise = (praised.worth(Sentence(" So it went.", tone, -1.5)) for tone in (-0.5, 0.5))
    assert complaint is not None and (more_praise is None or complaint > more_praise)
    assert editor(3, (" The green curry was good.", 0.5), (" Service was slow.", -0.5)).has_said_enough
