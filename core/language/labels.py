"""What the tagger can say of a line and of its words. `data/README.md` defines each with examples.

The network's outputs are in this order, so a change here needs a new training.
"""

from enum import StrEnum, auto


class Intent(StrEnum):
    FIND = auto()
    CHANGE = auto()
    CHEAPER = auto()
    FANCIER = auto()
    CLOSER = auto()
    MORE = auto()
    NOT_THAT = auto()
    ABOUT = auto()
    ASK_HOURS = auto()
    ASK_WHERE = auto()
    ASK_PRICE = auto()
    ASK_DIET = auto()
    ASK_CONTACT = auto()
    RATE = auto()
    SAVE = auto()
    UNSAVE = auto()
    BLOCK = auto()
    PREFS = auto()
    REVIEW = auto()
    TIP = auto()
    PICK = auto()
    JOIN = auto()
    LEAVE = auto()
    VOTE = auto()
    SUGGEST = auto()
    INVITE = auto()
    MOVE = auto()
    CANCEL = auto()
    BOOKED = auto()
    PICK_STATUS = auto()
    TOP = auto()
    HISTORY = auto()
    SAID = auto()
    WANTS = auto()
    UNDO = auto()
    HELP = auto()
    THANKS = auto()
    CHAT = auto()
    OPINION = auto()


class Tag(StrEnum):
    WANTED = "+"
    REFUSED = "-"
    PLACE = "P"
    REFUSED_PLACE = "P-"
    LOCATION = "L"
    TIME = "T"
    CHEAP = "$"
    MODERATE = "$$"
    UPMARKET = "$$$"
    PERSON = "W"
    NOTE = "N"


WORD_LABELS = (None, *Tag)
"""None is a word outside any span."""
