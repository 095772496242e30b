"""GPT-2 as transformers holds it. This loads torch, so only tuning and reports import it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from peft import PeftModel
from safetensors import SafetensorError
from transformers import AutoConfig, AutoTokenizer, GPT2LMHeadModel
from transformers.utils import logging

from core.reviews.backend.checkpoint import check_config, unloadable
from core.reviews.backend.engine import BOUNDARY
from core.reviews.prompt import Example
from core.runtime.hub import revision_of

IGNORED = -100  # the label of a token that no loss is taken on


def load(base_model: str, tuned: Path | None = None, **options: Any) -> tuple[Any, Any]:
    """The model in fp32 and its tokenizer. `tuned` holds an adapter, which is merged in, or a whole model."""
    logging.disable_progress_bar()
    adapter = tuned is not None and (tuned / "adapter_config.json").exists()
    source: dict[str, Any] = {"revision": revision_of(base_model), "trust_remote_code": False}
    try:
        check_config(base_model, AutoConfig.from_pretrained(base_model, **source).to_dict())
        tokenizer = AutoTokenizer.from_pretrained(base_model, **source)
        model = GPT2LMHeadModel.from_pretrained(
            base_model if adapter or tuned is None else tuned,
            dtype=torch.float32,
            use_safetensors=True,
            activation_function="gelu_pytorch_tanh",  # the same function in one kernel
            **source,
            **options,
        )
    except (OSError, ValueError, SafetensorError) as error:
        raise unloadable(base_model, error) from error
    if adapter:
        model = PeftModel.from_pretrained(model, tuned).merge_and_unload()
    return model.eval(), tokenizer


def encode(tokenizer: Any, examples: Sequence[Example]) -> list[dict[str, list[int]]]:
    """A boundary, the prompt, the text and a boundary, as the engine has them. The last two are labelled."""
    boundary = [tokenizer.convert_tokens_to_ids(BOUNDARY)]
    prompts = tokenizer([example.prompt.text for example in examples], split_special_tokens=True)["input_ids"]
    texts = tokenizer([f" {example.text}" for example in examples], split_special_tokens=True)["input_ids"]
    return [
        {
            "input_ids": boundary + prompt + text + boundary,
            "labels": [IGNORED] * (1 + len(prompt)) + text + boundary,
        }
        for prompt, text in zip(prompts, texts, strict=True)
    ]


def pad(rows: Sequence[dict[str, list[int]]]) -> dict[str, Any]:
    """Padding follows the text, where no causal attention reaches it, so it needs no mask."""
    return {
        key: torch.nn.utils.rnn.pad_sequence(
            [torch.tensor(row[key]) for row in rows], batch_first=True, padding_value=filler
        )
        for key, filler in (("input_ids", 0), ("labels", IGNORED))
    }


def labelled_states(model: Any, batch: dict[str, Any]) -> tuple[Any, Any]:
    """The state before each labelled token, and that token. The costly head skips prompts and padding."""
    hidden = model.transformer(batch["input_ids"][:, :-1], use_cache=False).last_hidden_state
    labels = batch["labels"][:, 1:]
    return hidden[labels != IGNORED], labels[labels != IGNORED]


def token_losses(head: Any, states: Any, labels: Any) -> Any:
    return torch.nn.functional.cross_entropy(states @ head.T, labels, reduction="none")


def centred_head(model: Any) -> Any:
    """It gives the same probabilities. GPT-2's own logits lie near -100, too far out for 8 or 16 bits."""
    return model.lm_head.weight - model.lm_head.weight.mean(0)


def perplexity(model: Any, tokenizer: Any, examples: Sequence[Example]) -> float:
    rows = sorted(encode(tokenizer, examples), key=lambda row: len(row["labels"]))
    with torch.inference_mode():
        head = centred_head(model)
        batches = (pad(rows[at : at + 8]) for at in range(0, len(rows), 8))
        losses = [token_losses(head, *labelled_states(model, batch)) for batch in batches]
    return float(torch.cat(losses).mean().exp())
