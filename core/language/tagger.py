"""Tell what a line means: its intent, what it wants and refuses, and its names, times and prices."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from itertools import groupby

import numpy as np

from core.language.labels import WORD_LABELS, Intent, Tag
from core.language.patterns import Span
from core.language.stance import Stance, stance_by_chances, stance_by_form, stance_by_rules
from core.language.tagger_model import Prediction, TaggerModel

__all__ = ["Intent", "Stance", "Tag", "Tagged", "load_model", "tag", "tag_by_rules"]

log = logging.getLogger(__name__)

# A name counts too, since a rare dish is easily taken for one.
_FOR = [WORD_LABELS.index(each) for each in (Tag.WANTED, Tag.PLACE)]
_AGAINST = [WORD_LABELS.index(each) for each in (Tag.REFUSED, Tag.REFUSED_PLACE)]
_TAG_OF_STANCE = {Stance.WANTED: Tag.WANTED, Stance.REFUSED: Tag.REFUSED}
_KINDS: list[set[Tag | None]] = [
    {Tag.WANTED, Tag.REFUSED},
    {Tag.PLACE, Tag.REFUSED_PLACE},
    {Tag.CHEAP, Tag.MODERATE, Tag.UPMARKET},
    *({label} for label in (Tag.LOCATION, Tag.TIME, Tag.PERSON, Tag.NOTE, None)),
]
"""The labels of each kind of thing. Doubt between them must not hide the thing itself."""
_IN_KIND = np.array([[label in kind for label in WORD_LABELS] for kind in _KINDS])


@dataclass(frozen=True)
class Tagged:
    """A line as the tagger reads it. With no `prediction` it has only stances, which rules give."""

    text: str
    prediction: Prediction | None = field(default=None, repr=False, compare=False)

    @cached_property
    def intents(self) -> dict[Intent, float]:
        """Each intent's calibrated probability, the likeliest first."""
        if not self.prediction:
            return {}
        chances = zip(Intent, self.prediction.intents.tolist(), strict=True)
        return dict(sorted(chances, key=lambda pair: -pair[1]))

    @property
    def intent(self) -> Intent | None:
        return next(iter(self.intents), None)

    @property
    def confidence(self) -> float:
        """The probability of the likeliest intent."""
        return next(iter(self.intents.values()), 0.0)

    @cached_property
    def spans(self) -> tuple[Span[Tag], ...]:
        """The marked words, in order. A thing in doubt between wanted and refused is left out."""
        spans = []
        for span in _decode(self.prediction) if self.prediction else ():
            of_stance = span.value in _TAG_OF_STANCE.values()
            if final := _TAG_OF_STANCE.get(self.stance(span)) if of_stance else span.value:
                spans.append(Span(span.start, span.end, final))
        return tuple(spans)

    def chance(self, span: Span[Tag]) -> float:
        """Give the mean probability that the words of one of `spans` have its tag."""
        assert self.prediction
        rows = [word.overlaps(span) for word in self.prediction.words]
        return float(self.prediction.labels[rows, WORD_LABELS.index(span.value)].mean())

    def stance(self, span: Span[object], known: Sequence[Span[object]] = ()) -> Stance:
        """Tell whether any words of the line are wanted or refused.

        `known` are the spans that the caller understood, such as foods, names and times.
        """
        if certain := stance_by_form(self.text, span, known):
            return certain
        if not self.prediction:
            return stance_by_rules(self.text, span, known)
        labels = self.prediction.labels[[word.overlaps(span) for word in self.prediction.words]]
        if not len(labels):
            return Stance.UNSURE
        wanted, refused = (float(labels[:, side].sum(1).mean()) for side in (_FOR, _AGAINST))
        return stance_by_chances(self.text, span, known, wanted=wanted, refused=refused)


def tag(text: str) -> Tagged:
    """Tag a line. It blocks for some milliseconds, so call it in a thread."""
    model = load_model()
    return Tagged(text, _predict(model, text) if model else None)


def tag_by_rules(text: str) -> Tagged:
    """Tag a line with no model."""
    return Tagged(text)


@cache
def load_model() -> TaggerModel | None:
    """Open the network, once. None if its file is missing or damaged."""
    try:
        return TaggerModel()
    except Exception as error:  # ONNX Runtime's errors share no narrower class
        log.warning("Reading lines without the tagger. Installing Dinecast again restores it: %s", error)
        return None


@lru_cache(maxsize=32)
def _predict(model: TaggerModel, text: str) -> Prediction:
    """Run the network once for a line, which is read for privacy, for its intent and as a request."""
    return model.predict(text)


def _decode(prediction: Prediction) -> Iterator[Span[Tag]]:
    """Join neighbouring words of one kind into spans, and give each the likeliest tag of that kind."""
    kinds = (prediction.labels @ _IN_KIND.T).argmax(1)
    pieces = np.cumsum(prediction.starts > 0.5)
    for (kind, _), run in groupby(range(len(kinds)), lambda at: (kinds[at], pieces[at])):
        rows = list(run)
        if label := WORD_LABELS[(prediction.labels[rows].sum(0) * _IN_KIND[kind]).argmax()]:
            yield Span(prediction.words[rows[0]].start, prediction.words[rows[-1]].end, label)
