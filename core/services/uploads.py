"""A member's upload of old ratings and saved places: read and matched once, and then saved step by step."""

import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time

from pydantic import TypeAdapter, ValidationError

from core.diner import Rating
from core.errors import DinecastError
from core.importers import takeout
from core.language.stars import MAX_NAME, MAX_WORDS
from core.matching.names import is_other_venue, says_food
from core.matching.same_place import SAME_DOOR_KM, km_apart
from core.places.confidence import Evidence
from core.places.fields import tidy
from core.places.place import Place
from core.places.server_catalog import referred_to
from core.places.spelling import spell
from core.runtime.background import in_background, paced
from core.services import own_ratings, place_edits, wants
from core.services.app import ServerContext
from core.services.place_matching import Found, Outcome, PlaceMatcher
from core.spreadsheets.member_ratings import read_own_ratings
from core.spreadsheets.own_history import OwnHistory, OwnPlace, Unread
from core.spreadsheets.reader import NoHeaderError
from core.store import button_state, ratings

LARGEST_BYTES = 25 << 20  # Takeout's zip holds photos too


@dataclass(frozen=True)
class Row:
    entry: OwnPlace
    outcome: Outcome
    places: tuple[int, ...] = ()
    """Likeliest first."""

    @property
    def is_eatery(self) -> bool:
        """Whether one button adds it. Any other place can be picked from a menu."""
        return says_food(self.entry.name) or (self.entry.serves_food and not is_other_venue(self.entry.name))


@dataclass(frozen=True)
class Upload:
    rows: Sequence[Row]
    """Guesses come before branches, and eateries before other missing places."""
    left_out: Sequence[Unread]
    warning: str | None

    def of(self, *outcomes: Outcome) -> list[Row]:
        return [row for row in self.rows if row.outcome in outcomes]


@dataclass(frozen=True)
class Saved:
    ratings: int
    wants: int


_LINE: TypeAdapter[Row | Unread | str] = TypeAdapter(Row | Unread | str)


async def receive(context: ServerContext, member: int, data: bytes, top_mark: int | None = None) -> int:
    """Read and match a file, and keep its rows as a draft, whose number this gives back."""
    rated = {rating.place: rating for rating in await ratings.history(context.db, member)}

    def prepare() -> bytes:
        upload = _match(context, _read(data, top_mark), rated)
        lines: list[Row | Unread | str] = [*upload.rows, *upload.left_out, upload.warning or ""]
        return b"\n".join(_LINE.dump_json(line, exclude_defaults=True) for line in paced(lines))

    # Decoded last, since one emoji makes the whole string take four bytes a character.
    text = (await in_background(prepare)).decode()
    return await button_state.keep(context.db, member, text, context.app.now())


async def kept(context: ServerContext, member: int, draft: int) -> Upload:
    data = (await button_state.read(context.db, draft, member) or "").encode()

    def parse() -> Upload:
        lines = [_LINE.validate_json(line) for line in paced(data.split(b"\n"))]
        return Upload(
            [line for line in lines if isinstance(line, Row)],
            [line for line in lines if isinstance(line, Unread)],
            next((line for line in lines if line and isinstance(line, str)), None),
        )

    try:
        return await in_background(parse)
    except ValidationError:
        raise DinecastError("That upload has expired. Send the file again.") from None


async def save(context: ServerContext, member: int, chosen: Sequence[tuple[OwnPlace, int]]) -> Saved:
    """Each entry, as the place with that id. Stars are private, unless the same ones were public."""
    rated = {rating.place: rating for rating in await ratings.history(context.db, member)}
    fresh = [(entry, place) for entry, place in chosen if not _superseded(context, entry, rated.get(place))]
    given = []
    for entry, place in fresh:
        if entry.stars:
            old = rated.get(place)
            public_in = old.public_in if old and old.stars == entry.stars else None
            given.append(Rating(place, entry.stars, _when(context, entry), entry.note, public_in))
    wanted = [place for entry, place in fresh if not entry.stars]
    await own_ratings.rate_all(context, member, given)
    await wants.add_all(context, member, wanted)
    return Saved(len(given), len(wanted))


async def ratings_at_stake(context: ServerContext, member: int, draft: int) -> dict[int, float]:
    """Give the member's ratings that saving this upload could replace."""
    rated, upload = (await context.diner(member)).ratings, await kept(context, member, draft)
    targets = (row.places[0] for row in upload.of(Outcome.SURE, Outcome.GUESS))
    return {place: rated[place] for place in targets if place in rated}


async def add_and_save(context: ServerContext, member: int, entries: Sequence[OwnPlace]) -> Saved:
    ids = await place_edits.add(context, member, list(map(place_edits.details_of, entries)))
    return await save(context, member, list(zip(entries, ids, strict=True)))


def _read(data: bytes, top_mark: int | None) -> OwnHistory:
    if takeout.is_zip(data):
        return _with_short_notes(takeout.read_zip(data))
    if takeout.is_json(data):
        return _with_short_notes(takeout.read_file(data))
    if data.startswith(b"\x1f\x8b"):
        raise DinecastError("That is a .tgz or .gz file. Unpack it, or export from Takeout as a .zip.")
    try:
        found = read_own_ratings(data, top_mark)
    except NoHeaderError:
        if not takeout.has_links(data):
            raise
        return takeout.read_file(data)
    if takeout.is_saved_list(data) and not any(row.stars or row.address for row in found.rows):
        return takeout.read_file(data)
    if not (found.rows or found.skipped):
        raise DinecastError("The file has a header, but no rows.")
    return found


def _with_short_notes(found: OwnHistory) -> OwnHistory:
    """A published review is often longer than a note, and Google still has all of it."""
    long = {row for row in found.rows if len(row.note or "") > MAX_WORDS}
    rows = (replace(r, note=f"{(r.note or '')[: MAX_WORDS - 1]}…") if r in long else r for r in found.rows)
    warning = f"Reviews cut to a note's {MAX_WORDS} characters: {len(long):,}." if long else None
    return OwnHistory(tuple(rows), found.skipped, warning)


def _match(context: ServerContext, found: OwnHistory, rated: Mapping[int, Rating]) -> Upload:
    entries, left_out = [], list(found.skipped)
    for entry in paced(found.rows):
        if reason := _too_long(entry):
            left_out.append(Unread(entry.where, reason))
        else:
            entries.append(entry)
    names = list({entry.name for entry in entries})
    searches = paced(context.catalog.names.find_all(names))
    matcher = PlaceMatcher(context.catalog, entries, dict(zip(names, searches, strict=True)))
    by_place: dict[Hashable, list[Row]] = defaultdict(list)
    for entry in paced(entries):
        own = _exported(context, entry, rated)
        doubts = [] if entry.serves_food else [Evidence.MAY_NOT_SERVE_FOOD]
        match = Found(Outcome.SURE, [own]) if own else matcher.find(entry, *doubts)
        row = Row(entry, match.outcome, tuple(place.id for place in match.places[:25]))
        if row.outcome is Outcome.SURE and _superseded(context, entry, rated.get(row.places[0])):
            left_out.append(Unread(entry.where, f"you have rated {entry.name[:40]} here since"))
        elif row.outcome is Outcome.MISSING and not entry.name:
            left_out.append(Unread(entry.where, "a pin with no name, where my map has no place"))
        elif row.outcome is Outcome.OUTSIDE:  # kept only as far as the report names it
            by_place[entry.where].append(
                Row(OwnPlace(name=entry.name, where=entry.where, stars=entry.stars), row.outcome)
            )
        else:
            by_place[_identity(row)].append(row)

    def merit(row: Row) -> tuple[bool, bool, datetime]:
        return row.entry.stars is not None, row.entry.date is not None, _when(context, row.entry, now)

    rows, now = [], context.app.now()
    for same in paced(by_place.values()):
        *others, best = sorted(same, key=merit)
        rows.append(best)
        left_out += [Unread(row.entry.where, f"the same place as {best.entry.where}") for row in others]
    rows = _one_guess_a_place(rows)
    order = {id(row): (row.outcome.value, not row.is_eatery) for row in paced(rows)}
    return Upload(sorted(rows, key=lambda row: order[id(row)]), left_out, found.warning)


def _too_long(entry: OwnPlace) -> str | None:
    """Say which text of a row is too long. One character can stand for 18, so names are measured expanded."""
    if len(entry.note or "") > MAX_WORDS:
        return f"its note is over {MAX_WORDS} characters"
    for field, text in (("name", entry.name), ("address", entry.address), ("city", entry.city)):
        if len(unicodedata.normalize("NFKC", text or "")) > MAX_NAME:
            return f"its {field} is over {MAX_NAME} characters"
    return None


def _identity(row: Row) -> Hashable:
    """Rows that share it are of one place. A chain's name alone may stand for another branch each time."""
    entry = row.entry
    if row.outcome is Outcome.SURE:
        return row.places[0]
    if row.outcome is Outcome.BRANCHES and not entry.point:
        return entry.where
    return spell(entry.name), entry.point or (entry.address, entry.city, entry.near)


def _one_guess_a_place(rows: Sequence[Row]) -> list[Row]:
    """So that saving every guess overwrites nothing else in the file. Such a row is only asked about."""
    taken, kept_rows = {row.places[0] for row in rows if row.outcome is Outcome.SURE}, []
    for row in rows:
        clashes = row.outcome is Outcome.GUESS and row.places[0] in taken
        taken.update(row.places[:1] if row.outcome is Outcome.GUESS else ())
        kept_rows.append(replace(row, outcome=Outcome.BRANCHES) if clashes else row)
    return kept_rows


def _exported(context: ServerContext, entry: OwnPlace, rated: Mapping[int, Rating]) -> Place | None:
    """A reference counts only with the same name and spot: another host numbers its places otherwise."""
    if (place_id := referred_to(entry.reference or "") or 0) not in context.loaded.catalog:
        return None
    place = context.any_place(place_id)
    # What another server added is that server's business, unless they have rated it themselves.
    if place.server_id not in (None, context.server) and place.id not in rated:
        return None
    if tidy(place.name) != entry.name or tidy(place.address) != entry.address:
        return None
    moved = entry.point and place.point and km_apart(entry.point, place.point) > SAME_DOOR_KM
    return None if moved else place


def _superseded(context: ServerContext, entry: OwnPlace, held: Rating | None) -> bool:
    """By a rating given here: it ends a wish to try the place, and outranks one that is or may be older."""
    if held is None or entry.stars is None or entry.date_unread:
        return held is not None
    zone = context.catalog.zone
    return _when(context, entry).astimezone(zone).date() < held.rated_at.astimezone(zone).date()


def _when(context: ServerContext, entry: OwnPlace, now: datetime | None = None) -> datetime:
    now, clock = now or context.app.now(), entry.time or time(12)
    if entry.date is None:
        return now
    return min(datetime.combine(entry.date, clock, clock.tzinfo or context.catalog.zone), now).astimezone(UTC)
