"""Each folder in `stored` is a released format, made from an invented town. None is ever changed."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from core.diner import Diner
from core.places.place import Diet
from core.store import listings, members, picks
from tests.party import party_on


@pytest.mark.parametrize(
    "release", sorted((Path(__file__).parent / "stored").iterdir()), ids=lambda p: p.name
)
async def test_a_released_data_folder_opens_whole(settings, release):
    shutil.copytree(release, settings.data_dir)
    async with party_on(settings) as party:
        db = party.sim.club.db
        pick = await picks.load(db, 1)
        table, (ana, ben) = await party.sim.club.table(pick.server), pick.going
        diner = await table.diner(ana)
        assert (diner.ratings, diner.friends) == ({1: 4.5}, ({1: 2, 2: 5},))
        assert diner.notes == {1: "a model-written note"}
        assert (await members.preferences(db, [ana]))[ana].diets == {Diet.VEGETARIAN}
        assert await members.blocked(db, [ana, ben]) == {3}
        assert table.scene.place(4).price == 1 and table.scene.place(25).name == "Kiosk 12"
        assert pick.approvals(pick.options[0].place) == 1

        guide = table.edition.guide
        imported = (await listings.load_corpus(db, settings.folder)).ratings().collect()
        assert guide.model.ratings == len(imported) + 3 and guide.knows(imported["diner"][0])
        assert np.ptp(guide.forecast(Diner(), table.scene.places.ids).stars) > 0
        assert sum(sum(table.edition.menus.stars(place.id)) for place in table.scene.places) == len(imported)
