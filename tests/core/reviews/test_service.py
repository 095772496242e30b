import asyncio
import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from core.errors import DinecastError
from core.places.place import Place
from core.reviews import service as module
from core.reviews.artifact import FORMAT
from core.reviews.generation.request import LABEL, ReviewRequest
from core.reviews.service import ReviewService
from core.text.menus import Menus
from tests.support.tiny_gpt import install_tiny_writer

REQUEST = ReviewRequest(Place(id=1, name="Pier 9", cuisines=("seafood",)), 4)


async def test_requests_made_at_start_up_are_all_answered(settings):
    install_tiny_writer(settings)
    async with ReviewService(settings.model_copy(update={"review_workers": 2})) as reviewer:
        written = await asyncio.gather(
            *(reviewer.write(replace(REQUEST, author=at), Menus()) for at in range(6))
        )
        assert all(review.text.startswith(LABEL) for review in written)
        assert reviewer.state.startswith("Ready")


async def test_another_base_model_is_exported_in_a_child_while_requests_are_told_to_wait(
    settings, tiny_base, monkeypatch
):
    install_tiny_writer(settings)
    monkeypatch.setattr(module, "LONGEST_WAIT", 0)
    async with ReviewService(settings.model_copy(update={"base_model": tiny_base})) as reviewer:
        with pytest.raises(DinecastError, match="still getting ready"):
            await reviewer.write(REQUEST, Menus())
        await reviewer.ready()
        assert reviewer.state == f"Ready ({tiny_base}, untuned)"
        assert (await reviewer.write(REQUEST, Menus())).text.startswith(LABEL)


async def test_a_newer_format_is_refused_and_left_alone_until_it_is_replaced(settings, monkeypatch):
    install_tiny_writer(settings)
    manifest = settings.folder.writer.current() / "edition.json"
    manifest.write_text(json.dumps({"format": FORMAT + 1}))
    async with ReviewService(settings) as reviewer:
        with pytest.raises(DinecastError, match="could not start"):
            await reviewer.write(REQUEST, Menus())
        assert "Upgrade Dinecast" in reviewer.failure and manifest.exists()
        install_tiny_writer(settings)
        monkeypatch.setattr(module, "RETRY_AFTER", 0)
        assert await reviewer.write(REQUEST, Menus())


async def test_the_old_writer_serves_on_when_the_new_one_is_damaged(settings):
    install_tiny_writer(settings)
    async with ReviewService(settings) as reviewer:
        await reviewer.ready()
        install_tiny_writer(settings)
        (settings.folder.writer.current() / "model.onnx").write_bytes(b"torn")
        await reviewer.reload()
        assert "damaged" in reviewer.failure
        assert await reviewer.write(REQUEST, Menus())


@pytest.mark.parametrize("stored", sorted(Path(__file__).with_name("stored").iterdir()), ids=lambda p: p.name)
async def test_a_tuned_writer_of_each_format_is_served_as_it_is(settings, stored, any_cpu):
    shutil.copytree(stored, settings.folder.writer.root)
    async with ReviewService(settings) as reviewer:
        assert "Pier 9" in (await reviewer.write(REQUEST, Menus())).text
        assert "tuned on 1,234 reviews" in reviewer.state


def test_serving_loads_no_training_library(tiny_folder):
    script = f"""
import pathlib, sys
from core.reviews.service import *
from core.places.place import Place
engine = Engine(pathlib.Path({str(tiny_folder)!r}))
write_review(engine, ReviewRequest(Place(id=1, name="Pier 9"), 4), Menus())
print(*{{"torch", "transformers", "spacy", "sklearn", "onnx"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b""
