"""Run the tagger's network, which ships in `data/tagger.onnx`, on ONNX Runtime."""

import re
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from zlib import crc32

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from scipy.special import expit, softmax
from tokenizers import Encoding, Tokenizer

from core.arrays import Floats
from core.language.labels import WORD_LABELS
from core.language.patterns import Span

WEIGHTS = Path(__file__).parent / "data" / "tagger.onnx"

MAX_CHARACTERS = 4000  # Discord's longest message. Words past it get no reading
NGRAM_BUCKETS = 2**15

_WINDOW, _OVERLAP = 96, 24  # tokens. A longer text is read in windows
_WORD = re.compile(r"\w{3,}(?=(?:less|free)\b)|\w+(?:['’]\w+)*|\S", re.IGNORECASE)  # "meatless" is two


@dataclass(frozen=True)
class Prediction:
    """The network's probabilities for one text."""

    intents: Floats
    """In the order of `Intent`."""
    words: list[Span[str]]
    labels: Floats
    """A row for each word, in the order of `WORD_LABELS`."""
    starts: Floats
    """For each word, that it starts a span, if it is in one."""


class TaggerModel:
    """The network with its tokenizer, both from one file. It is thread-safe."""

    def __init__(self, path: Path = WEIGHTS) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_str(self._session.get_modelmeta().custom_metadata_map["tokenizer"])
        self._tokenizer.enable_truncation(_WINDOW, stride=_OVERLAP)

    def predict(self, text: str) -> Prediction:
        """Read a text. A word's probabilities are the mean of its tokens', over all windows."""
        text = (
            text[:MAX_CHARACTERS].encode(errors="replace").decode()
        )  # the tokenizer refuses lone surrogates
        ngrams, first = ngrams_of(text), self._tokenizer.encode(text)
        windows = [first, *first.overflowing]
        outputs = zip(*(self._run(text, window, ngrams) for window in windows), strict=True)
        intents, labels, starts = map(np.concatenate, outputs)

        words = [Span(*found.span(), found[0]) for found in _WORD.finditer(text)]
        tokens = np.array([offsets for window in windows for offsets in window.offsets])
        bounds = np.array([(word.start, word.end) for word in words]).reshape(-1, 2)
        inside = (bounds[:, :1] < tokens[:, 1]) & (tokens[:, 0] < bounds[:, 1:])
        by_word = inside.astype(np.float32) @ softmax(labels, axis=1) / inside.sum(1, keepdims=True).clip(1)
        by_word[~inside.any(1), WORD_LABELS.index(None)] = 1
        return Prediction(softmax(intents.mean(0)), words, by_word, expit(starts[inside.argmax(1)]))

    def _run(self, text: str, window: Encoding, ngrams: NDArray[np.int64]) -> tuple[Floats, Floats, Floats]:
        ids, capitals = np.array([window.ids], np.int64), capitals_of(text, window)
        feed = {"ids": ids, "capitals": capitals[None], "ngrams": ngrams[None]}
        intents, labels, starts = self._session.run(None, feed)
        return intents, labels[0], starts[0]


def capitals_of(text: str, encoding: Encoding) -> Floats:
    """Mark the tokens that start with a capital. It hints at a name, and the tokenizer drops it."""
    shouted = text.isupper()
    return np.array(
        [text[start:end][:1].isupper() and not shouted for start, end in encoding.offsets], np.float32
    )


def ngrams_of(text: str) -> NDArray[np.int64]:
    """Hash a text's words, its pairs of words and its runs of four letters, each to a bucket from 1 up."""
    words = [f"<{word}>" for word in re.findall(r"\w+|\S", re.sub("['’]", "", text.lower()))]
    pairs = map("".join, pairwise(["^", *words, "$"]))
    runs = (word[at : at + 4] for word in words for at in range(len(word) - 3))
    buckets = {1 + crc32(ngram.encode()) % (NGRAM_BUCKETS - 1) for ngram in (*words, *pairs, *runs)}
    return np.array(sorted(buckets), np.int64)
