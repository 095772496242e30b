"""Eve is the admin of one server and a plain member of another. Nothing of anyone else's is hers."""

import inspect
import itertools
from dataclasses import replace
from datetime import date, timedelta

import pytest

from bot.commands.picks.starting import PendingPick
from bot.commands.talk.intents import TABLE
from bot.commands.talk.turns import Heard
from bot.framework.actions import _ACTIONS
from bot.framework.card import Button, Card
from bot.framework.layout import render
from core.diner import MealDay, Preferences, Tip
from core.filters import Filters
from core.language.blocks import Group, GroupKind
from core.language.patterns import Price
from core.language.tagger import Intent
from core.picks.organising import Plan
from core.picks.schedule import Schedule
from core.picks.state import Stage, Standing
from core.places.area import Area
from core.places.place import Correction, Details, Diet
from core.question import Question, Subject
from core.services.conversations import Search, Topic
from core.services.recommendations import Order
from core.services.same_visit import Report
from core.store import personal, picks, ratings
from tests.support import sample_places

YELP_ID = "a" * 22
# The last two are as an export has them.
SECRETS = ("quinces", "medlars", "Secret Supper", '"yelp_id": "', '\\"kosher')
SERVERS_TABLES = ("areas", "corrections", "picks", "repeats", "places")


@pytest.fixture
async def chat(prefix_chat):
    await prefix_chat.befriend("ana", "ben")
    await prefix_chat(
        *("ana: /rate Pho 88 1.5 | quinces", "ana: /prefs diet:kosher", "ana: /never Five Guys"),
        *(f"ana: /yelp link {YELP_ID}", "ana: /place add Secret Supper", "ana: /place fix Pho 88 price:3"),
        *(
            "ana: !tip Pho 88 | medlars",
            "ana: /place merge duplicate:Ember Grill into:Iron Skillet",
            "ana: /pick every sunday lunch",
            "ana: /pick @ben tonight",
            "ana: [1.]",
        ),
    )
    prefix_chat.hers = prefix_chat.sim.new_server("Eve's")
    prefix_chat.sim.person("eve", prefix_chat.hers)
    return prefix_chat


async def others_rows(chat):
    db, server = chat.sim.app.db, chat.sim.channel.guild.id
    people = [await personal.everything(db, chat.sim.person(name).id) for name in ("ana", "ben")]
    for held in people:
        del held["offers"]  # anyone may ask to be friends, or invite to a pick
        held["attendees"] = [row for row in held["attendees"] if row["standing"] != "invited"]
    owned = [await db.all(f"SELECT * FROM {table} WHERE server_id = ?", server) for table in SERVERS_TABLES]
    counters = {"revision": 0, "shown_revision": 0}  # whoever withdraws their tips has every card drawn again
    tables = [[dict(row) | counters for row in rows] for rows in owned]
    return people, tables, replace(await picks.load(db, 1), **counters)


async def steps_against_ana(chat, actions):
    """Each action, with every mix of arguments that point at what is Ana's. A new parameter needs a line."""
    db, ana, added = chat.sim.app.db, chat.sim.person("ana").id, len(sample_places.SAMPLE_PLACES) + 1
    [rating], pick = await ratings.history(db, ana), await picks.load(db, 1)
    places = [rating.place, added, pick.live[0].place, sample_places.place_id("Ember Grill")]
    values = {
        **dict.fromkeys(("place_id", "duplicate_id", "into_id"), places),
        **dict.fromkeys(("name", "line", "into"), (f"dinecast#{added}", "Secret Supp", f"<@{ana}>")),
        **dict.fromkeys(("other", "asker", "friend"), (ana,)),
        **dict.fromkeys(("note", "prefix", "before", "radius_km", "options", "when"), (None,)),
        **dict.fromkeys(("page", "rated"), (0,)),
        **dict.fromkeys(("stars", "unasked", "written_for", "price"), (2,)),
        **dict.fromkeys(("closed", "first_time", "shared", "confirmed", "may_name"), (True,)),
        **dict.fromkeys(("text", "where", "circle", "why", "typed"), ("anything",)),
        **{"pick_id": [pick.id], "stage": [Stage.VOTING], "account": [YELP_ID], "minutes": ["1"]},
        **{"rating": [rating], "chosen": [[]], "skipped": [[]], "diets": [{}], "key": ["diet"]},
        **{"diet": [Diet.VEGAN], "noted": [""], "settled": [0], "missing": [["Hers"]]},
        "group": [Group(GroupKind.CHAIN, "Pronto Pie")],
        **{"taps": [()], "sources": [()], "to_order": [()], "quoted": [()]},
        **{"place_ids": [places], "numbers": [[1, 2, 3, 4]]},
        **{"title": ["Eat"], "shown": [places], "lines": [["Secret Supp"]], "gone": [["nuts"]]},
        **{"choosing": [False], "area": [Area("Anywhere", 0, 0, 5)]},
        **{"closes": [2**31], "sheet": [b"place,stars\nSecret Supp,4\n"]},
        **{"removed": [[replace(rating, note=None)]], "dropped": [()]},
        **{"details": [Details(name="Hers")], "said": [Correction(names=("Hers",))], "position": [0]},
        **{"encoded": ["ratings.forecast:[-1]"], "hidden": [True], "upload": [1], "guesses": [True]},
        **{"repeat_id": [1], "time": ["8pm"], "given": [True], "standing": [Standing.GOING]},
        **{"meal_at": [pick.meal_at + timedelta(hours=1)], "people": [(ana,)], "skips": [True]},
        **{"schedule": [Schedule((0,), 720)], "days": [(date(2027, 3, 7),)]},
        **{"day": [0], "marks": [[0]], "times": [(pick.meal_at,)], "full": [True], "lifted": [True]},
        "plan": [Plan(Filters(), (added, rating.place))],
        "draft": [PendingPick("", "", places=(added, rating.place))],
        **{"top_mark": [None], "from_menu": [False], "choice_id": [1], "own": [Preferences()]},
        **{"search": [Search(Order.TASTE, Filters())], "places": [places], "craving": [False]},
        **{"heard": [Heard("Secret Supp")], "intent": list(TABLE), "words": ["Secret Supp"]},
        **{"question": [Topic(Intent.ASK_PRICE)], "alone": [True], "restored": [places]},
    }
    by_type = {
        Question: [Question(subject=subject, people=who) for subject in Subject for who in ((), (ana,))],
        Report: [Report(replace(rating, note=None, stars=3), replace(rating, note=None), corrects=True)],
        Tip | None: [None, Tip(ana, rating.place, "hers", rating.rated_at)],
        MealDay | None: [None],
        Price: [Price(most=1)],
    }
    for action in actions:
        _, *parameters = inspect.signature(action.function).parameters.values()
        values["duplicate"] = values["name"] if action.name == "places.find_duplicate" else places
        for arguments in itertools.product(
            *(by_type.get(p.annotation) or values[p.name] for p in parameters)
        ):
            yield action(*arguments)


async def press_as_eve(chat, step, channel):
    """The bot offers her no such button, so the test posts one."""
    card = await render(chat.sim.app, Card(rows=[[Button("Try", step)]]), chat.sim.person("eve", channel).id)
    await chat.sim.bot.get_partial_messageable(channel.id).send(**card)
    return await chat("eve: [Try] Secret Supp", channel=channel)


async def test_from_her_own_server_no_action_reads_or_changes_what_is_not_hers(chat):
    before, said = await others_rows(chat), ""
    async for step in steps_against_ana(chat, _ACTIONS.values()):
        said += (reply := await press_as_eve(chat, step, chat.hers))
        assert not [secret for secret in SECRETS if secret in reply], step
    assert await others_rows(chat) == before
    assert "Saved" in said and "That pick is gone" in said and "not one of this server's" in said
    assert not [line for line in said.splitlines() if "@ana" in line and "★" in line]


async def test_as_a_member_she_cannot_steer_a_pick_or_do_what_admins_do(chat):
    open_to_all = ("start", "go_on", "create", "set_up_repeat", "join", "join_and_approve")
    open_to_all += ("suggest", "suggest_here", "suggest_for", "ask_suggestion", "count_in", "cast_votes")
    closed = [name for name in _ACTIONS if name.startswith("picks.") and name[6:] not in open_to_all]
    closed += [
        "places.set_up",
        "setup.load_area",
        "places.set_removed",
        "places.merge",
        "places.unmerge",
        "hosting.start_job",
        "friends.release",
    ]
    before, said = await others_rows(chat), ""
    chat.news()
    async for step in steps_against_ana(chat, map(_ACTIONS.get, [*closed, "portraits.show_match"])):
        said += await press_as_eve(chat, step, chat.sim.channel)
    assert await others_rows(chat) == before
    assert "Press Join first" in said and "for admins" in said and "accepted friend" in said


async def test_she_cannot_press_a_button_that_is_someone_elses_nor_borrow_its_draft(chat):
    await chat("ana: !rate Golden Lotus 5 | quinces", "ana: !history")
    assert "someone else's" in await chat("eve: [Undo]")
    assert "someone else's" in await chat("eve: [Show]")
    [(draft,)] = await chat.sim.app.db.all("SELECT max(id) FROM drafts")
    message = await render(chat.sim.app, Card(rows=[[Button("Try", _ACTIONS["finding.dismiss"]())]]), 0)
    message["view"].children[0].custom_id = f"0:0:#{draft}"
    await chat.sim.bot.get_partial_messageable(chat.sim.channel.id).send(**message)
    assert "expired" in await chat("eve: [Try]")
    assert (await chat.stars("ana"))["Golden Lotus"] == 5


async def test_autocomplete_offers_a_servers_own_places_only_there(chat):
    async def offered(channel):
        return str(await chat.sim.person("eve", channel).autocomplete(channel, "rate", "place", "Secret"))

    assert "Secret Supper" in await offered(chat.sim.channel)
    assert "Secret Supper" not in await offered(chat.hers)
