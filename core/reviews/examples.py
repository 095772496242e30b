"""The model-written reviews that the starter adapter is tuned on."""

import random
import re

from core.food.dishes import dishes_of
from core.reviews.prompt import Example, Prompt
from core.reviews.wordlists import DATA

EXAMPLES = DATA / "examples.txt"

_PASSES = 6
_PLURALS = {"was~": "were", "is~": "are", "has~": "have", "it~": "they", "It~": "They", "it^": "them"}
_WITH_CUISINE = 0.85  # of prompts, since many places on a map have none
_NAMES = (
    "Copper,Little,The Blue,Golden,Old Mill,Saffron,Harbor,Casa,Lucky,North End,Juniper,Bella,Red Door,The",
    "Lantern,Spoon,Fig,Verde,Kettle,Lotus,Anchor,Luna,Table,Sparrow,Ember,Bamboo,Fork,Terrazza,Owl",
    ",,,Kitchen,Cafe,Grill,House,& Bar,Restaurant",
)


def read_examples(seed: int = 0) -> list[Example]:
    """The seed draws the names and the open dishes, so that a model learns to copy them from its prompt."""
    rng = random.Random(seed)
    lines = [line for line in EXAMPLES.read_text("utf-8").splitlines() if line[:1].isdigit()]
    cuisines = sorted({line.split("|")[1] for line in lines if len(dishes_of(line.split("|")[1])) > 1})
    examples = []
    for line in lines:
        stars, cuisine, liked, disliked, text = line.split("|")
        if cuisine == "*":
            cuisine = rng.choice(cuisines)
            dishes = [dish.name for dish in rng.sample(dishes_of(cuisine), 2)]
            liked, disliked, text = (_fill(part, dishes) for part in (liked, disliked, text))
        name = " ".join(rng.choice(part.split(",")) for part in _NAMES).strip()
        text = text.replace("@", name)
        known = cuisine if rng.random() < _WITH_CUISINE else None
        prompt = Prompt(name, known, int(stars), _listed(liked), _listed(disliked), len(text.split()))
        examples.append(Example(prompt, text))
    return examples


def starter_examples() -> list[Example]:
    """All that the starter adapter is tuned on: every example several times, with other names and dishes."""
    return [example for seed in range(_PASSES) for example in read_examples(seed)]


def _fill(text: str, dishes: list[str]) -> str:
    plural = False

    def word_for(match: re.Match[str]) -> str:
        nonlocal plural
        if match[1]:
            dish = dishes[int(match[1]) - 1]
            plural = dish.endswith("s") and not dish.endswith(("ss", "us"))
            return dish
        return _PLURALS.get(match[0], match[2].removesuffix("s")) if plural else match[2]

    return re.sub(r"\$(\d)|(\w+)[~^]", word_for, text)


def _listed(topics: str) -> tuple[str, ...]:
    return tuple(topics.split(", ")) if topics else ()
