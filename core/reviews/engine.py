"""Run the exported GPT-2 on ONNX Runtime. Rival continuations of one text share its cache and each pass."""

import mmap
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from core.reviews.examples import Lesson

GRAPH, TOKENIZER = "model.onnx", "tokenizer.json"
BOUNDARY = "<|endoftext|>"  # before a prompt and after a review
CHOICES = 64  # the likeliest next tokens that a pass returns
ROOM = 1024  # tokens in a cache
TRUNK = -1  # the branch of the text that all branches share

_MOST_THREADS = 4  # more only wait for memory
_HIDDEN = np.float32(-1e30)


@dataclass(frozen=True)
class Pass:
    """A row for each token that was asked about."""

    choices: NDArray[np.int64]
    """The likeliest next tokens, the best first."""
    scores: NDArray[np.float32]
    """Their logits."""
    states: NDArray[np.float32]
    """What the model made of each token read, asked about or not."""


class Engine:
    """Any thread may use it, each with a `Page` of its own."""

    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        options.intra_op_num_threads = min(cores, _MOST_THREADS)
        # Long enough to bridge the gap between two passes, where a wake-up would cost more than a kernel.
        options.add_session_config_entry("session.intra_op.spin_duration_us", "1000")
        options.enable_mem_pattern = False  # no two passes have the same shapes
        options.log_severity_level = 3
        self.session = onnxruntime.InferenceSession(folder / GRAPH, options, ["CPUExecutionProvider"])
        self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self.tokenizer.encode_special_tokens = True  # a place named "<|endoftext|>" is only text
        self.boundary = cast(int, self.tokenizer.token_to_id(BOUNDARY))

    def encode(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False).ids)

    def decode(self, tokens: Sequence[int]) -> str:
        return str(self.tokenizer.decode(tokens))

    def perplexity(self, lessons: Iterable[Lesson]) -> float:
        """On the same tokens as `weights.perplexity`."""
        page, losses = Page(self), []
        for lesson in lessons:
            wanted = [*self.encode(f" {lesson.text}"), self.boundary]
            page.clear()
            page.read([self.boundary, *self.encode(lesson.brief.prompt), *wanted[:-1]], asked=len(wanted))
            logits = page.logits()
            logits -= logits.max(1, keepdims=True)
            losses.append(np.log(np.exp(logits).sum(1)) - logits[np.arange(len(wanted)), wanted])
        return float(np.exp(np.concatenate(losses).mean()))


class Page:
    """A text being written: a trunk, and branches that each see only the trunk and themselves."""

    def __init__(self, engine: Engine) -> None:
        self._session = engine.session
        self._binding = engine.session.io_binding()
        caches = [entry for entry in engine.session.get_inputs() if entry.name.startswith("cache")]
        _, heads, _, depth = caches[0].shape
        # Mapped, so that only the room in use takes memory. NumPy would ask for huge pages.
        zeros = mmap.mmap(-1, len(caches) * heads * ROOM * depth * 4, access=mmap.ACCESS_COPY)
        self._cache = np.frombuffer(zeros, np.float32).reshape(len(caches), 1, heads, ROOM, depth)
        self._values = [onnxruntime.OrtValue.ortvalue_from_numpy(part) for part in self._cache]
        self._bind_results()
        for entry, value in zip(caches, self._values, strict=True):
            self._binding.bind_ortvalue_input(entry.name, value)
            self._binding.bind_ortvalue_output(f"new_{entry.name}", value)
        self._branch_of = np.empty(ROOM, np.int64)
        self._filled = self._trunk = 0

    @property
    def room(self) -> int:
        """Tokens that can still be read."""
        return ROOM - self._filled

    def clear(self) -> None:
        self._filled = self._trunk = 0

    def read(self, tokens: Sequence[int], asked: int = 1) -> Pass:
        """Add to the trunk, which must have no branches, and ask what follows each of the last few tokens."""
        positions = np.arange(self._trunk, self._trunk + len(tokens))
        self._trunk += len(tokens)
        return self._run(tokens, positions, [TRUNK] * len(tokens), asked)

    def grow(self, branches: Sequence[int], tokens: Sequence[int]) -> Pass:
        """Add one token to each of these branches, which are any numbers from 0."""
        lengths = (self._branch_of[self._trunk : self._filled] == np.array(branches)[:, None]).sum(1)
        return self._run(tokens, self._trunk + lengths, branches, len(tokens))

    def keep(self, branch: int | None) -> None:
        """Make one branch, or none, part of the trunk, and drop the others."""
        slots = self._trunk + np.flatnonzero(self._branch_of[self._trunk : self._filled] == branch)
        kept = slice(self._trunk, self._trunk + len(slots))
        self._cache[:, :, :, kept] = self._cache[:, :, :, slots]
        self._branch_of[kept] = TRUNK
        self._filled = self._trunk = kept.stop

    def logits(self) -> NDArray[np.float32]:
        """The last pass's, over the whole vocabulary."""
        return np.array(self._binding.get_outputs()[3].numpy()[0])

    def _run(
        self, tokens: Sequence[int], positions: NDArray[np.int64], branches: Sequence[int], asked: int
    ) -> Pass:
        start, self._filled = self._filled, self._filled + len(tokens)
        self._branch_of[start : self._filled] = branches
        owners = self._branch_of[: self._filled]
        visible = (owners == TRUNK) | (owners == owners[start:, None])  # the kernel hides the future itself
        inputs = {
            "tokens": np.array([tokens], np.int64),
            "positions": positions[None],
            "mask": np.where(visible, np.float32(0), _HIDDEN)[None, None],
            "last": np.array([self._filled - 1], np.int32),
            "total": np.array(self._filled, np.int32),
            "rows": np.arange(len(tokens) - asked, len(tokens)),
        }
        for name, array in inputs.items():
            self._binding.bind_cpu_input(name, array)
        self._bind_results()
        self._session.run_with_iobinding(self._binding)
        results = self._binding.get_outputs_as_ortvaluevector()
        return Pass(*(np.array(results[index].numpy()[0]) for index in range(3)))

    def _bind_results(self) -> None:
        """Their shapes change, so each pass needs them bound afresh."""
        for name in ("choices", "scores", "states", "logits"):
            self._binding.bind_output(name)
