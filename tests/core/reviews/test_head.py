import pytest
import torch

from core.reviews import head as module
from core.reviews.weights import token_losses


@pytest.mark.parametrize("vocabulary", [50, 1000])
def test_sampled_losses_are_close_to_the_whole_softmaxs(monkeypatch, vocabulary):
    monkeypatch.setattr(module, "COMMON", 100)
    monkeypatch.setattr(module, "DRAWN", 300)
    torch.manual_seed(0)
    head, states = torch.randn(vocabulary, 8) / 3, torch.randn(20, 8)
    labels = torch.randint(vocabulary, (20,))
    sampled = module.SampledHead(head, [{"labels": [-100, 1, 2, 2]}]).losses(states, labels)
    assert sampled.ravel().tolist() == pytest.approx(token_losses(head, states, labels).tolist(), abs=0.2)
