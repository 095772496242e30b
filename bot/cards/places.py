"""The facts about a place, in words."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from urllib.parse import quote, urlencode, urlsplit

from bot.cards import hours
from bot.framework.text import clip, counted, distance, dotted, escape, small_lines, unbroken
from core.food.odds import Verdict, likely_diet, likely_price
from core.places.area import distance_km
from core.places.hours import Point
from core.places.landmarks import LandmarkKind, street_of
from core.places.place import Diet, Place
from core.places.server_catalog import ServerCatalog

MAX_URL = 300  # characters in a website's address
IN_THE_CENTRE = "in the centre"

_FAR_OUT_KM = 4  # from the centre
_TWO_CUISINES = 18  # characters that leave room for the price on their line

_MAPS = "https://www.google.com/maps/search/"
_CREDITS = {
    "osm": "© OpenStreetMap contributors (ODbL)",
    "yelp": "Yelp Open Dataset",
    "overture": "Overture Maps Foundation",
    "member": "Added by members",
    "town": "Invented town: no place in it is real",
}


def name(place: Place, limit: int = 80) -> str:
    """Return a place's name, with its English one if it is in another script."""
    if place.latin_name == place.name:
        return escape(place.name, limit)
    return f"{escape(place.name, limit)} ({unbroken(escape(place.latin_name, limit))})"


def facts(catalog: ServerCatalog, place: Place, at: datetime) -> str:
    """Say what a place is, and below that where it is and its hours then. An unknown takes no room."""
    below = small_lines([*whereabouts(catalog, place), hours.at_moment(catalog, place, at)])
    return "\n".join([dotted(what(place)), *below]).strip()


def what(place: Place) -> list[str]:
    """List its cuisine or kind, any restriction, and its price."""
    kind = place.kind if place.kind and place.kind != "restaurant" else ""
    cuisines = ", ".join(shown_cuisines(place))
    known = list(filter(None, [escape(cuisines or kind, 40), place.restriction, _price(place)]))
    return [fact.capitalize() for fact in known[:1]] + known[1:]


def shown_cuisines(place: Place) -> tuple[str, ...]:
    return place.cuisines[: 2 if len(", ".join(place.cuisines[:2])) <= _TWO_CUISINES else 1]


def whereabouts(catalog: ServerCatalog, place: Place, origin: Point | None = None) -> list[str]:
    """List its station, district or street, and its distance from `origin`, which can be private.

    With no origin it is measured from the centre, if it lies far out or the map names nothing near it.
    """
    landmark = landmark_near(catalog, place, origin)
    spot = escape(landmark or street_of(place) or "", 38)
    far = None
    if origin and place.point:
        far = distance(float(distance_km(*origin, *place.point)))
        far += "" if spot else f" {_compass(origin, place.point)}"
    elif not catalog.single_area:
        far = place.city and escape(place.city, 30)
    elif not landmark or (catalog.distance_km(place) or 0) >= _FAR_OUT_KM:
        far = from_centre(catalog, place)
        far = far and ("Central" if far == IN_THE_CENTRE else f"{far} of centre")
    return list(dict.fromkeys(filter(None, [spot, far])))


def landmark_near(catalog: ServerCatalog, place: Place, origin: Point | None = None) -> str | None:
    """Name its station or district, unescaped. A station that is the `origin` goes without saying."""
    if not (landmark := place.point and catalog.surroundings.nearest(place.point)):
        return None
    called = clip(landmark.latin_name, 30)
    if landmark.kind is not LandmarkKind.STATION:
        return called
    if landmark.point == origin:
        return None
    return called if "station" in called.lower() else f"{called} station"


def known_diets(place: Place) -> str:
    """The diets that it is known or likely to suit, or known not to."""
    telling = Verdict.YES, Verdict.PROBABLY, Verdict.NO
    said = dotted(diet(place, one) for one in Diet if likely_diet(place, one) in telling)
    return said and f"Diets: {said}"


def average(place: Place) -> str | None:
    if place.average_stars is None:
        return None
    raters = f" from {counted(place.rating_count, 'rating')}" if place.rating_count else ""
    return f"Averages {place.average_stars:.1f}{raters} in “{escape(place.average_source or '', 30)}”"


def contact(place: Place) -> str:
    """Its address, website and phone. The link shows its host, so that nobody is sent somewhere unseen."""
    site = None
    if place.website and len(place.website) <= MAX_URL:
        host = (urlsplit(place.website).hostname or "").removeprefix("www.")
        # The angle brackets keep Discord from unfurling the site under a notice.
        site = f"[{escape(host, 40)}](<{quote(place.website, safe=':/?&=#%+,')}>)"
    return dotted(
        [place.address and escape(place.address), site, place.phone and unbroken(escape(place.phone, 30))]
    )


def _price(place: Place) -> str | None:
    likely = likely_price(place)
    return f"{'' if likely.known else 'probably '}{'$' * likely.price}" if likely else None


def diet(place: Place, diet: Diet) -> str | None:
    eaters = f"{diet}s"  # only vegetarians and vegans are guessed at
    return {
        Verdict.YES: f"{diet} ✓",
        Verdict.PROBABLY: f"probably fine for {eaters}",
        Verdict.UNKNOWN: f"ask about {diet} food",
        Verdict.ASK: f"ask about {diet}",
        Verdict.PROBABLY_NOT: f"probably little for {eaters}",
        Verdict.NO: f"not {diet}",
    }[likely_diet(place, diet)]


def named(place: Place) -> str:
    """For a sentence, with the address that tells a branch from the others."""
    return f"**{name(place)}**" + (f" ({escape(place.address)})" if place.address else "")


def label(catalog: ServerCatalog, place: Place) -> str:
    """Enough to tell branches apart, unescaped, for a button or a choice."""
    where = [place.address, None if catalog.single_area and place.address else place.city]
    apart = None if place.address else landmark_near(catalog, place) or from_centre(catalog, place)
    state = "closed" if place.closed else "may have closed" if place.may_have_closed else None
    return dotted([place.name[:50], *where, apart, state])


def labels(catalog: ServerCatalog, places: Sequence[Place]) -> list[str]:
    """Each fits a button, and no two are the same."""
    texts = [clip(label(catalog, place), 80) for place in places]
    for text, count in Counter(texts).items():
        if count > 1:
            twins = [at for at, other in enumerate(texts) if other == text]
            for at, detail in zip(twins, _differences([places[at] for at in twins]), strict=True):
                texts[at] = dotted([clip(text, 55), clip(detail, 22)])
    return texts


def _differences(places: Sequence[Place]) -> list[str]:
    """The first kind of fact in which they all differ."""
    kinds = (
        [place.city or "" for place in places],
        [place.cuisines[0] if place.cuisines else "" for place in places],
        [
            "" if place.latitude is None else f"{place.latitude:.4f}, {place.longitude:.4f}"
            for place in places
        ],
        [f"listing {number}" for number in range(1, len(places) + 1)],
    )
    return next(kind for kind in kinds if len({clip(fact, 22) for fact in kind}) == len(places))


def from_centre(catalog: ServerCatalog, place: Place) -> str | None:
    """Such as "1.2 km NE"."""
    km = catalog.distance_km(place)
    if km is None or catalog.centre is None or place.point is None:
        return None
    if km < 0.05:
        return IN_THE_CENTRE
    return f"{distance(km)} {_compass(catalog.centre, place.point)}"


def _compass(start: Point, end: Point) -> str:
    north, east = end[0] - start[0], end[1] - start[1]
    eighths = round(math.atan2(east * math.cos(math.radians(end[0])), north) / math.tau * 8)
    return ("N", "NE", "E", "SE", "S", "SW", "W", "NW")[eighths]


def maps_url(place: Place) -> str:
    """Link to a place's own page on Google Maps: by its full address, or else by its name near its spot."""

    def cut(text: str | None, size: int) -> str:
        return (text or "").encode()[:size].decode(errors="ignore")

    called = cut(place.name, 60)
    # A street with no number is too vague, and one with no city is looked for wherever the phone is.
    has_full_address = place.city and any(map(str.isdigit, place.address or ""))
    if has_full_address or place.latitude is None or place.longitude is None:
        query = ", ".join(filter(None, [called, cut(place.address, 55), cut(place.city, 30)]))
        return f"{_MAPS}?{urlencode({'api': 1, 'query': query})}"
    return f"{_MAPS}{quote(called, safe='')}/@{place.latitude:.5f},{place.longitude:.5f},18z"


def map_url(latitude: float, longitude: float) -> str:
    return f"https://www.openstreetmap.org/?mlat={latitude:.5f}&mlon={longitude:.5f}&zoom=18"


def credit(places: Iterable[Place]) -> str:
    """Each source of these places, with the date of its oldest data."""
    dates: dict[str, list[date]] = {}
    for place in places:
        for position, source in enumerate(place.sources):
            dates.setdefault(source, []).extend([place.as_of] if place.as_of and not position else [])

    def age(source: str) -> str:
        if source in ("member", "town"):
            return ""
        return f", data from {min(dates[source]):%b %Y}" if dates[source] else ""

    return dotted(
        _CREDITS.get(source, f"The operator's list “{escape(source)}”") + age(source) for source in dates
    )
