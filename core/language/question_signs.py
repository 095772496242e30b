"""Tell by its grammar whether a line asks about the record, or carries on from such a question.

The tagger knows short questions well. It takes a long one for a request, and sees no earlier line.
"""

import re
from functools import reduce

from core.language.labels import Intent, Tag
from core.language.question_cues import in_full, phrases
from core.language.sentences import Sentence

_TELLING, _SURE = (Intent.RATE, Intent.OPINION, Intent.TIP), 0.9

_ADVERBS = r"(?:(?:ever|last|first|all|both|already|even|also|once|still|always|else|\w+ly|and \w+) )*"
_WHO = r"""(?:i|we|he|she|sam|(?:any|some|every)(?:one|body)|people|\w+ of us
    |(?:the|my|our) (?:group|gang|friends|others))"""
_DID = r"""(?:went|ate|eaten|had|tried|visited|liked|loved|hated|enjoyed|rated|gave|given|ordered|wrote|been
    |said(?! yes| no\b)|mentioned|recommended|raved|gone|waited|noted|scored|kept|saved|tipped)"""
_DO = r"""(?:go|eat|have|try|visit|like|love|hate|enjoy|rate|give|order|write|recommend|think|score|miss
    |say (?:about|of|was|to)|end up)"""
_ASKS = r"(?:wh(?:at|ere|ich|en|o|y)(?:'?s)?|how (?:many|often|long)|(?:is|are|was|were) there)"
_CLAUSE = r"(?:(?! like | similar | if )[^,.;!?])*?"
_FILLERS = r"\W*(?:(?:ok(?:ay)?|hm+|oh|ah|cool|nice|thanks|right|wait|so|lol|yeah?)\b\W*)*"

_OF_RECORD = phrases(
    rf"""did(?:n'?t)? {_WHO} {_ADVERBS}{_DO}
    |(?:have|has) {_WHO} {_ADVERBS}(?:{_DID}(?! \w+ing)|done)
    |(?:was|were) {_WHO} {_ADVERBS}(?:at|there|eating)
    |(?:do|does) {_WHO} {_ADVERBS}(?:go|eat|like|love|rate|visit|order) {_CLAUSE}(?:most|best|least|highest)
    |(?:do|does) (?:(?:me|i) and )?sam {_ADVERBS}(?:{_DO}|agree)
    |^(?:the )?(?:\w\w\west|best|worst){_CLAUSE} {_WHO}(?:'?ve|'s| have| has) {_ADVERBS}{_DID}
    |^(?:the )?(?:worst|lowest)(?! price)(?=[^,.]*\?)
    |^(?:(?:the|that|an?) )?(?:\w+ )?(?:place|spot|somewhere|restaurant)s? (?:that |where )?{_WHO} {_DID}
    |which (?:\w+ )?was (?:the )?(?:better|worse|best|worst)
    |(?:^|(?<=\W )|(?<=and )|(?<=so ))who(?:'?s| has| of us)? {_ADVERBS}(?:{_DID}|eats|rates|gives)
    |(?!what \w+ (?:said|had)){_ASKS}\b{_CLAUSE} {_WHO}(?:'?ve|'s| have| has)? {_ADVERBS}{_DID}
    |(?:^|{_ASKS}\b{_CLAUSE} )(?:our|my|sam'?s) (?:\w+ )?
    (?:best|top|fav\w*|worst|highest|lowest|most)\b(?! (?:friend|mate|bet|option|priority)|(?: \w+)? is\b)
    |(?:what|which|where) (?:\w+ )?(?:was|were) (?:it|that|those|the (?:name|place|one))
    |what(?:'?s| is| was) (?:it|that \w+) called
    |(?:any|what|which) tips? (?:about|on|for|from)(?! where to (?:eat|go))
    |what'?s that (?:\w+ ){{0,2}}(?:place|spot|restaurant)
    |(?:remember|recall|forg[eo]t(?:ten)?) (?:the name|what (?:it|the \w+) (?:was|is) called)"""
)
_OF_NAMED_PLACE = phrases(
    rf"(?:did|has|have)(?:n'?t)? {_WHO} {_ADVERBS}(?:say|mention|tell|told|warn)\w*|who else"
)
_PLANS = phrases(r"(?:should|shall|could|can) (?:we|i) (?:eat|go|get|try|do|have)|let'?s|suggest")

_LEAD = phrases(
    r"(?:and |but )?(?:what|how) about|and|n|&|same (?:\w+ )?(?:for|but|with)|but|only|just|or|now",
    before=_FILLERS,
    after=r"\W+",
)
_OWN_VERB = phrases(rf"{_ASKS}|is|are|was|were|do|does|did|has|have|can|it|there|something|somewhere")
_SHORT_QUESTION = phrases(
    r"(?:and )?(?:who|when|why|did|was|were|ha(?:s|ve)|how \w+ \w+ did)(?: \w+){0,2}", _FILLERS, r"\W*$"
)
_OF_ALL = phrases(r"last|first|most|out|anywhere")
_LONGEST_ELLIPSIS = 6  # words

IN_THE_PAST = phrases(r"(?:and )?(?:(?:wh\w+|how)(?: \w+){0,2} )?(?:was|were|did)", _FILLERS)
THOSE = phrases(
    r"(?:of|to|from|among|liked?|rated?|tried) (?:those|these|them|that list)|which ones?(?! of us)"
)
NEXT = phrases(
    r"""(?:before|after) (?:that|then|it)|(?:one|time|visit) (?:before|prior)|previous one|runner.?up
    |next(?: one| best)?(?=\W*$)|(?:second|2nd)[- ](?:best|worst|place|highest|most)"""
)
REST = phrases(r"(?:(?:show|any\w*|what|who|where) )?(?:more|else|the rest|others)", _FILLERS, r"\W*$")


def asks_of_record(sentence: Sentence) -> bool:
    """Tell whether a line asks what someone did or liked, or for a place that they half remember."""
    if (
        sentence.tagged.intent in _TELLING
        and sentence.tagged.confidence >= _SURE
        and "?" not in sentence.text
    ):
        return False  # "best burger I've had in years"
    people = [span for span in reversed(sentence.tagged.spans) if span.value is Tag.PERSON]
    text = in_full(reduce(lambda text, at: f"{text[: at.start]}Sam{text[at.end :]}", people, sentence.text))
    is_asked = _OF_RECORD.search(text) or (sentence.names and _OF_NAMED_PLACE.search(text))
    return bool(is_asked and not _PLANS.search(text))


def lacks_its_place(line: str) -> bool:
    """Tell whether a question is too short to be about the whole record: "did I go?", "who has?"."""
    return bool(_SHORT_QUESTION.match(line) and not _OF_ALL.search(line))


def only_amends(sentence: Sentence) -> bool:
    """Tell whether a line is no whole question, but a change to the last: "and ben?", "before that?"."""
    text = in_full(sentence.text)
    if REST.match(text) or (NEXT.search(text) and not (sentence.names or sentence.marked(Tag.WANTED))):
        return True
    lead = _LEAD.match(text)
    rest = text[lead.end() :] if lead else text
    counts = re.fullmatch(r"\d\W*", rest) or any(
        not (span.value.is_last or span.value.is_bare) for span in sentence.positions
    )
    is_bare = sentence.marked(Tag.PERSON, Tag.TIME) == [rest.rstrip(" ?")] and rest.endswith("?")
    is_short = len(rest.split()) <= _LONGEST_ELLIPSIS and not _OWN_VERB.search(rest)
    return bool(is_bare or (lead and is_short)) and not counts
