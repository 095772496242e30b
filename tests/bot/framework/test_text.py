import re

from hypothesis import given
from hypothesis import strategies as st

from bot.framework.layout import fitted
from bot.framework.text import clip, escape, star_row

hostile = st.lists(
    st.sampled_from(
        [*"\\*_~|`[]()<>#-@:/ \n", "<@1>", "<#1>", "<t:1>", "@everyone", "https://", "discord.gg/", "a"]
    )
).map("".join)


@given(hostile)
def test_escaped_text_has_no_live_markup_and_reads_the_same(text):
    escaped = escape(text, limit=10_000)
    live = re.sub(r"\\.", "", escaped)
    assert not re.search(r"[\\*_~|`\[\]<\n]|@[^\u200b]|://|discord\.gg", live)
    assert not escaped.startswith(("#", ">", "-"))
    assert re.sub(r"\\(.)", r"\1", escaped).replace("\u200b", "") == " ".join(text.split())


def test_a_name_that_runs_from_right_to_left_cannot_reorder_the_figures_round_it():
    assert escape("زوبا") == "\u200eزوبا\u200e" and escape("Zooba\u200f") == "Zooba"


@given(st.text("a🍕é", max_size=30), st.integers(2, 20))
def test_clipped_text_fits_however_it_is_counted(text, limit):
    assert len(clip(text, limit).encode("utf-16-le")) <= 2 * limit
    assert text.startswith(clip(text, limit).removesuffix("…"))


@given(st.lists(st.integers(0, 5000), max_size=12))
def test_a_cards_texts_fit_together_and_only_the_longest_are_cut(sizes):
    kept = [len(text) for text in fitted(["x" * size for size in sizes], 4000)]
    assert sum(kept) <= 4000 and (kept == sizes or sum(kept) > 4000 - len(sizes))
    assert all(after in (before, max(kept)) for before, after in zip(sizes, kept, strict=True))


def test_stars_round_to_the_nearest_half():
    assert [star_row(stars) for stars in (1, 3.7, 3.8, 5)] == ["★☆☆☆☆", "★★★½☆", "★★★★☆", "★★★★★"]
