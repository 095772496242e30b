"""Cut a note into its points. Each is a whole clause of the member's own, so its negation stays with it."""

import re
from dataclasses import dataclass, replace

from core.language.opinions import opinions_in
from core.language.stance import first_negation
from core.places.place import Place
from core.reviews.generation.bank import Pool
from core.reviews.generation.repairs import Repair, repair, spelled_out
from core.reviews.safety import Fault, fault_in, one_line, without_name
from core.reviews.wordlists import says
from core.text.menus import dishes_in

LONGEST_NOTE = 1000  # characters. A member's is shorter, but a file's need not be

_SENTENCE_BREAK = re.compile(
    r"\s*[\n;|]\s*|(?<=[a-z]\.)(?=[A-Z][a-z])"
    r"|(?<=[.!?…])(?<!\b[A-Za-z]\.)(?<!\b[SMD][tr]\.)(?<!\b(?:vs|ca|oz)\.)(?<!approx\.)\s+(?![^(]*\))"
)
_CLAUSE_BREAK = re.compile(r"(,? (?:but|and) |, | [-–—]+ )(?![^(]*\))")
_LEADING_LINK = re.compile(r"^(?:[-*•]\s+)?(?:(but|however|and|also|plus)\b,? )?", re.IGNORECASE)
_ENDS_IN_A_DESCRIPTION = re.compile(r"\b(?:is|are|was|were)(?: \S+){1,3}$")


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

    @property
    def wordings(self) -> Pool:
        return self.repair.wordings if self.repair else {self.typed: 1}

    @property
    def is_movable(self) -> bool:
        """Whether it means the same wherever it stands, as "slow service" does."""
        is_judgement = self.repair is not None and self.repair.kind == "judgement"
        return is_judgement and not self.turns and not says(self.typed, "function_words")

    def after(self, opening: str) -> str:
        """Give what follows if the point begins with these words, as " too salty" does "The broth was"."""
        begun = (text for text in self.wordings if text.lower().startswith(f"{opening.lower()} "))
        return next(begun, "")[len(opening) :]


def points_in(note: str, place: Place) -> list[Point]:
    """Read a note. Together the points hold all of its words but those that link them."""
    we = "we" if re.search(r"\b(?:we|our|us)\b", note) or "We " in note else "I"
    points: list[Point] = []
    for typed in _SENTENCE_BREAK.split(note[:LONGEST_NOTE]):
        sentence = spelled_out(one_line(typed)).rstrip(" .,:…")
        if any(map(str.isalnum, sentence)):
            points += _Sentence(sentence, place, we).points(is_first=not points)
    return points


class _Sentence:
    """One sentence of a note, which is cut only where both sides can stand by themselves."""

    def __init__(self, text: str, place: Place, we: str) -> None:
        self._text, self._place, self._we = text, place, we
        self._marked = {
            word for span in opinions_in(text) for word in text[span.start : span.end].lower().split()
        }

    def points(self, is_first: bool) -> list[Point]:
        lead = _LEADING_LINK.match(self._text)
        assert lead
        last, *rest = _CLAUSE_BREAK.split(self._text[lead.end() :])
        first = self._point(last, turns=(lead[1] or "").lower() in ("but", "however"))
        if lead[1] and not (is_first or first.repair):
            first = self._point(self._text[: lead.end()] + last, turns=False)
        points, links = [first], []
        for link, words in zip(rest[::2], rest[1::2], strict=True):
            following = self._point(words, turns="but" in link)
            # In "we liked the rice, but the dal and the naan were cold", "the dal" is not yet a clause.
            is_open = "and" in link and not self._point(last, turns=False).repair
            points.append(following)
            links.append(link)
            if is_open or not _can_part(points[-2], link, following):
                self._join_last(points, links)
                while links and not (points[-1].repair or points[-1].fault or points[-2].fault):
                    self._join_last(points, links)
            last = words
        return [_checked(point) for point in points]

    def _join_last(self, points: list[Point], links: list[str]) -> None:
        right, left = points.pop(), points.pop()
        points.append(self._point(left.typed + links.pop() + right.typed, left.turns))

    def _point(self, words: str, turns: bool) -> Point:
        fault = fault_in(without_name(words, self._place))
        is_named = words.lower().startswith(self._place.name.lower())
        return Point(words, None if is_named else repair(words, self._marked, self._we), turns, fault=fault)


def _checked(point: Point) -> Point:
    """Give a point its side, and take back its repair if the tagger finds that it changes an opinion.

    Each point is read by itself, since the tagger gives all of a terse list one side.
    """
    typed, written = _opinions(point.typed), _opinions(next(iter(point.wordings)))
    if written and set(typed.values()) == {-side for side in written.values()} != set(written.values()):
        return replace(point, typed="but " * point.turns + point.typed, repair=None)
    sides = set(written.values())
    return replace(point, side=sides.pop() if len(sides) == 1 else 0)


def _opinions(text: str) -> dict[str, int]:
    """Give the side of each thing that a text judges, by the thing's last word."""
    return {text[span.start : span.end].lower().split()[-1]: span.value for span in opinions_in(text)}


def _can_part(left: Point, link: str, right: Point) -> bool:
    """Tell whether both mean the same as two sentences. In doubt they stay one."""
    if left.fault:
        return bool(right.repair) and not right.fault and "but" in link
    if says(left.typed, "subordinators"):
        return False
    if not left.repair:  # "gnocchi like clouds, service slow", but not the first words of a list
        is_whole = len(left.typed.split()) > 2 and "," not in left.typed and not first_negation(left.typed)
        is_apart = right.fault or (right.repair and right.repair.kind in ("judgement", "fragment"))
        return bool(
            is_whole and is_apart and "and" not in link and not says(left.typed.split()[0], "function_words")
        )
    if right.fault or not right.repair:
        return bool(right.fault)
    is_terse, kind = left.repair.kind != "whole", right.repair.kind
    if not is_terse and link != ", " and right.typed in right.wordings:
        return False  # it is a good sentence already
    if "but" not in link and not is_terse and first_negation(left.typed) and kind != "whole":
        return False  # "don't expect great food, good service"
    if kind in ("room", "cost") and _ENDS_IN_A_DESCRIPTION.search(next(iter(left.wordings))):
        # "Nice music but loud" speaks of the music, and "nice pizza but loud" does not.
        is_food = bool(dishes_in(left.typed)) or says(left.typed, "food")
        return (kind == "room" and is_food) or (link == ", " and left.repair.kind == "judgement")
    return "and" not in link or kind == "whole" or (left.repair.kind == "judgement" and kind == "judgement")
