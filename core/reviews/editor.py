"""Judge the sentences that GPT-2 offers: strike out those that cannot stand, and rank the rest."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.places.place import Place
from core.places.spelling import fold
from core.reviews.brief import Brief, is_ingredient
from core.reviews.checks import Rules, listed, says
from core.reviews.tone import PRAISE
from core.text.aspects import aspects_in
from core.text.foods import Content, dish_named, dishes_in
from core.text.words import stems

_FEWEST_WORDS = 2
_CLEAR = 0.25  # a tone further than this from 0 is praise or complaint
# "Crispy tacos" are still the tacos on the menu, as "mango tacos" are not.
_PREPARATIONS = frozenset(
    stems("crispy spicy sticky grilled fried roasted baked steamed seared sliced house")
)


@dataclass(frozen=True)
class Sentence:
    text: str
    """With the space before it. After a member's unfinished opening, only the rest of that sentence."""
    tone: float
    fluency: float
    """The mean log-probability of its tokens."""


class Editor:
    def __init__(self, place: Place, brief: Brief, menu: Sequence[str], rules: Rules, opening: str) -> None:
        self._brief = brief
        self._rules = rules
        self._opening = opening
        served = [*menu, *brief.dishes, *(dish.name for dish in dishes_in(f"{place.name}. {opening}"))]
        self._served = [frozenset(stems(name)) for name in (*served, *place.cuisines)]
        self._meaty = any(Content.MEAT in dish_named(name).contains for name in brief.dishes)
        own = fold(" ".join((place.name, opening, *place.cuisines, *served))).split()
        self._foreign = listed("nationalities").difference(own)
        self._aim = PRAISE[max(brief.stars, 6 - brief.stars)] * (1 if brief.stars > 3 else -1)
        self.kept: list[Sentence] = []

    @property
    def text(self) -> str:
        return (self._opening + "".join(sentence.text for sentence in self.kept)).strip()

    @property
    def names_a_dish(self) -> bool:
        return not self._topics(self.text).isdisjoint(self._brief.dishes)

    @property
    def has_said_enough(self) -> bool:
        """Whether the review names a dish and takes the side that its stars do. Three stars take both."""
        sides = {_side(sentence.tone) for sentence in self.kept}
        wanted = {1, -1} if self._brief.stars == 3 else {_side(self._aim)}
        return self.names_a_dish and wanted <= sides

    def worth(self, sentence: Sentence) -> float | None:
        """None if it cannot be the next sentence. Otherwise the higher, the better."""
        fit = self._tone_fit(sentence.tone)
        if fit is None or not self._is_well_formed(sentence.text) or self._invents(sentence.text):
            return None
        if self._rules.fault_in(self.text + sentence.text):
            return None
        new = self._topics(self.text + sentence.text) - self._topics(self.text)
        first_dish = not self.names_a_dish and not new.isdisjoint(self._brief.dishes)
        words = len(sentence.text.split())
        return (
            fit
            + 0.3 * min(len(new), 1)
            + (0.6 if self.kept else 0.1) * first_dish
            + 0.35 * min(sentence.fluency, -2.0)  # past that, likelier only means more worn
            + 0.03 * min(words, 10)
            - 0.25 * self._echoes(sentence.text)
        )

    def _tone_fit(self, tone: float) -> float | None:
        tones = [sentence.tone for sentence in self.kept]
        if self._brief.stars == 3:
            fresh = _side(tone) not in {0, *map(_side, tones)}
            return 0.4 * fresh - 0.8 * abs(sum(tones) + tone) - 2 * max(0.0, abs(tone) - 0.65)
        along = tone if self._aim > 0 else -tone
        # A review may set the scene first. After that, a sentence that takes no side is often a muddled one.
        if along < (_CLEAR if self.kept else 0):
            return None
        return -max(0.0, abs(self._aim) - along) - 0.5 * max(0.0, along - abs(self._aim) - 0.1)

    def _is_well_formed(self, text: str) -> bool:
        continues = not self.kept and self._opening and not self._opening.endswith((".", "!", "?"))
        starts = continues or (re.match(r" [A-Z]", text) and len(text.split()) >= _FEWEST_WORDS)
        stutters = re.search(r"\b(\w{2,})(?:,| and| but| or)? \1\b|[.,!?] ?[.,]| [.,!?]", text, re.IGNORECASE)
        return bool(starts) and not stutters and not says(self._rules.without_name(text), "family", "asides")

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
        text = self._rules.without_name(text)
        spelled = f" {' '.join(stems(text))} "
        dishes = {dish for dish in self._brief.dishes if f" {' '.join(stems(dish))} " in spelled}
        return dishes | set(aspects_in(text)).intersection(self._brief.liked + self._brief.disliked)

    def _echoes(self, text: str) -> int:
        """How many of its longer words the review, or the sentence itself, has used already."""
        words = [word for word in stems(text) if len(word) > 4]
        return len(words) - len(set(words).difference(stems(self.text)))


def _side(tone: float) -> int:
    return (tone > _CLEAR) - (tone < -_CLEAR)
