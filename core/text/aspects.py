"""What people talk about beside the food. The words are model-written."""

from collections import Counter

from core.places.spelling import stem
from core.text.words import words_of

_WORDS = {
    "service": "service server waiter waitress staff hostess bartender employee cashier waitstaff",
    "atmosphere": "atmosphere ambiance ambience decor vibe interior cozy",
    "prices": "price priced pricey overpriced expensive cheap affordable inexpensive value bargain",
    "portions": "portion",
    "wait": "wait waited waiting slow queue",
    "drinks": "drink cocktail margarita martini sangria mimosa",
    "wine": "wine",
    "beer": "beer brew ipa",
    "coffee": "coffee latte espresso cappuccino",
    "desserts": "dessert",
    "patio": "patio terrace courtyard rooftop",
    "music": "music band jukebox",
    "noise": "noise noisy loud",
    "cleanliness": "clean cleanliness dirty filthy spotless",
    "parking": "parking valet",
}
ASPECTS = tuple(_WORDS)
FAULTS = frozenset({"wait", "noise"})  # happy diners mention these too, but never as praise
ASPECT_OF = {stem(word): aspect for aspect, words in _WORDS.items() for word in words.split()}
"""By a word's stem."""


def aspects_in(text: str) -> tuple[str, ...]:
    """Those that a text talks about, the most mentioned first."""
    mentions = Counter(ASPECT_OF[word.stem] for word in words_of(text) if word.stem in ASPECT_OF)
    return tuple(aspect for aspect, _ in mentions.most_common())
