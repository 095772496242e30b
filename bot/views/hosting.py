"""The state of a server and of the host."""

import discord
from discord.utils import format_dt

from bot.views.card import embed
from bot.views.places import credit, map_url
from bot.views.text import counted, distance, plain
from core.club.club import Table
from core.club.upkeep import Setup
from core.places.place import Diet


def coverage(setup: Setup, prefix: str) -> discord.Embed:
    scene = setup.scene
    assert scene.area
    places = [place for place in scene.places if not place.closed]
    known = {
        "a cuisine": sum(bool(place.cuisines) for place in places),
        "opening hours": sum(bool(place.hours) for place in places),
        "a price": sum(bool(place.price) for place in places),
        "word on vegetarian food": sum(place.suits(Diet.VEGETARIAN) is not None for place in places),
    }
    centre = map_url(scene.area.latitude, scene.area.longitude)
    return embed(
        f"{counted(len(places), 'place')} within {distance(scene.area.radius_km)}",
        f"**Centre:** {plain(scene.area.name, 200)} ([map]({centre}))",
        f"**Time zone:** {plain(str(scene.zone))}",
        *(f"- {count:,} ({count / max(len(places), 1):.0%}) have {what}" for what, count in known.items()),
        setup.trouble and f"These are the places that I had already. {plain(setup.trouble, 400)}",
        "",
        f"Everyone can now run `{prefix}start`. Fill gaps with `{prefix}place fix` and `{prefix}place add`.",
        footer=credit(places),
    )


def status(table: Table, new_ratings: int, prefix_works: bool) -> discord.Embed:
    scene, trainer, settings = table.scene, table.club.trainer, table.club.settings
    where = f" within {distance(scene.area.radius_km)} of {plain(scene.area.name)}" if scene.area else ""
    unset = (
        ""
        if scene.area or (scene.compact and len(scene.places))
        else " An admin can set the area with `/setup`."
    )
    still_open = int((~scene.places.closed).sum())
    step, done = trainer.progress
    retraining = f"{counted(new_ratings, 'new rating')}. It starts by itself at {settings.retrain_after}."
    return embed(
        "Dinecast",
        None if prefix_works else f"`{settings.prefix}` commands are off. {TURN_ON_PREFIX}",
        fields=[
            (
                "Places",
                f"{still_open:,} open{where}. Times are in {plain(str(scene.zone))}.{unset}",
            ),
            ("Forecasts", _model(table)),
            ("Retraining", f"{plain(step)}: {done:.0%} done." if trainer.running else retraining),
            ("Reviews", plain(table.club.reviewer.state, 400)),
        ],
    )


def progress(step: str, done: float) -> str:
    filled = round(done * 12)
    return f"Retraining: `{'█' * filled}{'░' * (12 - filled)}` {done:.0%} {plain(step)}"


def _model(table: Table) -> str:
    model = table.edition.guide.model
    if model is None:
        why = (
            "The saved model is unusable, and will be trained anew."
            if table.edition.fault
            else "No model yet."
        )
        return f"{why} I guess from your ratings and your friends'."
    trained = f"Trained {format_dt(model.trained_at, 'R')} on {counted(model.ratings, 'rating')}."
    if model.rmse is None or model.biases_rmse is None:
        return trained
    errors = f"{model.rmse:.3f} stars (RMSE), where averages alone are off by {model.biases_rmse:.3f}"
    return f"{trained} On held-out ratings it is off by {errors}."


TURN_ON_PREFIX = (
    "Slash commands and mentions work. To turn them on, the operator opens the bot's page in Discord's "
    "Developer Portal, switches on Bot > Message Content Intent, and restarts the bot."
)
