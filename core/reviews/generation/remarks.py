"""Read what a member's note or opening speaks of, and what it says of each thing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from core.food.dishes import Role, find_foods, food_stems, foods
from core.places.spelling import stem, stems
from core.reviews.safety import offence_in
from core.reviews.wordlists import listed, pattern, says
from core.text.aspects import ASPECT_OF
from core.text.words import NOT, spell

_LONGEST_NAME = 5  # words
_LONGEST_NOTE = 1000  # characters that are read
_CLAUSE_END = re.compile(r"[.,;:!?()+\n–—…]+| - |\b(?:but|though|although|however)\b")
_EXCEPT = re.compile(r"\b(?:except(?: for)?|apart from)\b")
# "Too salty", "would not order it again", "the service was great but the food was not".
_COMPLAINT = re.compile(r"(?<!not )\btoo (?!good|much|many)\w|\bnot (?:\w+ ){0,3}(?:back|again)\b|_ not$")
_WORD = re.compile(r"so-so|[^\W_]+(?:['’][^\W_]+)?|&")
_ADJECTIVES = "good", "okay", "bad", "good_qualities", "bad_qualities", "other_qualities"
_COPULAS = {"is", "was", "are", "were", "here", "there", "tasted", "tastes"}
_ARTICLES = {"the", "their", "my", "our"}
_JOINERS = {"and", "with", "plus"}
_NEGATION_REACH = 4  # words
# What an adjective says of a subject, where that depends on the subject.
_SIZES = {
    "wait": {"long": -1, "short": 1},
    "portions": {"small": -1, "big": 1, "large": 1, "huge": 1, "massive": 1, "enormous": 1},
    "prices": {"high": -1, "low": 1},
}
_SUBJECT_OF = ASPECT_OF | {
    **dict.fromkeys(("friendly", "unfriendly", "rude", "attentive", "inattentive", "welcoming"), "service"),
    **dict.fromkeys(("cosy", "cramped", "romantic"), "atmosphere"),
    **dict.fromkeys(("quick", "fast"), "wait"),
    **dict.fromkeys(("bill", "ripoff", "money"), "prices"),
    "quiet": "noise",
}


class Topic(Enum):
    DISH = auto()
    SUBJECT = auto()
    """One of `core.text.aspects.ASPECTS`."""
    FOOD = auto()
    """The food as a whole."""
    THING = auto()
    """Anything else with a name: "the view", or a dish that no list has."""
    VISIT = auto()
    """The place or the visit as a whole."""


@dataclass(frozen=True)
class Remark:
    topic: Topic
    name: str
    opinion: int | None = None
    """1 for praise, -1 for a complaint, 0 for "okay", and None where none is given."""
    said: str | None = None
    """The member's own adjectives, fit to follow "was". They are all from the word lists."""
    noun: str | None = None
    """The member's own word for a subject, such as "waiter"."""


def read_remarks(text: str) -> list[Remark]:
    """One for each thing that it speaks of, in order. "Great pho, slow service" has two."""
    remarks: list[Remark] = []
    text = _EXCEPT.sub(", disliked", text[:_LONGEST_NOTE].lower()).replace(">", " better than ")
    for clause in _CLAUSE_END.split(text):
        for phrase in _OpinionPhrase(_WORD.findall(clause)).split():
            found = phrase.remarks()
            if not found and (opinion := phrase.opinion()) is not None:
                if remarks and remarks[-1].topic is not Topic.VISIT and not phrase.is_about_the_visit:
                    remarks[-1] = _continued(remarks[-1], opinion, phrase.adjectives_from(0))
                else:
                    found = [Remark(Topic.VISIT, "visit", opinion)]
            remarks += found
    first: dict[str, Remark] = {}
    for remark in remarks:
        if remark.name not in first or first[remark.name].opinion is None:
            first[remark.name] = remark
    return list(first.values())


def subjects_in(text: str) -> set[str]:
    """All that it so much as touches on."""
    return {_SUBJECT_OF[word] for word in stems(text) if word in _SUBJECT_OF}


def describes(text: str) -> bool:
    """Whether it says how the food was, and not only how good."""
    words = {spell(word) for word in _WORD.findall(text.lower())}
    qualities = listed("good_qualities", "bad_qualities", "other_qualities", "parts", "things")
    return any(stem(word) not in _SUBJECT_OF for word in words & qualities)


def _continued(remark: Remark, opinion: int, said: str | None) -> Remark:
    """As "had the pho" is by "amazing", or "good pizza" by "too salty"."""
    if remark.opinion is None:
        return replace(remark, opinion=opinion, said=said)
    if remark.said and said and remark.topic is not Topic.SUBJECT and len(remark.said.split()) <= 3:
        return replace(remark, said=f"{remark.said} {'and' if opinion == remark.opinion else 'but'} {said}")
    return remark


class _OpinionPhrase:
    """A few words with at most one opinion in them."""

    def __init__(self, typed: Sequence[str]) -> None:
        self._typed = typed
        self._words = [word if word == "so-so" else "and" if word == "&" else spell(word) for word in typed]
        self._foods = {
            at: foods()[name].role
            for start, end, name in find_foods([stem(word) for word in self._words])
            for at in range(start, end)
        }
        self._names = list(self._find_names())

    def split(self) -> Iterator["_OpinionPhrase"]:
        """At an "and" that has a name and an opinion on each side."""
        for at, word in enumerate(self._words):
            if word in _JOINERS and at not in self._foods:
                left, right = _OpinionPhrase(self._typed[:at]), _OpinionPhrase(self._typed[at + 1 :])
                if all(part._names and part.opinion() is not None for part in (left, right)):
                    yield left
                    yield from right.split()
                    return
        yield self

    @property
    def is_about_the_visit(self) -> bool:
        return not {"back", "again", "recommend", *listed("overall")}.isdisjoint(self._words)

    def opinion(self) -> int | None:
        named = {at for name in self._names for at in name}
        text = " ".join("_" if at in named else word for at, word in enumerate(self._words))
        signs = []
        for sign, lists in (
            (1, ("good", "good_qualities", "praise")),
            (0, ("okay",)),
            (-1, ("bad", "bad_qualities", "complaints")),
        ):
            for match in pattern(*lists).finditer(text):
                before = text[: match.start()].split()[-_NEGATION_REACH:]
                if match[0] == "like" and not {"i", "we", NOT, "really"}.intersection(before[-1:]):
                    continue  # "tasted like"
                if NOT in before and not re.search(r"\bnot (?:\w+ )?(?:believe|beat|get over|stop)\b", text):
                    signs.append(0 if sign < 0 or match[0] == "special" else -1)
                else:
                    signs.append(sign)
        if _COMPLAINT.search(text) and 0 not in signs:
            return -1
        return max(-1, min(1, sum(signs))) if signs else None

    def remarks(self) -> list[Remark]:
        opinion = self.opinion()
        remarks = [remark for name in self._names if (remark := self._remark(name, opinion))]
        if self._names and not self.is_about_the_visit and not remarks:
            return [Remark(Topic.VISIT, "visit")]  # so that its opinion is not taken for the last dish's
        implied = (_SUBJECT_OF.get(stem(word)) for word in self._words)  # "pricey" speaks of the prices
        return remarks or [Remark(Topic.SUBJECT, subject, opinion) for subject in implied if subject][:1]

    def adjectives_from(self, start: int) -> str | None:
        """Such as "a bit too salty", if it begins there, after any "it was"."""
        words = self._words[start:]
        while words and words[0] in {"it", "they", *_COPULAS}:
            words = words[1:]
        allowed, said = listed(*_ADJECTIVES, "degrees") | {"and", NOT}, []
        while words and words[0] in allowed:
            said.append(words.pop(0))
        if words and words[0] not in listed("function_words"):
            return None  # they belong to a noun that follows
        while said and said[-1] not in listed(*_ADJECTIVES):
            said.pop()
        fits = said and said[0] != "and" and ("a" not in said or {"bit", "little"}.intersection(said))
        return re.sub(r"\bok\b", "okay", " ".join(said)) if fits else None

    def _find_names(self) -> Iterator[range]:
        """Runs of words that are foods, or that no list explains."""
        plain = listed(*_ADJECTIVES, "degrees", "function_words", "overall") | {NOT, "."}
        text = " ".join(self._words)
        opinions = {
            text[: match.start()].count(" ") + at
            for match in pattern("praise", "complaints", "takeaway").finditer(text)
            for at in range(len(match[0].split()))
        }
        run: list[int] = []
        for at, word in enumerate([*self._words, "."]):
            unexplained = word not in plain and word.isalpha() and at not in opinions
            is_verb = word.endswith(("ed", "ly")) and at not in self._foods
            # "Crispy" is part of "crispy duck", and no name by itself.
            is_food = at in self._foods and (self._foods[at] is not Role.MODIFIER or at + 1 in self._foods)
            if (is_food and (run or word not in listed("overall"))) or (unexplained and not is_verb):
                run.append(at)
            elif run:
                yield range(run[0], run[-1] + 1)
                run = []

    def _remark(self, name: range, opinion: int | None) -> Remark | None:
        before = self._typed[: name.start]
        if says(" ".join(before), "absent") or before[-1:] == ["no"]:
            return None
        said = self.adjectives_from(name.stop) or self._adjectives_before(name.start)
        typed, last = " ".join(self._typed[at] for at in name), self._words[name.stop - 1]
        eaten = [at for at in name if self._foods.get(at) in (Role.DISH, Role.BASE)]
        subjects = [word for at in name if stem(word := self._words[at]) in _SUBJECT_OF]
        expected = self._is_surely_a_name(name, said)
        is_safe = len(name) <= _LONGEST_NAME and typed.isprintable() and not offence_in(typed)
        is_safe &= not says(typed, "first_names", "people", "staff") and max(typed) < "\u2000"
        is_safe &= not says(stem(last), "nationalities", "groups")
        if subjects and not eaten:
            subject = _SUBJECT_OF[stem(subjects[-1])]
            size = _SIZES.get(subject, {}).get(said.split()[-1] if said and NOT not in said else "")
            return Remark(Topic.SUBJECT, subject, size or opinion, said if last in subjects else None, last)
        if eaten:
            known = " ".join(self._typed[at] for at in name if at in self._foods)
            return Remark(Topic.DISH, typed if expected and is_safe else known, opinion, said)
        if last in listed("food"):
            return Remark(Topic.FOOD, "food", opinion, said)
        if says(last, "staff"):
            return Remark(Topic.SUBJECT, "service", opinion)
        known_thing = typed in listed("parts", "things") or (len(name) == 2 and stem(last) in food_stems())
        return Remark(Topic.THING, typed, opinion, said) if (expected or known_thing) and is_safe else None

    def _is_surely_a_name(self, name: range, said: str | None) -> bool:
        """Unknown words are a name in "the X was good", "good X", "X to die for" and "get the X"."""
        before = [word for word in self._words[: name.start] if word not in _ARTICLES]
        after = self._words[name.stop :]
        if before[-1:] == ["and"]:
            return any(at < name.start for at in self._foods) and not after
        if not listed("having").isdisjoint((*before[-1:], "_".join(before[-2:]))):
            return self._words[name.start - 1] in _ARTICLES and after[:1] not in (["of"], ["to"])
        if before:
            return bool(said) and " ".join(before) == said and not after
        rest = " ".join(word for word in after if word not in _COPULAS and word not in listed("degrees"))
        return bool(said or pattern("praise", "complaints").match(rest))

    def _adjectives_before(self, end: int) -> str | None:
        start = end
        while start and self._words[start - 1] in listed(*_ADJECTIVES, "degrees") - {"a"}:
            start -= 1
        said = self._words[start:end]
        single = sum(word in listed(*_ADJECTIVES) for word in said) == 1  # "great big" cannot follow "was"
        denied = NOT in self._words[:start]
        return " ".join(said) if single and not denied and said[-1] in listed(*_ADJECTIVES) else None
