"""Calibrate a checkpoint and write it as the one 8-bit file that the bot loads."""

from pathlib import Path
from tempfile import TemporaryDirectory

import onnx
import torch
import typer
from onnxruntime.quantization import QuantType, quant_pre_process, quantize_dynamic
from scipy.optimize import minimize_scalar
from torch import Tensor
from torch.nn.functional import cross_entropy

from core.language.examples import example_files, read_examples
from core.language.tagger_model import WEIGHTS
from core.language.tagger_training.network import BASE, Network, build_tokenizer
from core.language.tagger_training.train import Row, batches_of, encode, load_checkpoint


@torch.no_grad()
def calibrate(network: Network, batches: list[Row]) -> None:
    """Scale each head by the temperature that fits held-out lines best (Guo and others, 2017)."""
    outputs = [network(batch["ids"], batch["capitals"]) for batch in batches]
    of_intents = _temperature(
        torch.cat([intents for intents, _, _ in outputs]),
        torch.cat([batch["intent"][:, 0] for batch in batches]),
    )
    of_labels = _temperature(
        torch.cat([labels.flatten(0, 1) for _, labels, _ in outputs]),
        torch.cat([batch["labels"].flatten() for batch in batches]),
    )
    print(f"Temperatures: {of_intents:.2f} for intents, {of_labels:.2f} for words")
    for head, temperature in ((network.intent_head, of_intents), (network.word_head, of_labels)):
        for weight in head.parameters():
            weight /= temperature


def _temperature(logits: Tensor, targets: Tensor) -> float:
    return float(minimize_scalar(lambda t: cross_entropy(logits / t, targets).item(), bounds=(0.3, 4)).x)


def export(checkpoint: Path, out: Path = WEIGHTS) -> None:
    """Write the file that the bot loads."""
    network, pieces = load_checkpoint(checkpoint)
    tokenizer = build_tokenizer(pieces)
    rows = [encode(each, tokenizer) for each in read_examples(example_files(held_out=True))]
    calibrate(network.eval(), batches_of(rows))

    inputs = ["ids", "capitals"]
    with TemporaryDirectory() as folder:
        exact, small = Path(folder, "exact.onnx"), Path(folder, "small.onnx")
        torch.onnx.export(
            network,
            tuple(rows[0][name][None] for name in inputs),
            exact,
            input_names=inputs,
            output_names=["intents", "labels", "starts"],
            dynamic_axes={name: {1: "tokens"} for name in (*inputs, "labels", "starts")},
            dynamo=False,
        )
        quant_pre_process(exact, exact, skip_symbolic_shape=True)  # works out the position terms once
        # Signed weights would overflow some x86 kernels.
        quantize_dynamic(exact, small, ["MatMul"], per_channel=True, weight_type=QuantType.QUInt8)
        model = onnx.load(small)
    onnx.helper.set_model_props(model, {"tokenizer": tokenizer.to_str(), "base": f"{BASE} (Apache-2.0)"})
    onnx.save(model, out)


if __name__ == "__main__":
    typer.run(export)
