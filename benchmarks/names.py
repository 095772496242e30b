"""Check that no rating lands unasked on the wrong place, and that typos are still offered the right one.

    python benchmarks/names.py DATA_DIR... [--typos N]

Held out: each name is typed, with stars, into a scene that lacks every place of that name. A place that would
be saved on unasked has the same name if the two have the same letters and digits, but for accents, "the",
"and" and numbers in words. That judge shares no code with the search. Any other is printed, to judge by eye.

Typos: one letter is dropped, doubled, swapped with the next or changed. The name must then be on a button.
"""

import argparse
import copy
import random
import re
import statistics
import string
import time
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from bot.commands.place_lookup import MAX_GUESSES
from core.errors import DinecastError
from core.files.folder import DataFolder
from core.language.stars import read_line
from core.places.confidence import Confidence
from core.places.name_table import Name, NameTable
from core.places.place import Place
from core.places.server_catalog import ServerCatalog
from core.snapshot import take_snapshot

NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


def letters(name: str) -> str:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", re.sub("[®™]", "", name).casefold()))
    plain = re.sub(r"^the\b|\band\b", "", plain.translate(str.maketrans({"ø": "o", "æ": "ae", "đ": "d"})))
    for digit, word in enumerate(NUMBERS, 1):
        plain = re.sub(rf"\b{word}\b", str(digit), plain)
    return "".join(letter for letter in plain if unicodedata.category(letter)[0] in "LMN")


def table_without(table: NameTable, gone: set[Name]) -> NameTable:
    """As if built without these names, which for each of thousands in turn would take an hour."""
    table = copy.copy(table)
    held = {key: names for key, names in table._names.items() if not gone.isdisjoint(names)}
    left = {key: tuple(name for name in names if name not in gone) for key, names in held.items()}
    table._names = table._names | left
    empty = {key for key, names in left.items() if not names}
    lost = {key for key in table._keys if key.replace(" ", "") in empty}
    table._keys = [key for key in table._keys if key not in lost]
    table._by_word, table._words = dict(table._by_word), list(table._words)
    for word in {word for key in lost for word in key.split()}:
        table._by_word[word] = tuple(key for key in table._by_word[word] if key not in lost)
        if not table._by_word[word]:
            del table._by_word[word]
            table._words.remove(word)
    return table


def saved_unasked(catalog: ServerCatalog, name: str) -> Place | None:
    try:
        reading = read_line(catalog, f"{name} 4")
    except DinecastError:
        return None
    return reading.match.only(Confidence.SURE) if reading.stars else None


def held_out(catalog: ServerCatalog) -> Iterator[tuple[str, Place]]:
    """Only the names as written can be saved on unasked, so only their table is changed."""
    spellings, written = catalog.names.spellings, catalog.names.spellings.written
    by_name: dict[str, set[Name]] = {}
    for entry in written:
        by_name.setdefault(catalog.places[entry[1]].name, set()).add(entry)
    for name, entries in by_name.items():
        spellings.written = table_without(written, entries)
        place = saved_unasked(catalog, name)
        spellings.written = written
        if place:
            yield name, place


def typos(names: Iterable[str], chance: random.Random) -> Iterator[tuple[str, str]]:
    for name in names:
        if spots := [at for at in range(1, len(name) - 1) if name[at : at + 2].isalpha()]:
            at = chance.choice(spots)
            other = chance.choice(string.ascii_lowercase if name[at].isascii() else name.replace(" ", ""))
            pair = name[at + 1], name[at] * 2 + name[at + 1], name[at + 1] + name[at], other + name[at + 1]
            yield name[:at] + chance.choice(pair) + name[at + 2 :], name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--typos", type=int, default=1000, help="names to mistype in each folder")
    args = parser.parse_args()
    for folder in args.data:
        catalog, counts = ServerCatalog.of(take_snapshot(DataFolder(folder)).catalog), Counter[str]()
        for name, place in held_out(catalog):
            counts[kind := "same" if letters(name) == letters(place.name) else "other"] += 1
            if kind == "other":
                print(f"  saved unasked: {name} on {place.name}")

        chance, names, seconds = random.Random(0), sorted({place.name for place in catalog.places}), []
        for typo, name in typos(chance.sample(names, min(args.typos, len(names))), chance):
            start = time.perf_counter()
            match = catalog.find(typo)
            seconds.append(time.perf_counter() - start)
            shown = match.places if match.confidence >= Confidence.SURE else match.varied(MAX_GUESSES)
            if any(letters(place.name) == letters(name) for place in shown):
                counts["offered"] += 1
            else:
                print(f"  not offered: {typo} for {name}")
        print(
            f"{folder.name}: of {len(names):,} names held out, {counts['same']} saved on the same name and "
            f"{counts['other']} on another. {counts['offered']:,} of {len(seconds):,} typos offered their "
            f"place, in a median of {statistics.median(seconds or [0]) * 1e3:.1f} ms"
        )


if __name__ == "__main__":
    main()
