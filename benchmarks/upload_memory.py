"""Measure the memory that the worst uploads take, on Linux: python -m benchmarks.upload_memory [SHAPE...]

Each file is read, matched, kept and previewed, while RLIMIT_AS holds the process to 150 MB more than it had
just before. One ordinary upload comes first, so that the libraries have started their threads.
"""

import asyncio
import gc
import io
import json
import multiprocessing
import re
import resource
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path

from benchmarks.uploads import CENTRE, files, server, upload
from core.errors import DinecastError
from core.importers.takeout import LARGEST_ENTRY_BYTES, LARGEST_UNPACKED_BYTES, MOST_COMMAS, MOST_FILES
from core.runtime.process import release_memory
from core.services.uploads import LARGEST_BYTES
from core.spreadsheets.own_history import LARGEST_TEXT_BYTES, MOST_ROWS

CAP_MB = 150
SHEET, UNPACKED = LARGEST_TEXT_BYTES - 200, LARGEST_UNPACKED_BYTES - 200
WIDE = "\U00020000"  # one such letter makes Python hold its whole string at four bytes a character
LONG = "\ufdfa"  # normalizes to 18 characters
LINK = b"Alba,,https://maps.google.com/?q=Alba\n"


def sheet(header: str, row: Callable[[int], str]) -> bytes:
    rows = "\n".join([header, *map(row, range(MOST_ROWS))]).encode()
    return rows if len(rows) < SHEET else rows[:SHEET].rpartition(b"\n")[0]


def entries(properties: Callable[[int], object], count: int = MOST_ROWS) -> bytes:
    point = {"coordinates": CENTRE[::-1]}
    features = [{"geometry": point, "properties": properties(number)} for number in range(count)]
    return json.dumps({"features": features}, ensure_ascii=False, separators=(",", ":")).encode()


def raw_entries(content: bytes) -> bytes:
    return b'{"location":0,"features":[' + content + b"]}"


def zipped(content: bytes, others: Iterable[str] = (), name: str = "a.json") -> bytes:
    """Pad a zip to the size limit, with a photo."""
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(name, content, zipfile.ZIP_DEFLATED)
        for other in others:
            archive.writestr(other, b"")
        archive.writestr("photo.jpg", bytes(max(LARGEST_BYTES - 2 * data.tell() - 1000, 0)))
    return data.getvalue()


def pins(text: str) -> bytes:
    point = f"<Point><coordinates>{CENTRE[1]},{CENTRE[0]}</coordinates></Point>"
    rest = f"</name><address>{text}</address><description>{'a' * 2000}</description>{point}</Placemark>"
    return f"<kml>{''.join(f'<Placemark><name>{n}{text}{rest}' for n in range(MOST_ROWS))}</kml>".encode()


def review(number: int, filler: str, length: int) -> object:
    text = f"{number} {WIDE}{filler * length}"
    said = {"five_star_rating_published": 4, "review_text_published": f"{WIDE}{'a' * 2700}"}
    return {"location": {"name": text, "address": text}, **said}


SHAPES: dict[str, Callable[[], bytes]] = {
    "40,000 empty headings": lambda: sheet("place,stars" + "," * 40_000, lambda n: "a,4"),
    "16,000 empty headings": lambda: sheet("place,stars" + "," * 16_000, lambda n: f"a{n},4"),
    "a million rows": lambda: b"place,stars\n" + b"a\n" * (SHEET // 2),
    "blank rows": lambda: b"place,stars\n" + b",\n" * (SHEET // 2),
    "one row of cells": lambda: b"place,stars\n" + b"ab," * (SHEET // 3),
    "cells that expand": lambda: sheet("place,stars,date", lambda n: f"a,{LONG * 18}{n},{LONG * 18}{n}"),
    "long names": lambda: sheet("place,stars", lambda n: f"{n}{WIDE}{f' a{n % 99}' * 47},4"),
    "names that expand": lambda: sheet("place,stars", lambda n: f"{n}{WIDE}{LONG * 130},4"),
    "addresses of commas": lambda: sheet("place;stars;address", lambda n: f"Cafe;4;{n}{',ab cd 1' * 24}"),
    "long reviews": lambda: zipped(entries(lambda n: review(n, "ab ", 63))),
    "long words": lambda: zipped(entries(lambda n: review(n, f"{'abcdefgh' * 2} ", 11))),
    "entries that expand": lambda: zipped(entries(lambda n: review(n, LONG, 70))),
    "empty entries": lambda: zipped(raw_entries(b"{}," * (UNPACKED // 3) + b"0")),
    "as many entries as pass": lambda: zipped(
        raw_entries(b"0," * (MOST_COMMAS - 9) + b" " * 15_000_000 + b"0")
    ),
    "deep nesting": lambda: zipped(raw_entries(b"[" * (UNPACKED // 2) + b"]" * (UNPACKED // 2))),
    "one string": lambda: zipped(raw_entries(f'"{WIDE}{"a" * UNPACKED}"'.encode())),
    "faulty entries": lambda: zipped(
        entries(lambda n: {"location": {}, "questions": [0] * (LARGEST_ENTRY_BYTES // 3)}, 25)
    ),
    "a list with one row": lambda: zipped(LINK + b'"\n",' * (UNPACKED // 4), name="a.csv"),
    "a list of long links": lambda: zipped(
        "".join(
            f"a,,https://maps.google.com/?q={n}{LONG * 500}{'&a=b' * 400}\n" for n in range(4999)
        ).encode(),
        name="a.csv",
    ),
    "a list of brackets": lambda: sheet("", lambda n: f"- {n}{'[*_(' * 100}"),
    "a list of commas": lambda: sheet("", lambda n: f"- {n}{WIDE}{', ab' * 100}"),
    "a list of links": lambda: sheet(
        "", lambda n: f"- [ ] **[{n}{WIDE} Cafe](https://maps.google.com/?q={n}{LONG * 100})** - ab"
    ),
    "a map of long pins": lambda: pins(f"{WIDE}{LONG * 130}"),
    "a zipped map of long pins": lambda: zipped(pins(f"{WIDE}{' ab' * 130}"), name="doc.kml"),
    "a map of tags": lambda: zipped(b"<kml>" + b"<a/>" * (UNPACKED // 4 - 9) + b"</kml>", name="a.kml"),
    "a map with one name": lambda: zipped(
        b"<kml><Placemark><name>" + b"a\n" * (UNPACKED // 2 - 30) + b"</name></Placemark></kml>", name="a.kml"
    ),
    "many files": lambda: zipped(LINK, (f"{n}{WIDE}{'a' * 240}" for n in range(MOST_FILES - 9)), "a.csv"),
    "long file names": lambda: zipped(LINK, (f"{n}{WIDE}{'a' * 60_000}" for n in range(200)), "a.csv"),
}


def megabytes(figure: str) -> float:
    return int(re.findall(rf"{figure}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e6


def cap_memory() -> float:
    """Give back what is free, forget the peak so far, and set the cap. Return the megabytes in use."""
    gc.collect()
    release_memory()
    Path("/proc/self/clear_refs").write_text("5")
    cap = int((megabytes("VmSize") + CAP_MB) * 1e6)
    resource.setrlimit(resource.RLIMIT_AS, (cap, resource.RLIM_INFINITY))
    return megabytes("VmRSS")


async def measure(folder: Path, shapes: list[str]) -> None:
    async with server(folder, 2000) as context:
        await upload(context, b"\n".join(files()["sheet"].splitlines()[:50]))
        print("| shape | file, MB | peak over the start, MB | CPU, s | answer |\n|---|---|---|---|---|")
        for shape in shapes:
            before = cap_memory()
            answer, start = "a preview", time.process_time()
            try:
                await upload(context, (folder / shape).read_bytes())
            except DinecastError as error:
                answer = str(error)[:70]
            size, peak = (folder / shape).stat().st_size / 1e6, megabytes("VmHWM") - before
            print(f"| {shape} | {size:.1f} | {peak:.0f} | {time.process_time() - start:.1f} | {answer} |")
            sys.stdout.flush()
            assert peak <= CAP_MB, "address space that was reserved before the cap can hide a larger peak"


def run(folder: Path, shapes: list[str]) -> None:
    asyncio.run(measure(folder, shapes))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        chosen = sys.argv[1:] or list(SHAPES)
        for each in chosen:
            (Path(scratch) / each).write_bytes(SHAPES[each]())
        child = multiprocessing.get_context("spawn").Process(target=run, args=(Path(scratch), chosen))
        child.start()
        child.join()
        sys.exit(child.exitcode)
