YELP_ID = "-Ab3dEf6hIj9kLm2nOp_45"


async def test_a_link_exists_only_once_the_other_accepts(chat):
    await chat("ben: /rate Pho 88 5")
    assert "would like to be your friend" in (await chat("ana: %friend add @ben")).public
    assert "someone else's" in await chat("ana: [Accept]")
    assert "Waiting for them: @ben" in await chat.privately("ana: %friend list")
    assert "Pho 88" not in await chat.shown("ana: %top")
    assert "@ana and @ben are friends" in await chat("ben: [Accept]")
    assert "Pho 88" in await chat.shown("ana: %top")
    await chat("ben: %friend remove @ana")
    assert "none yet" in await chat.privately("ana: %friend list")


async def test_a_request_that_was_taken_back_or_declined_makes_no_link(prefix_chat):
    assert "taken back" in await prefix_chat(
        "ana: !friend add @ben", "ana: /friend remove @ben", "ben: [Accept]"
    )
    await prefix_chat("ana: !friend add @cho", "cho: [Decline]")
    assert "@" not in await prefix_chat("ana: /friend list")


async def test_asking_back_accepts(prefix_chat):
    assert "are friends" in await prefix_chat("ana: !friend add @ben", "ben: /friend add @ana")


async def test_a_friend_must_be_another_person(chat):
    assert "another person" in await chat("ana: %friend add @ana")


async def test_a_circle_befriends_those_who_press_and_cannot_undo_a_removal(chat):
    assert "Posted" not in (await chat("ana: %friend circle")).public
    await chat("ben: [Count me in]", "cho: [Count me in]", "dev: hello")
    friends = await chat("cho: /friend list")
    assert "@ana" in friends and "@ben" in friends and "@dev" not in friends
    await chat("ana: /friend remove @cho", "cho: [Count me in]")
    assert "@ana" not in await chat("cho: /friend list")
    assert "has closed" in await chat("wait 25h", "dev: [Count me in]")


async def test_one_member_holds_a_yelp_id_until_they_or_the_operator_let_go(chat):
    await chat("ana: hello")
    linked = await chat(f"ben: %yelp link https://www.yelp.com/user_details?userid={YELP_ID}&utm=x")
    assert "Linked" in linked and YELP_ID not in linked
    assert all(YELP_ID not in message.content for message in chat.sim.messages())
    refusal = await chat.shown(f"cho: %yelp link {YELP_ID}")
    assert "Another member" in refusal and "ben" not in refusal
    assert "for the operator" in await chat.shown(f"cho: %yelp release {YELP_ID}")
    assert "Released" in await chat(f"ana: %yelp release {YELP_ID}")
    assert "Linked" in await chat(f"cho: %yelp link {YELP_ID}")
    assert "Linked" in await chat("cho: %yelp unlink", f"ben: %yelp link {YELP_ID}")
    assert "22 characters" in await chat.shown("ben: %yelp link nonsense")
