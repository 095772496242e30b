from core.places.landmarks import Landmark, LandmarkKind
from core.services import forgetting
from core.store import listings, personal
from tests.support.fake_osm import CENTRE


async def test_each_menu_saves_its_choice_at_once(prefix_chat):
    shown = await prefix_chat(
        "ana: /prefs", "ana: {Diet} Vegetarian", "ana: {Budget} Up to $$", "ana: {Cuisines} Thai, Pizza"
    )
    assert "Diet: vegetarian" in shown and "up to $$" in shown and "pizza, thai" in shown and not shown.public


async def test_typed_preferences_change_only_what_they_name_and_stay_private(chat):
    replies = await chat("ana: %prefs diet:vegan, halal budget:$", "ana: %prefs budget:none within:2km")
    assert "vegan" not in replies.public
    assert not any("vegan" in message.content for message in chat.sim.messages())
    shown = await chat.privately("ana: %prefs")
    assert "Diet: halal, vegan" in shown and "Budget: any" in shown and "up to 2 km" in shown
    assert "I do not know the diet" in await chat.shown("ana: %prefs diet:carnivore")


async def test_never_blocks_a_place_without_naming_it_in_public_until_it_is_unblocked(chat):
    assert "Iron Skillet" not in (await chat("ana: %never iron skillet")).public
    assert (await chat.privately("ana: !recommend steak")).numbered == ["Ember Grill"]
    assert len((await chat("ben: !recommend steak")).numbered) == 2
    await chat("ana: /prefs", "ana: [Blocked places]", "ana: [Unblock Iron Skillet]")
    assert len((await chat("ana: !recommend steak")).numbered) == 2


async def test_the_question_about_which_branch_to_block_is_private(chat):
    assert "Which Pronto Pie" in (await chat.shown("ana: %never Pronto Pie")).private
    assert "Blocked" in (await chat("ana: [Pronto Pie · 2]")).private


async def test_never_takes_a_cuisine_or_a_chain_and_prefs_lifts_them(chat):
    assert "thai" not in (await chat("ana: %never thai")).public
    await chat.shown("ana: %never Pronto Pie")
    assert "every Pronto Pie" in (await chat("ana: [Block every Pronto Pie]")).private
    assert (await chat.privately("ana: !recommend pizza")).numbered == ["Trattoria Vesuvio"]
    assert "Golden Lotus" not in await chat.shown("ana: !recommend thai")
    assert "2 blocks" in await chat("ana: /prefs", "ana: [Blocked places]")
    await chat("ana: [Unblock all thai places]", "ana: [Blocked places]", "ana: [Unblock every Pronto Pie]")
    assert "Golden Lotus" in (await chat("ana: !recommend thai")).numbered
    assert "Pronto Pie" in (await chat("ana: !recommend pizza")).numbered


async def test_distances_are_from_home_which_stays_private_for_one_who_shares(chat):
    await chat("ana: /prefs", "ana: [Yes, it may]")
    assert "Orchard" not in (await chat.shown("ana: %prefs home:far orchard within:1km")).public
    assert not (await chat("ana: [Yes]")).public
    assert "Home: Far Orchard" in await chat("ana: /prefs")
    assert (await chat("ana: !recommend", "ana: [Near home]")).numbered == ["Far Orchard"]
    assert 'nowhere here called "Atlantis"' in await chat.shown("ana: %prefs home:Atlantis")
    await chat("ana: %prefs home:none")
    assert "Far Orchard" not in (await chat("ana: !recommend")).public


async def test_a_home_in_another_city_does_not_count_here(prefix_chat):
    await prefix_chat("ana: /prefs home:48.85, 2.35 within:2km")
    assert len((await prefix_chat("ana: /recommend")).numbered) == 5


async def test_an_allergy_is_noted_and_takes_no_place_off_a_list(prefix_chat):
    before = (await prefix_chat("ana: /recommend")).numbered
    assert "Allergies: peanuts, **soy**" in await prefix_chat(
        "ana: /prefs", "ana: [Set allergies] peanuts,  **soy**"
    )
    assert (await prefix_chat("ana: /recommend")).numbered == before
    assert "100 characters at most" in await prefix_chat(f"ana: /prefs allergies:{'nuts ' * 30}")


async def test_a_home_and_an_allergy_are_exported_and_forgotten(prefix_chat):
    await prefix_chat("ana: /prefs allergies:lupin", "ana: [Set home] mill rd")
    app, ana = prefix_chat.sim.app, prefix_chat.sim.person("ana").id
    [held] = (await personal.everything(app.db, ana))["members"]
    assert (held["home"], held["allergies"]) == ("Mill Road", "lupin")
    await forgetting.forget(app, ana)
    assert b"lupin" not in app.settings.folder.store.read_bytes()


async def test_a_landmark_can_be_home_as_soon_as_it_is_imported(prefix_chat):
    assert "nowhere here" in await prefix_chat("ana: /prefs home:oesterby")
    district = Landmark("Østerby", *CENTRE, LandmarkKind.DISTRICT)
    await listings.commit_import(
        prefix_chat.sim.app.db, "osm", listings.Changes(landmarks=[district]), None, None
    )
    assert "Home: Østerby" in await prefix_chat("ana: /prefs home:oesterby")


async def test_denying_one_diet_keeps_the_others(prefix_chat):
    assert "Diet: vegan\n" in await prefix_chat("ana: /prefs diet:vegan, halal", "ana: /prefs diet:no halal")


async def test_a_diet_or_an_allergy_that_another_replaces_is_named(chat):
    first = await chat.shown("ana: !prefs i'm coeliac and allergic to nuts, sesame")
    assert "Diet: gluten-free" in first and "Allergies: nuts, sesame" in first and "No longer" not in first
    second = await chat.shown("ana: %prefs diet:halal allergies:shellfish, sesame")
    assert "No longer noted: gluten-free, nuts." in second.private and "nuts" not in second.public
