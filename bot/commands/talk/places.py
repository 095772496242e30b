"""Lines about one place: questions, ratings, reviews and the want-to-try list."""

from dataclasses import replace
from datetime import date, datetime, timedelta

from bot.cards import answers
from bot.cards.places import credit, maps_url, named
from bot.cards.visits import on_day
from bot.commands import place_card, record, reviews, stars, tips, wants
from bot.commands.talk.turns import Turn, several_meant, with_subject
from bot.framework.actions import Request, action, no_state
from bot.framework.card import ANYONE, Button, Card, Link, in_rows
from bot.framework.confirming import Proposal, act_or_ask
from core.diner import MealDay
from core.errors import DinecastError
from core.language.meal_days import day_and_note
from core.language.meal_times import amended_time, moment_asked, unread_times
from core.language.positions import find_times
from core.language.sentences import marked_note
from core.language.stars import MAX_WORDS, check_stars
from core.language.tagger import Intent, Tag
from core.language.times import days_named
from core.language.tips import asks_to_withdraw, check_tip
from core.places.place import Place
from core.ranking.weights import PAGE
from core.services import wants as want_lists
from core.services.conversations import Topic

_QUESTIONS_WITH_PARTS = (Intent.ASK_HOURS, Intent.ASK_DIET)


async def about(turn: Turn) -> Card | None:
    if turn.asked.features:
        question = Topic(Intent.ABOUT, parts=turn.asked.features)
        return await with_subject(turn, lambda place: answer(place, question))
    return await with_subject(turn, place_card.show)


async def ask(turn: Turn, intent: Intent) -> Card | None:
    question = topic_of(turn, intent)
    if several := await several_meant(turn):
        return await turn.request.run(answer_for_each(several[:PAGE], question))
    return await with_subject(turn, lambda place: answer(place, question))


def topic_of(turn: Turn, intent: Intent) -> Topic:
    """Return what the line asks. The last question, put for another place, keeps its day or its diet."""
    if intent not in _QUESTIONS_WITH_PARTS:
        return Topic(intent)
    said = turn.sentence
    foods = [food for food in said.foods(Tag.REFUSED) + said.foods(Tag.WANTED) if food not in said.described]
    implied = [diet for diet in turn.asked.diets if diet not in said.diets]  # by "without meat"
    when = said.time_words or " ".join(unread_times(" ".join(said.marked(Tag.TIME))))
    topic = Topic(intent, when, (*said.diets, *implied), () if implied else tuple(foods))
    if not (
        turn.topic and turn.last_intent is intent and (said.carries_on or said.tagged.intent is not intent)
    ):
        return topic
    before = turn.use(turn.topic)
    if topic == Topic(intent):
        return replace(before, name="")
    return replace(topic, time_words=amended_time(before.time_words, topic.time_words))


@action("talk.answer", secret=True)
async def answer(request: Request, place_id: int, question: Topic) -> Card:
    place = request.context.catalog.place(place_id)
    request.effects.place = place.id
    more = Button("More about it", place_card.show(place.id), owner=ANYONE, ephemeral=True)
    text = f"{_in_words(request, place, question)}\n-# {credit([place])}".removesuffix("\n-# ")
    return Card(text, rows=[[more, Link("Maps", maps_url(place))]])


@action("talk.answer_for_each", secret=True)
async def answer_for_each(request: Request, shown: list[int], question: Topic) -> Card:
    places = list(map(request.context.catalog.place, shown))
    lines = [line for place in places for line in _in_words(request, place, question).splitlines()]
    text = "\n".join([*(line for line in lines if not line.startswith("-#")), f"-# {credit(places)}"])
    buttons = [Button(p.name, place_card.show(p.id), owner=ANYONE, ephemeral=True) for p in places]
    return Card(text.removesuffix("\n-# "), rows=in_rows(buttons))


async def rate(turn: Turn) -> Card | None:
    given, positions = turn.rating()
    now = turn.request.now.astimezone(turn.request.context.catalog.zone)
    day, note = day_and_note(turn.sentence, now.date())
    if note and len(note) > MAX_WORDS:
        raise DinecastError(f"That note has {len(note)} characters, and the most is {MAX_WORDS}.")
    if given is None:
        return await with_subject(turn, lambda place: ask_stars(place, note, day), positions=positions)
    checked = check_stars(given)
    with_note = ", with your words as a private note" if note else ""
    would = f"save {checked:g} ★ for {{}}{on_day(day, now)}{with_note}"
    return await with_subject(turn, lambda place: stars.record(place, checked, note, day), would, positions)


@action("talk.ask_stars", secret=True)
async def ask_stars(request: Request, place_id: int, note: str | None, day: MealDay | None = None) -> Card:
    place = request.context.catalog.place(place_id)
    request.effects.place = place.id
    buttons = stars.star_buttons(lambda given: stars.record(place.id, given, note, day), in_place=True)
    return Card(f"How many stars for {named(place)}? Nothing is saved yet.", rows=[buttons])


async def review(turn: Turn) -> Card | None:
    given, positions = turn.sentence.rating(plainly=True)
    checked = given and check_stars(given)
    return await with_subject(turn, lambda place: reviews.write(place, checked, None), positions=positions)


async def save(turn: Turn) -> Card | None:
    return await _change_want_list(turn, "put {} on your want-to-try list", given=True)


async def unsave(turn: Turn) -> Card | None:
    return await _change_want_list(turn, "take {} off your want-to-try list", given=False)


async def _change_want_list(turn: Turn, would: str, given: bool) -> Card | None:
    if not (several := await several_meant(turn)):
        return await with_subject(turn, wants.save if given else wants.remove, would)
    names = " and ".join(named(turn.request.context.catalog.place(place)) for place in several)
    return await act_or_ask(turn.request, Proposal(set_wanted(several, given), would.format(names)))


@action("talk.set_wanted", secret=True, changes=no_state)
async def set_wanted(request: Request, places: list[int], given: bool) -> Card:
    """Save or unsave several places. The reply names none, since an undo would show which were there."""
    context, member = request.context, request.member
    before = (await want_lists.of(context, [member]))[member]
    changed = [place for place in map(context.catalog.place, places) if (place.id in before) != given]
    if given:
        await want_lists.add_all(context, member, places, public=not request.private)
    else:
        for place in changed:
            await want_lists.remove(context, member, place)
    request.effects.undo = set_wanted([place.id for place in changed], not given)
    mine = Button("My list", record.show_wants(0), ephemeral=True)
    return Card(f"They are {'on' if given else 'off'} your want-to-try list.", rows=[[mine]])


async def tip(turn: Turn) -> Card | None:
    if asks_to_withdraw(turn.heard.text):
        return await with_subject(turn, tips.withdraw, tips.WOULD_WITHDRAW)
    if not (marked := marked_note(turn.sentence.tagged)):
        return await with_subject(turn, tips.show)
    words = check_tip(marked)
    return await with_subject(turn, lambda place: tips.give(place, words), tips.would(words))


def _days_and_moment(words: str, now: datetime) -> tuple[list[date], datetime | None]:
    """Return what a question on hours asks about. Words that cannot be read, as "weekdays", get a week."""
    phrases = [words[span.start : span.end] for span in find_times(words)]
    if words and not phrases:
        return [now.date() + timedelta(days) for days in range(7)], None
    try:
        moment = moment_asked(words, now)
        days = [moment.date()] if moment else days_named(words, now)
    except DinecastError:  # "friday or saturday"
        moment, days = None, [day for phrase in phrases for day in days_named(phrase, now)] or [now.date()]
    soonest = {day.weekday(): day for day in reversed(days)}  # on a Monday, "monday" is today
    return sorted(soonest.values()), moment


def _in_words(request: Request, place: Place, question: Topic) -> str:
    catalog = request.context.catalog
    match question.intent:
        case Intent.ASK_HOURS:
            now = request.now.astimezone(catalog.zone)
            return answers.about_hours(catalog, place, now, *_days_and_moment(question.time_words, now))
        case Intent.ABOUT:
            return answers.about_features(place, question.parts)
        case Intent.ASK_WHERE:
            return answers.about_location(catalog, place)
        case Intent.ASK_PRICE:
            return answers.about_price(place)
        case Intent.ASK_DIET:
            return answers.about_diets(place, question.diets, question.foods)
    return answers.about_contact(place)
