"""Judge the sentences that GPT-2 offers: strike out those that cannot stand, and rank the rest."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.places.place import Place
from core.places.spelling import fold
from core.reviews.brief import Brief, is_ingredient
from core.reviews.checks import Rules, listed, says
from core.reviews.leads import runs_on
from core.reviews.tone import PRAISE
from core.text.aspects import aspects_in
from core.text.foods import Content, dish_named, dishes_in
from core.text.words import stems

_FEWEST_WORDS = 2
# "Good and good", stray punctuation, and "a cold, soggy, and" that never reaches its noun.
_STUTTER = re.compile(
    r"\b(\w{2,})(?:,| and| but| or)? \1\b|[.,!?] ?[.,]| [.,!?]|\ban? \w+, \w+,? and\b", re.I
)
_CLEAR = 0.25  # a tone further than this from 0 is praise or complaint
_FIRM = 0.35  # and further than this, one with no second thought in it
# "Crispy tacos" are still the tacos on the menu, as "mango tacos" are not.
_PREPARATIONS = frozenset(
    stems("crispy spicy sticky grilled fried roasted baked steamed seared sliced house")
)


@dataclass(frozen=True)
class Sentence:
    text: str
    """With the space before it. After a member's unfinished opening, only the rest of that sentence."""
    tone: float
    fluency: float = 0
    """The mean log-probability of its tokens."""
    familiarity: float = 0
    """Their mean, by `Phrases`."""
    wear: float = 0
    """Their mean, by `RecentPairs`."""


class Editor:
    """Holds one review as it grows."""

    def __init__(self, place: Place, brief: Brief, menu: Sequence[str], rules: Rules, opening: str) -> None:
        self._brief = brief
        self._rules = rules
        self._opening = opening
        served = [*menu, *brief.dishes, *(dish.name for dish in dishes_in(f"{place.name}. {opening}"))]
        self._served = [frozenset(stems(name)) for name in (*served, *place.cuisines)]
        self._meaty = any(Content.MEAT in dish_named(name).contains for name in brief.dishes)
        own = fold(" ".join((place.name, opening, *place.cuisines, *served))).split()
        self._foreign = (listed("nationalities") | listed("venues")).difference(own)
        self._aim = PRAISE[max(brief.stars, 6 - brief.stars)] * (1 if brief.stars > 3 else -1)
        self.kept: list[Sentence] = []

    @property
    def text(self) -> str:
        return (self._opening + "".join(sentence.text for sentence in self.kept)).strip()

    @property
    def continues(self) -> bool:
        """Whether the member left a sentence for GPT-2 to finish."""
        return not self.kept and bool(self._opening) and not self._opening.endswith((".", "!", "?"))

    @property
    def names_a_dish(self) -> bool:
        return not self._topics(self.text).isdisjoint(self._brief.dishes)

    @property
    def unnamed_dishes(self) -> list[str]:
        named = self._topics(self.text)
        return [dish for dish in self._brief.dishes if dish not in named]

    @property
    def has_said_enough(self) -> bool:
        """Whether the review names a dish and takes the side that its stars do. Three stars take both."""
        sides = {_side(sentence.tone) for sentence in self.kept}
        wanted = {1, -1} if self._brief.stars == 3 else {_side(self._aim)}
        return self.names_a_dish and wanted <= sides

    def choose(self, offers: Sequence[Sentence]) -> int | None:
        """Which is the best next sentence, or None if none can stand."""
        said = self._topics(self.text)
        fitting = [at for at, sentence in enumerate(offers) if self._takes_the_right_side(sentence.tone)]
        fitting.sort(key=lambda at: -self._worth(offers[at], said))
        return next((at for at in fitting if self._can_stand(offers[at])), None)

    def _takes_the_right_side(self, tone: float) -> bool:
        """A review may set the scene first. After that, a sentence that takes no side is often a muddle."""
        return self._brief.stars == 3 or tone * _side(self._aim) >= (_FIRM if self.kept else 0.1)

    def _worth(self, sentence: Sentence, said: set[str]) -> float:
        """It pays to take up a new subject, except in a first sentence, which tends to garble it."""
        moves_on = bool(self._topics(self.text + sentence.text) - said)
        return (
            self._tone_fit(sentence.tone)
            + (0.5 if self.kept else -0.1) * moves_on
            + 0.3 * sentence.fluency
            + 1.7 * sentence.familiarity
            - 0.9 * sentence.wear
            + 0.06 * min(len(sentence.text.split()), 8)
            - 0.35 * self._echoes(sentence.text)
        )

    def _tone_fit(self, tone: float) -> float:
        if self._brief.stars == 3:
            tones = [sentence.tone for sentence in self.kept]
            other_side = _side(tone) not in {0, *map(_side, tones)}
            return 0.4 * other_side - 0.8 * abs(sum(tones) + tone) - 2 * max(0.0, abs(tone) - 0.65)
        excess = (tone - self._aim) * _side(self._aim)
        return min(excess, 0.0) - 0.5 * max(0.0, excess - 0.1)

    def _can_stand(self, sentence: Sentence) -> bool:
        return (
            self._is_well_formed(sentence.text)
            and self._follows(sentence)
            and not self._invents(sentence.text)
            and not self._rules.fault_in(self.text + sentence.text)
        )

    def _follows(self, sentence: Sentence) -> bool:
        """Whether its first word is borne out by what came before."""
        if self.continues:
            return True
        first = fold(sentence.text).partition(" ")[0]
        if first in listed("turns"):
            return bool(self.kept) and self.kept[-1].tone > _CLEAR and sentence.tone < -_CLEAR
        return first not in listed("pointers")

    def _is_well_formed(self, text: str) -> bool:
        starts = self.continues or (re.match(r" [A-Z]", text) and len(text.split()) >= _FEWEST_WORDS)
        stutters = _STUTTER.search(text)
        rest = self._rules.without_name(text)
        shouts = re.search(r"\b(?!OK|TV|BBQ|BLT|IPA)[A-Z]{2,}", rest)  # or names a state
        return bool(starts) and not (stutters or shouts or runs_on(text) or says(rest, "people", "asides"))

    def _invents(self, text: str) -> bool:
        """Whether it names a dish or a cuisine that the place is not known to serve."""
        text = self._rules.without_name(text)
        if not self._foreign.isdisjoint(fold(text).split()):
            return True
        for dish in dishes_in(text):
            named = frozenset(stems(dish.name)) - _PREPARATIONS
            garnish = is_ingredient(dish.name) and (
                Content.MEAT not in dish.contains or (self._meaty and named == {"meat"})
            )
            if not garnish and not any(named <= served for served in self._served):
                return True
        return False

    def _topics(self, text: str) -> set[str]:
        """Those of the brief that the text brings up."""
        if not self._brief.name.islower():  # or a place called "pho" could never be said to serve it
            text = text.replace(self._brief.name, "it")
        spelled = f" {' '.join(stems(text))} "
        dishes = {dish for dish in self._brief.dishes if f" {' '.join(stems(dish))} " in spelled}
        return dishes | set(aspects_in(text)).intersection(self._brief.liked + self._brief.disliked)

    def _echoes(self, text: str) -> int:
        """How many of its longer words the review, or the sentence itself, has used already."""
        words = [word for word in stems(text) if len(word) > 3]
        return len(words) - len(set(words).difference(stems(self.text)))


def _side(tone: float) -> int:
    return (tone > _CLEAR) - (tone < -_CLEAR)
