import numpy as np

from core.reviews.phrases import Phrases, RecentPairs


def test_a_longer_known_run_is_more_familiar():
    phrases = Phrases.of([[1, 2, 3, 4], [7, 2, 3, 5], [8, 8, 3, 6]])
    familiarity = phrases.familiarity(np.array([[1, 2, 3]]), np.array([[4, 5, 6, 9]]))
    np.testing.assert_allclose(familiarity, [[1, 2 / 3, 1 / 3, 0]])


def test_a_pair_wears_with_use_and_recovers_with_time():
    recent, ends, choices = RecentPairs(), np.array([[0, 0, 1]]), np.array([[2, 3, 4]])
    for text in ([1, 2], [1, 2], [1, 3], [4, 1]):
        recent.note(text)
    twice, once, never = recent.wear(ends, choices)[0]
    assert twice > once > never == 0
    for _ in range(600):
        recent.note([8, 9])
    assert recent.wear(ends, choices)[0, 0] < once
