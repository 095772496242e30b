"""Score the tagger: python -m benchmarks.tagger [FILE.tsv ...] [--errors] [--people ../shared/data/requests]

The files are labelled lines (core/language/data/README.md), by default those that training holds out.
`--people` adds MIT's restaurant requests and SemEval's opinions, which are for measuring only: every sixth of
them, or with `--every 1` all.
"""

import csv
import resource
from collections import Counter
from pathlib import Path
from time import perf_counter, process_time
from typing import Annotated

import numpy as np
import typer

from core.language.examples import Example, example_files, read_examples
from core.language.labels import Tag
from core.language.patterns import Span
from core.language.tagger import Stance, Tagged, load_model, tag

STANCES = {Tag.WANTED: Stance.WANTED, Tag.REFUSED: Stance.REFUSED, Tag.REFUSED_PLACE: Stance.REFUSED}
MIT_TAGS = {
    "food or amenity": ({"Cuisine", "Dish", "Amenity"}, {Tag.WANTED, Tag.REFUSED}),
    "name": ({"Restaurant_Name"}, {Tag.PLACE, Tag.REFUSED_PLACE}),
    "price": ({"Price"}, {Tag.CHEAP, Tag.MODERATE, Tag.UPMARKET}),
    "time": ({"Hours"}, {Tag.TIME}),
}


def share(hits: list[bool]) -> str:
    return f"{sum(hits)} of {len(hits)} ({np.mean(hits):.1%})" if hits else "none"


def overlap_f1(pairs: list[tuple[list[Span], list[Span]]]) -> float:
    """Compute F1 over lines of (true, found) spans, where any overlap is a hit."""
    recall = [any(map(span.overlaps, found)) for true, found in pairs for span in true]
    precision = [any(map(span.overlaps, true)) for true, found in pairs for span in found]
    return 2 / (1 / np.mean(recall) + 1 / np.mean(precision)) if any(recall) else 0.0


def stances_of(example: Example, tagged: Tagged) -> list[tuple[Stance, Stance]]:
    """Give the true and the found stance of each thing that the line wants or refuses."""
    spans = example.spans
    return [(STANCES[span.value], tagged.stance(span, spans)) for span in spans if span.value in STANCES]


def score_lines(path: Path, errors: bool) -> None:
    lines = [(example, tag(example.text)) for example in read_examples([path])]
    right = [tagged.intent is example.intent for example, tagged in lines]
    sure = [hit for hit, (_, tagged) in zip(right, lines, strict=True) if tagged.confidence >= 0.9]
    stances = [found for line in lines if (found := stances_of(*line))]
    inverted = sum(pair == (Stance.REFUSED, Stance.WANTED) for line in stances for pair in line)
    print(f"{path.name}\n  intent: {share(right)}, and at a confidence of 0.9 or more {share(sure)}")
    print(f"  lines with every stance right: {share([all(a is b for a, b in line) for line in stances])}")
    print(f"  refusals taken for wishes: {inverted}")
    by_tag = {
        label: [[[s for s in side.spans if s.value is label] for side in line] for line in lines]
        for label in Tag
    }
    print("  span F1:", *(f"{label} {f1:.2f} " for label in Tag if (f1 := overlap_f1(by_tag[label]))))
    for example, tagged in lines if errors else ():
        wrong = [
            f"{true} read as {found}" for true, found in stances_of(example, tagged) if true is not found
        ]
        if tagged.intent is not example.intent:
            wrong.append(f"{example.intent} read as {tagged.intent} ({tagged.confidence:.2f})")
        if wrong:
            print(f"    {example.text} | {'; '.join(wrong)}")


def score_mit(path: Path, every: int) -> None:
    lines = []
    for block in path.read_text().strip().split("\n\n")[::every]:
        text, spans = "", []
        for label, word in map(str.split, block.splitlines()):
            start = spans.pop().start if label.startswith("I-") else len(text)
            text += f"{word} "
            if label != "O":
                spans.append(Span(start, len(text) - 1, label[2:]))
        lines.append((spans, tag(text)))
    print(f"MIT's {len(lines)} requests")
    for name, (theirs, ours) in MIT_TAGS.items():
        pairs = [
            ([s for s in spans if s.value in theirs], [s for s in tagged.spans if s.value in ours])
            for spans, tagged in lines
        ]
        print(f"  {name}: F1 {overlap_f1(pairs):.2f}")
    foods = [(s, spans, tagged) for spans, tagged in lines for s in spans if s.value in ("Cuisine", "Dish")]
    print("  foods, nearly all wishes:", dict(Counter(str(t.stance(s, spans)) for s, spans, t in foods)))
    print("  commonest intents:", Counter(str(tagged.intent) for _, tagged in lines).most_common(6))


def score_opinions(path: Path, every: int) -> None:
    found = Counter()
    with path.open(newline="", encoding="utf-8") as file:
        for row in list(csv.DictReader(file))[::every]:
            if (start := row["sentence"].find(row["about"])) >= 0:
                span = Span(start, start + len(row["about"]), None)
                found[row["opinion"], tag(row["sentence"]).stance(span, [span])] += 1
    print("SemEval's opinions, told what each is about")
    for opinion, name in (("1", "praise"), ("-1", "complaint"), ("0", "neutral")):
        print(f"  {name}:", *(f"{found[opinion, stance]} {stance} " for stance in Stance))


def time_model() -> None:
    memory, began = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, perf_counter()
    if not load_model():
        raise typer.Exit(1)
    loading, seconds, cpu = perf_counter() - began, [], process_time()
    for example in read_examples(example_files(held_out=True))[::3]:
        began = perf_counter()
        _ = tag(example.text).spans
        seconds.append(perf_counter() - began)
    median, slow = np.percentile(seconds, [50, 95]) * 1000
    added = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - memory) / 1024
    print(f"Loads in {loading:.2f} s and adds {added:.0f} MB. A line takes {median:.1f} ms", end=" ")
    print(f"({slow:.1f} at the 95th percentile; {(process_time() - cpu) / len(seconds) * 1000:.1f} of CPU)")


def main(
    files: Annotated[list[Path] | None, typer.Argument()] = None,
    errors: bool = False,
    people: Path | None = None,
    every: int = 6,
) -> None:
    time_model()
    for path in files or example_files(held_out=True):
        score_lines(path, errors)
    if people:
        score_mit(people / "mit-restaurant.bio", every)
        score_opinions(people / "opinions.csv", every)


if __name__ == "__main__":
    typer.run(main)
