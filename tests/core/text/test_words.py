import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from core.text.words import split, words_of


@given(st.text("abCÉéøß5 '’.,!?;:()/&\n-🍕", max_size=30))
def test_one_text_is_cut_as_a_corpus_is(text):
    assert [word.typed for word in words_of(text)] == split(pl.Series([text]))[0].to_list()
