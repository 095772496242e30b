"""Read GPT-2's files one tensor at a time, with neither torch nor transformers, which take a gigabyte."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import constants, snapshot_download
from huggingface_hub.utils.tqdm import disable_progress_bars
from safetensors import SafetensorError, safe_open
from tokenizers import ByteLevelBPETokenizer, Tokenizer

from core.arrays import Floats
from core.errors import DinecastError
from core.reviews.backend.engine import BOUNDARY, CONTEXT_LENGTH, TOKENIZER
from core.runtime.hub import revision_of

_FILES = ["config.json", "model*.safetensors", TOKENIZER, "vocab.json", "merges.txt"]
# What the graph takes for granted. They are transformers' defaults too.
_PLAIN_GPT2 = {
    "n_positions": CONTEXT_LENGTH,
    "activation_function": "gelu_new",
    "scale_attn_weights": True,
    "scale_attn_by_inverse_layer_idx": False,
}


def check_config(base_model: str, config: Mapping[str, Any]) -> None:
    is_plain = all(config.get(name, value) == value for name, value in _PLAIN_GPT2.items())
    if config.get("model_type") != "gpt2" or not is_plain:
        raise DinecastError(f"DINECAST_BASE_MODEL must be a GPT-2, and {base_model} is not.")


def unloadable(base_model: str, error: Exception) -> DinecastError:
    reason = str(error).partition("\n")[0]
    return DinecastError(f"The language model {base_model} could not be loaded: {reason}")


class Checkpoint:
    """A base model, by its Hugging Face name or its folder. `tuned` holds a LoRA adapter or a whole model."""

    def __init__(self, base_model: str, tuned: Path | None = None) -> None:
        self._adapter = tuned if tuned and (tuned / "adapter_config.json").exists() else None
        try:
            base = Path(base_model)
            if not base.is_dir():
                disable_progress_bars()
                constants.HF_HUB_DISABLE_XET = True  # plain HTTP holds one small chunk in memory at a time
                base = Path(
                    snapshot_download(base_model, revision=revision_of(base_model), allow_patterns=_FILES)
                )
            config = json.loads((base / "config.json").read_bytes())
            check_config(base_model, config)
            self.tokenizer = _tokenizer(base)
            self._tensors = _index(base if self._adapter or not tuned else tuned, "model*.safetensors")
        except (OSError, ValueError, SafetensorError) as error:
            raise unloadable(base_model, error) from error
        if (boundary := self.tokenizer.token_to_id(BOUNDARY)) is None:
            raise DinecastError(f"The tokenizer of {base_model} must end a text with {BOUNDARY}.")
        self.boundary: int = boundary
        self.layers: int = config["n_layer"]
        self.heads: int = config["n_head"]
        self.epsilon: float = config["layer_norm_epsilon"]
        if self._adapter:
            lora = json.loads((self._adapter / "adapter_config.json").read_bytes())
            self._lora_scale = lora["lora_alpha"] / lora["r"]
            self._tensors |= _index(self._adapter, "adapter_model.safetensors")

    def __getitem__(self, name: str) -> Floats:
        """By transformers' name, such as "h.0.ln_1.weight", with any adapter merged in."""
        tensor, layer = self._read(name), name.removesuffix(".weight")
        if f"{layer}.lora_A.weight" in self._tensors:
            down, up = (self._read(f"{layer}.lora_{half}.weight") for half in "AB")
            tensor += self._lora_scale * (down.T @ up.T)
        return tensor

    def rows(self, name: str, start: int, stop: int) -> Floats:
        file, key = self._tensors[name]
        with safe_open(file, "np") as tensors:
            part = tensors.get_slice(key)
            return np.asarray(part[start : min(stop, part.get_shape()[0])], np.float32)

    def length(self, name: str) -> int:
        file, key = self._tensors[name]
        with safe_open(file, "np") as tensors:
            return int(tensors.get_slice(key).get_shape()[0])

    @property
    def head(self) -> str:
        """The name of the output head, which is usually tied to the embeddings."""
        return "lm_head.weight" if "lm_head.weight" in self._tensors else "wte.weight"

    def _read(self, name: str) -> Floats:
        return self.rows(
            name, 0, self.length(name)
        )  # opened afresh, so that no page of the file stays mapped


def _index(folder: Path, files: str) -> dict[str, tuple[Path, str]]:
    """The file and key of each tensor."""
    index: dict[str, tuple[Path, str]] = {}
    for file in folder.glob(files):
        with safe_open(file, "np") as tensors:
            index |= {key.rpartition("transformer.")[2]: (file, key) for key in tensors.keys()}  # noqa: SIM118
    if not index:
        raise FileNotFoundError("it has no safetensors weights")
    return index


def _tokenizer(folder: Path) -> Tokenizer:
    if (folder / TOKENIZER).exists():
        return Tokenizer.from_str((folder / TOKENIZER).read_text("utf-8"))
    vocabulary = json.loads((folder / "vocab.json").read_bytes())
    merges = (folder / "merges.txt").read_text("utf-8").splitlines()
    pairs = [tuple(line.split()) for line in merges if line and not line.startswith("#version")]
    return Tokenizer.from_str(ByteLevelBPETokenizer(vocabulary, pairs).to_str())
