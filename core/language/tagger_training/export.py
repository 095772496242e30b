"""Add the n-gram model to a checkpoint, calibrate both, and write the one 4-bit file that the bot loads."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import torch
import typer
from onnxruntime.quantization import quant_pre_process
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from core.language.examples import Example, example_files, read_examples
from core.language.labels import Intent
from core.language.tagger_model import NGRAM_BUCKETS, WEIGHTS, ngrams_of
from core.language.tagger_training.augmentation import Augmenter
from core.language.tagger_training.network import BASE, Network, build_tokenizer
from core.language.tagger_training.train import Row, batches_of, encode, load_checkpoint

_VARIANTS = 2  # of each example, that the n-gram model sees beside it
_IN_8_BITS = 4  # ONNX Runtime's accuracy level for multiplying in 8-bit integers
_INPUTS = ["ids", "capitals", "ngrams"]


class NgramModel(nn.Module):
    """A linear SVM for intents, on hashed n-grams. It knows set phrases that the network misses."""

    def __init__(self, examples: Sequence[Example]) -> None:
        super().__init__()
        rows = [ngrams_of(each.text) for each in examples]
        columns, ends = np.concatenate(rows), np.cumsum([0, *map(len, rows)])
        features = csr_matrix((np.ones(len(columns)), columns, ends), (len(rows), NGRAM_BUCKETS))
        svm = LinearSVC(C=1 / (1 + _VARIANTS), class_weight="balanced", dual=True, random_state=0)
        svm.fit(normalize(features), [list(Intent).index(each.intent) for each in examples])
        self.scale = float(np.abs(svm.coef_).max() / 127)
        self.register_buffer("weights", torch.tensor(svm.coef_.T / self.scale).round().to(torch.int8))
        self.register_buffer("bias", torch.tensor(svm.intercept_).float())

    def forward(self, ngrams: Tensor) -> Tensor:
        counts = (ngrams > 0).float().sum(1, keepdim=True)  # 0 is padding, and has no weights
        return self.weights[ngrams].float().sum(1) * self.scale / counts.sqrt() + self.bias


class Ensemble(nn.Module):
    """Both models, with the weights that make their probabilities fit held-out lines best.

    That is temperature scaling (Guo and others, 2017), with a temperature for each model.
    """

    def __init__(self, network: Network, examples: Sequence[Example], held_out: Sequence[Row]) -> None:
        super().__init__()
        augmenter = Augmenter(examples, seed=0)
        self.network = network
        self.ngram_model = NgramModel([*examples, *map(augmenter.vary, list(examples) * _VARIANTS)])
        terms, labels, _ = zip(
            *(self._run(*(batch[name] for name in _INPUTS)) for batch in held_out), strict=True
        )
        self.blend = _best_weights(torch.cat(terms), torch.cat([batch["intent"][:, 0] for batch in held_out]))
        self.sharpness = _best_weights(
            torch.cat([each.flatten(0, 1) for each in labels])[..., None],
            torch.cat([batch["labels"].flatten() for batch in held_out]),
        )

    def forward(self, ids: Tensor, capitals: Tensor, ngrams: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        terms, labels, starts = self._run(ids, capitals, ngrams)
        return (terms * self.blend).sum(2), labels * self.sharpness, starts

    def _run(self, ids: Tensor, capitals: Tensor, ngrams: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        intents, labels, starts = self.network(ids, capitals)
        return (
            torch.stack([intents, self.ngram_model(ngrams)], 2),
            labels,
            starts,
        )


def _best_weights(terms: Tensor, targets: Tensor) -> Tensor:
    """Find the weights of the terms, along the last axis, whose sum makes the best logits."""
    exact = terms.double()
    best = minimize(
        lambda weights: cross_entropy(exact @ torch.tensor(weights), targets).item(), np.ones(terms.shape[-1])
    )
    return torch.tensor(best.x).float()


def export(checkpoint: Path, out: Path = WEIGHTS) -> None:
    """Write the tagger's file from CHECKPOINT."""
    network, pieces = load_checkpoint(checkpoint)
    tokenizer = build_tokenizer(pieces)
    held_out = [
        encode(each, tokenizer) | {"ngrams": torch.from_numpy(ngrams_of(each.text))}
        for each in read_examples(example_files(held_out=True))
    ]
    examples = read_examples(example_files(held_out=False))
    ensemble = Ensemble(network.requires_grad_(False), examples, batches_of(held_out))
    print(f"Network and n-grams: {ensemble.blend}. Words: {ensemble.sharpness}")

    with TemporaryDirectory() as folder:
        exact = Path(folder, "exact.onnx")
        torch.onnx.export(
            ensemble.eval(),
            tuple(held_out[0][name][None] for name in _INPUTS),
            exact,
            input_names=_INPUTS,
            output_names=["intents", "labels", "starts"],
            dynamic_axes={name: {1: "tokens"} for name in ("ids", "capitals", "labels", "starts")}
            | {"ngrams": {1: "count"}},
            dynamo=False,
        )
        quant_pre_process(exact, exact, skip_symbolic_shape=True)  # works out the position terms once
        quantizer = MatMulNBitsQuantizer(onnx.load(exact), bits=4, block_size=64, accuracy_level=_IN_8_BITS)
    quantizer.process()
    model = quantizer.model.model
    onnx.helper.set_model_props(model, {"tokenizer": tokenizer.to_str(), "base": f"{BASE} (Apache-2.0)"})
    onnx.save(model, out)


if __name__ == "__main__":
    typer.run(export)
