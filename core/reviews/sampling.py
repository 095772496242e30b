"""Draw several rival next sentences from GPT-2 at once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from core.reviews.brief import Brief
from core.reviews.engine import Engine, Page, Pass
from core.reviews.phrases import CONTEXT, Floats, Phrases, RecentPairs, Tokens

# A model this small is derailed by any unlikely word, except at the start of a sentence.
MIN_SHARES = (
    0.01,
    0.05,
    0.2,
)  # of the best choice's probability: for the first token, the second, and the rest
FAMILIAR = 2.6  # logits for going on with a known phrase
WEAR = 2.0  # logits against a pair that recent reviews used
REPEAT = 1.5  # logits against a longer word that this review has used
LONGEST_SENTENCE = 24  # tokens, beside its lead

_BARRED = -1e9
_PLAIN = re.compile(r" ?[A-Za-z0-9]+|'[a-z]*|[,.!?-]")


class Vocabulary:
    """What each token spells, which a review may use, and how they have been used."""

    def __init__(self, engine: Engine, phrases: Phrases) -> None:
        self.engine = engine
        self.phrases = phrases
        self.recent = RecentPairs()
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
    marks: list[Floats] = field(default_factory=list)
    """The log-probability, familiarity and wear of each token after the lead."""
    states: list[NDArray[np.float32]] = field(default_factory=list)
    after: Pass | None = None
    """What may follow it, once it is a whole sentence."""


class Sampler:
    """Writes one review on a page."""

    def __init__(self, vocabulary: Vocabulary, brief: Brief, opening: str, rng: np.random.Generator) -> None:
        self._vocabulary = vocabulary
        self._engine = engine = vocabulary.engine
        self._rng = rng
        self._page = Page(engine)
        said = engine.encode(f" {opening}") if opening else []
        self._next = self._page.read([engine.boundary, *engine.encode(brief.prompt), *said])
        self._written = engine.encode(".") * CONTEXT + said
        # The place's own name and dishes can be spelled, however foreign they are.
        own = [
            engine.encode(f" {label}") for label in (brief.name, (brief.cuisine or "").title(), *brief.dishes)
        ]
        self._own = Phrases.of(own)
        self._bias = np.where(vocabulary.usable, 0.0, _BARRED)
        self._bias[[token for tokens in own for token in tokens if token != engine.encode(" ")[0]]] = 0
        # A full stop inside the place's name, as in "Mr. Wok", ends no sentence.
        self._abbreviations = tuple(re.findall(r"\w+[.!?]", brief.name))

    @property
    def would_stop(self) -> float:
        """The model's own chance of ending the review here."""
        chances = np.exp(self._next.scores[0] - self._next.scores[0, 0])
        return float(chances[self._next.choices[0] == self._engine.boundary].sum() / chances.sum())

    def draft(self, leads: Sequence[str]) -> list[Draft]:
        """A whole sentence that could come next for each lead, which may be empty. Some come to nothing."""
        self._page.keep(None)
        count, given = len(leads), [self._engine.encode(lead) for lead in leads]
        growing, whole = [Draft(branch) for branch in range(count)], list[Draft]()
        choices, scores = self._next.choices.repeat(count, 0), self._next.scores.repeat(count, 0)
        for step in range(max(map(len, given)) + LONGEST_SENTENCE):
            # The last few run long, and would make the others wait.
            if not growing or len(whole) >= 0.8 * count or self._page.room < len(growing):
                break
            tokens, marks = self._choose(growing, choices, scores)
            for row, draft in enumerate(growing):
                if step < len(given[draft.branch]):
                    tokens[row] = given[draft.branch][step]
                else:
                    draft.marks.append(marks[row])
            result = self._page.grow([draft.branch for draft in growing], tokens)
            going = []
            for row, draft in enumerate(growing):
                draft.tokens.append(tokens[row])
                draft.states.append(result.states[row])
                if draft.marks and self._ends(draft.tokens):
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
        self._bias[[token for token in draft.tokens if self._vocabulary.weighty[token]]] -= REPEAT

    def close(self) -> None:
        """Let later reviews know what this one said."""
        self._vocabulary.recent.note(self._written)

    def _choose(
        self, drafts: Sequence[Draft], choices: Tokens, scores: NDArray[np.float32]
    ) -> tuple[list[int], Floats]:
        """A token for each draft, and its log-probability, familiarity and wear."""
        texts = [self._written + draft.tokens for draft in drafts]
        ends = np.array([text[-CONTEXT:] for text in texts])
        familiarity = self._vocabulary.phrases.familiarity(ends, choices)
        wear = self._vocabulary.recent.wear(ends, choices)
        own = self._own.familiarity(ends, choices) > 0
        familiarity[own], wear[own] = 1, 0
        logits = scores + self._bias[choices] + FAMILIAR * familiarity - WEAR * wear
        for row, text in enumerate(texts):
            for at in range(len(text) - 2):
                if text[at] == text[-2] and text[at + 1] == text[-1]:  # no three tokens in a row come twice
                    logits[row, (choices[row] == text[at + 2]) & ~own[row]] = _BARRED
        share = MIN_SHARES[min(len(drafts[0].tokens), len(MIN_SHARES) - 1)]
        logits[logits < logits.max(1, keepdims=True) + np.log(share)] = -np.inf
        picks = np.arange(len(drafts)), (logits + self._rng.gumbel(size=logits.shape)).argmax(1)
        log_chances = scores[picks] - np.logaddexp.reduce(scores, axis=1)
        return choices[picks].tolist(), np.column_stack([log_chances, familiarity[picks], wear[picks]])

    def _ends(self, tokens: Sequence[int]) -> bool:
        if self._vocabulary.spellings[tokens[-1]] not in (".", "!", "?"):
            return False
        return not self._engine.decode(tokens).endswith(self._abbreviations)
