"""First words for GPT-2 to go on from, which bring up the place or a dish. They are model-written."""

import random
import re
from itertools import cycle, islice

from core.reviews.brief import ANY_FOOD

_PLACE = (
    "{} is one of",
    "{} is the kind of place",
    "The kitchen at {}",
    "{} turned out to be",
    "I tried {}",
    "I stopped by {}",
    "We went to {}",
    "We ate at {}",
    "I finally made it to {}",
    "We gave {} a try",
    "My meal at {}",
    "Our visit to {}",
    "Dinner at {}",
    "Lunch at {}",
    "My experience at {}",
    "The food at {}",
    "A friend suggested {}",
    "Our first meal at {} was",
)
_SUBJECT = "The {}", "My {}", "Our {}", "Their {}", "I thought the {}"
_ORDERING = (
    "I had",
    "I ordered",
    "I got",
    "I chose",
    "I picked",
    "I went with",
    "We tried",
    "We shared",
    "We got",
)
_RUN_ON = re.compile(
    rf"\b(?:{'|'.join(_ORDERING)}) the (?:(?!and |it |which |that |but )\w+ )+(?:was|were|is|are)\b"
)


def place_leads(name: str, count: int, rng: random.Random) -> list[str]:
    return [f" {lead.format(name)}" for lead in rng.sample(_PLACE, count)]


def dish_leads(dish: str, count: int, rng: random.Random) -> list[str]:
    leads = _SUBJECT if dish == ANY_FOOD else (*_SUBJECT, *(f"{verb} the {{}}" for verb in _ORDERING))
    return [f" {lead.format(dish)}" for lead in islice(cycle(rng.sample(leads, len(leads))), count)]


def runs_on(sentence: str) -> bool:
    """Whether GPT-2 lost track of its lead, as in "I had the soup was good"."""
    return bool(_RUN_ON.search(sentence))
