"""Draw several rival next sentences from GPT-2 at once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from core.reviews.engine import Engine, Page, Pass

TEMPERATURE = 0.9
MIN_SHARE = 0.03  # of the likeliest token's probability; rarer ones derail a model this small
LONGEST_SENTENCE = 32  # tokens

_REPEAT_PENALTY = 1.5  # logits, on a longer word that the review has used
_PLAIN = re.compile(r" ?[A-Za-z0-9]+|'[a-z]*|[,.!?-]")


class Vocabulary:
    """What each token spells, and which a review may use."""

    def __init__(self, engine: Engine) -> None:
        ids = [[token] for token in range(engine.tokenizer.get_vocab_size())]
        self.spellings: list[str] = engine.tokenizer.decode_batch(ids)
        known = set(self.spellings)
        # GPT-2 has a token for " Kevin" and " Denver", and none for " kevin" or " denver".
        self.usable = np.array(
            [bool(_PLAIN.fullmatch(text)) and text.lower() in known for text in self.spellings]
        )
        self.weighty = np.array([text[:1] == " " and len(text) > 5 for text in self.spellings])


@dataclass
class Draft:
    """One branch of the page."""

    branch: int
    tokens: list[int] = field(default_factory=list)
    log_chances: list[float] = field(default_factory=list)
    states: list[NDArray[np.float32]] = field(default_factory=list)
    after: Pass | None = None
    """What may follow it, once it is a whole sentence."""


class Sampler:
    """Writes one review on a page."""

    def __init__(
        self, engine: Engine, vocabulary: Vocabulary, prompt: str, opening: str, rng: np.random.Generator
    ) -> None:
        self._engine = engine
        self._spellings = vocabulary.spellings
        self._weighty = vocabulary.weighty
        self._rng = rng
        self._page = Page(engine)
        self._written = engine.encode(f" {opening}") if opening else []
        given = engine.encode(prompt)
        self._next = self._page.read([engine.boundary, *given, *self._written])
        self._bias = np.where(vocabulary.usable, np.float32(0), np.float32(-np.inf))
        self._bias[[token for token in given if "\n" not in self._spellings[token]]] = 0
        self._bias[
            [token for mark in "():" for token in (*engine.encode(mark), *engine.encode(f" {mark}"))]
        ] = -np.inf
        # A full stop inside the place's name, as in "Mr. Wok", ends no sentence.
        self._abbreviations = tuple(re.findall(r"\w+[.!?]", prompt))

    @property
    def would_stop(self) -> float:
        """The model's own chance of ending the review here."""
        chances = np.exp(self._next.scores[0] - self._next.scores[0, 0])
        return float(chances[self._next.choices[0] == self._engine.boundary].sum() / chances.sum())

    def draft(self, count: int, lead: str = "") -> list[Draft]:
        """Whole sentences that could come next, each beginning with `lead`. Some branches come to nothing."""
        self._page.keep(None)
        forced = self._engine.encode(lead)
        growing, whole = [Draft(branch) for branch in range(count)], []
        choices, scores = self._next.choices.repeat(count, 0), self._next.scores.repeat(count, 0)
        for step in range(len(forced) + LONGEST_SENTENCE):
            # The last few run long, and would make the others wait.
            if not growing or len(whole) >= 0.75 * count or self._page.room < len(growing):
                break
            tokens, log_chances = self._choose(growing, choices, scores)
            if step < len(forced):
                tokens = [forced[step]] * len(growing)
            result = self._page.grow([draft.branch for draft in growing], tokens)
            going = []
            for row, draft in enumerate(growing):
                draft.tokens.append(tokens[row])
                draft.log_chances.append(log_chances[row])
                draft.states.append(result.states[row])
                if self._ends(draft.tokens):
                    draft.after = Pass(result.choices[[row]], result.scores[[row]], result.states[[row]])
                    whole.append(draft)
                else:
                    going.append(row)
            growing = [growing[row] for row in going]
            choices, scores = result.choices[going], result.scores[going]
        return whole

    def keep(self, draft: Draft) -> None:
        assert draft.after
        self._page.keep(draft.branch)
        self._next = draft.after
        self._written += draft.tokens
        self._bias[[token for token in draft.tokens if self._weighty[token]]] -= _REPEAT_PENALTY

    def _choose(
        self, drafts: Sequence[Draft], choices: NDArray[np.int64], scores: NDArray[np.float32]
    ) -> tuple[list[int], list[float]]:
        """A token for each draft, and its log-probability under the model itself."""
        biased = np.maximum(scores + self._bias[choices], -1e9)
        for row, draft in enumerate(drafts):
            text = self._written + draft.tokens
            for at in range(len(text) - 2):
                if text[at] == text[-2] and text[at + 1] == text[-1]:  # no three tokens in a row come twice
                    biased[row, choices[row] == text[at + 2]] = -1e9
        biased[biased < biased.max(1, keepdims=True) + np.log(MIN_SHARE)] = -np.inf
        picks = (biased / TEMPERATURE + self._rng.gumbel(size=biased.shape)).argmax(1)
        rows = np.arange(len(drafts))
        log_chances = scores[rows, picks] - np.logaddexp.reduce(scores, axis=1)
        return choices[rows, picks].tolist(), log_chances.tolist()

    def _ends(self, tokens: Sequence[int]) -> bool:
        if self._spellings[tokens[-1]] not in (".", "!", "?"):
            return False
        return not self._engine.decode(tokens).endswith(self._abbreviations)
