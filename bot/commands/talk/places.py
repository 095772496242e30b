"""Lines about one place: questions, ratings, reviews and the want-to-try list."""

from bot.cards import answers
from bot.cards.places import credit, maps_url, named
from bot.commands import place_card, reviews, stars, wants
from bot.commands.talk.turns import Turn, with_subject
from bot.framework.actions import Request, action
from bot.framework.card import ANYONE, Button, Card, Link
from core.errors import DinecastError
from core.language.meal_times import moment_asked
from core.language.sentences import note_in
from core.language.stars import MAX_WORDS, check_stars
from core.language.tagger import Intent, Tag
from core.language.times import days_named
from core.places.place import Place
from core.services.conversations import Topic

_QUESTIONS_WITH_PARTS = (Intent.ASK_HOURS, Intent.ASK_DIET)


async def about(turn: Turn) -> Card | None:
    return await with_subject(turn, place_card.show)


async def ask(turn: Turn, intent: Intent) -> Card | None:
    question = topic_of(turn, intent)
    return await with_subject(turn, lambda place: answer(place, question))


def topic_of(turn: Turn, intent: Intent) -> Topic:
    """Return what the line asks. The last question, put for another place, keeps its day or its diet."""
    if intent not in _QUESTIONS_WITH_PARTS:
        return Topic(intent)
    said = turn.sentence
    foods = (*said.foods(Tag.REFUSED), *said.foods(Tag.WANTED))
    topic = Topic(intent, said.time_words, tuple(said.diets), foods)
    is_elliptical = topic == Topic(intent) and said.tagged.intent is not intent
    return turn.use(turn.topic) if is_elliptical and turn.topic and turn.last_intent is intent else topic


@action("talk.answer", secret=True)
async def answer(request: Request, place_id: int, question: Topic) -> Card:
    place = request.context.catalog.place(place_id)
    request.effects.place = place.id
    more = Button("More about it", place_card.show(place.id), owner=ANYONE, ephemeral=True)
    text = f"{_in_words(request, place, question)}\n-# {credit([place])}".removesuffix("\n-# ")
    return Card(text, rows=[[more, Link("Maps", maps_url(place))]])


async def rate(turn: Turn) -> Card | None:
    given, positions = turn.sentence.rating()
    note = _note(turn)
    if given is None:
        return await with_subject(turn, lambda place: ask_stars(place, note), positions=positions)
    checked = check_stars(given)
    would = f"save {checked:g} ★ for {{}}{', with your words as a private note' if note else ''}"
    return await with_subject(turn, lambda place: stars.record(place, checked, note), would, positions)


@action("talk.ask_stars", secret=True)
async def ask_stars(request: Request, place_id: int, note: str | None) -> Card:
    place = request.context.catalog.place(place_id)
    request.effects.place = place.id
    buttons = stars.star_buttons(lambda given: stars.record(place.id, given, note), in_place=True)
    return Card(f"How many stars for {named(place)}? Nothing is saved yet.", rows=[buttons])


async def review(turn: Turn) -> Card | None:
    given, positions = turn.sentence.rating(plainly=True)
    checked = given and check_stars(given)
    return await with_subject(turn, lambda place: reviews.write(place, checked, None), positions=positions)


async def save(turn: Turn) -> Card | None:
    return await with_subject(turn, wants.save, "put {} on your want-to-try list")


async def unsave(turn: Turn) -> Card | None:
    return await with_subject(turn, wants.remove, "take {} off your want-to-try list")


async def said(turn: Turn) -> Card | None:
    return await with_subject(turn, place_card.show_friends)


async def tip(turn: Turn) -> Card:
    return Card("I keep no tips for friends. Tell me your stars for a place, and your friends can see those.")


def _note(turn: Turn) -> str | None:
    if (note := note_in(turn.sentence.tagged)) and len(note) > MAX_WORDS:
        raise DinecastError(f"That note has {len(note)} characters, and the most is {MAX_WORDS}.")
    return note


def _in_words(request: Request, place: Place, question: Topic) -> str:
    catalog = request.context.catalog
    match question.intent:
        case Intent.ASK_HOURS:
            now = request.now.astimezone(catalog.zone)
            moment = moment_asked(question.time_words, now)
            days = [moment.date()] if moment else days_named(question.time_words, now)
            soonest = {day.weekday(): day for day in reversed(days)}  # on a Monday, "monday" is today
            return answers.about_hours(catalog, place, now, sorted(soonest.values()), moment)
        case Intent.ASK_WHERE:
            return answers.about_location(catalog, place)
        case Intent.ASK_PRICE:
            return answers.about_price(place)
        case Intent.ASK_DIET:
            return answers.about_diets(place, question.diets, question.foods)
    return answers.about_contact(place)
