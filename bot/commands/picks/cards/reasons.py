"""Why a place is on a ballot, in words."""

from bot.framework.text import counted, escape
from core.picks.reasons import Reason, ReasonKind
from core.services.app import ServerContext


def words(context: ServerContext, reason: Reason) -> str:
    match reason.why:
        case ReasonKind.SUGGESTED:
            return "Suggested by one of you"
        case ReasonKind.LIKED:
            return f"A favourite of {reason.count} of you"
        case ReasonKind.WANTED:
            return f"{reason.count} of you {'wants' if reason.count == 1 else 'want'} to try it"
        case ReasonKind.VISITED:
            assert reason.when
            local = reason.when.astimezone(context.catalog.zone)
            return f"You last went on {local.day} {local:%b}"
        case ReasonKind.BACKED:
            return f"Had {counted(reason.count, 'vote')} on an earlier list"
        case ReasonKind.SIMILAR:
            assert reason.other
            return f"New, and like {escape(reason.other.name, 22)}"
        case ReasonKind.NOTABLE:
            return "Well known, and new to your picks"
        case ReasonKind.NEW:
            return "New to your picks"
        case ReasonKind.RETURNING:
            return "Back for another chance"
