"""The tagger's network in torch: the lower layers of DeBERTa, with heads for lines and words."""

import json
from collections.abc import Iterable
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors
from torch import Tensor, nn
from transformers import DebertaV2Config
from transformers.models.deberta_v2.modeling_deberta_v2 import DebertaV2Encoder

from core.language.labels import WORD_LABELS, Intent

BASE, REVISION = "cross-encoder/nli-deberta-v3-base", "6c749ce3425cd33b46d187e45b92bbf96ee12ec7"

_LAYERS = 10  # of 12. The top ones are fitted to pairs of sentences
_FROZEN_LAYERS = 3
_REACH = 24  # tokens. Any that are further apart count as this far
_COMMON_PIECES = 24_000
_SPECIAL = ("[PAD]", "[CLS]", "[SEP]", "[UNK]")
# The base model knows few emoji, so those that pass a verdict become words.
_RESPELLED = {
    "[’‘`]": "'",
    "[❌✖🚫⛔🛑👎🙅🚩]": " nope ",
    "[🤢🤮🙄😒😴🥱☠]": " ugh ",
    "[✅✔👍🙆😍🥰🤤🤩😋🤌❤]": " yum ",
}

Piece = tuple[str, float, int]
"""A token's text, its log probability, and its row in the base model's embeddings."""


def choose_pieces(texts: Iterable[str]) -> list[Piece]:
    """Cut the base model's 128,000 pieces down to the commonest, and those that the texts need.

    All are put in lower case, and each keeps the embedding of its commonest spelling.
    """
    vocabulary = json.loads(Path(_base_file("tokenizer.json")).read_text("utf-8"))["model"]["vocab"]
    folded: dict[str, Piece] = {}
    for row, (text, score) in enumerate(vocabulary):
        if score < 0:  # the others are special tokens and bytes
            folded.setdefault(text.lower(), (text.lower(), score, row))
    pieces = [*((text, 0.0, row) for row, text in enumerate(_SPECIAL)), *folded.values()]
    whole = build_tokenizer(pieces)
    needed = {at for text in texts for at in whole.encode(text).ids}
    return [piece for at, piece in enumerate(pieces) if at < _COMMON_PIECES or at in needed]


def build_tokenizer(pieces: list[Piece]) -> Tokenizer:
    scores = [(text, round(score, 2)) for text, score, _ in pieces]
    tokenizer = Tokenizer(models.Unigram(scores, _SPECIAL.index("[UNK]"), False))
    tokenizer.normalizer = normalizers.Sequence(
        [
            normalizers.NFKC(),
            normalizers.Lowercase(),
            *(normalizers.Replace(Regex(old), new) for old, new in _RESPELLED.items()),
        ]
    )
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    )
    tokenizer.post_processor = processors.TemplateProcessing(
        "[CLS] $A [SEP]", special_tokens=[(text, _SPECIAL.index(text)) for text in ("[CLS]", "[SEP]")]
    )
    return tokenizer


class Network(nn.Module):
    """It starts from the base model's weights. The embeddings stay frozen, in the 8 bits they ship in."""

    def __init__(self, pieces: list[Piece]) -> None:
        super().__init__()
        base = load_file(_base_file("model.safetensors"))
        config = DebertaV2Config.from_json_file(_base_file("config.json"))
        centre, width = config.position_buckets, config.hidden_size
        config.update(
            {"num_hidden_layers": _LAYERS, "position_buckets": -1, "max_relative_positions": _REACH}
        )
        config.update({"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0})

        rows = base["deberta.embeddings.word_embeddings.weight"][[row for _, _, row in pieces]]
        rows = rows - rows.mean(1, keepdim=True)  # the norm that follows undoes any shift and scale of a row
        self.register_buffer(
            "embeddings", (rows / rows.abs().amax(1, keepdim=True) * 127).round().to(torch.int8)
        )
        self.norm = nn.LayerNorm(width, config.layer_norm_eps).requires_grad_(False)
        self.norm.load_state_dict(
            {key: base[f"deberta.embeddings.LayerNorm.{key}"] for key in ("weight", "bias")}
        )

        self.encoder = DebertaV2Encoder(config)
        weights = {key: base[f"deberta.encoder.{key}"] for key in self.encoder.state_dict()}
        weights["rel_embeddings.weight"] = weights["rel_embeddings.weight"][centre - _REACH : centre + _REACH]
        self.encoder.load_state_dict(weights)
        self.encoder.requires_grad_(False).layer[_FROZEN_LAYERS:].requires_grad_(True)

        self.capital = nn.Parameter(torch.zeros(width))
        self.intent_head = nn.Linear(2 * width, len(Intent))
        self.word_head = nn.Linear(width, len(WORD_LABELS) + 1)

    def forward(self, ids: Tensor, capitals: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Give the logits of each line's intent, each token's label, and a span's start at each token."""
        mask = ids > 0
        states = self.norm(self.embeddings[ids].float())
        pairs, positions = mask[:, None, None, :], self.encoder.get_rel_embedding()
        steps = torch.arange(ids.shape[1])
        distances = (steps[:, None] - steps[None, :])[None]
        for depth, layer in enumerate(self.encoder.layer):
            if depth == _FROZEN_LAYERS:  # added here, so that no gradient need pass through the frozen layers
                states = states + capitals[..., None] * self.capital
            states, _ = layer(states, pairs, relative_pos=distances, rel_embeddings=positions)
        mean = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        peak = states.masked_fill(~mask[..., None], -100).amax(1)
        words = self.word_head(states)
        return self.intent_head(torch.cat([mean, peak - mean], 1)), words[..., :-1], words[..., -1]


def _base_file(name: str) -> str:
    return hf_hub_download(BASE, name, revision=REVISION)
