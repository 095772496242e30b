"""Why a place is on a ballot, in words."""

from bot.cards.visits import tip_line
from bot.framework.text import counted, escape
from core.picks.reasons import Reason, ReasonKind
from core.services.app import ServerContext


def words(context: ServerContext, reason: Reason | None) -> str:
    if reason is None:
        return ""
    match reason.why:
        case ReasonKind.LOOKALIKE:
            return "Not quite what you asked for, but close"
        case ReasonKind.SUGGESTED:
            return "Suggested by one of you"
        case ReasonKind.LIKED:
            return f"A favourite of {reason.count} of you"
        case ReasonKind.WANTED:
            return f"{reason.count} of you {'wants' if reason.count == 1 else 'want'} to try it"
        case ReasonKind.TIP:
            assert reason.tip
            return tip_line(reason.tip, 50)
        case ReasonKind.VISITED:
            assert reason.when
            local = reason.when.astimezone(context.catalog.zone)
            return f"You last went on {local.day} {local:%b}"
        case ReasonKind.BACKED:
            return f"Had {counted(reason.count, 'vote')} on an earlier list"
        case ReasonKind.SIMILAR:
            assert reason.other
            return f"Like {escape(reason.other.name, 22)}, which {reason.count} of you liked"
        case ReasonKind.STARRED:
            return "Has a Michelin star"
        case ReasonKind.IN_GUIDE:
            return "In the Michelin guide"
