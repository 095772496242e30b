import numpy as np
import pytest

from core.places.catalog import Catalog
from core.places.place import Place
from core.ratings.attributes import PlaceAttributes
from core.ratings.place_model import USUAL_CUISINE_VARIANCE
from core.ratings.sparse import CSR
from core.training.fit_places import cuisine_variance

ATTRIBUTES = PlaceAttributes.of(
    Catalog(Place(id=n, name=str(n), cuisines=(str(n % 10),)) for n in range(200))
)


def estimate(variance, diners):
    """From diners with 20 ratings each, whose residuals have a variance of 1 in all."""
    rng = np.random.default_rng(0)
    places = np.array([rng.choice(200, 20, replace=False) for _ in range(diners)])
    tastes = np.take_along_axis(rng.normal(0, variance**0.5, (diners, 10)), places % 10, 1)
    residuals = tastes + rng.normal(0, (1 - variance) ** 0.5, places.shape)
    return cuisine_variance(CSR.of_lengths([20] * diners, places.ravel(), residuals.ravel()), ATTRIBUTES)


@pytest.mark.parametrize("variance", [0.15, 0.4])
def test_many_diners_show_how_strong_their_tastes_for_cuisines_are(variance):
    assert estimate(variance, 1000) == pytest.approx(variance, rel=0.15)


def test_a_few_diners_move_it_little_and_none_take_it_below_the_usual():
    assert USUAL_CUISINE_VARIANCE < estimate(0.4, 3) < 0.15
    assert estimate(0, 1000) == USUAL_CUISINE_VARIANCE
