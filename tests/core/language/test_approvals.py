import pytest

from core.language.approvals import approves_all

EXCEPTIONS = {
    "all of them": "",
    "Any of these is fine by me!": "",
    "they all look good": "",
    "I'm happy with any": "",
    "I vote for all five": "",
    "all but 3": " 3",
    "anything except Panza or 2": " Panza or 2",
    "not all of them": None,
    "none of them": None,
    "are they all good?": None,
    "all of them are too far": None,
    "anything vegan": None,
    "all good": None,
}


@pytest.mark.parametrize(("line", "excepted"), EXCEPTIONS.items())
def test_a_whole_ballot_is_approved_only_by_a_line_that_says_nothing_else(line, excepted):
    start = approves_all(line)
    assert (None if start is None else line[start:]) == excepted
