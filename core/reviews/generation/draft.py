"""A review as it grows. Each step offers GPT-2 some clauses, and the joins that may lead to them."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.reviews.backend.engine import Engine
from core.reviews.generation.bank import Pool, pool, table
from core.reviews.generation.decoding import Decoder
from core.reviews.generation.request import ReviewRequest
from core.reviews.prompt import Prompt, whole_stars
from core.reviews.safety import EMOJI

SENTENCE_END = re.compile(rf"""(?:[.!?…]["”')]*|[{EMOJI}])$""")

_LONGEST_SENTENCE = 24  # words, where two clauses share one
_COMPOUND = re.compile(r"[,:;(“]| (?:but|so|and|though) ")  # such a clause shares no sentence


@dataclass(frozen=True)
class Step:
    """One clause to be written, in any of these wordings. With none, the step is left out."""

    clauses: Pool
    join: str = "plain"
    """How it stands to the clause before it: a key of `joins` in `verdicts.toml`."""


class Draft:
    """`liked` and `disliked` are the dishes and subjects that GPT-2's prompt tells it of."""

    def __init__(
        self,
        engine: Engine,
        request: ReviewRequest,
        liked: Sequence[str],
        disliked: Sequence[str],
        words: int,
    ) -> None:
        place, stars = request.place, whole_stars(request.stars)
        prompt = Prompt(
            place.name, next(iter(place.cuisines), None), stars, tuple(liked), tuple(disliked), words
        )
        self.engine = engine
        self._decoder = Decoder(engine, prompt.text, random.Random(request.seed))
        self._text = ""

    @property
    def text(self) -> str:
        return self._text if SENTENCE_END.search(self._text) else f"{self._text}."

    def begin(self, opening: str) -> None:
        """Start with words that are not GPT-2's to choose."""
        self._decoder.write(f" {opening}")
        self._text = opening

    def add(self, step: Step) -> None:
        if step.clauses:
            self.add_one_of([step])

    def add_one_of(self, steps: Sequence[Step]) -> int:
        """Have GPT-2 write one of these steps, and return its index."""
        options = {text: (weight, at) for at, step in enumerate(steps) for text, weight in self._ways(step)}
        varied = [text for text in options if not self._echoes(text)] or options
        chosen = self._decoder.choose({text: options[text][0] for text in varied})
        self._text = (self._text + chosen).lstrip()
        return options[chosen][1]

    def _ways(self, step: Step) -> Iterator[tuple[str, float]]:
        """Yield each text that adds the step, with its weight. A clause joins the sentence if it can."""
        sentence = "" if SENTENCE_END.search(self._text) else re.split(r"[.!?] ", self._text)[-1]
        joins = table("verdicts")["joins"][step.join if self._text else "space"]
        for clause, weight in step.clauses.items():
            both = f"{sentence} {clause}"
            is_short = len(both.split()) <= _LONGEST_SENTENCE and not _COMPOUND.search(both)
            if sentence and "within" in joins and (is_short or "leads" not in joins):
                yield joins["within"] + clause, weight
                continue
            for lead, share in pool(joins.get("leads", "_")).items():
                text = f"{lead.replace('_', '')} {clause}".lstrip()
                yield f"{'.' * bool(sentence)} {text[0].upper()}{text[1:]}", share * weight

    def _echoes(self, text: str) -> bool:
        """Tell whether the text would begin a sentence with the same two words as an earlier one."""
        *earlier, last = (each.split()[:2] for each in re.split(r"(?<=[.!?”]) (?=\S)", self._text + text))
        return last in earlier
