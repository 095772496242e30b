import pytest

from core.places.place import Restriction
from tests.support import sample_places
from tests.support.chat import open_chat


async def test_a_list_has_five_open_unrated_places_and_more_behind_a_button(chat):
    first = await chat("ana: !rate Pho 88 5", "ana: %recommend")
    second = await chat("ana: [More]")
    third = await chat("ana: [More]")
    names = first.numbered + second.numbered + third.numbered
    assert len(first.numbered) == 5 and "6. " in second and "[More]" not in third
    assert len(names) == 14 and "Pho 88" not in names and "Old Anchor" not in names
    assert (await chat("ana: [Back]")).numbered == second.numbered


async def test_filters_narrow_the_list_and_say_nothing_of_unknowns(chat):
    replies = await chat("ana: !rate Golden Lotus 1", "ana: %recommend cuisine:Thai price:$$")
    assert sorted(replies.numbered) == ["Bangkok Corner", "Siam Garden"] and "unknown" not in replies


async def test_distance_and_opening_hours_filter(chat):
    assert (await chat("ana: %recommend cuisine:sandwiches open:tomorrow 12:00")).numbered == ["Lunch Hatch"]
    assert "No place fits" in await chat("ana: %recommend cuisine:sandwiches open:now")
    assert "No place fits" in await chat("ana: %recommend cuisine:salad within:2km")
    assert "Far Orchard" in await chat("ana: %recommend cuisine:salad within:3mi")


async def test_a_list_honours_own_limits_and_a_price_asked_for_overrules_the_budget(chat):
    await chat("ana: /prefs diet:vegetarian budget:2", "ana: /never Golden Lotus")
    replies = await chat.privately("ana: %recommend cuisine:thai")
    assert sorted(replies.numbered) == ["Bangkok Corner", "Siam Garden"]
    assert "up to" not in replies
    assert not {"Five Guys", "Serendipity 3"} & set((await chat.privately("ana: %recommend")).numbered)
    assert "Lemongrass House" in await chat.privately("ana: %recommend thai $$$")


async def test_three_ratings_turn_a_list_towards_a_taste(prefix_chat):
    await prefix_chat(
        "ana: !rate Golden Lotus 5", "ana: !rate Lemongrass House 5", "ana: !rate Ember Grill 1"
    )
    await prefix_chat(
        "ben: !rate Golden Lotus 1", "ben: !rate Lemongrass House 2", "ben: !rate Ember Grill 5"
    )
    ana, ben = await prefix_chat("ana: !recommend"), await prefix_chat("ben: !recommend")
    assert ana.numbered[0] in ("Bangkok Corner", "Siam Garden") and ", your 5 ★" in ana
    assert ben.numbered[0] == "Iron Skillet" and "Iron Skillet" not in ana.numbered


async def test_a_bad_filter_is_explained(chat):
    assert "Left out: “martian”" in await chat("ana: %recommend cuisine:martian")
    assert "A price is 1 to 4" in await chat("ana: %recommend price:9")
    assert "as a time" in await chat("ana: %recommend open:whenever")


async def test_hidden_gems_are_a_list_of_their_own(chat):
    assert "Hidden gems" in await chat("ana: %recommend by:gems")


async def test_a_list_by_text_follows_notes_and_says_when_there_are_none(chat):
    assert "no text to go on" in await chat("ana: %recommend by:text")
    replies = await chat.shown(
        "ana: /rate Golden Lotus 5 | the thai curry was wonderful", "ana: %recommend by:text"
    )
    assert replies.numbered[0] in ("Bangkok Corner", "Siam Garden", "Lemongrass House")
    assert "no text to go on" in await chat("ben: %recommend by:text")


async def test_a_craving_falls_back_on_cuisines_and_keeps_to_limits(chat):
    assert set((await chat("ana: %crave a good steak")).numbered[:2]) == {"Iron Skillet", "Ember Grill"}
    assert "Iron Skillet" not in (await chat("ana: %crave a good steak price:3")).numbered
    lost = await chat("ana: %crave xylophones")
    assert "Left out: “xylophones”" in lost and not lost.numbered
    assert (await chat("ana: [Show my usual list]")).numbered


async def test_a_craving_says_listed_only_of_what_is_listed(prefix_chat):
    await prefix_chat("ana: !place fix Pho 88 cuisine:vietnamese, noodles, salad")
    salad = await prefix_chat("ana: !crave salad")
    assert set(salad.numbered[:2]) == {"Pho 88", "Far Orchard"} and salad.count("Listed under salad") == 1
    curry = await prefix_chat("ana: !crave curry")
    assert curry.count("may have curry") == 1 and "Listed under" not in curry


async def test_gems_make_no_claim_about_ratings_that_the_model_has_not_seen(prefix_chat):
    gems = await prefix_chat(
        "ben: /rate Far Orchard 5", "cho: !rate Far Orchard 5", "ana: !recommend gems cuisine:salad"
    )
    assert gems.numbered == ["Far Orchard"] and "Nobody" not in gems


async def test_a_distance_is_refused_where_there_is_no_centre_to_measure_from(settings):
    await sample_places.install(
        settings, [sample_places.entry(f"Inn {km}", "thai", km=km) for km in (0, 500, 1000)]
    )
    async with open_chat(settings) as chat:
        assert "no centre to measure from" in await chat("ana: !recommend 20km")


async def test_a_private_canteen_can_be_rated_but_is_never_listed(settings):
    canteen = sample_places.entry("Staff Canteen", "thai", restriction=Restriction.PRIVATE)
    await sample_places.install(settings, [canteen, sample_places.entry("Open Door", "thai")])
    async with open_chat(settings) as chat:
        assert (await chat("ana: !recommend")).numbered == ["Open Door"]
        assert "not open to the public" in await chat("ana: !rate Staff Canteen")


async def test_plain_words_are_read_and_the_card_says_how(chat):
    replies = await chat("ana: %recommend chep thai or pizza with a juggler")
    assert "thai or pizza · up to $ · I read “chep” as cheap · Left out: “juggler”" in replies
    assert set(replies.numbered) == {"Bangkok Corner", "Siam Garden", "Pronto Pie"}


async def test_a_mention_is_a_request_unless_it_names_a_command(prefix_chat):
    assert (await prefix_chat("ana: @Dinecast where can we get a steak?")).numbered[0] in (
        "Iron Skillet",
        "Ember Grill",
    )
    assert "A price is 1 to 4" in await prefix_chat("ana: @Dinecast steak price:9")
    assert "Saved" in await prefix_chat("ana: @Dinecast rate Pho 88 4")
    assert not await prefix_chat("ana: !steak")


async def test_an_empty_list_offers_to_let_go_of_the_part_in_the_way(prefix_chat):
    empty = await prefix_chat("ana: !recommend vegetarian steak near Pho 88")
    assert "[Without “steak”]" in empty and "[Without “vegetarian”]" in empty and "“near" not in empty
    assert set((await prefix_chat("ana: [Without “vegetarian”]")).numbered) == {"Iron Skillet", "Ember Grill"}


async def test_a_member_who_has_rated_all_that_fit_is_offered_those(prefix_chat):
    await prefix_chat("ana: !rate Pho 88 5", "ana: !recommend vietnamese")
    replies = await prefix_chat("ana: [Show places I have rated]")
    assert replies.numbered == ["Pho 88"] and "You gave it 5 ★" in replies


async def test_a_wanted_place_is_lifted_and_says_so(prefix_chat):
    last = (await prefix_chat("ana: !recommend cuisine:thai")).numbered[-1]
    replies = await prefix_chat(f"ana: !want {last}", "ana: !recommend cuisine:thai")
    assert replies.numbered[0] == last and replies.count("On your want-to-try list") == 1


async def test_near_home_needs_a_home_and_is_then_private(prefix_chat):
    assert "[Set home]" in await prefix_chat("ana: !recommend near me")
    await prefix_chat("ana: /prefs home:Far Orchard", "ana: [Yes]")
    assert (await prefix_chat.privately("ana: !recommend within 1km")).numbered == ["Far Orchard"]


async def test_a_craving_goes_by_the_servers_corrections(prefix_chat):
    await prefix_chat("ana: !place fix Iron Skillet cuisine:sushi")
    assert (await prefix_chat("ana: !crave sushi")).numbered == ["Iron Skillet"]


async def test_a_note_typed_after_the_stars_is_saved_and_leaves_the_channel(prefix_chat):
    assert "with your note" in await prefix_chat("ana: !rate five guys 4 great fries")
    assert not [message for message in prefix_chat.sim.channel.history() if "fries" in message.content]
    assert "great fries" in await prefix_chat("ana: /history")


async def test_a_shared_list_shows_no_distance_from_home(prefix_chat):
    private = await prefix_chat("ana: /prefs home:Far Orchard", "ana: [Yes]", "ana: /recommend cuisine:thai")
    shared = await prefix_chat("ana: [Share]")
    assert " km" in private and shared.numbered and " km" not in shared.public


async def test_a_restaurant_to_be_near_is_not_itself_listed(prefix_chat):
    assert "Far Orchard" not in (await prefix_chat("ana: !recommend near Far Orchard")).numbered


async def test_a_choice_that_no_place_has_is_named(prefix_chat):
    replies = await prefix_chat("ana: !recommend steak or ethiopian")
    assert "No listing here mentions ethiopian" in replies and "Iron Skillet" in replies.numbered


async def test_a_coffee_shop_leads_a_list_only_when_it_is_asked_for(settings):
    entries = [sample_places.entry("Bean", "coffee"), sample_places.entry("Nino", "pizza")]
    await sample_places.install(settings, entries)
    async with open_chat(settings) as chat:
        assert (await chat("ana: !recommend")).numbered == ["Nino", "Bean"]
        assert (await chat("ana: !recommend coffee or pizza")).numbered == ["Bean", "Nino"]


@pytest.mark.parametrize(
    "line", ["suggest some steak", "help me find a steak", "place for steak tonight?", "never had steak"]
)
async def test_a_mention_may_begin_with_a_commands_name_and_be_a_request(prefix_chat, line):
    assert set((await prefix_chat(f"ana: @Dinecast {line}")).numbered) == {"Iron Skillet", "Ember Grill"}


async def test_a_mention_that_names_a_place_or_a_command_or_nothing_gets_no_list(prefix_chat):
    assert "on your want-to-try list" in await prefix_chat("ana: @Dinecast want Golden Lotus")
    assert "I know no place here like" in await prefix_chat("ana: @Dinecast place Zxqv")
    assert "Added" in await prefix_chat("ana: @Dinecast place add Cheap Tacos")
    assert "unrate <place>" in await prefix_chat("ana: @Dinecast help unrate")
    assert await prefix_chat("ana: @Dinecast never mind") == "Dinecast:\n  Any time."


async def test_a_place_that_is_about_to_shut_is_not_open(chat):
    assert (await chat("ana: %recommend sandwiches tomorrow 13:30")).numbered[0] == "Lunch Hatch"
    assert "Lunch Hatch" not in await chat("ana: %recommend sandwiches tomorrow 13:50")


async def test_a_place_listed_under_a_food_comes_before_a_cheaper_one_that_may_have_it(settings):
    both = [sample_places.entry("Slurp", "japanese", 1), sample_places.entry("Maki", "sushi", None)]
    await sample_places.install(settings, both)
    async with open_chat(settings) as chat:
        assert (await chat("ana: !recommend cheap sushi")).numbered == ["Maki", "Slurp"]


async def test_near_is_a_slash_option(prefix_chat):
    assert "near Far Orchard" in await prefix_chat("ana: /crave words:thai near:far orchard")


async def test_an_exact_name_is_that_place_even_once_it_is_rated(prefix_chat):
    assert (await prefix_chat("ana: !rate Golden Lotus 5", "ana: !recommend golden lotus")).numbered == [
        "Golden Lotus"
    ]


async def test_a_place_to_compare_with_is_not_itself_listed(prefix_chat):
    alike = await prefix_chat("ana: !recommend somewhere like Golden Lotus")
    assert set(alike.numbered) == {"Bangkok Corner", "Lemongrass House", "Siam Garden"}
    cheaper = await prefix_chat("ana: !recommend steak, cheaper than Iron Skillet")
    assert cheaper.numbered == ["Ember Grill"] and "cheaper than Iron Skillet (roughly up to $$$)" in cheaper


async def test_a_town_that_is_not_covered_is_said_to_be_so(prefix_chat):
    assert "“Aarhus” is not on my map" in await prefix_chat("ana: !recommend dinner in Aarhus")


async def test_a_food_that_a_note_faults_is_no_match_for_it(chat):
    note = "ana: /rate Golden Lotus 4 | great steak, terrible pizza"
    replies = await chat.shown(note, "ana: %recommend by:text")
    assert "Iron Skillet" in replies.numbered and not {"Pronto Pie", "Trattoria Vesuvio"} & set(
        replies.numbered
    )


async def test_a_place_that_is_shut_today_comes_after_one_that_opens_later(settings):
    shut = sample_places.entry("Day Off", "thai", hours="Tu-Su 12:00-22:00")
    later = sample_places.entry("Evenings", "pizza", hours="Mo-Su 18:00-22:00")
    await sample_places.install(settings, [shut, later, sample_places.entry("Lotus", "thai")])
    async with open_chat(settings) as chat:
        today = await chat("ana: !rate Lotus 5", "ana: !recommend")
        assert today.numbered == ["Evenings", "Day Off"]
        assert "Opens at 18:00" in today and "Closed until Tue 12:00" in today
        assert (await chat("ana: !recommend tomorrow 19:00")).numbered == ["Day Off", "Evenings"]


async def test_anyone_gets_a_pages_map_in_private_and_it_is_the_same_wherever_they_live(prefix_chat):
    async def map_for(name):
        replies = await prefix_chat(f"{name}: [Map]")
        [picture] = prefix_chat.sim.messages()[-1].attachments
        return replies, prefix_chat.sim.download(picture)

    await prefix_chat("ben: /prefs home:Far Orchard", "ben: [Yes]")
    page = await prefix_chat("ana: !recommend", "ana: [More]")
    (key, bens), (_, anas) = await map_for("ben"), await map_for("ana")
    assert not key.public and bens == anas
    assert all(f"{number}. {name}" in key for number, name in enumerate(page.numbered, 6))


async def test_a_plain_list_leads_with_what_a_friend_loved(prefix_chat):
    await prefix_chat.befriend("ana", "ben")
    unlisted = "Five Guys"
    assert unlisted not in (await prefix_chat("ana: !recommend")).numbered[:3]
    await prefix_chat(f"ben: !rate {unlisted} 4.5")
    assert (await prefix_chat("ana: !recommend")).numbered[0] == unlisted


async def test_a_newcomers_list_keeps_to_the_town_but_for_a_place_that_they_want(settings):
    near = [sample_places.entry(f"Near {n}", "thai", km=n / 5, hours=None) for n in range(6)]
    far = sample_places.entry("Airport", "thai", km=12)
    await sample_places.install(settings, [far, *near])
    async with open_chat(settings) as chat:
        assert "Airport" not in (await chat("ana: !recommend thai tonight")).numbered
        assert (await chat("ana: !want Airport", "ana: !recommend thai tonight")).numbered[0] == "Airport"
