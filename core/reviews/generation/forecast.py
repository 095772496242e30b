"""Before a visit: the review that the member would probably write, with a sentence for each thing known."""

import random
from collections.abc import Iterator, Sequence

from core.food.taxonomy import Facet, concept
from core.reviews.backend.engine import Engine
from core.reviews.generation.bank import noun_slots, pool, stars_in_words, table
from core.reviews.generation.draft import Draft, Step
from core.reviews.generation.evidence import Evidence, kinds_of
from core.reviews.generation.openings import begin, is_in_the_past
from core.reviews.generation.request import LABEL, OTHER_NOTES, Review, ReviewRequest
from core.reviews.generation.write_up import closing
from core.reviews.prompt import whole_stars

_MOST_TO_ORDER = 4
_PRICES = {1: "inexpensive", 2: "mid-priced", 3: "on the expensive side", 4: "expensive"}
_FEATURE_FOR = {"patio": "outdoor seating", "music": "live music", "parking": "parking"}


def write_forecast(engine: Engine, request: ReviewRequest, known: Evidence) -> Review:
    place, stars = request.place, whole_stars(request.stars)
    to_order = tuple(dict.fromkeys((*known.tipped, *known.praised_dishes)))[:_MOST_TO_ORDER]
    draft = Draft(engine, request, to_order, known.faulted[:2], known.words)
    if request.prefix:
        specialities = kinds_of(" ".join(place.cuisines))
        begin(draft, request, [*to_order, *(dish for dish in known.typical if kinds_of(dish) & specialities)])
    else:
        draft.add(_step("opening", str(stars), place=request.name or "this place"))
    sources = {
        "friends' tips": known.tips or known.tipped,
        "imported reviews": known.praised or known.faulted,
    }
    if is_in_the_past(request.prefix):  # "I'd probably order" cannot follow "We went"
        steps = [*_tips(known), *_reviewers(known, stars, None), closing(request.stars, None)]
    else:
        reason, dish = _choose_dish(known, random.Random(request.seed))
        steps = [
            _listing(request),
            _elsewhere(known),
            *_tips(known),
            *_orders(known, reason, dish),
            *_reviewers(known, stars, dish),
            *_hopes(request, known),
            _step("closing", "guess", stars=stars_in_words(request.stars)),
        ]
        sources["the listing"] = known.typical or list(_listing(request).clauses)
        sources[OTHER_NOTES] = known.usual or known.elsewhere or known.avoided or known.minded
    for step in steps:
        draft.add(step)
    return Review(f"{LABEL} {draft.text}", tuple(filter(sources.get, sources)), to_order)


def _listing(request: ReviewRequest) -> Step:
    """Give the one fact of the listing that bears most on this member."""
    place, liked = request.place, request.diner.liked_cuisines
    if diets := sorted(request.diets & place.serves):
        return _step("listing", "diet", diet=diets[0])
    listed = [each for each in map(concept, place.cuisines) if each and each.is_food and not each.broad]
    if not listed:
        return Step({})
    food = min(listed, key=lambda each: liked.isdisjoint(each.lineage))
    is_national = food.facet is Facet.CUISINE and any(name.endswith(("an", "ern")) for name in food.lineage)
    words = f"{food.name.title()} food" if is_national and "food" not in food.name else food.name
    return _step("listing", "cuisine" if liked.isdisjoint(food.lineage) else "liked_cuisine", cuisine=words)


def _elsewhere(known: Evidence) -> Step:
    """Say what they have liked at other places, unless they would order one of those dishes here."""
    dishes = None if known.usual else _and(known.elsewhere[:2])
    return _step("order", "a_change" if known.typical else "elsewhere", dishes=dishes)


def _tips(known: Evidence) -> Iterator[Step]:
    for key, tip in zip(("first", "next"), known.tips, strict=False):
        yield _step("tips", key, tip=tip if tip.endswith((".", "!", "?")) else f"{tip}.")


def _choose_dish(known: Evidence, rng: random.Random) -> tuple[str, str | None]:
    """Choose what they would order. Return the key of the pool that gives the reason, and the dish."""
    quoted = " ".join(known.tips[:2]).lower()
    options = {
        "usual_and_praised": [dish for dish in (*known.tipped, *known.praised_dishes) if dish in known.usual],
        "usual": known.usual[:2],
        "tipped": [dish for dish in known.tipped if dish in quoted],
        "praised": known.praised_dishes[:2],
        "typical": known.typical[:3],
    }
    return next(((key, rng.choice(dishes)) for key, dishes in options.items() if dishes), ("", None))


def _orders(known: Evidence, reason: str, dish: str | None) -> Iterator[Step]:
    if dish:
        who = "a friend recommends" if dish in known.tipped else "reviewers praise"
        yield _step("order", reason, who=who, **noun_slots(dish))
    for avoided in known.avoided[:1]:
        if not (dish and kinds_of(dish) & kinds_of(avoided)):
            yield _step("order", "avoided", **noun_slots(avoided))


def _reviewers(known: Evidence, stars: int, ordered: str | None) -> Iterator[Step]:
    """Say most of the side that the stars take, and first of what the member minds."""
    praised, faulted = (
        sorted((name for name in names if name != ordered), key=lambda name: name not in known.minded)
        for names in (known.praised, known.faulted)
    )
    most_praised, most_faulted = (2, 1) if stars > 3 else (1, 1) if stars == 3 else (0, 2)
    yield (praise := _step("reviewers", "praise", things=_and(praised[:most_praised])))
    complaints = _step("reviewers", "complain", things=_and(faulted[:most_faulted]))
    yield Step(complaints.clauses, "but" if praise.clauses else "plain")


def _hopes(request: ReviewRequest, known: Evidence) -> Iterator[Step]:
    """Yield a hope for each thing that they mind most, and whatever the listing says of it."""
    for subject in known.minded[:2]:
        yield Step(pool(table("forecast")["subjects"][subject]["hope"]))
        if subject == "prices":
            yield _step("listing", "price", price=_PRICES.get(request.place.price or 0))
        elif _FEATURE_FOR.get(subject) in request.place.features:
            yield _step("listing", "feature", feature=_FEATURE_FOR[subject])


def _step(name: str, key: str, **slots: str | None) -> Step:
    return Step(pool(table("forecast")[name][key], **slots))


def _and(names: Sequence[str]) -> str | None:
    return " and ".join("the " + noun_slots(name)["noun"] for name in names) or None
