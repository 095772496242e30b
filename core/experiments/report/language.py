"""Look inside the language models for the report. This loads torch."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, GenerationConfig
from transformers.utils import logging

from core.errors import DinecastError
from core.reviews.memorisation import MemorisationFilter
from core.reviews.prompt import Prompt
from core.reviews.safety import offence_in
from core.runtime.hub import revision_of

LONGEST_PHRASE = 24  # tokens
FLOW_OPENING, REVIEW_OPENING = "The food was", "The food here is"
_NEW_TOKENS, _DRAWS = 48, 4
_UNLIKELY = 0.005  # it would be shown as 0%


@dataclass(frozen=True)
class Branch:
    word: str
    chance: float
    """Given the words before it."""
    then: tuple["Branch", ...]


@dataclass(frozen=True)
class Attention:
    tokens: list[str]
    weights: np.ndarray
    """Layers × heads × the token that looks × the token looked at."""


@dataclass(frozen=True)
class CausalLM:
    """A causal language model, as transformers holds it."""

    name: str
    model: Any
    tokenizer: Any

    @classmethod
    def load(cls, name: str) -> "CausalLM":
        """Any Hugging Face causal model, by name or folder. Its own code is never run."""
        logging.disable_progress_bar()
        try:
            tokenizer = AutoTokenizer.from_pretrained(
                name, revision=revision_of(name), trust_remote_code=False
            )
            model = AutoModelForCausalLM.from_pretrained(
                name, revision=revision_of(name), trust_remote_code=False, dtype=torch.float32
            )
        except (OSError, ValueError, ImportError) as error:
            reason = str(error).partition("\n")[0]
            raise DinecastError(f"{name} could not be loaded as a causal language model: {reason}") from error
        return cls(name, model.eval(), tokenizer)

    def review(self, stars: int, quotes: MemorisationFilter | None = None) -> str | None:
        """The first of a few plain samples that is fit to show, with none of the bot's steering."""
        prompt = self._encode(f"{prompt_for(stars)} {REVIEW_OPENING}")
        end = self.tokenizer.eos_token_id
        sampling = GenerationConfig(
            do_sample=True,
            top_k=50,
            top_p=0.9,
            max_new_tokens=_NEW_TOKENS,
            num_return_sequences=_DRAWS,
            eos_token_id=end,
            pad_token_id=end or 0,
        )
        torch.manual_seed(stars)
        drawn = self.model.generate(
            prompt, attention_mask=torch.ones_like(prompt), generation_config=sampling
        )
        before = len(self.tokenizer.decode(prompt[0], skip_special_tokens=True))
        for tokens in drawn:
            text = " ".join(
                (REVIEW_OPENING + self.tokenizer.decode(tokens, skip_special_tokens=True)[before:]).split()
            )
            if not offence_in(text) and not (quotes and quotes.found_in(text)):
                return text if tokens[-1] == end else f"{text} …"
        return None

    def flow(
        self, stars: int, widths: tuple[int, ...] = (5, 3), said: str = FLOW_OPENING
    ) -> tuple[Branch, ...]:
        """The likeliest next words, and the likeliest after each of those."""
        if not widths:
            return ()
        with torch.inference_mode():
            logits = self.model(self._encode(f"{prompt_for(stars)} {said}"), logits_to_keep=1).logits
        likeliest = logits[0, -1].softmax(0).topk(min(50, logits.shape[-1]))
        pieces = zip(
            map(self.tokenizer.decode, likeliest.indices.tolist()), likeliest.values.tolist(), strict=True
        )
        words = [(piece, chance) for piece, chance in pieces if chance >= _UNLIKELY and piece.strip()]
        words = [(piece, chance) for piece, chance in words if not offence_in(piece)]
        return tuple(
            Branch(_label(piece), chance, self.flow(stars, widths[1:], said + piece))
            for piece, chance in words[: widths[0]]
        )

    def attention(self, phrase: str) -> Attention:
        """The model must have been loaded with eager attention."""
        ids = self._encode(phrase)
        if not 2 <= ids.shape[1] - 1 <= LONGEST_PHRASE:
            raise DinecastError(f"The phrase must be from 2 to {LONGEST_PHRASE} tokens long: about 20 words.")
        with torch.inference_mode():
            layers = self.model(ids, output_attentions=True).attentions
        # Heads with nothing to look for park their attention on the opening boundary, which is left out.
        weights = torch.cat(layers)[:, :, 1:, 1:].numpy()
        return Attention([self.tokenizer.decode(token).strip() for token in ids[0, 1:].tolist()], weights)

    def _encode(self, text: str) -> Any:
        marks = (self.tokenizer.bos_token_id, self.tokenizer.eos_token_id)
        boundary = [mark for mark in marks if mark is not None][:1]
        return torch.tensor([boundary + self.tokenizer.encode(text, add_special_tokens=False)])


def _label(piece: str) -> str:
    """A token is a word, the end of a word, or punctuation."""
    word = piece.strip()
    return f"“{word}”" if not word.isalnum() else word if piece[0] == " " else f"-{word}"


def prompt_for(stars: int) -> str:
    """Of an invented place, so that no real one is spoken ill of."""
    topics = ("pasta", "service")
    liked, disliked = (topics, ()) if stars > 3 else ((), topics)
    return Prompt("Corner Table", "italian", stars, liked, disliked, words=40).text
