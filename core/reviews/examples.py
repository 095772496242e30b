"""The model-written reviews that teach the starter adapter and the tone probe."""

import random
import re
from dataclasses import dataclass
from pathlib import Path

from core.reviews.brief import Brief

EXAMPLES = Path(__file__).with_name("examples.txt")

_SIGNS = {"+": 1, "=": 0, "-": -1}
_SENTENCE = re.compile(r"([+=-]) (.+?)(?= [+=-] |$)")
_NAMES = (
    "Copper,Little,The Blue,Golden,Old Mill,Saffron,Harbor,Casa,Lucky,North End,Juniper,Bella,Red Door,The",
    "Lantern,Spoon,Fig,Verde,Kettle,Lotus,Anchor,Luna,Table,Sparrow,Ember,Bamboo,Fork,Terrazza,Owl",
    ",,,Kitchen,Cafe,Grill,House,& Bar,Restaurant",
)


@dataclass(frozen=True)
class Lesson:
    """A review to learn from, and what asks for it."""

    brief: Brief
    text: str


@dataclass(frozen=True)
class Example(Lesson):
    sentences: tuple[tuple[str, int], ...]
    """Each with its sign: 1 for praise, -1 for a complaint, 0 for neither."""


def read_examples(seed: int = 0) -> list[Example]:
    """The seed makes up the places' names, so that a model learns to copy a name and not to recall it."""
    rng = random.Random(seed)
    examples = []
    for line in EXAMPLES.read_text("utf-8").splitlines():
        if not line or line.startswith("#"):
            continue
        stars, cuisine, liked, disliked, marked = line.split("|")
        name = " ".join(rng.choice(part.split(",")) for part in _NAMES).strip()
        sentences = tuple((text.replace("@", name), _SIGNS[sign]) for sign, text in _SENTENCE.findall(marked))
        text = " ".join(sentence for sentence, _ in sentences)
        known = cuisine if rng.random() < 0.85 else None  # many places on a map have none
        brief = Brief(name, known, int(stars), _listed(liked), _listed(disliked), len(text.split()))
        examples.append(Example(brief, text, sentences))
    return examples


def _listed(topics: str) -> tuple[str, ...]:
    return tuple(topics.split(", ")) if topics else ()
