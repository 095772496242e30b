"""Go on from a member's opening words.

A sentence is finished only where it follows a pattern that the bank knows. Any other gets a full stop if
GPT-2 takes it to be whole, and otherwise trails off. So the bot never says what somebody did.
"""

import random
import re
from collections.abc import Sequence
from typing import Any

from core.food.dishes import food_stems
from core.language.opinions import verdict_of
from core.places.spelling import stem, stems
from core.reviews.backend.engine import Engine
from core.reviews.generation.bank import Pool, noun_slots, pool, side, table
from core.reviews.generation.decoding import Decoder
from core.reviews.generation.draft import SENTENCE_END, Draft, Step
from core.reviews.generation.request import ReviewRequest
from core.reviews.prompt import whole_stars
from core.reviews.safety import without_name
from core.reviews.wordlists import listed, says
from core.text.aspects import ASPECT_OF

_WHOLE = 0.08  # GPT-2's chance that a clause ends, from which an opening is taken for a whole sentence
_PAST = re.compile(
    r"\b(?:was|were|had|came|went|ate|got|took|left|last|yesterday|ever|(?:i|we) \w+ed)(?:n't)?\b"
)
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


def begin(draft: Draft, request: ReviewRequest, dishes: Sequence[str]) -> None:
    """Start the draft with the opening words, and finish their sentence, perhaps with one of the `dishes`."""
    typed, note, stars, bank = request.prefix, request.note, whole_stars(request.stars), table("openings")
    words = without_name(typed, request.place)
    text, name = _plain(words), request.name or "this place"
    sequel = pool(bank["sequel"][side(stars)], place=name)
    punctuation = ""
    if SENTENCE_END.search(text):
        endings: Pool = {}
    elif frame := _frame(text):
        endings = _framed(frame, text, stars, name, dishes)
    elif (match := _subject(text, stars)) and not (match["noun"] and match["noun"] in note.lower()):
        endings = _predicates(match, stars)
    elif _LEAD_IN.search(text):
        endings = sequel
    elif not _is_whole(words, draft.engine):
        punctuation, endings = "...", {}
    else:
        punctuation, endings = (",", sequel) if _NEEDS_A_COMMA.search(text) else ("", {})
    draft.begin(typed + punctuation)
    draft.add(Step(endings, "space"))
    if not endings and side_of_opening(words) * (stars - 3) < 0 and not note:
        draft.add(Step(pool(bank["reversal"][side(stars)])))


def side_of_opening(words: str) -> int:
    """Give 1 where the words praise the food or the visit, -1 where they fault it, and otherwise 0."""
    text = _plain(words)
    if frame := _frame(text):
        return int(frame.get("opinion", 0))
    is_unfinished = _subject(text, 5) or _LEAD_IN.search(text) or _NEEDS_A_COMMA.search(text)
    return verdict_of(words) if words and not is_unfinished else 0


def tells_of_a_visit(words: str) -> bool:
    """Tell whether the words speak of a visit or judge one, or are finished by a pattern that does."""
    text = _plain(words)
    return bool(text and (_PAST.search(text) or _frame(text) or _subject(text, 5) or side_of_opening(words)))


def _plain(words: str) -> str:
    return words.lower().replace("’", "'")


def _frame(text: str) -> dict[str, Any] | None:
    frames = table("openings")["frames"]
    return next(
        (each for each in frames if re.search(f"(?:{each['pattern'].replace('WE', _WE)})$", text)), None
    )


def _framed(frame: dict[str, Any], text: str, stars: int, name: str, dishes: Sequence[str]) -> Pool:
    article = "" if text.endswith((" the", " their", " some")) else "the "
    dish = dishes[0] if dishes else "food" if "opinion" in frame else "dish that sounded best"
    endings = pool(frame.get("any") or frame[side(stars)], the=article, dish=dish, place=name)
    if text.endswith((" a", " an")):
        return {
            each: weight for each, weight in endings.items() if (each[0] in "aeiou") == text.endswith("n")
        }
    return endings


def _subject(text: str, stars: int) -> re.Match[str] | None:
    """Find a subject that awaits its adjective, as in "The soup was" and "The staff"."""
    for start in reversed(range(len(text))):
        if match := _SUBJECT.match(text, start):
            has_degree = any(match[part] for part in ("denied", "limited", "absolute", "graded"))
            is_subject = match["verb"] or (not has_degree and (match["article"] or match["whole"]))
            if is_subject and (match["whole"] or _is_understood(match, stars)):
                return match
    return None


def _is_understood(match: re.Match[str], stars: int) -> bool:
    """Tell whether the whole noun phrase is harmless, since an unknown word may make it a slight."""
    noun = match["noun"].removeprefix("wait ").removeprefix("customer ")
    if says(noun, "people", "function_words", "judgements"):
        return False
    if stems(noun) and stems(noun)[-1] in food_stems():
        return True
    if " " in noun:
        return False
    known = noun in listed("venues", "meals", "food", "parts", "things") or _subject_of(noun) != "other"
    # An unknown plural may be a kind of people, and then only praise is safe.
    return known or bool(match["verb"] and (stars > 3 or match["verb"] in (" was", " is", " tasted")))


def _subject_of(noun: str) -> str:
    """Give the key of the adjectives that suit a noun."""
    head = noun.split()[-1]
    if stem(head) in food_stems() or head in listed("food", "parts"):
        return "food"
    subject = "service" if says(head, "staff") else ASPECT_OF.get(stem(head), "other")
    return subject if subject in table("openings")["adjectives"] else "other"


def _predicates(match: re.Match[str], stars: int) -> Pool:
    noun, adjectives = match["noun"] or "it", table("openings")["adjectives"]
    own = adjectives[_subject_of(noun)]
    if match["denied"] and (match["graded"] or match["limited"] or match["absolute"]):
        lines = own["good"]  # "not very tasty"
    elif match["denied"]:
        lines = adjectives["denied"][side(stars)]
    elif match["limited"]:
        lines = own["bad"]
    elif match["absolute"] or (stars == 5 and own is adjectives["other"] and not match["graded"]):
        lines = adjectives["absolute"][side(stars)]
    else:
        lines = own[side(stars)]
    return pool(lines if match["verb"] else f"{{was}} {lines}", **noun_slots(noun))


def _is_whole(sentence: str, engine: Engine) -> bool:
    decoder = Decoder(engine, f"Restaurant review: {sentence}", random.Random())
    return decoder.chance_of(".", "!", ",", " and") >= _WHOLE
