"""Turn GPT-2's weights into everything that serving needs."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import torch

from core.progress import Progress
from core.reviews import weights
from core.reviews.edition import Edition
from core.reviews.engine import TOKENIZER, Engine
from core.reviews.examples import read_examples, starter_lessons
from core.reviews.graph import Floats, smooth, write_graph
from core.reviews.phrases import Phrases
from core.reviews.quotes import Quotes
from core.reviews.tone import ToneProbe

_CALIBRATION = 10  # reviews


def export(edition: Edition, progress: Progress, studied: Iterable[str] = ()) -> Engine:
    """Fill the edition's folder. `studied` is the text that its weights were tuned on."""
    progress(f"Fetching {edition.base_model}", 0)
    model, tokenizer = weights.load(edition.base_model, edition.weights)
    progress("Converting the model to int8", 0.3)
    config = model.config
    write_graph(
        _smoothed(model, tokenizer), config.n_layer, config.n_head, config.layer_norm_epsilon, edition.folder
    )
    tokenizer.backend_tokenizer.save(str(edition.folder / TOKENIZER))
    del model
    progress("Learning to read the tone of a sentence", 0.5)
    engine = Engine(edition.folder)
    ToneProbe.fit(engine).save(edition.folder)
    texts = [*studied, *(example.text for example in starter_lessons())]
    Quotes.of(texts).save(edition.folder)
    Phrases.of(engine.encode(f" {text}") for text in texts).save(edition.folder)
    edition.save()
    return engine


def _smoothed(model: Any, tokenizer: Any) -> dict[str, Floats]:
    feeds = {"ln_f": "head"}
    for layer in range(model.config.n_layer):
        feeds |= {f"h.{layer}.ln_1": f"h.{layer}.attn.c_attn", f"h.{layer}.ln_2": f"h.{layer}.mlp.c_fc"}
    seen: dict[str, list[Floats]] = {norm: [] for norm in feeds}
    for norm, outputs in seen.items():
        # The first token's states are like no other's, and would set the scale for all of them.
        model.transformer.get_submodule(norm).register_forward_hook(
            lambda _, __, output, outputs=outputs: outputs.append(output[0, 1:].numpy())
        )
    examples = read_examples()
    with torch.inference_mode():
        for row in weights.encode(tokenizer, examples[:: len(examples) // _CALIBRATION]):
            model.transformer(torch.tensor([row["input_ids"]]), use_cache=False)
        arrays = {name: tensor.numpy() for name, tensor in model.transformer.state_dict().items()}
        arrays["head.weight"] = weights.centred_head(model).numpy().T
    arrays["head.bias"] = np.zeros(model.config.vocab_size, np.float32)
    for norm, matrix in feeds.items():
        smooth(arrays, norm, matrix, np.concatenate(seen[norm]))
    return arrays
