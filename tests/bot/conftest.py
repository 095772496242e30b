import pytest

from tests import village
from tests.party import party_on


@pytest.fixture(params=["!", "/"], ids=["prefix", "slash"])
def form(request):
    return request.param


@pytest.fixture
async def party(settings, form):
    """The village, with the test run once in each form."""
    await village.install(settings)
    async with party_on(settings, form) as party:
        yield party


@pytest.fixture
async def one_party(settings):
    """The village, for what does not depend on the form."""
    await village.install(settings)
    async with party_on(settings) as party:
        yield party
