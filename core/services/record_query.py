"""Count, rank and list the part of the record that one question is about."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from math import inf
from typing import TypeVar

from core.food.profile import profile_of
from core.places.place import Place
from core.question import Company, Period, Question, Sort, Subject
from core.ratings.biases import USUAL_STARS
from core.services import tips, wants
from core.services.app import ServerContext
from core.services.record_answers import Answer, PlaceRecord, Total
from core.services.record_places import Fit
from core.store import record
from core.store.record import Meal, Scope, Tally

K = TypeVar("K")

DAMPING = 1.5  # ratings: one friend's five stars should not outrank four friends' four and a half
PAGE = dict.fromkeys(Subject, 12) | {Subject.PLACES: 5, Subject.WANTS: 5, Subject.VISITS: 6, Subject.TIPS: 6}
_MOST_GUESSES, MOST_NAMED = 5, 3

_TALLIED = {
    Sort.BEST: ("ratings", "stars"),
    Sort.WORST: ("ratings", "stars"),
    Sort.DISPUTED: ("ratings", "lowest", "highest"),
    Sort.SHARED: ("others",),
    Sort.LATEST: ("last",),
    Sort.EARLIEST: ("first",),
}


class Query:
    """`circle` is all that the reader may see, and `hidden` are those in it who do not share."""

    def __init__(
        self,
        context: ServerContext,
        question: Question,
        circle: Scope,
        hidden: list[int],
        fitting: Fit | None,
    ) -> None:
        self._context, self._question, self._circle = context, question, circle
        self._reader, self._size = circle.reader, PAGE[question.subject]
        group = [who for who in circle.visible if question.with_asker or who != self._reader]
        absent = question.not_been if not question.not_been_in else None
        self._people = [who for who in question.people or group if who not in (absent or ())]
        is_outing = question.company is Company.OUTINGS
        self._scope = replace(
            circle,
            people=self._people,
            between=self._between(question.period),
            stars=question.stars,
            company=question.company,
            came=[*question.with_whom, *(self._people if is_outing and question.everyone else ())],
            missed=(absent or ()) if is_outing else (),
        )
        lists_hidden = question.subject is Subject.WANTS or question.wanted_by is not None
        self._unshared = [
            who
            for who in hidden
            if who in (*self._people, *(absent or ())) and (context.for_channel or lists_hidden)
            if who != self._reader or question.wanted_by is not None  # or they would have met Show
        ]
        self._fit = fitting

    async def answer(self, page: int) -> Answer:
        question = self._question
        blank = Answer(
            question=question,
            people=self._people,
            unshared=self._unshared,
            fully_seen=[who for who in self._circle.visible if who not in self._circle.unshared],
            left_out=self._fit.left_out if self._fit else (),
            page_size=self._size,
        )
        shown = slice(first := question.skip + page * self._size, first + self._size)
        if question.places:
            return await self._of_named_places(blank, shown)
        of_subject = {
            Subject.PLACES: self._places,
            Subject.VISITS: self._visits,
            Subject.TIPS: self._tips,
            Subject.WANTS: self._wants,
        }
        return await of_subject.get(question.subject, self._totals)(blank, shown)

    async def on_record(self, places: Collection[int]) -> list[int]:
        """Keep the places that any of the people has been to or wants to try."""
        been = await self._by_place(replace(self._scope, places=self._entries_of(places)), ())
        wanted = await self._wanting(self._people)
        return [place for place in places if place in been or place in wanted]

    async def _of_named_places(self, blank: Answer, shown: slice) -> Answer:
        """Give all that the people's record holds on them. Of a chain, the branches that it has count."""
        assert self._fit
        entries = await self._entries(sorted(self._fit.listed), self._scope)
        known = [entry for entry in entries if entry.meals or entry.others or entry.tips or entry.wanted_by]
        known.sort(key=lambda entry: -len(entry.meals))
        names = {entry.place.name for entry in known}
        others = {entry.place.name: entry for entry in entries if entry.place.name not in names}
        meals = sorted((meal for entry in known for meal in entry.meals), key=_newest_first)
        entries = [*known, *others.values()][:MOST_NAMED]
        return replace(blank, count=len(meals), place_count=len(known), entries=entries, meals=meals[shown])

    async def _places(self, blank: Answer, shown: slice) -> Answer:
        question, sort = self._question, self._question.sort
        scope = replace(self._scope, places=self._entries_of(self._possible))
        of_ratings, of_meals = replace(scope, only_latest=True), replace(scope, stars=None)
        by_ratings = sort.is_by_stars or sort is Sort.SHARED
        tallies = await self._by_place(of_ratings if by_ratings else of_meals, _TALLIED.get(sort, ()))
        if question.times if by_ratings else question.stars:
            kept = await self._by_place(of_meals if by_ratings else of_ratings, ())
            tallies = {place: tally for place, tally in tallies.items() if place in kept}
        if sort is Sort.DISPUTED:
            tallies = {place: one for place, one in tallies.items() if one.highest > one.lowest}
        ranked = self._guesses_last(_ranked(tallies, sort, DAMPING))
        entries = await self._entries(ranked[shown], of_meals)
        return replace(blank, count=len(ranked), place_count=self._count_known(ranked), entries=entries)

    async def _visits(self, blank: Answer, shown: slice) -> Answer:
        scope, tallies = await self._known_meals()
        newest = self._question.sort is not Sort.EARLIEST
        meals = await record.meals(self._context.db, scope, newest=newest, limit=shown.stop)
        return replace(
            blank,
            count=sum(tally.meals for tally in tallies.values()),
            place_count=len(tallies),
            meals=[self._with_merge(meal) for meal in meals[shown]],
            guesses=await self._uncounted(tallies),
        )

    async def _totals(self, blank: Answer, shown: slice) -> Answer:
        fields, tallies = ["ratings", "stars"], dict[int | str, Tally]()
        by_places = self._question.sort is Sort.SHARED
        if self._question.subject is Subject.PEOPLE:
            scope, by_place = await self._known_meals() if self._fit else (await self._all_meals(), {})
            tallies = _added(
                await record.tally(self._context.db, scope, "member_id", [*fields, *["others"] * by_places])
            )
            tallies = {who: tallies.get(who, Tally()) for who in self._people} if tallies else {}
        else:
            scope, by_place = await self._known_meals(fields)
            tried = await self._visited_by_absent() if self._question.not_been is not None else set()
            food = {place: profile_of(self._context.any_place(place)).food for place in {*by_place, *tried}}
            known = {food[place][0] for place in tried if food[place]}
            tallies = _added(
                (food[place][0].name, one._replace(others=str(place)))
                for place, one in by_place.items()
                if food[place] and food[place][0] not in known
            )
        ranked = _ranked(tallies, self._question.sort, damping=0)
        totals = [
            Total(key, tallies[key].meals, _distinct(tallies[key]), _mean(tallies[key]))
            for key in ranked[shown]
        ]
        guesses = await self._uncounted(by_place)
        return replace(blank, count=len(ranked), place_count=len(by_place), totals=totals, guesses=guesses)

    async def _tips(self, blank: Answer, shown: slice) -> Answer:
        fitting = self._fit.known if self._fit else None
        seen = await tips.seen_by(self._context, [self._reader], private=self._circle.private, places=fitting)
        places = await self._allowed(seen)
        since, until = self._scope.between or (None, None)
        said = {text for its in self._fit.mentioned.values() for text in its} if self._fit else set()
        found = [
            tip
            for place in places
            for tip in seen[place]
            if tip.member in self._people
            and (not (since and until) or since <= tip.written_at < until)
            and (not self._fit or place in self._fit.listed or (place, tip.words, tip.member) in said)
        ]
        found.sort(key=lambda tip: tip.written_at, reverse=self._question.sort is not Sort.EARLIEST)
        return replace(blank, count=len(found), place_count=len({t.place for t in found}), tips=found[shown])

    async def _wants(self, blank: Answer, shown: slice) -> Answer:
        wanting, possible = await self._wanting(self._people), self._possible
        least = len(self._people) if self._question.everyone else 1
        heads = self._question.heads or (least, None)
        wanted = [place for place, who in wanting.items() if _is_within(len(who), heads)]
        places = await self._allowed(place for place in wanted if possible is None or place in possible)
        if self._question.sort is Sort.EARLIEST:
            ranked = self._guesses_last(places[::-1])
        else:
            ranked = self._guesses_last(sorted(places, key=lambda place: -len(wanting[place])))
        entries = await self._entries(ranked[shown], self._circle)
        return replace(blank, count=len(ranked), place_count=self._count_known(ranked), entries=entries)

    async def _known_meals(self, fields: Collection[str] = ()) -> tuple[Scope, dict[int, Tally]]:
        """Narrow the scope to the meals that surely count. Where only a note fits, only its meal does."""
        scope = self._scope
        if self._fit:
            said = (mention for its in self._fit.mentioned.values() for mention in its)
            notes = {mention.words for mention in said if mention.writer is None}
            scope = replace(scope, places=self._entries_of(self._fit.listed), or_noted=notes)
        found = await record.tally(self._context.db, scope, "place_id", fields)
        tallies = await self._kept(found)
        if len(tallies) < len({place for place, _ in found}):
            listed = [place for place in tallies if not self._fit or place in self._fit.listed]
            scope = replace(scope, places=self._entries_of(listed))
        return scope, tallies

    async def _all_meals(self) -> Scope:
        """Narrow the scope to the places that count, without reading every visit."""
        places = set(map(self._context.catalog.redirect, await record.eaten_at(self._context.db)))
        kept = await self._allowed(places)
        return (
            self._scope if len(kept) == len(places) else replace(self._scope, places=self._entries_of(kept))
        )

    async def _by_place(self, scope: Scope, fields: Collection[str]) -> dict[int, Tally]:
        needs_all = self._question.everyone and scope.company is not Company.OUTINGS
        heads = self._question.heads or ((len(self._people), None) if needs_all else None)
        times = None if scope.only_latest else self._question.times
        found = await record.tally(self._context.db, scope, "place_id", [*fields, *["others"] * bool(heads)])
        return {
            place: tally
            for place, tally in (await self._kept(found)).items()
            if (not times or _is_within(tally.meals, times))
            and (not heads or _is_within(_distinct(tally), heads))
        }

    async def _kept(self, found: Iterable[tuple[int, Tally]]) -> dict[int, Tally]:
        redirect = self._context.catalog.redirect
        tallies = _added((redirect(place), tally) for place, tally in found)
        return {place: tallies[place] for place in await self._allowed(tallies)}

    async def _allowed(self, places: Iterable[int]) -> list[int]:
        """Keep the places of this server that are on the right lists, and to which the absent have not been.

        A member's own history has their visits elsewhere too, in private.
        """
        question, here = self._question, self._context.catalog.places
        is_own = self._circle.private and self._people == [self._reader]
        kept = [place for place in places if place in here or (is_own and question.subject is Subject.VISITS)]
        if question.wanted_by is not None:
            wanted = await self._wanting(question.wanted_by or self._circle.visible)
            kept = [place for place in kept if place in wanted]
        if question.not_wanted_by:
            wanted = await self._wanting(question.not_wanted_by)
            kept = [place for place in kept if place not in wanted]
        if question.not_been is not None and not self._scope.missed:
            visited = await self._visited_by_absent()
            kept = [place for place in kept if place not in visited]
        return kept

    async def _visited_by_absent(self) -> set[int]:
        question = self._question
        exempt = () if question.subject is Subject.WANTS else question.people
        absent = question.not_been or [who for who in self._circle.visible if who not in exempt]
        scope = replace(self._circle, people=absent, between=self._between(question.not_been_in))
        been = await record.tally(self._context.db, scope, "place_id")
        return {self._context.catalog.redirect(place) for place, _ in been}

    async def _uncounted(self, counted: Collection[int]) -> list[Place]:
        """Give the places that may fit too, and to which the people have been."""
        if not self._fit or not (doubtful := (self._possible or set()) - self._fit.listed - set(counted)):
            return []
        scope = replace(self._scope, places=self._entries_of(doubtful))
        tallies = await self._kept(await record.tally(self._context.db, scope, "place_id"))
        return list(map(self._context.any_place, _ranked(tallies, Sort.MOST, 0)[:_MOST_GUESSES]))

    async def _entries(self, places: Sequence[int], scope: Scope) -> list[PlaceRecord]:
        context, found = self._context, self._fit or Fit(set(places))
        whose = scope.visible if self._question.places else scope.people
        meals = await record.meals(context.db, replace(scope, people=whose, places=self._entries_of(places)))
        meals = list(map(self._with_merge, meals))
        seen = await tips.seen_by(context, [self._reader], private=scope.private, places=places)
        is_asked = self._question.places or self._question.subject is Subject.WANTS
        wanting = await self._wanting(whose) if is_asked else {}
        entries = []
        for place in places:
            its = [meal for meal in meals if meal.place == place]
            stars: dict[int, float | None] = {}
            for meal in sorted(its, key=lambda meal: meal.at, reverse=True):
                came = (who for who in meal.stars if who in whose)
                stars |= {who: stars.get(who) or meal.stars[who] for who in came}
            entries.append(
                PlaceRecord(
                    context.any_place(place),
                    [meal for meal in its if not meal.stars.keys().isdisjoint(scope.people)],
                    {who: given for who, given in stars.items() if who in scope.people},
                    {who: given for who, given in stars.items() if who not in scope.people},
                    wanting.get(place, ()),
                    [tip for tip in seen.get(place, ()) if tip.member in whose],
                    None if place in found.listed else next(iter(found.mentioned.get(place, ())), None),
                    place in found.likely,
                )
            )
        return entries

    async def _wanting(self, people: Collection[int]) -> dict[int, list[int]]:
        """Return who wants to try each place, newest first. Friends' lists are as the server sees them."""
        context, own = self._context, self._reader
        in_full = [own] if own in people and context.own_private else []
        others = [who for who in people if who not in in_full]
        lists = await wants.of(context, in_full)
        lists |= await wants.of(context, others, public=True) if others and context.server else {}
        wanting: dict[int, list[int]] = {}
        for who, places in lists.items():
            for place in places:
                wanting.setdefault(place, []).append(who)
        return wanting

    @property
    def _possible(self) -> set[int] | None:
        return self._fit.known | self._fit.likely if self._fit else None

    def _guesses_last(self, ranked: list[int]) -> list[int]:
        return sorted(ranked, key=lambda place: bool(self._fit and place in self._fit.likely))

    def _count_known(self, places: Collection[int]) -> int:
        return len(set(places) - self._fit.likely if self._fit else places)

    def _entries_of(self, places: Collection[int] | None) -> list[int] | None:
        return None if places is None else self._context.entries_of(set(places))

    def _with_merge(self, meal: Meal) -> Meal:
        place, note = self._context.catalog.redirect(meal.place), meal.note if self._circle.private else None
        return meal if (place, note) == (meal.place, meal.note) else replace(meal, place=place, note=note)

    def _between(self, period: Period) -> tuple[datetime, datetime] | None:
        if not period:
            return None
        days = period.first or date(1900, 1, 1), (period.last or date(9000, 1, 1)) + timedelta(1)
        since, until = (datetime.combine(day, time.min, self._context.catalog.zone or UTC) for day in days)
        return since, until


def _added(tallies: Iterable[tuple[K, Tally]]) -> dict[K, Tally]:
    total: dict[K, Tally] = {}
    for key, tally in tallies:
        total[key] = total[key].plus(tally) if key in total else tally
    return total


def _ranked(tallies: Mapping[K, Tally], sort: Sort, damping: float) -> list[K]:
    def above_usual(tally: Tally) -> float:
        return (
            (tally.stars - USUAL_STARS * tally.ratings) / (tally.ratings + damping) if tally.ratings else -inf
        )

    if sort in (Sort.WORST, Sort.DISPUTED):
        tallies = {key: tally for key, tally in tallies.items() if tally.ratings}
    key, descending = {
        Sort.BEST: (above_usual, True),
        Sort.WORST: (_mean, False),
        Sort.DISPUTED: (lambda tally: tally.highest - tally.lowest, True),
        Sort.MOST: (lambda tally: tally.meals, True),
        Sort.FEWEST: (lambda tally: tally.meals, False),
        Sort.SHARED: (_distinct, True),
        Sort.LATEST: (lambda tally: tally.last, True),
        Sort.EARLIEST: (lambda tally: tally.first, False),
    }[sort]
    return sorted(tallies, key=lambda each: key(tallies[each]), reverse=descending)


def _is_within(count: int, bounds: tuple[int, int | None]) -> bool:
    return bounds[0] <= count <= (bounds[1] or count)


def _mean(tally: Tally) -> float | None:
    return tally.stars / tally.ratings if tally.ratings else None


def _distinct(tally: Tally) -> int:
    return len(set(tally.others.split(",")) - {""})


def _newest_first(meal: Meal) -> tuple[bool, float]:
    return not meal.dated, -meal.at.timestamp()
