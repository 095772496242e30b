"""Time `dinecast import yelp` beside `pandas.read_json`, on a dump made by `dinecast generate`.

    python benchmarks/importing.py DUMP [--archive]

Needs pandas. It reads at most the first gigabyte of reviews, since it takes several times that in memory.
"""

import argparse
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

PANDAS_BYTES = 1 << 30
PANDAS = """
import sys, time, pandas
start = time.perf_counter()
pandas.read_json(sys.argv[1], lines=True)
print(time.perf_counter() - start)
"""


def measure(command: list[str | Path], data_dir: Path) -> tuple[float, float, str]:
    """Seconds, peak megabytes and standard output."""
    start = time.perf_counter()
    env = os.environ | {"DINECAST_DATA_DIR": str(data_dir)}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        assert child.stdout
        output = child.stdout.read().decode()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024, output


def first_lines(source: Path, target: Path, size: int) -> None:
    with source.open("rb") as whole, target.open("wb") as part:
        while part.tell() < size and (lines := whole.readlines(1 << 20)):
            part.writelines(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dump", type=Path)
    parser.add_argument("--archive", action="store_true", help="also time a gzipped tar, as Yelp ships")
    args = parser.parse_args()
    files = {kind: next(args.dump.resolve().glob(f"*{kind}.json")) for kind in ("business", "review", "user")}
    megabytes = {kind: path.stat().st_size / 1e6 for kind, path in files.items()}

    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        (work / "reviews").mkdir()
        for kind in ("business", "review"):
            (work / "reviews" / files[kind].name).symlink_to(files[kind])
        cases = [
            ("import, no user file", work / "reviews", megabytes["review"]),
            ("import, folder", args.dump, sum(megabytes.values())),
        ]
        if args.archive:
            with tarfile.open(work / "dump.tgz", "w:gz", compresslevel=1) as tar:
                tar.add(args.dump, "dump")
            cases.append(("import, gzipped tar", work / "dump.tgz", sum(megabytes.values())))

        sample = work / "sample.json"
        first_lines(files["review"], sample, PANDAS_BYTES)
        _, peak, output = measure([sys.executable, "-c", PANDAS, sample], work)
        rows = [("pandas.read_json", sample.stat().st_size / 1e6, float(output), peak)]
        for number, (name, source, size) in enumerate(cases):
            seconds, peak, _ = measure(["dinecast", "import", "yelp", source], work / f"data-{number}")
            rows.append((name, size, seconds, peak))

    peer = rows[0][1] / rows[0][2]
    print(f"{'':22}{'MB':>8}{'s':>7}{'MB/s':>7}{'x pandas':>10}{'peak MB':>9}")
    for name, size, seconds, peak in rows:
        speed = size / seconds
        print(f"{name:22}{size:8,.0f}{seconds:7.1f}{speed:7.0f}{speed / peer:10.1f}{peak:9,.0f}")


if __name__ == "__main__":
    main()
