"""Why a place is on a member's list."""

from collections.abc import Callable, Sequence

from bot.cards.places import average, shown_cuisines
from bot.cards.record import mention_line
from bot.framework.text import counted, dotted, escape
from core.places.place import Place
from core.ranking.cravings import CravingEvidence
from core.ranking.explanations import Explanation, ExplanationKind
from core.services.recommendations import Order, Recommendation

_LONGEST_REASON = 36  # characters that are sure to fit one line of a phone
_LONGEST_QUOTE = 60


def reasons(
    found: Sequence[Recommendation], order: Order, name_of: Callable[[int], Place]
) -> tuple[list[str], str]:
    """A line for each entry of a page, and one for its head: a guess that all share is said once."""
    fits = [_fit(one.fit, one.place) for one in found]
    shared = len(found) > 1 and len(set(fits)) == 1 and fits[0].startswith("May")
    lines = [
        _one_reason("" if shared else fit, one, _personal(one, order, name_of))
        for fit, one in zip(fits, found, strict=True)
    ]
    return lines, f"Each {fits[0][0].lower()}{fits[0][1:]}, going by its cuisine" if shared else ""


def _one_reason(fit: str, found: Recommendation, personal: str | None) -> str:
    """What they or their friends know comes first, then how it fits. A doubt about the fit always stays."""
    by_friends = found.explanation and found.explanation.kind is ExplanationKind.FRIENDS
    is_known = found.own or found.wanted or by_friends
    if not (is_known or found.mention):
        return fit or personal or ""
    said = mention_line(found.mention, _LONGEST_QUOTE) if found.mention else None
    return "\n-# ".join(
        filter(None, [dotted([fit if "May " in fit else None, personal if is_known else None]), said])
    )


def _personal(found: Recommendation, order: Order, name_of: Callable[[int], Place]) -> str | None:
    if found.own:
        return f"You gave it {found.own:g}\xa0★"
    if found.wanted:
        return "On your want-to-try list"
    if order is Order.TEXT:
        return "Matches what you have written"
    return reason(found.explanation, found.place, name_of) if found.explanation else None


def reason(why: Explanation, place: Place, name_of: Callable[[int], Place]) -> str | None:
    """It may name a place that they rated: a list is public only where their stars are, or they share it."""
    count, cuisine = why.count or 0, escape(why.cuisine or "", 30)

    def liked(lead: str) -> str | None:
        """Name the place that they liked, with their stars if the line has room."""
        if not why.place:
            return None
        named = f"{lead} {escape(name_of(why.place).latin_name, 30)}"
        full = f"{named}, your {why.stars:g}\xa0★"
        return full if len(full) <= _LONGEST_REASON else named

    return {
        ExplanationKind.FRIENDS: f"{counted(count, 'friend')} of yours gave it 4\xa0★ or more",
        ExplanationKind.CUISINE: liked("Like") or f"You like {cuisine}",
        ExplanationKind.CHAIN: f"You gave another branch {why.stars or 0:g}\xa0★",
        ExplanationKind.SIMILAR: liked("Same crowd as"),
        ExplanationKind.NEARBY: liked("Near"),
        ExplanationKind.AVERAGE: average(place),
        ExplanationKind.WELL_RATED: f"Well rated by {counted(count, 'diner')}",
        ExplanationKind.POPULAR: f"Popular: {counted(count, 'diner has', 'diners have')} rated it",
        ExplanationKind.GEM: None,  # true of the whole list, as its title says
        ExplanationKind.HUNCH: None,
    }[why.kind]


def _fit(fit: CravingEvidence, place: Place) -> str:
    """Less what the entry's name and cuisines say already."""
    if fit.only_close:
        return "May come close"
    shown = shown_cuisines(place)
    kinds = {
        "Praised for": [food for food in fit.praised if food not in shown],
        "Listed under": [tag for tag in fit.listed if tag not in shown],
        "May have": fit.may_have,
    }
    return dotted(f"{kind} {escape(', '.join(words), 50)}" for kind, words in kinds.items() if words)
