"""The table from each intent to its handler."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial

from bot.commands import lists as list_actions
from bot.commands.help import commands_for, show_help
from bot.commands.talk import lists, personal, picks, places, record, votes
from bot.commands.talk.turns import Turn
from bot.framework.card import Button, Card
from core.language.answers import label_meant
from core.language.tagger import Intent


class Needs(Enum):
    NOTHING = auto()
    LIST = auto()
    PLACE = auto()
    PICK = auto()


@dataclass(frozen=True)
class Row:
    label: str
    """For the button that offers this reading. An intent with none is never offered."""
    handle: Callable[[Turn], Awaitable[Card | None]]
    needs: Needs = Needs.NOTHING
    private: bool = False
    """The line may be a secret (`personal.is_secret`), which is deleted and answered behind Show."""


async def _help(turn: Turn) -> Card | None:
    return await commands_for(turn.request, turn.heard.words) or await turn.request.run(show_help(None))


async def _thanks(turn: Turn) -> Card:
    if label_meant(turn.heard.text, ["Yes"]) and not turn.heard.text.lower().startswith("ok"):
        return Card("No question of mine is waiting for your yes. If I gave you a **Show** button, press it.")
    return Card("Any time.")


async def _chat(turn: Turn) -> Card:
    buttons = [Button("Where to eat", list_actions.show("", 0)), Button("What I can do", show_help(None))]
    return Card("Hi! I am a bot, and only know about eating out.", rows=[buttons])


TABLE = {
    Intent.FIND: Row("A new search", lists.find),
    Intent.CHANGE: Row("Change my list", lists.change, Needs.LIST),
    Intent.CHEAPER: Row("Cheaper places", lists.cheaper, Needs.LIST),
    Intent.FANCIER: Row("Fancier places", lists.fancier, Needs.LIST),
    Intent.CLOSER: Row("Closer places", lists.closer, Needs.LIST),
    Intent.MORE: Row("More places", lists.more, Needs.LIST),
    Intent.NOT_THAT: Row("Drop it from my list", lists.not_that, Needs.LIST),
    Intent.ABOUT: Row("About the place", places.about, Needs.PLACE),
    Intent.ASK_HOURS: Row("Its hours", partial(places.ask, intent=Intent.ASK_HOURS), Needs.PLACE),
    Intent.ASK_WHERE: Row("Where it is", partial(places.ask, intent=Intent.ASK_WHERE), Needs.PLACE),
    Intent.ASK_PRICE: Row("Its prices", partial(places.ask, intent=Intent.ASK_PRICE), Needs.PLACE),
    Intent.ASK_DIET: Row("Its diets", partial(places.ask, intent=Intent.ASK_DIET), Needs.PLACE),
    Intent.ASK_CONTACT: Row(
        "Its phone and site", partial(places.ask, intent=Intent.ASK_CONTACT), Needs.PLACE
    ),
    Intent.RATE: Row("Rate it", places.rate, Needs.PLACE),
    Intent.SAVE: Row("Save it to try", places.save, Needs.PLACE),
    Intent.UNSAVE: Row("Unsave it", places.unsave, Needs.PLACE),
    Intent.REVIEW: Row("Write my review", places.review, Needs.PLACE),
    Intent.SAID: Row("Friends' ratings of it", partial(record.ask, intent=Intent.SAID), Needs.PLACE),
    Intent.TIP: Row("Leave a tip", places.tip, Needs.PLACE),
    Intent.BLOCK: Row("Never suggest it", personal.block, private=True),
    Intent.PREFS: Row("Remember that about me", personal.prefs, private=True),
    Intent.TOP: Row("Our favourites", partial(record.ask, intent=Intent.TOP)),
    Intent.HISTORY: Row("Where I have been", partial(record.ask, intent=Intent.HISTORY)),
    Intent.WANTS: Row("My want-to-try list", partial(record.ask, intent=Intent.WANTS)),
    Intent.UNDO: Row("Undo my last change", personal.undo),
    Intent.PICK: Row("Start a pick", picks.start),
    Intent.JOIN: Row("Join the meal", picks.join, Needs.PICK),
    Intent.LEAVE: Row("Leave the meal", picks.leave, Needs.PICK),
    Intent.VOTE: Row("Vote", votes.vote, Needs.PICK),
    Intent.SUGGEST: Row("Put it on the ballot", picks.suggest, Needs.PICK),
    Intent.INVITE: Row("Invite them", picks.invite, Needs.PICK),
    Intent.MOVE: Row("Move the meal", picks.move, Needs.PICK),
    Intent.CANCEL: Row("Call off the meal", picks.cancel, Needs.PICK),
    Intent.BOOKED: Row("", picks.booked, Needs.PICK),
    Intent.PICK_STATUS: Row("How the pick stands", picks.how_it_stands, Needs.PICK),
    Intent.HELP: Row("What I can do", _help),
    Intent.THANKS: Row("", _thanks),
    Intent.CHAT: Row("", _chat),
}
