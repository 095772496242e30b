"""Run the exported GPT-2 on ONNX Runtime."""

import mmap
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import cast

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from core.arrays import Floats
from core.reviews.prompt import Example

GRAPH, TOKENIZER = "model.onnx", "tokenizer.json"
BOUNDARY = "<|endoftext|>"  # before a prompt and after a review
CONTEXT_LENGTH = 1024  # tokens

_MOST_THREADS = 4  # more only wait for memory


class Engine:
    """Holds the loaded graph and tokenizer. Any thread may use it, each with a `KVCache` of its own."""

    def __init__(self, folder: Path) -> None:
        self.session = _open_session(folder)
        self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self.tokenizer.encode_special_tokens = True  # a place named "<|endoftext|>" is only text
        self.boundary = cast(int, self.tokenizer.token_to_id(BOUNDARY))

    def encode(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False).ids)

    def perplexity(self, examples: Iterable[Example]) -> float:
        """On the same tokens as `hf_model.perplexity`."""
        losses = []
        for example in examples:
            wanted = [*self.encode(f" {example.text}"), self.boundary]
            tokens = [self.boundary, *self.encode(example.prompt.text), *wanted[:-1]]
            losses.append(-KVCache(self).read(tokens, len(wanted))[np.arange(len(wanted)), wanted])
        return float(np.exp(np.concatenate(losses).mean()))


class KVCache:
    """The attention keys and values of one text, which grows as it is read."""

    def __init__(self, engine: Engine) -> None:
        self._session = engine.session
        self._binding = engine.session.io_binding()
        inputs = engine.session.get_inputs()
        self._takes_mask = any(entry.name == "mask" for entry in inputs)  # as graphs of format 1 do
        caches = [entry for entry in inputs if entry.name.startswith("cache")]
        _, heads, _, depth = caches[0].shape
        # Mapped, so that only the part in use takes memory. NumPy would ask for huge pages.
        zeros = mmap.mmap(-1, len(caches) * heads * CONTEXT_LENGTH * depth * 4, access=mmap.ACCESS_COPY)
        self._cache = np.frombuffer(zeros, np.float32).reshape(len(caches), 1, heads, CONTEXT_LENGTH, depth)
        self._values = [onnxruntime.OrtValue.ortvalue_from_numpy(part) for part in self._cache]
        self._binding.bind_output("logits")
        for entry, value in zip(caches, self._values, strict=True):
            self._binding.bind_ortvalue_input(entry.name, value)
            self._binding.bind_ortvalue_output(f"new_{entry.name}", value)
        self.length = 0

    def read(self, tokens: Sequence[int], asked: int = 1) -> Floats:
        """The log-probability of every token that may follow, with a row for each of the last `asked`."""
        start, self.length = self.length, self.length + len(tokens)
        inputs = {
            "tokens": np.array([tokens], np.int64),
            "positions": np.arange(start, self.length, dtype=np.int64)[None],
            "last": np.array([self.length - 1], np.int32),
            "total": np.array(self.length, np.int32),
            "rows": np.arange(len(tokens) - asked, len(tokens), dtype=np.int64),
        }
        if self._takes_mask:
            inputs["mask"] = np.zeros((1, 1, len(tokens), self.length), np.float32)
        for name, array in inputs.items():
            self._binding.bind_cpu_input(name, array)
        self._binding.bind_output("logits")  # afresh, since its shape changes
        self._session.run_with_iobinding(self._binding)
        logits: Floats = np.array(self._binding.get_outputs_as_ortvaluevector()[0].numpy()[0])
        logits -= logits.max(1, keepdims=True)
        logits -= np.log(np.exp(logits).sum(1, keepdims=True))
        return logits


def has_block_kernels() -> bool:
    """Tell whether this CPU runs the graph as it was exported: x86 with AVX2, or Arm with dot products."""
    simd = np.show_config("dicts")["SIMD Extensions"]
    return not {"X86_V3", "AVX2", "ASIMDDP"}.isdisjoint([*simd["baseline"], *simd.get("found", ())])


def _open_session(folder: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    options.intra_op_num_threads = min(cores, _MOST_THREADS)
    # Long enough to bridge the gap between two passes, where a wake-up would cost more than a kernel.
    options.add_session_config_entry("session.intra_op.spin_duration_us", "1000")
    options.enable_mem_pattern = False  # no two passes have the same shapes
    options.log_severity_level = 3
    if has_block_kernels():
        return onnxruntime.InferenceSession(folder / GRAPH, options, ["CPUExecutionProvider"])

    from core.reviews.backend import older_cpus  # only these hosts need the onnx package in memory

    graph, tensors = older_cpus.rewrite(folder / GRAPH)
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in tensors.values()]
    options.add_external_initializers(list(tensors), values)  # the session copies them
    options.add_session_config_entry("session.model_external_initializers_file_folder_path", str(folder))
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
