"""Fine-tune the tagger on the examples."""

import multiprocessing
import random
from collections.abc import Sequence
from multiprocessing.sharedctypes import Synchronized
from pathlib import Path
from statistics import fmean
from typing import Annotated

import torch
import typer
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torch.nn.utils.rnn import pad_sequence

from core.language.examples import Example, example_files, read_examples
from core.language.labels import WORD_LABELS, Intent, Tag
from core.language.tagger_model import capitals_of
from core.language.tagger_training.augmentation import Augmenter, food_groups
from core.language.tagger_training.network import Network, Piece, build_tokenizer, choose_pieces

IGNORED = -100  # torch's label for a token that takes no part in the loss

_BATCH_TOKENS = 400
_HEAD_RATE = 5  # times the encoder's learning rate
_WARM_UP, _DECAY = 0.04, 0.7  # the shares of the steps in which the rate rises and falls
_SMOOTHING = 0.03
_INTENT_WEIGHT, _LABEL_WEIGHT = 15, 2.5  # against the loss of where spans start

Row = dict[str, Tensor]


def encode(example: Example, tokenizer: Tokenizer) -> Row:
    """Turn an example into the network's inputs and targets."""
    text, spans = example.text, example.spans
    encoding = tokenizer.encode(text)
    owners = [
        next((s for s in spans if s.start < end and start < s.end), None) for start, end in encoding.offsets
    ]
    labels = [WORD_LABELS.index(span and span.value) for span in owners]
    starts = [span is not before for span, before in zip(owners, [None, *owners], strict=False)]
    return {
        "ids": torch.tensor(encoding.ids),
        "capitals": torch.from_numpy(capitals_of(text, encoding)),
        "intent": torch.tensor([list(Intent).index(example.intent)]),
        "labels": torch.tensor([IGNORED, *labels[1:-1], IGNORED]),
        "starts": torch.tensor(starts, dtype=torch.float32),
    }


def batches_of(rows: Sequence[Row]) -> list[Row]:
    """Group rows of like length, so that little is padding."""
    groups: list[list[Row]] = [[]]
    for row in sorted(rows, key=lambda row: len(row["ids"]) + 2 * random.random()):
        if len(groups[-1]) * len(row["ids"]) >= _BATCH_TOKENS:
            groups.append([])
        groups[-1].append(row)
    return [
        {
            key: pad_sequence([row[key] for row in group], True, IGNORED * (key == "labels"))
            for key in group[0]
        }
        for group in groups
    ]


def loss_of(network: Network, batch: Row) -> Tensor:
    """Sum the three losses over a batch's lines and tokens, so that each counts the same in any batch."""
    intents, labels, starts = network(batch["ids"], batch["capitals"])
    stances = (Tag.WANTED, Tag.REFUSED, Tag.REFUSED_PLACE)
    weights = torch.tensor([2.0 if label in stances else 1.0 for label in WORD_LABELS])
    inside = batch["labels"] > 0
    of_intents = cross_entropy(intents, batch["intent"][:, 0], reduction="sum", label_smoothing=_SMOOTHING)
    of_labels = cross_entropy(labels.transpose(1, 2), batch["labels"], weights, reduction="sum")
    of_starts = binary_cross_entropy_with_logits(starts[inside], batch["starts"][inside], reduction="sum")
    return (_INTENT_WEIGHT * of_intents + _LABEL_WEIGHT * of_labels + of_starts) / _BATCH_TOKENS


def load_checkpoint(path: Path) -> tuple[Network, list[Piece]]:
    saved = torch.load(path)
    network = Network(saved["pieces"])
    network.load_state_dict(saved["weights"])
    return network, saved["pieces"]


def descend(network: Network, batches: Sequence[Row], rate: float, taken: "Synchronized[int]") -> None:
    """Take batches in turn until none is left. `taken` counts those that any worker has begun."""
    heads = [network.capital, *network.intent_head.parameters(), *network.word_head.parameters()]
    body = [weight for weight in network.encoder.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW([{"params": body}, {"params": heads}], betas=(0.9, 0.98), fused=True)
    losses = []
    while True:
        with taken.get_lock():
            step, taken.value = taken.value, taken.value + 1
        if step >= len(batches):
            return
        done = (step + 1) / len(batches)
        for group, times in zip(optimizer.param_groups, (1, _HEAD_RATE), strict=True):
            group["lr"] = rate * times * min(done / _WARM_UP, 1, (1 - done) / _DECAY)
        with torch.autocast("cpu", torch.bfloat16):
            loss = loss_of(network, batches[step])
        loss.backward()
        torch.nn.utils.clip_grad_norm_([*body, *heads], 2.0)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if len(losses) % 25 == 0:
            print(f"Step {step} of {len(batches)}: loss {fmean(losses[-25:]):.3f}", flush=True)


def train(
    checkpoint: Path,
    focus: Annotated[list[Path] | None, typer.Argument(exists=True)] = None,
    *,
    epochs: int = 6,
    rate: float = 8e-5,
    workers: int = 1,
    seed: int = 0,
) -> None:
    """Train and save to CHECKPOINT, or carry on from it if it exists.

    Given FOCUS, some of the example files, an epoch is all their lines and a random third of the others.
    Workers are processes that update the same weights without locks (Hogwild; Niu and others, 2011).
    """
    random.seed(seed)
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    files = example_files(held_out=False)
    in_full = [path for path in files if not focus or any(map(path.samefile, focus))]
    always, others = read_examples(in_full), read_examples(path for path in files if path not in in_full)
    examples = [*always, *others]
    if checkpoint.exists():
        network, pieces = load_checkpoint(checkpoint)
    else:
        pieces = choose_pieces([*(each.text for each in examples), *map(" ".join, food_groups())])
        network = Network(pieces)
    tokenizer, augmenter = build_tokenizer(pieces), Augmenter(examples, seed)
    batches = []
    for _ in range(epochs):
        lines = [*always, *random.sample(others, len(others) // 3)]
        epoch = batches_of([encode(augmenter.vary(each), tokenizer) for each in lines])
        batches += random.sample(epoch, len(epoch))

    context = multiprocessing.get_context("fork")
    job = network.share_memory(), batches, rate, context.Value("i", 0)
    processes = [context.Process(target=descend, args=job) for _ in range(workers)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    if any(process.exitcode for process in processes):
        raise typer.Exit(1)
    torch.save({"pieces": pieces, "weights": network.state_dict()}, checkpoint)


if __name__ == "__main__":
    typer.run(train)
