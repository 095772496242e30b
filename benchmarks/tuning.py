"""Show what GPT-2's scores do for a review, and what tuning changes.

    python -m benchmarks.tuning DATA_DIR [--count 100]

DATA_DIR has been through `dinecast tune`. The same requests, with the same seeds and so the same plans,
are written three times: with every score equal, by the starter, and by the tuned writer. Two measures
that share nothing with GPT-2 then compare them: another language model's perplexity, and the share of their
word triples that the corpus's held-out reviews use. Differences are paired, with a standard error.
"""

import argparse
import random
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.reviews import Bench, forecast_requests, sentences
from core.files.folder import DataFolder
from core.places.spelling import fold
from core.progress import silent
from core.reviews.artifact import ExportedModel
from core.reviews.backend.engine import Engine, KVCache
from core.reviews.backend.install import install
from core.reviews.tuning.dataset import HELD_OUT
from core.settings import Settings
from core.snapshot import take_snapshot

JUDGE = "HuggingFaceTB/SmolLM2-135M-Instruct"  # the product never loads it


def triples(text: str) -> list[tuple[str, ...]]:
    words = fold(text).split()
    return list(zip(words, words[1:], words[2:], strict=False))


def judged_losses(texts: Sequence[str]) -> np.ndarray:
    """For each token, in nats."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(JUDGE)
    model = AutoModelForCausalLM.from_pretrained(JUDGE, dtype=torch.float32)
    with torch.inference_mode():
        encoded = (tokenizer(f"Review: {text}", return_tensors="pt")["input_ids"] for text in texts)
        return np.array([float(model(ids, labels=ids).loss) for ids in encoded])


def difference(ours: np.ndarray, theirs: np.ndarray) -> str:
    gaps = ours - theirs
    return f"{gaps.mean():+.3f} ± {gaps.std(ddof=1) / len(gaps) ** 0.5:.3f}"


def main(data_dir: Path, count: int) -> None:
    bench = Bench.open(data_dir)
    requests = forecast_requests(bench, count, random.Random(0))

    def write(engine: Engine) -> list[str]:
        return list(map(replace(bench, engine=engine).write, requests))

    tuned = bench.engine
    equal = np.zeros((1, tuned.tokenizer.get_vocab_size()), np.float32)
    with patch.object(KVCache, "read", return_value=equal):
        texts = {"equal scores": write(tuned)}
    with tempfile.TemporaryDirectory() as scratch:
        install(settings := Settings(data_dir=scratch), silent)
        texts["starter"] = write(Engine(ExportedModel.on(settings.folder.writer).folder))
    texts["tuned"] = write(tuned)

    held_out = take_snapshot(DataFolder(data_dir)).corpus.ratings().filter(HELD_OUT).select("text").collect()
    real = {triple for text in held_out["text"].drop_nulls() for triple in triples(text)}
    losses = dict(zip(texts, judged_losses(sum(texts.values(), [])).reshape(len(texts), -1), strict=True))  # noqa: RUF017
    shares = {
        name: np.array([np.mean([triple in real for triple in triples(text)]) for text in written])
        for name, written in texts.items()
    }
    print(ExportedModel.on(DataFolder(data_dir).writer))
    for name in texts:
        print(
            f"{name:14} perplexity {np.exp(losses[name].mean()):.1f}, real triples {shares[name].mean():.1%}"
        )
    for ours, theirs in (("starter", "equal scores"), ("tuned", "equal scores"), ("tuned", "starter")):
        pairs = zip(texts[ours], texts[theirs], strict=True)
        changed = np.mean([each not in other for text, other in pairs for each in sentences(text)])
        print(
            f"{ours} against {theirs}: {changed:.0%} of sentences differ; "
            f"loss {difference(losses[ours], losses[theirs])}, "
            f"triples {difference(shares[ours], shares[theirs])}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--count", type=int, default=100)
    options = parser.parse_args()
    main(options.data_dir, options.count)
