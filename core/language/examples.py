"""Read the labelled lines that the tagger is trained and measured on."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from core.language.labels import Intent, Tag
from core.language.patterns import Span

EXAMPLES = Path(__file__).parent / "data" / "examples"
HELD_OUT = ("chat-6", "requests-11", "held-out", "held-out-chat")
"""The files that no training sees. They choose its settings and calibrate its probabilities."""

Part = tuple[Tag | None, str]

_MARKED = re.compile(r"\{(\S+) ([^{}]+)\}|([^{}]+)")


@dataclass(frozen=True)
class Example:
    intent: Intent
    parts: tuple[Part, ...]
    """The whole line in order, cut where a span starts or ends."""

    @property
    def text(self) -> str:
        return "".join(words for _, words in self.parts)

    @property
    def spans(self) -> list[Span[Tag]]:
        spans, start = [], 0
        for tag, words in self.parts:
            if tag:
                spans.append(Span(start, start + len(words), tag))
            start += len(words)
        return spans


def parse_example(line: str) -> Example:
    """Read a line such as `find<TAB>{+ thai} but no {- nuts}`. Raises ValueError for an unknown label."""
    intent, marked = line.split("\t")
    parts = [(Tag(tag) if tag else None, words or plain) for tag, words, plain in _MARKED.findall(marked)]
    return Example(Intent(intent), tuple(parts))


def read_examples(paths: Iterable[Path]) -> list[Example]:
    lines = [line for path in paths for line in path.read_text("utf-8").splitlines()]
    return [parse_example(line) for line in lines if line and not line.startswith("#")]


def example_files(*, held_out: bool) -> list[Path]:
    return [path for path in sorted(EXAMPLES.glob("*.tsv")) if (path.stem in HELD_OUT) == held_out]
