"""What a member says of a place: `name or link [cuisine:…] [hours:…]` and so on."""

import re
from collections.abc import Collection, Mapping

from core.errors import DinecastError
from core.food.taxonomy import concepts, find_cuisine, spell_cuisines
from core.language.filters import read_diets, read_keys
from core.language.links import read_link, split_link
from core.language.patterns import read_price
from core.places.fields import tidy
from core.places.map_links import Description
from core.places.place import Correction, Details
from core.places.server_catalog import ServerCatalog
from core.places.timetables import repair, split_at_midnight

MAX_TEXT = 100  # characters in a name or an address
MAX_CUISINES, MAX_LABEL = 5, 30  # of one place; characters in each

_KEYS = ("cuisine", "price", "diet", "address", "hours")
_UNKNOWN = ("unknown", "none", "?")
_DAY_AND_COLON = re.compile(
    r"\b((?:mo|tu|we|th|fr|sa|su)[a-z]*|daily)\s?:(?=\s*(?:\d|closed|noon))", re.IGNORECASE
)
_DAY = r"\b(?:Mo|Tu|We|Th|Fr|Sa|Su|PH)\b"
_DAYS = rf"{_DAY}(?:[-,]{_DAY})*"
_TIMES_THEN_DAYS = re.compile(
    r"(\d[^,;]*?) +((?:mo|tu|we|th|fr|sa|su|daily|every)[^,;\d]*)(?=[,;]|$)", re.IGNORECASE
)
_HOUR_WORDS = {
    r"(?:open )?(?:24 ?(?:hours|hrs|h)|all day|always(?: open)?)": "00:00-24:00",
    r"(?:12 ?)?(?:noon|midday)": "12pm",
    r"(?:12 ?)?midnight": "12am",
    "weekdays?": "Mo-Fr",
    "weekends?": "Sa-Su",
    "all week|7 days(?: a week)?": "Mo-Su",
    "thru|through": "to",
    "open|from|on": "",
}


def read_addition(line: str, options: Mapping[str, str] | None = None) -> Details:
    name, keys = _read(line, _KEYS, options)
    link, said = read_link(name, prefer_typed=True) or Description(name=name), _correction(keys)
    if not link.name and name:
        raise DinecastError("That link holds no name. Type the place's name, and then the link.")
    return Details(
        name=_text(link.name, "A name"),
        cuisines=said.cuisines or (),
        address=said.address or tidy(link.address, MAX_TEXT),
        latitude=link.point[0] if link.point else None,
        longitude=link.point[1] if link.point else None,
        price=said.price,
        hours=said.hours or None,
    ).with_diets(said.diets)


def read_correction(line: str, options: Mapping[str, str] | None = None) -> tuple[str, Correction]:
    """The place's name or link, and what is said of it."""
    name, keys = _read(line, ("name", "rename", *_KEYS), options)
    if not keys:
        raise DinecastError(
            "Say what to correct: rename:, cuisine:, address:, hours:, price: or diet:. "
            "For example, hours:tue-sat 5-10pm price:2 diet:vegetarian, no halal. "
            "If it has closed, press Details on its card, and then Report closed."
        )
    return name, _correction(keys)


def unknown_cuisines(cuisines: Collection[str], catalog: ServerCatalog) -> dict[str, str | None]:
    """Map each cuisine that neither the tables nor any place has to the one that it may be a slip for."""
    known = {*catalog.places.cuisines, *concepts()}
    return {cuisine: find_cuisine(cuisine, known) for cuisine in cuisines if cuisine not in known}


def unknown_keys(name: str) -> list[str]:
    """List what looks like a mistyped `key:value` in a name, as "cusine:thai" does."""
    return re.findall(r"(?<!\S)[^\W\d]+:\S+", name)


def read_hours(typed: str) -> str:
    """In OpenStreetMap's syntax, from "tue-sat 5pm to midnight, closed mondays" and the like."""
    hours = typed
    for words, plain in _HOUR_WORDS.items():
        hours = re.sub(rf"(?i)\b(?:{words})\b", plain, hours)
    if hours.lstrip()[:1].isdigit():
        hours = _TIMES_THEN_DAYS.sub(r" \2 \1", hours)
    hours = re.sub(rf"\boff ({_DAYS})(?=[,;]|$)", r"\1 off", repair(hours))
    hours = re.sub(rf"(?i)^(.*?),? ?\b(?:except|but) ({_DAYS})(.*)", r"\1\3; \2 off", hours)
    # A later rule replaces an earlier one on its days, so that "daily 11-22, sun 12-20" means what it says.
    hours = re.sub(rf"(:\d\d|off)[,.]? ?(?={_DAY})", r"\1; ", hours)
    rules = sorted(hours.split("; "), key=lambda rule: rule.endswith("off"))
    hours = "; ".join(rules)
    timed = all(re.search(r"\d:\d|24/7|off$", rule) for rule in rules) and not rules[0].endswith("off")
    if not timed or '"' in hours or split_at_midnight(hours) is None:
        raise DinecastError(
            f'I cannot read "{typed[:80]}" as opening hours. Give the whole week, on the 24-hour clock or '
            "with am and pm, such as: mon-fri 11-22, sat 5pm-1am, closed sun"
        )
    return hours


def _read(
    line: str, allowed: Collection[str], options: Mapping[str, str] | None
) -> tuple[str, dict[str, str]]:
    """A link can be longer than a line may be, and neither its colons nor a day's start a key."""
    link, rest = split_link(line)
    before_link = re.search(rf"(?i)(?<!\S)(?:{'|'.join(allowed)})\s?:", link)
    if before_link:
        raise DinecastError(f'Put the link before "{before_link[0]}".')
    name, keys = read_keys(_DAY_AND_COLON.sub(r"\1 ", rest), allowed, options, named=True)
    return link or " ".join(name.split()), keys


def _correction(keys: Mapping[str, str]) -> Correction:
    unknown = {key for key, value in keys.items() if value.lower() in _UNKNOWN}
    cuisines = address = hours = None
    if "cuisine" in keys:
        cuisines = () if "cuisine" in unknown else spell_cuisines(keys["cuisine"].split(","))
        if len(cuisines) > MAX_CUISINES or any(len(cuisine) > MAX_LABEL for cuisine in cuisines):
            raise DinecastError(f"Give up to {MAX_CUISINES} cuisines, of {MAX_LABEL} characters at most.")
    if "address" in keys:
        address = "" if "address" in unknown else _text(keys["address"], "An address")
    if "hours" in keys:
        hours = "" if "hours" in unknown else read_hours(keys["hours"])
    return Correction(
        price=read_price(keys["price"]).band if "price" in keys else None,
        diets=read_diets(keys["diet"]) if "diet" in keys else {},
        names=tuple(_text(keys[key], "A name") for key in ("name", "rename") if key in keys),
        cuisines=cuisines,
        hours=hours,
        address=address,
    )


def _text(typed: str | None, what: str) -> str:
    if not (text := tidy(typed)) or len(text) > MAX_TEXT:
        raise DinecastError(f"{what} has 1 to {MAX_TEXT} characters.")
    return text
