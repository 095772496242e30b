"""The one scale for how sure it is that two descriptions are of the same place, and what each clue weighs.

As in record linkage, a pair's score is the sum of the weights of the evidence for it and against it.
`benchmarks/turnover.py` measures a change to them.
"""

from enum import Enum, IntEnum


class Confidence(IntEnum):
    """A level's value is the least score that reaches it, and its comment says what may be done on it."""

    NONE = 0
    POSSIBLE = 2  # offer the place in a question
    LIKELY = 4  # show the place, but change nothing
    SURE = 7  # save a rating on it, or let it keep its ratings
    CERTAIN = 10  # let it keep its diet marks too

    @classmethod
    def of(cls, score: int) -> "Confidence":
        return max((level for level in cls if level <= score), default=cls.NONE)


class Evidence(Enum):
    """One finding about one field of two descriptions, with its weight."""

    SAME_NAME = "name", 10, "but for case, accents, spaces and punctuation"
    KIND_WORD_ADDED = "name", 8, "Dax, Dax Restaurant"
    OBVIOUS_TYPO = "name", 7, "a slip that would hardly make another name"
    RESPELLED = "name", 6, "Luca, Lucca"
    SECOND_NAME = "name", 5, "one is the other's short name, or its name in another language"
    FOOD_WORD_ADDED = "name", 5, "Five Guys, Five Guys Burgers"
    WORDS_ADDED = "name", 4, "Mandarin, Mandarin Harbourside"
    KIND_WORD_CHANGED = "name", 4, "Café Roma, Roma Grill"
    SHORT_NAME_EXTENDED = "name", 3, "Taj, Taj Mahal"
    GENERIC_NAME_EXTENDED = "name", 2, "Pasta, Pasta Garden"
    LOOKS_ALIKE = "name", 2, "a search offers one for the other"
    FORMER_NAME = "name", 0, "it may be the last tenant's"
    SHARED_WORD = "name", 0, "Golden Lotus, Lotus Flower"
    OTHER_NAME = "name", -20, "nothing in common"

    SAME_DOOR = "distance", 4, "as one map gives a point twice"
    NEXT_DOOR = "distance", 2, "as two maps give it"
    SAME_BLOCK = "distance", 0, "as two maps sometimes give it"
    MOVED = "distance", -3, "across town, under the same id"
    NEARBY = "distance", -5, "one map may have it wrong"
    FAR = "distance", -20, "another branch at best"

    SAME_HOUSE = "address", 3, "street and number"
    SAME_STREET = "address", 2, "with no number to compare"
    SAME_TOWN = "address", 1, "or a bare name, which may be a street's"
    UNCLEAR_ADDRESS = "address", 0, "neither agrees nor disagrees"
    UNCONFIRMED_ADDRESS = "address", -4, "a member gave one, and the listing does not bear it out"
    OTHER_ENTRANCE = "address", -4, "another address on the same block"
    OTHER_TOWN = "address", -9, "or a name for its district that the listing does not use"
    OTHER_STREET = "address", -10, "or another number"

    SAME_ID = "id", 1, "a map's entry often passes to the next tenant"
    NEW_ID = "id", -3, "from a source that had given it another"

    SAME_PHONE = "phone", 3, "it can outlast a tenant, and branches can share it"
    OTHER_PHONE = "phone", -3, "both have one"
    FIRST_PHONE = "phone", -3, "a listing gains one as its name gains a food: more likely a new tenant"
    SAME_WEBSITE = "website", 3, "the same page"
    OTHER_WEBSITE = "website", -2, "another host"

    SAME_CUISINE = "cuisine", 1, "both list it"
    OTHER_CUISINE = "cuisine", -6, "nothing that they serve is related"

    OTHER_KIND = "kind", -1, "a pub and a restaurant"
    MAY_NOT_SERVE_FOOD = "kind", -3, "a map's export holds every kind of place"
    OTHER_VENUE = "kind", -12, "a museum and its café"

    def __init__(self, field: str, weight: int, meaning: str) -> None:
        self.field, self.weight = field, weight

    @property
    def confidence(self) -> Confidence:
        """How far this goes when nothing else is known."""
        return Confidence.of(self.weight)

    def __lt__(self, other: "Evidence") -> bool:
        return self.weight < other.weight
