"""Cut a note into its points. Each is a whole clause of the member's own, so its negation stays with it."""

import re
from dataclasses import dataclass, replace

from core.language.opinions import opinions_in
from core.language.stance import first_negation
from core.places.place import Place
from core.reviews.generation.bank import Pool
from core.reviews.generation.repairs import Repair, repair
from core.reviews.generation.shorthand import spelled_out
from core.reviews.generation.word_classes import words_of
from core.reviews.safety import EMOJI, UNNAMED, Fault, fault_in, without_name
from core.reviews.wordlists import says
from core.text.menus import dishes_in

LONGEST_NOTE = 1000  # characters. A member's is shorter, but a file's need not be

_MOST_JOINED = 4  # pieces of a sentence that are tried as one point, beside all that are left
_SENTENCE_BREAK = re.compile(
    rf"\s*[;|]\s*|(?<=[a-z]\.)(?=[A-Z][a-z])|(?<=[{EMOJI}]),? (?=\w)"
    r"|(?<=[.!?…])(?<!\b[A-Za-z]\.)(?<!\b[SMD][tr]\.)(?<!\b(?:vs|ca|oz)\.)(?<!approx\.)"
    rf"\s+(?![^(]*\)|[{EMOJI}])"
)
_ENDING = re.compile(rf"[ .,:…]*([!?]?)[ .]*([{EMOJI}][{EMOJI} ]*)?[.!]*$")
_CLAUSE_BREAK = re.compile(r"(,? and |,?(?<!thing)(?<! all)(?<! help) but |, | [-–—]+ )(?![^(]*\))")
_LEADING_LINK = re.compile(r"^(?:[-*•]\s+)?(?:(but|however|and|also|plus)\b,? )?", re.IGNORECASE)
_RUN_ON = re.compile(r"(?:D*[JA]N+){2,}|(?:N+D*[JA]){2,}")  # "cold fries warm beer", in word classes
# "tiny place only 6 tables", "melts in your mouth", "refills free"
_PHRASE = re.compile(r"[^KVESFTP]*[JAQ][^KVES]{1,4}|[UM][PT][^KVES]{1,4}|N{1,2}[MUE][^KVS]{0,3}|UM")
_ENDS_IN_A_DESCRIPTION = re.compile(r"\b(?:is|are|was|were)(?: \S+){1,6}$")


@dataclass(frozen=True)
class Point:
    typed: str
    repair: Repair | None
    turns: bool = False
    """The note leads to it with "but"."""
    side: int = 0
    """1 where the tagger finds only praise in it, -1 where only complaints, and otherwise 0."""
    fault: Fault | None = None
    """Why a review may not repeat it."""
    ending: str = ""
    """The exclamation mark, question mark or emoji that its sentence ends with."""

    @property
    def kind(self) -> str | None:
        return self.repair.kind if self.repair else None

    @property
    def wordings(self) -> Pool:
        return self._ended(self.repair.wordings if self.repair else {self.typed: 1})

    @property
    def named(self) -> Pool:
        """The wordings that have the place's name for their subject, if any."""
        return self._ended(self.repair.named if self.repair else {})

    @property
    def is_movable(self) -> bool:
        """Whether it means the same wherever it stands, as "slow service" does."""
        return self.kind == "judgement" and not self.turns and not says(self.typed, "function_words")

    @property
    def is_statement(self) -> bool:
        """Whether it has a subject, which advice such as "book ahead" lacks."""
        return bool(self.repair) and words_of(next(iter(self.wordings)))[0].kind in "STNU"

    def after(self, opening: str) -> str:
        """Give what follows if the point begins with these words, as " too salty" does "The broth was"."""
        begun = (text for text in self.wordings if text.lower().startswith(f"{opening.lower()} "))
        return next(begun, "")[len(opening) :]

    def _ended(self, wordings: Pool) -> Pool:
        return {text + self.ending: weight for text, weight in wordings.items()}


def points_in(note: str, place: Place) -> list[Point]:
    """Read a note. Together the points hold all of its words but those that link them."""
    we = "we" if re.search(r"\b(?:[Ww]e|[Oo]ur|us|shared)\b", note) else "I"
    points: list[Point] = []
    for line in note[:LONGEST_NOTE].splitlines():
        for sentence in _SENTENCE_BREAK.split(spelled_out(line)):
            if not any(map(str.isalnum, sentence)):
                continue
            read = _Sentence(sentence, place, we).points(is_first=not points)
            if points and points[-1].kind == read[0].kind == "description" and not points[-1].ending:
                last = points.pop()  # "Too salty. Too loud." is one sentence
                first, *rest = _Sentence(f"{last.typed}, {sentence}", place, we).points(is_first=True)
                read = [replace(first, turns=last.turns), *rest]
            points += read
    for at in reversed(range(len(points) - 1)):  # "the well mannered," means nothing without its "staff"
        is_scrap = not (points[at].repair or points[at].ending) and len(points[at].typed.split()) <= 3
        if is_scrap and not points[at].fault:
            points[at] = replace(points[at], fault=points[at + 1].fault)
    return [_checked(point) for point in points]


class _Sentence:
    """One sentence of a note, which is cut only where both sides can stand by themselves."""

    def __init__(self, text: str, place: Place, we: str) -> None:
        ending = _ENDING.search(text)
        assert ending
        self._ending = f"{ending[1] or '.'} {ending[2].strip()}" if ending[2] else ending[1]
        self._text, self._place, self._we = text[: ending.start()], place, we
        self._marked = {
            word for span in opinions_in(text) for word in text[span.start : span.end].lower().split()
        }

    def points(self, is_first: bool) -> list[Point]:
        lead = _LEADING_LINK.match(self._text)
        assert lead
        turns = (lead[1] or "").lower() in ("but", "however")
        points = self._cut(_CLAUSE_BREAK.split(self._with_commas(self._text[lead.end() :])), turns)
        if lead[1] and not (is_first or points[0].repair):
            points[0] = self._point(lead[0] + points[0].typed, turns=False)
        return [*points[:-1], replace(points[-1], ending=self._ending)]

    def _with_commas(self, text: str) -> str:
        """Put commas into a list of judgements that has none."""
        words = words_of(text, self._marked)
        kinds = "".join(word.kind for word in words)
        if not _RUN_ON.fullmatch(kinds):
            return text
        pairs = re.finditer("N+D*[JA]" if kinds[0] == "N" else "D*[JA]N+", kinds)
        return ", ".join(text[words[pair.start()].start : words[pair.end() - 1].end] for pair in pairs)

    def _cut(self, parts: list[str], turns: bool) -> list[Point]:
        """Find the cuts that lose the fewest words, leave the fewest unrepaired, and then are the most.

        `parts` has a link between each two pieces. `best` has the best points from each piece on.
        """
        best: dict[int, list[Point]] = {}
        for start in reversed(range(0, len(parts), 2)):
            turning = "but" in parts[start - 1] if start else turns
            options = []
            for end in range(start + 1, len(parts), 2)[:_MOST_JOINED]:
                left = self._point("".join(parts[start:end]), turning)
                if _can_part(left, parts[end], best[end + 1][0]):
                    options.append([left, *best[end + 1]])
            best[start] = min([*options, [self._point("".join(parts[start:]), turning)]], key=_loss)
        return best[0]

    def _point(self, words: str, turns: bool) -> Point:
        fault, name = fault_in(without_name(words, self._place)), self._place.name
        is_left = not words or words.lower().startswith(f"{name.lower()} ") or self._ending.startswith("?")
        repaired = (
            None if is_left else repair(words, self._marked, self._we, None if name == UNNAMED else name)
        )
        return Point(words, repaired, turns, fault=fault)


def _loss(points: list[Point]) -> tuple[int, int, int]:
    lost = sum(len(point.typed) for point in points if point.fault)
    return lost, sum(len(point.typed) for point in points if not point.repair), -len(points)


def _checked(point: Point) -> Point:
    """Give a point its side, and take back its repair if the tagger finds that it reverses its opinion.

    Each point is read by itself, since the tagger gives all of a terse list one side. It takes a bare
    "cold fries" for a wish, so the praise that it finds in such a judgement is no evidence.
    """
    wording = next(iter(point.wordings))
    typed, written = ({span.value for span in opinions_in(text)} for text in (point.typed, wording))
    reversals = [({-1}, {1})] if point.kind == "judgement" else [({-1}, {1}), ({1}, {-1})]
    if (typed, written) in reversals and " but " not in point.typed:  # a mixed clause has no one side
        return replace(point, typed="but " * point.turns + point.typed, repair=None)
    return replace(point, side=written.pop() if len(written) == 1 and not says(wording, "middling") else 0)


def _can_part(left: Point, link: str, right: Point) -> bool:
    """Tell whether both mean the same as two sentences. In doubt they stay one."""
    if left.fault:
        return bool(right.repair) and not right.fault and "but" in link
    if says(left.typed, "subordinators"):
        return False
    if right.fault:
        return bool(left.repair) or ("and" not in link and len(left.typed.split()) > 2)
    if not left.repair:  # "melts in your mouth, service slow", but not "first of all, it is loud"
        stands = right.kind in ("judgement", "fragment", "whole") and not _is_a_sentence(right)
        is_entry = _classes(right)[:1] in "NU" and not right.repair and _is_a_phrase(right)
        is_apart = "and" not in link and (stands or is_entry)
        return is_apart and _is_a_phrase(left) and not first_negation(left.typed)
    if left.kind == "description" and link == ", " and _may_describe(left, right):
        return False
    if left.kind == "whole":
        return _can_follow_a_sentence(left, link, right)
    if not right.repair:
        return link == ", " and left.kind != "thing" and _is_a_phrase(right)
    if right.kind == "description":
        return _is_of_another_thing(left, right)
    if right.kind == "thing":  # "homemade pasta" stands by itself, and "pasta" may end a list
        return link == ", " and left.kind in ("judgement", "description") and _classes(right)[0] in "AM"
    if "and" in link:  # "had the steak and cold noodles"
        return left.kind in ("judgement", "description") or (
            left.kind != "thing" and right.kind != "judgement"
        )
    return True


def _can_follow_a_sentence(left: Point, link: str, right: Point) -> bool:
    if right.kind == "whole" and link == ", ":
        return _classes(left)[-1] != "F"  # "it was dull and overall, I'd avoid it"
    if right.kind == "whole":  # in "it was good and the pasta with clams and shrimp is great" it is no clause
        return not _is_a_sentence(right) and ("and" not in link or _classes(left)[-1] in "JAE")
    if first_negation(left.typed) and "but" not in link:
        return False  # "don't expect great food, good service"
    is_closed = _ENDS_IN_A_DESCRIPTION.search(left.typed) and _classes(left)[-1] in "JA"
    if right.kind == "description":
        return bool(is_closed) and _is_of_another_thing(left, right)
    return right.kind in ("judgement", "fragment", "contrast") and bool(is_closed or "but" in link)


def _is_a_sentence(point: Point) -> bool:
    """Tell whether it was typed with all that a sentence needs."""
    return point.kind == "whole" and point.typed.lower() in map(str.lower, point.wordings)


def _may_describe(adjectives: Point, right: Point) -> bool:
    """Tell whether they may belong to the noun that follows, as in "good, dark bread"."""
    is_bare = set(_classes(adjectives)) <= set("JAKF") and not says(adjectives.typed, "room", "cost", "pace")
    return is_bare and bool(re.match("[JAN]+N", _classes(right))) and right.kind != "whole"


def _is_of_another_thing(left: Point, description: Point) -> bool:
    """Tell whether adjectives need a subject of their own, as in "nice pizza but loud"."""
    if left.kind in ("fragment", "thing", "contrast"):
        return True
    is_food = bool(dishes_in(left.typed)) or says(left.typed, "food")
    if left.kind == "judgement" and not is_food:
        return description.turns and _classes(left)[-1] == "N"  # "good reviews but disappointing"
    if left.kind == "judgement" and (says(description.typed, "cost") or " for " in description.typed):
        return True
    return left.kind != "description" and is_food and says(description.typed, "room", "pace")


def _is_a_phrase(point: Point) -> bool:
    """Tell whether words that fit no rule can stand as a short sentence, unlike an entry of a list."""
    return bool(_PHRASE.fullmatch(_classes(point)))


def _classes(point: Point) -> str:
    return "".join(word.kind for word in words_of(point.typed))
