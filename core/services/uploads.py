"""A member's upload of old ratings and saved places: read and matched once, and then saved step by step."""

import asyncio
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta

from pydantic import TypeAdapter, ValidationError

from core.diner import Rating
from core.errors import DinecastError
from core.language.stars import MAX_NAME, MAX_WORDS
from core.matching.names import is_other_venue, says_food
from core.matching.same_place import SAME_DOOR_KM, km_apart
from core.places.confidence import Evidence
from core.places.fields import tidy
from core.places.place import Place
from core.places.server_catalog import referred_to
from core.places.spelling import spell
from core.runtime.background import in_background, paced
from core.services import own_ratings, place_edits, tips, wants
from core.services.app import ServerContext
from core.services.place_matching import Found, Outcome, PlaceMatcher
from core.services.upload_formats import read_list, read_upload
from core.spreadsheets.own_history import OwnHistory, OwnPlace, Unread
from core.store import button_state, ratings

LARGEST_BYTES = 25 << 20  # Takeout's zip holds photos too


@dataclass(frozen=True)
class Row:
    entry: OwnPlace
    outcome: Outcome
    places: tuple[int, ...] = ()
    """Likeliest first."""
    visits: int = 0
    """How many visits saving it would add or correct."""
    changes_rating: bool = False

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

    @property
    def sure(self) -> "Saved":
        """What saving its matched rows would save."""
        rows = self.of(Outcome.SURE)
        wanted = sum(not (row.entry.stars or row.entry.tip) for row in rows)
        return Saved(sum(row.visits for row in rows), wanted, sum(bool(row.entry.tip) for row in rows))

    def of(self, *outcomes: Outcome) -> list[Row]:
        return [row for row in self.rows if row.outcome in outcomes]


@dataclass(frozen=True)
class Saved:
    ratings: int
    wants: int
    tips: int = 0


_LINE: TypeAdapter[Row | Unread | str] = TypeAdapter(Row | Unread | str)


async def is_list(context: ServerContext, typed: str) -> bool:
    """Say whether a text holds more than one place's name, address and link."""
    found = await asyncio.to_thread(read_list, context.catalog, typed.encode(errors="replace"))
    return len(found.rows) + len(found.skipped) > 1


async def receive(
    context: ServerContext, member: int, data: bytes, top_mark: int | None = None, *, public: bool = False
) -> int:
    """Read and match a file, and keep its rows as a draft, whose number this gives back.

    A `public` one was pasted in the server's channel.
    """
    rated = {rating.place: rating for rating in await ratings.history(context.db, member)}

    def match() -> Upload:
        found = read_upload(context.catalog, data, top_mark)
        rows = tuple(replace(row, public=True) for row in found.rows) if public else found.rows
        return _match(context, replace(found, rows=rows), rated)

    upload = await _without_held(context, member, await in_background(match), rated)

    def prepare() -> bytes:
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
    """Save each entry as the place with that id. Stars are private, and what is held stays as it is."""
    rated = {rating.place: rating for rating in await ratings.history(context.db, member)}
    fresh = [(entry, place) for entry, place in chosen if not _superseded(entry, place in rated)]
    given = [visit for entry, place in fresh for visit in _visits(context, entry, place)]
    wanted = [place for entry, place in fresh if not (entry.stars or entry.tip)]
    saved = await own_ratings.rate_all(context, member, given)
    await wants.add_all(context, member, wanted, public=any(entry.public for entry, _ in chosen))
    restored = await tips.restore(context, member, {place: entry.tip for entry, place in fresh if entry.tip})
    return Saved(saved, len(wanted), restored)


async def ratings_at_stake(context: ServerContext, member: int, draft: int) -> dict[int, float]:
    """Give the member's ratings that saving this upload could replace."""
    rated, upload = (await context.diner(member)).ratings, await kept(context, member, draft)
    targets = (row.places[0] for row in upload.of(Outcome.SURE, Outcome.GUESS))
    return {place: rated[place] for place in targets if place in rated}


async def add_and_save(context: ServerContext, member: int, entries: Sequence[OwnPlace]) -> Saved:
    ids = await place_edits.add(context, member, list(map(place_edits.details_of, entries)))
    return await save(context, member, list(zip(entries, ids, strict=True)))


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
        if row.outcome is Outcome.SURE and _superseded(entry, row.places[0] in rated):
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
        visits = {_said(row.entry): row.entry for row in others if _is_visit(row.entry)}
        visits.pop(_said(best.entry), None)
        tip = next((row.entry.tip for row in same if row.entry.tip), None)
        entry = replace(best.entry, other_visits=tuple(visits.values()), tip=tip)
        rows.append(replace(best, entry=entry, visits=len(visits) + bool(entry.stars)))
        repeated = [row.entry for row in others if visits.get(_said(row.entry)) is not row.entry]
        left_out += [Unread(other.where, f"the same place as {entry.where}") for other in repeated]
    rows = _one_guess_a_place(rows)
    order = {id(row): (row.outcome.value, not row.is_eatery) for row in paced(rows)}
    return Upload(sorted(rows, key=lambda row: order[id(row)]), left_out, found.warning)


def _too_long(entry: OwnPlace) -> str | None:
    """Say which text of a row is too long. One character can stand for 18, so names are measured expanded."""
    if max(len(entry.note or ""), len(entry.tip or "")) > MAX_WORDS:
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


def _is_visit(entry: OwnPlace) -> bool:
    """Bare stars, with no day and no note, only repeat a place that a later row rates."""
    return bool(entry.stars and (entry.date or entry.note or entry.reference))


def _said(entry: OwnPlace) -> Hashable:
    """Rows of one place that share it are of one visit."""
    return entry.date, entry.time, entry.stars, entry.note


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


def _superseded(entry: OwnPlace, is_rated: bool) -> bool:
    """A rating given here ends a wish to try the place, and outranks one whose date cannot be read."""
    return is_rated and (entry.date_unread or not (entry.stars or entry.tip))


def _visits(context: ServerContext, entry: OwnPlace, place: int) -> list[Rating]:
    """Return an entry's visits in order. Those with no date come before those that have one."""
    rows = [row for row in (*entry.other_visits, entry) if row.stars]
    times = [_when(context, row) for row in rows if row.date]
    undated = min(times) - timedelta(seconds=1) if times else context.app.now()
    return [
        Rating(place, row.stars, _when(context, row) if row.date else undated, row.note, dated=bool(row.date))
        for row in rows
        if row.stars
    ]


async def _without_held(
    context: ServerContext, member: int, upload: Upload, rated: Mapping[int, Rating]
) -> Upload:
    """Note on each matched row what saving it would do, and leave out those that would do nothing."""
    matched = upload.of(Outcome.SURE, Outcome.GUESS)
    given = [visit for row in matched for visit in _visits(context, row.entry, row.places[0])]
    new: dict[int, list[Rating]] = defaultdict(list)
    for _, visit in await own_ratings.changes_from(context, member, given):
        new[context.catalog.redirect(visit.place)].append(visit)
    tipped = await tips.tipped(context, member)
    rows, left_out = [], list(upload.left_out)
    for row in upload.rows:
        if row.outcome in (Outcome.SURE, Outcome.GUESS) and (row.entry.stars or row.entry.tip):
            place, held = context.catalog.redirect(row.places[0]), rated.get(row.places[0])
            latest = max(reversed(new[place]), key=lambda visit: visit.rated_at, default=None)
            changes = held and latest and latest.rated_at >= held.rated_at and latest.stars != held.stars
            entry = replace(row.entry, tip=None) if place in tipped else row.entry
            if not (latest or entry.tip):
                left_out.append(Unread(entry.where, f"I have {entry.name[:40]} already"))
                continue
            row = replace(row, entry=entry, visits=len(new[place]), changes_rating=bool(changes))
        rows.append(row)
    return replace(upload, rows=rows, left_out=left_out)


def _when(context: ServerContext, entry: OwnPlace, now: datetime | None = None) -> datetime:
    now, clock = now or context.app.now(), entry.time or time(12)
    if entry.date is None:
        return now
    return min(datetime.combine(entry.date, clock, clock.tzinfo or context.catalog.zone), now).astimezone(UTC)
