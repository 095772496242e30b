"""Before a visit: the review that the member would probably write, with a sentence for each thing known."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.food.dishes import dishes_of
from core.food.profile import profile_of
from core.food.taxonomy import Concept, Facet, concept
from core.places.place import Diet
from core.places.spelling import fold
from core.reviews.backend.engine import Engine
from core.reviews.generation.bank import noun_slots, pool, side, stars_in_words, table
from core.reviews.generation.draft import Draft, Step
from core.reviews.generation.evidence import Evidence, kinds_of
from core.reviews.generation.openings import begin, tells_of_a_visit
from core.reviews.generation.own_record import remark_on, similar_places
from core.reviews.generation.request import LABEL, OTHER_NOTES, Review, ReviewRequest
from core.reviews.generation.write_up import closing
from core.reviews.prompt import whole_stars

_MOST_TO_ORDER = 4
_MOST_SUBJECTS = 3  # of those that a member minds, among which the takes choose
_FEWEST_RATINGS = 5  # imported ones, for their count to be worth a sentence
_PRICES = {1: "inexpensive", 2: "mid-priced", 3: "on the expensive side", 4: "expensive"}
_FEATURE_FOR = {"patio": "outdoor seating", "music": "live music", "parking": "parking"}
_AT_TABLE = ("wine", "beer", "drinks", "atmosphere", "music")  # nobody hopes for these at a counter
_SOURCES = _TIPS, _REVIEWS, _LISTING, _OTHER_STARS, _NOTES = (
    "friends' tips",
    "imported reviews",
    "the listing",
    "{who}'s stars for a similar place",
    OTHER_NOTES,
)


def write_forecast(engine: Engine, request: ReviewRequest, known: Evidence) -> Review:
    """Write one take. Where there is more evidence than one review needs, each take draws its own."""
    to_order = tuple(dict.fromkeys((*known.tipped, *known.praised_dishes)))[:_MOST_TO_ORDER]
    draft, plan = Draft(engine, request, to_order, known.faulted[:2], known.words), _Plan(request, known)
    if request.prefix:
        specialities = kinds_of(" ".join(request.place.cuisines))
        begin(draft, request, [*to_order, *(dish for dish in known.typical if kinds_of(dish) & specialities)])
    else:
        draft.add(_step("opening", str(whole_stars(request.stars)), place=request.name or "this place"))
    # "I'd probably order" cannot follow "We went".
    for step in plan.after_a_visit() if tells_of_a_visit(request.prefix) else plan.before_a_visit():
        draft.add(step)
    return Review(f"{LABEL} {draft.text}", tuple(filter(plan.sources.__contains__, _SOURCES)), to_order)


class _Plan:
    """The steps of one take, and the sources that they draw on."""

    def __init__(self, request: ReviewRequest, known: Evidence) -> None:
        self._request, self._known, self._rng = request, known, random.Random(request.seed)
        self._stars, self._food = whole_stars(request.stars), _listed_food(request)
        self._said: set[str] = set()  # dishes, subjects and cuisines, so that none comes twice
        self.sources = {_TIPS} if known.tipped else set()  # "What to order" rests on these too
        self.sources |= {_REVIEWS} if known.praised_dishes else set()

    def after_a_visit(self) -> list[Step]:
        steps = [*self._background(), *self._listing(), *self._tips(), *self._reviewers()]
        return [*steps, closing(self._request.stars, None)]

    def before_a_visit(self) -> list[Step]:
        background, order, concern = list(self._background()), list(self._order()), list(self._concern())
        steps = [*background, *self._listing(), *self._tips(), *order, *self._reviewers(), *concern]
        if self.sources.isdisjoint((_OTHER_STARS, _NOTES)):
            steps += self._standard()
        guess = _step("closing", "guess", stars=stars_in_words(self._request.stars))
        return [*steps, guess if self.sources else replace(guess, join="unknown")]

    def _background(self) -> Iterator[Step]:
        """Yield what the listing means to this member: their diet, and how they found such food before."""
        request = self._request
        for diet in sorted(request.diets & request.place.serves)[:1]:
            yield self._from(_LISTING, _step("listing", "diet", diet=diet))
        if similar := similar_places(request):
            food, name, stars = self._rng.choice(similar)
            slots = {"cuisine": _in_words(food), "other": name, "stars": stars_in_words(stars)}
            self._said.add("cuisine")
            yield self._from(_OTHER_STARS, _step("similar", side(whole_stars(stars)), **slots))
        elif self._food and not request.diner.liked_cuisines.isdisjoint(self._food.lineage):
            self._said.add("cuisine")
            liked = _step("listing", "liked_cuisine", cuisine=_in_words(self._food))
            yield self._from(_LISTING, liked, "fair" if self._stars < 3 else "plain")

    def _listing(self) -> Iterator[Step]:
        """Yield the cuisine, if neither the name nor any other sentence tells what there is to eat."""
        if (cuisine := self._unsaid_cuisine()) and "dish" not in self._said:
            yield self._from(_LISTING, _step("listing", "cuisine", cuisine=cuisine))

    def _unsaid_cuisine(self) -> str | None:
        food, name = self._food, fold(self._request.place.name)
        is_said = not food or "cuisine" in self._said or fold(food.name).removesuffix("s") in name
        return _in_words(food) if food and not is_said else None

    def _cuisine_behind(self, dish: str) -> str | None:
        """Give the unsaid cuisine that a dish is typical of. A speciality such as pizza says itself."""
        cuisine = self._unsaid_cuisine()
        is_typical = self._food and dish in (each.name for each in dishes_of(self._food.name))
        return cuisine if is_typical and cuisine and cuisine.endswith(" food") else None

    def _tips(self) -> Iterator[Step]:
        for key, tip in zip(("first", "next"), self._known.tips, strict=False):
            step = _step("tips", key, tip=tip if tip.endswith((".", "!", "?")) else f"{tip}.")
            is_praise = key == "first" and any(dish in tip.lower() for dish in self._known.tipped)
            yield self._from(_TIPS, step, "fair" if is_praise and self._stars < 3 else "plain")

    def _order(self) -> Iterator[Step]:
        """Yield the dish with the best reason to be ordered, and one to be wary of."""
        known, quoted = self._known, " ".join(self._known.tips[:2]).lower()
        specialities = set(self._request.place.cuisines)  # "the sushi" tells nothing of a sushi bar
        options = {
            "usual_and_praised": [dish for dish in (*known.tipped, *known.praised) if dish in known.usual],
            "tipped": [dish for dish in known.tipped if dish in quoted],
            "usual": known.usual[:2],
            "praised": known.praised_dishes[:3],
            "typical": [dish for dish in known.typical if dish not in specialities][:4],
        }
        reason, dish = next(
            ((key, self._rng.choice(each)) for key, each in options.items() if each), ("", "")
        )
        if dish:
            cuisine = self._cuisine_behind(dish) if reason == "typical" else None
            who = "a friend recommends" if dish in known.tipped else "reviewers praise"
            slots = {"who": who, "cuisine": cuisine, "where": self._where(dish), **noun_slots(dish)}
            source = {"tipped": _TIPS, "praised": _REVIEWS, "typical": _LISTING}.get(reason, _NOTES)
            self._said |= {dish, "dish"}
            key = "by_cuisine" if cuisine else reason
            yield self._from(
                source, _step("order", key, **slots), "unwilling" if self._stars < 3 else "plain"
            )
        for avoided in known.avoided[:1]:
            if not (dish and (kinds_of(dish) & kinds_of(avoided) or avoided in specialities)):
                slots = {"where": self._where(avoided), **noun_slots(avoided)}
                yield self._from(_NOTES, _step("order", "avoided", **slots))

    def _reviewers(self) -> Iterator[Step]:
        """Say most of the side that the stars take, and first of what the member minds."""
        known, stars = self._known, self._stars
        praised, faulted = (
            sorted(
                (name for name in names if name not in self._said), key=lambda each: each not in known.minded
            )
            for names in (known.praised, known.faulted)
        )
        liked, count = sum(known.stars[3:]), sum(known.stars)
        if count >= _FEWEST_RATINGS and (liked >= 0.75 * count if stars > 3 else 2 * liked <= count):
            key = "all" if liked == count else "none" if not liked else "most" if stars > 3 else "few"
            yield self._from(_REVIEWS, _step("ratings", key, liked=f"{liked:,}", count=f"{count:,}"))
        most_praised, most_faulted = (2, 1) if stars > 3 else (1, 1) if stars == 3 else (0, 2)
        if praise := _and(praised[:most_praised]):
            key = "more_praise" if self._said.intersection(known.praised_dishes) else "praise"
            yield self._from(_REVIEWS, _step("reviewers", key, things=praise))
        if (complaints := _and(faulted[:most_faulted])) and (praise or stars < 5):
            step = _step("reviewers", "complain", things=complaints)
            yield self._from(_REVIEWS, step, "but" if praise else "plain")

    def _concern(self) -> Iterator[Step]:
        """Yield one thing that they mind, in their own words, with what is known of it here, or a hope."""
        known, place = self._known, self._request.place
        is_counter = profile_of(place).takes_orders_at_counter
        minded = [each for each in known.minded if not (is_counter and each in _AT_TABLE)][:_MOST_SUBJECTS]
        subjects = self._rng.sample(minded, len(minded))
        subjects.sort(key=lambda subject: subject not in (*known.praised, *known.faulted))
        for subject in subjects:
            if remark := remark_on(subject, self._request):
                reasons = _step("minds", "quoted", words=remark.words, other=remark.place or "another place")
            elif subject in known.habits:
                reasons = _step("minds", "habit", subject=subject)
            else:
                continue
            is_glad = subject in known.praised and self._stars >= 3
            key = "praised" if is_glad else "faulted" if subject in known.faulted else None
            bank = table("forecast")
            sequels = pool(bank["minds"][key] if key else bank["subjects"][subject]["hope"], subject=subject)
            self._said.add(subject)
            self.sources |= {_REVIEWS} if key else set()
            yield self._from(_NOTES, reasons)
            yield Step(sequels, "so")
            if subject == "prices" and place.price:
                yield self._from(_LISTING, _step("listing", "price", price=_PRICES[place.price]))
            elif _FEATURE_FOR.get(subject) in place.features:
                yield self._from(_LISTING, _step("listing", "feature", feature=_FEATURE_FOR[subject]))
            return

    def _standard(self) -> Iterator[Step]:
        """Yield a dish that they liked at another kind of place."""
        if dishes := self._known.elsewhere[:3]:
            dish = self._rng.choice(dishes)
            yield self._from(_NOTES, _step("order", "standard", where=self._where(dish), **noun_slots(dish)))

    def _where(self, dish: str) -> str:
        return f"at {name}" if (name := self._known.had_at.get(dish)) else "elsewhere"

    def _from(self, source: str, step: Step, join: str = "plain") -> Step:
        self.sources.add(source)
        return replace(step, join=join)


def _listed_food(request: ReviewRequest) -> Concept | None:
    """Give the listing's first cuisine or speciality, or the first that the member likes."""
    listed = [
        each for each in map(concept, request.place.cuisines) if each and each.is_food and not each.broad
    ]
    return min(listed, key=lambda each: request.diner.liked_cuisines.isdisjoint(each.lineage), default=None)


def _in_words(food: Concept) -> str:
    if food.name in list(Diet):
        return f"{food.name} food"
    is_national = food.facet is Facet.CUISINE and any(name.endswith(("an", "ern")) for name in food.lineage)
    return f"{food.name.title()} food" if is_national and "food" not in food.name else food.name


def _step(name: str, key: str, **slots: str | None) -> Step:
    return Step(pool(table("forecast")[name][key], **slots))


def _and(names: Sequence[str]) -> str | None:
    return " and ".join("the " + noun_slots(name)["noun"] for name in names) or None
