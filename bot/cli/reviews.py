"""`dinecast review` and `dinecast tune`."""

import asyncio
import json
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.cli.models import retrain_if_outdated
from bot.console import console, progress_bar
from core.diner import Diner
from core.errors import DinecastError
from core.places.place import Place
from core.settings import Settings

if TYPE_CHECKING:
    from core.reviews.generation.request import ReviewRequest

app = typer.Typer()

Job = tuple[dict[str, Any], "ReviewRequest"]


@app.command()
def review(
    pairs: Annotated[
        Path, typer.Argument(help="A CSV with user_id and place_id; optional stars, prefix and note.")
    ],
    seed: Annotated[int | None, typer.Option(help="The same seed and file give the same reviews.")] = None,
) -> None:
    """Write up each row's note, or else the review that its user would probably write, as JSON Lines."""
    settings = Settings()
    retrain_if_outdated(settings)
    if jobs := _read_pairs(settings, pairs, seed):
        asyncio.run(_write_all(settings, jobs))


@app.command()
def tune(
    minutes: Annotated[float, typer.Option(help="How long to train. A stopped run goes on from there.")] = 20,
) -> None:
    """Fine-tune GPT-2 on the imported reviews, and swap it in if it is better."""
    from core.reviews.tuning import job

    settings = Settings()
    retrain_if_outdated(settings)
    with progress_bar() as progress:
        report = job.tune(settings, progress, minutes)
    print(report)


def _read_pairs(settings: Settings, pairs: Path, seed: int | None) -> list[Job]:
    """Every row is checked before the first is written, since a long file takes minutes."""
    import numpy as np

    from bot.cli.ids import Ids, read_rows
    from core.ranking.recommender import Recommender
    from core.reviews.generation.generator import stars_to_write
    from core.reviews.generation.request import ReviewRequest
    from core.reviews.safety import admit_opening
    from core.snapshot import take_snapshot

    rows = read_rows(pairs, ["user_id", "place_id"], ["stars", "prefix", "note"])
    snapshot = take_snapshot(settings.folder)
    ids = Ids(snapshot)
    recommender = (
        Recommender.open(settings.folder, snapshot.catalog) if any(not row["stars"] for row in rows) else None
    )
    jobs = []
    for row in rows:
        try:
            diner, place = ids.diner(row["user_id"]), snapshot.catalog[ids.place(row["place_id"])]
            prefix = admit_opening(row["prefix"] or "", place)
            stars = _stars(row["stars"]) if row["stars"] else diner.ratings.get(place.id)
            if stars is None:
                assert recommender
                forecast = round(float(recommender.forecast(diner, np.array([place.id])).stars[0]), 2)
                stars = stars_to_write(forecast, prefix, row["note"] or "")
        except DinecastError as error:
            raise DinecastError(f"{pairs.name}, line {row['line']}: {error}") from None
        own_seed = None if seed is None else zlib.crc32(f"{seed} {row['line']}".encode())
        request = ReviewRequest(place, stars, diner, prefix=prefix, author=row["user_id"], seed=own_seed)
        jobs.append(
            (
                row,
                replace(
                    request,
                    others={at: snapshot.catalog[at] for at in diner.ratings if at in snapshot.catalog},
                ),
            )
        )
    return jobs


def _with_notes(jobs: list[Job]) -> Iterator[Job]:
    """A row's note is that user's note on its place, and shapes their later rows as a member's notes do."""
    diners: dict[str, Diner] = {}
    noted: defaultdict[str, dict[int, Place]] = defaultdict(dict)
    for row, request in jobs:
        diner, place = diners.get(row["user_id"], request.diner), request.place.id
        if row["note"]:
            noted[row["user_id"]][place] = request.place
            diner = diners[row["user_id"]] = replace(
                diner,
                ratings={**diner.ratings, place: request.stars},
                notes={**diner.notes, place: row["note"]},
            )
        yield row, replace(request, diner=diner, others={**request.others, **noted[row["user_id"]]})


def _stars(cell: str) -> float:
    try:
        if 1 <= (stars := float(cell.replace(",", "."))) <= 5:
            return stars
    except ValueError:
        pass
    raise DinecastError(f"Stars must be a number from 1 to 5, not {cell!r}.")


async def _write_all(settings: Settings, jobs: list[Job]) -> None:
    from core.reviews.service import ReviewService
    from core.text.menus import Menus

    def tell(step: str, done: float) -> None:
        console.print(f"{step} (only the first time)")

    try:
        menus = Menus.open(settings.folder)
    except DinecastError as error:
        console.print(f"Reviews will go by cuisines alone: {error}")
        menus = Menus()
    async with ReviewService(settings, tell) as reviewer:
        await reviewer.ready()
        if reviewer.failure:
            raise DinecastError(reviewer.failure)
        for row, request in _with_notes(jobs):
            try:
                written = await reviewer.write(request, menus)
            except DinecastError as error:
                raise DinecastError(f"Line {row['line']}: {error}") from None
            result = {
                "user_id": row["user_id"],
                "place_id": row["place_id"],
                "stars": request.stars,
                "text": f"{written.text} [{written.omissions}]" if written.omissions else written.text,
            }
            print(json.dumps(result, ensure_ascii=False), flush=True)
