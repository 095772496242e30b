"""Put the prices that lie about a request together into one range."""

from dataclasses import dataclass, field, replace

from core.food.taxonomy import Facet, Service, concept
from core.language.entities import Line
from core.language.patterns import CHEAP, MODERATE, UPMARKET, Price, Span
from core.language.stance import first_negation
from core.language.tagger import Tag

_SURE = 0.8  # the least chance at which a price is taken from the tagger alone
_TAGGED = {Tag.CHEAP: CHEAP, Tag.MODERATE: MODERATE, Tag.UPMARKET: UPMARKET}


@dataclass
class RequestPrices:
    range: Price = field(default_factory=Price)
    guessed: bool = False

    def take(self, price: Price, alternative: bool = False) -> bool:
        """Narrow the range, or widen it for an `alternative`. Return False if the two clash."""
        least = max(filter(None, [price.least, self.range.least]), default=None)
        most = (max if alternative else min)(filter(None, [price.most, self.range.most]), default=None)
        if (least or 1) > (most or 4):
            return False
        self.range = Price(least, most, price.words or self.range.words)
        return True

    def take_tagged(self, line: Line) -> list[Span[Tag]]:
        """Take the prices that only the tagger can read, as in "we're broke", and return their spans."""
        taken = []
        for tag in line.tagged.spans:
            if not (price := _TAGGED.get(tag.value)):
                continue
            inside = [span for span in line.entities if span.overlaps(tag)]
            is_sure = line.tagged.chance(tag) >= _SURE
            if inside:  # only to overrule the patterns: "don't want anything fancy"
                overrules = price != UPMARKET and all(span.value == UPMARKET for span in inside)
                is_read = overrules and (is_sure or bool(first_negation(line.text, end=tag.end)))
            else:
                is_read = is_sure and any(map(tag.overlaps, line.other_words))
            if is_read:
                taken.append(tag)
                if not any(isinstance(span.value, Price) and span not in inside for span in line.entities):
                    self._guess(replace(price, words=line.typed(tag)))
        return taken

    def take_implied(self, wanted: list[str]) -> None:
        """Guess upmarket where nothing is wanted but a formal kind of place, such as fine dining."""
        kinds = [concept(name) for name in wanted]
        if kinds and all(
            kind and (kind.facet, kind.service) == (Facet.KIND, Service.FORMAL) for kind in kinds
        ):
            self._guess(UPMARKET)

    def _guess(self, price: Price) -> None:
        if not self.range.band:
            self.range, self.guessed = price, True
