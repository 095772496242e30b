"""Score the lists that a newcomer gets for requests that people wrote, from listings alone.

    python -m benchmarks.score_requests DATA/requests/toronto.json DATA/requests/toronto-requests.csv

Each request is typed after `!recommend` in the demo, on 50 Toronto restaurants.
People judged which of them fit it. A request's score is the fitting places among the first five,
over the most that there could be.
An answer with no list scores 0.
The last line printed is the figures as JSON.
"""

import argparse
import csv
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

TOP = 5


def replies(places: Path, lines: list[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        options = {"env": {**os.environ, "DINECAST_DATA_DIR": folder}, "check": True, "capture_output": True}
        subprocess.run(["dinecast", "import", "osm", places], **options)
        said = subprocess.run(
            ["dinecast", "demo"], input="\n".join(lines) + "\n", encoding="utf-8", **options
        )
    return re.split(r"(?m)^member\d+: .*$", said.stdout)[1:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("places", type=Path)
    parser.add_argument("requests", type=Path)
    args = parser.parse_args()
    with args.requests.open(encoding="utf-8", newline="") as source:
        cases = [(row["request"], row["fitting"].split(";")) for row in csv.DictReader(source)]
    # A member each, so that no request is taken to follow up the one before.
    lines = [f"member{at}: !recommend {request}" for at, (request, _) in enumerate(cases)]
    scores, unanswered = [], 0
    for (request, fitting), reply in zip(cases, replies(args.places, lines), strict=True):
        entries = re.findall(r"(?m)^\s*\d+\. (.*)", reply)[:TOP]
        hits = sum(entry.startswith(tuple(fitting)) for entry in entries)
        scores.append(hits / min(TOP, len(fitting)))
        unanswered += not entries
        print(f"{scores[-1]:.2f} {request}", file=sys.stderr)
    print(json.dumps({"precision_at_5": round(sum(scores) / len(scores), 4), "unanswered": unanswered}))


if __name__ == "__main__":
    main()
