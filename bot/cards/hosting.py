"""The state of a server and of the host."""

from collections.abc import Sequence

from discord.utils import format_dt

from bot.cards.places import credit, map_url
from bot.framework.card import Panel, panel, titled
from bot.framework.text import counted, distance, escape
from core.importers.osm.nominatim import Location
from core.places.area import Area
from core.places.columns import MAY_HAVE_CLOSED
from core.places.place import Diet
from core.ranking.model import WHY_SO_FEW
from core.services.app import ServerContext
from core.services.map_refresh import Fetched
from core.services.setup import Setup

GREETING = panel(
    "Hello, I am Dinecast",
    "I forecast how you would rate a restaurant, and help friends settle where to eat.",
    "First, an admin tells me where that is, with the button or `/setup`.",
)


def location(number: int, found: Location) -> str:
    middle = (
        "\n-# Only the middle of this region. A city or an address is more exact." if found.is_region else ""
    )
    return f"{number}. {escape(found.name, 200)}  ([map]({map_url(found.latitude, found.longitude)})){middle}"


def loading(area: Area, sources: Sequence[str]) -> str:
    where = f"within {distance(area.radius_km)} of {escape(area.name, 200)}"
    asked = " and ".join(sources) or "the map"
    return f"Asking {asked} for the restaurants {where}. This can take a few minutes."


def no_map(why: str) -> Panel:
    return panel(
        "I could not get the map",
        f"{escape(why, 600)} Nothing has changed.",
        "- Try again in a few minutes, or with a smaller radius. These free servers are often overloaded.",
        "- Or the operator exports the restaurants from overpass-turbo.eu, as `docs/importing.md` shows, and "
        "runs `dinecast import osm FILE`. They can be used at once.",
    )


def coverage(setup: Setup, prefix: str) -> Panel:
    catalog = setup.catalog
    assert catalog.area
    places = [place for place in catalog.places if not place.closed]
    known = {
        "a cuisine": sum(bool(place.cuisines) for place in places),
        "opening hours": sum(bool(place.hours) for place in places),
        "a price": sum(bool(place.price) for place in places),
        "word on vegetarian food": sum(place.suits(Diet.VEGETARIAN) is not None for place in places),
    }
    doubtful = sum(place.may_have_closed for place in places)
    centre = map_url(catalog.area.latitude, catalog.area.longitude)
    return panel(
        f"{counted(len(places), 'place')} within {distance(catalog.area.radius_km)}",
        f"**Centre:** {escape(catalog.area.name, 200)} ([map]({centre}))",
        f"**Time zone:** {escape(str(catalog.zone))}",
        *(f"- {count:,} ({count / max(len(places), 1):.0%}) have {what}" for what, count in known.items()),
        f"- {doubtful:,} may have closed, so I suggest those only once someone rates or saves them"
        if doubtful
        else None,
        "",
        *_answers(setup.fetched),
        "",
        f"Everyone can now run `{prefix}start`. Fill gaps with `{prefix}place fix` and `{prefix}place add`.",
        footer=credit(places),
    )


def _answers(fetched: Fetched) -> list[str]:
    """Say which sources answered, and why any did not."""
    answered = f"{' and '.join(fetched.reports)} answered."
    return [
        answered if fetched.reports else "These are the places that I had already.",
        *(
            f"Nothing new from {source}: {escape(str(error), 300)}"
            for source, error in fetched.errors.items()
        ),
    ]


def status(context: ServerContext, new_ratings: int, outdated: bool, prefix_works: bool) -> Panel:
    catalog, retraining, settings = context.catalog, context.app.retraining, context.app.settings
    where = (
        f" within {distance(catalog.area.radius_km)} of {escape(catalog.area.name)}" if catalog.area else ""
    )
    unset = (
        ""
        if catalog.area or (catalog.single_area and len(catalog.places))
        else " An admin can set the area with `/setup`."
    )
    listed = ~catalog.places.closed
    doubtful = int((listed & catalog.places.column(MAY_HAVE_CLOSED)).sum())
    places = f"{listed.sum() - doubtful:,} open{where}" + f", and {doubtful:,} that may have closed" * bool(
        doubtful
    )
    step, done = retraining.progress
    starts = "shortly" if outdated else f"at {settings.retrain_after}"
    waiting = f"{counted(new_ratings, 'new rating')}. It starts by itself {starts}."
    return panel(
        "Dinecast",
        None if prefix_works else f"`{settings.prefix}` commands are off. {TURN_ON_PREFIX}",
        entries=titled(
            {
                "Places": f"{places}. Times are in {escape(str(catalog.zone))}.{unset}",
                "Forecasts": _model(context, outdated),
                "Retraining": f"{escape(step)}: {done:.0%} done." if retraining.running else waiting,
                "Reviews": escape(context.app.reviewer.state, 400),
            }
        ),
    )


def progress(step: str, done: float) -> str:
    filled = round(done * 12)
    return f"Retraining: `{'█' * filled}{'░' * (12 - filled)}` {done:.0%} {escape(step)}"


def _model(context: ServerContext, outdated: bool) -> str:
    model = context.loaded.recommender.info
    if model is None:
        why = "No model yet."
        if outdated:
            why = "Dinecast was upgraded, so the model is being trained again. Until then"
        elif context.loaded.fault:
            why = "The saved model is unusable, and will be trained anew."
        return f"{why} I guess from your ratings and your friends'."
    trained = f"Trained {format_dt(model.trained_at, 'R')} on {counted(model.ratings, 'rating')}."
    if model.rmse is None or model.biases_rmse is None:
        return f"{trained} {WHY_SO_FEW}"
    errors = f"{model.rmse:.3f} stars (RMSE), where averages alone are off by {model.biases_rmse:.3f}"
    return f"{trained} On held-out ratings it is off by {errors}."


TURN_ON_PREFIX = (
    "Slash commands and mentions work. To turn them on, the operator opens the bot's page in Discord's "
    "Developer Portal, switches on Bot > Message Content Intent, and restarts the bot."
)
