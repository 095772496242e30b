"""A small sentence encoder on ONNX Runtime: texts that mean much the same get vectors that are close."""

from collections.abc import Sequence
from hashlib import file_digest
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.constants import HF_ASSETS_CACHE
from tokenizers import Tokenizer

from core.arrays import Floats, unit
from core.runtime.hub import revision_of

GRAPH, TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"

_MAX_TOKENS = 96


class SentenceEncoder:
    """Mean-pooled, as sentence-transformers does it. It is thread-safe."""

    def __init__(self, graph: str, tokenizer: str) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._inputs = [wanted.name for wanted in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(tokenizer)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)

    def embed(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each. They run one by one, since a batch shares its quantization scales."""
        return unit(np.array([self._embed(text) for text in texts], np.float32))

    def is_word(self, word: str) -> bool:
        """Whether it is a common word, as "beach" is and "piza" is not."""
        return self._tokenizer.token_to_id(word) is not None

    def _embed(self, text: str) -> Floats:
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states: Floats = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        return np.asarray(states[0].mean(0))


def fetch(model: str) -> tuple[str, str]:
    """The paths of its graph and tokenizer. `model` is a folder, or a name on Hugging Face."""
    return _file(model, GRAPH), _file(model, TOKENIZER)


def embeddings_file(graph: str) -> Path:
    """Return where to keep the vectors that this graph gives, which is beside the downloaded models."""
    with Path(graph).open("rb") as source:
        return Path(HF_ASSETS_CACHE, "dinecast", f"{file_digest(source, 'sha1').hexdigest()}.npz")


def _file(model: str, name: str) -> str:
    if Path(model).is_dir():
        return str(Path(model, name))
    revision = revision_of(model)
    cached = try_to_load_from_cache(model, name, revision=revision)
    return cached if isinstance(cached, str) else hf_hub_download(model, name, revision=revision)
