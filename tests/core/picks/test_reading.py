from core.picks import reading
from tests.support import sample_places

NAMES = [
    "Bæst",
    "Mother",
    "Pizza",
    "Lunch Hatch",
    "Pho 88",
    "Fish or Chips",
    "Cosy",
    "Thai Sushi",
    "Salt, Pepper",
]
NAMES += [
    "The Red Box",
    "Sunday Social",
    "Trattoria Vesuvio",
    "Restaurant Kronborg",
    "Five Guys",
    "Serendipity 3",
]

# What is typed, the names in it ("?" if it is asked whether they are names at all), and the request.
LINES = [
    ("thai or indian", [], "thai or indian"),
    ("pizza", [], "pizza"),
    ("cheap pizza tonight", [], "cheap pizza tonight"),
    ("pho 88 or five guys", ["pho 88", "five guys"], ""),
    ("serendipity 3 friday", ["serendipity 3"], "friday"),
    ("somewhere cosy", [], "somewhere cosy"),
    ("with my mother", [], "with my mother"),
    ("near bæst", [], "near bæst"),
    ("not bæst", [], "not bæst"),
    ("like bæst", [], "like bæst"),
    ("thai near:bæst", [], "thai near:bæst"),
    ("friday lunch", [], "friday lunch"),
    ("xyzzy plugh", [], "xyzzy plugh"),
    ("bæst", ["bæst"], ""),
    ("mother", ["mother"], ""),
    ("bæst or mother", ["bæst", "mother"], ""),
    ("Baest, mother, or the red box?", ["Baest", "mother", "the red box"], ""),
    ("friday 7pm bæst vs mother", ["bæst", "mother"], "friday 7pm"),
    ("bæst or mother at 8", ["bæst", "mother"], "at 8"),
    ("bæst or mother when:friday", ["bæst", "mother"], "when:friday"),
    ("tomorrow at bæst", ["bæst"], "tomorrow at"),
    ("lunch hatch for lunch", ["lunch hatch"], "for lunch"),
    ("sunday social or pho 88 sunday", ["sunday social", "pho 88"], "sunday"),
    ("fish or chips tonight", ["fish or chips?"], "tonight"),
    ("salt, pepper or bæst", ["salt, pepper", "bæst"], ""),
    ("bæst, Harbour Way or mother", ["bæst, Harbour Way", "mother"], ""),
    ("bæst or thai", ["bæst"], "thai"),
    ("bæst or cosy", ["bæst", "cosy"], ""),
    ("bæst or motherr", ["bæst", "motherr"], ""),
    ("cosy", ["cosy?"], ""),
    ("thai sushi", ["thai sushi?"], ""),
    ("kronborg tonight", ["kronborg?"], "tonight"),
    ("tratoria vesuvo", ["tratoria vesuvo?"], ""),
]


async def test_names_are_told_from_requests(settings, open_server):
    await sample_places.install(
        settings,
        [sample_places.entry(n, "pizza" if n == "Pizza" else "thai", address="9 Harbour Way") for n in NAMES],
    )
    async with open_server() as server:
        found = [await reading.read(await server.context(), line) for line, _, _ in LINES]
    read = [([name.typed + "?" * name.doubtful for name in one.names], one.request) for one in found]
    assert [(line, *got) for (line, *right), got in zip(LINES, read, strict=True) if list(got) != right] == []
