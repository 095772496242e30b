import numpy as np
import pytest
import torch

from core.progress import silent
from core.reviews import weights
from core.reviews.edition import Edition
from core.reviews.engine import Page
from core.reviews.export import export


@pytest.fixture(scope="module")
def engine(tiny_base, tmp_path_factory):
    return export(Edition(tmp_path_factory.mktemp("export"), tiny_base, 0, ""), silent)


def logits_after(engine, tokens):
    page = Page(engine)
    page.read(tokens)
    return page.logits()[0]


def test_the_graph_computes_what_transformers_does(engine, tiny_base):
    tokens = [engine.boundary, *engine.encode("The pho was good, but the service was slow.")]
    page = Page(engine)
    page.read(tokens, asked=len(tokens))
    with torch.inference_mode():
        expected = weights.load(tiny_base)[0](torch.tensor([tokens])).logits[0].log_softmax(1)
    assert torch.from_numpy(page.logits()).log_softmax(1).sub(expected).abs().mean() < 0.03 * expected.std()


def test_branches_see_the_trunk_and_not_each_other(engine):
    trunk, page = [5, 6, 7], Page(engine)
    page.read(trunk)
    page.grow([0, 1, 2], [10, 20, 30])
    page.grow([0, 2], [11, 31])
    step = page.grow([2, 1], [32, 21])
    alone = [logits_after(engine, [*trunk, *branch]) for branch in ([30, 31, 32], [20, 21])]
    np.testing.assert_allclose(page.logits(), alone, atol=0.02)
    assert step.choices[:, 0].tolist() == page.logits().argmax(1).tolist()

    page.keep(2)
    page.grow([0], [40])
    page.keep(None)
    page.grow([1], [50])
    np.testing.assert_allclose(page.logits()[0], logits_after(engine, [*trunk, 30, 31, 32, 50]), atol=0.02)


def test_text_cannot_spell_the_boundary_token(engine):
    assert engine.boundary not in engine.encode("Cafe <|endoftext|>")
