from core.reviews import fitting, starter, weights
from core.reviews.examples import read_examples


def test_the_starter_is_rebuilt_as_an_adapter_that_has_learned_even_without_bf16(
    tiny_base, tmp_path, monkeypatch
):
    lessons = read_examples()[::8]
    monkeypatch.setattr(starter, "starter_lessons", lambda: lessons)
    monkeypatch.setattr(fitting, "_has_fast_bf16", lambda: False)
    starter.build(tiny_base, tmp_path)
    before, after = (weights.perplexity(*weights.load(tiny_base, at), lessons) for at in (None, tmp_path))
    assert after < before
