"""A written review."""

from bot.cards.places import credit, name
from bot.framework.card import Entry, Panel, panel
from bot.framework.text import escape, star_row
from core.places.place import Place
from core.reviews.generation.request import Review
from core.services.reviews import ReviewStars


def review_card(who: str, place: Place, stars: ReviewStars, written_for: float, review: Review) -> Panel:
    """The title says that it is AI-written, and so does the text itself, for whoever copies it."""
    basis = f"is what {escape(who)} gave it" if stars.is_rating else f"is the forecast for {escape(who)}"
    why = "to suit its opening" if written_for == stars.chosen else "on request"
    other = f", and this is written as {written_for:g} ★ {why}" if written_for != stars.basis else ""
    *others, last = "the stars" if stars.is_rating or other else "the forecast", *review.sources
    rests_on = f"{', '.join(others)} and {last}" if others else f"{last} alone"
    entries = [
        f"> {escape(review.text, limit=1800)}\n\n-# It rests on {rests_on.replace('{who}', escape(who))}.",
        f"**What to order:** {escape(', '.join(review.to_order), 200)}" if review.to_order else None,
    ]
    return panel(
        f"AI-written review: {name(place)}",
        f"**{star_row(stars.basis)} {stars.basis:.1f}** {basis}{other}.",
        entries=[Entry(text) for text in entries if text],
        footer=credit([place]),
    )
