"""Nothing with consequences is done on a guess, and no button acts twice."""

import random

import discord
import pytest

from bot.framework.actions import _ACTIONS, Request

YELP_ID = "a" * 22
MAP_LINK = "https://www.google.com/maps/place/Blue+Heron/@55.69,12.57,17z"

# In each story a ~ marks where nonsense is tried, before the line is said without it.
STORIES = [
    ["ana: !rate ~ Golden ~ Lotus ~ 4", "ana: [Add a note] good curry", "ana: [Undo]"],
    ["ana: /rate ~ Pronto Pie, ~ Mill Road ~ 3", "ana: [Undo]"],
    ["ana: !unrate ~ Golden Lotus ~", "ana: [Undo]", "ana: !place Pho 88", "ana: [4 ★]"],
    [
        "cho: /rate Pho 88 4 | good broth",
        "cho: [Make it a tip]",
        "cho: [Change my tip] go early",
        "cho: [Undo]",
    ],
    ["cho: !tip ~ Far Orchard ~ | sit outside", "cho: !untip ~ Far Orchard ~", "cho: [Undo]"],
    ["cho: /rate Pho 88 3", "cho: [It was a new visit]", "cho: /place Pho 88", "cho: [Remove visit: 4 ★]"],
    [
        "ana: /want ~ Ember Grill ~",
        "ana: /want",
        "ana: [Share]",
        "ana: /unwant ~ Ember Grill ~",
        "ana: [Undo]",
    ],
    [f"ana: /want {MAP_LINK}", "ana: [Add Blue Heron]"],
    ["ben: !never ~ Five Guys ~", "ben: [Show]", "ben: [Undo]"],
    ["ben: /never ~ cuisine:steak ~", "ben: [Undo]", "ben: !never ~ thai ~", "ben: [Show]", "ben: [Undo]"],
    ["ben: !prefs ~ diet:vegan ~ budget:2 ~ within:3km ~ home:Mill Road ~ cuisines:thai ~", "ben: [Show]"],
    ["ben: /prefs diet:halal ~ home:Harbour Way, ~", "ben: [Keep these too]", "ben: [Yes, it may]"],
    ["ana: !friend add ~ @ben ~", "ben: [Decline]", "ana: !friend add @ben", "ben: [Accept]"],
    ["ana: [Keep private]", "ana: !friend remove ~ @ben ~", "cho: !friend circle ~", "dev: [Count me in]"],
    [f"cho: !yelp link ~ {YELP_ID} ~", "cho: !yelp unlink ~", f"ana: !yelp release ~ {YELP_ID} ~"],
    ["ana: !place add Red Door cuisine:thai ~ price:2 ~", "ana: !place remove ~ Red Door ~", "ana: [Undo]"],
    ["ben: !place fix ~ Pho 88 ~ cuisine:thai ~ price:3 ~ diet:vegan ~ hours:daily 11-22 ~", "ben: [Undo]"],
    ["ana: !place merge ~ Ember Grill ~ | ~ Iron Skillet ~", "ana: !place unmerge ~ Iron Skillet ~"],
    ["cho: !place Pho 88", "cho: [Details]", "cho: [Report closed]", "dev: [Undo]"],
    [
        "dev: /start",
        "dev: [Name places you love] Pho 88 4; Green Gate",
        "dev: [Add 1]",
        "dev: [Halal]",
        "dev: [Yes, it may]",
    ],
    ["dev: /rate Lunch Hatch 2 or 3", "dev: [No]"],
    [
        "eve: /prefs diet:vegan",
        "eve: !undo",
        "eve: !want Pho 88",
        "eve: @Dinecast take that back",
        "eve: [Yes]",
    ],
    ["eve: @Dinecast save Pho 88 and Lunch Hatch", "eve: [Yes]"],
    ["eve: /rate Pho 88 1", "eve: !mydata forget ~", "eve: [Yes]"],
]
PICK_STORIES = [
    ["ana: !pick ~ @ben friday 7pm ~", "ana: !suggest ~ Far Orchard ~", "ana: !pick move ~ saturday 8pm ~"],
    ["ana: !pick postpone ~ saturday ~ to monday ~", "ana: !pick invite ~ @cho ~", "ana: !pick remind ~"],
    ["ben: [Veto]", "ben: [Veto 1.]", "ben: [Leave]", "ben: [Undo]", "eve: [2.]", "eve: [Join and vote]"],
    [
        "dev: @Dinecast join",
        "dev: [Yes, I'm in]",
        "dev: @Dinecast I vote for 2",
        "dev: [Yes, vote]",
        "dev: !undo",
        "dev: @Dinecast take my vote off 2",
        "dev: [Yes]",
    ],
    ["dev: @Dinecast leave", "dev: [Yes, I'm out]"],
    ["ana: [Close the vote]", "ana: [Choose again]", "ana: [Yes, choose again]"],
    ["ana: !pick cancel ~", "ana: [Yes, call it off]"],
    [
        "ana: !pick ~ Pho 88 ~ next week ~",
        "ana: [Wed 10]",
        "ben: @Dinecast I can do wednesday",
        "ben: [Yes, note it]",
        "ana: !pick move ~ 8pm ~",
        "ana: !pick budget ~ €25 ~",
        "ben: /prefs budget:2",
        "ben: [My budget]",
        "ben: [Lift my budget]",
        "ana: [Start the vote]",
        "ben: [I've booked]",
        "ben: [Undo]",
        "ana: !pick cancel",
        "ana: [Yes, call it off]",
    ],
    ["ana: !pick every ~ thursday ~ lunch until may ~", "ana: !pick skip ~ next week ~", "ana: [Undo]"],
    ["ana: !pick move ~ every thursday ~ to 1pm ~", "ana: [Undo]"],
    ["ana: !pick stop ~ every thursday ~", "ana: [Undo]"],
]
ONLY_READ = {
    *("recommend", "crave", "review", "history", "top", "taste", "help", "status"),
    *("friend", "friend list", "yelp", "mydata", "mydata export"),
}
# These need a map service, a training run, a file, a written review or a past meal, and have their own tests.
COMMANDS_ELSEWHERE = {"setup", "retrain", "mydata import"}
ACTIONS_ELSEWHERE = {"setup.load_area", "reviews.share", "places.fix"}
ACTIONS_ELSEWHERE |= {
    "mydata.save",
    "uploads.save",
    "uploads.choose",
    "uploads.add_missing",
    "uploads.add_eateries",
}
# These read no words, and their buttons stand for as long as a pick's card does.
ACTIONS_ELSEWHERE |= {"picks.new_list", "picks.apply_limits", "picks.resume_repeat", "picks.join"}
ACTIONS_ELSEWHERE |= {"wants.post"}  # only cards of 0.3.0 have its button
STANDING = ("★]", "[Keep private]", "[Report closed]")


def nonsense(chance):
    words = (
        "".join(chance.choices("bfgjkqvwxz", k=chance.randint(2, 7))) for _ in range(chance.randint(1, 2))
    )
    return " ".join(words)


async def consequences(chat):
    """Every row but bookkeeping and what holds a question's buttons, and the count of notifications."""
    db = chat.sim.app.db
    tables = {name for (name,) in await db.all("SELECT name FROM sqlite_schema WHERE type = 'table'")}
    tables -= {"conversations", "drafts", "members", "memos", "sqlite_sequence"}
    rows = {(table, *row) for table in tables for row in await db.all(f"SELECT * FROM {table}")}
    bodies = [request.json for request in chat.sim.backend.http_requests if isinstance(request.json, dict)]
    pings = sum(bool((body.get("allowed_mentions") or {}).get("users")) for body in bodies)
    return rows | {("pings", pings)}


async def press_again(chat, name, custom_id):
    """A phone may still show a button that has since been edited away."""
    view = discord.ui.View().add_item(discord.ui.Button(label="Old", custom_id=custom_id))
    view.stop()
    await chat.sim.bot.get_partial_messageable(chat.sim.channel.id).send(view=view)
    return await chat(f"{name}: [Old] again")


async def play(chat, stories, chance):
    presses = []
    chat.sim.backend.subscribers.append(
        lambda event, payload: (
            event == "INTERACTION_CREATE" and payload["type"] == 3 and presses.append(payload)
        )
    )
    for name in ("ana", "ben", "cho", "dev", "eve"):
        chat.sim.person(name)
    used = []
    for line in (line for story in stories for line in story):
        name, pieces, before = line.partition(":")[0], line.split("~"), await consequences(chat)
        for at in range(1, len(pieces)):
            noisy = " ".join(f"{''.join(pieces[:at])}{nonsense(chance)}{''.join(pieces[at:])}".split())
            assert await chat.shown(noisy), noisy
            assert await consequences(chat) ^ before == set(), noisy
        presses.clear()
        await chat(" ".join("".join(pieces).split()))
        for press in presses[:1] if line.endswith("]") else ():
            used.append((line, name, next(iter(press["data"].get("values", ())), press["data"]["custom_id"])))
    before = await consequences(chat)
    for line, name, custom_id in chance.sample(used, len(used)):
        # Such a button is for anyone at any time, and does just what its label says.
        if not (custom_id.startswith("0:") and line.endswith(STANDING)):
            said = await press_again(chat, name, custom_id)
            assert await consequences(chat) ^ before == set(), (line, said)


@pytest.mark.parametrize("of_picks", [False, True])
async def test_nonsense_and_old_buttons_change_nothing_and_notify_nobody(prefix_chat, monkeypatch, of_picks):
    ran, run = set(), Request.run
    monkeypatch.setattr(Request, "run", lambda request, call: ran.add(call.name) or run(request, call))
    if of_picks:
        await prefix_chat.befriend("ana", "ben")
    await play(prefix_chat, PICK_STORIES if of_picks else STORIES, random.Random(21))
    changing = {
        name for name, action in _ACTIONS.items() if action.changes and name.startswith("picks.") == of_picks
    }
    assert changing - ran - ACTIONS_ELSEWHERE == set(), "these need a story"


async def test_every_command_has_a_story_or_only_reads(prefix_chat):
    told = [line.partition(": ")[2][1:] + " " for story in STORIES + PICK_STORIES for line in story]
    names = {command.qualified_name for command in prefix_chat.sim.bot.walk_commands()}
    untold = {name for name in names if not any(line.startswith(f"{name} ") for line in told)}
    assert untold <= ONLY_READ | COMMANDS_ELSEWHERE
