"""Twelve friends in a city with no Yelp data, from the admin's first command to their fourth dinner."""

import random

from tests.support.chat import open_chat
from tests.support.fake_osm import node, serve_maps

NAMES = ["ana", "ben", "cho", "dev", "eli", "fay", "gus", "hal", "ida", "jon", "kim", "lou"]
CUISINES = ["thai", "pizza", "sushi", "indian", "burger", "danish"]


def city():
    """Every cuisine has places that suit vegetarians, places that do not, and places that do not say."""
    diets = [{"diet:vegetarian": "yes"}, {"diet:vegetarian": "no"}, {}]
    return [
        node(
            n,
            f"{CUISINES[n % 6].title()} House {100 + n}",
            north_km=n / 40,
            tags=diets[n // 6 % 3],
            cuisine=CUISINES[n % 6],
            opening_hours="Mo-Su 11:00-15:00" if n % 7 == 0 else "Mo-Su 11:00-23:00",
        )
        for n in range(1, 73)
    ]


def number(name):
    return int(name.split()[-1]) - 100


async def test_a_groups_first_month(long_waits, training_in_process, settings):
    chance = random.Random(0)
    async with serve_maps(elements=city()) as maps, open_chat(maps.pointed_at(settings)) as chat:
        assert "72 places" in await chat("ana: !setup Copenhagen")
        await chat("ana: !start")
        for name in NAMES:
            await chat(f"{name}: [Skip]", f"{name}: [I eat anything]")
        await chat("ben: /prefs diet:vegetarian", "cho: /prefs budget:2")
        await chat("dev: !place fix Pizza House 101 price:4", "eli: !never Sushi House 102")
        await chat.befriend(*NAMES)
        await chat(*(f"{name}: [Yes, it may]" for name in NAMES))

        await chat(
            "fay: !rate Thai House 106 5", "fay: !rate Thai House 112 5", "fay: !rate Burger House 104 1"
        )
        own_list = (await chat("fay: !recommend")).numbered
        assert own_list[0].startswith("Thai") and not any(name.startswith("Burger") for name in own_list)

        eaten = []
        for week in range(4):
            await chat("ana: !pick friday 19:00", *(f"{name}: [Join]" for name in NAMES[1:]))
            options = (await chat("ana: [Start the vote]")).numbered
            assert len(options) == 5 and len({name.split()[0] for name in options}) >= 3
            assert all(number(name) // 6 % 3 != 1 and number(name) % 7 for name in options)
            assert not {"Pizza House 101", "Sushi House 102", *eaten} & set(options)

            votes = [0] * 5
            for position, name in enumerate(NAMES):
                if (week, position) == (1, 6):
                    await chat("restart")
                for option in {week, chance.randrange(5)}:
                    votes[option] += 1
                    await chat(f"{name}: [{option + 1}.]")
            assert f"Locked in: {options[week]}\n" in (result := await chat("wait 25h"))
            assert f"won with {max(votes)} votes" in result
            eaten.append(options[week])

            assert (await chat("wait 4d")).count(f"How was {eaten[-1]}") == 1
            await chat(*(f"{name}: [{chance.randint(2, 5)} ★]" for name in NAMES), "wait 47h")

        assert set(await chat.stars("lou")) == set(eaten)
        assert "Trained" in await chat("ana: !status")
        assert "Thai House 106" in await chat("ana: /top")
