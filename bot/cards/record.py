"""The answer to a question on the record."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from itertools import repeat, starmap

from bot.cards import lists, places, questions
from bot.cards.visits import tip_line
from bot.framework.card import Button, Entry, Panel, panel
from bot.framework.text import counted, dotted, escape, listed, mention, mentions, starred
from core.language.stars import MAX_WORDS
from core.question import Company, Question, Sort, Subject
from core.services.app import ServerContext
from core.services.mentions import Mention
from core.services.record_answers import Answer, Meal, PlaceRecord, Total
from core.services.record_places import has_words

_MOST_PEOPLE, _MOST_TIPS = 8, 4  # on one line; on one place
_NOTES_ROOM = 1500  # characters for a page's notes, which leaves room for the rest of a message


def mention_line(found: Mention, limit: int = 100) -> str:
    """Quote a tip under its writer's name, or a note, which only its writer may read."""
    who = f"💡 {mention(found.writer)}" if found.writer else "Your note"
    return f"{who}: {escape(found.words, limit)}"


class Wording:
    """Words one page of an answer. Every figure stands under a line that says how the question was read."""

    def __init__(
        self, context: ServerContext, answer: Answer, asker: int, page: int, *, hides_notes: bool
    ) -> None:
        """`hides_notes` says that the asker has notes which the answer could use, and is for a channel."""
        self._hides_notes = hides_notes
        self._context, self._answer, self._question, self._asker = context, answer, answer.question, asker
        self._now: datetime = context.app.now().astimezone(context.catalog.zone)
        self._first = answer.question.skip + page * answer.page_size + 1

    @property
    def numbered(self) -> dict[int, int]:
        """The place of each numbered line. An answer on named places has none."""
        answer = self._answer
        shown = [entry.place.id for entry in answer.entries]
        shown += [meal.place for meal in answer.meals] + [tip.place for tip in answer.tips]
        return {} if self._question.places else dict(enumerate(shown, self._first))

    def panel(self, open_button: Callable[[int, int], Button], next_step: str | None) -> Panel:
        answer, context = self._answer, self._context
        head: list[str | None] = [f"-# {questions.reading(context.catalog, answer, self._now.date())}"]
        head += [questions.left_out(answer), self._closest(), self._in_notes(), self._instead()]
        if self._question.places:
            shown = [entry.place for entry in answer.entries]
            title = listed(dict.fromkeys(places.name(place, 40) for place in shown), len(shown))
            texts = [*map(self._named_place, answer.entries), "\n".join(map(self._meal, answer.meals))]
            entries = [Entry(text) for text in texts if text]
        else:
            shown, title = list(map(context.any_place, self.numbered.values())), self._title()
            head += [self._lead(), next_step]
            buttons = starmap(open_button, self.numbered.items()) if answer.entries else repeat(None)
            entries = list(map(Entry, self._lines(), buttons))
        guesses = listed([places.name(place, 30) for place in answer.guesses], 5)
        small = [
            f"Not counted, as I only guess that they fit: {guesses}" if guesses else None,
            f"This counts only what {mentions(answer.unshared, 5)} posted in this server."
            if answer.unshared
            else None,
        ]
        entries += [Entry("\n".join(f"-# {line}" for line in small if line))] if any(small) else []
        return panel(title, *head, entries=entries, footer=places.credit(shown))

    def _title(self) -> str:
        question = self._question
        if question.subject is Subject.PLACES:
            titles = {Sort.BEST: "Best rated", Sort.WORST: "Lowest rated"}
            return titles.get(question.sort, "Places") if question.not_been is None else "Places"
        if question.subject is Subject.VISITS and question.company is Company.OUTINGS:
            return "Outings"
        return {Subject.WANTS: "Want to try", Subject.PEOPLE: "Who ate out"}.get(
            question.subject, question.subject.capitalize()
        )

    def _closest(self) -> str | None:
        if not (found := self._answer.closest):
            return None
        place = places.name(self._context.any_place(found.place), 40)
        return f"Closest in meaning, as a guess: **{place}**\n-# {mention_line(found)}"

    def _in_notes(self) -> str | None:
        """Point to the notes where the answer may lie in them. Whether it does is private."""
        answer, question = self._answer, self._question
        is_unanswered = has_words(question) and (answer.left_out or not answer.count)
        is_asked = question.notes and answer.people == [self._asker] and answer.count
        if self._hides_notes and (is_unanswered or is_asked):
            return "Your notes are private. Press **My notes** to look there too."
        return None

    def _instead(self) -> str | None:
        if not (asked := self._answer.instead_of):
            return None
        if asked.subject is not self._question.subject:
            return f"**No {asked.subject.removesuffix('s')} fits that.** These places come nearest."
        if asked.company is not self._question.company:
            return "**No outing fits that.** These meals were not outings."
        for_all = " for all of you" if asked.everyone else ""
        return f"**Nothing fits that{for_all}.** These come nearest."

    def _lead(self) -> str | None:
        answer, subject = self._answer, self._question.subject
        at_places = counted(answer.place_count, "place")
        if not answer.count:
            return f"**{self._nothing()}**"
        if subject in (Subject.PLACES, Subject.WANTS):
            guesses = answer.count - answer.place_count
            known = at_places if answer.place_count else "No place is known to fit"
            return f"**{known}**" + (f", and {guesses:,} that I only guess at" if guesses else "")
        if subject is Subject.VISITS:
            kind = "outing" if self._question.company is Company.OUTINGS else "visit"
            return f"**{counted(answer.count, kind)}** to {at_places}"
        return f"**{counted(answer.count, 'tip')}** on {at_places}" if subject is Subject.TIPS else None

    def _nothing(self) -> str:
        question = self._question
        if question == Question(subject=Subject.WANTS, sort=question.sort, people=question.people):
            is_own = question.people == (self._asker,)
            return "Your list is empty." if is_own else "No place is saved that I can show."
        if self._hides_notes and has_words(question):
            return "Apart from your notes, the record has nothing for that."
        return "The record has nothing for that."

    def _lines(self) -> list[str]:
        answer, context = self._answer, self._context
        if answer.entries:
            items = list(map(self._item, answer.entries))
            return lists.entries(context.catalog, items, first=self._first, at=self._now)
        if answer.totals:
            return ["\n".join(map(self._total, answer.totals))]
        below = [*map(self._meal, answer.meals), *map(tip_line, answer.tips)]
        return [
            f"**{number}. {places.name(context.any_place(place), 40)}**\n{line}"
            for (number, place), line in zip(self.numbered.items(), below, strict=True)
        ]

    def _item(self, entry: PlaceRecord) -> lists.Item:
        people, mark = self._answer.people, ""
        if self._question.subject is Subject.WANTS:
            is_shared = list(entry.wanted_by) != people or len(people) > 1
            facts = [
                f"On the list of {mentions(entry.wanted_by, _MOST_PEOPLE)}" if is_shared else None,
                f"Been: {self._stars(entry.stars)}" if entry.stars else None,
            ]
        else:
            mark = starred(_figure(entry.mean)) if entry.mean else ""
            facts = [self._stars(entry.stars) if len(people) > 1 else None, self._count(entry.meals)]
        tip = next((tip_line(tip, 100) for tip in entry.tips), None)
        facts.append(mention_line(entry.mention) if entry.mention else tip)
        guess = "**Only a guess:** its listing does not say so" if entry.is_guess else None
        return lists.Item(entry.place, mark=mark, why="\n-# ".join(filter(None, [guess, *facts])))

    def _named_place(self, entry: PlaceRecord) -> str:
        question, people, entries = self._question, self._answer.people, self._answer.entries
        absent = [who for who in people if who not in entry.stars]
        visits = [(who, sum(who in meal.stars for meal in entry.meals)) for who in entry.stars]
        regulars = [f"{mention(who)} {count}" for who, count in sorted(visits, key=lambda pair: -pair[1])]
        is_mean = sum(map(bool, entry.stars.values())) > 1
        mean = f"{starred(_figure(entry.mean))} on average: " if entry.mean and is_mean else "Latest stars: "
        is_of_friends = people != [self._asker] and (question.notes or question.subject is Subject.TIPS)
        by_whom = f" by {questions.names(question.people, 'or')}" if question.people else ""
        by_whom += " in that time" * bool(question.period)
        tips = sorted(entry.tips, key=lambda tip: tip.member not in people)[: _MOST_TIPS // len(entries)]
        has_tip = any(tip.member in people for tip in tips)
        more = len(entry.tips) - len(tips)
        said = [*map(tip_line, tips), f"-# and {counted(more, 'more tip')}" if more else None]
        lines = [
            places.named(entry.place) if len(entries) > 1 else None,
            *(said if question.subject is Subject.TIPS and tips else ()),
            self._count(entry.meals, in_full=True) if entry.meals else f"**No visit{by_whom} on record.**",
            mean + self._stars(entry.stars) if entry.meals[people == [self._asker] :] else None,
            f"Visits each: {listed(regulars, _MOST_PEOPLE)}" if visits[1:] and entry.meals[1:] else None,
            f"No visit by {mentions(absent, _MOST_PEOPLE)}" if absent and entry.meals else None,
            f"Others who have been: {self._stars(entry.others)}" if entry.others else None,
            f"On the list of {mentions(entry.wanted_by, _MOST_PEOPLE)}" if entry.wanted_by else None,
            self._not_wanted(entry),
            *(() if question.subject is Subject.TIPS else said),
            f"No tip{by_whom if question.people and not question.period else ''} on it."
            if is_of_friends and not has_tip
            else None,
            "-# A friend's notes are private to them."
            if question.notes and question.people and is_of_friends
            else None,
            self._no_note(entry),
        ]
        return "\n".join(filter(None, lines))

    def _no_note(self, entry: PlaceRecord) -> str | None:
        is_asked = (
            self._question.notes and self._answer.people == [self._asker] and not self._context.for_channel
        )
        return (
            "You wrote no note."
            if is_asked and entry.meals and not any(m.note for m in entry.meals)
            else None
        )

    def _not_wanted(self, entry: PlaceRecord) -> str | None:
        absent = [who for who in self._answer.people if who not in entry.wanted_by]
        is_asked = self._question.subject is Subject.WANTS and absent
        return f"Not on the list of {mentions(absent, _MOST_PEOPLE)}" if is_asked else None

    def _count(self, meals: Sequence[Meal], *, in_full: bool = False) -> str:
        """Count some meals, and date the last. An outing is one meal however many came."""
        outings, dated = [meal for meal in meals if meal.is_outing], [meal for meal in meals if meal.dated]
        count = counted(len(meals), "outing" if len(outings) == len(meals) else "visit")
        facts = [f"**{count}**" if in_full else count]
        if 0 < len(outings) < len(meals):
            facts[0] += f" ({counted(len(outings), 'outing')})"
        if dated[1:] and self._question.sort is Sort.EARLIEST:
            facts.append(f"first {self._day(dated[-1])}")
        if dated:
            facts.append("last " * bool(meals[1:]) + self._day(dated[0]))
        if in_full and outings and outings[0] is not dated[0]:
            facts.append(f"last outing {self._day(outings[0])}")
        return dotted(facts)

    def _meal(self, meal: Meal) -> str:
        is_own = self._answer.people == [self._asker] and not meal.is_outing
        stars = starred(f"{meal.stars[self._asker]:g}") if is_own else self._stars(meal.stars)
        is_marked = meal.is_outing and self._question.company is Company.ANY
        line = dotted([self._day(meal) if meal.dated else "No date", "outing" * is_marked, stars])
        if self._question.places and len(self._answer.entries) > 1:
            line = dotted([places.name(self._context.any_place(meal.place), 30), line])
        room = 2 * MAX_WORDS if self._question.places else _NOTES_ROOM // self._answer.page_size
        return f"{line}\n> {escape(meal.note, room)}" if meal.note else line

    def _total(self, total: Total) -> str:
        who = mention(total.of) if isinstance(total.of, int) else f"**{escape(total.of.capitalize(), 40)}**"
        kind = "outing" if self._question.company is Company.OUTINGS else "visit"
        mean = f"{starred(f'{total.mean:.2f}')} on average" if total.mean else None
        at_places = f" to {counted(total.places, 'place')}" if total.places else ""
        return dotted([f"{who}: {counted(total.meals, kind)}{at_places}", mean])

    def _stars(self, stars: Mapping[int, float | None]) -> str:
        """Group people by their stars, the highest first. A large group's are cut short."""
        groups = sorted(set(stars.values()), key=lambda given: -(given or 0))
        most = max(_MOST_PEOPLE // len(groups), 1) if len(stars) > _MOST_PEOPLE else _MOST_PEOPLE
        people = {given: mentions([who for who in stars if stars[who] == given], most) for given in groups}
        may_be_hidden = any(not stars[who] and who not in self._answer.fully_seen for who in stars)
        none = "(no stars shown)" if may_be_hidden else "(no stars)"
        return dotted(f"{who} {given:g}\xa0★" if given else f"{who} {none}" for given, who in people.items())

    def _day(self, meal: Meal) -> str:
        return questions.day(meal.at.astimezone(self._now.tzinfo).date(), self._now.date())


def _figure(stars: float) -> str:
    return f"{stars + 1e-9:.1f}".removesuffix(".0")
