"""Fine-tune the tagger on the examples."""

import random
import time
from collections.abc import Sequence
from pathlib import Path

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

_BATCH_TOKENS = 240
_HEAD_RATE = 8  # times the encoder's learning rate
_WARM_UP = 0.06  # of the steps
_SMOOTHING = 0.03
_LABEL_WEIGHT = 2.5  # of the words' loss against the intent's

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
    return (10 * of_intents + _LABEL_WEIGHT * of_labels + of_starts) / _BATCH_TOKENS


def load_checkpoint(path: Path) -> tuple[Network, list[Piece]]:
    saved = torch.load(path)
    network = Network(saved["pieces"])
    network.load_state_dict(saved["weights"])
    return network, saved["pieces"]


def train(checkpoint: Path, epochs: int = 4, rate: float = 2e-4, seed: int = 0) -> None:
    """Train for some epochs and save after each. If CHECKPOINT exists, carry on from it."""
    random.seed(seed)
    torch.manual_seed(seed)
    examples = read_examples(example_files(held_out=False))
    if checkpoint.exists():
        network, pieces = load_checkpoint(checkpoint)
    else:
        pieces = choose_pieces([*(each.text for each in examples), *map(" ".join, food_groups())])
        network = Network(pieces)
    tokenizer, augmenter = build_tokenizer(pieces), Augmenter(examples, seed)
    plan = [batches_of([encode(augmenter.vary(each), tokenizer) for each in examples]) for _ in range(epochs)]

    heads = [network.capital, *network.intent_head.parameters(), *network.word_head.parameters()]
    body = [weight for weight in network.encoder.parameters() if weight.requires_grad]
    groups = [{"params": body}, {"params": heads, "lr": rate * _HEAD_RATE}]
    optimizer = torch.optim.AdamW(groups, rate, betas=(0.9, 0.98), fused=True)
    steps = sum(map(len, plan))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (_WARM_UP * steps), (1 - step / steps) / (1 - _WARM_UP))
    )
    for batches in plan:
        random.shuffle(batches)
        losses = []
        for batch in batches:
            loss = loss_of(network, batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_([*body, *heads], 2.0)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
            losses.append(loss.item())
            if len(losses) % 25 == 0:
                recent, spent = sum(losses[-25:]) / 25, time.process_time()
                print(
                    f"step {schedule.last_epoch} of {steps}: loss {recent:.3f}, {spent:.0f} s of CPU",
                    flush=True,
                )
        torch.save({"pieces": pieces, "weights": network.state_dict()}, checkpoint)


if __name__ == "__main__":
    typer.run(train)
