"""The one scale for how sure it is that two descriptions are of the same place."""

from enum import IntEnum


class Confidence(IntEnum):
    """Each level is named for the evidence, and its comment says what may be done on it."""

    NONE = 0
    POSSIBLE = 1  # offer the place in a question
    LIKELY = 2  # show the place, but change nothing
    SURE = 3  # save a rating on it, or let it keep its ratings
    CERTAIN = 4  # let it keep its diet marks too
