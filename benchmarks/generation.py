"""Time whole reviews, and measure the memory of the export and of serving. It takes under a minute.

    python -m benchmarks.generation [REVIEWS]

The places are the invented town's. A third of the reviews are write-ups, and the rest are forecasts for a
member with notes and a friend's tip. Half of those follow an opening.
"""

import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.memory import megabytes
from core.corpus.town import generate_town
from core.diner import Diner
from core.places.place import Place
from core.reviews.backend.engine import Engine
from core.reviews.generation.generator import write_review
from core.reviews.generation.request import ReviewRequest
from core.settings import Settings
from core.text.menus import Menus

REVIEWS = 60
EXPORT = """
import pathlib, sys
from core.reviews.backend.install import ExportedModel, export
export(ExportedModel(pathlib.Path(sys.argv[1]), sys.argv[2], 0, ""), lambda *_: None)
"""


NOTE = "waited 40 mins, great noodles but broth a bit salty. staff super sweet, cash only, would go back"
OTHER_NOTES = [
    "pizza was perfect, but way too loud",
    "rude waiter, dry burger",
    "lovely ramen, tiny portions",
]


def requests() -> list[ReviewRequest]:
    made = []
    for at, listing in enumerate(generate_town().places[:REVIEWS]):
        place = Place(
            id=at, name=listing.name, cuisines=listing.cuisines, price=listing.price, hours=listing.hours
        )
        notes = {at: NOTE} if at % 3 == 1 else dict(enumerate(OTHER_NOTES, REVIEWS))
        diner, tips = Diner(dict.fromkeys(notes, at % 5 + 1), notes=notes), ["get the dumplings"]
        prefix = "We came on a rainy Tuesday" if at % 3 == 2 else ""
        made.append(ReviewRequest(place, at % 5 + 1, diner, prefix=prefix, tips=tips, seed=at))
    return made


def main(reviews: int = REVIEWS) -> None:
    folder = Path(tempfile.mkdtemp())
    subprocess.run([sys.executable, "-c", EXPORT, folder, Settings().base_model], check=True)
    child = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"Export: {child.ru_utime + child.ru_stime:.0f} s of CPU, peak {child.ru_maxrss * 1024 / 1e6:.0f} MB"
    )
    engine, seconds = Engine(folder), []
    for request in requests()[:3]:  # the first of each kind loads the tagger and the word lists
        write_review(engine, request, Menus())
    cpu = time.process_time()
    for request in requests()[:reviews]:
        began = time.perf_counter()
        write_review(engine, request, Menus())
        seconds.append(time.perf_counter() - began)
    print(f"A review: median {np.median(seconds):.2f} s, slowest of {len(seconds)} {max(seconds):.2f} s")
    print(f"CPU time for each: {(time.process_time() - cpu) / len(seconds):.2f} s")
    print(f"This process's peak: {megabytes('self', 'VmHWM')} MB")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
