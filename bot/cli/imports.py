"""`dinecast import` brings in places, ratings and word lists, and `dinecast generate` invents some."""

from pathlib import Path
from typing import Annotated

import typer

from bot.console import progress_bar
from core.errors import DinecastError
from core.settings import Settings

app = typer.Typer()
imports = typer.Typer(help="Bring in places and ratings. An import can be repeated.", no_args_is_help=True)
app.add_typer(imports, name="import")


@imports.command("yelp")
def yelp(
    path: Annotated[Path, typer.Argument(help="Yelp's download (zip or tar), or a folder of its files.")],
    near: Annotated[
        str | None, typer.Option(metavar="LAT,LON", help="Keep only the restaurants around this point.")
    ] = None,
    radius: Annotated[float, typer.Option(min=0.1, metavar="KM", help="How far around it.")] = 50,
) -> None:
    """Import the restaurants, reviews and friendships of the Yelp Open Dataset."""
    from core.importers.yelp.importer import import_yelp
    from core.places.area import Area
    from core.places.fields import coordinates

    area = None
    if near is not None:
        try:
            latitude, longitude = coordinates(*map(float, near.split(",")))
        except (TypeError, ValueError):
            latitude = longitude = None
        if latitude is None or longitude is None:
            raise DinecastError(f"--near takes a latitude and a longitude, as in 39.95,-75.16, not {near!r}.")
        area = Area(near, latitude, longitude, radius)
    with progress_bar() as progress:
        report = import_yelp(Settings(), progress, path, area)
    print(report)


@imports.command("csv")
def csv(
    folder: Annotated[Path, typer.Argument(help="Holds places.csv, ratings.csv and perhaps friends.csv.")],
    name: Annotated[str, typer.Option(help="Imports with different names live side by side.")] = "csv",
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace the import of this name even with other data.")
    ] = False,
) -> None:
    """Import places, ratings and friendships from CSV files."""
    from core.importers.csv_folder import import_csv

    with progress_bar() as progress:
        report = import_csv(Settings(), progress, folder, name, replace)
    print(report)


@imports.command("osm")
def osm(file: Annotated[Path, typer.Argument(help="Overpass JSON or GeoJSON.")]) -> None:
    """Import restaurants from an OpenStreetMap export."""
    from core.importers.osm.importer import import_osm

    with progress_bar() as progress:
        report = import_osm(Settings(), progress, file)
    print(report)


@imports.command("overture")
def overture(
    file: Annotated[Path, typer.Argument(help="GeoParquet or GeoJSON, from `overturemaps`.")],
) -> None:
    """Import Overture's places to eat, and join them to the map's."""
    from core.importers.overture.importer import import_overture

    with progress_bar() as progress:
        report = import_overture(Settings(), progress, file)
    print(report)


@imports.command("lexicon")
def lexicon(
    folder: Annotated[Path, typer.Argument(help="Holds positive-words.txt and negative-words.txt.")],
) -> None:
    """Import Hu and Liu's opinion lexicon, for the text recommender."""
    from core.importers.lexicon import import_lexicon

    with progress_bar() as progress:
        report = import_lexicon(Settings(), progress, folder)
    print(report)


@app.command()
def generate(
    folder: Annotated[Path, typer.Argument(help="Where to write the three JSON files.")],
    scale: Annotated[float, typer.Option(min=0, max=4, help="Of the real download's size, 9 GB.")] = 0.01,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Write an invented town in Yelp's format, to try imports and training at any size."""
    from core.corpus.town.dump import write_dump

    with progress_bar() as progress:
        report = write_dump(folder, scale, seed, progress)
    print(report)
