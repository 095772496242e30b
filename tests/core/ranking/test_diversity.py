import numpy as np

from core.places.catalog import Catalog
from core.places.place import Place
from core.ranking.diversity import BY_TASTE, FOR_REQUEST, diversify


def order(places, count, variety=BY_TASTE):
    catalog = Catalog(
        Place(id=n, name=name, cuisines=tuple(cuisines)) for n, (name, *cuisines) in enumerate(places)
    )
    rows = np.arange(len(places))
    return diversify(catalog, rows, np.float32(-0.01 * rows), count, variety)[0].tolist()


def test_a_page_holds_at_most_three_of_a_kind():
    places = [*((f"Pizza {n}", "pizza") for n in range(6)), ("A", "thai"), ("B", "greek"), ("C", "sushi")]

    assert order(places, 7) == [0, 1, 2, 6, 7, 3, 4]


def test_a_cuisine_that_nearly_all_share_makes_nothing_alike():
    assert order([(f"Place {n}", "food", f"kind {n}") for n in range(6)] + [("Other", "drink")], 5) == [
        0,
        1,
        2,
        3,
        4,
    ]


def test_food_is_alike_by_its_kind_and_by_a_name():
    places = [("A", "japanese"), ("B", "sushi"), ("Ramen House",), ("C", "greek")]

    assert order(places, 4, FOR_REQUEST) == [0, 3, 1, 2]


def test_a_longer_list_starts_with_the_shorter_one():
    places = [(f"Place {n % 7}", ["pizza", "pizza", "thai"][n % 3]) for n in range(20)]

    assert all(order(places, count) == order(places, 20)[:count] for count in range(20))


def test_a_second_branch_waits_even_behind_a_fourth_pizzeria():
    places = [("Pronto", "pizza"), ("PRONTO!", "burger"), *((f"Pizza {n}", "pizza") for n in range(3))]

    assert order(places, 9) == [0, 2, 3, 4, 1]
