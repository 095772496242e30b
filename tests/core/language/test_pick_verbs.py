import pytest

from core.language.pick_verbs import Verb, read_verb

LINES = {
    Verb.CALL_OFF: ["cancel", "Cancel Friday", "call it off!", "call friday off", "cancel the pick"],
    Verb.BUTTON: ["leave", "join", "close the vote"],
    Verb.SKIP: ["off", "skip this week", "skip the next one", "skip next tuesday's lunch"],
    Verb.STATUS: ["status?", "who is coming", "who's in on friday?", "what time is it"],
    Verb.INVITE: ["add", "please invite"],
    Verb.REMIND: ["remind", "ping everyone"],
    Verb.POSTPONE: ["postpone to monday", "push it back an hour"],
    Verb.STOP: ["stop", "every off", "stop repeating", "stop it"],
    Verb.REPEATS: ["every", "repeats"],
    Verb.MOVE: ["move", "move 8pm", "move friday to 30 min later", "make it 8pm"],
    Verb.BUDGET: ["budget €25", "let's make it a treat night", "keep it under 200 kr on friday"],
    Verb.OWN_BUDGET: ["lift my budget", "ignore my budget for this one"],
    Verb.BOOKED: ["booked", "I've booked a table for 8pm"],
    Verb.CHOOSE_AGAIN: ["choose again"],
    None: [
        "",
        "tonight",
        "skip sushi",
        "close to the station",
        "leave out pizza",
        "every friday",
        "start at 7",
        "make it thai",
        "budget sushi under 200 kr",
        "my budget is 2",
        "who's in for pizza",
        "where to eat tonight",
    ],
}


@pytest.mark.parametrize(("verb", "line"), [(verb, line) for verb, lines in LINES.items() for line in lines])
def test_a_verb_is_told_from_a_request(verb, line):
    assert (read_verb(line) or [None])[0] is verb
