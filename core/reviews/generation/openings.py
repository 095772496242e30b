"""Work out how to go on from a member's opening words.

A sentence is finished only where it follows a pattern that the bank knows. Any other gets a full stop if
GPT-2 takes it to be whole, and otherwise trails off. So the bot never says what somebody did.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from core.food.dishes import food_stems
from core.places.spelling import stems
from core.reviews.generation.bank import Pool, parse, pool, side, table
from core.reviews.generation.joins import SENTENCE_END
from core.reviews.generation.outline import descriptions, noun_slots
from core.reviews.generation.remarks import Remark, Topic, read_remarks
from core.reviews.wordlists import listed, says

_WE = (
    r"\b(?:i|we)(?:'ve| have| had)?(?: (?:really|also|both|all|just|finally|absolutely|especially|recently))?"
)
_SUBJECT = re.compile(
    r"(?:^|[.!?,;:] |\b(?:and|but|so|because|that|thought|think|honestly) )"
    r"(?:(?P<whole>it|this|that|everything|this place|dinner|lunch|brunch|breakfast)"
    r"|(?P<article>the |their |my |our )?(?P<noun>(?:(?!the )[\w']+ ){0,3}?[\w']+?))"
    r"(?: here| there| at this place)?"
    r"(?P<verb>'s| was| were| is| are| tasted| tastes| felt| seemed)?"
    r"(?P<denied>n't| not)?"
    r"(?P<limited> a bit| a little| too| slightly| kind of| somewhat)?"
    r"(?P<absolute> absolutely| simply| just| truly| totally| utterly)?"
    r"(?P<graded>(?: (?:really|very|so|pretty|quite|rather|still|always|surprisingly|incredibly))+)?$"
)
_LEAD_IN = re.compile(r"(?:[,;:–—]|\b(?:and|but|so|i think|i thought|i (?:have to|must) (?:say|admit)))$")
# A sentence that has no main clause yet.
_NEEDS_A_COMMA = re.compile(
    r"(?:^|[.!?] )(?:well|honestly|frankly|overall|sadly|unfortunately|luckily|okay|ok|look|anyway|personally"
    r"|first off|to be (?:honest|fair)|in my (?:opinion|experience)|all in all"
    r"|(?:if|when|whenever|since|although|though|while|as an?|as someone|despite|having) [^,.!?]+"
    r"|(?:after|on|for) (?:(?!\b(?:i|we|it|this)\b)[^,.!?])+)$"
)


@dataclass(frozen=True)
class OpeningWords:
    remarks: tuple[Remark, ...] = ()
    """What it says, with its ending. A dish without an opinion is still to be judged."""
    punctuation: str = ""
    """Added to the member's words."""
    endings: tuple[Pool, ...] = ()
    """Where the sentence is to be finished."""
    slots: Mapping[str, str] = field(default_factory=dict)
    dish_opinion: int | None = None
    """Of the dish that an ending names, as in "I loved the"."""

    @property
    def wants_a_dish(self) -> bool:
        return any("dish" in clause.slots for clauses in self.endings for clause in clauses)


def read_opening(words: str, stars: int, is_whole: Callable[[str], bool]) -> OpeningWords:
    """`words` has "this place" for the place's name. `is_whole` tells whether a sentence could end there."""
    text = words.lower().replace("’", "'")
    remarks = tuple(replace(remark, said=None) for remark in read_remarks(text) if _matters(remark))
    if not text or SENTENCE_END.search(text):
        return OpeningWords(remarks)
    for frame in table("openings")["frames"]:
        if re.search(f"(?:{frame['pattern'].replace('WE', _WE)})$", text):
            clauses = parse(frame.get("any") or frame[side(stars)])
            if text.endswith((" a", " an")):
                clauses = tuple(each for each in clauses if (each.text[0] in "aeiou") == text.endswith("n"))
            article = "" if text.endswith((" the", " their", " some")) else "the "
            return OpeningWords(remarks, "", (clauses,), {"the": article}, frame.get("opinion"))
    for start in reversed(range(len(text))):
        if (match := _SUBJECT.match(text, start)) and (found := _predicate(match, stars)):
            earlier = (remark for remark in remarks if remark.name != found.remarks[0].name)
            return replace(found, remarks=(*earlier, *found.remarks))
    sequel = (pool("openings", "sequel", side(stars)),)
    if _LEAD_IN.search(text):
        return OpeningWords(remarks, "", sequel)
    if not is_whole(words):
        return OpeningWords((), "...")
    return OpeningWords(remarks, ",", sequel) if _NEEDS_A_COMMA.search(text) else OpeningWords(remarks)


def _matters(remark: Remark) -> bool:
    """Of all that an opening only mentions, the review goes on to judge dishes and nothing else."""
    return remark.opinion is not None or remark.topic is Topic.DISH


def _predicate(match: re.Match[str], stars: int) -> OpeningWords | None:
    """For "The soup was", "The staff" and the like."""
    subject = Remark(Topic.VISIT, "visit") if match["whole"] else _subject(match, stars)
    has_degree = any(match[part] for part in ("denied", "limited", "absolute", "graded"))
    if not subject or (not match["verb"] and (has_degree or not (match["article"] or match["whole"]))):
        return None
    adjectives = table("openings")["adjectives"]
    is_food = subject.topic in (Topic.DISH, Topic.FOOD) or subject.name in listed("parts")
    own = adjectives["food"] if is_food else adjectives.get(subject.name, adjectives["other"])
    opinion = (stars > 3) - (stars < 3)
    if match["denied"] and (match["graded"] or match["limited"] or match["absolute"]):
        lines, opinion = own["good"], -1  # "not very tasty"
    elif match["denied"]:
        lines = adjectives["denied"][side(stars)]
    elif match["limited"]:
        lines, opinion = own["bad"], -1
    elif match["absolute"] or (stars == 5 and own is adjectives["other"] and not has_degree):
        lines = adjectives["absolute"][side(stars)]
    else:
        lines = own[side(stars)]
    endings = [parse(lines if match["verb"] else f"{{was}} {lines}")]
    if subject.topic is Topic.DISH and not has_degree and match["verb"] in (None, " was", " were"):
        typed = "{subject} {was} " if match["verb"] else "{subject} "
        clauses = descriptions(subject.name, stars)
        endings.insert(0, tuple(replace(clause, text=clause.text.removeprefix(typed)) for clause in clauses))
    return OpeningWords(
        (replace(subject, opinion=opinion),), "", tuple(endings), noun_slots(match["noun"] or "it")
    )


def _subject(match: re.Match[str], stars: int) -> Remark | None:
    """None unless the whole noun phrase is understood, since an unknown word may make it a slight."""
    noun = match["noun"]
    if noun in listed("overall"):
        return Remark(Topic.VISIT, "visit")
    remarks = read_remarks(f"the {noun} was good")
    if len(remarks) != 1 or says(noun, "people"):
        return None
    remark = replace(remarks[0], said=None)
    if remark.topic in (Topic.SUBJECT, Topic.FOOD):
        return remark if " " not in noun.removeprefix("wait ").removeprefix("customer ") else None
    known = noun in listed("parts", "things") or stems(noun)[-1] in food_stems()
    # An unknown plural may be a kind of people, and then only praise is safe.
    harmless = match["verb"] and (stars > 3 or match["verb"] in (" was", " is", " tasted"))
    return remark if remark.name == noun and (known or harmless) else None
