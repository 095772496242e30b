import pytest

from core.reviews.backend import engine
from core.reviews.backend.engine import Engine
from tests.support.tiny_gpt import save_tiny_base, write_tiny_graph


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory):
    write_tiny_graph(folder := tmp_path_factory.mktemp("tiny"))
    return folder


@pytest.fixture(scope="session")
def tiny_engine(tiny_folder):
    return Engine(tiny_folder)


@pytest.fixture(scope="session")
def tiny_base(tmp_path_factory):
    return save_tiny_base(tmp_path_factory.mktemp("base"))


@pytest.fixture(params=[True, False], ids=["block kernels", "older cpu"])
def any_cpu(request, monkeypatch):
    """Run the test once on the graph as it was exported, and once as it is rewritten for older CPUs."""
    monkeypatch.setattr(engine, "has_block_kernels", lambda: request.param)
